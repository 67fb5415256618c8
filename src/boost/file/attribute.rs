//! The `sherwood` attribute: a JSON string with its own version.

use serde::{Deserialize, Serialize};

use super::{damaged, unsupported};
use crate::boost::{Classes, Feature, Model, ModelColumn, Params, Report};
use crate::error::Result;

pub const KEY: &str = "sherwood";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Attribute {
    version: u32,
    pub target: Option<String>,
    pub classes: Option<Classes>,
    columns: Vec<ModelColumn>,
    pub params: Option<Params>,
    pub training: Option<Report>,
    /// For each tree, each node's row count. Empty for a tree that XGBoost grew.
    pub rows: Vec<Vec<u32>>,
}

impl Attribute {
    pub fn of(model: &Model) -> Self {
        let rows =
            model.trees.iter().map(|tree| tree.nodes.iter().filter_map(|node| node.rows).collect());
        Self {
            version: VERSION,
            target: model.target.clone(),
            classes: model.classes.clone(),
            columns: ModelColumn::all_of(&model.features),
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
        ModelColumn::to_features(&self.columns).map_err(damaged)
    }
}
