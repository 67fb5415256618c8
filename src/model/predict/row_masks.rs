//! Which rows of a block go right at each of a model's splits, as one bit a row.

use wide::{bytemuck::cast_mut, u8x16};

use crate::sketch::{from_key, to_key};
use crate::tree::{BinSearch, Rule, STRIP};

/// The strips in a block of rows.
pub(crate) const STRIPS: usize = 8;

/// The most categories in a set that gets a mask. Walking the rows is faster than joining more.
const MAX_SET: usize = 256;

/// Codes from here up are not all floats.
const MAX_CODE: u32 = 1 << 24;

/// A block's values in one slot.
pub(crate) type Values = [[f32; STRIP]; STRIPS];

/// Each byte is a place in a strip, and its bits are the strips, from the lowest.
pub(crate) type Mask = u8x16;

/// The position of a mask with no rows.
pub(crate) const NO_ROWS: u32 = 0;

pub(crate) struct RowMasks {
    /// For each mask of a threshold, in rising order, its slot and that threshold. The first of each
    /// slot is not used, and gathers the rows that reach none.
    keys: Vec<u64>,
    /// Each slot with its thresholds, and how many masks it has.
    searches: Vec<(usize, BinSearch, usize)>,
    /// The masks that follow. Each has the rows that are in an odd number of these earlier ones.
    sets: Vec<Vec<u32>>,
}

fn key(slot: u32, threshold: f32) -> u64 {
    u64::from(slot) << 32 | u64::from(to_key(threshold))
}

/// A value goes right if it reaches an odd number of these. Missing ones that do are infinity.
fn edges(rule: &Rule) -> Vec<f32> {
    let codes = match rule {
        Rule::Below(threshold) => return vec![*threshold],
        Rule::Among(codes) => codes,
    };
    let mut edges = vec![f32::INFINITY];
    for &code in codes {
        if edges.pop_if(|end| *end == code as f32).is_none() {
            edges.push(code as f32);
        }
        edges.push((code + 1) as f32);
    }
    edges
}

impl RowMasks {
    pub fn suit(rule: &Rule) -> bool {
        match rule {
            Rule::Below(threshold) => !threshold.is_nan(),
            Rule::Among(codes) => codes.len() <= MAX_SET && codes.last() < Some(&MAX_CODE),
        }
    }

    /// For rules that [`RowMasks::suit`], each with its slot, which is above 0.
    #[inline(never)]
    pub fn new(rules: &[(u32, &Rule)]) -> Self {
        let mut keys = Vec::new();
        for &(slot, rule) in rules {
            keys.extend(edges(rule).into_iter().map(|edge| key(slot, edge)));
        }
        let slots = rules.iter().map(|it| it.0).max().unwrap_or(0);
        keys.extend((0..=slots).map(|slot| u64::from(slot) << 32));
        keys.sort_unstable();
        keys.dedup();
        let search = |own: &[u64]| {
            let thresholds: Vec<f32> = own[1..].iter().map(|&key| from_key(key as u32)).collect();
            ((own[0] >> 32) as usize, BinSearch::new(&thresholds), own.len())
        };
        let searches = keys.chunk_by(|a, b| a >> 32 == b >> 32).map(search).collect();
        Self { keys, searches, sets: Vec::new() }
    }

    /// The position of the mask of one of the rules that these were made for.
    pub fn position(&mut self, slot: u32, rule: &Rule) -> u32 {
        let find = |edge| self.keys.partition_point(|&it| it < key(slot, edge)) as u32;
        let parts: Vec<u32> = edges(rule).into_iter().map(find).collect();
        if let [only] = parts[..] {
            return only;
        }
        self.sets.push(parts);
        (self.keys.len() + self.sets.len() - 1) as u32
    }

    /// Of the rows in the first `strips` strips.
    #[inline(never)]
    pub fn of(&self, slots: &[Values], strips: usize) -> Vec<Mask> {
        let mut masks = vec![Mask::ZERO; self.keys.len() + self.sets.len()];
        let mut rest = &mut masks[..];
        for &(slot, ref search, count) in &self.searches {
            let own;
            (own, rest) = rest.split_at_mut(count);
            for (strip, values) in slots[slot][..strips].iter().enumerate().filter(|_| count > 1) {
                let ranks = search.ranks(values);
                for lane in 0..STRIP {
                    cast_mut::<_, [u8; STRIP]>(&mut own[ranks[lane] as usize])[lane] |= 1 << strip;
                }
            }
            // A row has reached every threshold up to its rank.
            let mut reached = Mask::ZERO;
            for mask in own.iter_mut().rev() {
                reached |= *mask;
                *mask = reached;
            }
        }
        for (parts, at) in self.sets.iter().zip(self.keys.len()..) {
            masks[at] = parts.iter().fold(Mask::ZERO, |odd, &part| odd ^ masks[part as usize]);
        }
        masks
    }
}
