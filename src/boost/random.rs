//! Random numbers looked up by seed, purpose, tree and index. Having no state, they do not depend on
//! which thread asks, or when.

#[derive(Clone, Copy)]
pub enum Purpose {
    Holdout = 1,
    Rows = 2,
    Columns = 3,
}

#[derive(Clone, Copy)]
pub struct Draws(u64);

impl Draws {
    pub fn new(seed: i64, purpose: Purpose, tree: usize) -> Self {
        Self(Self(Self(seed.cast_unsigned()).bits(purpose as usize)).bits(tree))
    }

    /// Output number `index` of the SplitMix64 generator.
    #[inline(always)]
    pub fn bits(self, index: usize) -> u64 {
        let state = self.0.wrapping_add((index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// Uniform in [0, 1).
    #[inline(always)]
    pub fn uniform(self, index: usize) -> f64 {
        (self.bits(index) >> 11).cast_signed() as f64 / (1u64 << 53) as f64
    }

    /// Marks `share` of `count` items, rounding down, but at least one.
    pub fn choose(self, count: usize, share: f64) -> Vec<bool> {
        // The nudge keeps 0.29 of 100 from rounding down to 28.
        let mut wanted = ((count as f64 * share + 1e-9) as usize).max(1);
        let pick = |index| {
            let picked = self.uniform(index) * ((count - index) as f64) < wanted as f64;
            wanted -= usize::from(picked);
            picked
        };
        (0..count).map(pick).collect()
    }
}
