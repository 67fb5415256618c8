//! Scores for a dataset's texts. A training row's comes from a model that did not see the row, or
//! the trees would trust the score too much.

use std::sync::Arc;

use super::corpus::labels_of;
use crate::base::error::Result;
use crate::boost::booster::Labels;
use crate::boost::dataset::Dataset;
use crate::boost::learner::Learner;
use crate::boost::linear::{Block, Design, Solver, add_scaled, tabulate, trace};
use crate::boost::progress::FitKind;
use crate::boost::validation::{deal, pick};
use crate::model::{Encoding, Params};
use crate::table::MISSING_CODE;

pub const FOLDS: usize = 4;

/// Models of every column together, so that words are credited only with what the others lack.
pub struct FoldModels {
    pub solvers: Vec<Solver>,
    /// Each one's.
    pub weights: Vec<Vec<f32>>,
}

/// `fold_of` is for the training rows. Any others have no part in it.
pub async fn fit_folds(
    learner: Learner<'_>,
    data: &Dataset,
    blocks: Vec<Block>,
    fold_of: &[usize],
) -> FoldModels {
    let (rows, params) =
        (data.labels.values.len(), Params::for_linear(&learner.problem.options, data));
    let design = Arc::new(Design::new(rows, blocks.into_iter()));
    let weight = |row| if row < fold_of.len() { data.labels.weight(row) } else { 0.0 };
    let labels = Labels { weights: Some((0..rows).map(weight).collect()), ..data.labels.clone() };
    let folds = fold_of.iter().max().map_or(0, |last| last + 1);
    learner
        .pace
        .reserve("Training", (folds * data.outputs * (24 * rows + 96 * design.len())) as f64)
        .await;
    let solver = |fold| {
        let is_held_out = |row: usize| fold_of.get(row) == Some(&fold);
        Solver::new(Arc::clone(&design), &labels, &is_held_out, data.outputs, &params)
    };
    let mut solvers: Vec<Solver> = (0..folds).map(solver).collect();
    let tracked = (FitKind::Words, FitKind::Words.work(fold_of.len()));
    let weights = trace(learner, &mut solvers, None, params.eval_metric, tracked).await.weights;
    FoldModels { solvers, weights }
}

/// `training` are the positions of the dataset's training rows.
pub async fn add_scores(learner: Learner<'_>, data: &mut Dataset, training: &[u32]) -> Result<()> {
    let Learner { problem, columns, pace, .. } = learner;
    let texts: Vec<_> =
        columns.iter().filter_map(|it| Some((it.position, it.corpus.as_ref()?))).collect();
    // Another table's texts are not in the corpus. They are scored as new ones will be.
    let own_parts = data.parts().take_while(|it| Arc::ptr_eq(&it.0.table, &problem.input.table));
    let (own_parts, own_rows) =
        own_parts.fold((0, Vec::new()), |all, it| (all.0 + 1, [&all.1[..], it.1].concat()));
    let codes_of = |position| pick(labels_of(&problem.input.whole_column(position)).0, &own_rows);
    let codes: Vec<Vec<u32>> = texts.iter().map(|it| codes_of(it.0)).collect();
    let padded = |codes: &[u32]| {
        Vec::from_iter(
            (0..data.labels.values.len()).map(|row| *codes.get(row).unwrap_or(&MISSING_CODE)),
        )
    };
    let mut blocks: Vec<Block> =
        texts.iter().zip(&codes).map(|(it, codes)| it.1.block(padded(codes).into_iter())).collect();
    blocks.extend(tabulate(data, |at| !data.features[at].is_words(), pace).await?.1);
    let copies = learner.copies.map(|copies| pick(copies, training));
    let (labels, are_classes) =
        (&data.labels.values[..training.len()], problem.class_count().is_some());
    let fold_of = deal(labels, are_classes, copies.as_deref(), FOLDS, problem.seed());
    let FoldModels { solvers, weights } = fit_folds(learner, data, blocks, &fold_of).await;

    let design = &solvers[0].design;
    let features =
        Vec::from_iter((0..data.features.len()).filter(|&at| data.features[at].is_words()));
    for (index, &feature) in features.iter().enumerate() {
        let (text, output) = (index / data.outputs, index % data.outputs);
        let (corpus, block, codes) = (texts[text].1, &design.blocks[text + 1], &codes[text]);
        let each: Vec<&[f32]> =
            weights.iter().map(|it| &it[output * design.len()..][design.span(text + 1)]).collect();
        let mut mean = vec![0.0; block.len()];
        each.iter().for_each(|weights| add_scaled(&mut mean, 1.0 / each.len() as f64, weights));
        // How much of the intercept a fold's terms took on says nothing of its rows.
        let with_level = |weights: &[f32]| {
            let table = block.table(weights);
            let present = || codes[..training.len()].iter().filter(|&&code| !corpus.is_gap(code));
            let sum: f64 = present().map(|&code| f64::from(table[code as usize])).sum();
            (table, (sum / present().count().max(1) as f64) as f32)
        };
        let (overall, by_fold) =
            (with_level(&mean), Vec::from_iter(each.into_iter().map(with_level)));
        let score = |(row, &code): (usize, &u32)| {
            let (table, level) = fold_of.get(row).map_or(&overall, |&fold| &by_fold[fold]);
            if corpus.is_gap(code) { f32::NAN } else { table[code as usize] + (overall.1 - level) }
        };
        data.computed[feature] = codes.iter().enumerate().map(score).collect();
        data.features[feature].encoding = Encoding::Words(output, corpus.stored(&mean));
        pace.pause(0, 1).await;
    }
    data.compute(own_parts, 0..data.features.len())
}
