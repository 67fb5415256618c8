//! Keeping out of a policy what it could not use on new rows: ids, and what the action caused.

use super::Log;
use super::balance::{find_consequences, find_leaks};
use super::groups::is_identifier;
use crate::base::error::{Warning, WarningCode, quote};
use crate::base::task::Pace;

/// The warnings that name a column which no policy should use.
pub(crate) const FINDINGS: [WarningCode; 3] =
    [WarningCode::IdentifierColumn, WarningCode::ConsequenceColumn, WarningCode::TargetLeak];

pub(crate) fn leave_out_identifiers(log: &mut Log, keep: &[String]) {
    let found = log.context_columns().filter(|it| is_identifier(log, it)).map(|it| &it.name);
    let found = found
        .map(|name| (name.clone(), WarningCode::IdentifierColumn, "looks like an id"))
        .collect();
    leave_out(log, found, keep);
}

/// With known probabilities, no estimate needs any column, so leaving one out biases nothing.
pub(crate) async fn leave_out_consequences(log: &mut Log, keep: &[String], pace: &Pace) {
    let leaks = if log.source.is_none() { find_leaks(log, pace).await } else { Vec::new() };
    let mut consequences =
        find_consequences(log, &Vec::from_iter(log.context_columns()), pace).await;
    consequences.retain(|name| !leaks.contains(name));
    let leak =
        "gives the outcome almost exactly by itself, so it was probably measured after the action";
    let consequence = "differs between the actions by more than chance allows, so it may have been measured after the action";
    let leaks = leaks.into_iter().map(|name| (name, WarningCode::TargetLeak, leak));
    let found = leaks.chain(
        consequences.into_iter().map(|name| (name, WarningCode::ConsequenceColumn, consequence)),
    );
    if !log.has_estimated_probabilities {
        return leave_out(log, found.collect(), keep);
    }
    // A cause of both the action and the outcome looks the same, and that must stay in.
    log.warnings.extend(found.filter(|it| !keep.contains(&it.0)).map(|(name, code, finding)| {
        let quoted = quote(&name);
        let message = format!(
            "Column {quoted} {finding}. It is still used, since estimated probabilities need all that \
             swayed the action. If it did come afterwards, every estimate is wrong."
        );
        let advice = format!("In that case, leave it out with ignore: [{quoted}].");
        Warning::new(code, message).in_column(&name).advising("ignore", &advice)
    }));
}

/// Each finding is a column's name, a warning's code and what the column does.
fn leave_out(log: &mut Log, found: Vec<(String, WarningCode, &str)>, keep: &[String]) {
    for (name, code, finding) in found.into_iter().filter(|it| !keep.contains(&it.0)) {
        let (position, quoted) = (log.contexts.position(&name), quote(&name));
        log.columns.retain(|&at| Some(at) != position);
        let message = format!("Column {quoted} {finding}, and is left out.");
        let advice = format!("If a policy may use it, set keep: [{quoted}].");
        log.warnings.push(Warning::new(code, message).in_column(&name).advising("keep", &advice));
    }
}
