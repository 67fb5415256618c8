//! Tells the comments and notes among and below a table's rows from its data.

use super::layout::Layout;
use super::records::Field;
use super::text::{is_comment, is_prose, is_value, is_word, opens_note};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Data,
    Comment,
    /// Left out wherever it is, and may start the footer.
    Note,
    /// Part of the footer, unless data follows.
    Doubtful,
}

pub(crate) struct HeldRow {
    /// Each with whether it was quoted.
    cells: Vec<(String, bool)>,
    pub line: usize,
    pub role: Role,
}

impl HeldRow {
    pub fn new(fields: &[Field], line: usize, role: Role) -> Self {
        let cells = fields.iter().map(|field| (field.to_trimmed(), field.is_quoted)).collect();
        Self { cells, line, role }
    }

    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        self.cells.iter().map(|(text, is_quoted)| Field::plain(text, *is_quoted))
    }
}

/// False only if a full row with this first cell, straight below data, is surely data too.
#[inline]
pub(crate) fn may_open(first: &str) -> bool {
    match first.as_bytes() {
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => false,
        [b'#' | b'%' | b'/' | b'-' | b'=' | b'_' | b'+' | b':', ..] => true,
        _ => opens_note(first),
    }
}

/// Whether the row has no word in a column of numbers or dates.
pub(crate) fn fits(fields: &[Field], layout: &Layout) -> bool {
    let is_misplaced = |(field, &has_values): (&Field, &bool)| {
        let text = field.raw_text();
        has_values && text.contains(char::is_alphabetic) && is_word(text) && !is_value(text)
    };
    !fields.iter().zip(&layout.has_values).any(is_misplaced)
}

/// The record has a cell that is not blank.
pub(crate) fn role(fields: &[Field], layout: &Layout, is_set_apart: bool, in_footer: bool) -> Role {
    let mut filled = fields.iter().map(Field::raw_text).filter(|cell| !cell.is_empty());
    let (opening, is_alone) = (filled.next().unwrap_or(""), filled.next().is_none());
    let is_full = (layout.names.len()..=layout.width).contains(&fields.len());
    if is_full && !is_alone && !is_set_apart && !in_footer && !may_open(opening) {
        return Role::Data;
    }
    let fits = fields.len() <= layout.width && fits(fields, layout);
    let has_value =
        |(field, &has_values): (&Field, &bool)| has_values && is_value(field.raw_text());
    let has_data = match layout.has_values.contains(&true) {
        true => fields.iter().zip(&layout.has_values).any(has_value),
        false => is_full && (!is_alone || layout.width == 1),
    };
    let is_like_data = fits && has_data;
    let is_hashed = opening.starts_with('#') && !is_full && (is_alone || !fits);
    if is_hashed || (is_comment(opening) && !is_like_data && (opening.len() > 1 || is_alone)) {
        return Role::Comment;
    }
    if opening.ends_with(':') && (is_set_apart || in_footer) && layout.width > 1 {
        return Role::Doubtful;
    }
    if is_like_data || (is_full && has_data && !in_footer && !is_set_apart) {
        return Role::Data;
    }
    let is_sentence = opening.split_whitespace().count() > layout.max_opening_words + 2;
    // Between spaces, a sentence is many cells.
    let is_text =
        is_prose(opening) || (!is_full && !fields.iter().any(|it| is_value(it.raw_text())));
    if opens_note(opening) && (opening.contains(' ') || is_set_apart || !is_full || !fits) {
        Role::Note
    } else if is_alone && is_prose(opening) && layout.width > 1 && (!fits || is_sentence) {
        if fits && is_full { Role::Doubtful } else { Role::Note }
    } else if in_footer || (is_set_apart && is_text && layout.width > 1) {
        Role::Doubtful
    } else {
        Role::Data
    }
}
