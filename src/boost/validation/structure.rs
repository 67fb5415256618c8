//! How a table's rows depend on each other, and the folds that respect it.

use super::{deal, hold_out};
use crate::base::compact::SortFloats;
use crate::base::random::{Draws, Purpose};
use crate::table::{Column, Values};

/// The rank of a missing value.
pub const UNRANKED: u32 = u32::MAX;

/// Under both a time and groups, one in this many of the groups that span a cut is scored after it.
const SPANNING_PARTS: u64 = 3;

/// A column's rows as numbers from 0: their group, or their rank in time.
#[derive(Clone, Debug)]
pub struct Keyed {
    pub column: String,
    pub keys: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Structure {
    pub groups: Vec<Keyed>,
    pub time: Option<Keyed>,
    /// Rows that are copies of each other have one number.
    pub copies: Option<Vec<u32>>,
    /// Rows whose group is blank, and could be any. They are on neither side of a split.
    pub unplaced: Option<Vec<bool>>,
}

/// Positions among the rows, in rising order.
#[derive(Clone, Debug, Default)]
pub struct Fold {
    pub train: Vec<u32>,
    pub test: Vec<u32>,
}

/// Folds that are made when asked for, as a thousand of them would not fit in memory.
pub struct Folds<'a> {
    count: usize,
    rule: Rule<'a>,
    unplaced: Option<&'a [bool]>,
}

enum Rule<'a> {
    /// Each row's fold under each grouping. A row is scored where all of them put it in the fold,
    /// and trains where none does.
    Dealt(Vec<Vec<usize>>),
    /// Fold `i` scores the times from `cuts[i]` to before `cuts[i + 1]`.
    Forward { times: &'a [u32], cuts: Vec<u32>, groupings: Vec<&'a [u32]>, draws: Draws },
}

/// What folds are balanced by.
#[derive(Clone, Copy)]
pub struct Strata<'a> {
    pub labels: &'a [f32],
    /// How many there are, if the labels are their indices.
    pub classes: Option<usize>,
    pub seed: i64,
}

/// A cell as a number that sorts as its column does, or NaN.
pub fn sort_key(column: &Column, row: usize) -> f64 {
    match &column.values {
        _ if column.dates.is_some() => column.moment(row),
        Values::Numbers(_) | Values::Sparse { .. } => column.ordered(row),
        Values::Labels { .. } if column.is_missing(row) => f64::NAN,
        Values::Labels { codes, .. } => codes[row].into(),
    }
}

/// The different values in rising order, and each value's position among them.
#[inline(never)]
pub fn dense_ranks(values: &[f64]) -> (Vec<f64>, Vec<u32>) {
    let mut levels: Vec<f64> = values.iter().copied().filter(|it| !it.is_nan()).collect();
    levels.sort_ascending();
    levels.dedup();
    let rank = |&value: &f64| match value.is_nan() {
        true => UNRANKED,
        false => levels.partition_point(|&level| level < value) as u32,
    };
    let ranks = values.iter().map(rank).collect();
    (levels, ranks)
}

pub fn pick<T: Copy>(values: &[T], positions: &[u32]) -> Vec<T> {
    positions.iter().map(|&at| values[at as usize]).collect()
}

impl Keyed {
    pub fn time(column: &Column, rows: &[u32]) -> Self {
        let values: Vec<f64> = rows.iter().map(|&row| sort_key(column, row as usize)).collect();
        Self { column: column.name.clone(), keys: dense_ranks(&values).1 }
    }

    /// A row with no value is a group by itself.
    pub fn groups(column: &Column, rows: &[u32]) -> Self {
        let mut keyed = Self::time(column, rows);
        let known = keyed.keys.iter().filter(|&&key| key != UNRANKED).max().map_or(0, |it| it + 1);
        let missing = keyed.keys.iter_mut().filter(|key| **key == UNRANKED);
        missing.zip(known..).for_each(|(key, own)| *key = own);
        keyed
    }

    /// How many groups or times there are.
    pub fn count(&self) -> usize {
        self.keys.iter().filter(|&&key| key != UNRANKED).max().map_or(0, |&max| max as usize + 1)
    }

    /// Whether each of its groups lies within one of the other's.
    pub fn is_within(&self, other: &Self) -> bool {
        let mut outer = vec![None; self.count()];
        (self.keys.iter().zip(&other.keys))
            .all(|(&own, &its)| *outer[own as usize].get_or_insert(its) == its)
    }
}

impl Structure {
    pub fn is_random(&self) -> bool {
        self.groups.is_empty() && self.time.is_none()
    }

    /// The structure of a random split, which still keeps copies together.
    pub fn randomised(&self) -> Self {
        Self { copies: self.copies.clone(), ..Self::default() }
    }

    /// Those that a split must keep whole. The others lie within them, as copies lie within groups.
    pub fn groupings(&self) -> Vec<&[u32]> {
        let is_outermost = |&(at, own): &(usize, &Keyed)| {
            let holds = |(other, its): (usize, &Keyed)| {
                (its.count(), other) < (own.count(), at) && own.is_within(its)
            };
            !self.groups.iter().enumerate().any(holds)
        };
        match &self.groups[..] {
            [] => self.copies.as_deref().into_iter().collect(),
            all => all.iter().enumerate().filter(is_outermost).map(|it| &it.1.keys[..]).collect(),
        }
    }

    /// The same for some of the rows.
    pub fn of_rows(&self, positions: &[u32]) -> Self {
        let narrow =
            |it: &Keyed| Keyed { column: it.column.clone(), keys: pick(&it.keys, positions) };
        Self {
            groups: self.groups.iter().map(narrow).collect(),
            time: self.time.as_ref().map(narrow),
            copies: self.copies.as_ref().map(|copies| pick(copies, positions)),
            unplaced: self.unplaced.as_ref().map(|rows| pick(rows, positions)),
        }
    }

    /// As scikit-learn's `StratifiedGroupKFold`, or under a time its `TimeSeriesSplit`, in which
    /// `warm_up` blocks of rows come before the first that is scored.
    pub fn folds(&self, strata: Strata, count: usize, warm_up: usize) -> Folds<'_> {
        let blocks = (count + warm_up) as f64;
        let shares = (warm_up..count + warm_up).map(|block| block as f64 / blocks);
        self.forward(shares, strata.seed).unwrap_or_else(|| {
            let Strata { labels, classes, seed } = strata;
            let each = |(groups, seed)| deal(labels, classes.is_some(), groups, count, seed);
            let dealt = self.groupings_or_rows().into_iter().zip(seed..).map(each).collect();
            Folds { count, rule: Rule::Dealt(dealt), unplaced: self.unplaced.as_deref() }
        })
    }

    /// One fold that scores about `share` of the rows.
    pub fn holdout(&self, strata: Strata, share: f64) -> Folds<'_> {
        self.forward([1.0 - share].into_iter(), strata.seed).unwrap_or_else(|| {
            let groupings = self.groupings_or_rows();
            let share = match groupings.len() {
                1 => share,
                crossed => libm::pow(share, 1.0 / crossed as f64),
            };
            let each = |(groups, seed)| {
                let marks = hold_out(strata.labels, strata.classes, groups, share, seed);
                marks.into_iter().map(|is_held| usize::from(!is_held)).collect()
            };
            let dealt = groupings.into_iter().zip(strata.seed..).map(each).collect();
            Folds { count: 1, rule: Rule::Dealt(dealt), unplaced: self.unplaced.as_deref() }
        })
    }

    /// About `share` of some rows: whole groups where there are many, and otherwise any rows.
    pub fn thin(&self, positions: &mut Vec<u32>, share: f64, seed: i64) {
        let draws = Draws::new(seed, Purpose::Thinning, 0);
        let groups = self.groups.iter().filter(|it| it.count() >= 1000).map(|it| &it.keys).next();
        let unit = |at: u32| groups.or(self.copies.as_ref()).map_or(at, |keys| keys[at as usize]);
        positions.retain(|&at| draws.uniform(unit(at) as usize) < share);
    }

    fn groupings_or_rows(&self) -> Vec<Option<&[u32]>> {
        let groupings: Vec<_> = self.groupings().into_iter().map(Some).collect();
        if groupings.is_empty() { vec![None] } else { groupings }
    }

    /// Rows with one time stay on one side, so there may be fewer folds than shares.
    fn forward(&self, shares: impl Iterator<Item = f64>, seed: i64) -> Option<Folds<'_>> {
        let times = &self.time.as_ref()?.keys;
        let mut sorted: Vec<u32> = times.iter().copied().filter(|&it| it != UNRANKED).collect();
        sorted.sort_unstable();
        let cut = |share: f64| {
            let at = ((share * sorted.len() as f64).round() as usize).min(sorted.len() - 1);
            sorted[at].max(sorted[0] + 1)
        };
        let mut cuts: Vec<u32> = shares.filter(|_| !sorted.is_empty()).map(cut).collect();
        cuts.dedup();
        let (count, draws) = (cuts.len(), Draws::new(seed, Purpose::Folds, 0));
        cuts.push(UNRANKED);
        Some(Folds {
            count,
            rule: Rule::Forward { times, cuts, groupings: self.groupings(), draws },
            unplaced: self.unplaced.as_deref(),
        })
    }
}

impl Folds<'_> {
    /// `keys` number each row's fold from 0.
    pub fn given(keys: &Keyed) -> Self {
        let dealt = keys.keys.iter().map(|&key| key as usize).collect();
        Self { count: keys.count(), rule: Rule::Dealt(vec![dealt]), unplaced: None }
    }

    /// Those that have rows on both sides.
    pub fn iter(&self) -> impl Iterator<Item = Fold> {
        let all = (0..self.count).map(|index| self.fold(index));
        all.filter(|fold| !fold.train.is_empty() && !fold.test.is_empty())
    }

    fn fold(&self, index: usize) -> Fold {
        let rows = |count: usize, is_in: &dyn Fn(usize) -> bool| -> Vec<u32> {
            let is_placed = |row: usize| self.unplaced.is_none_or(|it| !it[row]);
            (0..count as u32)
                .filter(|&row| is_in(row as usize) && is_placed(row as usize))
                .collect()
        };
        match &self.rule {
            Rule::Dealt(dealt) => Fold {
                train: rows(dealt[0].len(), &|row| dealt.iter().all(|it| it[row] != index)),
                test: rows(dealt[0].len(), &|row| dealt.iter().all(|it| it[row] == index)),
            },
            Rule::Forward { times, cuts, groupings, draws } => {
                let window = cuts[index]..cuts[index + 1];
                let is_earlier = |row: usize| times[row] < window.start || times[row] == UNRANKED;
                let mut fold = Fold {
                    train: rows(times.len(), &is_earlier),
                    test: rows(times.len(), &|row| window.contains(&times[row])),
                };
                for groups in groupings {
                    fold.separate(groups, index, *draws);
                }
                fold
            }
        }
    }
}

impl Fold {
    /// Puts each group that is on both sides on one. They take turns at being scored.
    fn separate(&mut self, groups: &[u32], turn: usize, draws: Draws) {
        let group = |row: u32| groups[row as usize] as usize;
        let mut trains = vec![false; groups.iter().max().map_or(0, |&max| max as usize + 1)];
        self.train.iter().for_each(|&row| trains[group(row)] = true);
        let has_turn = |group: usize| {
            (group as u64 + draws.bits(0) % SPANNING_PARTS) % SPANNING_PARTS
                == turn as u64 % SPANNING_PARTS
        };
        self.test.retain(|&row| !trains[group(row)] || has_turn(group(row)));
        self.test.iter().for_each(|&row| trains[group(row)] = false);
        self.train.retain(|&row| trains[group(row)]);
    }
}
