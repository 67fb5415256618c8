//! The chance that a row lasts to some time, from its prediction.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A row's cumulative hazard at a time is the curve's there, times its prediction to the `power`. Its
/// chance of lasting is e to the minus that. @internal
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct SurvivalCurve {
    pub power: f64,
    /// Rising times, and the curve at each. It runs straight between them, from 0.
    pub knots: Vec<f64>,
    pub hazards: Vec<f64>,
    /// The times that each prediction gives the chance of lasting to.
    pub times: Vec<f64>,
}

impl SurvivalCurve {
    pub fn is_valid(&self) -> bool {
        !self.knots.is_empty() && self.knots.len() == self.hazards.len()
    }

    fn risk(&self, prediction: f32) -> f64 {
        libm::pow(prediction.into(), self.power)
    }

    /// Of lasting beyond the time.
    pub fn chance(&self, prediction: f32, time: f64) -> f32 {
        let next = self.knots.partition_point(|&it| it < time).min(self.knots.len() - 1);
        let before = |values: &[f64]| next.checked_sub(1).map_or(0.0, |at| values[at]);
        let (start, hazard) = (before(&self.knots), before(&self.hazards));
        let way =
            if time < self.knots[next] { (time - start) / (self.knots[next] - start) } else { 1.0 };
        libm::exp(-(hazard + way * (self.hazards[next] - hazard)) * self.risk(prediction)) as f32
    }

    /// The first knot by which the event is more likely than not to have come. NaN if there is none.
    pub fn median(&self, prediction: f32) -> f32 {
        let risk = self.risk(prediction);
        let at = self.hazards.partition_point(|hazard| hazard * risk < std::f64::consts::LN_2);
        self.knots.get(at).map_or(f32::NAN, |&it| it as f32)
    }
}
