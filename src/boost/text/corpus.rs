//! The common terms of a column, and which of them each of its texts has.

use std::sync::Arc;

use crate::base::compact::{SortShort, sort_rows};
use crate::base::parallel;
use crate::base::task::Pace;
use crate::boost::linear::{Basis, Block, Codes, TermKind};
use crate::model::features::terms::{GRAM_MARK, SEPARATOR, for_each_term, is_unspaced};
use crate::model::features::text::{TermWeights, length_scale, text_of};
use crate::model::{Encoding, Feature};
use crate::table::column::dictionary::Dictionary;
use crate::table::{Cell, Column, Values};

/// A word or a label in fewer rows may be someone's own, so no model keeps it.
pub const MIN_ROWS: u32 = 5;

/// Of one score, and of all the scores of a column.
const MAX_TERMS: usize = 40_000;
const MAX_WEIGHTS: usize = 120_000;

/// The vocabulary comes from about so many bytes. With more, words alone are enough.
const SAMPLE_BYTES: usize = 8 << 20;

const BYTES_PER_STEP: usize = 1 << 17;

/// A weight is stored as a whole number up to this.
const WEIGHT_STEPS: f32 = 255.0;

pub struct Corpus {
    /// Words, then pairs, then runs of letters.
    terms: Vec<String>,
    /// By term: how many texts have it, and what it counts for.
    frequencies: Vec<u32>,
    factors: Vec<f32>,
    /// By level, and last for a gap: its terms and their scale, which is 0 for a gap.
    texts: Arc<Vec<(Vec<u32>, f32)>>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    texts: u32,
    common_texts: u32,
    authors: u32,
    /// The latest that were counted, from 1.
    last_text: u32,
    last_author: u32,
}

pub fn labels_of(column: &Column) -> (&[u32], &[String]) {
    match &column.values {
        Values::Labels { codes, levels } => (codes, levels),
        _ => (&[], &[]),
    }
}

/// How many of some rows each level has.
pub fn level_counts(column: &Column, rows: &[u32]) -> Vec<u32> {
    let (codes, levels) = labels_of(column);
    let mut counts = vec![0; levels.len() + 1];
    rows.iter().for_each(|&row| counts[levels.len().min(codes[row as usize] as usize)] += 1);
    counts.pop();
    counts
}

/// The column as a category of the labels that at least `min_rows` of some rows have.
pub fn common_labels(column: &Column, rows: &[u32], min_rows: u32) -> Feature {
    let all = labels_of(column).1.iter().zip(level_counts(column, rows));
    let levels = all.filter(|it| it.1 >= min_rows).map(|it| it.0.clone()).collect();
    Feature { is_open: true, ..Feature::like(column, Encoding::Levels(levels)) }
}

#[derive(PartialEq, Clone, Copy)]
enum Kind {
    Word,
    Pair,
    Gram,
}

fn kind_of(term: &str) -> Kind {
    match term.contains(' ') {
        // Most words of Chinese and Japanese are pairs of characters.
        true if term.starts_with(is_unspaced) && term.ends_with(is_unspaced) => Kind::Word,
        true => Kind::Pair,
        false if term.len() > 1 && term.starts_with(GRAM_MARK) => Kind::Gram,
        false => Kind::Word,
    }
}

impl Corpus {
    /// `None` if no term is common. `authors` number each row's group, within which a word counts once.
    pub async fn new(
        column: &Column,
        rows: &[u32],
        authors: Option<&[u32]>,
        outputs: usize,
        pace: &Pace,
    ) -> Option<Self> {
        let ((codes, levels), counts) = (labels_of(column), level_counts(column, rows));
        let mut author_of: Vec<u32> = (0..levels.len() as u32).collect();
        for (&row, &author) in rows.iter().zip(authors.unwrap_or_default()) {
            author_of.get_mut(codes[row as usize] as usize).into_iter().for_each(|it| *it = author);
        }
        let mut used: Vec<u32> =
            (0..levels.len() as u32).filter(|&it| counts[it as usize] > 0).collect();
        sort_rows(&mut used, &author_of);
        let bytes: usize = used.iter().map(|&it| levels[it as usize].len()).sum();
        let (stride, has_grams) = (bytes.div_ceil(SAMPLE_BYTES).max(1), bytes <= SAMPLE_BYTES);
        pace.reserve("The words", if has_grams { 24.0 } else { 4.0 } * bytes as f64).await;
        let texts_per_step = (used.len() / bytes.div_ceil(BYTES_PER_STEP).max(1)).max(1);

        let (mut seen, mut tallies) = (Dictionary::default(), Vec::new());
        for (done, level) in used.iter().map(|&it| it as usize).step_by(stride).enumerate() {
            let (text, author) = (level as u32 + 1, author_of[level] + 1);
            for_each_term(&levels[level], has_grams, &mut |term, _| {
                let code = seen.intern(term);
                tallies.resize(seen.len(), Tally::default());
                tallies[code].count(text, author, counts[level]);
            });
            if done % texts_per_step == 0 {
                pace.pause(0, 1).await;
            }
        }
        // A common text is no one's own, so a word that two of them share gives nothing away.
        let is_common =
            |&at: &usize| tallies[at].authors >= MIN_ROWS || tallies[at].common_texts >= 2;
        let mut kept: Vec<usize> = (0..tallies.len()).filter(is_common).collect();
        kept.sort_short_by_key(|&at| u32::MAX - tallies[at].texts);
        kept.truncate((MAX_WEIGHTS / outputs).min(MAX_TERMS));
        kept.sort_short_by_key(|&at| kind_of(seen.text(at)) as usize);
        let terms: Vec<String> = kept.iter().map(|&at| seen.text(at).to_owned()).collect();
        terms.first()?;

        let mut vocabulary = Dictionary::default();
        terms.iter().for_each(|term| _ = vocabulary.intern(term));
        let mut texts = Vec::new();
        for levels in levels.chunks(texts_per_step) {
            texts.extend(parallel::map(levels.iter(), |text| read(text, &vocabulary, has_grams)));
            pace.pause(0, 1).await;
        }
        texts.push((Vec::new(), 0.0));
        let runs = terms.chunk_by(|a, b| kind_of(a) == kind_of(b));
        let groups: Vec<_> = runs.map(|run| (kind_of(&run[0]), run.len())).collect();
        let frequencies: Vec<u32> = kept.iter().map(|&at| tallies[at].texts).collect();
        let factors = factors(&texts, &counts, &frequencies, used.len().div_ceil(stride), &groups);
        Some(Self { terms, frequencies, factors, texts: Arc::new(texts) })
    }

    /// For rows with these codes in its column.
    pub fn block(&self, codes: impl Iterator<Item = u32>) -> Block {
        Block {
            codes: Codes::Wide(codes.map(|code| code.min(self.texts.len() as u32 - 1)).collect()),
            code_count: self.texts.len(),
            basis: Basis::Sparse(Arc::clone(&self.texts), self.factors.clone()),
            groups: vec![(TermKind::Term, self.terms.len())],
        }
    }

    pub fn is_gap(&self, code: u32) -> bool {
        self.texts.get(code as usize).is_none_or(|it| it.1 == 0.0)
    }

    /// A block's weights as a model keeps them.
    pub fn stored(&self, weights: &[f32]) -> TermWeights {
        let weights: Vec<f32> = weights.iter().zip(&self.factors).map(|(a, b)| a * b).collect();
        let unit = weights.iter().fold(0.0, |max: f32, it| max.max(it.abs())) / WEIGHT_STEPS;
        let steps = |at: usize| libm::roundf(weights[at] / unit) as i32;
        let mut order: Vec<usize> = (0..weights.len()).filter(|&at| steps(at) != 0).collect();
        let telling =
            |at: usize| i64::from(steps(at).pow(2)) * i64::from(self.frequencies[at].isqrt());
        order.sort_short_by_key(|&at| -telling(at));
        let terms = Vec::from_iter(order.iter().map(|&at| self.terms[at].as_str()));
        TermWeights(
            terms.join(SEPARATOR.encode_utf8(&mut [0])),
            order.into_iter().map(steps).collect(),
            unit,
        )
    }
}

impl Tally {
    fn count(&mut self, text: u32, author: u32, rows: u32) {
        if self.last_text != text {
            self.texts += 1;
            self.common_texts += u32::from(rows >= MIN_ROWS);
            self.authors += u32::from(self.last_author != author);
            (self.last_text, self.last_author) = (text, author);
        }
    }
}

fn read(text: &str, vocabulary: &Dictionary, has_grams: bool) -> (Vec<u32>, f32) {
    let Some(text) = text_of(Cell::Text(text)) else { return (Vec::new(), 0.0) };
    let mut terms = Vec::new();
    let words = for_each_term(&text, has_grams, &mut |term, _| {
        terms.extend(vocabulary.find(term).map(|code| code as u32));
    });
    terms.sort_unstable();
    terms.dedup();
    terms.shrink_to_fit();
    (terms, length_scale(words))
}

/// Inverse document frequencies, scaled so that a row's terms of each kind have a set length on average.
fn factors(
    texts: &[(Vec<u32>, f32)],
    counts: &[u32],
    frequencies: &[u32],
    documents: usize,
    groups: &[(Kind, usize)],
) -> Vec<f32> {
    let mut masses = vec![0.0; frequencies.len()];
    for ((terms, scale), &rows) in texts.iter().zip(counts) {
        terms
            .iter()
            .for_each(|&term| masses[term as usize] += f64::from(scale * scale * rows as f32));
    }
    let rows = f64::from(counts.iter().sum::<u32>());
    let rarity = |term: usize| 1.0 + libm::log(documents as f64 / f64::from(frequencies[term]));
    let mut factors = Vec::new();
    for &(kind, count) in groups {
        let span = factors.len()..factors.len() + count;
        let squares: f64 =
            span.clone().map(|term| masses[term] * rarity(term) * rarity(term)).sum();
        let size = match kind {
            Kind::Word => 1.0,
            Kind::Pair => 0.5,
            Kind::Gram => 2.5,
        };
        factors.extend(
            span.map(|term| (rarity(term) * (size * rows / squares.max(1.0)).sqrt()) as f32),
        );
    }
    factors
}
