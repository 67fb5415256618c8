//! Finding splits by walking each column's values in order, for all open nodes at once.
//!
//! This is the exact method. It also serves sparse columns under the histogram method, with bins in
//! place of values: its time and memory follow the stored values, where histograms' follow the bins.

use super::partition::{RowPosition, Rows};
use super::route::Router;
use super::split::SplitEvaluator;
use super::{Branch, Cells, Cuts, Gradient, OpenNode, Rule, Split, Sums, TreeParams};
use crate::base::parallel;
use crate::sketch::{from_key, to_key};

pub struct SortedColumn {
    feature: usize,
    cells: Cells,
    /// The training rows that have a value, after that value or its bin, in rising order of both.
    entries: Vec<(f32, u32)>,
    /// If it is binned.
    cuts: Option<Cuts>,
    /// Whether to try sending missing values right. XGBoost's exact method does not always.
    scans_up: bool,
}

impl SortedColumn {
    pub(super) fn new(
        feature: usize,
        cells: Cells,
        training_rows: usize,
        cuts: Option<Cuts>,
    ) -> Self {
        let key = |(row, value): (u32, f32)| {
            let is_entry = (row as usize) < training_rows && !value.is_nan();
            is_entry.then(|| u64::from(to_key(value)) << 32 | u64::from(row))
        };
        let mut keys: Vec<u64> = match &cells {
            Cells::Dense(values) => (0..).zip(values.iter().copied()).filter_map(key).collect(),
            Cells::Sparse { rows, values } => {
                rows.iter().copied().zip(values.iter().copied()).filter_map(key).collect()
            }
        };
        keys.sort_unstable();
        let entry = |key: u64| {
            let value = from_key((key >> 32) as u32);
            (cuts.as_ref().map_or(value, |cuts| cuts.bin(value) as f32), key as u32)
        };
        let entries: Vec<(f32, u32)> = keys.into_iter().map(entry).collect();
        let varies = entries.first().map(|it| it.0) != entries.last().map(|it| it.0);
        let scans_up = cuts.is_some() || (varies && entries.len() < training_rows);
        Self { feature, cells, entries, cuts, scans_up }
    }

    /// The threshold that parts the entries up to `last` from those that the scan has yet to meet.
    fn threshold(&self, is_rising: bool, last: f32, next: Option<f32>) -> Option<f32> {
        let beyond = last.abs() + 1e-6;
        match (&self.cuts, next) {
            (Some(cuts), _) if is_rising => cuts.thresholds.get(last as usize).copied(),
            (Some(cuts), _) => Some(cuts.lower_edge(last as usize)),
            // Between neighbouring floats, the middle may round down to the lower one.
            (None, Some(next)) => Some(last.midpoint(next).max(last.min(next).next_up())),
            (None, None) if is_rising => {
                Some((last + beyond).min(f32::MAX)).filter(|&it| it > last)
            }
            (None, None) => Some((last - beyond).max(f32::MIN)),
        }
    }
}

pub struct SortedSearch {
    /// In rising order of feature.
    columns: Vec<SortedColumn>,
    positions: Vec<RowPosition>,
}

impl SortedSearch {
    pub fn new(columns: Vec<SortedColumn>) -> Self {
        Self { columns, positions: Vec::new() }
    }

    pub fn router<'a>(&'a self, branch: &'a Branch) -> Option<Router<'a>> {
        let position = self.columns.binary_search_by_key(&branch.feature, |it| it.feature).ok()?;
        Some(match &self.columns[position].cells {
            Cells::Dense(values) => Router::Values { values, branch },
            Cells::Sparse { rows, values } => Router::Stored { rows, values, branch },
        })
    }

    /// The best split of each open node on the `allowed` features, before gamma is applied.
    #[inline(never)]
    pub fn best_splits(
        &mut self,
        open: &[OpenNode],
        rows: &Rows,
        gradients: &[Gradient],
        params: &TreeParams,
        allowed: &[bool],
    ) -> Vec<Option<Split>> {
        let none = || vec![None; open.len()];
        if self.columns.is_empty() {
            return none();
        }
        rows.fill_positions(open, gradients, &mut self.positions);
        let share = self.columns.len().div_ceil(8 * rayon::current_num_threads());
        let found = parallel::map(self.columns.chunks(share), |columns| {
            let mut scan = Scan::new(open, params);
            for column in columns.iter().filter(|column| allowed[column.feature]) {
                scan.column(column, &self.positions);
            }
            scan.nodes.into_iter().map(|node| node.best).collect()
        });
        found.into_iter().fold(none(), Split::better_each)
    }
}

/// One node's progress along a column.
struct Walker<'a> {
    node: &'a OpenNode,
    evaluator: SplitEvaluator<'a>,
    passed: Sums,
    /// NaN before its first entry.
    last: f32,
    best: Option<Split>,
}

struct Scan<'a> {
    params: &'a TreeParams,
    nodes: Vec<Walker<'a>>,
    /// The nodes that the current walk has met.
    met: Vec<u32>,
    /// The column's entries that are in open nodes.
    entries_by_node: Vec<(f32, RowPosition)>,
}

impl<'a> Scan<'a> {
    fn new(open: &'a [OpenNode], params: &'a TreeParams) -> Self {
        let walker = |node| Walker {
            node,
            evaluator: SplitEvaluator::new(params, node),
            passed: Sums::default(),
            last: f32::NAN,
            best: None,
        };
        Self {
            params,
            nodes: open.iter().map(walker).collect(),
            met: Vec::new(),
            entries_by_node: Vec::new(),
        }
    }

    fn column(&mut self, column: &SortedColumn, positions: &[RowPosition]) {
        // Fetching scattered rows in a loop of its own lets many cache misses overlap.
        let mut entries_by_node = std::mem::take(&mut self.entries_by_node);
        entries_by_node.clear();
        entries_by_node
            .extend(column.entries.iter().map(|&(key, row)| (key, positions[row as usize])));
        if column.scans_up {
            self.walk::<true>(column, entries_by_node.iter());
        }
        self.walk::<false>(column, entries_by_node.iter().rev());
        self.entries_by_node = entries_by_node;
    }

    /// Rising, missing values go right. Falling, they go left.
    fn walk<'b, const RISING: bool>(
        &mut self,
        column: &SortedColumn,
        entries: impl Iterator<Item = &'b (f32, RowPosition)>,
    ) {
        let trend = self.params.trend(column.feature) * if RISING { 1 } else { -1 };
        for &(key, RowPosition { node, gradient }) in entries {
            let Some(walker) = self.nodes.get_mut(node as usize) else { continue };
            if walker.last.is_nan() {
                self.met.push(node);
            } else if walker.last != key {
                walker.enter(column, RISING, trend, Some(key));
            }
            walker.passed += gradient.into();
            walker.last = key;
        }
        for node in self.met.drain(..) {
            let walker = &mut self.nodes[node as usize];
            if column.threshold(RISING, walker.last, None).is_some() {
                walker.enter(column, RISING, trend, None);
            }
            (walker.passed, walker.last) = (Sums::default(), f32::NAN);
        }
    }
}

impl Walker<'_> {
    #[inline(always)]
    fn enter(&mut self, column: &SortedColumn, is_rising: bool, trend: i8, next: Option<f32>) {
        if self.node.allows(column.feature) && self.evaluator.enter(self.passed, trend) {
            self.best = column.threshold(is_rising, self.last, next).map(|threshold| Split {
                feature: column.feature,
                rule: Rule::Below(threshold),
                missing_left: !is_rising,
                gain: self.evaluator.gain,
                left: if is_rising { self.passed } else { self.evaluator.total - self.passed },
            });
        }
    }
}
