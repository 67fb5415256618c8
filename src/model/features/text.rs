//! A text's score: the sum of its terms' weights, over about the root of its number of words.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::terms::{GRAM_MARK, SEPARATOR, for_each_term, spelling};
use crate::table::column::dictionary::Dictionary;
use crate::table::{Cell, is_missing_word};

/// The terms of one score between separators, the most telling first; each one's weight; and the
/// unit that the weights count in. Whole numbers add up to the same in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TermWeights(pub String, pub Vec<i32>, pub f32);

/// A word or a pair of words, and what it adds to the score of its column's text.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct WordEffect {
    pub column: String,
    /// In lower case and without accents.
    pub word: String,
    /// Above 0 if it speaks for a higher prediction, or for the class of `output`.
    pub value: f32,
    /// The margin that the score is for: with three classes or more, an index into `model.classes`.
    pub output: usize,
}

impl TermWeights {
    fn terms(&self) -> impl Iterator<Item = (&str, i32)> {
        self.0.split(SEPARATOR).zip(self.1.iter().copied())
    }

    pub fn is_valid(&self) -> bool {
        self.0.split_terminator(SEPARATOR).count() == self.1.len() && self.2.is_finite()
    }

    /// The words and pairs with their weights, the most telling first.
    pub fn words(&self) -> impl Iterator<Item = (String, f32)> {
        let words = self.terms().filter(|it| !it.0.starts_with(GRAM_MARK));
        words.map(|(term, weight)| (spelling(term), weight as f32 * self.2))
    }
}

/// All the scores of one column, which share the work of splitting its text.
#[derive(Default)]
pub struct TextScorer {
    terms: Dictionary,
    /// By term: the scores that it counts in, and its weight there.
    weights: Vec<Vec<(usize, i32)>>,
    units: Vec<f32>,
}

/// The few that are added keep a word of a short label from counting much more than one of a longer label.
pub fn length_scale(words: usize) -> f32 {
    1.0 / (words as f32 + 4.0).sqrt()
}

/// A cell's text, unless it is a gap.
pub fn text_of(cell: Cell<'_>) -> Option<std::borrow::Cow<'_, str>> {
    match cell {
        Cell::Text(text) if !is_missing_word(text) => Some(text.into()),
        Cell::Number(number) if !number.is_nan() => Some(number.to_string().into()),
        _ => None,
    }
}

impl TextScorer {
    pub fn add(&mut self, weights: &TermWeights) {
        for (term, weight) in weights.terms() {
            let code = self.terms.intern(term);
            self.weights.resize(self.terms.len(), Vec::new());
            self.weights[code].push((self.units.len(), weight));
        }
        self.units.push(weights.2);
    }

    pub fn scores(&self, cell: Cell) -> Vec<f32> {
        let mut sums = vec![0.0; self.units.len()];
        let scale = self.visit(cell, &mut |_, score, weight| sums[score] += f64::from(weight));
        let score =
            |(sum, unit): (&f64, &f32)| (*sum as f32 * unit * scale).clamp(f32::MIN, f32::MAX);
        sums.iter().zip(&self.units).map(score).collect()
    }

    /// What each word and pair adds to a score. A word's runs of letters count with it.
    pub fn effects(&self, cell: Cell, wanted: usize) -> Vec<(String, f32)> {
        let (mut words, mut sums) = (Dictionary::default(), Vec::new());
        let scale = self.visit(cell, &mut |word, score, weight| {
            if score == wanted {
                let code = words.intern(word);
                sums.resize(words.len(), 0.0);
                sums[code] += weight as f32;
            }
        });
        let effect = |(code, sum)| (spelling(words.text(code)), sum * self.units[wanted] * scale);
        sums.into_iter().enumerate().map(effect).collect()
    }

    /// Gives `add` each weight of each term once, after its word. Returns what they are scaled by,
    /// which is NaN for a gap.
    fn visit(&self, cell: Cell, add: &mut dyn FnMut(&str, usize, i32)) -> f32 {
        let Some(text) = text_of(cell) else { return f32::NAN };
        let mut counted = vec![0u32; self.terms.len().div_ceil(32)];
        length_scale(for_each_term(&text, true, &mut |term, word| {
            let Some(code) = self.terms.find(term) else { return };
            if counted[code / 32] >> (code % 32) & 1 == 0 {
                counted[code / 32] |= 1 << (code % 32);
                self.weights[code].iter().for_each(|&(score, weight)| add(word, score, weight));
            }
        }))
    }
}
