//! What an event's label says to a learner: which actions were allowed, and what was observed.

use super::cb_adf::Observed;
use crate::bandit::config::Task;
use crate::bandit::learner::Learner;
use crate::base::error::{Code, Error, Result, WarningCode};
use crate::vw::Event;

impl Learner {
    /// Fills `allowed`, and returns the observed cost with its action's position among them.
    pub(crate) fn read_label(&mut self, event: &Event) -> Result<Option<Observed>> {
        let lines = event.split_shared().1;
        let weight = 1.0 / (1.0 - event.drop_probability);
        let observe =
            |action, (_, cost, probability)| Observed { action, cost, probability, weight };
        self.allowed.clear();
        let count = match self.config.task {
            Task::Regression | Task::ActionLines => {
                self.allowed.extend(0..lines.len());
                let mut costs = lines
                    .iter()
                    .enumerate()
                    .filter_map(|(at, line)| Some(observe(at, line.label.observed()?)));
                return Ok(costs.next());
            }
            Task::Classes(count)
            | Task::ActionCopies(count)
            | Task::Legacy(count)
            | Task::Evaluation(count) => count,
        };
        let label = &lines[0].label;
        let is_known = |action: u32| (1..=count).contains(&(action as usize));
        let costed =
            label.costs.iter().filter(|entry| entry.cost.is_some()).map(|entry| entry.action);
        if let Some(action) = costed.chain(label.choice).find(|&action| !is_known(action)) {
            let message = format!(
                "The label names {action}, but this learner's actions or classes run from 1 to {count}. \
                 If there are more, give their number in the options."
            );
            return Err(Error::new(Code::BadLabel, message));
        }
        // One action with its cost says what happened. Any other list also says what was allowed.
        let is_list =
            !(self.config.is_bandit() && matches!(&label.costs[..], [only] if only.cost.is_some()));
        if !label.costs.iter().all(|entry| is_known(entry.action)) {
            let message =
                || format!("A label lists an action outside 1 to {count}, so its list is ignored.");
            if label.costs.iter().any(|entry| entry.cost.is_some()) {
                return Err(Error::new(
                    Code::BadLabel,
                    format!("The label lists an action outside 1 to {count}."),
                ));
            }
            self.warnings.add(WarningCode::UnknownAction, event.line, message);
        } else if is_list {
            self.allowed.extend(label.costs.iter().map(|entry| entry.action as usize - 1));
        }
        if self.allowed.is_empty() {
            self.allowed.extend(0..count);
        }
        if matches!(self.config.task, Task::ActionCopies(_)) {
            self.allowed.sort_unstable();
            self.allowed.dedup();
        }
        let position =
            |action: u32| self.allowed.iter().position(|&allowed| allowed + 1 == action as usize);
        if label.choice.is_some_and(|choice| position(choice).is_none()) {
            return Err(Error::new(
                Code::BadLabel,
                "The label's chosen action is not among those that it lists.",
            ));
        }
        Ok(label.observed().and_then(|seen| Some(observe(position(seen.0)?, seen))))
    }
}
