//! The events of one chunk of a log, in buffers that the next chunk uses again.

use super::Event;

#[derive(Debug, Default)]
pub struct Batch {
    slots: Vec<Slot>,
    used: usize,
}

#[derive(Debug, Default)]
pub(super) struct Slot {
    pub event: Event,
    pub is_kept: bool,
    /// The source size of the largest event that it has held.
    max_bytes: usize,
}

impl Batch {
    /// In the order of the file.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.slots[..self.used].iter().filter(|slot| slot.is_kept).map(|slot| &slot.event)
    }

    pub fn events_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.slots[..self.used].iter_mut().filter(|slot| slot.is_kept).map(|slot| &mut slot.event)
    }

    pub(super) fn clear(&mut self) {
        self.used = 0;
    }

    /// Adds slots, which still hold what they held before.
    pub(super) fn extend(&mut self, count: usize) -> &mut [Slot] {
        let start = self.used;
        self.used += count;
        if self.slots.len() < self.used {
            self.slots.resize_with(self.used, Slot::default);
        }
        &mut self.slots[start..self.used]
    }
}

impl Slot {
    /// Gives back a rare large event's buffers, or in time every slot would grow to that size.
    pub fn fit(&mut self, bytes: usize) {
        if self.max_bytes > (16 * bytes).max(1 << 12) {
            *self = Self::default();
        }
        self.max_bytes = self.max_bytes.max(bytes);
    }
}
