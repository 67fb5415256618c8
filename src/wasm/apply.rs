//! A model at work on a table.

use std::sync::Arc;

use js_sys::{Float32Array, Uint32Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{options_from_json, to_js};
use super::jobs::Labelled;
use super::models::unpack;
use super::tasks::Working;
use crate::base::error::Result;
use crate::boost::assess::Assessing;
use crate::boost::{NodeCounting, TrainOptions};
use crate::model::explain::{Explaining, LeafFinding, Varying};
use crate::model::{Job, Prediction, predict_table};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    margin: bool,
    target: Option<String>,
    weight: Option<String>,
    tree: usize,
    bins: Option<usize>,
}

fn work<J: Job<Output: Send> + Send + 'static>(
    job: J,
    convert: fn(J::Output) -> Vec<JsValue>,
) -> Working {
    Working::new(|pace| async move { Ok(job.run(&pace).await) }, convert)
}

fn floats(values: &[f32]) -> JsValue {
    Float32Array::from(values).into()
}

/// `protocol.ts` lists the kinds, and what each gives.
#[wasm_bindgen]
pub fn apply(kind: &str, packed_model: &[u8], input: Labelled, json: &str) -> Result<Working> {
    let owned = unpack(packed_model);
    let (model, input) = (&owned, &input.0);
    let Options { margin, target, weight, tree, bins } = options_from_json(json)?;
    let (table, names) =
        (Arc::clone(&input.table), &TrainOptions { target, weight, ..Default::default() });
    Ok(match kind {
        "predict" if margin => {
            work(Prediction::margins(model, table, None)?, |(values, warnings)| {
                vec![floats(&values), to_js(&warnings)]
            })
        }
        "predict" => Working::new(
            |pace| async move { predict_table(&owned, table, &pace).await },
            |found| {
                let end = |side: usize| {
                    Some(Vec::from_iter(found.ranges.as_ref()?.iter().map(|it| it[side])))
                };
                let ends = (0..2).filter_map(end).map(|it| floats(&it));
                [floats(&found.values), to_js(&found.warnings)].into_iter().chain(ends).collect()
            },
        ),
        "leaves" => work(LeafFinding::new(model, table)?, |(leaves, warnings)| {
            vec![Uint32Array::from(leaves.as_slice()).into(), to_js(&warnings)]
        }),
        "explain" | "importance" => {
            work(Explaining::new(model, table, kind == "explain")?, |found| {
                vec![floats(&found.values), to_js(&found.mean_sizes), to_js(&found.warnings)]
            })
        }
        "dependence" => {
            work(Varying::new(model, table, options_from_json(json)?)?, |found| vec![to_js(&found)])
        }
        "nodes" => {
            work(NodeCounting::new(model, input, names, tree, bins.unwrap_or(20))?, |found| {
                vec![to_js(&found)]
            })
        }
        "assess" => work(
            Assessing::new(model, input, &TrainOptions::parse(&options_from_json(json)?)?)?,
            |(found, warnings)| vec![to_js(&found), to_js(&warnings)],
        ),
        _ => unreachable!("the protocol has no other kind"),
    })
}
