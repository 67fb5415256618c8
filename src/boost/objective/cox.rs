//! Cox's partial likelihood: at each event, the row's share of the risk of all rows that were left.

use std::ops::Range;

use super::intercept::newton_step;
use super::{Gradient, Labels, Loss, Metric, Params, Setting, Strip, floor_hessian};
use crate::base::compact::sort_rows;
use crate::base::math::exp_negative;
use crate::sketch::to_key;

pub struct Cox;

/// A row, with its weight and its risk as a share of the largest.
#[derive(Clone, Copy)]
pub struct AtRisk {
    pub row: u32,
    pub time: f32,
    pub risk: f32,
    pub weight: f32,
    pub has_event: bool,
}

/// Some rows from the earliest time up, and their largest margin.
#[inline(never)]
pub fn by_time(labels: &Labels, margins: &[f32], rows: Range<usize>) -> (Vec<AtRisk>, f32) {
    let order = labels.info.order.get_or_init(|| {
        let mut order = Vec::from_iter(0..labels.values.len() as u32);
        sort_rows(&mut order, &Vec::from_iter(labels.values.iter().map(|&it| to_key(it))));
        order
    });
    let margins = &margins[rows.clone()];
    let peak = margins.iter().fold(f32::MIN, |peak, &it| if it > peak { it } else { peak });
    let risks = Vec::from_iter(margins.iter().map(|margin| exp_negative(margin - peak)));
    let mut sorted = Vec::with_capacity(rows.len());
    for row in order.iter().map(|&row| row as usize).filter(|row| rows.contains(row)) {
        sorted.push(AtRisk {
            row: row as u32,
            time: labels.values[row],
            risk: risks[row - rows.start],
            weight: labels.weight(row),
            has_event: labels.info.uppers[row] != f32::INFINITY,
        });
    }
    (sorted, peak)
}

/// For each row, the sum of `risk_of` over those that last at least as long. It is summed from the
/// end, since taking rows away from the whole would leave the last few with only its rounding.
#[inline(always)]
pub fn risk_sets(sorted: &[AtRisk], risk_of: impl Fn(&AtRisk) -> f32) -> Vec<f64> {
    let (mut totals, mut total, mut end) = (vec![0.0; sorted.len()], 0.0, sorted.len());
    for tied in sorted.chunk_by(|a, b| a.time == b.time).rev() {
        total += tied.iter().map(|it| f64::from(risk_of(it))).sum::<f64>();
        totals[end - tied.len()..end].fill(total);
        end -= tied.len();
    }
    totals
}

impl Loss for Cox {
    fn metrics(&self, _: &Params) -> &'static [Metric] {
        &[Metric::CoxNloglik, Metric::Concordance]
    }

    fn couples_rows(&self) -> bool {
        true
    }

    /// XGBoost leaves weights out of the risk sets, and charges a row only with the tied events that
    /// come before it in the table. Automatic rounds follow Breslow, to whom the order is nothing.
    fn gradients(&self, Strip { margins, labels, .. }: Strip, _: usize, out: &mut [Gradient]) {
        let (sorted, _) = by_time(labels, &margins.outputs[0], 0..out.len());
        let is_breslow = labels.is_automatic;
        let counted = |it: &AtRisk| if is_breslow { it.weight } else { f32::from(it.weight > 0.0) };
        let totals = risk_sets(&sorted, |it| it.risk * counted(it));
        let (mut hazard, mut squares, mut start) = (0.0, 0.0, 0);
        for tied in sorted.chunk_by(|a, b| is_breslow && a.time == b.time) {
            let events: f32 = tied.iter().filter(|it| it.has_event).map(counted).sum();
            if events > 0.0 {
                let share = 1.0 / totals[start];
                hazard += f64::from(events) * share;
                squares += f64::from(events) * share * share;
            }
            for it in tied {
                let (risk, event) = (f64::from(it.risk), f64::from(u8::from(it.has_event)));
                let own = f64::from(counted(it)) * risk * risk * squares;
                out[it.row as usize] = Gradient {
                    g: (risk * hazard - event) as f32 * it.weight,
                    h: floor_hessian((risk * hazard - own) as f32) * it.weight,
                };
            }
            start += tied.len();
        }
    }

    fn base_scores(&self, labels: &Labels, params: &Params, _: usize) -> Vec<f32> {
        let step = if labels.is_automatic { 0.0 } else { newton_step(labels, params) };
        vec![libm::expf(step.clamp(-80.0, 80.0))]
    }

    fn settings(&self, _: &Params, _: usize, _: &Labels) -> Vec<Setting> {
        Vec::new()
    }
}
