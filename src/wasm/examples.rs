use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::convert::{options_from_json, to_js};
use crate::base::error::Result;
use crate::vw;
use crate::vw::{Event, Format, Label, LabelKind, ParseOptions, Rules, WarningCounter};

#[wasm_bindgen]
pub struct Example {
    pub(super) text: String,
    pub(super) event: Event,
    pub(super) options: ParseOptions,
    warnings: WarningCounter,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    kind: Option<LabelKind>,
    format: Option<Format>,
    multiline: Option<bool>,
    chain_hash: bool,
    hash_seed: u32,
    hash_all: bool,
    corrected: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LabelFacts {
    kind: LabelKind,
    value: Option<f64>,
    weight: f64,
    initial: f64,
    choice: Option<u32>,
    costs: Vec<(u32, Option<f64>, f64)>,
    shared: bool,
    is_test: bool,
    text: String,
}

#[derive(Serialize)]
struct FeatureFacts<'a> {
    namespace: &'a str,
    name: &'a str,
    value: f64,
    hash: u32,
    slot: u32,
}

/// The shortest decimal that rounds to the float, so that 0.1 comes back as 0.1.
fn widen(number: f32) -> f64 {
    fast_float2::parse(number.to_string()).unwrap_or(number.into())
}

fn label_facts(label: &Label) -> LabelFacts {
    let cost = |entry: &vw::Cost| (entry.action, entry.cost.map(widen), widen(entry.probability));
    LabelFacts {
        kind: label.kind,
        value: label.value.map(widen),
        weight: widen(label.weight),
        initial: widen(label.initial),
        choice: label.choice,
        costs: label.costs.iter().map(cost).collect(),
        shared: label.is_shared,
        is_test: label.is_test(),
        text: label.to_string(),
    }
}

#[wasm_bindgen(js_name = parseLabel)]
pub fn parse_label(text: &str, request: &str) -> Result<JsValue> {
    let label = options_from_json::<Request>(request)?.kind.unwrap_or_default();
    let options = ParseOptions { label, rules: Rules::CORRECTED, ..ParseOptions::default() };
    let mut warnings = WarningCounter::default();
    let label = vw::parse_label(text, &options, &mut warnings)?;
    Ok(to_js(&(label_facts(&label), warnings.to_vec())))
}

#[wasm_bindgen]
impl Example {
    pub fn parse(text: &str, request: &str) -> Result<Example> {
        let Request { kind, format, multiline, chain_hash, hash_seed, hash_all, corrected } =
            options_from_json(request)?;
        let (found, has_lines) = vw::sniff_event(text, format)?;
        let label = kind.unwrap_or(if multiline == Some(true) { LabelKind::Bandit } else { found });
        let multiline = multiline.unwrap_or(has_lines && label == LabelKind::Bandit);
        let options = ParseOptions {
            as_written: false,
            strict_probabilities: false,
            format,
            label,
            multiline,
            hash_seed,
            hash_all,
            chain_hash,
            rules: corrected.into(),
            skip_bad: false,
            keep_names: true,
            ..ParseOptions::default()
        };
        let (mut event, mut exact, mut warnings) =
            (Event::default(), Event::default(), WarningCounter::default());
        vw::parse_event(text, &options, &mut event, &mut WarningCounter::default())?;
        // Costs compare exactly, and VW's rounding would give 0.123 other bits in text than in JSON.
        let exact_options = ParseOptions { rules: Rules::CORRECTED, keep_names: false, ..options };
        vw::parse_event(text, &exact_options, &mut exact, &mut warnings)?;
        for (line, exact) in event.examples_mut().iter_mut().zip(exact.examples_mut()) {
            std::mem::swap(&mut line.label, &mut exact.label);
        }
        Ok(Self { text: text.to_owned(), event, options, warnings })
    }

    #[wasm_bindgen(js_name = isMultiline)]
    pub fn is_multiline(&self) -> bool {
        self.options.multiline
    }

    pub fn tags(&self) -> Vec<String> {
        self.event.examples().iter().map(|line| line.tag.clone()).collect()
    }

    pub fn warnings(&self) -> JsValue {
        to_js(&self.warnings.to_vec())
    }

    pub fn label(&self, index: usize) -> JsValue {
        to_js(&label_facts(&self.event.examples()[index].label))
    }

    /// With no kind in the request, it follows from the text.
    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(&mut self, index: usize, text: &str, request: &str) -> Result<()> {
        let kind = match options_from_json::<Request>(request)?.kind {
            Some(kind) => kind,
            None => vw::sniff_event(&format!("{text} |"), None)?.0,
        };
        let options = ParseOptions { label: kind, rules: Rules::CORRECTED, ..self.options };
        let mut warnings = WarningCounter::default();
        let label = vw::parse_label(text, &options, &mut warnings)?;
        vw::replace_label(&mut self.event, index, label, &options)?;
        self.options.label = kind;
        self.warnings.merge(&warnings);
        Ok(())
    }

    pub fn features(&self, index: usize, bits: u32) -> JsValue {
        let groups = self.event.examples()[index].groups().iter();
        let features = groups.flat_map(|group| group.features.iter().zip(&group.names));
        let facts = features.map(|(feature, name)| FeatureFacts {
            namespace: &name.namespace,
            name: &name.name,
            value: widen(feature.value),
            hash: feature.hash,
            slot: vw::slot_of(feature.hash, bits),
        });
        to_js(&facts.collect::<Vec<_>>())
    }

    pub fn diff(&self, other: &Example, bits: u32) -> JsValue {
        to_js(&vw::diff_events(&self.event, &other.event, bits))
    }
}
