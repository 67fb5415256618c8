//! Formulas over a table's columns: reading them, adding columns and filtering rows.

mod builder;
mod functions;
mod parser;
mod tokens;

use super::{Encoder, Encoding, Feature, Model};
use crate::base::error::{Code, Error, Result, quote};
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::table::{Column, ColumnFormula, Table};
use parser::{Parsed, parse};

const MAX_ADDED: usize = 1000;

options! {
    /// What `ws.transform` makes of a table.
    pub struct TransformOptions("transform") {
        ..control: Cancellable,
        /// A label for the new table, and its name in the workspace. The default label is the old one's.
        #[tsify(type = "string")]
        name: () = Given::ignore,
        /// New columns of numbers, each with its formula, such as `{ density: 'mass / volume' }`. One
        /// may use those before it. A list of pairs keeps its order also where a name is a number.
        #[tsify(type = "Record<string, string> | readonly (readonly [string, string])[]")]
        add: Vec<Vec<String>> = read_added,
        /// A formula that holds in the rows to keep, such as `'age >= 18'`. It may use the new columns.
        filter: Option<String> = |it| it.string("a formula"),
    }
}

/// The package sends an object's entries, which keep their order.
fn read_added(given: Given) -> Result<Vec<Vec<String>>> {
    let expected = "an object of up to 1,000 formulas, by the new columns' names";
    let entry = |it: Given| it.strings(expected).ok().filter(|it| it.len() == 2);
    let entries: Option<Vec<_>> = given.items(expected)?.into_iter().map(entry).collect();
    entries.filter(|it| it.len() <= MAX_ADDED).ok_or_else(|| given.refuse(expected))
}

pub async fn transform(table: &Table, options: &TransformOptions, pace: &Pace) -> Result<Table> {
    let copies = if options.filter.is_some() { 2.0 } else { 1.0 };
    let added = 8.0 * options.add.len() as f64 * table.rows() as f64;
    pace.reserve("The new table", copies * (table.bytes() as f64 + added)).await;
    let mut table = table.take(&Vec::from_iter(0..table.rows()));
    for entry in &options.add {
        let (name, text) = (entry[0].clone(), entry[1].clone());
        if name.is_empty() || name != name.trim() || table.position(&name).is_some() {
            let message = format!(
                "A new column needs a name of its own, with no spaces around it, and not {}.",
                quote(&name)
            );
            return Err(bad_parameter(message).in_column(&name));
        }
        let subject = format!("The formula of {}", quote(&name));
        let (values, sources) =
            evaluate(&mut table, &text, pace).await.map_err(|it| it.about(&subject))?;
        table.add_column(Column::of_numbers(&name, values), ColumnFormula { name, text, sources });
    }
    let Some(text) = &options.filter else { return Ok(table) };
    let (values, _) =
        evaluate(&mut table, text, pace).await.map_err(|it| it.about("The filter"))?;
    if values.iter().any(|&it| it != 0.0 && it != 1.0 && !it.is_nan()) {
        return Err(bad_parameter(
            "The filter must be true or false in each row, as age >= 18 is.",
        ));
    }
    let rows: Vec<usize> = (0..table.rows()).filter(|&row| values[row] == 1.0).collect();
    if rows.is_empty() {
        return Err(Error::new(
            Code::EmptyInput,
            format!("No row passes the filter {}.", quote(text)),
        ));
    }
    Ok(table.take(&rows))
}

/// The formula's value in each row, and the columns that it rests on.
async fn evaluate(table: &mut Table, text: &str, pace: &Pace) -> Result<(Vec<f64>, Vec<String>)> {
    let Parsed { formula, sources, warnings } = parse(text, table)?;
    pace.reserve("A formula", 8.0 * (formula.operands.len() + 1) as f64 * table.rows() as f64)
        .await;
    warnings.into_iter().for_each(|it| table.warn(it));
    let feature = Feature { formula: Some(Box::new(formula)), ..Feature::new("", None) };
    Ok((Encoder::new(feature).formula_values(table)?, sources))
}

impl Model {
    /// Makes it work out for itself the columns that its training table had from formulas.
    pub(crate) fn remember_formulas(&mut self, table: &Table) -> Result<()> {
        let target = self.target.iter().filter(|it| table.formula(it).is_some());
        self.worked_out_target = target.map(|name| Feature::new(name, None)).collect();
        let is_read = |it: &&mut Feature| it.formula.is_none() && it.encoding == Encoding::Number;
        let others = [&mut self.worked_out_target, &mut self.event, &mut self.upper_bound];
        for feature in self.features.iter_mut().chain(others.into_iter().flatten()).filter(is_read)
        {
            if let Some(ColumnFormula { text, .. }) = table.formula(&feature.name) {
                feature.formula = Some(Box::new(parse(text, table)?.formula));
            }
        }
        Ok(())
    }
}
