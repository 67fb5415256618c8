//! Minimising a loss plus ridge penalties by L-BFGS, with the Hessian's diagonal to precondition it.
//!
//! Each group of weights has its own penalty. Their ratios follow MacKay's rule for automatic relevance
//! determination, so a column that does little is held down harder than one that does much.

use std::collections::VecDeque;
use std::sync::Arc;

use super::design::{Design, TermKind, add_scaled, dot};
use crate::base::parallel;
use crate::boost::booster::Labels;
use crate::boost::margins::Margins;
use crate::model::Params;
use crate::model::objective::Link;
use crate::tree::Gradient;

/// How many steps L-BFGS remembers.
const MEMORY: usize = 8;

/// A step that takes less than this share from the loss is the last at its penalty.
const TOLERANCE: f64 = 1e-5;

/// The most that one step moves a margin under a link, where the loss is far from quadratic.
const MAX_MOVE: f64 = 4.0;

/// A group's own variance counts as much as its kind's once the data decide so many of its weights.
const PRIOR_WEIGHTS: f64 = 3.0;

/// A step, the change in the gradient that it brought, and their product.
struct Secant(Vec<f32>, Vec<f32>, f64);

pub struct Solver {
    pub design: Arc<Design>,
    params: Params,
    /// With no weight on held-out rows, and then with none on the others.
    labels: [Labels; 2],
    pub margins: Margins,
    /// By output, then by row.
    pub slopes: Vec<Vec<f32>>,
    pub hessians: Vec<Vec<f32>>,
    /// The rest are by output, then by weight.
    pub weights: Vec<f32>,
    /// Of the loss alone.
    gradient: Vec<f32>,
    diagonal: Vec<f32>,
    penalties: Vec<f32>,
    history: VecDeque<Secant>,
    /// What a penalty of one row comes to, in the units of the loss and of the rows' weights.
    unit: f64,
    pub has_converged: bool,
}

impl Solver {
    /// `is_held_out` says which rows only measure it.
    pub fn new(
        design: Arc<Design>,
        labels: &Labels,
        is_held_out: &dyn Fn(usize) -> bool,
        outputs: usize,
        params: &Params,
    ) -> Self {
        let rows = labels.values.len();
        let unit = labels.sum(&|_| 1.0) / labels.training_rows as f64
            * params.loss().units(labels, params).0;
        let labels = [false, true].map(|side| {
            let weight = |row| if is_held_out(row) == side { labels.weight(row) } else { 0.0 };
            Labels {
                weights: Some((0..rows).map(weight).collect()),
                training_rows: rows,
                ..labels.clone()
            }
        });
        let link = params.objective.link();
        let starts = params.starting_scores(outputs, &labels[0]);
        let margins = labels[0]
            .margins_from(&Vec::from_iter(starts.iter().map(|&it| link.starting_margin(it))));
        let zeros = vec![0.0; outputs * design.len()];
        let mut solver = Self {
            design,
            params: params.clone(),
            labels,
            margins: Margins::new(link, margins),
            slopes: vec![Vec::new(); outputs],
            hessians: vec![Vec::new(); outputs],
            weights: zeros.clone(),
            gradient: Vec::new(),
            diagonal: Vec::new(),
            penalties: zeros,
            history: VecDeque::new(),
            unit,
            has_converged: false,
        };
        solver.differentiate();
        solver.gradient = solver.project(&solver.slopes, false);
        solver
    }

    /// The default metric on the rows that it learns from, and on the others, where it is NaN if there are none.
    pub fn scores(&self) -> [f64; 2] {
        let metric = self.params.loss().metrics(&self.params)[0];
        let of = |it: &Labels| metric.measure(&self.margins, it, &self.params, 0..it.values.len());
        self.labels.each_ref().map(of)
    }

    /// Goes back to earlier weights. The slopes are then those of the held-out rows, so it learns no more.
    pub fn judge(&mut self, weights: &[f32]) {
        add_scaled(&mut self.weights, -1.0, weights);
        for (margins, excess) in
            self.margins.outputs.iter_mut().zip(self.weights.chunks(self.design.len()))
        {
            let moves = self.design.apply(excess, margins.len());
            add_scaled(margins, -1.0, &moves);
        }
        self.labels.swap(0, 1);
        self.differentiate();
    }

    /// About twice the loss, less the least that it could be.
    pub fn deviance(&self) -> f64 {
        let slopes = || self.slopes.iter().flatten().map(|&it| f64::from(it));
        match self.params.objective.link() {
            Link::Logit => 3.0 * slopes().map(f64::abs).sum::<f64>(),
            Link::Softmax => 1.5 * slopes().map(f64::abs).sum::<f64>(),
            _ => {
                let hessians = || self.hessians[0].iter().map(|&it| f64::from(it));
                let mean =
                    hessians().sum::<f64>() / hessians().filter(|&it| it > 0.0).count() as f64;
                slopes().map(|it| it * it).sum::<f64>() / mean
            }
        }
    }

    /// `penalty` is that of a usual group, in rows.
    pub fn set_penalty(&mut self, penalty: f64) {
        self.diagonal = self.project(&self.hessians, true);
        let groups = self.design.blocks.iter().flat_map(|block| &block.groups);
        let mut own = Vec::new();
        for (&(kind, count), factor) in groups.zip(self.penalty_factors()) {
            let value = if kind == TermKind::Intercept { 1e-3 } else { penalty * factor };
            own.resize(own.len() + count, (value * self.unit) as f32);
        }
        let penalties = own.repeat(self.slopes.len());
        for Secant(step, change, product) in &mut self.history {
            let rises = penalties.iter().zip(&self.penalties).map(|(new, old)| new - old);
            change
                .iter_mut()
                .zip(&*step)
                .zip(rises)
                .for_each(|((it, step), rise)| *it += rise * step);
            *product = dot(step, change);
        }
        self.history.retain(|it| it.2 > 0.0);
        (self.penalties, self.has_converged) = (penalties, false);
    }

    /// A group's variance is its weights' squares over how many of them the data decide. With few,
    /// it leans on the variance of its kind.
    fn penalty_factors(&self) -> Vec<f64> {
        let (mut start, mut found) = (0, Vec::new());
        for &(kind, count) in self.design.blocks.iter().flat_map(|block| &block.groups) {
            let (mut squares, mut decided) = (0.0, 0.0);
            for output in (0..self.slopes.len()).filter(|_| kind != TermKind::Intercept) {
                let span =
                    output * self.design.len() + start..output * self.design.len() + start + count;
                squares += dot(&self.weights[span.clone()], &self.weights[span.clone()]);
                let share =
                    |at: usize| self.diagonal[at] / (self.diagonal[at] + self.penalties[at]);
                decided += span
                    .filter(|&at| self.diagonal[at] > 0.0)
                    .map(|at| f64::from(share(at)))
                    .sum::<f64>();
            }
            // Overlapping terms count many times over, but no more can be decided than there are rows.
            let most = (self.slopes.len() * self.slopes[0].len()) as f64;
            found.push((
                kind,
                squares,
                if kind == TermKind::Term { decided * most / (decided + most) } else { decided },
            ));
            start += count;
        }
        let mut by_kind = [(0.0, 0.0); TermKind::Term as usize + 1];
        for &(kind, squares, decided) in &found {
            let sums = &mut by_kind[kind as usize];
            *sums = (sums.0 + squares, sums.1 + decided);
        }
        let total = |of: fn(&(f64, f64)) -> f64| by_kind.iter().map(of).sum::<f64>();
        let (overall, all_decided) = (total(|it| it.0) / total(|it| it.1), total(|it| it.1));
        if !overall.is_normal() {
            return vec![1.0; found.len()];
        }
        let lean = |(squares, decided): (f64, f64), on: f64| {
            (squares + PRIOR_WEIGHTS * on) / (decided + PRIOR_WEIGHTS)
        };
        let log_variance = |&(kind, squares, decided): &(TermKind, f64, f64)| {
            libm::log(lean((squares, decided), lean(by_kind[kind as usize], overall)) / overall)
        };
        let usual = found.iter().map(|it| it.2 * log_variance(it)).sum::<f64>() / all_decided;
        found.iter().map(|it| libm::exp(usual - log_variance(it))).collect()
    }

    pub fn iterate(&mut self) {
        let mut gradient = self.gradient.clone();
        add_scaled(&mut gradient, 1.0, &self.penalised(&self.weights));
        let mut step = self.direction(gradient.clone());
        let slope = dot(&gradient, &step);
        let length = self.search_line(&step, slope);
        self.has_converged = length == 0.0 || -length * slope <= TOLERANCE * self.deviance();
        if length == 0.0 {
            return;
        }
        step.iter_mut().for_each(|it| *it *= length as f32);
        add_scaled(&mut self.weights, 1.0, &step);
        let mut change = self.penalised(&step);
        add_scaled(&mut change, -1.0, &self.gradient);
        self.gradient = self.project(&self.slopes, false);
        add_scaled(&mut change, 1.0, &self.gradient);
        let product = dot(&step, &change);
        self.history.truncate(MEMORY - 1);
        if product > 0.0 {
            self.history.push_front(Secant(step, change, product));
        }
    }

    fn penalised(&self, weights: &[f32]) -> Vec<f32> {
        weights.iter().zip(&self.penalties).map(|(weight, penalty)| weight * penalty).collect()
    }

    /// The two-loop recursion. The history is newest first.
    fn direction(&self, mut values: Vec<f32>) -> Vec<f32> {
        let mut shares = Vec::new();
        for Secant(step, change, product) in &self.history {
            shares.push(dot(step, &values) / product);
            add_scaled(&mut values, -shares[shares.len() - 1], change);
        }
        let precondition = |values: &[f32], factor: f32| -> Vec<f32> {
            let curvatures = self.diagonal.iter().zip(&self.penalties);
            values.iter().zip(curvatures).map(|(it, (a, b))| factor * it / (a + b)).collect()
        };
        let scale =
            |Secant(_, change, product): &Secant| product / dot(change, &precondition(change, 1.0));
        let mut values = precondition(&values, -self.history.front().map_or(1.0, scale) as f32);
        for (Secant(step, change, product), share) in self.history.iter().zip(shares).rev() {
            let back = dot(change, &values) / product;
            add_scaled(&mut values, -share - back, step);
        }
        values
    }

    /// Moves the margins by Newton's step along a direction, and back while that overshoots. Returns
    /// the length, which is 0 where there is no way down.
    fn search_line(&mut self, direction: &[f32], slope: f64) -> f64 {
        let (rows, link) = (self.slopes[0].len(), self.params.objective.link());
        let moves: Vec<Vec<f32>> =
            parallel::map(direction.chunks(self.design.len()), |it| self.design.apply(it, rows));
        let penalised = self.penalised(direction);
        let (ridge_slope, ridge) = (dot(&penalised, &self.weights), dot(&penalised, direction));
        let bend = |(moves, hessians): (&Vec<f32>, &Vec<f32>)| {
            dot(&Vec::from_iter(moves.iter().zip(hessians).map(|(a, b)| a * b)), moves)
        };
        // Softmax's hessians are an upper bound, which is up to twice too high.
        let discount = if link == Link::Softmax { 0.7 } else { 1.0 };
        let mut length =
            -slope / (discount * moves.iter().zip(&self.hessians).map(bend).sum::<f64>() + ridge);
        if !(length.is_finite() && length > 0.0) {
            return 0.0;
        }
        if link != Link::Identity {
            let largest = moves.iter().flatten().fold(0.0, |max: f32, it| max.max(it.abs()));
            length = length.min(MAX_MOVE / f64::from(largest));
        }
        let mut moved = 0.0;
        for _ in 0..4 {
            for (margins, moves) in self.margins.outputs.iter_mut().zip(&moves) {
                add_scaled(margins, length - moved, moves);
            }
            self.differentiate();
            moved = length;
            let of_loss: f64 = self.slopes.iter().zip(&moves).map(|(a, b)| dot(a, b)).sum();
            let after = of_loss + ridge_slope + length * ridge;
            if after.is_nan() || after <= -0.5 * slope {
                break;
            }
            length *= slope / (slope - after);
        }
        moved
    }

    fn differentiate(&mut self) {
        self.margins.end_round();
        let (labels, params) = (&self.labels[0], &self.params);
        let mut pairs = vec![Gradient::default(); labels.values.len()];
        for output in 0..self.slopes.len() {
            self.margins.gradients(params.loss(), output, labels, params, &mut pairs);
            self.slopes[output] = pairs.iter().map(|it| it.g).collect();
            self.hessians[output] = pairs.iter().map(|it| it.h).collect();
        }
    }

    fn project(&self, by_output: &[Vec<f32>], is_squared: bool) -> Vec<f32> {
        parallel::map(by_output.iter(), |it| self.design.project(it, is_squared)).concat()
    }
}
