//! A log from a table's columns. The probabilities are given, stated or asked for, and never guessed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::groups::{GroupOption, Groups, PropensitySource, group_table};
use super::propensity::estimate_probabilities;
use super::screen::{leave_out_consequences, leave_out_identifiers};
use super::{Log, MAX_ACTIONS, Measure, check_name};
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural, quote};
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::model::{Classes, Encoder, Feature};
use crate::table::{
    Cell, Column, ColumnType, Table, Values, is_missing_word, read_boolean, read_number,
};
use crate::vw::MissingOutcome;

#[derive(Clone, Debug)]
pub enum Design {
    Named(String),
    Shares(BTreeMap<String, f64>),
}

options! {
    /// Which columns make a table's rows decisions. Give either `reward` or `cost`.
    pub struct TableLogOptions("logFromTable") {
        ..control: Cancellable,
        /// A label for the log, and its name in the workspace. By default it has the table's label.
        #[tsify(type = "string")]
        name: () = Given::ignore,
        /// The column of the action that each row got. @required
        action: Option<String> = Given::column,
        /// The column of the outcome, where more is better. Yes and true count as 1.
        reward: Option<String> = Given::column,
        /// The column of the outcome, where less is better. Give it in place of `reward`.
        cost: Option<String> = Given::column,
        /// The chance that the row had of getting its action: a column's name, `'uniform'`, a share for
        /// each action, or `'estimate'`. @required
        #[tsify(type = "string | Record<string, number>")]
        probability: Option<Design> = read_design,
        /// Columns to leave out, such as any that were measured after the action.
        ignore: Vec<String> = Given::columns,
        /// The column that names each row's user. Intervals, folds and verdicts then count users, and no
        /// policy uses the column. By default it is found from the data. With `false`, rows count singly.
        #[tsify(type = "string | false")]
        group: GroupOption = GroupOption::read,
        /// What an empty outcome stands for: a number such as 0, or `'unknown'` to leave the row out.
        /// Where many are empty it must be given.
        #[tsify(type = "number | 'unknown'")]
        missing_outcome: MissingOutcome = MissingOutcome::read,
        /// The action that rows with an empty one got, such as `'control'`. By default they are left out.
        #[tsify(type = "ActionName")]
        missing_action: Option<String> = read_action,
        /// Columns that a policy may use, though they look like ids or like results of the action.
        keep: Vec<String> = Given::columns,
    }
}

fn read_action(given: Given) -> Result<String> {
    let is_name =
        given.value.is_number() || given.value.as_str().is_some_and(|it| !is_missing_word(it));
    if is_name {
        Ok(given.text().trim().to_owned())
    } else {
        Err(given.refuse("an action's name, such as 'control'"))
    }
}

fn read_design(given: Given) -> Result<Design> {
    let expected = "a column's name, 'uniform', 'estimate' or a share for each action";
    let shares =
        |_| given.by_name(expected, |it| it.number(expected, |_| true)).map(Design::Shares);
    given.column().map(Design::Named).or_else(shares)
}

pub async fn log_from_table(
    table: Arc<Table>,
    options: TableLogOptions,
    pace: Pace,
) -> Result<Log> {
    let action = options
        .action
        .as_deref()
        .ok_or_else(|| bad_parameter("Set action to the column of what each row got."))?;
    let (measure, outcome) = match (&options.reward, &options.cost) {
        (Some(name), None) => (Measure::Reward, table.require(name, "reward")?),
        (None, Some(name)) => (Measure::Cost, table.require(name, "cost")?),
        _ => return Err(bad_parameter("Set either reward or cost to the column of the outcome.")),
    };
    let design = options.probability.as_ref().ok_or_else(|| {
        bad_parameter("Say how likely each row's action was. Set probability to a column's name, to 'uniform' or a share \
             for each action if they were drawn at random, or else to 'estimate'.")
    })?;
    let probability = match design {
        Design::Named(name)
            if table.position(name).is_some()
                || !["uniform", "estimate"].contains(&name.as_str()) =>
        {
            Some(table.require(name, "probability")?)
        }
        _ => None,
    };
    let action = table.require(action, "action")?;
    if action == outcome || [Some(action), Some(outcome)].contains(&probability) {
        return Err(bad_parameter(
            "The action, the outcome and the probability must be different columns.",
        ));
    }
    let ignored = options.ignore.iter().map(|name| table.require(name, "ignored"));
    let mut unused: Vec<usize> = ignored.collect::<Result<_>>()?;
    let roles: Vec<usize> = [action, outcome].into_iter().chain(probability).collect();
    unused.extend(&roles);

    for name in &options.keep {
        if unused.contains(&table.require(name, "kept")?) {
            return Err(bad_parameter(format!(
                "keep names {}, which is ignored, or is the action, the outcome or the probability.",
                quote(name)
            )));
        }
    }

    let mut left_out = Vec::new();
    let tied = table.tied_to(&table.columns()[outcome].name);
    for name in table.formulas.iter().map(|it| &it.name).chain(tied.iter().copied()) {
        let position = table.require(name, "formula's")?;
        if !unused.contains(&position) && !options.keep.contains(name) {
            unused.push(position);
            let why = if tied.contains(&name) {
                "a formula ties it to the outcome"
            } else {
                "a policy does not work out formulas"
            };
            let warning = Warning::new(
                WarningCode::FormulaColumn,
                format!("Column {} is left out, since {why}.", quote(name)),
            );
            left_out.push(
                warning
                    .in_column(name)
                    .advising("keep", "If each context will have it, name it in keep."),
            );
        }
    }
    let mut log = gather(&table, [action, outcome], measure, &unused, design, &options)?;
    log.warnings.extend(left_out);
    log.context_columns().try_for_each(check_name)?;
    let propensities = match (design, probability) {
        (_, Some(column)) => {
            read_probabilities(&mut log, column)?;
            PropensitySource::Logged
        }
        (Design::Named(name), _) if name == "estimate" => PropensitySource::Unknown,
        _ => PropensitySource::Stated,
    };
    group_table(&mut log, &options.group, &roles, propensities, &pace).await?;
    leave_out_identifiers(&mut log, &options.keep);
    match (design, probability) {
        (_, Some(_)) => {}
        (Design::Shares(shares), _) => state_shares(&mut log, shares)?,
        (Design::Named(name), _) if name == "uniform" => {
            let count = log.actions.count();
            let shares =
                (0..count).map(|action| (log.actions.label(action), 1.0 / count as f64)).collect();
            state_shares(&mut log, &shares)?;
        }
        _ => estimate_probabilities(&mut log, &pace).await?,
    }
    leave_out_consequences(&mut log, &options.keep, &pace).await;
    Ok(log)
}

/// The log, with probabilities still to come.
fn gather(
    table: &Arc<Table>,
    [action, outcome]: [usize; 2],
    measure: Measure,
    unused: &[usize],
    design: &Design,
    options: &TableLogOptions,
) -> Result<Log> {
    let (actions, codes) = match &options.missing_action {
        Some(name) => {
            read_actions(&Table::new(vec![filled(&table.columns()[action], name)]), 0, design)?
        }
        None => read_actions(table, action, design)?,
    };
    let mut outcomes = read_outcomes(table, outcome)?;
    match options.missing_outcome {
        MissingOutcome::Unstated => check_outcomes(table, outcome, &codes, &outcomes)?,
        MissingOutcome::Is(number) => {
            outcomes.iter_mut().filter(|it| it.is_nan()).for_each(|it| *it = number)
        }
        MissingOutcome::Unknown => {}
    }
    let (rows, lacking): (Vec<usize>, Vec<usize>) =
        (0..table.rows()).partition(|&row| !(codes[row] + outcomes[row]).is_nan());
    if rows.is_empty() {
        return Err(Error::new(Code::EmptyInput, "No row has both an action and an outcome."));
    }
    let mut warnings = Vec::from_iter(lacking.first().map(|&row| {
        let (count, place) = (plural(lacking.len(), "row"), table.place(row));
        let message = format!("Left out {count} with no action or no outcome, first at {place}.");
        Warning::new(WarningCode::MissingOutcome, message).at(place).counting(lacking.len())
    }));
    let (texts, columns): (Vec<usize>, Vec<usize>) = (0..table.columns().len())
        .filter(|at| !unused.contains(at))
        .partition(|&at| table.columns()[at].kind == ColumnType::Text);
    warnings.extend(texts.into_iter().map(|at| {
        let name = &table.columns()[at].name;
        let message =
            format!("Column {} is left out, as it holds text that rarely repeats.", quote(name));
        Warning::new(WarningCode::TextColumn, message).in_column(name)
    }));

    let mut log = Log::of_rows(table, &rows, columns, actions, measure)?;
    for (decision, &row) in log.decisions.iter_mut().zip(&rows) {
        (decision.taken, decision.outcome) = (decision.taken + codes[row] as u32, outcomes[row]);
    }
    Ok(Log { warnings, ..log })
}

/// Asks what an empty outcome means, if they are many or the actions have unlike shares of them.
fn check_outcomes(table: &Table, position: usize, actions: &[f32], outcomes: &[f32]) -> Result<()> {
    let rows = || (0..table.rows()).filter(|&row| !actions[row].is_nan());
    let Some(first) = rows().find(|&row| outcomes[row].is_nan()) else { return Ok(()) };
    let mut tallies = vec![(0, 0); MAX_ACTIONS];
    for row in rows() {
        let (lacking, total) = &mut tallies[actions[row] as usize];
        (*lacking, *total) = (*lacking + usize::from(outcomes[row].is_nan()), *total + 1);
    }
    let (lacking, total) = tallies.iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let share = lacking as f64 / total as f64;
    let is_uneven = |&(own, rows): &(usize, usize)| {
        let (expected, others) = (share * rows as f64, 1.0 - rows as f64 / total as f64);
        (own as f64 - expected).abs() > 4.0 * (expected * others).sqrt() + 2.0
    };
    let is_in_doubt = MissingOutcome::are_many(lacking, total) || tallies.iter().any(is_uneven);
    if lacking == total || !is_in_doubt {
        return Ok(());
    }
    let (name, place) = (&table.columns()[position].name, table.place(first));
    let finding = format!(
        "The outcome {} is empty in {lacking} of the {total} rows, first at {place}.",
        quote(name)
    );
    Err(MissingOutcome::question(&finding).counting(lacking, total).in_column(name).at(place))
}

/// The column with a name in its empty cells.
fn filled(column: &Column, name: &str) -> Column {
    let rows = 0..column.len();
    if let Some(number) = read_number(name)
        .filter(|_| column.kind == ColumnType::Number && !column.spellings.has_words())
    {
        return Column::of_numbers(
            &column.name,
            rows.map(|row| if column.is_missing(row) { number } else { column.exact(row) }),
        );
    }
    let label = |row| match (column.cell(row), column.written(row)) {
        _ if column.is_blank(row) => name.to_owned(),
        (Cell::Text(text), _) | (_, Some(text)) => text.to_owned(),
        _ => column.exact(row).to_string(),
    };
    Column::of_labels(&column.name, (0..column.len() as u32).collect(), rows.map(label).collect())
}

/// The actions, and each row's position among them or NaN.
fn read_actions(table: &Table, position: usize, design: &Design) -> Result<(Classes, Vec<f32>)> {
    let column = &table.columns()[position];
    let (mut actions, name) = (Classes::of_column(column)?, quote(&column.name));
    // A stated share may be of an action that no row got.
    if let Design::Shares(shares) = design {
        shares.keys().for_each(|label| actions.include(label));
    }
    if !(2..=MAX_ACTIONS).contains(&actions.count()) {
        let found = if actions.count() < 2 { "under two" } else { "over 1,000" };
        let message = format!(
            "The action column {name} has {found} different values. Choose the column of what each row got."
        );
        return Err(Error::new(Code::BadValue, message).in_column(&column.name));
    }
    let labels = (0..actions.count()).map(|action| actions.label(action)).collect();
    let mut codes = Encoder::new(Feature::new(&column.name, Some(labels))).read_all(table)?;
    // An action that is a number is that number, however it was spelt.
    if let Classes::Numbers(numbers) = &actions {
        for (row, code) in codes.iter_mut().enumerate().filter(|it| it.1.is_nan()) {
            let at = numbers.partition_point(|&it| it < column.exact(row));
            if numbers.get(at) == Some(&column.exact(row)) {
                *code = at as f32;
            }
        }
    }
    Ok((actions, codes))
}

fn read_outcomes(table: &Table, position: usize) -> Result<Vec<f32>> {
    let column = &table.columns()[position];
    if let Values::Labels { codes, levels } = &column.values
        && let Some(truths) =
            levels.iter().map(|level| read_boolean(level)).collect::<Option<Vec<bool>>>()
    {
        return Ok(codes
            .iter()
            .map(|&code| truths.get(code as usize).map_or(f32::NAN, |&it| it.into()))
            .collect());
    }
    Encoder::new(Feature::new(&column.name, None)).read_all(table)
}

fn read_probabilities(log: &mut Log, position: usize) -> Result<()> {
    let name = &log.contexts.columns()[position].name;
    let probabilities = Encoder::new(Feature::new(name, None)).read_all(&log.contexts)?;
    for decision in &mut log.decisions {
        let probability = probabilities[decision.row as usize];
        if !(probability > 0.0 && probability <= 1.0) {
            let place = log.contexts.place(decision.row as usize);
            let found =
                if probability.is_nan() { "missing".to_owned() } else { probability.to_string() };
            let message = format!(
                "The probability {} is {found} at {place}. It must be above 0 and at most 1.",
                quote(name)
            );
            return Err(Error::new(Code::BadValue, message).in_column(name).at(place));
        }
        decision.probability = probability.into();
    }
    log.assumptions.push(format!(
        "Column {} holds the true chance that each row had of getting its action.",
        quote(name)
    ));
    Ok(())
}

fn state_shares(log: &mut Log, given: &BTreeMap<String, f64>) -> Result<()> {
    let total: f64 = given.values().sum();
    if (total - 100.0).abs() <= 1.1 {
        return Err(bad_parameter(
            "The shares in probability look like percentages. Divide them by 100, so that they sum to 1.",
        ));
    }
    let by_action: BTreeMap<usize, f64> =
        given.iter().filter_map(|(label, &share)| Some((log.find_action(label)?, share))).collect();
    let share_of = |action: usize| {
        let label = log.actions.label(action);
        let share = by_action.get(&action).copied().filter(|&share| share > 0.0 && share <= 1.0);
        share.ok_or_else(|| {
            bad_parameter(format!(
                "probability needs a share above 0 and at most 1 for the action {}.",
                quote(&label)
            ))
        })
    };
    let shares: Vec<f64> = (0..log.actions.count()).map(share_of).collect::<Result<_>>()?;
    if (total - 1.0).abs() > 0.011 || given.len() > shares.len() {
        return Err(bad_parameter(format!(
            "The shares in probability must be of the log's actions and sum to 1. They sum to {total}."
        )));
    }
    // A user who keeps one action was one draw, however many rows followed.
    let (mut counts, draws) = (vec![0.0; shares.len()], log.repeats().map(Groups::draws));
    for index in 0..log.decisions.len() {
        let action = log.action_taken(index);
        log.decisions[index].probability = shares[action] / total;
        counts[action] += draws.as_ref().map_or(1.0, |draws| draws[index]);
    }
    let rows: f64 = counts.iter().sum();
    let by_user = log.repeats().filter(|groups| groups.action_correlation > 0.5);
    let noun = by_user.map_or("rows".to_owned(), Groups::noun);
    let is_off = |&action: &usize| {
        let expected = rows * shares[action];
        (counts[action] - expected).abs() > 4.0 * (expected * (1.0 - shares[action])).sqrt() + 2.0
    };
    log.warnings.extend((0..shares.len()).find(is_off).map(|action| {
        let message = format!(
            "The action {} has {:.1}% of the {noun}, which chance would hardly give at its stated {:.1}%. Check the \
             design, and whether rows were lost.",
            quote(&log.actions.label(action)),
            100.0 * counts[action] / rows,
            100.0 * shares[action]
        );
        Warning::new(WarningCode::DesignMismatch, message)
    }));
    let odds = if shares.iter().all(|&share| share == shares[0]) {
        "all equally likely"
    } else {
        "at the stated shares"
    };
    log.assumptions
        .push(format!("Actions were drawn at random, {odds}, whatever the row was like."));
    Ok(())
}
