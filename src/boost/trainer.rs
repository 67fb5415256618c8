//! From a table to a model, in short steps so that the caller can report, yield and cancel.

use std::mem::take;
use std::sync::Arc;

use rayon::prelude::*;

use super::advice::Advisor;
use super::assess::{Assessment, Judge};
use super::booster::{Boosted, Booster, Setup};
use super::dataset::Dataset;
use super::shard::{Header, encode, share_out};
use super::{Feature, Job, Labelled, Model, Params, Prediction, Progress, Shard, TrainOptions};
use crate::error::{Code, Error, Result, Warning};
use crate::tree::{Prepared, RawColumn};

/// About how many cells each thread bins in one step.
const CELLS_PER_STEP: usize = 1 << 20;

const CELLS_PER_WORKER: usize = 250_000;

/// The most margins, which are rows times outputs: 2 GB of wasm's 4.
const MOST_MARGINS: usize = 1 << 29;

pub struct Trained {
    pub model: Model,
    pub warnings: Vec<Warning>,
    /// On the validation rows, if there were any.
    pub assessment: Option<Assessment>,
}

pub struct Trainer {
    data: Dataset,
    pub(super) setup: Setup,
    /// The model that the new trees join.
    start: Model,
    /// Its margins for the run's rows, while they are being worked out.
    priming: Vec<Prediction>,
    advisor: Advisor,
    /// The columns binned so far. Once they all are, they move into the booster.
    prepared: Vec<Prepared>,
    booster: Option<Booster>,
    boosted: Option<Boosted>,
    /// What to train on again, with no rows held out, once this fit has found the rounds.
    refit: Option<(Labelled, TrainOptions)>,
    /// During that second fit, the first.
    first_fit: Option<Box<Trained>>,
}

impl Trainer {
    pub fn new(
        input: &Labelled,
        validation: Option<&Labelled>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let data = Dataset::new(input, validation, options)?;
        let params = Params::resolve(options, &data)?;
        let all_rows = || TrainOptions { rounds: Some(1), validation: None, ..options.clone() };
        let refit = params.refit.then(|| (input.clone(), all_rows()));
        Ok(Self { refit, ..Self::of(data, params, options.from.as_deref())? })
    }

    fn of(data: Dataset, params: Params, earlier: Option<&Model>) -> Result<Self> {
        let outputs = params.quantile_alpha.as_ref().map_or(data.outputs, Vec::len);
        let rows = data.labels.values.len();
        if rows.saturating_mul(outputs) > MOST_MARGINS {
            let message = format!(
                "{rows} rows times {outputs} classes is over the limit of {MOST_MARGINS}. Use fewer \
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
        let prime = |(table, rows): (&Arc<_>, &[u32])| {
            Prediction::margins(&start, Arc::clone(table), Some(rows.to_vec()))
        };
        let priming =
            data.parts().filter(|_| !start.trees.is_empty()).map(prime).collect::<Result<_>>()?;
        let setup = Setup {
            labels: data.labels.clone(),
            tree_params: params.for_trees(&data.features),
            params,
            features: data.features.len(),
            first_tree: start.trees.len(),
            fold: None,
            is_silent: false,
        };
        let advisor = Advisor::new(&data);
        Ok(Self {
            data,
            setup,
            start,
            priming,
            advisor,
            prepared: Vec::new(),
            booster: None,
            boosted: None,
            refit: None,
            first_fit: None,
        })
    }

    pub fn is_done(&self) -> bool {
        self.refit.is_none() && self.boosted.is_some()
    }

    /// Bins a few columns or grows one level of a tree. Returns the round, if that finished one
    /// of the first fit.
    pub fn step(&mut self) -> Result<Option<Progress>> {
        if let Some(booster) = &mut self.booster {
            let progress = booster.step()?;
            self.boosted = self.booster.take_if(|it| it.is_done()).map(Booster::finish);
            return Ok(progress);
        }
        if self.boosted.is_some() {
            self.start_refit()?;
        } else if let Some(prediction) = self.priming.iter_mut().find(|it| !it.is_done()) {
            prediction.step();
        } else if self.prepared.len() < self.setup.features {
            self.bin_some_columns();
        } else {
            let (margins, columns) = (self.starting_margins(), take(&mut self.prepared));
            self.booster = Some(Booster::new(self.setup.clone(), margins, columns));
        }
        Ok(None)
    }

    /// Whether a fit is about to bin its columns. A driver of [`Shard`]s may then take it over, in
    /// place of calling `step`, and hand it back with [`Trainer::accept`].
    pub fn can_be_sharded(&self) -> bool {
        self.prepared.is_empty()
            && self.booster.is_none()
            && self.boosted.is_none()
            && self.priming.iter().all(Job::is_done)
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
    pub fn need(&self) -> u64 {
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

    pub fn shard_column(&mut self, feature: usize) -> Vec<u8> {
        let (column, warning) = self.inspected(feature);
        self.note(warning);
        encode(&column)
    }

    /// Any one of the shards will do, once they are done.
    pub fn accept(&mut self, shard: Shard) {
        self.boosted = Some(shard.finish());
    }

    /// Runs any steps that are left.
    pub fn finish(mut self) -> Result<Trained> {
        while !self.is_done() {
            self.step()?;
        }
        let last = self.assemble();
        let Some(first) = self.first_fit else { return Ok(last) };
        let model = Model { params: first.model.params, report: first.model.report, ..last.model };
        Ok(Trained { model, ..*first })
    }

    /// Runs every step, for a caller with no need to pause.
    pub fn run(self) -> Result<(Model, Vec<Warning>)> {
        self.finish().map(|trained| (trained.model, trained.warnings))
    }

    fn start_refit(&mut self) -> Result<()> {
        let Some((input, options)) = self.refit.take() else { return Ok(()) };
        let rounds_before = self.start.rounds();
        let first = self.assemble();
        let rounds = first.model.rounds() - rounds_before;
        let params = Params { rounds, early_stopping_rounds: None, ..self.setup.params.clone() };
        let second =
            Self::of(Dataset::new(&input, None, &options)?, params, options.from.as_deref())?;
        *self = Self { first_fit: Some(Box::new(first)), ..second };
        self.setup.is_silent = true;
        Ok(())
    }

    fn assemble(&mut self) -> Trained {
        let Boosted { trees, report, held_out_margins } =
            self.boosted.take().expect("boosting is done");
        let Setup { params, labels, .. } = &self.setup;
        let (mut model, mut warnings) = (take(&mut self.start), take(&mut self.data.warnings));
        if trees.iter().all(|tree| tree.nodes.len() == 1) && model.trees.is_empty() {
            let message = "No split was found, so the model predicts the same for every row. There \
                may be too few rows for minChildWeight, too high a gamma, or a target or weights on \
                a tiny scale.";
            warnings.push(Warning::new("no-splits", message));
        }
        let (outputs, before) = (model.outputs(), model.trees.len());
        model.tree_outputs.extend((0..trees.len()).map(|tree| tree % outputs));
        model.round_ends.extend((1..=trees.len() / outputs).map(|round| before + round * outputs));
        model.trees.extend(trees);
        model.forget_best_iteration();
        model.parallel_trees = 1;
        model.objective_settings = params.objective_settings(outputs);
        model.target = self.data.target.clone();
        model.params = Some(Params { rounds: model.rounds(), ..params.clone() });
        model.report = Some(report);
        let held_out = labels.training_rows..;
        let weights = labels.weights.as_ref().map(|weights| &weights[held_out.clone()]);
        let assessment = (labels.validation_rows() > 0).then(|| {
            Judge::of(&model).assess(&held_out_margins, &labels.values[held_out], weights)
        });
        Trained { model, warnings, assessment }
    }

    fn starting_margins(&mut self) -> Vec<Vec<f32>> {
        let (starts, rows) = (self.start.starting_margins(), self.setup.labels.values.len());
        if self.priming.is_empty() {
            return starts.iter().map(|&start| vec![start; rows]).collect();
        }
        let by_row: Vec<f32> = self.priming.drain(..).flat_map(|it| it.finish().0).collect();
        (0..starts.len())
            .map(|output| by_row[output..].iter().step_by(starts.len()).copied().collect())
            .collect()
    }

    fn bin_some_columns(&mut self) {
        let first = self.prepared.len();
        let threads = rayon::current_num_threads();
        let mut cells = 0;
        let fits = |&feature: &usize| {
            cells += self.data.cell_count(feature) + 64;
            feature < first + threads || cells <= CELLS_PER_STEP * threads
        };
        let end = first + (first..self.setup.features).take_while(fits).count();
        let bin = |feature: usize| {
            let (column, warning) = self.inspected(feature);
            (column.prepare(self.setup.binning()), warning)
        };
        let binned: Vec<_> = (first..end).into_par_iter().with_max_len(1).map(bin).collect();
        for (column, warning) in binned {
            self.prepared.push(column);
            self.note(warning);
        }
    }

    fn inspected(&self, feature: usize) -> (RawColumn, Option<Warning>) {
        let column = self.data.column(feature);
        let warning = self.advisor.inspect(&self.data.features[feature], &column.cells);
        (column, warning)
    }

    /// A date's features could each say the same.
    fn note(&mut self, warning: Option<Warning>) {
        if self.data.warnings.last() != warning.as_ref() {
            self.data.warnings.extend(warning);
        }
    }
}
