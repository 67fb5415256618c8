//! The `sherwood` attribute: a JSON string with its own version.

use serde::{Deserialize, Serialize};

use super::{damaged, unsupported};
use crate::boost::{Classes, Feature, Model, Params, Report};
use crate::error::Result;

pub const KEY: &str = "sherwood";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Attribute {
    version: u32,
    pub target: Option<String>,
    pub classes: Option<Classes>,
    columns: Vec<ColumnEntry>,
    pub params: Option<Params>,
    pub training: Option<Report>,
    /// For each tree, each node's row count. Empty for a tree that XGBoost grew.
    pub rows: Vec<Vec<u32>>,
}

/// A column and the features made from it. Numbers and categories make one each.
#[derive(Serialize, Deserialize)]
struct ColumnEntry {
    name: String,
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    categories: Vec<String>,
    features: Vec<usize>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Number,
    Category,
}

impl Attribute {
    pub fn of(model: &Model) -> Self {
        let column = |(index, feature): (usize, &Feature)| ColumnEntry {
            name: feature.name.clone(),
            kind: if feature.categories.is_some() { Kind::Category } else { Kind::Number },
            categories: feature.categories.clone().unwrap_or_default(),
            features: vec![index],
        };
        let rows =
            model.trees.iter().map(|tree| tree.nodes.iter().filter_map(|node| node.rows).collect());
        Self {
            version: VERSION,
            target: model.target.clone(),
            classes: model.classes.clone(),
            columns: model.features.iter().enumerate().map(column).collect(),
            params: model.params.clone(),
            training: model.report.clone(),
            rows: rows.collect(),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let explain = |error| damaged(format_args!("in its {KEY} attribute, {error}"));
        match serde_json::from_slice::<Versioned>(text.as_bytes()).map_err(explain)?.version {
            VERSION => serde_json::from_slice(text.as_bytes()).map_err(explain),
            version => {
                Err(unsupported(format_args!("format version {version}. Upgrade sherwood-ml")))
            }
        }
    }

    pub fn features(&self) -> Result<Vec<Feature>> {
        let feature = |(index, column): (usize, &ColumnEntry)| {
            if column.features != [index] || !column.categories.is_sorted_by(|a, b| a < b) {
                return Err(damaged(format_args!("the entry of column {index} is out of order")));
            }
            let categories = (column.kind == Kind::Category).then(|| column.categories.clone());
            Ok(Feature { name: column.name.clone(), categories })
        };
        self.columns.iter().enumerate().map(feature).collect()
    }
}
