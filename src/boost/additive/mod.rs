//! An additive model: a smooth curve for each number and an effect for each level, written as trees.
//!
//! Boosted trees need many rows to learn a straight line, or a little of each of many columns.

mod isotonic;
mod trees;

use std::sync::Arc;

use super::dataset::Dataset;
use super::learner::Learner;
use super::linear::{Design, Solver, Steps, tabulate, trace};
use super::progress::FitKind;
use crate::base::error::Result;
use crate::model::{Model, Params};
use trees::{Effect, step_tree};

/// A split must take this share from the loss.
const MIN_SPLIT_SHARE: f64 = 2e-5;

pub struct Additive {
    /// Each round is one feature's effects. It has none if nothing was learned.
    pub model: Model,
    /// By output, then by the dataset's rows.
    pub margins: Vec<Vec<f32>>,
}

/// One for each dataset, after a number of steps of the penalty's path, or else the best number.
pub async fn fit_additive(
    learner: Learner<'_>,
    datasets: &[Arc<Dataset>],
    steps: Option<usize>,
    params: &Params,
) -> Result<(usize, Vec<Additive>)> {
    let (mut layouts, mut solvers, pace) = (Vec::new(), Vec::new(), learner.pace);
    for data in datasets {
        let ((layout, blocks), labels) = (tabulate(data, |_| true, pace).await?, &data.labels);
        let design = Arc::new(Design::new(labels.values.len(), blocks.into_iter()));
        solvers.push(Solver::new(
            design,
            labels,
            &|row| row >= labels.training_rows,
            data.outputs,
            params,
        ));
        layouts.push(layout);
    }
    let work = FitKind::Additive.work(datasets.iter().map(|it| it.labels.training_rows).sum());
    let metric = params.loss().metrics(params)[0];
    let path = trace(learner, &mut solvers, steps, metric, (FitKind::Additive, work)).await;
    let mut all = Vec::new();
    for (at, data) in datasets.iter().enumerate() {
        all.push(Additive::new(data, &layouts[at], &solvers[at], &path.weights[at], params));
        pace.pause(0, 1).await;
    }
    Ok((path.steps, all))
}

impl Additive {
    fn new(
        data: &Dataset,
        layout: &[Steps],
        solver: &Solver,
        weights: &[f32],
        params: &Params,
    ) -> Self {
        let (mut model, design) = (data.starting_model(params, None), &solver.design);
        let trends = params.trends(&data.features);
        let min_gain = MIN_SPLIT_SHARE * solver.deviance();
        let mut margins = data.labels.margins_from(&model.starting_margins());
        let (ones, mut trees) = (vec![1.0; data.labels.training_rows], Vec::new());
        // What no tree adds goes to the first.
        let mut shifts: Vec<f32> = weights.iter().step_by(design.len()).copied().collect();
        for (at, (steps, block)) in (1..).zip(layout.iter().zip(&design.blocks[1..])) {
            let counts = block.totals(&ones);
            let of_output = |(weights, hessians): (&[f32], &Vec<f32>)| {
                let mut values = block.table(&weights[design.span(at)]);
                let hessians = block.totals(hessians);
                if let Some(thresholds) = steps.thresholds.as_ref() {
                    isotonic::constrain(
                        &mut values[..=thresholds.len()],
                        &hessians,
                        trends[steps.feature],
                    );
                }
                let effect = Effect {
                    steps,
                    feature: &model.features[steps.feature],
                    counts: &counts,
                    hessians: &hessians,
                };
                (step_tree(effect, &mut values, min_gain), values)
            };
            let round: Vec<_> =
                weights.chunks(design.len()).zip(&solver.hessians).map(of_output).collect();
            let has_splits = round.iter().any(|it| it.0.nodes.len() > 1);
            for (output, (tree, values)) in round.into_iter().enumerate() {
                if has_splits {
                    block.add(&values, 0, &mut margins[output]);
                    trees.push(tree);
                } else {
                    shifts[output] += tree.nodes[0].value;
                }
            }
        }
        for ((tree, margins), shift) in trees.iter_mut().zip(&mut margins).zip(shifts) {
            tree.map_leaves(|value| value + shift);
            margins.iter_mut().for_each(|margin| *margin += shift);
        }
        model.add_rounds(trees);
        Self { model, margins }
    }
}
