//! What an experiment shows: each action's effect, each row's, and whether targeting pays.

mod effects;
mod qini;
mod segments;

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::estimators::costs::CostRule;
use super::estimators::evaluate::PolicyControls;
use super::estimators::gain_model::{GainModels, constant, join_outputs, require_same_actions};
use super::estimators::interval::simultaneous_quantile;
use super::estimators::propensities::Candidate;
use super::estimators::{Rewards, Sample, Verdict};
use super::log::{Log, Measure};
use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::base::options::{Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::model::Model;
use crate::model::drift::Profile;
use effects::{Arms, Effect, ShareCheck};
use qini::{HeldOutGains, Qini};
use segments::{Segments, segment_column};

options! {
    /// What `ws.uplift` works out besides the effects.
    #[tsify(rename = "UpliftSettings")]
    pub struct UpliftOptions("uplift") {
        ..controls: PolicyControls,
        /// Columns in whose segments to give the effects too.
        segments: Vec<String> = Given::columns,
        /// Decides the folds of `model` and `qini`. The default is 0.
        seed: i64 = Given::seed,
    }
}

/// The parts of what `ws.uplift` gives that are plain data.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UpliftReport {
    pub measure: Measure,
    pub rows: usize,
    /// What names the users, if the log has a `group`.
    pub group: Option<String>,
    /// How many users the rows have, if the log has a `group`.
    pub groups: Option<usize>,
    #[tsify(type = "ActionName")]
    pub baseline: String,
    /// The other actions, in the order of the model's outputs.
    #[tsify(type = "ActionName[]")]
    pub actions: Vec<String>,
    /// For the baseline, and then for each of `actions`.
    pub effects: Vec<Effect>,
    /// Whether the actions have the shares that the design gave them. Absent under `'estimate'`.
    pub shares: Option<ShareCheck>,
    pub qini: Qini,
    /// For each column that was asked for.
    pub segments: Vec<Segments>,
    /// What must hold for the estimates to be right, in sentences.
    pub assumptions: Vec<String>,
    pub warnings: Vec<Warning>,
}

pub async fn uplift(
    log: Arc<Log>,
    options: UpliftOptions,
    baseline: Candidate,
    pace: Pace,
) -> Result<(UpliftReport, Model)> {
    let (log, modelling) = (&*log, pace.stage("modelling", 0.0, 0.9));
    require_same_actions(log, "uplift")?;
    let baseline = baseline.action(log)?.ok_or_else(|| {
        bad_parameter("The baseline must be one action, as in { action: 'none' }.")
    })?;
    let mut columns = Vec::new();
    for name in &options.segments {
        columns.push(segment_column(log, name, &modelling.part(0, 100)).await?);
    }
    let given = &options.controls.action_costs;
    let (_, costs) = CostRule::learn(log, given, Some(baseline), &modelling.part(0, 20)).await?;
    let predictions = log.predictions(&modelling.stage("modelling", 0.05, 0.35)).await?;
    let (rewards, all) =
        (Rewards { log, predictions, costs: &costs }, Vec::from_iter(0..log.decisions.len()));
    let learning = modelling.stage("modelling", 0.35, 1.0);
    let mut gains = GainModels::fit(rewards, &all, baseline, options.seed, &learning).await?;

    let (sample, comparing) = (Sample::new(rewards, &all), pace.stage("comparing", 0.9, 1.0));
    let arms = Arms::new(&sample, baseline, &comparing.part(0, 4)).await;
    let held_out = HeldOutGains::new(&arms, &gains, &comparing.part(1, 4)).await?;
    let qini = held_out.qini(&comparing.part(2, 4)).await;
    let quantile = simultaneous_quantile(gains.whole.len());
    let (mut effects, mut warnings) = (arms.effects(quantile), arms.weaknesses());
    let mut varies =
        Vec::from_iter((0..gains.whole.len()).map(|it| held_out.evidence(it) > quantile));
    // Targeting that pays must have something to go by.
    if qini.verdict == Verdict::Better && !varies.contains(&true) {
        varies = (0..varies.len()).map(|it| held_out.evidence(it) > 0.0).collect();
    }
    for ((effect, model), varies) in effects[1..].iter_mut().zip(&mut gains.whole).zip(varies) {
        effect.varies = Some(varies);
        if !varies {
            *model = constant(log.measure.sign() * effect.absolute.map_or(0.0, |it| it.value));
        }
    }
    let mut model = join_outputs(&gains.whole, log, baseline);
    model.warnings.extend(explain_equal_effects(&effects));
    let picked = Profile::pick(&model, all.len());
    let picked = picked.iter().map(|&at| log.decisions[at as usize].row).collect();
    model.profile = Some(Profile::of(&model, Arc::clone(&log.contexts), picked, all.len())?);

    let mut segments = Vec::new();
    for column in columns {
        segments.push(Segments::new(rewards, column, baseline, &comparing.part(3, 4)).await);
    }
    let shares = arms.check_shares();
    warnings.extend(shares.as_ref().and_then(|it| it.warning(log, &effects)));
    warnings.extend(model.warnings.iter().chain(&log.warnings).cloned());
    let report = UpliftReport {
        measure: log.measure,
        rows: all.len(),
        group: log.groups.as_ref().map(|it| it.name.clone()),
        groups: log.groups.as_ref().map(|it| it.count),
        baseline: log.actions.label(baseline),
        actions: effects[1..].iter().map(|it| it.action.clone()).collect(),
        effects,
        shares,
        qini,
        segments,
        assumptions: log.assumptions.clone(),
        warnings,
    };
    Ok((report, model))
}

fn explain_equal_effects(effects: &[Effect]) -> Option<Warning> {
    let equal = effects.iter().filter(|it| it.varies == Some(false));
    let names = Vec::from_iter(equal.map(|it| quote(&it.action)));
    let message = format!(
        "The effect of {} is not shown to differ from row to row, so the model gives every row the mean effect.",
        names.join(", ")
    );
    (!names.is_empty())
        .then(|| Warning::new(WarningCode::EqualEffects, message).counting(names.len()))
}
