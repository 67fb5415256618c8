//! Joins rewards that have lines of their own to the DSJSON decisions with their ids.
//!
//! The result is the log's text again, line for line, with each cost written into its decision. So
//! whatever reads the log afterwards needs to know nothing of this.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::context::error_at;
use super::framing::Framer;
use super::{Format, MissingOutcome, ParseOptions};
use crate::base::error::{Code, Result, Warning, WarningCode, plural, quote};
use crate::base::task::Pace;

const CHUNK_BYTES: usize = 1 << 20;

/// The members of either kind of line that joining needs.
#[derive(Deserialize)]
struct Record {
    #[serde(rename = "EventId", alias = "eventId", alias = "event_id")]
    id: Option<Value>,
    #[serde(alias = "v", alias = "RewardValue", alias = "Reward", alias = "_reward")]
    reward: Option<Value>,
    #[serde(rename = "_label_cost", alias = "cost")]
    cost: Option<Value>,
    /// Personalizer's list of outcomes.
    o: Option<Vec<Record>>,
    c: Option<IgnoredAny>,
    a: Option<Value>,
    p: Option<Value>,
    #[serde(rename = "_label_probability")]
    probability: Option<Value>,
    #[serde(rename = "_labelIndex")]
    index: Option<Value>,
}

fn has(line: &str, key: &str) -> bool {
    memchr::memmem::find(line.as_bytes(), key.as_bytes()).is_some()
}

fn text_of(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}

/// The sum of one id's lines.
struct Outcome {
    cost: f64,
    line: usize,
    /// The line of the decision that took it.
    taken_by: Option<usize>,
}

/// What a log says of its rewards.
pub struct Rewards {
    framer: Option<Framer>,
    by_id: BTreeMap<String, Outcome>,
    has_zero: bool,
    /// How many more outcomes are written as rewards than as costs. Zeros have no sign.
    lead_of_rewards: i64,
    /// Whether some decision has an id and no cost.
    pub awaits_rewards: bool,
    has_decisions: bool,
    /// The first line whose outcome is no number.
    bad_line: Option<usize>,
}

impl Default for Rewards {
    fn default() -> Self {
        Self {
            framer: Some(Framer::new()),
            by_id: BTreeMap::new(),
            has_zero: false,
            lead_of_rewards: 0,
            awaits_rewards: false,
            has_decisions: false,
            bad_line: None,
        }
    }
}

impl Rewards {
    /// Takes the log's next bytes. It leaves any fault in them for the log's reader to report.
    pub fn scan(&mut self, bytes: &[u8], is_last: bool) {
        let Some(mut framer) = self.framer.take() else { return };
        let is_framed = framer.push(bytes, is_last, &ParseOptions::default()).is_ok();
        if is_framed && framer.format != Some(Format::Text) {
            framer.frames.iter().for_each(|it| self.take(&framer.text[it.range.clone()], it.line));
            self.framer = Some(framer);
        }
    }

    fn take(&mut self, text: &str, line: usize) {
        if has(text, "\"_multi\"") {
            self.has_decisions |= has(text, "\"c\"");
            let cost = text.split_once("\"_label_cost\":").map(|it| it.1.trim_start());
            let is_zero =
                |cost: &str| cost.trim_start_matches(['-', '0', '.']).starts_with([',', '}']);
            match cost {
                _ if has(text, "\"_reward\":") => self.lead_of_rewards += 1,
                Some(cost) => self.lead_of_rewards -= i64::from(!is_zero(cost)),
                None => self.awaits_rewards |= has(text, "Id\"") || has(text, "\"event_id\""),
            }
        } else if let Some((id, costs)) = read_outcome(text) {
            let outcome =
                self.by_id.entry(id).or_insert(Outcome { cost: 0.0, line, taken_by: None });
            for (sign, value) in costs {
                match value.as_f64().or(value.as_bool().map(f64::from)) {
                    Some(number) => {
                        outcome.cost += sign * number;
                        self.has_zero |= number == 0.0;
                        self.lead_of_rewards -= sign as i64;
                    }
                    None => self.bad_line = self.bad_line.or(Some(line)),
                }
            }
        }
    }

    /// False once the log has shown itself to be no JSON.
    pub fn may_come(&self) -> bool {
        self.framer.is_some()
    }

    /// Whether it has found rewards to join. A file with no decisions is no such log.
    pub fn are_apart(&self) -> bool {
        !self.by_id.is_empty() && self.has_decisions
    }

    /// The line of the first reward that stands by itself.
    pub fn first_line(&self) -> Option<usize> {
        self.by_id.values().map(|it| it.line).min()
    }

    /// Whether the log's outcomes are rewards, and not costs.
    pub fn are_rewards(&self) -> bool {
        self.lead_of_rewards > 0
    }

    /// `log` is all that was scanned. Where no reward is 0, only successes were logged, so a
    /// decision with none earned 0, unless `missing` says otherwise.
    pub async fn join(
        &mut self,
        log: &[u8],
        missing: MissingOutcome,
        pace: &Pace,
    ) -> Result<(Vec<u8>, Vec<Warning>)> {
        if let Some(line) = self.bad_line {
            return Err(error_at(
                line,
                Code::BadLabel,
                format_args!("the reward must be a number."),
            ));
        }
        pace.reserve("Joining the log's rewards", 1.5 * log.len() as f64).await;
        let fills = missing == MissingOutcome::Unstated && !self.has_zero;
        let (mut framer, mut joined) = (Framer::new(), String::with_capacity(log.len()));
        let (mut line, mut filled, count) = (1, 0, log.len().div_ceil(CHUNK_BYTES));
        for (index, chunk) in log.chunks(CHUNK_BYTES).enumerate() {
            framer.push(chunk, index + 1 == count, &ParseOptions::default())?;
            for frame in &framer.frames {
                joined.extend((line..frame.line).map(|_| '\n'));
                line = frame.line;
                let text = framer.text[frame.range.clone()].trim_end();
                filled += usize::from(self.write_line(text, line, fills, &mut joined)?);
            }
            pace.pause(index, count).await;
        }
        Ok((joined.into_bytes(), self.warnings(filled)))
    }

    /// Returns whether it gave the decision a reward of 0 for lack of any.
    fn write_line(
        &mut self,
        text: &str,
        line: usize,
        fills: bool,
        out: &mut String,
    ) -> Result<bool> {
        if read_outcome(text).is_some() {
            return Ok(false);
        }
        out.push_str(text);
        let Ok(record @ Record { c: Some(_), .. }) = serde_json::from_str(text) else {
            return Ok(false);
        };
        let id = record.id.as_ref().map(text_of).unwrap_or_default();
        let outcome = self.by_id.get_mut(&id);
        let is_filled = outcome.is_none() && fills && record.cost.is_none();
        let cost = match outcome {
            Some(Outcome { taken_by: Some(first), .. }) => {
                let id = quote(&id);
                let problem = format_args!(
                    "the decision has the id {id}, as does that of line {first}, so its reward could \
                     be either's. Give each decision an id of its own."
                );
                return Err(error_at(line, Code::AmbiguousInput, problem));
            }
            Some(outcome) => {
                outcome.taken_by = Some(line);
                outcome.cost
            }
            None if is_filled => 0.0,
            None => return Ok(false),
        };
        let first = |list: &Option<Value>| list.as_ref()?.get(0)?.as_f64();
        let number = |value: &Option<Value>| value.as_ref()?.as_f64();
        // Of two members with one name, the later counts.
        out.pop();
        for (key, value) in [
            ("_label_cost", Some(cost)),
            ("_label_probability", number(&record.probability).or(first(&record.p))),
            ("_labelIndex", number(&record.index).or(first(&record.a).map(|action| action - 1.0))),
        ] {
            out.extend(value.map(|value| format!(",\"{key}\":{}", Value::from(value))));
        }
        out.push('}');
        Ok(is_filled)
    }

    fn warnings(&self, filled: usize) -> Vec<Warning> {
        let unmatched = || self.by_id.values().filter(|it| it.taken_by.is_none());
        let mut warnings = Vec::from_iter((filled > 0).then(|| {
            let message = format!(
                "The log has a line only for a reward that came, so each of {} with none counts as 0.",
                plural(filled, "decision")
            );
            let advice = "If their outcome is unknown, set missingOutcome to 'unknown'.";
            Warning::new(WarningCode::DefaultReward, message).counting(filled).advising("missingOutcome", advice)
        }));
        warnings.extend(unmatched().map(|it| it.line).min().map(|line| {
            let count = unmatched().count();
            let message = format!(
                "No decision has the id of {}, first at line {line}. Those are left out.",
                plural(count, "reward")
            );
            Warning {
                line: Some(line),
                ..Warning::new(WarningCode::UnmatchedReward, message).counting(count)
            }
        }));
        warnings
    }
}

/// A line's id and its values, each with the sign that makes it a cost, if the line is an outcome.
fn read_outcome(text: &str) -> Option<(String, Vec<(f64, Value)>)> {
    if has(text, "\"_multi\"") {
        return None;
    }
    let record: Record = serde_json::from_str(text).ok().filter(|it: &Record| it.c.is_none())?;
    let listed = record.o.into_iter().flatten().filter_map(|it| it.reward);
    let own = record.reward.map(|it| (-1.0, it)).or(record.cost.map(|it| (1.0, it)));
    let values = own.map_or_else(|| listed.map(|it| (-1.0, it)).collect(), |own| vec![own]);
    Some((text_of(&record.id?), values)).filter(|it| !it.1.is_empty())
}
