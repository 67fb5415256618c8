//! From cells as text to typed columns: numbers, dates, labels and rows of totals.

pub(crate) mod anomalies;
pub(crate) mod cells;
pub(crate) mod century;
pub(crate) mod date;
pub(crate) mod date_inference;
pub(crate) mod decimal;
pub(crate) mod digits;
pub(crate) mod fast_path;
pub(crate) mod fields;
pub(crate) mod folding;
pub(crate) mod labels;
pub(crate) mod number;
mod short_numbers;
pub(crate) mod totals;
pub(crate) mod typed_text;
pub(crate) mod types;
pub(crate) mod words;
