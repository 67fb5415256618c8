//! How far apart labels usually lie, in a way that a few freak values cannot change.

use serde::{Deserialize, Serialize};

/// The most labels at each end that may be passed over, and how many labels earn one of them.
const MAX_FREAKS: usize = 7;
const LABELS_PER_FREAK: u64 = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    count: u64,
    /// The least labels, and the negatives of the greatest, each in rising order.
    ends: [[f32; MAX_FREAKS + 1]; 2],
}

impl Span {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn add(&mut self, label: f32) {
        if self.is_empty() {
            self.ends = [[f32::INFINITY; _]; 2];
        }
        self.count = self.count.saturating_add(1);
        for (end, mut carried) in self.ends.iter_mut().zip([label, -label]) {
            for kept in end.iter_mut().skip_while(move |kept| **kept <= carried) {
                std::mem::swap(kept, &mut carried);
            }
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn width(&self) -> Option<f32> {
        self.bounds().map(|[low, high]| high - low)
    }

    /// `None` while all labels are equal. Where only the freaks differ, they count.
    pub fn bounds(&self) -> Option<[f32; 2]> {
        let freaks = (self.count / LABELS_PER_FREAK).min(MAX_FREAKS as u64) as usize;
        let mut bounds = (0..=freaks).rev().map(|rank| [self.ends[0][rank], -self.ends[1][rank]]);
        bounds.find(|[low, high]| high > low && (high - low).is_finite())
    }
}
