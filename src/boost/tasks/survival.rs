//! Between which times each row's event came.

use super::{bad_cell, read_column};
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural, quote};
use crate::base::options::bad_parameter;
use crate::boost::positive::truth_of;
use crate::boost::problem::Problem;
use crate::boost::target::Target;
use crate::boost::validation::{LeakTest, Survey, pick, sort_key};
use crate::boost::{Labelled, Task, TrainOptions};
use crate::model::{Classes, Encoding, Feature, Model, Objective, is_unseen};
use crate::table::{Column, ColumnType};

/// More are no kinds of ending.
const MAX_ENDINGS: usize = 50;

/// Words for a row whose event has not come.
const WAITING: [&str; 8] =
    ["cens", "alive", "living", "active", "survived", "retained", "stayed", "ongoing"];

/// A column is suspect if it explains this share of the times of so many rows of each kind.
const CLOCK: f64 = 0.6;
const MIN_ROWS: usize = 30;

pub fn settle_columns(
    input: &Labelled,
    options: &mut TrainOptions,
    model: Option<&Model>,
) -> Result<()> {
    let (event, upper) =
        model.map_or((None, None), |it| (it.event.first(), it.upper_bound.first()));
    if options.event.is_none() && options.upper_bound.is_none() {
        [options.event, options.upper_bound] =
            [event, upper].map(|it| it.map(|it| it.name.clone()));
    }
    let is_cox = model.map(|it| it.objective).or(options.params.objective) == Some(Objective::Cox);
    let problem = match (&options.event, &options.upper_bound) {
        (Some(_), Some(_)) => {
            Some("event and upperBound both say how rows ended. Leave one of the two out.")
        }
        (_, Some(_)) if is_cox => {
            Some("survival:cox needs the events' own times. For bounds, use survival:aft.")
        }
        (_, None) if options.lower_bound.is_some() => Some("lowerBound needs upperBound too."),
        _ => None,
    };
    problem.map_or(Ok(()), |it| Err(bad_parameter(it)))?;
    let column =
        |name: &str, option| input.table.require(name, option).map(|at| &input.table.columns()[at]);
    if let Some(name) = &options.event {
        let positive = options.positive.take();
        options.read.event =
            Some(match event.filter(|it| it.name == *name && positive.is_none()) {
                Some(known) => known.clone(),
                None => event_feature(column(name, "event")?, positive.as_deref())?,
            });
    }
    if let Some(name) = &options.upper_bound {
        options.read.upper_bound = Some(match upper.filter(|it| it.name == *name) {
            Some(known) => known.clone(),
            None => Feature {
                offset: 0.0,
                ..Feature::like(column(name, "upperBound")?, Encoding::Number)
            },
        });
    }
    Ok(())
}

/// A number that is 1 for the event, or labels of which the event's is the last.
fn event_feature(column: &Column, positive: Option<&str>) -> Result<Feature> {
    let (name, classes) = (quote(&column.name), Classes::of_column(column)?);
    let refuse = |message: String| Error::new(Code::BadTarget, message).in_column(&column.name);
    if column.kind == ColumnType::Date || classes.count() > MAX_ENDINGS {
        return Err(refuse(format!(
            "The event column {name} must say whether the event came, as yes and no do. Add such a column with a formula."
        )));
    }
    let mut labels = Vec::from_iter((0..classes.count()).map(|at| classes.label(at)));
    let Some(positive) = positive else {
        if labels.iter().any(|it| truth_of(it).is_none()) {
            let shown = Vec::from_iter(labels.iter().take(10).map(|it| quote(it))).join(", ");
            let error = refuse(format!(
                "The event column {name} has {shown}, and it is unclear which is the event."
            ));
            return Err(error.advising("positive", "Name it as positive."));
        }
        let own = column.name.to_lowercase();
        if own
            .split(|it: char| !it.is_alphabetic())
            .any(|word| word.contains("censor") || WAITING.contains(&word))
        {
            let error = refuse(format!(
                "By its name, a yes in the event column {name} may mean that the event has not come."
            ));
            return Err(
                error.advising("positive", "Name the value that means that it came as positive.")
            );
        }
        let mut feature = Feature { offset: 0.0, ..Feature::like(column, Encoding::Number) };
        feature.notation.is_yes_no = true;
        return Ok(feature);
    };
    let mut target = Target {
        objective: Objective::Logistic,
        classes: Some(classes),
        is_indexed: true,
        positive: None,
        notation: column.full_notation(),
    };
    target
        .name_positive(positive, true)
        .map_err(|it| it.about(&format!("In the event column {name}")))?;
    let event = target.classes.zip(target.positive).map(|(classes, at)| classes.label(at));
    labels.retain(|it| Some(it) != event.as_ref());
    labels.extend(event);
    Ok(Feature::like(column, Encoding::Levels(labels)))
}

/// The latest time of each row's event, or NaN for a row that does not say. `labels` become the earliest.
pub fn read_uppers(
    input: &Labelled,
    options: &TrainOptions,
    labels: &mut [f32],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<f32>> {
    let (table, target) = (&input.table, ("target", options.target.as_deref().unwrap_or("target")));
    let is_signed = options.event.is_none() && options.upper_bound.is_none();
    if let Some(row) = labels.iter().position(|&it| it < 0.0 && !is_signed) {
        return Err(bad_cell(
            table,
            row,
            target,
            "is negative, but a length of time is from 0 up.",
        ));
    }
    if is_signed && options.task == Some(Task::Survival) && !labels.iter().any(|&it| it < 0.0) {
        let advice = "Name the column that says so as event. If it came for all, set objective: 'survival:cox' in place of task.";
        return Err(bad_parameter("Survival needs to know whether each row's event came.")
            .advising("event", advice));
    }
    let mut uppers = match (&options.read.event, &options.read.upper_bound) {
        (Some(event), _) => of_events(input, event, labels, warnings)?,
        (_, Some(bound)) => of_bounds(input, bound, labels)?,
        // In XGBoost's labels for Cox, a row whose event has not come is negative.
        _ => labels.iter().map(|&it| if it <= 0.0 { f32::INFINITY } else { it }).collect(),
    };
    labels.iter_mut().for_each(|it| *it = it.abs());
    if !labels.iter().zip(&uppers).any(|(lower, upper)| (lower + upper).is_finite()) {
        let message = "No row has had its event, so nothing says how long they last.";
        return Err(Error::new(Code::ConstantTarget, message));
    }
    if options.params.objective == Some(Objective::FailureTime) {
        // A time of 0 has no logarithm. Such an event came before the least time that was measured.
        let times = labels.iter().chain(&uppers).copied().filter(|&it| it > 0.0);
        let least = times.fold(f32::MAX, f32::min);
        uppers.iter_mut().filter(|it| **it == 0.0).for_each(|it| *it = least);
    }
    Ok(uppers)
}

fn of_events(
    input: &Labelled,
    event: &Feature,
    labels: &[f32],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<f32>> {
    let (table, values) = (&input.table, read_column(event, &input.table)?);
    let came = event.categories().map_or(1.0, |levels| levels.len() as f32 - 1.0);
    let is_alien = |it: f32| {
        is_unseen(it) || (event.categories().is_none() && it.abs() != 1.0 && it.abs() > 0.0)
    };
    let rows = || (0..labels.len()).filter(|&row| !labels[row].is_nan());
    if let Some(row) = rows().find(|&row| is_alien(values[row])) {
        return Err(bad_cell(
            table,
            row,
            ("event", &event.name),
            "has a value that the training rows lack.",
        ));
    }
    let blanks = Vec::from_iter(rows().filter(|&row| values[row].is_nan()));
    if let Some(&first) = blanks.first() {
        if rows().all(|row| values[row].is_nan() || values[row] == came) {
            let problem = "is missing, and no row says no. If a blank means that the event has not come, fill it in.";
            return Err(bad_cell(table, first, ("event", &event.name), problem));
        }
        let (count, place) = (plural(blanks.len(), "row"), table.place(first));
        let message = format!(
            "Left out {count} with no value for the event {}, first at {place}.",
            quote(&event.name)
        );
        let warning = Warning::new(WarningCode::MissingTarget, message);
        warnings.push(warning.in_column(&event.name).at(place).counting(blanks.len()));
    }
    let upper = |(&time, &value): (&f32, &f32)| match value {
        _ if value.is_nan() => f32::NAN,
        _ if value == came => time,
        _ => f32::INFINITY,
    };
    Ok(labels.iter().zip(&values).map(upper).collect())
}

/// A missing bound is no bound.
fn of_bounds(input: &Labelled, bound: &Feature, labels: &mut [f32]) -> Result<Vec<f32>> {
    let mut uppers = read_column(bound, &input.table)?;
    for (row, (lower, upper)) in labels.iter_mut().zip(&mut uppers).enumerate() {
        if upper.is_nan() {
            *upper = f32::INFINITY;
            continue;
        }
        *lower = lower.max(0.0);
        if *upper < *lower {
            let problem = format!("is {upper}, which is below the lower bound of {lower}.");
            return Err(bad_cell(&input.table, row, ("upper bound", &bound.name), &problem));
        }
    }
    Ok(uppers)
}

/// A column such as the reason for leaving tells whether the event came, and nothing of when. One such
/// as total spending grows for as long as a row is watched. An honest one may tell when events come, or
/// how long the other rows were watched, but hardly both.
pub fn find_leaks(problem: &Problem, survey: &mut Survey) {
    let came = Vec::from_iter(problem.info.uppers.iter().map(|it| f32::from(it.is_finite())));
    let test_times = |kind: f32| {
        let mut positions = problem.all_positions();
        positions.retain(|&at| came[at as usize] == kind);
        (LeakTest::new(&pick(&problem.labels, &positions), None), pick(&problem.rows, &positions))
    };
    let (events, times) = (LeakTest::new(&came, Some(2)), [0.0, 1.0].map(test_times));
    for position in Vec::from_iter(survey.columns.iter().map(|it| it.position)) {
        let column = problem.input.whole_column(position);
        let share = |test: &LeakTest, rows: &[u32]| {
            test.association(|at| sort_key(&column, rows[at] as usize)).unwrap_or(0.0)
        };
        if LeakTest::is_leak(share(&events, &problem.rows)) {
            survey.add_leak(
                position,
                &column.name,
                "tells whether the event came almost exactly by itself",
            );
        } else if times
            .iter()
            .all(|(test, rows)| rows.len() >= MIN_ROWS && share(test, rows) >= CLOCK)
        {
            survey.add_leak(
                position,
                &column.name,
                "follows the time, whether or not the event came",
            );
        }
    }
}
