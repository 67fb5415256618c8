//! Parting a node's rows by a bitmap, eight at a time, with no branch that depends on the data.

use wide::bytemuck::{cast, cast_ref};
use wide::{u8x16, u16x8};

/// For each byte of marks, the shuffle that brings the marked ones of eight offsets to the front.
static TO_FRONT: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (marks, lane) = (at / 8, at % 8);
        let place = (marks & ((1 << lane) - 1) as usize).count_ones() as usize;
        if marks >> lane & 1 == 1 {
            shuffles[marks][2 * place] = 2 * lane as u8;
            shuffles[marks][2 * place + 1] = 2 * lane as u8 + 1;
        }
        at += 1;
    }
    shuffles
};

/// Sets a bit for each offset that `is_marked`.
#[inline(always)]
pub fn mark(offsets: &[u16], marks: &mut [u8], is_marked: impl Fn(usize) -> bool) {
    let byte = |eight: &[u16]| {
        let bits = eight.iter().zip(0..8).map(|(&it, bit)| u32::from(is_marked(it.into())) << bit);
        bits.fold(0, |byte, bit| byte | bit) as u8
    };
    let (eights, rest) = offsets.as_chunks::<8>();
    marks.iter_mut().zip(eights).for_each(|(mark, eight)| *mark = byte(eight));
    marks[eights.len()..].fill(byte(rest));
}

/// A bit for each of 256 codes.
pub struct CodeSet([u8x16; 2]);

impl CodeSet {
    pub fn new(members: &[bool]) -> Self {
        let mut halves = [0_u16; 16];
        for (half, sixteen) in halves.iter_mut().zip(members.as_chunks::<16>().0) {
            let bytes = u8x16::from_array(sixteen.map(u8::from));
            *half = (!bytes.simd_eq(u8x16::ZERO).to_bitmask() as u16).to_le();
        }
        Self(cast(halves))
    }

    /// As [`mark`], for the offsets whose codes are in the set. Shuffles look up sixteen at once.
    #[inline(never)]
    pub fn mark(&self, codes: &[u8], offsets: &[u16], marks: &mut [u8]) {
        const BITS: u8x16 =
            u8x16::from_array([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let (sixteens, rest) = offsets.as_chunks::<16>();
        let is_whole = offsets.len() == codes.len();
        let runs = marks.as_chunks_mut().0.iter_mut().zip(sixteens).zip(codes.as_chunks().0);
        for ((pair, sixteen), in_order) in runs {
            let mut own = *in_order;
            if !is_whole {
                (0..16).for_each(|lane| own[lane] = codes[usize::from(sixteen[lane])]);
            }
            let own = u8x16::from_array(own);
            let place = cast::<_, u8x16>(cast::<_, u16x8>(own) >> 3) & u8x16::splat(31);
            let byte = self.0[0].shuffle_zeroing(place)
                | self.0[1].shuffle_zeroing(place ^ u8x16::splat(16));
            let bit = BITS.shuffle_zeroing(own & u8x16::splat(7));
            *pair = ((byte & bit).simd_eq(bit).to_bitmask() as u16).to_le_bytes();
        }
        let bytes: &[u8; 32] = cast_ref(&self.0);
        let has = |offset: usize| bytes[usize::from(codes[offset] / 8)] >> (codes[offset] % 8) & 1;
        let last = rest.iter().rfold(0, |bits, &it| 2 * bits + u16::from(has(it.into())));
        marks[2 * sixteens.len()..].iter_mut().zip(last.to_le_bytes()).for_each(|(a, b)| *a = b);
    }
}

/// Packs the offsets whose marks are `keep` at the front, writes the others to `spill`, and counts
/// the former. Both keep their order.
#[inline(never)]
pub fn partition_by_marks(
    offsets: &mut [u16],
    spill: &mut [u16],
    marks: &[u8],
    keep: bool,
) -> usize {
    let flip = if keep { 0 } else { u8::MAX };
    let (mut kept, whole) = (0, offsets.len() / 8);
    for (index, &byte) in marks[..whole].iter().enumerate() {
        let (seen, byte) = (8 * index, byte ^ flip);
        let eight: u8x16 = cast(offsets.as_chunks::<8>().0[index]);
        let those = |marks: u8| -> [u16; 8] {
            cast(eight.shuffle_zeroing(u8x16::from_array(TO_FRONT[usize::from(marks)])))
        };
        // All eight lanes are written. The surplus lands on offsets that have been read already.
        offsets[kept..][..8].copy_from_slice(&those(byte));
        spill[seen - kept..][..8].copy_from_slice(&those(!byte));
        kept += byte.count_ones() as usize;
    }
    for index in 8 * whole..offsets.len() {
        let offset = offsets[index];
        (offsets[kept], spill[index - kept]) = (offset, offset);
        kept += usize::from((marks[whole] ^ flip) >> (index % 8) & 1);
    }
    kept
}
