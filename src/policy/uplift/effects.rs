//! Each action's mean outcome, and its effect against the baseline.

use serde::Serialize;
use tsify::Tsify;

use crate::base::error::{Warning, WarningCode, quote};
use crate::base::task::Pace;
use crate::policy::estimators::arms::Arm;
use crate::policy::estimators::interval::{Estimate, Linear, USUAL_QUANTILE, two_sided_chance};
use crate::policy::estimators::{Sample, Verdict};
use crate::policy::log::Log;

/// Of the normal distribution, for finding an effect four times in five.
const POWER_QUANTILE: f64 = 0.8416;
/// Shares are checked in every test, so an alarm must be rare by chance.
const MISMATCH_CHANCE: f64 = 0.001;

/// What one action did. The baseline has no more than its `mean`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Effect {
    #[tsify(type = "ActionName")]
    pub action: String,
    /// How many rows got it.
    pub rows: usize,
    /// Their share of all rows.
    pub share: f64,
    /// The share that the design would give it. Absent under `'estimate'`, or if no row got it.
    pub expected_share: Option<f64>,
    /// The mean outcome, had every row got it.
    pub mean: Estimate,
    /// Its mean less the baseline's. The intervals of all actions hold together 95 times in 100.
    pub absolute: Option<Estimate>,
    /// The same as a share of the baseline's mean. Absent where that mean may be 0.
    pub relative: Option<Estimate>,
    /// It follows `absolute`. In a log of costs, lower is better.
    pub verdict: Option<Verdict>,
    /// The smallest effect that a test like this one would find four times in five.
    pub detectable: Option<f64>,
    /// Whether the effect is shown to differ from row to row. Absent in a segment.
    pub varies: Option<bool>,
    /// If not, there is too little data on it or on the baseline, and the intervals span every outcome seen.
    pub supported: bool,
}

/// The test for a sample ratio mismatch.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ShareCheck {
    /// How often chance alone would put some action as far from its share.
    pub p_value: f64,
    /// False if that is under 0.001. The assignment or the logging is then likely to be broken.
    pub as_designed: bool,
}

pub struct Arms<'a> {
    pub sample: &'a Sample<'a>,
    pub baseline: usize,
    /// By action.
    pub all: Vec<Arm>,
}

impl<'a> Arms<'a> {
    pub async fn new(sample: &'a Sample<'a>, baseline: usize, pace: &Pace) -> Self {
        let (count, mut all) = (sample.rewards.log.actions.count(), Vec::new());
        for action in 0..count {
            all.push(sample.arm(action));
            pace.pause(action, count).await;
        }
        Self { sample, baseline, all }
    }

    pub fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let baseline = self.baseline;
        (0..self.all.len()).filter(move |&it| it != baseline)
    }

    pub fn supports(&self, action: usize) -> bool {
        [action, self.baseline].iter().all(|&it| self.all[it].weakness.is_none())
    }

    pub fn gain(&self, action: usize) -> Linear {
        self.all[action].mean.minus(&self.all[self.baseline].mean)
    }

    /// The baseline's comes first.
    pub fn effects(&self, quantile: f64) -> Vec<Effect> {
        [self.baseline]
            .into_iter()
            .chain(self.others())
            .map(|it| self.effect(it, quantile))
            .collect()
    }

    fn effect(&self, action: usize, quantile: f64) -> Effect {
        let (sample, arm, log) = (self.sample, &self.all[action], self.sample.rewards.log);
        let (sign, supported) = (log.measure.sign(), self.supports(action));
        let mean = sample.interval(&arm.mean, USUAL_QUANTILE);
        let share = arm.rows as f64 / sample.decisions.len() as f64;
        let has_design = !log.has_estimated_probabilities && arm.rows > 0;
        let plain = Effect {
            action: log.actions.label(action),
            rows: arm.rows,
            share,
            expected_share: has_design.then(|| share / arm.mean_weight),
            mean: if arm.weakness.is_none() { mean } else { mean.spanning(sample.range) }
                .times(sign),
            absolute: None,
            relative: None,
            verdict: None,
            detectable: None,
            varies: None,
            supported,
        };
        if action == self.baseline {
            return plain;
        }
        let linear = self.gain(action);
        let gain = sample.interval(&linear, quantile);
        let gain = if supported { gain } else { gain.spanning(sample.any_difference()) };
        let error = (gain.high - gain.low) / (2.0 * quantile);
        Effect {
            absolute: Some(gain.times(sign)),
            relative: self.relative(&linear, gain).filter(|_| supported).map(|it| it.times(sign)),
            verdict: Some(gain.verdict()),
            detectable: supported.then_some((quantile + POWER_QUANTILE) * error),
            ..plain
        }
    }

    /// Fieller's interval for a gain over the size of the baseline's mean. It leaves out 0 just
    /// where the gain's own does.
    fn relative(&self, linear: &Linear, gain: Estimate) -> Option<Estimate> {
        let (sample, base) = (self.sample, &self.all[self.baseline].mean);
        let (size, rows) = (base.value.abs(), sample.decisions.len() as f64);
        let variance = |of_gain: f64, of_base: f64| {
            let deviation = |at: usize| {
                let base = base.value.signum() * base.deviations[at];
                (of_gain * linear.deviations[at] + of_base * base) / sample.counts[at]
            };
            sample.variance(deviation) / (rows * rows)
        };
        let (own, of_base) = (variance(1.0, 0.0), variance(0.0, 1.0));
        let shared = (variance(1.0, 1.0) - own - of_base) / 2.0;
        let end = |end: f64, side: f64| {
            let reach = (end - gain.value) * (end - gain.value);
            let squared = if own > 0.0 { reach / own } else { 0.0 };
            let (a, b) = (size * size - squared * of_base, gain.value * size - squared * shared);
            let root = (b * b - a * (gain.value * gain.value - reach)).max(0.0).sqrt();
            (a > 0.0).then(|| (b + side * root) / a)
        };
        Some(Estimate {
            low: end(gain.low, -1.0)?,
            high: end(gain.high, 1.0)?,
            value: gain.value / size,
        })
    }

    pub fn weaknesses(&self) -> Vec<Warning> {
        let label = |action| quote(&self.sample.rewards.log.actions.label(action));
        let weak =
            self.all.iter().enumerate().filter_map(|(at, it)| Some((at, it.weakness.clone()?)));
        weak.map(|(action, it)| it.about(&format!("For the action {}", label(action)))).collect()
    }

    /// If an action is drawn as often as the log says, its importance weights have a mean of 1.
    pub fn check_shares(&self) -> Option<ShareCheck> {
        let chance = |arm: &Arm| match arm.mean_weight - 1.0 {
            off if off.abs() < 1e-9 => 1.0,
            off => two_sided_chance(off / arm.weight_error),
        };
        // With two actions, one's share settles the other's.
        let tests = if self.all.len() == 2 { 1 } else { self.all.len() };
        let drawn = self.all.iter().filter(|it| it.weakness.is_none() || it.rows >= 30);
        let p_value = (tests as f64 * drawn.map(chance).fold(1.0, f64::min)).min(1.0);
        let has_design = !self.sample.rewards.log.has_estimated_probabilities;
        has_design.then_some(ShareCheck { p_value, as_designed: p_value >= MISMATCH_CHANCE })
    }
}

impl ShareCheck {
    /// Unless the log has one already.
    pub fn warning(&self, log: &Log, effects: &[Effect]) -> Option<Warning> {
        let is_known = log.warnings.iter().any(|it| it.code == WarningCode::DesignMismatch);
        let off = |it: &&Effect| (it.share - it.expected_share.unwrap_or(it.share)).abs();
        let worst = effects.iter().max_by(|a, b| off(a).total_cmp(&off(b)))?;
        let message = format!(
            "The action {} has {:.1}% of the rows, which chance would hardly give at the {:.1}% of its \
             design. Check the design, and whether rows were lost.",
            quote(&worst.action),
            100.0 * worst.share,
            100.0 * worst.expected_share?
        );
        (!self.as_designed && !is_known).then(|| Warning::new(WarningCode::DesignMismatch, message))
    }
}
