//! Starting a bandit from a log's decisions.

use std::sync::Arc;

use serde_json::Value;

use super::log::Log;
use super::log::to_events::EventReader;
use crate::bandit::{LearnControls, Learner, Run, Summary};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::vw::{Cost, Event, Format, SNIFFED_BYTES, sniff};

/// `from` is a saved learner to go on with. A table's ids and consequences stay left out.
pub async fn learn_log(
    log: Arc<Log>,
    options: Value,
    controls: LearnControls,
    from: Option<Vec<u8>>,
    pace: Pace,
) -> Result<(Vec<u8>, Summary)> {
    let table_bytes = Learner::table_bytes(&options, from.as_deref()).unwrap_or(0);
    pace.reserve("Learning", table_bytes as f64).await;
    let head = log.source.as_ref().map(|it| &it.bytes[..it.bytes.len().min(SNIFFED_BYTES)]);
    let mut learner = Learner::from_options(&options, head, from.as_deref())?;
    let format = head.map(sniff).transpose()?.map(|it| it.format);
    learner.expect_format(|| format != Some(Format::Text));
    if format != Some(Format::Text) {
        learner.fix_string_hashing(format.is_none());
    }
    let events = EventReader::new(&log, &learner, log.context_columns())?;
    let mut run = Run::new(learner, controls)?;
    let learn = |decision, event: &mut Event| {
        set_label(&log, decision, event);
        run.push_event(event)?;
        run.report(&pace);
        Ok(())
    };
    events.for_each(&pace, learn).await?;
    let (learner, summary) = run.complete(&[], &pace).await?;
    Ok((learner, Summary { format, ..summary }))
}

/// The log may have filled in an outcome that its text lacks.
fn set_label(log: &Log, decision: usize, event: &mut Event) {
    let logged = &log.decisions[decision];
    let has_action_lines =
        event.examples().len() > 1 || log.source.as_ref().is_some_and(|it| it.options.multiline);
    let position = (logged.taken - logged.first_offer) as usize;
    let skipped = usize::from(event.split_shared().0.is_some());
    let line = if has_action_lines { skipped + position } else { 0 };
    let action = log.action_taken(decision) as u32 + 1;
    let costs = &mut event.examples_mut()[line].label.costs;
    // A single line may also list the other actions that were allowed.
    costs.retain(|it| !has_action_lines && it.action != action);
    costs.push(Cost {
        action,
        cost: Some(log.cost_of(logged)),
        probability: logged.probability as f32,
    });
}
