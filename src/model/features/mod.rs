//! A model's inputs, and which ones a column gives.

pub(crate) mod binding;
pub(crate) mod columns;
pub(crate) mod computed;
pub(crate) mod cuts;
pub(crate) mod derived;
pub(crate) mod encoder;
pub(crate) mod extrapolation;
pub(crate) mod formula;
pub(crate) mod level_index;
pub(crate) mod terms;
pub(crate) mod text;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::compact::CollectTree;
use crate::base::string_enum::string_enum;
use crate::table::{Civil, Column, DAY_MS, DateOrder, MISSING_CODE, Notation, Values, widen};
use cuts::Cut;
use derived::Derived;
use formula::Formula;
use text::TermWeights;

const PLACEHOLDER: &str = "(none)";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The column that it is read from, or for a derived feature, its formula.
    pub name: String,
    pub encoding: Encoding,
    pub notation: Notation,
    /// Subtracted from a number before it is rounded to a float.
    pub offset: f64,
    /// Empty unless LightGBM chose its splits.
    pub cuts: Vec<Cut>,
    /// Whether it is known to have had a value in every training row.
    pub is_complete: bool,
    /// Whether it had none in any, and so may turn out to hold words.
    pub is_empty: bool,
    /// Whether a category that training never saw has the code after the last, and is no gap.
    pub has_unseen_code: bool,
    /// Whether it is a category of prose, whose rare and new labels are usual, and count as gaps.
    pub is_open: bool,
    /// Set for a number that is worked out from other columns, and is never read from its own.
    pub formula: Option<Box<Formula>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    Number,
    /// A category's levels, in any order. Its value is a level's position.
    Levels(Vec<String>),
    /// A category of an XGBoost model that lacks its names, so that cells must be its codes.
    Codes,
    /// The order is the one that the training rows needed, if they needed one.
    Date(DatePart, Option<DateOrder>),
    /// The score of a text for one output. A column's scores come in order, after its levels if any.
    Words(usize, TermWeights),
    /// These come after all other features.
    Derived(Derived),
}

string_enum! {
    /// `time` is days since 1970, `weekday` runs from 1 for Monday, and `hour` has its fraction.
    pub enum DatePart {
        /// Days since 1970, with their fraction.
        Time = "time",
        Month = "month",
        Day = "day",
        DayOfYear = "dayOfYear",
        Weekday = "weekday",
        Hour = "hour",
    }
}

impl DatePart {
    const ALL: [Self; 6] =
        [Self::Time, Self::Month, Self::Day, Self::DayOfYear, Self::Weekday, Self::Hour];

    pub fn of(self, moment: f64) -> f32 {
        let civil = || Civil::of(moment);
        match self {
            _ if moment.is_nan() => f32::NAN,
            Self::Time => (moment / DAY_MS) as f32,
            Self::Month => civil().month as f32,
            Self::Day => civil().day as f32,
            Self::DayOfYear => civil().day_of_year as f32,
            Self::Weekday => civil().weekday as f32,
            Self::Hour => civil().hour as f32,
        }
    }
}

impl Feature {
    pub fn new(name: &str, categories: Option<Vec<String>>) -> Self {
        Self::encoded(name, categories.map_or(Encoding::Number, Encoding::Levels))
    }

    /// A model needs a feature, so one that reads no column has this.
    pub fn placeholder() -> Self {
        Self { is_empty: true, ..Self::new(PLACEHOLDER, None) }
    }

    pub fn is_placeholder(&self) -> bool {
        self.is_empty && self.name == PLACEHOLDER
    }

    pub fn encoded(name: &str, encoding: Encoding) -> Self {
        let (notation, offset, cuts, is_complete, is_empty, has_unseen_code, is_open, formula) =
            Default::default();
        let name = name.to_owned();
        Self {
            name,
            encoding,
            notation,
            offset,
            cuts,
            is_complete,
            is_empty,
            has_unseen_code,
            is_open,
            formula,
        }
    }

    /// One that reads new cells as the column's own were read.
    pub fn like(column: &Column, encoding: Encoding) -> Self {
        let offset = if encoding == Encoding::Number { column.resolution.offset } else { 0.0 };
        Self { notation: column.full_notation(), offset, ..Self::encoded(&column.name, encoding) }
    }

    /// The number that one of its values, such as a threshold, stands for.
    pub fn number_at(&self, value: f32) -> f64 {
        if self.offset == 0.0 { widen(value) } else { self.offset + f64::from(value) }
    }

    pub fn categories(&self) -> Option<&[String]> {
        match &self.encoding {
            Encoding::Levels(levels) => Some(levels),
            _ => None,
        }
    }

    pub fn unseen_code(&self) -> Option<u32> {
        self.categories().filter(|_| self.has_unseen_code).map(|levels| levels.len() as u32)
    }

    /// How many codes its splits may list, if its categories are known.
    pub fn code_count(&self) -> Option<usize> {
        self.categories().map(|levels| levels.len() + usize::from(self.has_unseen_code))
    }

    /// A category's name or, where the model lacks it, its code.
    pub fn level(&self, code: u32) -> String {
        self.categories()
            .and_then(|levels| levels.get(code as usize).cloned())
            .unwrap_or_else(|| code.to_string())
    }

    pub fn is_categorical(&self) -> bool {
        matches!(self.encoding, Encoding::Levels(_) | Encoding::Codes)
    }

    pub fn part(&self) -> Option<DatePart> {
        match self.encoding {
            Encoding::Date(part, _) => Some(part),
            _ => None,
        }
    }

    /// Whether it is a number or a part of a date.
    pub fn is_measured(&self) -> bool {
        matches!(self.encoding, Encoding::Number | Encoding::Date(..))
    }

    pub fn is_words(&self) -> bool {
        matches!(self.encoding, Encoding::Words(..))
    }

    pub fn derived(&self) -> Option<Derived> {
        match self.encoding {
            Encoding::Derived(derived) => Some(derived),
            _ => None,
        }
    }

    /// The features that are read from cells to give it: a formula's operands, or else itself.
    pub fn inputs(&self) -> &[Self] {
        self.formula.as_ref().map_or(std::slice::from_ref(self), |it| &it.operands)
    }

    /// Tells it from the other features of its column.
    pub fn label(&self) -> String {
        match self.encoding {
            Encoding::Date(part, _) => format!("{}.{part}", self.name),
            Encoding::Words(score, _) => format!("{}.words{score}", self.name),
            _ => self.name.clone(),
        }
    }

    /// The features that a column gives. Its levels are those in `rows`: a tree would send any
    /// other an arbitrary way.
    pub fn all_of(column: &Column, rows: impl Iterator<Item = usize>) -> Vec<Self> {
        let Values::Labels { codes, levels } = &column.values else {
            return vec![Self::like(column, Encoding::Number)];
        };
        let mut is_seen = vec![false; levels.len()];
        for code in rows.map(|row| codes[row]).filter(|&code| code != MISSING_CODE) {
            is_seen[code as usize] = true;
        }
        let seen = || (0..levels.len()).filter(|&level| is_seen[level]);
        let Some(dates) = &column.dates else {
            let levels = seen().map(|level| levels[level].clone()).collect();
            return vec![Self::like(column, Encoding::Levels(levels))];
        };
        let is_useful = |&part: &DatePart| {
            let mut values =
                seen().map(|level| part.of(dates.moments[level])).filter(|it| !it.is_nan());
            part == DatePart::Time
                || values.next().is_some_and(|first| values.any(|it| it != first))
        };
        let feature = |part| Self::like(column, Encoding::Date(part, dates.order));
        DatePart::ALL.into_iter().filter(is_useful).map(feature).collect()
    }

    /// Likewise, but whole numbers are a category too.
    pub fn of_ids(column: &Column, rows: impl Iterator<Item = usize>) -> Vec<Self> {
        let Values::Numbers(_) = &column.values else { return Self::all_of(column, rows) };
        let ids: BTreeSet<i64> = rows
            .map(|row| column.exact(row))
            .filter(|it| !it.is_nan())
            .map(|it| it as i64)
            .collect_tree();
        // XGBoost looks a level up among them as text.
        let levels: BTreeSet<String> = ids.iter().map(i64::to_string).collect_tree();
        vec![Self::like(column, Encoding::Levels(levels.into_iter().collect()))]
    }
}
