//! Giving a classifier more classes, and keeping what it has learned of the others.

use crate::bandit::config::Config;
use crate::bandit::config::Task;
use crate::bandit::config::keys::{BITS, CSOAA};
use crate::bandit::learner::Learner;
use crate::bandit::linear::Linear;
use crate::base::error::Result;
use crate::base::options::bad_parameter;

/// The table doubles with the room for classes, up to 64 MB. Past that, more features share a slot.
const MAX_GROWN_BITS: u32 = 22;

impl Learner {
    pub fn set_classes(&mut self, count: usize) -> Result<()> {
        let old = &self.config;
        match old.task {
            Task::Classes(classes) if classes <= count => {}
            Task::Classes(classes) => {
                return Err(bad_parameter(format!(
                    "The model has {classes} classes, and cannot lose any."
                )));
            }
            _ => {
                return Err(bad_parameter("Only a model that was made with classes can gain one."));
            }
        }
        let (stride, new_stride) = (old.layout().0 as usize, count.next_power_of_two());
        let bits = (old.bits + (new_stride / stride).ilog2()).min(old.bits.max(MAX_GROWN_BITS));
        let mut settings = old.settings.clone();
        settings.remove(&[&CSOAA, &BITS]);
        settings.push_number(&CSOAA, count as f64);
        settings.push_number(&BITS, bits.into());
        let mut config = Config::new(settings, old.rules, false)?;
        config.hashes_as_json = old.hashes_as_json;

        let from = &mut self.policies.linear;
        let mut table = Linear::new(from.rule.clone(), bits, count)?;
        let moved = |slot: usize| (slot / stride * new_stride + slot % stride) & ((1 << bits) - 1);
        for (slot, (&weight, &state)) in from.weights.iter().zip(&from.states).enumerate() {
            if weight.abs() >= table.weights[moved(slot)].abs() {
                (table.weights[moved(slot)], table.states[moved(slot)]) = (weight, state);
            }
        }
        (from.weights, from.states) = (table.weights, table.states);
        from.totals.extend(&table.totals[from.totals.len()..]);
        self.policies.counts.resize(count, Default::default());
        for (slot, name) in std::mem::take(&mut self.names) {
            self.names.insert(moved(slot as usize) as u32, name);
        }
        let before = std::mem::replace(&mut self.config, config).models;
        // With no weights a class would cost 0, and be chosen before it has been learned.
        let linear = &mut self.policies.linear;
        let highest = linear.range[1] / linear.contraction as f32;
        if self.config.has_constant {
            let intercepts = self.intercepts();
            intercepts[before..]
                .iter()
                .for_each(|&slot| self.policies.linear.weights[slot] = highest);
        }
        Ok(())
    }
}
