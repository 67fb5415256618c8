//! VW's random numbers, so that bagging and sampling repeat its draws.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random(pub u64);

impl Random {
    /// For choosing actions. VW's first draws from a small state are all close to 0.
    pub fn scrambled(seed: u64) -> Self {
        let mix = |state: u64, _| {
            (state ^ state >> 31).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        Self((0..3).fold(seed, mix))
    }

    /// In [0, 1).
    pub fn uniform(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(0xEECE_66D5_DEEC_E66D).wrapping_add(2_147_483_647);
        (self.0 >> 25 & 0x7F_FFFF) as f32 / (1 << 23) as f32
    }

    /// A count with mean 1.
    pub fn poisson(&mut self) -> usize {
        let draw = f64::from(self.uniform());
        let (mut count, mut mass) = (0, 1.0 / std::f64::consts::E);
        let mut cumulative = mass;
        while cumulative < draw {
            count += 1;
            mass /= count as f64;
            cumulative += mass;
        }
        count
    }

    /// A position, drawn in proportion to `weights`. One of weight 0 is never drawn.
    pub fn pick(&mut self, weights: impl Iterator<Item = f32> + Clone) -> usize {
        let point = self.uniform() * weights.clone().sum::<f32>();
        let (mut sum, mut picked) = (0.0, 0);
        for (position, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
            (sum, picked) = (sum + weight, position);
            if sum > point {
                break;
            }
        }
        picked
    }
}
