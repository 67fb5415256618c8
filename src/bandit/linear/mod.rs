//! The linear learner beneath every model: adaptive, normalised and importance-invariant updates
//! on a table of hashed weights, which several models may share.

pub(crate) mod bayes;
pub(crate) mod cost_range;
pub(crate) mod interactions;
pub(crate) mod loss;
pub(crate) mod outliers;
pub(crate) mod terms;

use crate::base::error::{Code, Error, Result};
use bayes::Posterior;
use cost_range::CostRange;
use loss::{Loss, exp, power};
use terms::Term;

/// A value's square must neither vanish nor overflow.
const MIN_MAGNITUDE: f32 = 1.084_202e-19;
pub const MAX_MAGNITUDE: f32 = 1e18;

/// Past this, an importance could overflow the totals, and the model would never learn again.
const MAX_IMPORTANCE: f32 = 1e15;

#[derive(Clone, Debug, PartialEq)]
pub struct UpdateRule {
    pub adaptive: bool,
    pub normalized: bool,
    pub invariant: bool,
    pub rate: f32,
    pub power_t: f32,
    /// The power of a squared scale in a slot's rate, where `power_t` is not 0.5.
    pub norm_power: f32,
    pub initial_t: f32,
    pub l1: f32,
    pub l2: f32,
    pub loss: Loss,
    pub has_logistic_link: bool,
    pub range: [f32; 2],
    pub is_range_fixed: bool,
    /// Whether settings are per unit of the labels' range, so that cents and dollars learn alike.
    pub is_relative: bool,
    /// Whether the update of `bayes.rs` takes the place of all the above.
    pub is_bayesian: bool,
}

/// What updates keep for a slot. It lies apart from the weights, which alone predictions read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotState {
    pub squared_gradients: f32,
    /// The largest size of value seen.
    pub scale: f32,
    /// Passes from the first half of an update to the second. The Bayesian update keeps its quick
    /// learner's weight here.
    pub rate: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    pub weight: f64,
    /// The weighted sum of squared norms, with each value over its slot's scale.
    pub norm: f64,
}

pub struct Linear {
    pub rule: UpdateRule,
    pub weights: Vec<f32>,
    pub states: Vec<SlotState>,
    /// By model.
    pub totals: Vec<Totals>,
    /// Predictions are clipped to the labels seen.
    pub range: [f32; 2],
    /// Of the costs, in a bandit with the corrected rules.
    pub cost_range: CostRange,
    /// L1 and L2 are applied lazily: a weight counts as shrunk by `gravity`, times `contraction`.
    pub gravity: f64,
    pub contraction: f64,
    /// `initial_t` plus the weight of the events learned from.
    pub time: f64,
    pub posterior: Option<Posterior>,
    /// The logarithm of the share of its first event that has not been forgotten.
    pub retained: f64,
}

#[derive(Clone, Copy)]
pub struct Score {
    pub raw: f32,
    /// Within the range of the labels.
    pub clipped: f32,
}

fn filled<T: Clone>(bits: u32, value: T) -> Result<Vec<T>> {
    let mut table = Vec::new();
    table.try_reserve_exact(1 << bits).map_err(|_| {
        Error::new(
            Code::TooLarge,
            format!("There is no memory left for 2^{bits} weights. Use a smaller -b."),
        )
    })?;
    table.resize(1 << bits, value);
    Ok(table)
}

impl Linear {
    pub fn new(rule: UpdateRule, bits: u32, models: usize) -> Result<Self> {
        let start = f64::from(rule.initial_t);
        // As in VW, only the first model starts as if it had seen `initial_t` examples.
        let mut totals = vec![Totals { weight: 0.0, norm: 0.0 }; models];
        totals[0] = Totals { weight: start, norm: start };
        let mut linear = Self {
            states: Vec::new(),
            weights: Vec::new(),
            totals,
            range: rule.range,
            cost_range: CostRange::default(),
            gravity: 0.0,
            contraction: 1.0,
            time: start,
            posterior: rule.is_bayesian.then(Posterior::default),
            retained: 0.0,
            rule,
        };
        linear.allocate(bits).map(|()| linear)
    }

    /// Gives it a fresh table.
    pub fn allocate(&mut self, bits: u32) -> Result<()> {
        (self.states, self.weights) =
            (filled(bits, self.rule.initial_state())?, filled(bits, 0.0)?);
        Ok(())
    }

    #[inline(always)]
    pub fn slot(&self, index: u32, model: usize) -> usize {
        slot(self.weights.len(), index, model)
    }

    /// Once the table is known not to be empty, no slot needs a bounds check.
    #[inline(always)]
    fn table(&self) -> &[f32] {
        assert!(!self.weights.is_empty());
        &self.weights
    }

    /// The size of label that the rate and the explorer's settings are meant for.
    pub fn unit(&self) -> f32 {
        self.cost_range.width().filter(|_| self.rule.is_relative).unwrap_or(1.0)
    }

    /// The weight that predictions use.
    pub fn effective(&self, slot: usize) -> f32 {
        shrink(self.weights[slot], self.gravity as f32) * self.contraction as f32
    }

    pub fn predict(&self, terms: &[Term], model: usize, initial: f32) -> Score {
        let weights = self.table();
        let products =
            terms.iter().map(|term| (weights[slot(weights.len(), term.index, model)], term.value));
        let gravity = self.gravity as f32;
        let sum = if gravity == 0.0 {
            products.fold(initial, |sum, (weight, value)| sum + weight * value)
        } else {
            products.fold(initial, |sum, (weight, value)| sum + shrink(weight, gravity) * value)
        };
        let raw = sum * self.contraction as f32;
        // Finite and with room to spare, so that differences of scores are finite too.
        let raw = if raw.is_nan() { 0.0 } else { raw.clamp(-1e37, 1e37) };
        Score { raw, clipped: raw.min(self.range[1]).max(self.range[0]) }
    }

    pub fn output(&self, score: Score) -> f32 {
        if self.rule.has_logistic_link { 1.0 / (1.0 + exp(-score.clipped)) } else { score.clipped }
    }

    /// Moves a model towards `label`, and returns its score from before.
    pub fn learn(
        &mut self,
        terms: &[Term],
        model: usize,
        label: f32,
        importance: f32,
        initial: f32,
    ) -> Score {
        let label = label.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
        if !self.rule.is_range_fixed {
            self.range = [self.range[0].min(label), self.range[1].max(label)];
        }
        let score = self.predict(terms, model, initial);
        if importance > 0.0 && self.rule.loss.value(score.clipped, label) > 0.0 {
            self.update(terms, model, score.clipped, label, importance.min(MAX_IMPORTANCE));
        }
        score
    }

    fn update(
        &mut self,
        terms: &[Term],
        model: usize,
        prediction: f32,
        label: f32,
        importance: f32,
    ) {
        let loss = self.rule.loss;
        let gradient = loss.gradient(prediction, label);
        let squared_gradient = importance * (gradient * gradient);
        let has_rates = self.rule.adaptive || self.rule.normalized;
        if has_rates && squared_gradient == 0.0 {
            return;
        }
        let (size, rule) = (self.table().len(), self.rule.clone());
        let (weights, states) = (&mut self.weights[..size], &mut self.states[..size]);
        // Touching the slots in a loop of its own lets their cache misses overlap.
        terms.iter().for_each(|term| states[slot(size, term.index, model)].rate = 1.0);
        let (mut norm, mut sensitivity) = (0.0, 0.0);
        for term in terms {
            let slot = slot(size, term.index, model);
            let (own_norm, own_sensitivity) =
                rule.observe(&mut weights[slot], &mut states[slot], term.value, squared_gradient);
            norm += own_norm;
            sensitivity += own_sensitivity;
        }
        let totals = &mut self.totals[model];
        if self.rule.normalized {
            totals.weight += f64::from(importance);
            totals.norm += f64::from(importance) * f64::from(norm);
        }
        let multiplier = self.rule.multiplier(totals.weight as f32, totals.norm as f32);
        let rate = self.rate(importance);
        let step = if self.rule.invariant {
            loss.invariant_step(prediction, label, rate, sensitivity * multiplier)
        } else {
            loss.plain_step(prediction, label, rate)
        };
        let step = self.regularise(step, gradient) * multiplier;
        let (weights, states) = (&mut self.weights[..size], &self.states[..size]);
        for term in terms {
            let slot = slot(size, term.index, model);
            let moved = weights[slot] + step * (term.value * states[slot].rate);
            if moved.is_finite() {
                weights[slot] = moved;
            }
        }
        if self.contraction < 1e-9 || self.gravity > 1e3 {
            self.fold_penalties();
        }
    }

    /// Makes the stored weights the effective ones.
    pub fn fold_penalties(&mut self) {
        (0..self.weights.len()).for_each(|slot| self.weights[slot] = self.effective(slot));
        (self.gravity, self.contraction) = (0.0, 1.0);
    }

    /// Charges a step's L1 and L2, and returns the step in terms of the stored weights.
    fn regularise(&mut self, step: f32, gradient: f32) -> f32 {
        if self.rule.l1 + self.rule.l2 == 0.0 || !step.is_finite() || step.abs() <= 1e-8 {
            return step;
        }
        if gradient.abs() > 1e-8 {
            let length = -f64::from(step) / f64::from(gradient);
            // A penalty so large that it would flip the weights' signs only clears them.
            self.contraction *= (1.0 - f64::from(self.rule.l2) * length).max(1e-10);
            self.gravity += f64::from(self.rule.l1) * length;
        }
        step / self.contraction as f32
    }

    /// How far one unit of importance would move a prediction towards `label`. It changes nothing.
    pub fn sensitivity(&self, terms: &[Term], prediction: f32, label: f32) -> f32 {
        let gradient = self.rule.loss.gradient(prediction, label);
        let (mut norm, mut sensitivity) = (0.0, 0.0);
        for term in terms {
            let mut state = self.states[self.slot(term.index, 0)];
            let (own_norm, own_sensitivity) =
                self.rule.observe(&mut 0.0, &mut state, term.value, gradient * gradient);
            norm += own_norm;
            sensitivity += own_sensitivity;
        }
        let Totals { weight, norm: total_norm } = self.totals[0];
        self.rate(1.0)
            * (sensitivity * self.rule.multiplier(weight as f32 + 1.0, total_norm as f32 + norm))
    }

    fn rate(&self, importance: f32) -> f32 {
        let rate = self.rule.rate * self.unit() * importance;
        if self.rule.adaptive {
            return rate;
        }
        rate * power((self.time + f64::from(importance)) as f32, -self.rule.power_t)
    }
}

/// `size` is a power of two.
#[inline(always)]
fn slot(size: usize, index: u32, model: usize) -> usize {
    index.wrapping_add(model as u32) as usize & (size - 1)
}

#[inline(always)]
fn shrink(weight: f32, gravity: f32) -> f32 {
    if weight.abs() > gravity { weight - gravity.copysign(weight) } else { 0.0 }
}

impl UpdateRule {
    pub fn initial_state(&self) -> SlotState {
        SlotState {
            squared_gradients: if self.adaptive { self.initial_t } else { 0.0 },
            scale: 0.0,
            rate: if self.is_bayesian { 0.0 } else { 1.0 },
        }
    }

    /// Records one occurrence of a feature. Returns its shares of the norm and of the sensitivity.
    #[inline(always)]
    fn observe(
        &self,
        weight: &mut f32,
        state: &mut SlotState,
        value: f32,
        squared_gradient: f32,
    ) -> (f32, f32) {
        // Wasm has no instruction for `f32::max`, which would be a call.
        let size = if value.abs() > MIN_MAGNITUDE { value.abs() } else { MIN_MAGNITUDE };
        let square = size * size;
        let is_root = self.power_t == 0.5;
        let (mut rate, mut norm) = (1.0, 0.0);
        if self.adaptive {
            let sum = (state.squared_gradients + squared_gradient * square)
                .clamp(f32::MIN_POSITIVE, f32::MAX);
            state.squared_gradients = sum;
            rate = if is_root { 1.0 / sum.sqrt() } else { power(sum, -self.power_t) };
        }
        if self.normalized {
            if size > state.scale {
                *weight *= self.rescaling(state.scale, size);
                state.scale = size;
            }
            let (inverse, scale_squared) = (1.0 / state.scale, state.scale * state.scale);
            norm = square / scale_squared;
            rate *= match (is_root, self.adaptive) {
                (true, true) => inverse,
                (true, false) => inverse * inverse,
                (false, _) => power(scale_squared, self.norm_power),
            };
        }
        state.rate = rate;
        (norm, square * rate)
    }

    /// What a weight is multiplied by when its feature turns out to be larger than it seemed.
    fn rescaling(&self, old: f32, new: f32) -> f32 {
        match (self.power_t == 0.5, self.adaptive) {
            _ if old == 0.0 => 1.0,
            (true, true) => old / new,
            (true, false) => (old / new) * (old / new),
            (false, _) => power((new / old) * (new / old), self.norm_power),
        }
    }

    /// Makes the size of a step independent of how many features examples have.
    fn multiplier(&self, weight: f32, norm: f32) -> f32 {
        match (self.power_t == 0.5, self.adaptive) {
            _ if !self.normalized => 1.0,
            (true, true) => (weight / norm).sqrt(),
            (true, false) => weight / norm,
            (false, _) => power(norm / weight, self.norm_power),
        }
    }
}
