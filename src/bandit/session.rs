//! A learner as an app uses it: one call reads an event, and the next ones are about that event.

use super::audit::{Audit, WeightedFeature};
use super::config::options::BanditOptions;
use super::learner::Learner;
use crate::base::error::{Code, Error, Result, WarningCode};
use crate::base::options::Options;
use crate::vw::{
    Cost, Event, FlatEvent, Label, ParseOptions, ParsedExample, parse_event, read_flat_event,
};

pub struct Session {
    pub learner: Learner,
    event: Event,
    /// Whether the event's JSON was made from an app's object. `None` if it was not JSON.
    json_is_object: Option<bool>,
}

impl Session {
    pub fn new(learner: Learner) -> Self {
        Self { learner, event: Event::default(), json_is_object: None }
    }

    pub fn read(&mut self, text: &str, is_object: bool, keep_names: bool) -> Result<()> {
        self.learner.expect_format(|| text.starts_with('{'));
        let options = ParseOptions { keep_names, ..self.learner.event_options(is_object) };
        parse_event(text, &options, &mut self.event, &mut self.learner.warnings)?;
        self.finish_reading(text, is_object);
        Ok(())
    }

    /// As [`Session::read`] does with the JSON of an object.
    pub fn read_flat(&mut self, flat: FlatEvent) -> Result<()> {
        self.learner.expect_format(|| true);
        let options = ParseOptions { keep_names: false, ..self.learner.event_options(true) };
        read_flat_event(flat, &options, &mut self.event, &mut self.learner.warnings)?;
        self.json_is_object = Some(true);
        Ok(())
    }

    /// Reads an example for a linear model to score, so that an object and its JSON agree. Without
    /// `--chain_hash`, the model may know its strings as JSON joins them or as text chains them.
    pub fn read_to_score(&mut self, text: &str, is_object: bool, keep_names: bool) -> Result<()> {
        let config = self.learner.config();
        if config.is_bandit() || config.chain_hash || !text.starts_with('{') {
            return self.read(text, is_object, keep_names);
        }
        self.read(text, false, keep_names)?;
        let joined = self.count_known();
        self.read(text, true, keep_names)?;
        if self.count_known() > joined { Ok(()) } else { self.read(text, false, keep_names) }
    }

    fn count_known(&self) -> usize {
        let groups = self.event.examples().iter().flat_map(|line| line.groups());
        groups.flat_map(|it| &it.features).filter(|it| self.learner.knows(it.hash)).count()
    }

    /// Parses a packed example's text again with this learner's hashing, and keeps its labels.
    pub fn read_packed(&mut self, bytes: &[u8]) -> Result<()> {
        let (text, options, labels) = ParsedExample::unpack(bytes)?;
        let is_object = options.chain_hash;
        self.learner.expect_format(|| text.starts_with('{'));
        let ParseOptions { label, hash_seed, hash_all, chain_hash, hashes_as_json, .. } =
            self.learner.event_options(is_object);
        let is_set = |it: &Label| it.value.is_some() || it.choice.is_some() || !it.costs.is_empty();
        if options.label != label && labels.iter().any(is_set) {
            let message = "The example was parsed with another kind of label than this learner \
                takes. Pass its text instead.";
            return Err(Error::new(Code::WrongFormat, message));
        }
        let options = ParseOptions { hash_seed, hash_all, chain_hash, hashes_as_json, ..options };
        self.event = ParsedExample::reparse(text, &options, labels)?;
        self.finish_reading(text, is_object);
        Ok(())
    }

    fn finish_reading(&mut self, text: &str, is_object: bool) {
        self.json_is_object = text.starts_with('{').then_some(is_object);
        // The event is in no file, so its warnings should name no line.
        self.event.line = 0;
    }

    /// Labels the event with what came of the action at `index`.
    pub fn set_outcome(&mut self, index: usize, cost: f32, probability: f32) -> Result<()> {
        let skipped = usize::from(self.event.split_shared().0.is_some());
        let line = if self.learner.fixed_actions().is_some() { 0 } else { skipped + index };
        let refuse =
            || Error::new(Code::BadLabel, format!("The event has no action at index {index}."));
        let costs = &mut self.event.examples_mut().get_mut(line).ok_or_else(refuse)?.label.costs;
        costs.clear();
        costs.push(Cost { action: index as u32 + 1, cost: Some(cost), probability });
        Ok(())
    }

    /// Returns [`Learner::prediction`] from before learning.
    pub fn process(&mut self, learns: bool) -> Result<Vec<f32>> {
        let learns = learns && !self.learner.config.is_test_only;
        let has_label = self.learner.process(&self.event, learns)?.loss.is_some();
        if let Some(is_object) = self.json_is_object.filter(|_| learns && has_label) {
            self.learner.fix_string_hashing(is_object);
        }
        if learns && !has_label {
            self.learner.warnings.add(WarningCode::UnlabelledEvent, 0, || {
                "An event has no label, or no cost with a probability, and teaches nothing.".into()
            });
        }
        Ok(self.learner.prediction())
    }

    /// Learns what came of an app's event. With `imitates`, the app's own rule chose the action, and
    /// the bandit leans towards that rule.
    pub fn teach(
        &mut self,
        event: &str,
        index: usize,
        cost: f32,
        probability: f32,
        imitates: bool,
    ) -> Result<()> {
        self.read(event, true, false)?;
        self.set_outcome(index, cost, probability)?;
        self.process(true)?;
        if imitates {
            self.learner.policies.linear.imitate(&self.learner.terms, index);
        }
        Ok(())
    }

    /// Takes the only option that a bandit in use may be given anew.
    pub fn set_half_life(&mut self, options: &str) -> Result<()> {
        self.learner.config.set_half_life(BanditOptions::from_json(options)?.half_life)
    }

    pub fn audit(&mut self) -> Result<Vec<Audit>> {
        self.learner.audit(&self.event)
    }

    pub fn inspect(&self) -> Vec<WeightedFeature> {
        self.learner.inspect(&self.event)
    }
}
