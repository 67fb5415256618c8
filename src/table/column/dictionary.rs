//! Numbers the distinct texts of a column, in the order that they first come.

use std::ops::Range;

use crate::base::text::short_word;

const VACANT: u32 = u32::MAX;

/// The most bytes of a text that its key spells out.
const SHORT: usize = 7;

/// All texts share one buffer, so a new one costs no allocation of its own.
#[derive(Default)]
pub(crate) struct Dictionary {
    texts: String,
    ends: Vec<usize>,
    /// By code.
    keys: Vec<u64>,
    /// An open-addressed table of codes, at most half full. Its length is a power of two.
    slots: Vec<u32>,
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.texts.len()
    }

    #[inline]
    pub fn text(&self, code: usize) -> &str {
        let start = code.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.texts[start..self.ends[code]]
    }

    /// The code of `text`, which is the former length if it is new.
    #[inline]
    pub fn intern(&mut self, text: &str) -> usize {
        if self.len() * 2 >= self.slots.len() {
            self.grow();
        }
        let key = key(text.as_bytes());
        let slot = self.slot_for(text, key);
        if self.slots[slot] == VACANT {
            self.slots[slot] = self.len() as u32;
            self.keys.push(key);
            self.texts.push_str(text);
            self.ends.push(self.texts.len());
        }
        self.slots[slot] as usize
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        if self.slots.is_empty() {
            return None;
        }
        let code = self.slots[self.slot_for(text, key(text.as_bytes()))];
        (code != VACANT).then_some(code as usize)
    }

    /// The same for a part of `text`. What follows a short one lets it be read with no branch.
    #[inline(always)]
    pub fn find_within(&self, text: &str, part: Range<usize>) -> Option<usize> {
        let word = text.as_bytes().get(part.start..)?.first_chunk();
        let Some(&word) = word.filter(|_| part.len() <= SHORT && !self.slots.is_empty()) else {
            return self.find(&text[part]);
        };
        let bits = 8 * part.len();
        let key = u64::from_le_bytes(word) & ((1 << bits) - 1) | (part.len() as u64) << (8 * SHORT);
        let code = self.slots[self.slot_of(key, |code| self.keys[code] == key)];
        (code != VACANT).then_some(code as usize)
    }

    #[inline(always)]
    fn slot_for(&self, text: &str, key: u64) -> usize {
        self.slot_of(key, |code| {
            self.keys[code] == key && (text.len() <= SHORT || self.text(code) == text)
        })
    }

    #[inline(always)]
    fn slot_of(&self, key: u64, is_wanted: impl Fn(usize) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = mix(mix(key)) as usize & mask;
        while self.slots[slot] != VACANT && !is_wanted(self.slots[slot] as usize) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![VACANT; (self.slots.len() * 2).max(64)];
        for code in 0..self.len() {
            let slot = self.slot_of(self.keys[code], |_| false);
            self.slots[slot] = code as u32;
        }
    }
}

/// A short text itself with its length, or else a hash that is no short text's key. The standard
/// hasher takes longer over a short label than the rest of reading it does.
#[inline(always)]
fn key(bytes: &[u8]) -> u64 {
    let Some(last) = bytes.last_chunk() else {
        return short_word(bytes) | (bytes.len() as u64) << (8 * SHORT);
    };
    let words = bytes.as_chunks().0.iter().chain([last]);
    words.fold(bytes.len() as u64, |state, word| mix(state ^ u64::from_le_bytes(*word))) | 1 << 63
}

#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn texts_that_differ_in_one_byte_or_in_length_have_their_own_codes() {
        let mut texts = Vec::new();
        for length in 0..20 {
            texts.push("\0".repeat(length));
            texts.extend(
                (0..length).map(|at| "\0".repeat(at) + "a" + &"\0".repeat(length - 1 - at)),
            );
        }
        let mut dictionary = super::Dictionary::default();
        for (code, text) in texts.iter().enumerate().cycle().take(2 * texts.len()) {
            assert_eq!((dictionary.intern(text), dictionary.text(code)), (code, text.as_str()));
            assert_eq!(
                dictionary.find_within(&format!("b{text}bbbb"), 1..1 + text.len()),
                Some(code)
            );
        }
    }
}
