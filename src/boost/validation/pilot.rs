//! Small, quick models on a sample of rows. Their errors show what the other columns leave unexplained.

use super::dependence::{Dependence, Pair};
use super::{Fold, UNRANKED, dense_ranks, pick, sort_key};
use crate::base::compact::{SortFloats, SortShort};
use crate::base::error::Result;
use crate::boost::matrix::Matrix;
use crate::boost::problem::Problem;
use crate::model::Params;
use crate::table::ColumnType;

pub const SAMPLE_ROWS: usize = 3000;

/// Of many classes, only the commonest few are looked at.
const MAX_RESPONSES: usize = 3;

pub struct Pilot {
    /// Positions among the problem's examples, in rising order.
    pub positions: Vec<u32>,
    /// The target's rank, or whether it is each of some classes, with a mean of 0.
    pub responses: Vec<Vec<f32>>,
    /// The table's column of each of the matrix's.
    columns: Vec<usize>,
    matrix: Matrix,
}

impl Pilot {
    pub fn new(problem: &Problem, positions: Vec<u32>) -> Self {
        let labels = pick(&problem.labels, &positions);
        let responses = match problem.class_count() {
            None => vec![centred_ranks(&labels)],
            Some(classes) => {
                let mut sizes: Vec<(usize, usize)> = (0..classes).map(|class| (0, class)).collect();
                labels.iter().for_each(|&label| sizes[label as usize].0 += 1);
                sizes.sort_short_by(|a, b| b.cmp(a));
                let indicator = |&(size, class): &(usize, usize)| {
                    let share = size as f32 / labels.len() as f32;
                    labels.iter().map(|&it| f32::from(it as usize == class) - share).collect()
                };
                sizes.iter().take(MAX_RESPONSES.min(classes - 1)).map(indicator).collect()
            }
        };
        Self { positions, responses, columns: Vec::new(), matrix: Matrix::default() }
    }

    /// A column's values in the sample.
    pub fn read(&self, problem: &Problem, position: usize) -> Vec<f64> {
        let column = problem.input.whole_column(position);
        let value = |&at: &u32| sort_key(&column, problem.rows[at as usize] as usize);
        self.positions.iter().map(value).collect()
    }

    pub fn add_column(&mut self, problem: &Problem, position: usize, kind: ColumnType) {
        let (levels, ranks) = dense_ranks(&self.read(problem, position));
        let value = |rank: u32| if rank == UNRANKED { f32::NAN } else { rank as f32 };
        let levels = (kind == ColumnType::Category).then_some(levels.len());
        self.matrix.push(ranks.into_iter().map(value).collect(), levels);
        self.columns.push(position);
    }

    /// For each response, the error in each row that a fold scores, and 0 in the others.
    pub fn residuals(&self, folds: &[Fold], without: &[usize]) -> Result<Vec<Vec<f32>>> {
        let is_used = |feature: usize| !without.contains(&self.columns[feature]);
        let params = Params {
            rounds: 12,
            eta: 0.3,
            max_depth: 3,
            max_bin: 32,
            min_child_weight: 5.0,
            lambda: 5.0,
            cat_smoothing: 1.0,
            ..Params::default()
        };
        let of = |response: &Vec<f32>| {
            let mut residuals = vec![0.0; response.len()];
            for fold in folds {
                let fitted = self.matrix.boost(response, fold, &is_used, &params)?;
                for &row in &fold.test {
                    let margin = fitted.margin(|feature| self.matrix.value(feature, row));
                    residuals[row as usize] = response[row as usize] - margin;
                }
            }
            Ok(residuals)
        };
        self.responses.iter().map(of).collect()
    }

    /// How alike the pairs' rows are in the other columns, from about 0 for strangers to 1.
    pub fn similarity(&self, pairs: &[Pair], without: usize) -> f64 {
        let of = |(values, levels): (&[f32], Option<usize>)| {
            let is_same = |&&(a, b): &&Pair| values[a as usize] == values[b as usize];
            let Some(levels) = levels else {
                return Dependence::of(&[centred_ranks(values)], pairs, &[]).correlation;
            };
            let mut shares = vec![0.0; levels.max(1)];
            values.iter().for_each(|&code| shares[code as usize] += 1.0 / values.len() as f64);
            let by_chance: f64 = shares.iter().map(|share| share * share).sum();
            let same = pairs.iter().filter(is_same).count() as f64 / pairs.len().max(1) as f64;
            ((same - by_chance) / (1.0 - by_chance).max(1e-6)).max(0.0)
        };
        let each: Vec<f64> = self.others(without).map(of).collect();
        each.iter().sum::<f64>() / each.len().max(1) as f64
    }

    /// The values and the number of categories of every column but one.
    pub fn others(&self, without: usize) -> impl Iterator<Item = (&[f32], Option<usize>)> {
        let all = self.matrix.columns().zip(&self.columns);
        all.filter(move |(_, position)| **position != without).map(|(column, _)| column)
    }
}

/// From about -1/2 to 1/2, and 0 where missing. Ranks keep an outlier from deciding a test.
pub fn centred_ranks(values: &[f32]) -> Vec<f32> {
    let mut sorted: Vec<f32> = values.iter().copied().filter(|it| !it.is_nan()).collect();
    sorted.sort_ascending();
    let rank = |&value: &f32| {
        let below = sorted.partition_point(|&it| it < value);
        let through = sorted.partition_point(|&it| it <= value);
        if value.is_nan() {
            0.0
        } else {
            (below + through) as f32 / (2 * sorted.len()) as f32 - 0.5
        }
    };
    values.iter().map(rank).collect()
}
