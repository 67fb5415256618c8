//! The losses of the linear learner.

use crate::base::string_enum::string_enum;

/// Below this product of step and sensitivity, the invariant step is the plain one.
const TINY_STEP: f32 = 1e-6;

string_enum! {
    /// What the linear learner minimises.
    pub enum Loss {
        Squared = "squared",
        /// Labels are -1 and 1. One in between counts as a mixture of the two.
        Logistic = "logistic",
    }
}

string_enum! {
    /// How the linear learner's score becomes its prediction.
    pub enum Link {
        Identity = "identity",
        Logistic = "logistic",
    }
}

// Going through doubles rounds these correctly, as the C library beneath VW nearly always does.
pub fn exp(x: f32) -> f32 {
    libm::exp(x.into()) as f32
}

pub fn ln(x: f32) -> f32 {
    libm::log(x.into()) as f32
}

pub fn power(base: f32, exponent: f32) -> f32 {
    libm::pow(base.into(), exponent.into()) as f32
}

fn mix(label: f32, of_sign: impl Fn(f32) -> f32) -> f32 {
    let share = (label + 1.0) / 2.0;
    let parts = [(share, 1.0), (1.0 - share, -1.0)].into_iter().filter(|part| part.0 != 0.0);
    parts.map(|(share, sign)| share * of_sign(sign)).sum()
}

impl Loss {
    pub fn value(self, prediction: f32, label: f32) -> f32 {
        match self {
            Self::Squared => (prediction - label) * (prediction - label),
            Self::Logistic => mix(label, |sign| ln(1.0 + exp(-sign * prediction))),
        }
    }

    pub fn gradient(self, prediction: f32, label: f32) -> f32 {
        match self {
            Self::Squared => 2.0 * (prediction - label),
            Self::Logistic => mix(label, |sign| -sign / (1.0 + exp(sign * prediction))),
        }
    }

    pub fn plain_step(self, prediction: f32, label: f32, rate: f32) -> f32 {
        match self {
            Self::Squared => 2.0 * (label - prediction) * rate,
            Self::Logistic => mix(label, |sign| sign * rate / (1.0 + exp(sign * prediction))),
        }
    }

    /// The limit of many small steps (Karampatziakis and Langford, 2011), which never overshoots.
    /// A unit step moves the prediction by `sensitivity`.
    pub fn invariant_step(self, prediction: f32, label: f32, rate: f32, sensitivity: f32) -> f32 {
        match self {
            _ if rate * sensitivity < TINY_STEP => self.plain_step(prediction, label, rate),
            Self::Squared => {
                (label - prediction) * (1.0 - exp(-2.0 * rate * sensitivity)) / sensitivity
            }
            Self::Logistic => mix(label, |sign| {
                let z = rate * sensitivity + sign * prediction + exp(sign * prediction);
                -(sign * lambert_of_exp_less(z) + prediction) / sensitivity
            }),
        }
    }
}

/// W(e^z) - z to within 10^-4: one step of Fritsch's iteration from the guess that VW starts with.
fn lambert_of_exp_less(z: f32) -> f32 {
    let z = f64::from(z);
    let guess = if z >= 1.0 { 0.86 * z + 0.01 } else { exp((0.8 * z - 0.65) as f32).into() };
    let residual = if z >= 1.0 { z - libm::log(guess) - guess } else { 0.2 * z + 0.65 - guess };
    let slope = 1.0 + guess;
    let curve = 2.0 * slope * (slope + 2.0 * residual / 3.0);
    (guess * (1.0 + residual / slope * (curve - residual) / (curve - 2.0 * residual)) - z) as f32
}
