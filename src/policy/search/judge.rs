//! Judging a fitted policy: by its folds' choices, or on held-out rows by its own.

use crate::base::error::Result;
use crate::base::task::Pace;
use crate::policy::estimators::propensities::Propensities;
use crate::policy::estimators::{Sample, Trial};
use crate::policy::model::tree::{PolicyNode, leaves, notations_for};

/// Those of the fits that did not see each row, and those of the fit on all rows.
pub type Choices<'a> = [&'a Propensities; 2];

pub struct Judge<'a> {
    pub sample: Sample<'a>,
    /// Of the best single action, unless action sets vary.
    pub plain: Option<Choices<'a>>,
    pub is_cross_fitted: bool,
}

impl Judge<'_> {
    pub fn judged<'a>(&self, [crossed, own]: Choices<'a>) -> &'a Propensities {
        if self.is_cross_fitted { crossed } else { own }
    }

    pub fn evaluate(&self, choices: Choices) -> Trial {
        let plain = self.plain.unwrap_or([&Propensities::Uniform; 2]);
        let instability =
            if self.is_cross_fitted { self.sample.instability(choices, plain) } else { 0.0 };
        self.sample.evaluate_cross_fitted(self.judged(choices), instability)
    }

    /// Gives each leaf the gain of its action over the baseline, on those of its rows that the
    /// judged choices gave that action too.
    pub async fn measure_leaves(
        &self,
        mut nodes: Vec<PolicyNode>,
        choices: &Propensities,
        baseline: &Propensities,
        pace: &Pace,
    ) -> Result<Vec<PolicyNode>> {
        let Sample { rewards, decisions, .. } = self.sample;
        let log = rewards.log;
        let rows = Vec::from_iter(decisions.iter().map(|&at| log.decisions[at].row as usize));
        let places = leaves(&nodes, &notations_for(&nodes, log), &log.contexts, &rows)?;
        for (id, node) in nodes.iter_mut().enumerate() {
            let PolicyNode::Leaf { action, gain, .. } = node else { continue };
            let agrees = |&at: &usize| {
                choices
                    .of(log, at)
                    .any(|(offer, chance)| chance > 0.5 && log.offers[offer] as usize == *action)
            };
            let reaching = decisions.iter().zip(&places).filter(|it| *it.1 == id).map(|it| *it.0);
            let members = Vec::from_iter(reaching.filter(agrees));
            if !members.is_empty() {
                let (sample, own) = (
                    Sample::new(rewards, &members),
                    Propensities::of_actions(log, |_| Some(*action)),
                );
                let [own, baseline] = [&own, baseline].map(|it| sample.evaluate_policy(it));
                *gain = Some(sample.compare(&own, &baseline).dr.times(log.measure.sign()));
            }
            pace.pause(0, 1).await;
        }
        Ok(nodes)
    }
}
