use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::convert::{OwnedCell, bytes_to_js, options_from_json, to_js};
use super::tables::{ColumnInfo, Table};
use super::tasks::Working;
use crate::bandit::Learner;
use crate::base::error::{Result, Warning};
use crate::model::Classes;
use crate::policy;
use crate::policy::{ActionCosts, Chooser, EventLogReader, Measure, PolicyNode};
use crate::table::Notation;

#[wasm_bindgen]
pub struct Log(pub(super) Arc<policy::Log>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LogFacts<'a> {
    bytes: usize,
    rows: usize,
    measure: Measure,
    actions: Option<&'a Classes>,
    has_numbered_actions: bool,
    columns: Vec<ColumnInfo<'a>>,
    group: Option<&'a str>,
    groups: Option<usize>,
    warnings: &'a [Warning],
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct EvaluateOptions {
    action_costs: ActionCosts,
}

fn keep(log: policy::Log) -> Vec<JsValue> {
    vec![Log(Arc::new(log)).into()]
}

#[wasm_bindgen]
impl Log {
    #[wasm_bindgen(js_name = fromTable)]
    pub fn from_table(table: &Table, options: &str) -> Result<Working> {
        let (table, options) = (Arc::clone(&table.0), options_from_json(options)?);
        Ok(Working::new(|pace| policy::log_from_table(table, options, pace), keep))
    }

    pub fn facts(&self) -> JsValue {
        let log = &self.0;
        to_js(&LogFacts {
            bytes: crate::snapshot::log_bytes(log),
            rows: log.decisions.len(),
            measure: log.measure,
            actions: log.has_fixed_actions.then_some(&log.actions),
            has_numbered_actions: matches!(log.actions, Classes::Numbers(_)),
            columns: log.context_columns().map(ColumnInfo::of).collect(),
            group: log.groups.as_ref().map(|it| it.name.as_str()),
            groups: log.groups.as_ref().map(|it| it.count),
            warnings: &log.warnings,
        })
    }

    pub fn evaluate(
        &self,
        candidate: Candidate,
        baseline: Option<Candidate>,
        options: &str,
    ) -> Result<Working> {
        let (log, EvaluateOptions { action_costs }) =
            (Arc::clone(&self.0), options_from_json(options)?);
        let start =
            |pace| policy::evaluate(log, candidate.0, baseline.map(|it| it.0), action_costs, pace);
        Ok(Working::new(start, |evaluation| vec![to_js(&evaluation)]))
    }

    /// Gives the report, the boosted policy and the tree.
    pub fn find(&self, baseline: Candidate, options: &str) -> Result<Working> {
        let (log, options) = (Arc::clone(&self.0), options_from_json(options)?);
        Ok(Working::new(
            |pace| policy::find(log, options, baseline.0, pace),
            |found| {
                let policies = [&found.boosted, &found.tree]
                    .into_iter()
                    .flatten()
                    .map(|it| bytes_to_js(&it.save()));
                std::iter::once(to_js(&found)).chain(policies).collect()
            },
        ))
    }
}

#[wasm_bindgen]
pub struct LogReader(EventLogReader);

#[wasm_bindgen]
impl LogReader {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<LogReader> {
        Ok(Self(EventLogReader::new(options_from_json(options)?)))
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        rayon::scope(|_| self.0.push(bytes))
    }

    pub fn finish(self) -> Working {
        Working::new(|pace| self.0.finish(pace), keep)
    }
}

#[wasm_bindgen]
pub struct Candidate(policy::Candidate);

#[wasm_bindgen]
impl Candidate {
    /// Each kind takes at most one of the other arguments.
    #[wasm_bindgen(constructor)]
    pub fn new(
        kind: &str,
        action: Option<String>,
        saved: Option<Vec<u8>>,
        chances: Option<Vec<f64>>,
    ) -> Result<Candidate> {
        Ok(Self(match kind {
            "logged" => policy::Candidate::Logged,
            "uniform" => policy::Candidate::Uniform,
            "labels" => policy::Candidate::Labels,
            "action" => policy::Candidate::Action(action.unwrap_or_default()),
            "probabilities" => policy::Candidate::Probabilities(chances.unwrap_or_default()),
            "bandit" => {
                policy::Candidate::Bandit(Box::new(Learner::load(&saved.unwrap_or_default())?))
            }
            _ => policy::Candidate::Learned(Box::new(policy::Policy::load(
                &saved.unwrap_or_default(),
            )?)),
        }))
    }
}

#[wasm_bindgen]
pub struct Policy(Chooser);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PolicyFacts<'a> {
    measure: Measure,
    actions: &'a Option<Classes>,
    columns: Vec<String>,
    nodes: Option<&'a [PolicyNode]>,
    numeric_columns: Vec<&'a String>,
    notations: Vec<(&'a String, &'a Notation)>,
    reads_events: bool,
    needs_offers: bool,
}

#[wasm_bindgen]
impl Policy {
    pub fn load(bytes: &[u8]) -> Result<Policy> {
        Ok(Self(Chooser::new(policy::Policy::load(bytes)?)))
    }

    pub fn save(&self) -> Vec<u8> {
        self.0.policy.save()
    }

    pub fn facts(&self) -> JsValue {
        let policy = &self.0.policy;
        to_js(&PolicyFacts {
            measure: policy.measure,
            actions: &policy.actions,
            columns: policy.columns(),
            nodes: policy.nodes(),
            numeric_columns: self.0.numeric_columns(),
            notations: policy.notations.iter().collect(),
            reads_events: policy.event_columns.is_some(),
            needs_offers: policy.needs_offers(),
        })
    }

    #[wasm_bindgen(js_name = chooseForRow)]
    pub fn choose_for_row(&self, cells: &js_sys::Array, offered: Vec<String>) -> Result<usize> {
        OwnedCell::with_all(cells, |cells| self.0.choose_for_row(cells, &offered))
    }

    #[wasm_bindgen(js_name = chooseForEvent)]
    pub fn choose_for_event(&self, json: &str) -> Result<usize> {
        self.0.choose_for_event(json)
    }
}

/// The shortest decimal of a 32-bit float.
#[wasm_bindgen]
pub fn widen(value: f32) -> f64 {
    crate::table::widen(value)
}
