//! Noticing numbers and dates far beyond those of training, where trees go flat.

use serde::{Deserialize, Serialize};

use super::binding::Binding;
use crate::base::error::{Warning, WarningCode, plural, quote};
use crate::model::{Encoding, Feature};
use crate::table::Table;

/// How far beyond the range is far, as a share of it. A number's own tail often passes its edge.
const NUMBER_SLACK: f32 = 0.5;
const TIME_SLACK: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TrainingRange {
    pub feature: usize,
    pub min: f32,
    pub max: f32,
    pub is_time: bool,
}

impl TrainingRange {
    pub fn check_cell(&self, feature: &Feature, value: f32) -> Option<Warning> {
        self.is_far(value).then(|| self.warning(feature, ""))
    }

    pub fn check_table(
        &self,
        feature: &Feature,
        binding: &Binding,
        table: &Table,
    ) -> Option<Warning> {
        let far = binding.rows_where(table, |value| self.is_far(value));
        let (place, count) = (table.place(*far.first()?), far.len());
        let rows = format!(" in {}, first at {place}", plural(count, "row"));
        Some(self.warning(feature, &rows).at(place).counting(count))
    }

    fn is_far(&self, value: f32) -> bool {
        let slack = (self.max - self.min) * if self.is_time { TIME_SLACK } else { NUMBER_SLACK };
        (value < self.min - slack) | (value > self.max + slack)
    }

    fn warning(&self, feature: &Feature, rows: &str) -> Warning {
        let range = match feature.encoding {
            Encoding::Date(..) => "the dates".to_owned(),
            _ => format!("the {} to {}", feature.number_at(self.min), feature.number_at(self.max)),
        };
        let message = format!(
            "Column {} is far beyond {range} that training saw{rows}. Trees follow no trend there, \
             and predict as they do at the edge.",
            quote(&feature.name)
        );
        Warning::new(WarningCode::Extrapolation, message).in_column(&feature.name)
    }
}
