//! Decisions that concern the same user, and so are not independent of each other.

mod clusters;
mod detect;
mod evidence;
mod from_events;
mod from_table;
mod json_field;
mod levels;
mod name_hints;

use serde::{Deserialize, Serialize};

pub use clusters::Clusters;
pub(crate) use detect::PropensitySource;
pub(crate) use from_events::{TAG, group_events};
pub(crate) use from_table::group_table;

use super::Log;

use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::base::options::Given;
use crate::boost::validation::names::{plural_noun, suggests_entity, suggests_key, suggests_time};
use crate::table::{Column, ColumnType};
use levels::Levels;

/// One user with more of the rows than this may be a stand-in for all who are unknown.
const MAX_USUAL_SHARE: f64 = 0.2;

/// The `group` option.
#[derive(Clone, Debug, Default)]
pub enum GroupOption {
    #[default]
    Detect,
    Off,
    Named(String),
}

impl GroupOption {
    pub(super) fn read(given: Given) -> Result<Self> {
        match given.value.as_bool() {
            Some(false) => Ok(Self::Off),
            _ => given.string("the name of what identifies a user, or false").map(Self::Named),
        }
    }
}

/// A log's users. Stored by position in a snapshot, so any change here needs a new version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Groups {
    /// The column, feature or field that names them.
    pub name: String,
    /// Each decision's user. A decision that names none has one to itself.
    pub of_decision: Vec<u32>,
    pub count: usize,
    /// From 0, where each row's action was drawn afresh, to 1, where a user's never changes.
    pub action_correlation: f64,
    /// The columns of the contexts that name users. No policy is fitted to them, but one from
    /// elsewhere may read them.
    pub withheld: Vec<usize>,
}

impl Groups {
    /// Whether it fits a log, and can be used without a panic.
    pub fn is_sound(&self, log: &Log) -> bool {
        self.of_decision.len() == log.decisions.len()
            && self.count <= self.of_decision.len()
            && self.of_decision.iter().all(|&user| (user as usize) < self.count)
            && Clusters::new(&self.of_decision).count() == self.count
            && (0.0..=1.0).contains(&self.action_correlation)
            && self.withheld.iter().all(|&at| at < log.contexts.columns().len())
    }

    /// What to call them in a sentence, such as "customers".
    pub fn noun(&self) -> String {
        noun(&self.name)
    }

    /// How much each decision counts as a draw of an action: 1, or if a user's action never
    /// changes, 1 for all of the user's decisions together.
    pub(crate) fn draws(&self) -> Vec<f64> {
        let mut sizes = vec![0.0; self.count];
        self.of_decision.iter().for_each(|&user| sizes[user as usize] += 1.0);
        let design_effect = |size: f64| 1.0 + self.action_correlation * (size - 1.0);
        self.of_decision.iter().map(|&user| 1.0 / design_effect(sizes[user as usize])).collect()
    }
}

fn noun(name: &str) -> String {
    Some(plural_noun(name)).filter(|it| !it.contains(' ')).unwrap_or_else(|| "users".to_owned())
}

/// Who the users are, and how that was decided.
struct Choice {
    name: String,
    levels: Levels,
    /// What showed it, unless the caller said so.
    reason: Option<&'static str>,
}

/// Gives a log its users. `is_source` marks the columns that they were read from.
fn apply(log: &mut Log, choice: Choice, has_probabilities: bool, is_source: impl Fn(&str) -> bool) {
    let Choice { name, levels, reason } = choice;
    let (of_decision, count) = levels.with_singles();
    let (rows, noun) = (of_decision.len(), noun(&name));
    let is_withheld = |&at: &usize| {
        let column = &log.contexts.columns()[at];
        is_source(&column.name) || (count < rows && identifies(log, column, &levels))
    };
    let (withheld, columns): (Vec<usize>, Vec<usize>) =
        log.columns.iter().copied().partition(is_withheld);

    let quoted = quote(&name);
    let mut warnings = Vec::from_iter(reason.map(|reason| {
        let message = format!(
            "Column {quoted} was found to name {count} {noun} in {rows} rows, as {reason}. So \
             intervals and verdicts count {noun}, and no policy uses the column. If it is a plain \
             category, set group: false."
        );
        Warning::new(WarningCode::RepeatedUsers, message).in_column(&name).counting(count)
    }));
    let others = withheld.iter().map(|&at| &log.contexts.columns()[at].name);
    warnings.extend(others.filter(|it| !is_source(it)).map(|other| {
        let message =
            format!("Column {} is left out, as it also tells {noun} apart.", quote(other));
        Warning::new(WarningCode::IdentifierColumn, message).in_column(other)
    }));
    let largest = levels.largest();
    if count >= 50 && largest as f64 > MAX_USUAL_SHARE * rows as f64 {
        let message = format!(
            "One value of {quoted} has {largest} of the {rows} rows, and counts once among the \
             {noun}, which widens every interval. If it stands for those who are unknown, leave \
             it empty."
        );
        warnings.push(
            Warning::new(WarningCode::DominantUser, message).in_column(&name).counting(largest),
        );
    }
    log.warnings
        .retain(|it| it.code != WarningCode::TextColumn || it.column.as_ref() != Some(&name));
    log.warnings.extend(warnings);
    if count < rows {
        let how = if reason.is_some() { "was found to name" } else { "names" };
        log.assumptions.push(format!(
            "Column {quoted} {how} the {noun}. The rows of one may be alike, but different {noun} \
             are independent."
        ));
    }
    let repeats = evidence::Repeats::new(&levels);
    let action_correlation = repeats.action_agreement(log, has_probabilities).size.clamp(0.0, 1.0);
    log.columns = columns;
    log.groups = Some(Groups { name, of_decision, count, action_correlation, withheld });
}

/// Whether a column is another name for the users, or for parts of them such as their sessions.
/// A number such as an income also differs for each user, so numbers need a name that says so.
fn identifies(log: &Log, column: &Column, users: &Levels) -> bool {
    let may_be_a_name = match column.kind {
        ColumnType::Number => suggests_entity(&column.name),
        kind => kind != ColumnType::Date,
    };
    may_be_a_name && {
        let own = Levels::of_column(log, column);
        2 * own.count > users.count && own.is_nested_in(users)
    }
}

/// Whether a column names the rows, or something of which few have more than one row.
pub(crate) fn is_identifier(log: &Log, column: &Column) -> bool {
    if column.kind == ColumnType::Date || !detect::may_be_names(column) {
        return false;
    }
    let levels = Levels::of_column(log, column);
    let rows = levels.present().count();
    let is_named_so = suggests_entity(&column.name) || suggests_key(&column.name);
    let rarely_repeats = 2 * levels.count > rows;
    match &levels.numbers {
        _ if rows < if is_named_so { 20 } else { Column::MIN_TEXT_CELLS } => false,
        None => rarely_repeats,
        Some(_) if is_named_so => rarely_repeats || levels.have_merged(),
        // With no such name, only a counter is surely no measurement.
        Some(numbers) => {
            let has_no_gaps = numbers[levels.count - 1] - numbers[0] < 1.1 * rows as f32;
            levels.count == rows && has_no_gaps && !suggests_time(&column.name)
        }
    }
}
