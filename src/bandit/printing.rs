//! Labels and predictions as VW prints them.

use std::fmt::Write;

use super::config::{Config, Task};
use super::learner::Outcome;
use crate::vw::Event;

/// With at most `decimals` decimals, and no zeros at their end.
fn trimmed(value: f32, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

fn two_digits(value: f32) -> String {
    fast_float2::parse(format!("{value:.1e}")).unwrap_or(value).to_string()
}

/// Appends what `-p` would write for an event.
pub fn write_prediction(out: &mut String, config: &Config, event: &Event, outcome: &Outcome) {
    // Writing to a string cannot fail.
    let _ = match outcome.ranking.first() {
        _ if config.task == Task::Regression => {
            write!(out, "{:.*}", if outcome.value.fract() == 0.0 { 0 } else { 6 }, outcome.value)
        }
        None => Ok(()),
        Some(top) if !config.task.ranks_actions() => write!(out, "{}", top.action + 1),
        Some(top) if !config.ranks_all => write!(out, "{}", top.action),
        Some(_) => outcome.ranking.iter().enumerate().try_for_each(|(rank, entry)| {
            write!(
                out,
                "{}{}:{}",
                if rank == 0 { "" } else { "," },
                entry.action,
                trimmed(entry.score, 6)
            )
        }),
    };
    if let Some(first) = event.examples().first().filter(|first| !first.tag.is_empty()) {
        out.extend([" ", &first.tag.replace(['\n', '\r'], " ")]);
    }
    out.push_str(if config.task.ranks_actions() { "\n\n" } else { "\n" });
}

/// The label and prediction columns of the progress table.
pub fn progress_cells(config: &Config, event: &Event, outcome: &Outcome) -> (String, String) {
    let lines = event.split_shared().1;
    let observed = lines
        .iter()
        .enumerate()
        .find_map(|(position, line)| Some((position, line.label.observed()?)));
    let label = match (config.task, observed) {
        _ if outcome.loss.is_none() => "unknown".to_owned(),
        (Task::Regression, _) => format!("{:.4}", lines[0].label.value.unwrap_or(0.0)),
        (_, None) => "known".to_owned(),
        (task, Some((position, (named, cost, probability)))) => {
            let action = match task {
                Task::ActionLines => position as u32,
                Task::ActionCopies(_) => named - 1,
                _ => named,
            };
            format!("{action}:{}:{}", two_digits(cost), two_digits(probability))
        }
    };
    let prediction = match outcome.ranking.first() {
        _ if config.task == Task::Regression => format!("{:.4}", outcome.value),
        None => String::new(),
        Some(top) if config.task.ranks_actions() => {
            format!("{}:{}", top.action, trimmed(top.score, 2))
        }
        Some(top) => (top.action + 1).to_string(),
    };
    (label, prediction)
}
