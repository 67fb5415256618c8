//! The range of each number and date that a model learned from.

use std::collections::{BTreeMap, BTreeSet};

use super::validation::Survey;
use crate::base::compact::CollectTree;
use crate::model::features::extrapolation::TrainingRange;
use crate::model::{DatePart, Encoding, Feature, Model};
use crate::table::narrow_from;
use crate::tree::Tree;

impl TrainingRange {
    /// Of the columns that the trees split on. A continued model's own ranges are widened.
    pub fn all_of(model: &Model, survey: &Survey) -> Vec<Self> {
        let features = model.trees.iter().flat_map(Tree::branches).map(|it| it.1.feature);
        let sources = |at: usize| model.features[at].derived().map_or([at; 2], |it| it.operands());
        let used: BTreeSet<&str> =
            features.flat_map(sources).map(|at| model.features[at].name.as_str()).collect_tree();
        let spans: BTreeMap<&str, [f64; 2]> = survey
            .profiles
            .iter()
            .filter_map(|it| Some((it.name.as_str(), it.range?)))
            .collect_tree();
        let earlier: BTreeMap<usize, &Self> =
            model.ranges.iter().map(|it| (it.feature, it)).collect_tree();
        let range = |(feature, Feature { name, encoding, offset, .. }): (usize, &Feature)| {
            // An id that is larger than the others is merely new.
            let is_measured = used.contains(name.as_str()) && !survey.split.groups.contains(name);
            let span = spans.get(name.as_str()).filter(|_| is_measured)?;
            let ([min, max], is_date) = match encoding {
                Encoding::Number => (span.map(|it| narrow_from(*offset, it)), false),
                Encoding::Date(DatePart::Time, _) => (span.map(|it| DatePart::Time.of(it)), true),
                _ => return None,
            };
            let (min, max) =
                earlier.get(&feature).map_or((min, max), |it| (min.min(it.min), max.max(it.max)));
            let is_time = is_date || survey.split.time.as_ref() == Some(name);
            Some(Self { feature, min, max, is_time })
        };
        model.features.iter().enumerate().filter_map(range).collect()
    }
}
