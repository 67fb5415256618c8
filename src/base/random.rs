//! Random numbers looked up by seed, purpose, tree and index. Having no state, they do not depend on
//! which thread asks, or when.

#[derive(Clone, Copy)]
pub enum Purpose {
    Holdout = 1,
    Rows = 2,
    Columns = 3,
    Levels = 4,
    Nodes = 5,
    Folds = 6,
    Advice = 7,
    Survey = 8,
    Copies = 9,
    Thinning = 10,
    Thresholds = 11,
    Trials = 12,
    Drift = 13,
    Ties = 14,
    Repeats = 15,
}

#[derive(Clone, Copy)]
pub struct Draws(u64);

impl Draws {
    pub fn new(seed: i64, purpose: Purpose, tree: usize) -> Self {
        Self(Self(Self(seed.cast_unsigned()).bits(purpose as usize)).bits(tree))
    }

    pub fn from_bits(state: u64) -> Self {
        Self(state)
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

    /// Draws of their own for one level or node.
    pub fn within(self, index: usize) -> Self {
        Self(self.bits(index))
    }

    /// Keeps `share` of the marked items, rounding down, but at least one.
    pub fn narrow(self, mut marks: Vec<bool>, share: f64) -> Vec<bool> {
        if share < 1.0 {
            let count = marks.iter().filter(|&&mark| mark).count();
            // The nudge keeps 0.29 of 100 from rounding down to 28.
            let mut wanted = ((count as f64 * share + 1e-9) as usize).max(1);
            for (index, mark) in marks.iter_mut().filter(|mark| **mark).enumerate() {
                *mark = self.uniform(index) * ((count - index) as f64) < wanted as f64;
                wanted -= usize::from(*mark);
            }
        }
        marks
    }
}
