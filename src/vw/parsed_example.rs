//! An event that a user inspects and relabels, as `parseExample` gives it.

use serde::Serialize;
use tsify::Tsify;

use super::{
    Cost, Difference, Event, Format, Label, LabelKind, ParseOptions, Rules, WarningCounter,
    diff_events, parse_event, parse_label, replace_label, slot_of, sniff_event,
};
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::math::parse_float;
use crate::base::options::{Given, options};

options! {
    /// How `parseExample` reads and hashes. Give a learner's settings to see what it sees.
    pub struct ExampleOptions("parseExample") {
        /// By default it follows from the label. A class looks like a value, so name 'multiclass'.
        kind: Option<LabelKind> = Given::choice::<LabelKind>,
        /// The default is detected from the text.
        #[tsify(type = "'text' | 'json' | 'dsjson'")]
        format: Option<Format> = Format::read,
        /// Whether it is an event with a line for each action. By default, as the text shows.
        multiline: Option<bool> = Given::flag,
        /// `-b`: slots are hashes modulo 2^bits. The default is 18.
        bits: Option<usize> = |it| it.whole(1, 32),
        /// `--chain_hash`, for JSON strings. The default is false for text, and true for an object.
        chain_hash: bool = Given::flag,
        /// `--hash_seed`: changes the slots that features hash to. The default is 0.
        hash_seed: usize = |it| it.whole(0, u32::MAX as usize),
        /// `--hash all`: names of only digits are hashed like any other. The default is false.
        hash_all: bool = Given::flag,
        /// Reads without VW's quirks, as a learner made from an object does. The default is false.
        corrected: bool = Given::flag,
    }
}

/// One record for every kind of label. @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LabelInfo {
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

/// A feature as it was parsed and hashed, before a learner crosses it with others.
#[derive(Serialize, Tsify)]
pub struct ExampleFeature {
    /// Empty for the default namespace.
    namespace: String,
    /// `x`, `color^red` for a chain-hashed string, or `[0]` for one that has only a position.
    name: String,
    value: f64,
    /// All 32 bits.
    hash: u32,
    /// The hash modulo 2^bits.
    slot: u32,
}

/// @internal
#[derive(Serialize, Tsify)]
pub struct LabelAlone {
    label: LabelInfo,
    warnings: Vec<Warning>,
}

pub struct ParsedExample {
    text: String,
    event: Event,
    options: ParseOptions,
    warnings: WarningCounter,
}

/// The shortest decimal that rounds to the float, so that 0.1 comes back as 0.1.
fn widen(number: f32) -> f64 {
    parse_float(number.to_string()).unwrap_or(number.into())
}

impl LabelInfo {
    fn of(label: &Label) -> Self {
        let cost = |entry: &Cost| (entry.action, entry.cost.map(widen), widen(entry.probability));
        Self {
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

    pub fn parse(text: &str, label: LabelKind) -> Result<LabelAlone> {
        let options = ParseOptions { label, rules: Rules::CORRECTED, ..ParseOptions::default() };
        let mut warnings = WarningCounter::default();
        let label = Self::of(&parse_label(text, &options, &mut warnings)?);
        Ok(LabelAlone { label, warnings: warnings.to_vec() })
    }
}

impl ParsedExample {
    pub fn parse(text: &str, given: &ExampleOptions) -> Result<Self> {
        let (found, has_lines) = sniff_event(text, given.format)?;
        let implied = if given.multiline == Some(true) { LabelKind::Bandit } else { found };
        let label = given.kind.unwrap_or(implied);
        let options = ParseOptions {
            format: given.format,
            label,
            multiline: given.multiline.unwrap_or(has_lines && label == LabelKind::Bandit),
            hash_seed: given.hash_seed as u32,
            hash_all: given.hash_all,
            chain_hash: given.chain_hash,
            rules: given.corrected.into(),
            keep_names: true,
            ..ParseOptions::default()
        };
        let (mut event, mut exact, mut warnings) = Default::default();
        parse_event(text, &options, &mut event, &mut WarningCounter::default())?;
        // Costs compare exactly, and VW's rounding would give 0.123 other bits in text than in JSON.
        let exact_options = ParseOptions { rules: Rules::CORRECTED, keep_names: false, ..options };
        parse_event(text, &exact_options, &mut exact, &mut warnings)?;
        for (line, exact) in event.examples_mut().iter_mut().zip(exact.examples_mut()) {
            std::mem::swap(&mut line.label, &mut exact.label);
        }
        Ok(Self { text: text.to_owned(), event, options, warnings })
    }

    pub fn is_multiline(&self) -> bool {
        self.options.multiline
    }

    pub fn tags(&self) -> Vec<String> {
        self.event.examples().iter().map(|line| line.tag.clone()).collect()
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.to_vec()
    }

    pub fn label(&self, index: usize) -> LabelInfo {
        LabelInfo::of(&self.event.examples()[index].label)
    }

    /// With no `kind`, it follows from the text.
    pub fn set_label(&mut self, index: usize, text: &str, kind: Option<LabelKind>) -> Result<()> {
        let kind = match kind {
            Some(kind) => kind,
            None => sniff_event(&format!("{text} |"), None)?.0,
        };
        let options = ParseOptions { label: kind, rules: Rules::CORRECTED, ..self.options };
        let mut warnings = WarningCounter::default();
        let label = parse_label(text, &options, &mut warnings)?;
        replace_label(&mut self.event, index, label, &options)?;
        self.options.label = kind;
        self.warnings.merge(&warnings);
        Ok(())
    }

    pub fn features(&self, index: usize, bits: u32) -> Vec<ExampleFeature> {
        let groups = self.event.examples()[index].groups().iter();
        let features = groups.flat_map(|group| group.features.iter().zip(&group.names));
        let features = features.map(|(feature, name)| ExampleFeature {
            namespace: name.namespace.clone(),
            name: name.name.clone(),
            value: widen(feature.value),
            hash: feature.hash,
            slot: slot_of(feature.hash, bits),
        });
        features.collect()
    }

    /// Against a packed example.
    pub fn diff(&self, other: &[u8], bits: u32) -> Result<Vec<Difference>> {
        let (text, options, labels) = Self::unpack(other)?;
        Ok(diff_events(&self.event, &Self::reparse(text, &options, labels)?, bits))
    }

    /// The event of a packed example's parts. The options may hash in another way than its own.
    pub fn reparse(text: &str, options: &ParseOptions, labels: Vec<Label>) -> Result<Event> {
        let mut event = Event::default();
        parse_event(text, options, &mut event, &mut WarningCounter::default())?;
        event.examples_mut().iter_mut().zip(labels).for_each(|(line, label)| line.label = label);
        Ok(event)
    }

    /// The text, options and labels, which a learner in another wasm instance can read. The bytes
    /// are never stored.
    pub fn pack(&self) -> Vec<u8> {
        let labels: Vec<&Label> = self.event.examples().iter().map(|line| &line.label).collect();
        postcard::to_allocvec(&(&self.text, &self.options, labels)).expect("it has a postcard form")
    }

    pub fn unpack(bytes: &[u8]) -> Result<(&str, ParseOptions, Vec<Label>)> {
        let message = "The example was made by another version of Sherwood. Pass its text instead.";
        postcard::from_bytes(bytes).map_err(|_| Error::new(Code::BadParameter, message))
    }
}
