//! One list of features for models that were trained on the same table for different targets.

use std::collections::BTreeMap;

use crate::base::compact::SortShort;
use crate::model::features::columns::by_column;
use crate::model::features::derived::Derived;
use crate::model::features::extrapolation::TrainingRange;
use crate::model::{Encoding, Feature, Model};
use crate::tree::{Branch, Rule};

pub struct FeatureUnion {
    pub features: Vec<Feature>,
    pub ranges: Vec<TrainingRange>,
}

/// A column's features so far: those that read its cells, and either no scores of its words or one for
/// each target.
#[derive(Default)]
struct Merged {
    read: Vec<Feature>,
    scores: Vec<Feature>,
}

/// Which of a column's scores a model's is. A continued model has every target's already.
fn place_of_score(own: &[Feature], score: usize, target: usize) -> usize {
    if own.iter().filter(|it| it.is_words()).count() == 1 { target } else { score }
}

impl Merged {
    fn add(&mut self, own: &[Feature], (target, targets): (usize, usize)) {
        for feature in own {
            if let Encoding::Words(score, weights) = &feature.encoding {
                let unused = |at| Feature {
                    encoding: Encoding::Words(at, Default::default()),
                    ..feature.clone()
                };
                self.scores.extend((self.scores.len()..targets).map(unused));
                let at = place_of_score(own, *score, target);
                self.scores[at].encoding = Encoding::Words(at, weights.clone());
                continue;
            }
            let Some(known) = self.read.iter_mut().find(|it| it.part() == feature.part()) else {
                self.read.push(feature.clone());
                self.read.sort_short_by_key(Feature::part);
                continue;
            };
            known.is_complete &= feature.is_complete;
            known.is_empty &= feature.is_empty;
            known.is_open &= feature.is_open;
            known.has_unseen_code |= feature.has_unseen_code;
            if let (Encoding::Levels(levels), Some(more)) =
                (&mut known.encoding, feature.categories())
                && levels != more
            {
                levels.extend_from_slice(more);
                levels.sort_unstable();
                levels.dedup();
            }
        }
    }

    /// A model's file has one entry for a column, so its features must agree.
    fn into_features(self) -> Vec<Feature> {
        let mut all = [self.read, self.scores].concat();
        let (is_complete, is_empty) =
            (all.iter().all(|it| it.is_complete), all.iter().all(|it| it.is_empty));
        let is_open = all[0].is_open;
        all.iter_mut().for_each(|it| {
            (it.is_complete, it.is_empty, it.is_open) = (is_complete, is_empty, is_open)
        });
        all
    }
}

impl FeatureUnion {
    /// Makes each model's trees and offset speak of the union's features.
    pub fn of(models: &mut [Model]) -> Self {
        let (mut columns, mut places) = (Vec::<Merged>::new(), BTreeMap::new());
        for (target, model) in models.iter().enumerate() {
            for own in by_column(&model.features) {
                let at = *places.entry(own[0].name.clone()).or_insert(columns.len());
                columns.resize_with(columns.len().max(at + 1), Merged::default);
                columns[at].add(own, (target, models.len()));
            }
        }
        let (mut union, mut spans) =
            (Self { features: Vec::new(), ranges: Vec::new() }, Vec::new());
        for column in columns {
            let start = union.features.len();
            union.features.extend(column.into_features());
            spans.push(start..union.features.len());
        }
        for (target, model) in models.iter_mut().enumerate() {
            let mut moved = Vec::new();
            for own in by_column(&model.features) {
                for feature in own {
                    let is_it =
                        |&at: &usize| match (&union.features[at].encoding, &feature.encoding) {
                            (Encoding::Words(at, _), Encoding::Words(score, _)) => {
                                *at == place_of_score(own, *score, target)
                            }
                            _ => !feature.is_words() && union.features[at].part() == feature.part(),
                        };
                    moved.extend(spans[places[&feature.name]].clone().find(is_it));
                }
            }
            for Derived(operation, left, right, a, b) in
                model.features.iter().filter_map(Feature::derived)
            {
                moved.push(union.add_derived(Derived(operation, moved[left], moved[right], a, b)));
            }
            union.adopt(model, &moved);
        }
        union.ranges.sort_short_by_key(|it| it.feature);
        union.ranges.dedup_by(|next, kept| {
            let is_same = next.feature == kept.feature;
            if is_same {
                (kept.min, kept.max) = (kept.min.min(next.min), kept.max.max(next.max));
            }
            is_same
        });
        union
    }

    fn add_derived(&mut self, derived: Derived) -> usize {
        self.features.iter().rposition(|it| it.derived() == Some(derived)).unwrap_or_else(|| {
            self.features
                .push(derived.feature(&self.features).expect("its operands are in the union"));
            self.features.len() - 1
        })
    }

    /// `moved` has the union's index of each of the model's features.
    fn adopt(&mut self, model: &mut Model, moved: &[usize]) {
        let recodings = model
            .features
            .iter()
            .zip(moved)
            .map(|(own, &at)| Recoding::between(own, &self.features[at]));
        let recodings = Vec::from_iter(recodings);
        let nodes = model.trees.iter_mut().flat_map(|tree| &mut tree.nodes);
        for branch in nodes.filter_map(|node| node.branch.as_mut()) {
            recodings[branch.feature].iter().for_each(|it| it.apply(branch));
            branch.feature = moved[branch.feature];
        }
        model.offset = model.offset.map(|at| moved[at]);
        self.ranges.extend(
            model.ranges.iter().map(|it| TrainingRange { feature: moved[it.feature], ..*it }),
        );
    }
}

/// From one model's codes of a category to the union's.
struct Recoding {
    codes: Vec<u32>,
    /// The union's codes for what the model never saw, and the value that the model takes for that.
    unknown: Vec<u32>,
    unseen: f32,
}

impl Recoding {
    fn between(own: &Feature, union: &Feature) -> Option<Self> {
        let (levels, all) = (own.categories()?, union.categories()?);
        if levels == all && own.has_unseen_code == union.has_unseen_code {
            return None;
        }
        let mut places = BTreeMap::new();
        places.extend(all.iter().map(String::as_str).zip(0_u32..));
        let codes = Vec::from_iter(levels.iter().map(|it| places[it.as_str()]));
        let mut is_known = vec![false; union.code_count()?];
        codes.iter().for_each(|&code| is_known[code as usize] = true);
        let unknown = (0..is_known.len() as u32).filter(|&code| !is_known[code as usize]).collect();
        Some(Self { codes, unknown, unseen: own.unseen_code().map_or(f32::NAN, |it| it as f32) })
    }

    fn apply(&self, branch: &mut Branch) {
        let unknown = if branch.goes_left(self.unseen) { &[] } else { &self.unknown[..] };
        if let Rule::Among(codes) = &mut branch.rule {
            *codes = codes
                .iter()
                .filter_map(|&it| self.codes.get(it as usize))
                .chain(unknown)
                .copied()
                .collect();
            codes.sort_unstable();
        }
    }
}
