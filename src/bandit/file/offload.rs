//! Taking the table of weights out of a learner that is idle, and putting it back.

use super::damaged;
use crate::bandit::Learner;
use crate::base::error::Result;

impl Learner {
    /// Frees the table and returns its learned slots. Only `restore_table` may be called next.
    pub fn offload_table(&mut self) -> Vec<u32> {
        let words = self.touched_records().flat_map(|(slot, weight, sum, scale)| {
            [slot, weight.to_bits(), sum.to_bits(), scale.to_bits()]
        });
        let words = words.collect();
        let linear = &mut self.policies.linear;
        (linear.weights, linear.states) = Default::default();
        words
    }

    pub fn restore_table(&mut self, words: &[u32]) -> Result<()> {
        let (records, []) = words.as_chunks() else { return Err(damaged("it is cut short")) };
        self.policies.linear.allocate(self.config.bits)?;
        records.iter().try_for_each(|&[slot, weight, sum, scale]| {
            self.restore((slot, f32::from_bits(weight), f32::from_bits(sum), f32::from_bits(scale)))
        })
    }
}
