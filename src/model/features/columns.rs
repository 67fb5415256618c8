//! How a model's features are made from the user's columns.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::cuts::{Cut, are_rising};
use super::derived::Derived;
use super::formula::{Formula, Step};
use super::text::TermWeights;
use crate::model::{DatePart, Encoding, Feature, Model};
use crate::table::{ColumnType, DateOrder, Mark, Notation};

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelColumn {
    pub name: String,
    #[serde(rename = "type")]
    #[tsify(type = "'number' | 'category' | 'date' | 'text'")]
    pub kind: ColumnType,
    /// Absent if an XGBoost model lacks them. The column then takes XGBoost's codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Vec<String>>,
    /// The features made from a date.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<DatePart>,
    /// How many scores are made from its words: one for each output, or none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<usize>,
    /// The order that the training rows' dates needed, which `predictRow` follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    /// Cells that meant missing in training, besides the usual words. Numbers match by value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// The decimal mark of the training rows, which settles cells such as `'1.234'`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Mark>,
    /// The first of the hundred years that two digits stand for, if it is not 1969.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_year: Option<i16>,
    /// Set where the training rows showed that labels such as `a` and `A` differ.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub case_sensitive: bool,
    /// @internal
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub yes_no: bool,
    /// Subtracted from a number before it is rounded to 32 bits, to tell close ones apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<f64>,
    /// @internal
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(type = "(readonly [number, number])[]")]
    pub cuts: Vec<Cut>,
    /// @internal
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub complete: bool,
    /// @internal
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub empty: bool,
    /// @internal
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen_code: Option<u32>,
    /// @internal
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// Set if the model works the column out from others. A row gives those, and not this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// @internal
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operands: Vec<ModelColumn>,
    /// @internal
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constants: Option<Vec<f64>>,
    /// @internal
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(type = "(readonly [string, number, number, number])[]")]
    pub steps: Vec<Step>,
    /// @internal
    pub features: Vec<usize>,
}

/// The features of each column. Derived ones are of none.
pub fn by_column(features: &[Feature]) -> impl Iterator<Item = &[Feature]> {
    let are_parts = |a: &Feature, b: &Feature| a.part().is_some() && b.part().is_some();
    features[..features.partition_point(|it| it.derived().is_none())]
        .chunk_by(move |a, b| (are_parts(a, b) || b.is_words()) && a.name == b.name)
}

/// For each feature, the positions of the two columns that it is derived from, or its own twice.
pub fn columns_of_each(features: &[Feature]) -> Vec<[usize; 2]> {
    let mut columns = Vec::new();
    for (column, group) in by_column(features).enumerate() {
        columns.resize(columns.len() + group.len(), [column; 2]);
    }
    for derived in features.iter().filter_map(Feature::derived) {
        columns.push(derived.operands().map(|at| columns[at][0]));
    }
    columns
}

/// Of the columns that had no gaps in training, each name with the first of its `used` features.
pub fn complete_columns<'a>(
    model: &'a Model,
    used: &'a [usize],
) -> impl Iterator<Item = (&'a str, usize)> {
    let columns = used.chunk_by(|&a, &b| model.features[a].name == model.features[b].name);
    let firsts = columns.map(|features| (&model.features[features[0]], features[0]));
    firsts
        .filter(|it| it.0.is_complete && it.0.derived().is_none())
        .map(|(feature, at)| (feature.name.as_str(), at))
}

impl ModelColumn {
    pub fn all_of(features: &[Feature]) -> Vec<Self> {
        let mut indices = 0..;
        let column = |group: &[Feature]| {
            let (kind, date_order) = match group[0].encoding {
                Encoding::Number | Encoding::Derived(_) => (ColumnType::Number, None),
                Encoding::Words(..) => (ColumnType::Text, None),
                Encoding::Levels(_) | Encoding::Codes => (ColumnType::Category, None),
                Encoding::Date(_, order) => (ColumnType::Date, order),
            };
            let Feature { notation, offset, formula, .. } = &group[0];
            let mut operands = Vec::new();
            for operand in formula.iter().flat_map(|it| &it.operands) {
                operands.append(&mut Self::all_of(std::slice::from_ref(operand)));
            }
            Self {
                name: group[0].name.clone(),
                kind,
                categories: group[0].categories().map(<[String]>::to_vec),
                parts: group.iter().filter_map(Feature::part).collect(),
                scores: Some(group.iter().filter(|it| it.is_words()).count()).filter(|&it| it > 0),
                open: group[0].is_open,
                date_order,
                missing: notation.missing.clone(),
                decimal: notation.decimal,
                first_year: notation.first_year,
                case_sensitive: notation.is_case_sensitive,
                yes_no: notation.is_yes_no,
                offset: (*offset != 0.0).then_some(*offset),
                cuts: group[0].cuts.clone(),
                complete: group[0].is_complete,
                empty: group[0].is_empty,
                unseen_code: group[0].unseen_code(),
                formula: formula.as_ref().map(|it| it.text.clone()),
                operands,
                constants: formula.as_ref().map(|it| it.constants.clone()),
                steps: formula.as_ref().map_or(Vec::new(), |it| it.steps.clone()),
                features: indices.by_ref().take(group.len()).collect(),
            }
        };
        by_column(features).map(column).collect()
    }

    fn feature(&self, encoding: Encoding) -> Feature {
        let notation = Notation {
            missing: self.missing.clone(),
            decimal: self.decimal,
            first_year: self.first_year,
            is_case_sensitive: self.case_sensitive,
            is_yes_no: self.yes_no,
        };
        Feature {
            notation,
            offset: self.offset.unwrap_or(0.0),
            cuts: self.cuts.clone(),
            is_complete: self.complete,
            is_empty: self.empty,
            has_unseen_code: self.unseen_code.is_some(),
            is_open: self.open,
            ..Feature::encoded(&self.name, encoding)
        }
    }

    /// The error says what is wrong with the entries.
    pub fn to_features(
        columns: &[Self],
        words: &[TermWeights],
        derived: &[Derived],
    ) -> Result<Vec<Feature>, String> {
        let (mut features, mut words) = (Vec::new(), words.iter().filter(|it| it.is_valid()));
        for (index, column) in columns.iter().enumerate() {
            let mut encodings = match (column.kind, &column.categories) {
                (ColumnType::Date, _) => column
                    .parts
                    .iter()
                    .map(|&part| Encoding::Date(part, column.date_order))
                    .collect(),
                (ColumnType::Category, Some(levels)) => vec![Encoding::Levels(levels.clone())],
                (ColumnType::Category, None) => vec![Encoding::Codes],
                (ColumnType::Text, _) => Vec::new(),
                _ => vec![Encoding::Number],
            };
            let scores = (0..column.scores.unwrap_or(0)).zip(&mut words);
            encodings.extend(scores.map(|(score, it)| Encoding::Words(score, it.clone())));
            if !column.features.iter().copied().eq((features.len()..).take(encodings.len()))
                || !are_rising(&column.cuts)
            {
                return Err(format!("the entry of column {index} is out of order"));
            }
            features.extend(encodings.into_iter().map(|encoding| column.feature(encoding)));
            if let Some(text) = column.formula.clone() {
                let mut operands = Vec::new();
                for operand in &column.operands {
                    operands.append(&mut Self::to_features(
                        std::slice::from_ref(operand),
                        &[],
                        &[],
                    )?);
                }
                let (constants, steps) =
                    (column.constants.clone().unwrap_or_default(), column.steps.clone());
                let formula = Formula { text, operands, constants, steps };
                let is_valid = column.kind == ColumnType::Number
                    && formula.operands.len() == column.operands.len()
                    && formula.is_valid();
                let own = features.get_mut(column.features.first().map_or(usize::MAX, |&it| it));
                own.filter(|_| is_valid).ok_or("a formula is not valid")?.formula =
                    Some(Box::new(formula));
            }
        }
        for derived in derived {
            features.push(derived.feature(&features).ok_or("a derived feature is not of numbers")?);
        }
        Ok(features)
    }
}
