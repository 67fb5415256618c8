//! A model at work on a table.

use std::sync::Arc;

use js_sys::{Float32Array, Uint32Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{options_from_json, to_js};
use super::jobs::{Labelled, run_slice};
use super::models::unpack;
use crate::boost::assess::Assessing;
use crate::boost::explain::{Explaining, LeafFinding, NodeCounting, Varying};
use crate::boost::{Job, Prediction, TrainOptions};
use crate::error::Result;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    margin: bool,
    target: Option<String>,
    weight: Option<String>,
    tree: usize,
    bins: Option<usize>,
}

/// A job, with the way to hand its result to JavaScript.
trait Erased: Send {
    /// Returns whether it is done.
    fn step(&mut self) -> bool;
    fn finish(self: Box<Self>) -> Vec<JsValue>;
}

impl<J: Job + Send> Erased for (J, fn(J::Output) -> Vec<JsValue>) {
    fn step(&mut self) -> bool {
        if !self.0.is_done() {
            self.0.step();
        }
        self.0.is_done()
    }

    fn finish(self: Box<Self>) -> Vec<JsValue> {
        self.1(self.0.finish())
    }
}

#[wasm_bindgen]
pub struct Applying {
    job: Box<dyn Erased>,
    is_done: bool,
}

impl Applying {
    fn of<J: Job + Send + 'static>(job: J, convert: fn(J::Output) -> Vec<JsValue>) -> Self {
        Self { job: Box::new((job, convert)), is_done: false }
    }
}

fn floats(values: &[f32]) -> JsValue {
    Float32Array::from(values).into()
}

#[wasm_bindgen]
impl Applying {
    /// `protocol.ts` lists the kinds, and what each gives.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, packed_model: &[u8], input: Labelled, json: &str) -> Result<Applying> {
        let (model, input) = (&unpack(packed_model), &input.0);
        let Options { margin, target, weight, tree, bins } = options_from_json(json)?;
        let (table, names) =
            (Arc::clone(&input.table), &TrainOptions { target, weight, ..Default::default() });
        Ok(match kind {
            "predict" => {
                let job = if margin {
                    Prediction::margins(model, table, None)
                } else {
                    Prediction::new(model, table)
                };
                Self::of(job?, |(values, warnings)| vec![floats(&values), to_js(&warnings)])
            }
            "leaves" => Self::of(LeafFinding::new(model, table)?, |(leaves, warnings)| {
                vec![Uint32Array::from(leaves.as_slice()).into(), to_js(&warnings)]
            }),
            "explain" | "importance" => {
                Self::of(Explaining::new(model, table, kind == "explain")?, |found| {
                    vec![floats(&found.values), to_js(&found.mean_sizes), to_js(&found.warnings)]
                })
            }
            "dependence" => {
                Self::of(Varying::new(model, table, options_from_json(json)?)?, |found| {
                    vec![to_js(&found)]
                })
            }
            "nodes" => Self::of(
                NodeCounting::new(model, input, names, tree, bins.unwrap_or(20))?,
                |found| vec![to_js(&found)],
            ),
            "assess" => Self::of(Assessing::new(model, input, names)?, |(found, warnings)| {
                vec![to_js(&found), to_js(&warnings)]
            }),
            _ => unreachable!("the protocol has no other kind"),
        })
    }

    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn advance(&mut self, milliseconds: f64) -> Result<()> {
        run_slice(milliseconds, || {
            self.is_done = self.job.step();
            Ok(self.is_done)
        })
    }

    pub fn finish(self) -> Vec<JsValue> {
        self.job.finish()
    }
}
