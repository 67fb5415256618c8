//! Which query each row is of.

use super::bad_cell;
use crate::base::error::{Code, Error, Result, quote};
use crate::boost::validation::{Keyed, Origin, Survey, UNRANKED};
use crate::boost::{Labelled, TrainOptions};
use crate::model::assessment::Split;

pub fn read_queries(input: &Labelled, options: &TrainOptions, labels: &[f32]) -> Result<Vec<u32>> {
    let (table, name) = (&input.table, options.query().expect("the roles are settled"));
    let column = input.whole_column(table.require(name, "group")?);
    let keyed = Keyed::time(&column, &Vec::from_iter(0..labels.len() as u32));
    let weights = input.weights(options, labels)?;
    let weight = |row: usize| weights.as_ref().map_or(1.0, |it| it[row]);
    let (mut firsts, mut has_order) = (vec![None; keyed.count()], false);
    for row in (0..labels.len()).filter(|&row| !labels[row].is_nan() && weight(row) > 0.0) {
        if keyed.keys[row] == UNRANKED {
            return Err(bad_cell(
                table,
                row,
                ("query", name),
                "is missing. Every row to rank needs one.",
            ));
        }
        let first = *firsts[keyed.keys[row] as usize].get_or_insert(row);
        if weight(row) != weight(first) {
            let problem = "differs from that of its query's first row. In ranking a weight is a whole query's.";
            return Err(bad_cell(
                table,
                row,
                ("weight", options.weight.as_deref().unwrap_or("weight")),
                problem,
            ));
        }
        has_order |= labels[row] != labels[first];
    }
    if !has_order {
        let message = format!(
            "No rows with the same {} differ in their target, so there is no order to find. Choose another group or target.",
            quote(name)
        );
        return Err(Error::new(Code::ConstantTarget, message).in_column(name));
    }
    let placed = Vec::from_iter(
        (0..labels.len() as u32).filter(|&row| keyed.keys[row as usize] != UNRANKED),
    );
    for outer in options.group.iter().flatten().skip(1) {
        let own = input.whole_column(table.require(outer, "group")?);
        if !Keyed::groups(&column, &placed).is_within(&Keyed::groups(&own, &placed)) {
            let message = format!(
                "In ranking, group starts with the query, {}. Each further column must hold whole queries, but {} does not.",
                quote(name),
                quote(outer)
            );
            return Err(Error::new(Code::BadParameter, message).in_column(outer));
        }
    }
    Ok(keyed.keys)
}

/// Even a random split must keep a query's rows together, as it does copies of a row.
pub fn keep_queries_whole(survey: &mut Survey, options: &TrainOptions) {
    let structure = &mut survey.structure;
    structure.copies =
        structure.groups.drain(..structure.groups.len().min(1)).next().map(|it| it.keys);
    if !structure.groups.is_empty() {
        survey.split = Split::of(structure, Origin::of(options));
    }
}
