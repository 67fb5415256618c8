//! Numbers the distinct texts of a column, in the order that they first come.

const VACANT: u32 = u32::MAX;

/// All texts share one buffer, so a new one costs no allocation of its own.
#[derive(Default)]
pub(super) struct Dictionary {
    texts: String,
    ends: Vec<usize>,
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
        let slot = self.slot_of(text);
        if self.slots[slot] == VACANT {
            self.slots[slot] = self.len() as u32;
            self.texts.push_str(text);
            self.ends.push(self.texts.len());
        }
        self.slots[slot] as usize
    }

    #[inline]
    fn slot_of(&self, text: &str) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = hash(text.as_bytes()) & mask;
        while self.slots[slot] != VACANT && self.text(self.slots[slot] as usize) != text {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![VACANT; (self.slots.len() * 2).max(16)];
        for code in 0..self.len() {
            let slot = self.slot_of(self.text(code));
            self.slots[slot] = code as u32;
        }
    }
}

/// The standard hasher takes longer over a short label than the rest of reading it does.
#[inline]
fn hash(bytes: &[u8]) -> usize {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 32)
    };
    let (words, tail) = bytes.as_chunks::<8>();
    let state = words.iter().fold(0, |state, word| mix(state, u64::from_le_bytes(*word)));
    let tail = tail.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
    mix(mix(state, tail), 0) as usize
}
