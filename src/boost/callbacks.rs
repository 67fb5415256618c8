//! The user's own objective and metric. They run outside the engine, so a fit stops before each round
//! with a [`Question`], and goes on once its driver has filled in the answer.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;

use super::booster::{Booster, Labels};
use crate::base::error::{Code, Error, Place, Result};
use crate::base::options::bad_parameter;
use crate::base::task::Pace;
use crate::model::Metric;
use crate::model::objective::Link;
use crate::tree::Gradient;

/// What a booster keeps of the last answer. The lists are by output, and then by row.
#[derive(Default)]
pub struct Answers {
    /// With the rows' weights.
    pub gradients: Vec<Vec<Gradient>>,
    /// Under [`Metric::LossChange`]: the last round's margins and gradients, and each part's score.
    margins: Vec<Vec<f32>>,
    earlier: Vec<Vec<Gradient>>,
    scores: Vec<f64>,
    count: usize,
}

pub struct Question {
    /// Which of the fits that run side by side is asking.
    pub fit: usize,
    /// How many rounds it has finished.
    pub round: usize,
    /// Only before the first round.
    pub labels: Option<Labels>,
    /// By output, then by row.
    pub margins: Vec<Vec<f32>>,
    link: Link,
    /// The rows of each call of the objective. Together they are the first so many.
    pub gradient_parts: Vec<Range<usize>>,
    /// The rows of each call of the metric.
    pub score_parts: Vec<Range<usize>>,
    gradients: Vec<Vec<Gradient>>,
    scores: Option<Vec<f64>>,
}

impl Question {
    /// Row by row, as far as the objective is called.
    pub fn margins_by_row(&self) -> Cow<'_, [f32]> {
        self.by_row(&self.gradient_parts)
    }

    /// Row by row, as far as the metric is called.
    pub fn predictions(&self) -> Vec<f32> {
        let mut values = self.by_row(&self.score_parts).into_owned();
        values.chunks_mut(self.margins.len()).for_each(|row| self.link.transform(row));
        values
    }

    fn by_row(&self, parts: &[Range<usize>]) -> Cow<'_, [f32]> {
        let end = parts.last().map_or(0, |it| it.end);
        match &self.margins[..] {
            [only] => only[..end].into(),
            all => (0..end).flat_map(|row| all.iter().map(move |it| it[row])).collect(),
        }
    }

    /// `values` are the gradients and then the hessians, both row by row with one for each output.
    #[inline(never)]
    pub fn answer(&mut self, values: &[f32], scores: Vec<f64>) {
        let (gradients, hessians) = values.split_at(values.len() / 2);
        let outputs = self.margins.len();
        self.gradients.resize(outputs, Vec::new());
        for (output, own) in self.gradients.iter_mut().enumerate() {
            own.clear();
            let pairs = gradients.iter().zip(hessians).map(|(&g, &h)| Gradient { g, h });
            match outputs {
                1 => own.extend(pairs),
                _ => own.extend(pairs.skip(output).step_by(outputs)),
            }
        }
        self.scores = Some(scores);
    }
}

pub fn unanswered() -> Error {
    bad_parameter("This training needs your own objective or evalMetric, as a JavaScript function.")
}

impl Booster {
    /// `fit` tells it from any others that run beside it.
    pub(super) async fn consult(&mut self, fit: usize, pace: &Pace) -> Result<()> {
        let question = pace.lend(self.question(fit), pace.reserve("Training", 0.0)).await;
        self.hear(question)
    }

    /// It takes the margins along, so nothing else may be done until [`Booster::hear`].
    pub(super) fn question(&mut self, fit: usize) -> Question {
        let (labels, params, round) = (&self.setup.labels, &self.setup.params, self.answers.count);
        let parts = labels.parts();
        let calls = match params.eval_metric {
            Metric::LossChange => parts.len().min(2),
            _ => usize::from(params.has_custom_objective() && round < params.rounds),
        };
        let is_scored = matches!(params.eval_metric, Metric::Custom | Metric::CustomMax);
        Question {
            fit,
            round,
            labels: (round == 0).then(|| labels.clone()),
            margins: take(&mut self.margins.outputs),
            link: params.objective.link(),
            gradient_parts: parts[..calls].to_vec(),
            score_parts: if is_scored { parts } else { Vec::new() },
            gradients: take(&mut self.answers.gradients),
            scores: None,
        }
    }

    pub(super) fn hear(&mut self, question: Question) -> Result<()> {
        let Question { round, margins, mut gradients, scores, .. } = question;
        self.margins.outputs = margins;
        let (mut scores, labels) = (scores.ok_or_else(unanswered)?, &self.setup.labels);
        for pairs in &mut gradients {
            check(pairs, labels, round)?;
            for (pair, weight) in pairs.iter_mut().zip(labels.weights.iter().flatten()) {
                *pair = Gradient { g: pair.g * weight, h: pair.h * weight };
            }
        }
        if self.setup.params.eval_metric == Metric::LossChange {
            scores = self.answers.loss_changes(&self.margins.outputs, &gradients, labels);
        }
        (self.answers.gradients, self.answers.count) = (gradients, round + 1);
        self.is_waiting = false;
        if round > 0 {
            return self.record_round(scores);
        }
        if let Some(&score) = scores.get(1).or(scores.first()) {
            self.result.report.baseline = score;
        }
        Ok(())
    }
}

impl Answers {
    /// The objective gives no value of its loss. By the trapezoid rule, a row's loss changes by its
    /// mean gradient times how far its margin moves.
    #[inline(never)]
    fn loss_changes(
        &mut self,
        margins: &[Vec<f32>],
        gradients: &[Vec<Gradient>],
        labels: &Labels,
    ) -> Vec<f64> {
        let parts = labels.parts();
        self.scores.resize(parts.len(), 0.0);
        for (score, rows) in self.scores.iter_mut().zip(parts) {
            let total: f64 = rows.clone().map(|row| f64::from(labels.weight(row))).sum();
            for (output, before) in self.margins.iter().enumerate() {
                let change = |row: usize| {
                    let slope = self.earlier[output][row].g + gradients[output][row].g;
                    f64::from(slope) * f64::from(margins[output][row] - before[row])
                };
                *score += rows.clone().map(change).sum::<f64>() / (2.0 * total);
            }
        }
        (self.margins, self.earlier) = (margins.to_vec(), gradients.to_vec());
        self.scores.clone()
    }
}

#[inline(never)]
fn check(pairs: &[Gradient], labels: &Labels, round: usize) -> Result<()> {
    let is_sound = |it: &Gradient| (it.g.abs() <= f32::MAX) & (0.0..=f32::MAX).contains(&it.h);
    if pairs.iter().fold(true, |all, it| all & is_sound(it)) {
        return Ok(());
    }
    let at = pairs.iter().position(|it| !is_sound(it)).unwrap_or(0);
    let (Gradient { g, h }, row) = (pairs[at], labels.info.rows[at]);
    let shown = |it: f32| it.to_string().replace("inf", "Infinity");
    let (found, advice) = match (g.is_finite(), h.is_finite()) {
        (false, _) if round == 0 => (
            format!("gradient {}", shown(g)),
            "It must be finite. baseScore sets the margins' start, which is the labels' mean.",
        ),
        (false, _) => (format!("gradient {}", shown(g)), "It must be a finite number."),
        (_, false) => (format!("hessian {}", shown(h)), "It must be a finite number."),
        _ => (format!("hessian {h}"), "It must not be negative: try Math.max(hessian, 1e-6)."),
    };
    let message = format!(
        "In round {}, your objective gave the {found} for row index {row}. {advice}",
        round + 1
    );
    Err(Error::new(Code::BadValue, message).at(Place::Row(row as usize)))
}
