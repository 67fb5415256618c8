//! A column that is added to each row's margin, as the logarithm of a policy's exposure is.

use super::{bad_cell, read_column};
use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::base::options::bad_parameter;
use crate::boost::target::Target;
use crate::boost::{Labelled, Task, TrainOptions};
use crate::model::objective::Link;
use crate::model::{Encoding, Feature, Model, Objective};
use crate::table::Column;

/// No ratio of exposures, risks or odds has a larger one.
const MAX_LOGARITHM: f32 = 40.0;

pub fn settle_column(
    input: &Labelled,
    options: &mut TrainOptions,
    model: Option<&Model>,
) -> Result<()> {
    options.read.offset = match (model, &options.offset) {
        (Some(model), _) => model.offset.map(|at| model.features[at].clone()),
        (None, Some(name)) => {
            let column = &input.table.columns()[input.table.require(name, "offset")?];
            Some(Feature { offset: 0.0, ..Feature::like(column, Encoding::Number) })
        }
        (None, None) => None,
    };
    options.offset = options.read.offset.as_ref().map(|it| it.name.clone());
    Ok(())
}

pub fn read_offsets(input: &Labelled, feature: &Feature, labels: &[f32]) -> Result<Vec<f32>> {
    let offsets = read_column(feature, &input.table)?;
    match (0..labels.len()).find(|&row| offsets[row].is_nan() && !labels[row].is_nan()) {
        None => Ok(offsets),
        Some(row) => {
            let problem = "is missing. Every row needs one, and an exposure of 0 has no logarithm.";
            Err(bad_cell(&input.table, row, ("offset", &feature.name), problem))
        }
    }
}

/// Whether a name or a formula speaks of a logarithm, as `log_exposure` and `lnExposure` do.
fn names_a_logarithm(text: &str) -> bool {
    let mut spaced = String::new();
    for letter in text.chars() {
        spaced
            .extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    let is_log = |word: &str| {
        ["log", "ln"].iter().any(|it| {
            word.strip_prefix(it).is_some_and(|rest| rest.is_empty() || rest.starts_with("exp"))
        })
    };
    spaced.to_lowercase().split(|it: char| !it.is_alphabetic()).any(is_log)
}

fn is_named_a_logarithm(input: &Labelled, name: &str) -> bool {
    names_a_logarithm(name)
        || input.table.formula(name).is_some_and(|it| names_a_logarithm(&it.text))
}

/// Whether the target is far nearer to the offset plus a constant than to a multiple of its exponential.
fn follows_sum(column: &Column, offsets: &[f32]) -> bool {
    let pairs =
        offsets.iter().enumerate().map(|(row, &it)| [column.number(row), it].map(f64::from));
    let pairs = Vec::from_iter(pairs.filter(|it| (it[0] + it[1]).is_finite()));
    let sum =
        |term: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|it| term(it[0], it[1])).sum::<f64>();
    let shift = sum(&|label, offset| label - offset) / pairs.len() as f64;
    let rate = sum(&|label, _| label) / sum(&|_, offset| libm::exp(offset));
    let square = |miss: f64| miss * miss;
    2.0 * sum(&|label, offset| square(label - offset - shift))
        < sum(&|label, offset| square(label - rate * libm::exp(offset)))
}

/// A logarithm scales an amount, so the default objective becomes one whose margins are logarithms too.
pub fn suit_target(
    input: &Labelled,
    column: &Column,
    options: &TrainOptions,
    target: &mut Target,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let Some(feature) = &options.read.offset else { return Ok(()) };
    let (name, offsets) = (&feature.name, read_column(feature, &input.table)?);
    let is_logarithm = is_named_a_logarithm(input, name);
    let values = || (0..column.len()).map(|row| column.number(row)).filter(|it| !it.is_nan());
    let is_open = options.params.objective.is_none() && !options.has_custom_objective();
    let is_amount = || {
        values().all(|it| it >= 0.0)
            && !is_named_a_logarithm(input, &column.name)
            && !follows_sum(column, &offsets)
    };
    if is_logarithm && is_open && target.classes.is_none() && is_amount() {
        let are_counts = values().all(|it| it.fract() == 0.0);
        target.objective = if are_counts { Objective::Poisson } else { Objective::Tweedie };
        warnings.retain(|it| it.code != WarningCode::FewTargetValues);
    }
    if target.objective.ignores_offsets() {
        let error = bad_parameter(format!(
            "offset does not go with {}, since it would move every class alike.",
            target.objective
        ));
        return Err(error.advising(
            &format!("task={}", Task::Regression),
            "Leave it out, or for counts set task: 'regression'.",
        ));
    }
    if target.objective.link() != Link::Identity
        && let Some(row) = offsets.iter().position(|it| it.abs() > MAX_LOGARITHM)
    {
        let problem = format!(
            "is {}, but under {} an offset is a logarithm. For a rate, give the exposure's logarithm.",
            offsets[row], target.objective
        );
        return Err(bad_cell(&input.table, row, ("offset", name), &problem));
    }
    let may_scale = is_open || target.objective.link() != Link::Identity;
    if may_scale
        && !is_logarithm
        && name.to_lowercase().contains("expos")
        && offsets.iter().all(|it| it.is_nan() || *it > 0.0)
    {
        let message = format!(
            "The offset {} looks like an exposure, but an offset is added to the margin as it is. For a rate, give the exposure's logarithm.",
            quote(name)
        );
        warnings.push(Warning::new(WarningCode::UnloggedOffset, message).in_column(name));
    }
    Ok(())
}
