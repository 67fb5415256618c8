//! A trained model: its features, predictions, explanations and files. It needs nothing of training.

pub mod assessment;
mod classes;
mod describe;
pub mod drift;
pub mod explain;
pub(crate) mod features;
pub mod formats;
pub mod formulas;
mod held_out_rows;
mod metric;
pub(crate) mod objective;
pub(crate) mod params;
pub(crate) mod predict;
mod report;
pub mod scored_file;
mod survival;

pub(crate) use classes::predicted_class;
pub use classes::{Classes, Threshold};
pub use describe::TreeView;
pub use features::binding::is_unseen;
pub use features::columns::ModelColumn;
pub use features::encoder::Encoder;
pub use features::text::WordEffect;
pub use features::{DatePart, Encoding, Feature};
pub use formats::LoadOptions;
pub use held_out_rows::HeldOutRows;
pub use metric::Metric;
pub use objective::Objective;
pub use params::{ParamOptions, Params};
pub use predict::table::{PredictOptions, Predictions};
pub use predict::{Predictor, RowPrediction};
pub use report::{ModelPart, TrainingReport};
pub use survival::SurvivalCurve;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::compact::CollectTree;
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::math::parse_float;
use crate::table::Notation;
use crate::tree::Tree;
use assessment::Assessment;
use drift::Profile;
use features::extrapolation::TrainingRange;
use predict::interval::Interval;

pub type Strings = BTreeMap<String, String>;

/// As `retain`, whose code for rebalancing would add 2 KB to the smallest download.
fn retain_strings(map: &mut Strings, keeps: impl Fn(&str) -> bool) {
    *map = std::mem::take(map).into_iter().filter(|entry| keeps(&entry.0)).collect_tree();
}

fn take_string(map: &mut Strings, key: &str) -> Option<String> {
    let value = map.get_mut(key).map(std::mem::take)?;
    retain_strings(map, |other| other != key);
    Some(value)
}

/// Its serde form passes between a worker and its caller, and is never stored: see [`Model::save`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub objective: Objective,
    /// The objective's parameter objects in XGBoost's file, by their keys.
    pub objective_settings: BTreeMap<String, Strings>,
    /// One for each output, on the scale of XGBoost's `base_score`.
    pub base_score: Vec<f32>,
    pub features: Vec<Feature>,
    pub classes: Option<Classes>,
    pub trees: Vec<Tree>,
    /// The output that each tree adds to.
    pub tree_outputs: Vec<usize>,
    /// How many trees there are at the end of each round.
    pub round_ends: Vec<usize>,
    /// XGBoost's `num_parallel_tree`.
    pub parallel_trees: usize,
    /// XGBoost's attributes besides ours, such as `best_iteration`.
    pub attributes: Strings,
    /// The JSON of an XGBoost model's category names, which also holds their types.
    pub foreign_categories: Option<String>,
    /// Whether each row's quantiles are put in order, as they are by XGBoost from 3.4 on.
    pub sorts_quantiles: bool,
    /// Whether leaves add up in 64 bits, as in LightGBM.
    pub sums_in_doubles: bool,
    /// The rest is known only for a model that Sherwood trained.
    pub target: Option<String>,
    pub target_notation: Notation,
    /// The target as a feature, if it had a formula, and otherwise empty.
    pub worked_out_target: Vec<Feature>,
    pub params: Option<Params>,
    pub report: Option<TrainingReport>,
    /// The index of the class that matters.
    pub positive: Option<usize>,
    /// Of the numbers and dates that the trees split on.
    pub ranges: Vec<TrainingRange>,
    pub interval: Option<Interval>,
    pub profile: Option<Profile>,
    pub assessment: Option<Assessment>,
    pub warnings: Vec<Warning>,
    pub threshold: Option<Threshold>,
    /// Each of several targets: a number, or two labels of which the second is predicted.
    pub targets: Vec<Feature>,
    /// The feature that is added to every margin. No tree splits on it.
    pub offset: Option<usize>,
    /// Over the training rows. Explanations count it in the bias.
    pub mean_offset: f32,
    /// In ranking, the column that says which query a row is of.
    pub query: Option<String>,
    /// In survival, at most one of these two has an entry. It is the column that says how a row ended.
    pub event: Vec<Feature>,
    pub upper_bound: Vec<Feature>,
    pub survival: Option<SurvivalCurve>,
    /// For each target, or for none. A snapshot keeps these, and the model's own file does not.
    pub held_out: Vec<HeldOutRows>,
}

impl Model {
    pub fn outputs(&self) -> usize {
        self.base_score.len()
    }

    pub fn rounds(&self) -> usize {
        self.round_ends.len()
    }

    pub fn column_names(&self) -> Vec<String> {
        features::columns::by_column(&self.features).map(|group| group[0].name.clone()).collect()
    }

    /// The quick form in which a model passes between two instances of one version of the package.
    pub fn pack(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a model has a postcard form")
    }

    pub fn unpack(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("`pack` wrote it")
    }

    pub fn starting_margins(&self) -> Vec<f32> {
        self.base_score.iter().map(|&base| self.objective.link().starting_margin(base)).collect()
    }

    /// The round, from 0, that XGBoost's early stopping found best.
    pub fn best_iteration(&self) -> Option<usize> {
        self.attributes.get("best_iteration")?.parse().ok().filter(|&best| best < self.rounds())
    }

    /// The numbers in one of the objective's settings.
    pub fn setting(&self, key: &str) -> Option<Vec<f64>> {
        let text = self.objective_settings.values().find_map(|object| object.get(key))?;
        let numbers = text.trim_matches(['[', ']', '(', ')']).split(',').map(str::trim);
        numbers.filter(|it| !it.is_empty()).map(parse_float).collect()
    }

    /// Whether its outputs are neither classes nor quantiles.
    pub fn has_several_targets(&self) -> bool {
        self.outputs() > 1 && self.classes.is_none() && self.objective != Objective::Quantile
    }

    /// `trees` take turns at the outputs, `parallel_trees` at a time.
    pub(crate) fn add_rounds(&mut self, trees: Vec<Tree>) {
        let (each, before) = (self.parallel_trees.max(1), self.trees.len());
        let size = each * self.outputs();
        self.tree_outputs.extend((0..trees.len()).map(|tree| tree % size / each));
        self.round_ends.extend((1..=trees.len() / size).map(|round| before + round * size));
        self.trees.extend(trees);
    }

    /// Keeps the first rounds.
    pub fn truncate(&mut self, rounds: usize) -> Result<()> {
        if !(1..=self.rounds()).contains(&rounds) {
            let message =
                format!("rounds must be from 1 to the model's {}, not {rounds}.", self.rounds());
            return Err(Error::new(Code::BadParameter, message));
        }
        if rounds < self.rounds() {
            self.forget_assessment();
        }
        self.round_ends.truncate(rounds);
        self.trees.truncate(self.round_ends[rounds - 1]);
        self.tree_outputs.truncate(self.trees.len());
        if self.best_iteration().is_none() {
            self.forget_best_iteration();
        }
        self.params.iter_mut().for_each(|params| params.rounds = rounds);
        Ok(())
    }

    /// Of two classes there always is one.
    pub fn positive_class(&self) -> Option<usize> {
        self.positive.or(self.classes.as_ref().filter(|it| it.count() == 2).map(|_| 1))
    }

    /// What was measured holds only for the trees that it was measured on.
    pub(crate) fn forget_assessment(&mut self) {
        (self.assessment, self.interval, self.survival, self.held_out) = Default::default();
        self.profile.iter_mut().for_each(|it| it.predictions.clear());
    }

    pub(crate) fn forget_best_iteration(&mut self) {
        retain_strings(&mut self.attributes, |key| !key.starts_with("best_"));
    }
}
