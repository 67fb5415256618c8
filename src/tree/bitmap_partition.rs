//! Parting a node's rows by a bitmap, eight at a time, with no branch that depends on the data.

use wide::bytemuck::cast;
use wide::u8x16;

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
