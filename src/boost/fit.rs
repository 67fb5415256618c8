//! Boosting once on some rows.

use std::mem::take;
use std::sync::Arc;

use super::Shard;
use super::booster::{Boosted, Booster, Setup};
use super::dataset::Dataset;
use super::neutral::neutralise_unseen;
use super::on_demand::OnDemand;
use super::shard::{Header, encode, share_out};
use crate::base::error::{Code, Error, Result};
use crate::base::task::Pace;
use crate::model::{Feature, Model, Params};
use crate::tree::{BLOCK_ROWS, Prepared};

/// About how many cells each thread bins in one step.
const CELLS_PER_STEP: usize = 1 << 20;

const CELLS_PER_WORKER: usize = 250_000;

/// The most margins, which are rows times outputs: 2 GB of wasm's 4.
const MAX_MARGINS: usize = 1 << 29;

/// A model with every round that ran, and the metric's curve on each half of the watched rows.
pub struct Grown {
    pub model: Model,
    pub half_curves: [Vec<f64>; 2],
}

pub struct Fit {
    data: Arc<Dataset>,
    pub(super) setup: Setup,
    /// The model that the new trees join.
    start: Model,
    /// Where each output starts in each row, if that is not the base score.
    pub(super) earlier_margins: Vec<Vec<f32>>,
    /// What shards made of it, if they took it over.
    boosted: Option<Boosted>,
}

impl Fit {
    /// It reports no progress unless its `setup` is changed.
    pub(super) fn new(data: Arc<Dataset>, params: Params, earlier: Option<&Model>) -> Result<Self> {
        let outputs = data.outputs_under(&params);
        let rows = data.labels.values.len();
        if rows.saturating_mul(outputs) > MAX_MARGINS {
            let message = format!(
                "{rows} rows times {outputs} classes is over the limit of {MAX_MARGINS}. Use fewer \
                 rows, or merge rare classes."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        let start = data.starting_model(&params, earlier);
        let limits = |it: &Vec<_>| (OnDemand::get().interactions)(it, &data.features);
        let setup = Setup {
            interactions: params.interaction_constraints.as_ref().map(limits).unwrap_or_default(),
            labels: data.labels.clone(),
            tree_params: params.for_trees(params.trends(&data.features)),
            params,
            features: data.features.len(),
            first_tree: start.trees.len(),
            follows_mean: false,
            reporter: None,
        };
        Ok(Self { data, setup, start, earlier_margins: Vec::new(), boosted: None })
    }

    /// It first lends itself to the task's driver, which may give its columns to [`Shard`]s.
    pub(super) async fn run(mut self, pace: &Pace) -> Result<Grown> {
        self.find_earlier_margins(pace).await?;
        let reservation = pace.reserve("Training", self.need() as f64);
        let mut fit = pace.lend(self, reservation).await;
        if let Some(boosted) = fit.boosted.take() {
            return Ok(fit.finish(boosted));
        }
        let mut booster = fit.booster(pace).await?;
        let is_small = fit.worthwhile_workers() == 0 && fit.setup.labels.values.len() < BLOCK_ROWS;
        booster.ask(0, pace).await?;
        while !booster.is_done() {
            if booster.step()? {
                booster.ask(0, pace).await?;
                booster.progress().into_iter().for_each(|it| pace.report(it));
            } else if is_small && booster.grower.is_growing() {
                continue;
            }
            // Early stopping may end it at any time, so the share done is a guess.
            let round = booster.report().train.len();
            pace.pause(round, round + 30).await;
        }
        Ok(fit.finish(booster.finish()))
    }

    pub(super) async fn find_earlier_margins(&mut self, pace: &Pace) -> Result<()> {
        let outputs = self.start.outputs();
        for (input, rows) in self.data.parts().filter(|_| !self.start.trees.is_empty()) {
            let (table, rows) = input.gather(rows);
            let by_row = self.start.margins(table, Some(rows), pace).await?.values;
            self.earlier_margins.resize(outputs, Vec::new());
            for (output, margins) in self.earlier_margins.iter_mut().enumerate() {
                margins.extend(by_row[output..].iter().step_by(outputs));
            }
        }
        Ok(())
    }

    pub(super) async fn booster(&mut self, pace: &Pace) -> Result<Booster> {
        let mut columns = Vec::new();
        while columns.len() < self.setup.features {
            self.bin_some_columns(&mut columns)?;
            pace.pause(0, 1).await;
        }
        let mut features = 0..;
        columns.retain(|_| features.next().is_some_and(|at| !self.data.is_set_aside(at)));
        Ok(Booster::new(self.setup.clone(), self.starting_margins(), columns))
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
    pub(super) fn need(&self) -> u64 {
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

    pub(super) fn finish(self, Boosted { mut trees, report, half_curves }: Boosted) -> Grown {
        let (params, mut model) = (self.setup.params, self.start);
        if params.neutral_missing {
            neutralise_unseen(&mut trees, &model);
        }
        model.add_rounds(trees);
        model.params = Some(Params { rounds: model.rounds(), ..params });
        model.report = Some(report);
        Grown { model, half_curves }
    }

    fn starting_margins(&mut self) -> Vec<Vec<f32>> {
        if !self.earlier_margins.is_empty() {
            return take(&mut self.earlier_margins);
        }
        self.setup.labels.margins_from(&self.start.starting_margins())
    }

    fn bin_some_columns(&self, binned: &mut Vec<Prepared>) -> Result<()> {
        let first = binned.len();
        let threads = rayon::current_num_threads();
        let mut cells = 0;
        let fits = |&feature: &usize| {
            cells += self.data.cell_count(feature) + 64;
            feature < first + threads || cells <= CELLS_PER_STEP * threads
        };
        let end = first + (first..self.setup.features).take_while(fits).count();
        binned.extend(self.data.map_columns(first..end, |it| it.prepare(self.setup.binning()))?);
        Ok(())
    }
}
