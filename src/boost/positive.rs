//! The class that matters.

use super::target::Target;
use crate::base::error::{Code, Error, Result, closest, quote};
use crate::model::Classes;
use crate::table::{read_boolean, read_number};

/// What a label says, if it is one of those that mean yes or no.
pub fn truth_of(label: &str) -> Option<bool> {
    match read_number(label) {
        Some(1.0) => Some(true),
        Some(0.0 | -1.0) => Some(false),
        _ if label.eq_ignore_ascii_case("y") || label.eq_ignore_ascii_case("t") => Some(true),
        _ if label.eq_ignore_ascii_case("n") || label.eq_ignore_ascii_case("f") => Some(false),
        _ => read_boolean(label),
    }
}

impl Target {
    /// Of two classes it becomes the second, so that predictions and files give its probability.
    pub fn name_positive(&mut self, wanted: &str, may_reorder: bool) -> Result<()> {
        let refuse = |message: String| Err(Error::new(Code::BadParameter, message));
        let labels = self.class_labels();
        let Some(classes) = &mut self.classes else {
            let advice = "Leave it out, or set task: 'classification'.";
            let error = Error::new(
                Code::BadParameter,
                "positive names a class, but the target is a number.",
            );
            return Err(error.advising("task=classification", advice));
        };
        let only = |is_match: &dyn Fn(&str) -> bool| {
            let mut matches = (0..labels.len()).filter(|&at| is_match(&labels[at]));
            matches.next().filter(|_| matches.next().is_none())
        };
        let found = only(&|label| label == wanted)
            .or_else(|| {
                only(&|label| read_number(label).is_some_and(|it| Some(it) == read_number(wanted)))
            })
            .or_else(|| only(&|label| label.to_lowercase() == wanted.trim().to_lowercase()))
            .or_else(|| {
                only(&|label| truth_of(label).is_some_and(|it| Some(it) == read_boolean(wanted)))
            });
        let Some(index) = found else {
            let shown: Vec<String> = labels.iter().take(10).map(|label| quote(label)).collect();
            let hint = match closest(wanted, labels.iter().map(String::as_str)) {
                Some(close) if labels.len() > shown.len() => {
                    format!("Did you mean {}?", quote(close))
                }
                _ => format!("It has {}.", shown.join(", ")),
            };
            return refuse(format!(
                "positive is {}, which is no class of the target. {hint}",
                quote(wanted)
            ));
        };
        self.positive = Some(index);
        if (labels.len(), index) == (2, 0) {
            if !may_reorder || !self.is_indexed {
                let (second, first) = (quote(&labels[1]), quote(&labels[0]));
                return refuse(format!(
                    "positive cannot be {first} here, as a continued model or a target of shares \
                     keeps giving the probability of {second}. Leave it out."
                ));
            }
            match classes {
                Classes::Numbers(numbers) => numbers.reverse(),
                Classes::Texts(texts) => texts.reverse(),
            }
            self.positive = Some(1);
        }
        Ok(())
    }

    /// Of two classes: 1, true or yes, and among other labels the rarer.
    pub fn usual_positive(&self, labels: &[f32]) -> Option<usize> {
        let [first, second] = &self.class_labels()[..] else { return None };
        let is_yes = |label: &str| read_boolean(label) == Some(true);
        let seconds = labels.iter().filter(|&&label| label == 1.0).count();
        Some(match (truth_of(first), truth_of(second)) {
            (Some(false), Some(true)) => 1,
            (Some(true), Some(false)) => 0,
            _ if is_yes(first) != is_yes(second) => usize::from(is_yes(second)),
            _ => usize::from(2 * seconds <= labels.len()),
        })
    }

    fn class_labels(&self) -> Vec<String> {
        self.classes.iter().flat_map(|it| (0..it.count()).map(|index| it.label(index))).collect()
    }
}
