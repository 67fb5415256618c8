//! Warnings of identifiers and leaks.

use serde_json::json;

use crate::support::{Random, train};

/// What is said of a column `name` with these cells, beside an honest one.
fn warned_of(
    rows: usize,
    target: fn(f64) -> String,
    name: &str,
    cell: impl Fn(usize, f64, f64) -> String,
) -> Vec<String> {
    let mut random = Random(5);
    let mut csv = format!("honest,{name},y\n");
    for row in 0..rows {
        let (honest, noise) = (random.uniform(), random.uniform());
        let amount = (2.0 * honest + random.uniform()).exp();
        csv += &format!("{honest:.3},{},{}\n", cell(row, amount, noise), target(amount));
    }
    let (_, warnings) = train(&csv, json!({"target": "y", "rounds": 1})).unwrap();
    assert!(warnings.iter().all(|warning| warning.column.as_deref() == Some(name)), "{warnings:?}");
    warnings.into_iter().map(|warning| warning.code.to_string()).collect()
}

#[test]
fn identifiers_and_leaks_are_named_and_honest_columns_are_not() {
    let amount: fn(f64) -> String = |amount| format!("{amount:.2}");
    let common: fn(f64) -> String = |amount| (amount > 5.0).to_string();
    let rare: fn(f64) -> String = |amount| (amount > 16.0).to_string();
    for (rows, target) in
        [(80, amount), (80, common), (5000, amount), (5000, common), (20_000, rare)]
    {
        let said =
            |name, cell: &dyn Fn(usize, f64, f64) -> String| warned_of(rows, target, name, cell);
        assert_eq!(said("row", &|row, _, _| (row + 1001).to_string()), ["identifier-column"]);
        assert_eq!(
            said("userId", &|_, _, noise| format!("{:.0}", noise * 9e6)),
            ["identifier-column"]
        );
        let text = if rows < 100 { "identifier-column" } else { "text-column" };
        assert_eq!(said("code", &|row, _, _| format!("c{row}")), [text]);
        assert_eq!(said("copy", &|_, amount, _| format!("{:.3}", -amount.ln())), ["target-leak"]);
        assert!(said("income", &|_, _, noise| format!("{:.0}", noise * 9e6)).is_empty());
        assert!(
            said("related", &|_, amount, noise| format!("{:.3}", amount.ln() + noise)).is_empty()
        );
        assert!(said("constant", &|_, _, _| "1".to_owned()).is_empty());
    }
    let filled_in_later = |_, amount: f64, noise: f64| {
        if amount > 5.0 { format!("{noise:.2}") } else { String::new() }
    };
    assert_eq!(warned_of(500, common, "refund", filled_in_later), ["target-leak"]);
}
