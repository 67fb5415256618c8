//! Noticing numbers and dates far beyond those of training, where trees go flat.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::binding::Binding;
use super::validation::Survey;
use super::{DatePart, Encoding, Feature, Model};
use crate::error::{Warning, plural, quote};
use crate::table::{Table, narrow_from};
use crate::tree::Tree;

/// How far beyond the range is far, as a share of it. A number's own tail often passes its edge.
const NUMBER_SLACK: f32 = 0.5;
const TIME_SLACK: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TrainingRange {
    pub feature: usize,
    pub min: f32,
    pub max: f32,
    pub is_time: bool,
}

impl TrainingRange {
    /// Of the columns that the trees split on. A continued model's own ranges are widened.
    pub fn all_of(model: &Model, survey: &Survey) -> Vec<Self> {
        let features = model.trees.iter().flat_map(Tree::branches).map(|it| it.1.feature);
        let used: BTreeSet<&str> = features.map(|at| model.features[at].name.as_str()).collect();
        let spans: BTreeMap<&str, [f64; 2]> =
            survey.profiles.iter().filter_map(|it| Some((it.name.as_str(), it.range?))).collect();
        let earlier: BTreeMap<usize, &Self> =
            model.ranges.iter().map(|it| (it.feature, it)).collect();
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

    pub fn check_cell(&self, feature: &Feature, value: f32) -> Option<Warning> {
        self.is_far(value).then(|| self.warning(feature, ""))
    }

    pub fn check_table(
        &self,
        feature: &Feature,
        binding: &Binding,
        table: &Table,
    ) -> Option<Warning> {
        let far = binding.rows_where(table, |value| self.is_far(value));
        let (place, count) = (table.place(*far.first()?), far.len());
        let rows = format!(" in {}, first at {place}", plural(count, "row"));
        Some(self.warning(feature, &rows).at(place).counting(count))
    }

    fn is_far(&self, value: f32) -> bool {
        let slack = (self.max - self.min) * if self.is_time { TIME_SLACK } else { NUMBER_SLACK };
        (value < self.min - slack) | (value > self.max + slack)
    }

    fn warning(&self, feature: &Feature, rows: &str) -> Warning {
        let range = match feature.encoding {
            Encoding::Date(..) => "the dates".to_owned(),
            _ => format!("the {} to {}", feature.number_at(self.min), feature.number_at(self.max)),
        };
        let message = format!(
            "Column {} is far beyond {range} that training saw{rows}. Trees follow no trend there, \
             and predict as they do at the edge.",
            quote(&feature.name)
        );
        Warning::new("extrapolation", message).in_column(&feature.name)
    }
}
