//! Finding the sets of rows, each named by one or two conditions, whose errors are largest.

use std::ops::Range;

use super::conditions::{Binned, Condition};
use crate::base::compact::SortShort;
use crate::base::task::Pace;

/// How many of the best single conditions are tried with a second.
const BEAM: usize = 8;
const MIN_ROWS: f64 = 20.0;
const MIN_SHARE: f64 = 0.005;
/// A second condition must raise the score by this factor, to be worth reading.
const MIN_IMPROVEMENT: f64 = 1.05;
/// Errors that are only surely larger, and not by much, are nothing to act on.
const MIN_RATIO: f64 = 1.2;

#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
}

#[derive(Clone)]
pub struct Candidate {
    /// Each is a column and a run of its bins.
    runs: Vec<(usize, Range<usize>)>,
    /// By how many standard errors its mean loss exceeds the other rows'.
    score: f64,
    /// The same under its own spread, if that is larger, as where a few rows make all its error.
    cautious_score: f64,
}

impl Sums {
    fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }

    fn of(loss: f64) -> Self {
        Self { count: 1.0, sum: loss, squares: loss * loss }
    }

    fn mean(self) -> f64 {
        self.sum / self.count
    }

    fn deviation(self) -> f64 {
        (self.squares / self.count - self.mean() * self.mean()).max(0.0).sqrt()
    }
}

impl Candidate {
    pub fn positions(&self, columns: &[Binned], count: usize) -> Vec<u32> {
        let holds = |&at: &u32| {
            self.runs
                .iter()
                .all(|(column, run)| run.contains(&columns[*column].bins[at as usize].into()))
        };
        (0..count as u32).filter(holds).collect()
    }

    pub fn condition(&self, columns: &[Binned]) -> Condition {
        let each = self.runs.iter().map(|(column, run)| columns[*column].condition(run.clone()));
        each.fold(Condition::default(), Condition::and)
    }
}

/// The best first. Each stands out by more than the best of so many would by chance.
pub async fn search(columns: &[Binned<'_>], losses: &[f64], pace: &Pace) -> Vec<Candidate> {
    let all = losses.iter().fold(Sums::default(), |sums, &loss| sums.plus(Sums::of(loss)));
    let mut tried = 0;
    let mut refine = |parent: &Candidate| {
        let (positions, mut found) = (parent.positions(columns, losses.len()), Vec::new());
        for (index, column) in
            columns.iter().enumerate().filter(|it| parent.runs.iter().all(|run| run.0 != it.0))
        {
            let mut by_bin = vec![Sums::default(); column.count()];
            for &at in &positions {
                let sums = &mut by_bin[usize::from(column.bins[at as usize])];
                *sums = sums.plus(Sums::of(losses[at as usize]));
            }
            for run in column.runs() {
                let own = by_bin[run.clone()].iter().copied().fold(Sums::default(), Sums::plus);
                if own.count < MIN_ROWS.max(MIN_SHARE * all.count) || own.count > 0.6 * all.count {
                    continue;
                }
                tried += 1;
                let excess = (own.mean() - all.mean())
                    * (own.count * all.count / (all.count - own.count)).sqrt();
                let (score, cautious_score) =
                    (excess / all.deviation(), excess / all.deviation().max(own.deviation()));
                if score > MIN_IMPROVEMENT * parent.score {
                    let runs = [&parent.runs[..], &[(index, run)]].concat();
                    let is_large = own.mean() >= MIN_RATIO * all.mean();
                    found.push(Candidate {
                        runs,
                        score,
                        cautious_score: if is_large { cautious_score } else { 0.0 },
                    });
                }
            }
        }
        found.sort_short_by(|a, b| b.score.total_cmp(&a.score));
        found
    };
    let mut found = refine(&Candidate { runs: Vec::new(), score: 0.0, cautious_score: 0.0 });
    // One column's runs are much alike, so each column leads with its best.
    let mut beam: Vec<Candidate> = Vec::new();
    for single in &found {
        if beam.len() < BEAM && beam.iter().all(|it| it.runs[0].0 != single.runs[0].0) {
            beam.push(single.clone());
        }
    }
    for parent in &beam {
        found.extend(refine(parent));
        pace.pause(0, 1).await;
    }
    // The pairs were chosen from among many more than were tried.
    let by_chance = (2.0 * libm::log(20.0 * f64::from(tried.max(1)))).sqrt();
    found.retain(|it| it.cautious_score > by_chance - 0.5 * f64::from(it.runs.len() == 1));
    found.sort_short_by(|a, b| b.score.total_cmp(&a.score));
    found
}
