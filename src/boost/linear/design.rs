//! A design matrix in blocks. In each, a row has a code, and a code has a row of the matrix.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{parallel, unrolled};
use crate::tree::BLOCK_ROWS;

/// Weights of one kind are expected to be of a like size.
#[derive(Clone, Copy, PartialEq)]
pub enum TermKind {
    Intercept,
    Line,
    Curve,
    Level,
    Term,
}

#[derive(Clone)]
pub enum Codes {
    Bytes(Vec<u8>),
    Wide(Vec<u32>),
}

#[derive(Clone)]
pub enum Basis {
    /// A weight for each code.
    Identity,
    /// For each weight, its value at each code.
    Dense(Vec<Vec<f32>>),
    /// For each code, the weights that it has and what they are all multiplied by. Then each weight's
    /// own factor.
    Sparse(Arc<Vec<(Vec<u32>, f32)>>, Vec<f32>),
}

#[derive(Clone)]
pub struct Block {
    pub codes: Codes,
    pub code_count: usize,
    pub basis: Basis,
    /// Its weights in runs, each of which has a penalty of its own.
    pub groups: Vec<(TermKind, usize)>,
}

pub struct Design {
    /// The first is the intercept.
    pub blocks: Vec<Block>,
    /// Where each block's weights begin, and where the last one's end.
    starts: Vec<usize>,
}

impl Block {
    pub fn len(&self) -> usize {
        self.groups.iter().map(|it| it.1).sum()
    }

    /// Each code's value under these weights.
    #[inline(never)]
    pub fn table(&self, weights: &[f32]) -> Vec<f32> {
        let mut table = vec![0.0; self.code_count.max(256)];
        match &self.basis {
            Basis::Identity => table[..weights.len()].copy_from_slice(weights),
            Basis::Dense(functions) => {
                for (function, weight) in functions.iter().zip(weights) {
                    table.iter_mut().zip(function).for_each(|(sum, it)| *sum += weight * it);
                }
            }
            Basis::Sparse(entries, factors) => {
                let weights: Vec<f32> = weights.iter().zip(factors).map(|(a, b)| a * b).collect();
                for (sum, (terms, scale)) in table.iter_mut().zip(entries.iter()) {
                    *sum = scale * sum_by(terms, |&term| weights[term as usize]);
                }
            }
        }
        table
    }

    /// Adds to each row from `start` on its code's value in a [`Block::table`].
    #[inline(never)]
    pub fn add(&self, table: &[f32], start: usize, sums: &mut [f32]) {
        match &self.codes {
            Codes::Bytes(codes) => {
                let table = &table[..256];
                let codes = &codes[start..][..sums.len()];
                unrolled::update(sums, codes, |sum, it| *sum += table[usize::from(it)]);
            }
            Codes::Wide(codes) => {
                sums.iter_mut()
                    .zip(&codes[start..])
                    .for_each(|(sum, &it)| *sum += table[it as usize]);
            }
        }
    }

    /// The sum of the first rows' values for each code.
    #[inline(never)]
    pub fn totals(&self, values: &[f32]) -> Vec<f32> {
        match &self.codes {
            Codes::Bytes(codes) => {
                // With few codes, additions to one sum would wait for each other.
                let mut lanes = [[0.0; 4]; 256];
                let mut add = |values: &[f32], codes: &[u8]| {
                    for ((lane, value), &code) in (0..4).zip(values).zip(codes) {
                        lanes[usize::from(code)][lane] += value;
                    }
                };
                let (fours, rest) = values.as_chunks::<4>();
                fours
                    .iter()
                    .zip(codes.as_chunks::<4>().0)
                    .for_each(|(four, codes)| add(four, codes));
                add(rest, &codes[4 * fours.len()..]);
                lanes[..self.code_count].iter().map(|it| it[0] + it[1] + it[2] + it[3]).collect()
            }
            Codes::Wide(codes) => {
                let mut totals = vec![0.0; self.code_count];
                values.iter().zip(codes).for_each(|(value, &code)| totals[code as usize] += value);
                totals
            }
        }
    }

    /// For each weight, the sum of the rows' values times its entries, or their squares.
    #[inline(never)]
    fn project(&self, values: &[f32], is_squared: bool) -> Vec<f32> {
        let (totals, power) =
            (self.totals(values), |it: f32| if is_squared { it * it } else { it });
        match &self.basis {
            Basis::Identity => totals,
            Basis::Dense(functions) if is_squared => {
                let of = |it: &Vec<f32>| it.iter().zip(&totals).map(|(a, b)| a * a * b).sum();
                functions.iter().map(of).collect()
            }
            Basis::Dense(functions) => functions.iter().map(|it| dot(it, &totals) as f32).collect(),
            Basis::Sparse(entries, factors) => {
                let mut sums = vec![0.0; factors.len()];
                for ((terms, scale), total) in entries.iter().zip(totals).filter(|it| it.1 != 0.0) {
                    let value = total * power(*scale);
                    terms.iter().for_each(|&term| sums[term as usize] += value);
                }
                sums.iter_mut().zip(factors).for_each(|(sum, &factor)| *sum *= power(factor));
                sums
            }
        }
    }
}

impl Design {
    pub fn new(rows: usize, others: impl Iterator<Item = Block>) -> Self {
        let (codes, groups) = (Codes::Bytes(vec![0; rows]), vec![(TermKind::Intercept, 1)]);
        let mut blocks = vec![Block { codes, code_count: 1, basis: Basis::Identity, groups }];
        blocks.extend(others);
        let mut starts = vec![0];
        blocks.iter().for_each(|block| starts.push(starts[starts.len() - 1] + block.len()));
        Self { blocks, starts }
    }

    /// How many weights there are for each output.
    pub fn len(&self) -> usize {
        self.starts[self.blocks.len()]
    }

    pub fn span(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    /// Each row's value under one output's weights.
    pub fn apply(&self, weights: &[f32], rows: usize) -> Vec<f32> {
        let table = |(at, block): (usize, &Block)| block.table(&weights[self.span(at)]);
        let tables: Vec<_> = self.blocks.iter().enumerate().map(table).collect();
        let mut sums = vec![0.0; rows];
        parallel::for_each(sums.chunks_mut(BLOCK_ROWS).enumerate(), |(chunk, sums)| {
            for (block, table) in self.blocks.iter().zip(&tables) {
                block.add(table, chunk * BLOCK_ROWS, sums);
            }
        });
        sums
    }

    /// The transpose of [`Design::apply`], or that of the matrix of squares.
    pub fn project(&self, values: &[f32], is_squared: bool) -> Vec<f32> {
        let of = |blocks: &[Block]| {
            Vec::from_iter(blocks.iter().map(|it| it.project(values, is_squared))).concat()
        };
        parallel::map(self.blocks.chunks(BLOCK_ROWS.div_ceil(values.len())), of).concat()
    }
}

#[inline(always)]
fn sum_by<T>(items: &[T], term: impl Fn(&T) -> f32) -> f32 {
    let ((fours, rest), mut lanes) = (items.as_chunks::<4>(), [0.0; 4]);
    for four in fours {
        lanes.iter_mut().zip(four).for_each(|(lane, item)| *lane += term(item));
    }
    rest.iter().fold(lanes[0] + lanes[1] + lanes[2] + lanes[3], |sum, item| sum + term(item))
}

/// In doubles, where the squares of a huge or a tiny target still fit.
#[inline(never)]
pub fn dot(a: &[f32], b: &[f32]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b[..a.len()].as_chunks::<4>());
    let mut lanes = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| lanes[lane] += f64::from(a[lane]) * f64::from(b[lane]));
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| f64::from(a) * f64::from(b));
    lanes.into_iter().chain(rest).sum()
}

#[inline(never)]
pub fn add_scaled(sums: &mut [f32], factor: f64, values: &[f32]) {
    let factor = factor as f32;
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
