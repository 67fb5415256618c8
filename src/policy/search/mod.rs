//! The tree that gives its rows the greatest sum of scores.
//!
//! For each root feature, rows join a histogram of every feature in the order of their bins. At each
//! of the root's thresholds, that histogram and its complement give the best split of either side.
//! So the best tree of depth 2 costs rows times features squared, with no factor for the bins.

pub(crate) mod budget;
pub(crate) mod find;
mod fitted;
pub(crate) mod grid;
pub(crate) mod grow;
mod judge;
mod options;
mod pricing;
pub(crate) mod prune;
mod within_budget;

use rayon::prelude::*;

use crate::base::task::Pace;
pub use options::FindOptions;

/// One feature's codes. They run to `missing`.
#[derive(Clone, Debug)]
pub struct Axis {
    /// For numbers, a split may follow each code below this.
    pub thresholds: u8,
    /// For a category, each code below this may stand against the rest. So may `missing`.
    pub levels: u8,
    pub missing: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    AtMost { code: u8, with_missing: bool },
    Is(u8),
}

impl Test {
    pub fn passes(self, code: u8, axis: &Axis) -> bool {
        match self {
            Self::AtMost { code: most, with_missing } => {
                if code == axis.missing {
                    with_missing
                } else {
                    code <= most
                }
            }
            Self::Is(level) => code == level,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Plan {
    Take(usize),
    /// A feature, its test, and the plans for the rows that pass and for the others.
    Ask(usize, Test, Box<[Plan; 2]>),
}

impl Plan {
    pub(super) fn ask(feature: usize, test: Test, sides: [Plan; 2]) -> Self {
        let [yes, no] = sides;
        if yes == no { yes } else { Self::Ask(feature, test, Box::new([yes, no])) }
    }

    pub fn action(&self, codes: &[u8], axes: &[Axis]) -> usize {
        match self {
            Self::Take(action) => *action,
            Self::Ask(feature, test, sides) => sides
                [usize::from(!test.passes(codes[*feature], &axes[*feature]))]
            .action(codes, axes),
        }
    }

    pub fn leaves(&self) -> usize {
        match self {
            Self::Take(_) => 1,
            Self::Ask(_, _, sides) => sides[0].leaves() + sides[1].leaves(),
        }
    }
}

type Scored = (f64, Plan);

/// The higher score, then the smaller tree, then the first.
fn better(first: Scored, second: Scored) -> Scored {
    if second.0 > first.0 || (second.0 == first.0 && second.1.leaves() < first.1.leaves()) {
        second
    } else {
        first
    }
}

pub struct Problem {
    pub axes: Vec<Axis>,
    /// Row by row.
    codes: Vec<u8>,
    /// For each row: each action's score, then a 1 that counts the row, padded to whole pairs.
    scores: Vec<[f64; 2]>,
    actions: usize,
    pairs: usize,
    /// Where each feature's slots start in a histogram, and where the last one's end.
    starts: Vec<usize>,
    min_rows: f64,
}

impl Problem {
    /// `codes` and `scores` are row by row.
    pub fn new(
        axes: Vec<Axis>,
        codes: Vec<u8>,
        scores: &[f64],
        actions: usize,
        min_leaf_size: usize,
    ) -> Self {
        // As whole numbers of at most 52 bits in all, the sums are exact and ties are real.
        let (_, exponent) = libm::frexp(
            scores.iter().fold(1e-300, |most: f64, it| most.max(it.abs()))
                * (scores.len() / actions) as f64,
        );
        let (scale, pairs) = (libm::ldexp(1.0, (51 - exponent).min(1000)), actions / 2 + 1);
        let mut padded = vec![[0.0; 2]; scores.len() / actions * pairs];
        for (padded, row) in padded.chunks_mut(pairs).zip(scores.chunks(actions)) {
            let rounded = row.iter().map(|score| (score * scale).round_ties_even()).chain([1.0]);
            padded
                .as_flattened_mut()
                .iter_mut()
                .zip(rounded)
                .for_each(|(slot, score)| *slot = score);
        }
        let mut starts = vec![0];
        axes.iter().for_each(|axis| {
            starts.push(starts[starts.len() - 1] + (usize::from(axis.missing) + 1) * pairs)
        });
        Self {
            axes,
            codes,
            scores: padded,
            actions,
            pairs,
            starts,
            min_rows: min_leaf_size.max(1) as f64,
        }
    }

    pub fn codes(&self, row: usize) -> &[u8] {
        &self.codes[row * self.axes.len()..][..self.axes.len()]
    }

    /// The best plan of each depth up to `depth`. Past 2, each split is the root of the best two levels.
    pub async fn best_by_depth(&self, rows: &[usize], depth: usize, pace: &Pace) -> Vec<Plan> {
        let mut whole = self.histogram();
        self.add(&mut whole, rows);
        let mut best = self.best_stump(&whole);
        let mut plans = vec![
            Plan::Take(self.best_action(&whole[whole.len() - self.pairs..]).1),
            best.1.clone(),
        ];
        let features: Vec<usize> = (0..self.axes.len()).filter(|_| depth >= 2).collect();
        for batch in features.chunks(rayon::current_num_threads()) {
            let found: Vec<_> =
                batch.par_iter().map(|&feature| self.best_under(feature, rows, &whole)).collect();
            best = found.into_iter().flatten().fold(best, better);
            pace.pause(batch[0], features.len() * (depth - 1)).await;
        }
        plans.push(best.1.clone());
        if let (Plan::Ask(feature, test, _), 3..) = (best.1, depth) {
            let (yes, no): (Vec<usize>, Vec<usize>) = rows
                .iter()
                .partition(|&&row| test.passes(self.codes(row)[feature], &self.axes[feature]));
            let pace = pace.stage("searching", 1.0 / (depth - 1) as f64, 1.0);
            let yes = Box::pin(self.best_by_depth(&yes, depth - 1, &pace.part(0, 2))).await;
            let no = Box::pin(self.best_by_depth(&no, depth - 1, &pace.part(1, 2))).await;
            plans.extend(
                yes.into_iter()
                    .zip(no)
                    .skip(2)
                    .map(|(yes, no)| Plan::ask(feature, test, [yes, no])),
            );
        }
        plans.resize(depth + 1, plans[plans.len() - 1].clone());
        plans
    }

    /// Its last slot is the total.
    fn histogram(&self) -> Vec<[f64; 2]> {
        vec![[0.0; 2]; self.starts[self.axes.len()] + self.pairs]
    }

    /// The search spends most of its time here. With a known width, a row's scores stay in registers.
    fn add(&self, histogram: &mut [[f64; 2]], rows: &[usize]) {
        match self.pairs {
            2 => self.add_pairs(2, histogram, rows),
            3 => self.add_pairs(3, histogram, rows),
            4 => self.add_pairs(4, histogram, rows),
            pairs => self.add_pairs(pairs, histogram, rows),
        }
    }

    #[inline(always)]
    fn add_pairs(&self, pairs: usize, histogram: &mut [[f64; 2]], rows: &[usize]) {
        let (slots, total) = histogram.split_at_mut(histogram.len() - pairs);
        for &row in rows {
            let scores = &self.scores[row * pairs..][..pairs];
            add_to(&mut total[..pairs], scores);
            for (start, &code) in self.starts.iter().zip(self.codes(row)) {
                add_to(&mut slots[start + usize::from(code) * pairs..][..pairs], scores);
            }
        }
    }

    fn count(&self, sums: &[[f64; 2]]) -> f64 {
        sums.as_flattened()[self.actions]
    }

    fn best_action(&self, sums: &[[f64; 2]]) -> (f64, usize) {
        best_of(sums.as_flattened()[..self.actions].iter().copied())
    }

    /// The best plan of at most one split for a histogram's rows.
    fn best_stump(&self, histogram: &[[f64; 2]]) -> Scored {
        let total = &histogram[histogram.len() - self.pairs..];
        let (mut score, action) = self.best_action(total);
        let mut split = None;
        let (mut below, mut with_missing) = (total.to_vec(), total.to_vec());
        for (feature, axis) in self.axes.iter().enumerate() {
            let slot = |code: u8| {
                &histogram[self.starts[feature] + usize::from(code) * self.pairs..][..self.pairs]
            };
            let mut enter = |test: Test, side: &[[f64; 2]]| {
                if self.count(side).min(self.count(total) - self.count(side)) >= self.min_rows {
                    let rest = total
                        .as_flattened()
                        .iter()
                        .zip(&side.as_flattened()[..self.actions])
                        .map(|(all, side)| all - side);
                    let (yes, no) = (self.best_action(side), best_of(rest));
                    if yes.0 + no.0 > score {
                        (score, split) = (yes.0 + no.0, Some((feature, test, [yes.1, no.1])));
                    }
                }
            };
            below.fill([0.0; 2]);
            for code in (0..axis.thresholds).filter(|&code| self.count(slot(code)) > 0.0) {
                add_to(&mut below, slot(code));
                enter(Test::AtMost { code, with_missing: false }, &below);
                if self.count(slot(axis.missing)) > 0.0 {
                    with_missing.copy_from_slice(&below);
                    add_to(&mut with_missing, slot(axis.missing));
                    enter(Test::AtMost { code, with_missing: true }, &with_missing);
                }
            }
            (0..axis.levels)
                .chain([axis.missing])
                .for_each(|code| enter(Test::Is(code), slot(code)));
        }
        (
            score,
            split.map_or(Plan::Take(action), |(feature, test, actions)| {
                Plan::ask(feature, test, actions.map(Plan::Take))
            }),
        )
    }

    /// The best plan of two levels whose root asks of this feature.
    fn best_under(&self, feature: usize, rows: &[usize], whole: &[[f64; 2]]) -> Option<Scored> {
        let axis = &self.axes[feature];
        let mut by_code = vec![Vec::new(); usize::from(axis.missing) + 1];
        rows.iter().for_each(|&row| by_code[usize::from(self.codes(row)[feature])].push(row));
        let (mut best, mut rest): (Option<Scored>, _) = (None, self.histogram());
        let mut enter = |test: Test, side: &[[f64; 2]]| {
            let passing = self.count(&side[side.len() - self.pairs..]);
            if passing.min(rows.len() as f64 - passing) >= self.min_rows {
                let pairs = rest
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(whole.as_flattened().iter().zip(side.as_flattened()));
                pairs.for_each(|(rest, (all, side))| *rest = all - side);
                let (yes, no) = (self.best_stump(side), self.best_stump(&rest));
                let found = (yes.0 + no.0, Plan::ask(feature, test, [yes.1, no.1]));
                best = best.take().into_iter().chain([found]).reduce(better);
            }
        };
        let (mut side, mut missing) = (self.histogram(), self.histogram());
        let gaps = &by_code[usize::from(axis.missing)];
        self.add(&mut missing, gaps);
        for (code, members) in (0..axis.thresholds.max(axis.levels))
            .zip(&by_code)
            .filter(|(_, members)| !members.is_empty())
        {
            if axis.levels > 0 {
                side.fill([0.0; 2]);
            }
            self.add(&mut side, members);
            enter(
                if axis.levels > 0 {
                    Test::Is(code)
                } else {
                    Test::AtMost { code, with_missing: false }
                },
                &side,
            );
            if axis.levels == 0 && !gaps.is_empty() {
                let mut both = missing.clone();
                add_to(&mut both, &side);
                enter(Test::AtMost { code, with_missing: true }, &both);
            }
        }
        enter(Test::Is(axis.missing), &missing);
        best
    }
}

#[inline(always)]
fn add_to(sums: &mut [[f64; 2]], terms: &[[f64; 2]]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = [sum[0] + term[0], sum[1] + term[1]]);
}

/// The first of the highest, with its position.
#[inline(always)]
pub(super) fn best_of(scores: impl Iterator<Item = f64>) -> (f64, usize) {
    scores.enumerate().fold(
        (f64::NEG_INFINITY, 0),
        |best, (at, score)| if score > best.0 { (score, at) } else { best },
    )
}
