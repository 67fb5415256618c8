//! The `sherwood` attribute: a JSON string with its own version.

use serde::{Deserialize, Serialize};

use super::schema::Ensemble;
use super::{damaged, unsupported};
use crate::base::error::{Result, Warning};
use crate::base::json::from_json;
use crate::model::assessment::Assessment;
use crate::model::drift::Profile;
use crate::model::features::derived::Derived;
use crate::model::features::extrapolation::TrainingRange;
use crate::model::features::text::TermWeights;
use crate::model::predict::interval::Interval;
use crate::model::{
    Classes, Encoding, Feature, Model, ModelColumn, Params, SurvivalCurve, Threshold,
    TrainingReport,
};
use crate::table::Notation;

pub const KEY: &str = "sherwood";
const VERSION: u32 = 5;

#[derive(Serialize, Deserialize)]
pub struct Attribute {
    version: u32,
    pub target: Option<String>,
    pub classes: Option<Classes>,
    columns: Vec<ModelColumn>,
    #[cfg_attr(feature = "small", serde(default, deserialize_with = "pass_over"))]
    pub params: Option<Params>,
    #[cfg_attr(feature = "small", serde(skip))]
    pub training: Option<TrainingReport>,
    /// For each tree, each node's row count. Empty for a tree that XGBoost grew.
    pub rows: Vec<Vec<u32>>,
    /// Version 1 has none of the rest.
    pub positive: Option<usize>,
    #[serde(default)]
    pub ranges: Vec<TrainingRange>,
    #[serde(default, rename = "targetNotation")]
    target_notation: Notation,
    pub interval: Option<Interval>,
    #[cfg_attr(feature = "small", serde(skip))]
    pub assessment: Option<Assessment>,
    #[serde(default)]
    pub warnings: Vec<Warning>,
    #[serde(rename = "sortsQuantiles")]
    sorts_quantiles: Option<bool>,
    /// The quantiles in the model's order, if the file has them in another.
    quantiles: Option<Vec<f64>>,
    /// Each output's starting score, if the file has them in its first trees.
    #[serde(rename = "baseScores")]
    base_scores: Option<Vec<f32>>,
    /// From version 3: the weights of each score of text, and the derived features, in their order.
    #[serde(default)]
    words: Vec<TermWeights>,
    #[serde(default)]
    derived: Vec<Derived>,
    #[serde(default, rename = "sumsInDoubles", skip_serializing_if = "std::ops::Not::not")]
    sums_in_doubles: bool,
    #[cfg_attr(feature = "small", serde(skip))]
    profile: Option<Profile>,
    /// From version 4, as are the columns' formulas.
    #[serde(skip_serializing_if = "Option::is_none")]
    threshold: Option<Threshold>,
    #[cfg_attr(feature = "small", serde(skip))]
    #[serde(default, rename = "targetFormula", skip_serializing_if = "Vec::is_empty")]
    worked_out_target: Vec<ModelColumn>,
    /// From version 5.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<ModelColumn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<usize>,
    #[serde(rename = "meanOffset", skip_serializing_if = "Option::is_none")]
    mean_offset: Option<f32>,
    #[cfg_attr(feature = "small", serde(skip))]
    #[serde(skip_serializing_if = "Option::is_none")]
    query: Option<String>,
    #[cfg_attr(feature = "small", serde(skip))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    event: Vec<ModelColumn>,
    #[cfg_attr(feature = "small", serde(skip))]
    #[serde(default, rename = "upperBound", skip_serializing_if = "Vec::is_empty")]
    upper_bound: Vec<ModelColumn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    survival: Option<SurvivalCurve>,
}

/// `sherwood-ml/predict` has no use for how a model was trained or what it scored.
#[cfg(feature = "small")]
fn pass_over<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<Params>, D::Error> {
    Ok(Option::<serde::de::IgnoredAny>::deserialize(from)?.map(|_| Params::default()))
}

impl Attribute {
    pub fn of(model: &Model) -> Self {
        let rows =
            model.trees.iter().map(|tree| tree.nodes.iter().filter_map(|node| node.rows).collect());
        let words = |feature: &Feature| match &feature.encoding {
            Encoding::Words(_, weights) => Some(weights.clone()),
            _ => None,
        };
        let has_formulas = model.features.iter().any(|it| it.formula.is_some());
        let has_roles = model.offset.is_some()
            || !model.targets.is_empty()
            || (model.objective.orders_rows() && model.params.is_some());
        // A file may be shared, and a sample holds rows' own targets.
        let mut assessment = model.assessment.clone();
        if let Some(Assessment { sample, targets, .. }) = &mut assessment {
            *sample = None;
            targets.iter_mut().flatten().for_each(|it| it.sample = None);
        }
        Self {
            // A reader that would overlook these must refuse the file, and need refuse no other.
            version: if has_roles {
                5
            } else {
                3 + u32::from(has_formulas || model.threshold.is_some())
            },
            target: model.target.clone(),
            classes: model.classes.clone(),
            columns: ModelColumn::all_of(&model.features),
            params: model.params.clone(),
            training: model.report.clone(),
            rows: rows.collect(),
            positive: model.positive,
            ranges: model.ranges.clone(),
            target_notation: model.target_notation.clone(),
            interval: model.interval.clone(),
            assessment,
            warnings: model.warnings.clone(),
            sorts_quantiles: Some(model.sorts_quantiles),
            quantiles: model.quantiles().filter(|_| !model.file_order().is_sorted()),
            base_scores: model.folds_base_scores().then(|| model.base_score.clone()),
            words: model.features.iter().filter_map(words).collect(),
            derived: model.features.iter().filter_map(Feature::derived).collect(),
            sums_in_doubles: model.sums_in_doubles,
            profile: model.profile.clone(),
            threshold: model.threshold,
            worked_out_target: ModelColumn::all_of(&model.worked_out_target),
            targets: ModelColumn::all_of(&model.targets),
            offset: model.offset,
            mean_offset: model.offset.map(|_| model.mean_offset),
            query: model.query.clone(),
            event: ModelColumn::all_of(&model.event),
            upper_bound: ModelColumn::all_of(&model.upper_bound),
            survival: model.survival.clone(),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let explain = |error| damaged(format_args!("in its {KEY} attribute, {error}"));
        match from_json::<Versioned>(text.as_bytes()).map_err(explain)?.version {
            1..=VERSION => from_json(text.as_bytes()).map_err(explain),
            version => {
                Err(unsupported(format_args!("format version {version}. Upgrade sherwood-ml")))
            }
        }
    }

    /// Gives a model what XGBoost's own fields lack.
    pub fn complete(self, model: Model, ensemble: &Ensemble) -> Result<Model> {
        let (features, classes) = (model.features.len(), model.classes.as_ref());
        let has_class = |class: usize| classes.is_some_and(|it| class < it.count());
        let curves = self.assessment.iter().flat_map(|it| it.curves.iter().flatten());
        let read =
            |columns: &[ModelColumn]| ModelColumn::to_features(columns, &[], &[]).map_err(damaged);
        let targets = read(&self.targets)?;
        let is_sound = |it: &Feature| it.categories().is_none_or(|labels| labels.len() == 2);
        if !self.positive.into_iter().chain(curves.map(|it| it.class_index)).all(has_class)
            || self.threshold.is_some_and(|it| !has_class(it.0))
            || self.offset.is_some_and(|at| at >= features)
            || self.survival.as_ref().is_some_and(|it| !it.is_valid())
            || !(targets.is_empty()
                || (targets.len() == model.outputs() && targets.iter().all(is_sound)))
            || self.ranges.iter().any(|range| range.feature >= features)
            || self.profile.as_ref().is_some_and(|it| !it.is_valid(features))
            || self.interval.as_ref().is_some_and(|it| classes.is_some() || !it.is_valid(features))
        {
            return Err(damaged(format_args!("its {KEY} attribute does not match its trees")));
        }
        let Self { target, params, positive, ranges, interval, assessment, warnings, .. } = self;
        let report = self.training;
        let sorts_quantiles = self.sorts_quantiles.unwrap_or(params.is_some());
        let mut model = Model {
            sorts_quantiles: model.sorts_quantiles || sorts_quantiles,
            target,
            params,
            report,
            target_notation: self.target_notation,
            sums_in_doubles: self.sums_in_doubles,
            profile: self.profile,
            threshold: self.threshold,
            worked_out_target: read(&self.worked_out_target)?,
            event: read(&self.event)?,
            upper_bound: read(&self.upper_bound)?,
            offset: self.offset,
            mean_offset: self.offset.and(self.mean_offset).unwrap_or(0.0),
            query: self.query,
            survival: self.survival,
            targets,
            positive,
            ranges,
            interval,
            assessment,
            warnings,
            ..model
        };
        self.quantiles.inspect(|alphas| model.reorder_quantiles(alphas));
        self.base_scores.inspect(|scores| model.unfold_base_scores(scores, ensemble));
        // XGBoost may have added rounds, or cut some off.
        if self.rows.len() != model.trees.len() {
            model.forget_assessment();
        }
        let rounds = model.rounds();
        model.params.iter_mut().for_each(|params| params.rounds = rounds);
        Ok(model)
    }

    pub fn features(&self) -> Result<Vec<Feature>> {
        ModelColumn::to_features(&self.columns, &self.words, &self.derived).map_err(damaged)
    }
}
