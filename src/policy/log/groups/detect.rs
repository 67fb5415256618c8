//! Finding the column that names a log's users.
//!
//! Where a user keeps one action, counting rows gives false verdicts, and the actions show it
//! plainly. Where each row gets its own, less is at stake, and to take a category for users would
//! cost the policy a column. So that takes more evidence.

use super::Choice;
use super::evidence::{BEYOND_CHANCE, Likeness, Repeats};
use super::levels::Levels;
use super::name_hints::{Hint, hint};
use crate::base::task::Pace;
use crate::policy::log::Log;
use crate::table::{Column, ColumnType, MISSING_CODE, Values};

/// The agreement from which actions count as given to users. Some users see both, in most tests.
const MIN_FIXED_AGREEMENT: f64 = 0.5;
const MIN_PURE_AGREEMENT: f64 = 0.98;
/// In standard errors, where other evidence points the same way.
const SUGGESTIVE: f64 = 2.0;
/// How many other columns are asked whether they describe the levels.
const MAX_WITNESSES: usize = 64;
const MAX_WORDS_IN_NAME: usize = 4;
/// Users are numbered from 0 or 1, or have long numbers. Others up to here are like ages.
const MAX_SMALL_MEASUREMENT: f32 = 120.0;

const SAME_ACTION: &str = "the rows of one get the same action";
const LIKE_OUTCOMES: &str = "the rows of one have like outcomes";
const SAME_TRAITS: &str = "other columns stay the same in the rows of one";
const MANY_REPEAT: &str = "it is named so, and its many values repeat";

/// What is known of the actions' probabilities when users are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropensitySource {
    /// Each decision has its own.
    Logged,
    /// They are the same for every row.
    Stated,
    Unknown,
}

struct Candidate {
    name: String,
    levels: Levels,
    hint: Hint,
    agreement: f64,
    reason: &'static str,
}

impl Candidate {
    fn is_fixed(&self) -> bool {
        self.reason == SAME_ACTION
    }

    /// Whether its numbers have few gaps, as those of a counter do.
    fn is_counted(&self) -> bool {
        let numbers = self.levels.numbers.as_ref();
        numbers.is_some_and(|it| it[it.len() - 1] - it[0] < 2.0 * it.len() as f32)
    }

    /// A user's income has nearly the user's rows, so the purer and the finer column wins.
    fn rank(&self) -> impl Ord + use<> {
        let purity = if self.is_fixed() { (self.agreement * 10.0).round() as i32 } else { 0 };
        let form = (self.levels.numbers.is_none(), self.is_counted());
        (self.is_fixed(), self.hint >= Hint::Entity, purity, self.hint, form, self.levels.count)
    }
}

pub struct Detector<'a> {
    log: &'a Log,
    propensities: PropensitySource,
    /// The columns that may name users or describe them.
    columns: Vec<&'a Column>,
    candidates: Vec<Candidate>,
}

impl<'a> Detector<'a> {
    pub fn new(log: &'a Log, columns: &[usize], propensities: PropensitySource) -> Self {
        let columns = columns.iter().map(|&at| &log.contexts.columns()[at]);
        let columns = columns.filter(|it| !matches!(it.values, Values::Sparse { .. })).collect();
        Self { log, propensities, columns, candidates: Vec::new() }
    }

    /// Considers each column of labels or whole numbers.
    pub async fn consider_columns(&mut self, read: impl Fn(&Column) -> Levels, pace: &Pace) {
        for column in self.columns.clone() {
            if may_be_names(column) {
                let hint = if column.kind == ColumnType::Date {
                    Hint::Category
                } else {
                    hint(&column.name)
                };
                self.judge(&column.name, read(column), hint);
                pace.pause(0, 1).await;
            }
        }
    }

    pub fn consider(&mut self, name: &str, levels: Levels) {
        self.judge(name, levels, hint(name));
    }

    /// The best candidate, or the one whose levels hold its own, as users hold their sessions.
    pub fn finish(mut self) -> Option<Choice> {
        self.candidates.reverse();
        self.candidates.sort_by_key(Candidate::rank);
        let mut best = self.candidates.pop()?;
        while let Some(at) = self.candidates.iter().rposition(|it| self.encloses(it, &best)) {
            best = self.candidates.remove(at);
        }
        Some(Choice { name: best.name, levels: best.levels, reason: Some(best.reason) })
    }

    fn agreement(&self, repeats: &Repeats) -> Likeness {
        repeats.action_agreement(self.log, self.propensities == PropensitySource::Logged)
    }

    fn judge(&mut self, name: &str, levels: Levels, hint: Hint) {
        // Fewer are a category, or the actions under another name.
        if levels.count < 6 {
            return;
        }
        let repeats = Repeats::new(&levels);
        let repeats = if hint >= Hint::Entity { repeats.unordered() } else { repeats };
        let agreement = self.agreement(&repeats);
        if repeats.count() > 0
            && let Some(reason) = self.reason(name, &levels, &repeats, hint, agreement)
        {
            let (name, agreement) = (name.to_owned(), agreement.size);
            self.candidates.push(Candidate { name, levels, hint, agreement, reason });
        }
    }

    fn reason(
        &self,
        name: &str,
        levels: &Levels,
        repeats: &Repeats,
        hint: Hint,
        agreement: Likeness,
    ) -> Option<&'static str> {
        let (log, count) = (self.log, levels.count);
        let rows = levels.present().count();
        let (outcomes, is_widespread) = repeats.likeness(|at| log.decisions[at].outcome);
        let have_like_outcomes = is_widespread && outcomes.errors > BEYOND_CHANCE;
        let traits = || {
            let others = self.columns.iter().filter(|it| it.name != name).take(MAX_WITNESSES);
            others.filter(|column| repeats.are_described_by(log, column)).count()
        };
        let is_observed = self.propensities == PropensitySource::Unknown;
        let is_small_measurement = hint < Hint::Entity
            && (levels.numbers.as_ref())
                .is_some_and(|it| it[0] > 1.0 && it[it.len() - 1] <= MAX_SMALL_MEASUREMENT);

        if agreement.size >= MIN_FIXED_AGREEMENT && agreement.errors > BEYOND_CHANCE {
            // A measurement that follows the action changes it gradually. So do users who were
            // numbered arm by arm, but they are counted from 0 or 1, or give other signs.
            let is_no_measurement = || {
                let Some(numbers) = &levels.numbers else { return true };
                let actions = repeats.likeness(|at| log.action_taken(at) as f32).0;
                let is_counted = numbers[0].abs() <= 1.0 && numbers[count - 1] <= count as f32;
                let has_signs = || outcomes.errors > SUGGESTIVE || traits() > 0;
                actions.errors > BEYOND_CHANCE
                    || (agreement.size > MIN_PURE_AGREEMENT
                        && ((is_counted && !is_observed) || has_signs()))
            };
            // With few levels, the column may be a result of the action, or a rule that chose it.
            let has_many = count >= 20.max(4 * log.actions.count().min(25));
            let is_unit = match hint {
                Hint::Person | Hint::Entity => has_many || count > 2 * log.actions.count(),
                // Unless the actions were drawn, it is a confounder, and must stay a feature.
                Hint::Category => !is_observed && has_many,
                Hint::None if is_small_measurement => has_many && have_like_outcomes,
                Hint::None if has_many => is_no_measurement(),
                Hint::None => !is_observed && count > 2 * log.actions.count() && have_like_outcomes,
            };
            return is_unit.then_some(SAME_ACTION);
        }

        // A few values hold most rows of a category, however many rare ones it has.
        let even = levels.effective_count();
        let has_the_shape = match hint {
            Hint::Person => count >= 10,
            // What sways the action must stay in the model of its probabilities.
            _ if is_observed && agreement.errors > BEYOND_CHANCE => false,
            Hint::Entity => count >= 30 && count * count >= rows && even >= 20.0,
            Hint::None => {
                count >= 50 && count * count >= 2 * rows && even >= (rows as f64 / 2.0).sqrt()
            }
            Hint::Category => false,
        };
        if !has_the_shape || is_small_measurement {
            return None;
        }
        let needed_traits =
            if outcomes.errors > SUGGESTIVE || hint >= Hint::Entity { 1 } else { 2 };
        if have_like_outcomes {
            Some(LIKE_OUTCOMES)
        } else if repeats.count() >= 20 && traits() >= needed_traits {
            Some(SAME_TRAITS)
        } else {
            (hint == Hint::Person && count >= 20 && !levels.have_merged()).then_some(MANY_REPEAT)
        }
    }

    /// Whether `outer` gathers the levels of `inner`, and those that it gathers are still alike.
    fn encloses(&self, outer: &Candidate, inner: &Candidate) -> bool {
        if outer.levels.count >= inner.levels.count || !inner.levels.is_nested_in(&outer.levels) {
            return false;
        }
        if outer.hint == Hint::Person && inner.hint != Hint::Person {
            return true;
        }
        // One row stands for each inner level, with the level's mean outcome.
        let mut codes = vec![MISSING_CODE; outer.levels.codes.len()];
        let mut totals = vec![(0.0, 0.0); inner.levels.count];
        for (at, level) in inner.levels.present() {
            if totals[level].1 == 0.0 {
                codes[at] = outer.levels.codes[at];
            }
            totals[level].0 += f64::from(self.log.decisions[at].outcome);
            totals[level].1 += 1.0;
        }
        let repeats = Repeats::new(&Levels { codes, count: outer.levels.count, numbers: None });
        let agreement = self.agreement(&repeats);
        if outer.is_fixed() && agreement.size >= MIN_FIXED_AGREEMENT {
            return agreement.errors > BEYOND_CHANCE;
        }
        let (outcomes, is_widespread) = repeats.likeness(|at| {
            let (total, size) = totals[inner.levels.codes[at] as usize];
            (total / size) as f32
        });
        // A user's city or age gathers users too, and is for the policy to use.
        let may_be_users = inner.hint != Hint::Person
            && (outer.levels.numbers.is_none() || outer.hint >= Hint::Entity || outer.is_counted());
        may_be_users && is_widespread && outcomes.errors > BEYOND_CHANCE
    }
}

/// Whole numbers, and labels that are not prose.
pub(crate) fn may_be_names(column: &Column) -> bool {
    match &column.values {
        Values::Numbers(numbers) => numbers.iter().all(|it| it.is_nan() || it.fract() == 0.0),
        Values::Labels { levels, .. } => {
            let is_prose = |level: &&String| level.split(' ').nth(MAX_WORDS_IN_NAME).is_some();
            2 * levels.iter().filter(is_prose).count() < levels.len()
        }
        Values::Sparse { .. } => false,
    }
}
