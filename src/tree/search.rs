//! Finding the best split of each open node from histograms.

use super::bins::BinnedMatrix;
use super::categories::best_categories;
use super::histogram::{Histogram, Layout, SPAN, fill};
use super::partition::Rows;
use super::split::SplitEvaluator;
use super::thresholds::{best_threshold, random_threshold};
use super::{Gradient, OpenNode, Split, Sums, TreeParams};
use crate::base::parallel;
use crate::base::random::Draws;

/// Bytes of histograms to keep for subtraction. Past it, children are summed from their rows, which
/// is slower and gives the same bits.
pub(super) const KEPT_BYTES: usize = 192 << 20;

/// Bytes of histograms to fill at once.
const BATCH_BYTES: usize = 32 << 20;

/// Rows too few to be worth sharing one group of columns between threads.
const SMALLEST_PART: usize = 8192;

/// The most nodes that take turns at a tile. Their histograms fit the second cache beside it.
const MAX_TOGETHER: usize = 16;

/// With fewer rows in a block, bringing a node's sums back for each turn costs more than it saves.
const SMALLEST_TURN: usize = 256;

/// One histogram for each group of columns.
type NodeHistograms = Vec<Histogram>;

/// A node to sum from its rows, and the sibling that the parent's sums then give by subtraction.
struct Job {
    summed: (usize, NodeHistograms),
    derived: Option<(usize, NodeHistograms)>,
}

/// One group's part of a job.
struct Task<'a> {
    summed: (&'a OpenNode, &'a mut Histogram),
    derived: Option<(&'a OpenNode, &'a mut Histogram)>,
}

/// The best splits of a summed node and of its derived sibling.
type Pair = [Option<Split>; 2];

pub struct HistogramSearch {
    matrix: BinnedMatrix,
    params: TreeParams,
    /// Whether the current tree may split on each feature.
    allowed: Vec<bool>,
    /// The current tree's, for random thresholds.
    draws: Draws,
    /// By node, the histograms of those whose children may open next.
    kept: Vec<Option<NodeHistograms>>,
    kept_bytes: usize,
    spare: Vec<NodeHistograms>,
    node_bytes: usize,
}

impl HistogramSearch {
    pub fn new(matrix: BinnedMatrix, params: TreeParams) -> Self {
        let slots: usize = layouts(&matrix).map(|layout| layout.len()).sum();
        let node_bytes = slots.max(1) * size_of::<Sums>();
        let (allowed, kept, kept_bytes, spare) = Default::default();
        Self {
            matrix,
            params,
            allowed,
            draws: Draws::from_bits(0),
            kept,
            kept_bytes,
            spare,
            node_bytes,
        }
    }

    pub fn matrix(&self) -> &BinnedMatrix {
        &self.matrix
    }

    pub fn allowed(&self) -> &[bool] {
        &self.allowed
    }

    /// `allowed` says for each feature whether the new tree may split on it.
    pub fn start_tree(&mut self, allowed: Vec<bool>, draws: Draws) {
        (self.allowed, self.draws) = (allowed, draws);
        (0..self.kept.len()).for_each(|node| self.close(node));
    }

    /// The best split of each open node on this matrix's columns, before gamma is applied.
    /// Siblings that are next to each other in `open` cost only the lighter one's rows.
    pub fn best_splits(
        &mut self,
        open: &[OpenNode],
        rows: &mut Rows,
        gradients: &[Gradient],
    ) -> Vec<Option<Split>> {
        if self.matrix.columns.is_empty() {
            return vec![None; open.len()];
        }
        let batch = (BATCH_BYTES / self.node_bytes).max(1) * 2;
        let mut splits = Vec::new();
        for open in open.chunks(batch) {
            splits.append(&mut self.search_batch(open, rows, gradients));
        }
        splits
    }

    #[inline(never)]
    fn search_batch(
        &mut self,
        open: &[OpenNode],
        rows: &mut Rows,
        gradients: &[Gradient],
    ) -> Vec<Option<Split>> {
        let mut jobs = self.plan(open);
        let summed: Vec<usize> = jobs.iter().map(|job| open[job.summed.0].id).collect();
        // The root's gradients were lined up when its rows were chosen.
        if summed != [0] {
            rows.gather(&summed, gradients);
        }
        let found = self.run(&mut jobs, open, rows);

        let mut splits = vec![None; open.len()];
        for (job, found) in jobs.into_iter().zip(found) {
            let nodes = std::iter::once(job.summed).chain(job.derived);
            for ((index, histograms), split) in nodes.zip(found) {
                splits[index] = split;
                let OpenNode { id, depth, .. } = open[index];
                if self.kept_bytes < KEPT_BYTES && depth + 1 < self.params.max_depth {
                    self.kept.resize_with(self.kept.len().max(id + 1), || None);
                    self.kept[id] = Some(histograms);
                    self.kept_bytes += self.node_bytes;
                } else {
                    self.spare.push(histograms);
                }
            }
        }
        splits
    }

    /// Frees the histograms of a node that stays a leaf.
    pub fn close(&mut self, node: usize) {
        let unused = self.take(node);
        self.spare.extend(unused);
    }

    fn take(&mut self, node: usize) -> Option<NodeHistograms> {
        self.kept.get_mut(node)?.take().inspect(|_| self.kept_bytes -= self.node_bytes)
    }

    #[inline(never)]
    fn plan(&mut self, open: &[OpenNode]) -> Vec<Job> {
        let mut jobs = Vec::new();
        let mut index = 0;
        while let Some(node) = open.get(index) {
            let sibling = open.get(index + 1).filter(|next| next.parent == node.parent);
            let parent = node.parent.and_then(|parent| self.take(parent));
            let (summed, derived) = match (sibling, parent) {
                (Some(sibling), Some(parent)) if sibling.rows < node.rows => {
                    (index + 1, Some((index, parent)))
                }
                (Some(_), Some(parent)) => (index, Some((index + 1, parent))),
                (_, unused) => {
                    self.spare.extend(unused);
                    (index, None)
                }
            };
            index += 1 + usize::from(derived.is_some());
            let fresh = || layouts(&self.matrix).map(Histogram::new).collect();
            jobs.push(Job { summed: (summed, self.spare.pop().unwrap_or_else(fresh)), derived });
        }
        jobs
    }

    /// Each job's best splits. Work goes group by group, so that a tile stays in the cache.
    #[inline(never)]
    fn run(&self, jobs: &mut [Job], open: &[OpenNode], rows: &Rows) -> Vec<Pair> {
        let (count, groups) = (jobs.len(), self.matrix.groups.len());
        let summed_rows: usize = jobs.iter().map(|job| open[job.summed.0].rows).sum();
        // Each thread should get about two parts: of the jobs if they are many, or else of the rows.
        let parts = match rayon::current_num_threads() {
            1 => 1,
            threads => (2 * threads).div_ceil(groups),
        };
        let part_rows =
            if parts > 1 { (summed_rows / parts).max(SMALLEST_PART) } else { usize::MAX };
        let blocks = rows.blocks.len();
        let take_turns = blocks > SPAN && summed_rows >= SMALLEST_TURN * blocks * count;
        let together = if take_turns { (count / parts).clamp(1, MAX_TOGETHER) } else { 1 };

        let mut tasks: Vec<Vec<Task>> = (0..groups).map(|_| Vec::with_capacity(count)).collect();
        for Job { summed: (index, histograms), derived } in jobs {
            let mut derived = derived.iter_mut().flat_map(|(index, histograms)| {
                let sibling = &open[*index];
                histograms.iter_mut().map(move |histogram| (sibling, histogram))
            });
            for (tasks, histogram) in tasks.iter_mut().zip(histograms) {
                tasks.push(Task { summed: (&open[*index], histogram), derived: derived.next() });
            }
        }
        let shares: Vec<_> = layouts(&self.matrix)
            .zip(&mut tasks)
            .filter(|(layout, _)| layout.group.columns.iter().any(|&at| self.allows(at)))
            .flat_map(|(layout, tasks)| tasks.chunks_mut(together).map(move |it| (layout, it)))
            .collect();
        let found: Vec<Vec<Pair>> = parallel::map(shares.into_iter(), |(layout, tasks)| {
            self.run_share(layout, tasks, rows, part_rows)
        });

        let mut best = vec![[None, None]; count];
        for (job, pair) in (0..count).cycle().zip(found.into_iter().flatten()) {
            for (best, split) in best[job].iter_mut().zip(pair) {
                *best = Split::better(best.take(), split);
            }
        }
        best
    }

    /// Fills, subtracts and scans while the sums are still in the cache.
    fn run_share(
        &self,
        layout: Layout,
        tasks: &mut [Task],
        rows: &Rows,
        part_rows: usize,
    ) -> Vec<Pair> {
        let parts = tasks.iter().map(|task| task.summed.0.rows).sum::<usize>() / part_rows;
        let mut targets: Vec<_> =
            tasks.iter_mut().map(|Task { summed, .. }| (summed.0.id, &mut *summed.1)).collect();
        fill(layout, &mut targets, &rows.blocks, parts);
        let search = |Task { summed: (node, summed), derived }: &mut Task| {
            let first = self.scan(layout, summed, node);
            let second = derived.as_mut().and_then(|(sibling, histogram)| {
                histogram.subtract(layout, summed);
                self.scan(layout, histogram, sibling)
            });
            [first, second]
        };
        tasks.iter_mut().map(search).collect()
    }

    fn allows(&self, position: usize) -> bool {
        self.allowed[self.matrix.columns[position].feature]
    }

    fn scan(&self, layout: Layout, histogram: &Histogram, node: &OpenNode) -> Option<Split> {
        let mut evaluator = SplitEvaluator::new(&self.params, node);
        let mut order = Vec::new();
        let mut best = None;
        for (&position, slots) in layout.group.columns.iter().zip(layout.slots()) {
            let column = &self.matrix.columns[position];
            if !self.allows(position) || !node.allows(column.feature) {
                continue;
            }
            let (bins, missing) = histogram.sums()[slots].split_at(column.bins);
            let missing = missing.first().copied().unwrap_or_default();
            let leader = match &column.cuts {
                Some(cuts) if self.params.extra_trees => {
                    let draw = self.draws.within(node.id).uniform(column.feature);
                    random_threshold(&mut evaluator, column.feature, cuts, (bins, missing), draw)
                }
                Some(cuts) => best_threshold(&mut evaluator, column.feature, cuts, bins, missing),
                None => best_categories(
                    &mut evaluator,
                    column.feature,
                    bins,
                    missing,
                    node.noise,
                    &mut order,
                ),
            };
            best = leader.or(best);
        }
        best
    }
}

fn layouts(matrix: &BinnedMatrix) -> impl Iterator<Item = Layout<'_>> {
    matrix.groups.iter().map(move |group| Layout { matrix, group })
}
