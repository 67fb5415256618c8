//! Path-dependent TreeSHAP, exactly, in two passes over a tree's nodes.
//!
//! On the way to a leaf, let each feature have the share `z` of cover that its splits let through,
//! and `o` = 1 if the row passes them all, else 0. The Shapley weights are Beta integrals, so the
//! leaf's value `v` gives feature `i` the integral over t in 0..1 of
//!
//! `v * (o[i] - z[i]) * product of f[j] for j != i`, where `f = z * (1 - t) + o * t`.
//!
//! That is a polynomial, which a few quadrature points integrate exactly. One pass carries the
//! product of all `f` down to the leaves, and another carries their sums up. Where a feature splits
//! again, its edge adds the new `(o - z) / f` and takes the earlier one away.

use super::quadrature::gauss_legendre;
use crate::tree::Tree;

const LANES: usize = 4;

/// A polynomial's values at some of the points.
type Lanes = [f64; LANES];

/// How the row stands with an edge's feature after it.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Passes,
    FailsHere,
    FailedBefore,
}

/// The edge into a node, by [`Standing`].
#[derive(Clone, Copy, Default)]
struct Edge {
    /// The new `f` over the earlier one.
    growth: [Lanes; 3],
    /// The change in `(o - z) / f`, times the points' weights.
    credit: [Lanes; 3],
}

/// What does not depend on the row.
pub struct Shape {
    /// For each node, the nearest one above it whose edge has the same feature, or else the root.
    earlier: Vec<usize>,
    /// For each node, its edge's share of cover, and that times the earlier ones'.
    shares: Vec<(f64, f64)>,
    /// The most different features on one path.
    degree: usize,
}

impl Shape {
    pub fn new(tree: &Tree) -> Self {
        let count = tree.nodes.len();
        let (mut earlier, mut shares) = (vec![0; count], vec![(1.0, 1.0); count]);
        // Each node's parent, its edge's feature, and how many different ones lead to it.
        let mut above = vec![(0, usize::MAX, 0); count];
        for (id, branch) in tree.branches() {
            let mut same = id;
            while same != 0 && above[same].1 != branch.feature {
                same = above[same].0;
            }
            let left_share = tree.left_share(branch);
            for (child, share) in [(branch.left, left_share), (branch.left + 1, 1.0 - left_share)] {
                above[child] = (id, branch.feature, above[id].2 + usize::from(same == 0));
                (earlier[child], shares[child]) = (same, (share, share * shares[same].1));
            }
        }
        Self { earlier, shares, degree: above.iter().map(|it| it.2).max().unwrap_or(0) }
    }

    /// How many passes a row takes.
    pub fn passes(&self) -> usize {
        self.degree.div_ceil(2 * LANES)
    }
}

/// Scratch space, and the points for each number of passes.
#[derive(Default)]
pub struct Shapley {
    points: Vec<Vec<(f64, f64)>>,
    edges: Vec<Edge>,
    standings: Vec<Standing>,
    products: Vec<Lanes>,
}

impl Shapley {
    /// Adds one tree's part for some rows. `features` are feature by feature, and `sums` row by row.
    pub fn add(
        &mut self,
        tree: &Tree,
        shape: &Shape,
        features: &[f32],
        sums: &mut [f64],
        rows: usize,
    ) {
        let (passes, width) = (shape.passes(), sums.len() / rows);
        while self.points.len() <= passes {
            self.points.push(gauss_legendre(self.points.len() * LANES));
        }
        self.standings.resize(tree.nodes.len(), Standing::Passes);
        self.products.resize(tree.nodes.len(), [1.0; LANES]);
        for batches in 0..passes {
            self.weigh_edges(shape, passes, batches);
            for (row, sums) in sums.chunks_mut(width).enumerate() {
                self.pass(tree, shape, |feature| features[feature * rows + row], sums);
            }
        }
    }

    fn weigh_edges(&mut self, shape: &Shape, passes: usize, batches: usize) {
        let points = &self.points[passes][batches * LANES..][..LANES];
        let edge = |(&earlier, &(share, z)): (&usize, &(f64, f64))| {
            let (mut edge, z_before) = (Edge::default(), shape.shares[earlier].1);
            for (lane, &(t, weight)) in points.iter().enumerate() {
                let (f, f_before) = (z * (1.0 - t) + t, z_before * (1.0 - t) + t);
                let before = (1.0 - z_before) / f_before;
                let growth = [f / f_before, z * (1.0 - t) / f_before, share];
                let credit = [(1.0 - z) / f - before, -1.0 / (1.0 - t) - before, 0.0];
                for standing in 0..3 {
                    edge.growth[standing][lane] = growth[standing];
                    edge.credit[standing][lane] = credit[standing] * weight;
                }
            }
            edge
        };
        self.edges.clear();
        self.edges.extend(shape.earlier.iter().zip(&shape.shares).map(edge));
    }

    #[inline]
    fn pass(
        &mut self,
        tree: &Tree,
        shape: &Shape,
        value_of: impl Fn(usize) -> f32,
        sums: &mut [f64],
    ) {
        let Self { edges, standings, products, .. } = self;
        let times = |a: Lanes, b: Lanes| -> Lanes { std::array::from_fn(|lane| a[lane] * b[lane]) };
        products[0] = [1.0; LANES];
        for (id, node) in tree.nodes.iter().enumerate() {
            let Some(branch) = &node.branch else {
                products[id] = times(products[id], [node.value.into(); LANES]);
                continue;
            };
            let has_passed = standings[shape.earlier[branch.left]] == Standing::Passes;
            let goes_left = branch.goes_left(value_of(branch.feature));
            for (child, is_taken) in [(branch.left, goes_left), (branch.left + 1, !goes_left)] {
                let cases = [
                    Standing::FailedBefore,
                    Standing::FailedBefore,
                    Standing::FailsHere,
                    Standing::Passes,
                ];
                standings[child] = cases[2 * usize::from(has_passed) + usize::from(is_taken)];
                products[child] =
                    times(products[id], edges[child].growth[standings[child] as usize]);
            }
        }
        for (id, branch) in tree.branches().rev() {
            let credit = |child: usize| {
                times(products[child], edges[child].credit[standings[child] as usize])
            };
            let (left, right) = (credit(branch.left), credit(branch.left + 1));
            let both: Lanes = std::array::from_fn(|lane| left[lane] + right[lane]);
            sums[branch.feature] += (both[0] + both[2]) + (both[1] + both[3]);
            products[id] = std::array::from_fn(|lane| {
                products[branch.left][lane] + products[branch.left + 1][lane]
            });
        }
    }
}
