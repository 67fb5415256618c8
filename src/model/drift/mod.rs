//! Noticing that new rows differ from those that a model learned from, and how much that matters.

mod change;
mod effect;
mod profile;
mod sample;

pub use change::{Change, Status};
pub use profile::Profile;
pub use sample::Sample;

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::features::binding::Binding;
use super::features::columns::by_column;
use super::features::encoder::Encoder;
use super::predict::batch_predict::BatchReader;
use super::predict::table::BatchPredictor;
use super::{Model, Predictions};
use crate::base::error::{Result, Warning, WarningCode};
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::table::Table;
use change::Finding;
use effect::moments;

/// A change matters if it moves predictions by this share of their standard deviation.
const MIN_EFFECT: f32 = 0.05;

/// How far the mean prediction must move: in standard deviations, and in standard errors.
const MIN_PREDICTION_SHIFT: f32 = 0.2;
const MIN_PREDICTION_SCORE: f32 = 4.0;

options! {
    /// For `ws.drift`.
    pub struct DriftOptions("drift") {
        ..control: Cancellable,
        /// Sound rows to compare with, in place of the model's profile of its training rows.
        #[tsify(type = "Table")]
        reference: () = Given::ignore,
    }
}

/// How a table differs from the rows that a model learned from.
#[derive(Serialize, Tsify)]
pub struct Drift {
    /// The worst of the columns' and the predictions'.
    #[tsify(type = "DriftStatus")]
    pub status: Status,
    /// In the order of `model.columns`.
    pub columns: Vec<ColumnDrift>,
    pub predictions: PredictionDrift,
}

/// How one column has changed, and what that does to the predictions.
#[derive(Serialize, Tsify)]
pub struct ColumnDrift {
    pub name: String,
    #[tsify(type = "DriftStatus")]
    pub status: Status,
    /// Absent where the status is `'ok'`.
    #[tsify(optional, type = "DriftChange")]
    pub change: Option<Change>,
    /// What changed, in a sentence.
    pub message: String,
    /// The column's share of the trees' gain, as in `model.importance()`.
    pub importance: f64,
    /// About how far the change moves a prediction, in the predictions' own unit. It is 0 for `'ok'`.
    pub effect: f32,
    /// Whether `effect` is at least 5% of the predictions' standard deviation.
    pub matters: bool,
}

/// How the mean prediction has changed. Each array has one number for each output.
#[derive(Serialize, Tsify)]
pub struct PredictionDrift {
    #[tsify(type = "'ok' | 'shifted'")]
    pub status: Status,
    pub mean: Vec<f32>,
    /// Empty if rounds were added or cut off since the profile was made.
    pub before: Vec<f32>,
}

/// All that is needed to judge a sample of new rows.
pub struct Inspection<'a> {
    pub model: &'a Model,
    pub predictor: &'a BatchPredictor,
    pub profile: &'a Profile,
    pub sample: &'a Sample,
}

impl Model {
    /// The predictions for a table, with a warning of each broken column that matters.
    pub async fn predict_checked(
        &self,
        table: Arc<Table>,
        as_margins: bool,
        pace: &Pace,
    ) -> Result<Predictions> {
        let predictor = &BatchPredictor::new(self, as_margins);
        let batches = BatchReader::new(self, &predictor.forest.used, table, None)?;
        let (values, mut warnings) = (predictor.predict(&batches, pace).await?, Vec::new());
        if let Some(profile) = &self.profile {
            let sample = &Sample::take(self, profile, &batches, &predictor.forest.used);
            let inspection = Inspection { model: self, predictor, profile, sample };
            warnings = inspection.warnings(pace).await;
        }
        warnings.extend(batches.warnings());
        Ok(Predictions { values, warnings })
    }

    /// A column that is absent or cannot be read is reported, and is no error.
    pub async fn drift(
        &self,
        table: Arc<Table>,
        reference: Option<Arc<Table>>,
        pace: &Pace,
    ) -> Result<Drift> {
        let made = reference.map(|it| {
            Profile::of(self, Arc::clone(&it), Profile::pick(self, it.rows()), it.rows())
        });
        let made = made.transpose().map_err(|error| error.about("The reference table"))?;
        let profile = made.as_ref().or(self.profile.as_ref()).ok_or_else(|| {
            bad_parameter("The model has no profile of its training rows.")
                .advising("reference", "Give a table of sound rows as `reference`.")
        })?;
        let (mut bindings, mut faults) = (Vec::new(), Vec::new());
        for (at, feature) in self.features.iter().enumerate() {
            bindings.push(Encoder::new(feature.clone()).bind(&table).unwrap_or_else(|error| {
                faults.push(Finding::of_error(at, &error));
                Binding::ABSENT
            }));
        }
        let predictor = &BatchPredictor::new(self, false);
        let batches = BatchReader::bound(self, &predictor.forest.used, table, None, bindings);
        let sample = &Sample::take(self, profile, &batches, &predictor.forest.used);
        Ok(Inspection { model: self, predictor, profile, sample }.drift(faults, pace).await)
    }
}

impl Inspection<'_> {
    pub async fn warnings(&self, pace: &Pace) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for finding in self.findings().into_iter().filter(|it| it.status == Status::Broken) {
            let (effect, matters) = self.effect_of(&finding);
            if matters {
                let message = format!(
                    "{} That moves a prediction by about {}.",
                    finding.message,
                    change::rounded(effect.into(), 2)
                );
                let name = &self.model.features[finding.feature].name;
                warnings.push(Warning::new(WarningCode::BrokenColumn, message).in_column(name));
            }
            pace.pause(0, 1).await;
        }
        warnings
    }

    /// `faults` come before anything that the sample shows of their columns.
    pub async fn drift(&self, mut faults: Vec<Finding>, pace: &Pace) -> Drift {
        faults.extend(self.findings());
        let mut findings: Vec<_> = self.model.features.iter().map(|_| None).collect();
        faults.iter().rev().for_each(|it| findings[it.feature] = Some(it));
        let (mut columns, mut first) = (Vec::new(), 0);
        for (group, importance) in by_column(&self.model.features).zip(self.model.gain_shares()) {
            let finding = findings[first];
            let is_known = finding.is_some() || self.profile.of_feature(first).is_some();
            first += group.len();
            if !is_known {
                continue;
            }
            let (effect, matters) = finding.map_or((0.0, false), |it| self.effect_of(it));
            let name = group[0].name.clone();
            columns.push(ColumnDrift {
                status: finding.map_or(Status::Ok, |it| it.status),
                change: finding.map(|it| it.change),
                message: finding.map_or_else(
                    || change::no_change(&name, self.sample.rows()),
                    |it| it.message.clone(),
                ),
                name,
                importance,
                effect,
                matters,
            });
            pace.pause(0, 1).await;
        }
        let predictions = self.prediction_drift();
        let statuses = columns.iter().map(|it| it.status).chain([predictions.status]);
        let status = statuses.max_by_key(|&it| it as u8).unwrap_or(Status::Ok);
        Drift { status, columns, predictions }
    }

    /// Only the means are compared, as predictions for training rows spread more than those for new ones.
    fn prediction_drift(&self) -> PredictionDrift {
        let found = moments(&self.sample.predict(self.model, self.predictor), self.model.outputs());
        let error = (1.0 / self.sample.rows() as f32 + 1.0 / self.profile.rows as f32).sqrt();
        let has_moved = |([mean, spread], [before, old_spread]): (&[f32; 2], &[f32; 2])| {
            let least = MIN_PREDICTION_SHIFT.max(MIN_PREDICTION_SCORE * error);
            (mean - before).abs() > least * spread.max(*old_spread).max(1e-5 * before.abs())
        };
        let is_shifted = found.iter().zip(&self.profile.predictions).any(has_moved);
        let means = |moments: &[[f32; 2]]| moments.iter().map(|it| it[0]).collect();
        PredictionDrift {
            status: if is_shifted { Status::Shifted } else { Status::Ok },
            mean: means(&found),
            before: means(&self.profile.predictions),
        }
    }
}
