//! The text cells of a converted file as they came, for writing its rows again unchanged.

/// One column's.
#[derive(Default)]
pub struct WrittenCells {
    text: String,
    /// Each text cell's row, and its end in `text`.
    ends: Vec<(usize, usize)>,
}

impl WrittenCells {
    pub fn push(&mut self, row: usize, cell: &str) {
        self.text.push_str(cell);
        self.ends.push((row, self.text.len()));
    }

    /// Nothing if that cell was no text.
    pub fn get(&self, row: usize) -> Option<&str> {
        let at = self.ends.binary_search_by_key(&row, |it| it.0).ok()?;
        Some(&self.text[at.checked_sub(1).map_or(0, |it| self.ends[it].1)..self.ends[at].1])
    }
}
