use std::sync::Arc;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::tables::Table;
use super::{Typed, typed};
use crate::bandit::Learner;
use crate::base::error::{Result, Warning};
use crate::base::options::Options;
use crate::model::Classes;
use crate::policy::{
    self, Chooser, EventLogReader, Measure, PolicyControls, PolicyNode, PolicyReport, UpliftReport,
};
use crate::table::{Column, ColumnInfo, MISSING_WORDS, MissingWords, Notation};
use crate::wasm::convert::{OwnedCell, to_js, untyped};

#[wasm_bindgen]
pub struct Log(pub(super) Arc<policy::Log>);

/// @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LogFacts {
    bytes: usize,
    rows: usize,
    measure: Measure,
    actions: Option<Classes>,
    has_numbered_actions: bool,
    columns: Vec<ColumnInfo>,
    group: Option<String>,
    groups: Option<usize>,
    warnings: Vec<Warning>,
}

/// The policies are their saved files. @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Found {
    report: PolicyReport,
    boosted: Typed<Uint8Array>,
    tree: Option<Typed<Uint8Array>>,
    prefers_tree: bool,
}

/// @internal
#[derive(Serialize, Tsify)]
struct PackedUplift {
    report: UpliftReport,
    packed: Typed<Uint8Array>,
}

fn keep(log: policy::Log) -> JsValue {
    Log(Arc::new(log)).into()
}

#[wasm_bindgen]
impl Log {
    #[wasm_bindgen(js_name = fromTable, unchecked_return_type = "JobOf<Log>")]
    pub fn from_table(table: &Table, options: &str) -> Result<Job> {
        let (table, options) = (Arc::clone(&table.0), Options::from_json(options)?);
        Ok(Job::converting(|pace| policy::log_from_table(table, options, pace), keep))
    }

    pub fn facts(&self) -> Ts<LogFacts> {
        let log = &self.0;
        to_js(&LogFacts {
            bytes: crate::snapshot::log_bytes(log),
            rows: log.decisions.len(),
            measure: log.measure,
            actions: log.has_fixed_actions.then(|| log.actions.clone()),
            has_numbered_actions: matches!(log.actions, Classes::Numbers(_)),
            columns: log.context_columns().map(Column::info).collect(),
            group: log.groups.as_ref().map(|it| it.name.clone()),
            groups: log.groups.as_ref().map(|it| it.count),
            warnings: log.warnings.clone(),
        })
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Evaluation>")]
    pub fn evaluate(
        &self,
        candidate: Candidate,
        baseline: Option<Candidate>,
        options: &str,
    ) -> Result<Job> {
        let (log, costs) = (Arc::clone(&self.0), PolicyControls::from_json(options)?.action_costs);
        Ok(Job::new(|pace| {
            policy::evaluate(log, candidate.0, baseline.map(|it| it.0), costs, pace)
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Found>")]
    pub fn find(&self, baseline: Candidate, options: &str) -> Result<Job> {
        let (log, options) = (Arc::clone(&self.0), Options::from_json(options)?);
        Ok(Job::converting(
            |pace| policy::find(log, options, baseline.0, pace),
            |policy::Found { report, boosted, tree, prefers_tree }| {
                let (boosted, tree) = (typed(&boosted.save()), tree.map(|it| typed(&it.save())));
                untyped(&Found { report, boosted, tree, prefers_tree })
            },
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<PackedUplift>")]
    pub fn uplift(&self, baseline: Candidate, options: &str) -> Result<Job> {
        let (log, options) = (Arc::clone(&self.0), Options::from_json(options)?);
        Ok(Job::converting(
            |pace| policy::uplift(log, options, baseline.0, pace),
            |(report, model)| untyped(&PackedUplift { report, packed: typed(&model.pack()) }),
        ))
    }
}

#[wasm_bindgen]
impl Table {
    /// Takes a policy's file.
    #[wasm_bindgen(unchecked_return_type = "JobOf<Uint32Array>")]
    pub fn assign(&self, policy: &[u8], options: &str) -> Result<Job> {
        let (table, options) = (Arc::clone(&self.0), Options::from_json(options)?);
        let policy = policy::Policy::load(policy)?;
        Ok(Job::converting(
            |pace| policy::assign(policy, table, options, pace),
            |actions| js_sys::Uint32Array::from(&actions[..]).into(),
        ))
    }
}

#[wasm_bindgen]
pub struct LogReader(EventLogReader);

#[wasm_bindgen]
impl LogReader {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<LogReader> {
        Ok(Self(EventLogReader::new(Options::from_json(options)?)))
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        rayon::scope(|_| self.0.push(bytes))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<Log>")]
    pub fn finish(self) -> Job {
        Job::converting(|pace| self.0.finish(pace), keep)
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
        probabilities: Option<Vec<f64>>,
    ) -> Result<Candidate> {
        Ok(Self(match kind {
            "logged" => policy::Candidate::Logged,
            "uniform" => policy::Candidate::Uniform,
            "labels" => policy::Candidate::Labels,
            "control" => policy::Candidate::Control,
            "action" => policy::Candidate::Action(action.unwrap_or_default()),
            "probabilities" => policy::Candidate::Probabilities(probabilities.unwrap_or_default()),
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

/// @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PolicyFacts {
    measure: Measure,
    actions: Option<Classes>,
    columns: Vec<String>,
    #[tsify(type = "StoredNode[] | undefined")]
    nodes: Option<Vec<PolicyNode>>,
    numeric_columns: Vec<String>,
    notations: Vec<(String, Notation)>,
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

    pub fn facts(&self) -> Ts<PolicyFacts> {
        let policy = &self.0.policy;
        to_js(&PolicyFacts {
            measure: policy.measure,
            actions: policy.actions.clone(),
            columns: policy.columns(),
            nodes: policy.nodes().map(<[_]>::to_vec),
            numeric_columns: self.0.numeric_columns().into_iter().cloned().collect(),
            notations: policy.notations.clone().into_iter().collect(),
            reads_events: policy.event_columns.is_some(),
            needs_offers: policy.needs_offers(),
        })
    }

    #[wasm_bindgen(js_name = chooseForRow)]
    pub fn choose_for_row(
        &self,
        cells: &js_sys::Array,
        offered: Vec<String>,
        draw: f64,
    ) -> Result<usize> {
        OwnedCell::with_all(cells, |cells| self.0.choose_for_row(cells, &offered, draw))
    }

    #[wasm_bindgen(js_name = chooseForEvent)]
    pub fn choose_for_event(&self, json: &str, draw: f64) -> Result<usize> {
        self.0.choose_for_event(json, draw)
    }
}

/// For the code that a policy is written out as.
#[wasm_bindgen(js_name = missingWords)]
pub fn missing_words() -> Ts<MissingWords> {
    to_js(&MISSING_WORDS)
}

/// The shortest decimal of a 32-bit float.
#[wasm_bindgen]
pub fn widen(value: f32) -> f64 {
    crate::table::widen(value)
}
