//! Boosting once on some rows.

use std::mem::take;
use std::sync::Arc;

use rayon::prelude::*;

use super::Shard;
use super::booster::{Boosted, Booster, Setup};
use super::dataset::Dataset;
use super::neutral::{add_unseen_codes, neutralise_unseen};
use super::shard::{Header, encode, share_out};
use crate::base::error::{Code, Error, Result};
use crate::base::task::Pace;
use crate::model::{Feature, Model, Params};
use crate::tree::Prepared;

/// About how many cells each thread bins in one step.
const CELLS_PER_STEP: usize = 1 << 20;

const CELLS_PER_WORKER: usize = 250_000;

/// The most margins, which are rows times outputs: 2 GB of wasm's 4.
const MAX_MARGINS: usize = 1 << 29;

pub struct Fit {
    data: Dataset,
    pub(super) setup: Setup,
    /// The model that the new trees join.
    start: Model,
    /// Its margins for the run's rows, row by row. Empty if it has no trees.
    earlier_margins: Vec<f32>,
    /// What shards made of it, if they took it over.
    boosted: Option<Boosted>,
}

impl Fit {
    /// It reports no progress unless its `setup` is changed.
    pub(super) fn new(data: Dataset, params: Params, earlier: Option<&Model>) -> Result<Self> {
        let outputs = params.quantile_alpha.as_ref().map_or(data.outputs, Vec::len);
        let rows = data.labels.values.len();
        if rows.saturating_mul(outputs) > MAX_MARGINS {
            let message = format!(
                "{rows} rows times {outputs} classes is over the limit of {MAX_MARGINS}. Use fewer \
                 rows, or merge rare classes."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let fresh = || Model {
            objective: params.objective,
            base_score: params.starting_scores(outputs, &data.labels),
            features: data.features.clone(),
            classes: data.classes.clone(),
            ..Model::default()
        };
        let start = earlier.cloned().unwrap_or_else(fresh);
        let setup = Setup {
            labels: data.labels.clone(),
            tree_params: params.for_trees(params.trends(&data.features)),
            params,
            features: data.features.len(),
            first_tree: start.trees.len(),
            follows_mean: false,
            fold: None,
            is_silent: true,
        };
        Ok(Self { data, setup, start, earlier_margins: Vec::new(), boosted: None })
    }

    /// Gives the model with every round that ran, and the metric's curve on each half of the watched
    /// rows. It first lends itself to the task's driver, which may give its columns to [`Shard`]s.
    pub(super) async fn run(mut self, pace: &Pace) -> Result<(Model, [Vec<f64>; 2])> {
        let parts: Vec<_> = self.data.parts().filter(|_| !self.start.trees.is_empty()).collect();
        for (table, rows) in parts {
            let found = self.start.margins(Arc::clone(table), Some(rows.to_vec()), pace).await?;
            self.earlier_margins.extend(found.values);
        }
        let reservation = pace.reserve("Training", self.need() as f64);
        let mut fit = pace.lend(self, reservation).await;
        let boosted = match fit.boosted.take() {
            Some(boosted) => boosted,
            None => fit.boost(pace).await?,
        };
        Ok(fit.finish(boosted))
    }

    async fn boost(&mut self, pace: &Pace) -> Result<Boosted> {
        let (mut columns, mut round) = (Vec::new(), 0);
        while columns.len() < self.setup.features {
            self.bin_some_columns(&mut columns);
            pace.pause(0, 1).await;
        }
        let mut booster = Booster::new(self.setup.clone(), self.starting_margins(), columns);
        while !booster.is_done() {
            if let Some(progress) = booster.step()? {
                round = progress.round;
                if !self.setup.is_silent {
                    pace.report(progress);
                }
            }
            // Early stopping may end it at any time, so the share done is a guess.
            pace.pause(round, round + 30).await;
        }
        Ok(booster.finish())
    }

    pub fn features(&self) -> &[Feature] {
        &self.data.features
    }

    /// About how much work each feature is for each tree, in cells.
    fn costs(&self) -> impl Iterator<Item = usize> {
        let levels =
            |feature: usize| self.data.features[feature].categories().map_or(0, <[String]>::len);
        (0..self.setup.features)
            .map(move |feature| self.data.cell_count(feature) + 32 * levels(feature))
    }

    /// About how many more bytes the fit will take.
    fn need(&self) -> u64 {
        let binning = self.setup.binning();
        let columns = (0..self.setup.features).map(|feature| self.data.cell_count(feature));
        // Margins, and what the loss keeps beside them.
        let margins = 8 * binning.rows as u64 * self.start.outputs() as u64;
        margins + binning.need(columns, &self.setup.tree_params)
    }

    /// How many workers would each have enough to do to pay for their messages.
    pub fn worthwhile_workers(&self) -> usize {
        (self.costs().fold(0, usize::saturating_add) / CELLS_PER_WORKER)
            .min(self.setup.features / 2)
    }

    /// The worker that each feature goes to.
    pub fn owners(&self, workers: usize) -> Vec<u32> {
        share_out(self.costs(), workers)
    }

    pub fn shard_header(&mut self) -> Vec<u8> {
        encode(&Header { margins: self.starting_margins(), setup: self.setup.clone() })
    }

    pub fn shard_column(&self, feature: usize) -> Vec<u8> {
        encode(&self.data.column(feature))
    }

    /// Any one of the shards will do, once they are done.
    pub fn accept(&mut self, shard: Shard) {
        self.boosted = Some(shard.finish());
    }

    fn finish(self, Boosted { mut trees, report, half_curves }: Boosted) -> (Model, [Vec<f64>; 2]) {
        let (Setup { params, labels, .. }, mut model) = (self.setup, self.start);
        let (outputs, before) = (model.outputs(), model.trees.len());
        model.features = self.data.features;
        model.sorts_quantiles = params.quantile_alpha.is_some();
        if params.neutral_missing {
            add_unseen_codes(&mut model.features, &mut model.trees);
            neutralise_unseen(&mut trees, outputs, &model.features);
        }
        model.tree_outputs.extend((0..trees.len()).map(|tree| tree % outputs));
        model.round_ends.extend((1..=trees.len() / outputs).map(|round| before + round * outputs));
        model.trees.extend(trees);
        model.forget_best_iteration();
        model.forget_assessment();
        model.parallel_trees = 1;
        model.objective_settings = params.objective_settings(outputs, &labels);
        model.target = self.data.target;
        model.target_notation = self.data.target_notation;
        model.positive = self.data.positive;
        model.params = Some(Params { rounds: model.rounds(), ..params });
        model.report = Some(report);
        (model, half_curves)
    }

    fn starting_margins(&mut self) -> Vec<Vec<f32>> {
        let (starts, rows) = (self.start.starting_margins(), self.setup.labels.values.len());
        if self.earlier_margins.is_empty() {
            return starts.iter().map(|&start| vec![start; rows]).collect();
        }
        let by_row = take(&mut self.earlier_margins);
        (0..starts.len())
            .map(|output| by_row[output..].iter().step_by(starts.len()).copied().collect())
            .collect()
    }

    fn bin_some_columns(&self, binned: &mut Vec<Prepared>) {
        let first = binned.len();
        let threads = rayon::current_num_threads();
        let mut cells = 0;
        let fits = |&feature: &usize| {
            cells += self.data.cell_count(feature) + 64;
            feature < first + threads || cells <= CELLS_PER_STEP * threads
        };
        let end = first + (first..self.setup.features).take_while(fits).count();
        let bin = |feature: usize| self.data.column(feature).prepare(self.setup.binning());
        binned.par_extend((first..end).into_par_iter().with_max_len(1).map(bin));
    }
}
