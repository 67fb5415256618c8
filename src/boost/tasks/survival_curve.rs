//! From margins to the chance of lasting to a time.
//!
//! Whatever the objective, a row's cumulative hazard is taken as a common curve times a power of its
//! prediction. Both are fitted to held-out rows, by the EM algorithm for proportional hazards with
//! interval censoring (Wang, McMahan, Hudgens and Qureshi, 2016). With one risk for all rows, the
//! curve is Kaplan and Meier's.

use crate::base::compact::SortFloats;
use crate::boost::labelled::Examples;
use crate::model::{Model, Objective, SurvivalCurve};

const MAX_ROWS: usize = 50_000;
const MAX_KNOTS: usize = 100;
const MAX_ITERATIONS: usize = 200;

/// One over the variance of the power about the one that the objective implies, as a share of it.
const POWER_PRECISION: f64 = 4.0;

/// A row outlasted the first `start` stretches of time, and had its event in one before `end`. The two
/// are equal if it had none.
struct Observed {
    start: usize,
    end: usize,
    /// Its margin, less the mean one.
    margin: f64,
    weight: f64,
}

/// `margins` are those of held-out examples. Rows that the model learned from would make it overconfident.
pub fn survival_curve(
    model: &Model,
    examples: &Examples,
    margins: &[f32],
) -> Option<SurvivalCurve> {
    let picked = || (0..margins.len()).step_by(margins.len().div_ceil(MAX_ROWS).max(1));
    let bounds = |row: usize| [examples.labels[row], examples.info.uppers[row]];
    let last_seen =
        |row: usize| bounds(row).into_iter().filter(|it| it.is_finite()).fold(0.0, f32::max);
    let mut seen = Vec::from_iter(picked().map(last_seen));
    seen.sort_ascending();
    let ends = picked().map(bounds).filter(|it| it[1].is_finite()).flatten();
    let knots = knots(ends.collect(), *seen.last()?);
    let centre = picked().map(|row| f64::from(margins[row])).sum::<f64>() / picked().len() as f64;
    let mean_weight =
        picked().map(|row| examples.truth().weight(row)).sum::<f64>() / picked().len() as f64;
    let observe = |row: usize| {
        let [lower, upper] = bounds(row);
        let start = knots
            .partition_point(|&it| (it as f32) < lower || (it as f32 == lower && lower < upper));
        let end = if upper.is_finite() {
            knots.partition_point(|&it| (it as f32) < upper) + 1
        } else {
            start
        };
        let weight = examples.truth().weight(row) / mean_weight;
        Observed { start, end, margin: f64::from(margins[row]) - centre, weight }
    };
    let rows = Vec::from_iter(picked().map(observe));
    let implied = match model.objective {
        Objective::Cox => 1.0,
        _ => {
            -1.0 / model
                .setting("aft_loss_distribution_scale")
                .and_then(|it| it.first().copied())
                .unwrap_or(1.0)
        }
    };
    let (power, steps) = fit(&rows, knots.len(), implied);
    let mut total = 0.0;
    let cumulate = |step: &f64| {
        total += step * libm::exp(-power * centre);
        total
    };
    let hazards = Vec::from_iter(steps.iter().map(cumulate));
    let times = round_times(seen[seen.len() * 9 / 10].into());
    total.is_finite().then_some(SurvivalCurve { power, knots, hazards, times })
}

/// Rising times, with about as many events from each to the next. The last is no earlier than `last`.
fn knots(mut times: Vec<f32>, last: f32) -> Vec<f64> {
    times.sort_ascending();
    let mut knots = times.clone();
    knots.dedup();
    if knots.len() > MAX_KNOTS {
        knots =
            (1..=MAX_KNOTS).map(|at| times[(at * times.len()).div_ceil(MAX_KNOTS) - 1]).collect();
    }
    knots.push(last);
    knots.dedup();
    knots.into_iter().map(crate::table::widen).collect()
}

/// Gives the power, and the hazard of each stretch of time for a row of the mean margin.
fn fit(rows: &[Observed], stretches: usize, implied: f64) -> (f64, Vec<f64>) {
    let (mut power, mut steps) = (implied, vec![1.0 / stretches as f64; stretches]);
    for _ in 0..MAX_ITERATIONS {
        let mut totals = vec![0.0];
        steps.iter().enumerate().for_each(|(at, step)| totals.push(totals[at] + step));
        // By stretch, as differences from the one before: what multiplies its hazard to give its
        // expected events, and the first three moments of the margins at risk in it.
        let (mut rates, mut moments) = (vec![0.0; stretches + 1], vec![[0.0; 3]; stretches + 1]);
        let mut slope = 0.0;
        for &Observed { start, end, margin, weight } in rows {
            let risk = libm::exp((power * margin).clamp(-30.0, 30.0));
            let hazard = (totals[end] - totals[start]).max(1e-200);
            if end > start {
                let rate = weight * risk / -libm::expm1(-risk * hazard);
                (rates[start], rates[end]) = (rates[start] + rate, rates[end] - rate);
                slope += rate * hazard * margin;
            }
            for (sum, term) in moments[end].iter_mut().zip([1.0, margin, margin * margin]) {
                *sum += weight * risk * term;
            }
        }
        let (mut rate, mut at_risk, mut curvature, mut change) = (0.0, [0.0; 3], 0.0, 0.0);
        for (at, step) in steps.iter_mut().enumerate().rev() {
            rate -= rates[at + 1];
            at_risk.iter_mut().zip(moments[at + 1]).for_each(|(sum, term)| *sum += term);
            let (events, [total, first, second]) = ((*step * rate).max(0.0), at_risk);
            let next = if total > 0.0 { events / total } else { 0.0 };
            if total > 0.0 {
                slope -= events * first / total;
                curvature += events * (second / total - first * first / (total * total));
            }
            change += (next - *step).abs() * libm::exp(-totals[at + 1]);
            *step = next;
        }
        let precision = POWER_PRECISION / (implied * implied);
        let next = power + (slope - precision * (power - implied)) / (curvature + precision);
        let next = implied * (next / implied).clamp(0.0, 4.0);
        if change + (next - power).abs() < 1e-5 {
            break;
        }
        power = next;
    }
    (power, steps)
}

/// Three round times, the last of them up to `far`.
fn round_times(far: f64) -> Vec<f64> {
    if far <= 0.0 {
        return Vec::new();
    }
    let exponent = libm::floor(libm::log10(far / 3.0));
    let unit = libm::pow(10.0, exponent.abs());
    let scaled = |count: f64| if exponent < 0.0 { count / unit } else { count * unit };
    let step = [5.0, 3.0, 2.0].into_iter().find(|&it| scaled(3.0 * it) <= far).unwrap_or(1.0);
    [1.0, 2.0, 3.0].map(|it| scaled(it * step)).into_iter().filter(|&it| it <= far).collect()
}
