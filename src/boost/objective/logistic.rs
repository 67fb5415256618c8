//! The logistic loss, for two classes or for labels that are shares.

use super::{Gradient, Labels, Loss, Metric, Objective, Params, Setting, Strip, floor_hessian};
use crate::base::math::{sigmoid, sigmoid_given};
use crate::model::objective::clamp_probability;

pub struct Logistic;

impl Loss for Logistic {
    fn metrics(&self, params: &Params) -> &'static [Metric] {
        use Metric::*;
        match params.objective {
            Objective::Logistic => &[Logloss, Error, Auc, Aucpr, Rmse, Mae],
            _ => &[Rmse, Mae, Logloss],
        }
    }

    fn gradients(&self, rows: Strip, _: usize, out: &mut [Gradient]) {
        let (positive, scale) = (rows.labels.positive, rows.params.scale_pos_weight as f32);
        rows.map_with_odds(out, |margin, odds, label| {
            let (p, weight) =
                (sigmoid_given(margin, odds), if label == positive { scale } else { 1.0 });
            Gradient { g: (p - label) * weight, h: floor_hessian(p * (1.0 - p)) * weight }
        });
    }

    fn demands_of(&self, label: f32) -> Option<&'static str> {
        (!(0.0..=1.0).contains(&label)).then_some("0 to 1")
    }

    fn base_scores(&self, labels: &Labels, params: &Params, _: usize) -> Vec<f32> {
        if params.scale_pos_weight == 1.0 {
            return vec![clamp_probability(labels.mean() as f32)];
        }
        // As in XGBoost, one Newton step from an even chance.
        let scale =
            |it| if it == f64::from(labels.positive) { params.scale_pos_weight } else { 1.0 };
        let step = labels.sum(&|it| scale(it) * (it - 0.5)) / labels.sum(&|it| scale(it) / 4.0);
        vec![sigmoid(step as f32)]
    }

    fn settings(&self, params: &Params, _: usize, labels: &Labels) -> Vec<Setting> {
        // XGBoost can only scale the second class.
        let is_first = params.objective == Objective::Logistic && labels.positive == 0.0;
        let scale =
            if is_first { params.scale_pos_weight.recip() } else { params.scale_pos_weight };
        vec![("reg_loss_param", "scale_pos_weight", scale.to_string())]
    }
}
