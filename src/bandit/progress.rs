//! Running losses, and when to report them.

use serde::Serialize;
use tsify::Tsify;

use super::learner::Outcome;

/// One row of VW's progress table. A loss is absent where there was no label to score.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LearnProgress {
    /// The mean loss so far, of predictions made before learning.
    pub average_loss: Option<f64>,
    /// The mean loss since the row before.
    pub since_last: Option<f64>,
    /// How many events so far, less those held out.
    pub examples: usize,
    /// The sum of those events' importance weights.
    pub weight: f64,
    /// The latest event's label, as VW prints it.
    pub label: String,
    /// The latest event's prediction, as VW prints it.
    pub prediction: String,
    /// How many features the latest event has.
    pub features: usize,
    /// From 1.
    pub pass: usize,
    /// Whether the losses are those of held-out events.
    pub held_out: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

/// The losses of either the training or the held-out events.
#[derive(Default)]
pub struct Losses {
    pub overall: Mean,
    pub since_report: Mean,
    pub this_pass: Mean,
}

impl Losses {
    pub fn add(&mut self, outcome: &Outcome) {
        let Some(loss) = outcome.loss else { return };
        for mean in [&mut self.overall, &mut self.since_report, &mut self.this_pass] {
            mean.sum += f64::from(loss);
            mean.weight += f64::from(outcome.weight);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Interval {
    Every(f64),
    Times(f64),
}

pub struct ProgressTracker {
    pub training: Losses,
    pub held_out: Losses,
    pub examples: usize,
    weight: f64,
    interval: Interval,
    next_report: f64,
}

impl ProgressTracker {
    pub fn new(interval: Interval) -> Self {
        let next_report = match interval {
            Interval::Every(step) => step,
            Interval::Times(_) => 1.0,
        };
        Self {
            training: Losses::default(),
            held_out: Losses::default(),
            examples: 0,
            weight: 0.0,
            interval,
            next_report,
        }
    }

    /// Counts a training event, and returns whether a report is due.
    pub fn count(&mut self, outcome: &Outcome) -> bool {
        self.training.add(outcome);
        self.examples += 1;
        self.weight += f64::from(outcome.weight);
        self.weight >= self.next_report
    }

    pub fn report(
        &mut self,
        (label, prediction): (String, String),
        features: usize,
        pass: usize,
        held_out: bool,
    ) -> LearnProgress {
        let losses = if held_out { &mut self.held_out } else { &mut self.training };
        let (average_loss, since_last) =
            (losses.overall.value(), std::mem::take(&mut losses.since_report).value());
        self.next_report = match self.interval {
            Interval::Every(step) => self.weight + step,
            Interval::Times(factor) => self.weight * factor,
        };
        let (examples, weight) = (self.examples, self.weight);
        LearnProgress {
            average_loss,
            since_last,
            examples,
            weight,
            label,
            prediction,
            features,
            pass,
            held_out,
        }
    }
}
