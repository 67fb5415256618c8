//! Fitting members to each of some folds, and keeping the fits for any recipe that needs them.

use std::sync::Arc;

use super::additive::{Additive, fit_additive};
use super::dataset::Dataset;
use super::fit::{Fit, Grown};
use super::learner::Learner;
use super::lockstep::run_in_lockstep;
use super::merge::{Part, merge};
use super::on_demand::OnDemand;
use super::progress::FitKind;
use super::recipe::{Member, Recipe};
use super::validation::Fold;
use crate::base::error::Result;
use crate::model::{Model, Params};

/// Fits that need more than this between them take turns, unless they are to stop together.
const MAX_LOCKSTEP_BYTES: u64 = 64 << 20;

/// Each fold's features, and its additive model once that is fitted.
#[derive(Default)]
struct FeatureSet {
    data: Vec<Arc<Dataset>>,
    additive: Vec<Additive>,
    steps: usize,
}

pub struct Fits {
    pub folds: Vec<Fold>,
    /// Whether they watch held-out rows, and so choose what a recipe would say.
    watches: bool,
    /// Without derived features, and with them.
    sets: [FeatureSet; 2],
    /// For each fold.
    forests: Vec<(Member, Vec<Grown>)>,
}

impl Fits {
    /// For following recipes.
    pub fn new(folds: Vec<Fold>) -> Self {
        Self { folds, watches: false, sets: Default::default(), forests: Vec::new() }
    }

    /// `middle` is where a lone fold's scored rows part into halves, each with a curve of its own.
    pub async fn watching(
        learner: Learner<'_>,
        folds: Vec<Fold>,
        middle: Option<usize>,
    ) -> Result<Self> {
        let mut fits = Self { watches: true, ..Self::new(folds) };
        fits.make_datasets(learner, middle).await?;
        Ok(fits)
    }

    async fn make_datasets(&mut self, learner: Learner<'_>, middle: Option<usize>) -> Result<()> {
        for fold in &self.folds[self.sets[0].data.len()..] {
            let mut data = learner.dataset(fold, self.watches).await?;
            data.labels.second_half = middle.map(|middle| data.labels.training_rows + middle);
            self.sets[0].data.push(Arc::new(data));
        }
        Ok(())
    }

    pub fn dataset(&self) -> &Dataset {
        &self.sets[0].data[0]
    }

    pub fn steps(&self) -> [usize; 2] {
        self.sets.each_ref().map(|it| it.steps)
    }

    /// Of all folds together.
    pub fn training_rows(&self) -> usize {
        self.folds.iter().map(|it| it.train.len()).sum()
    }

    /// Makes what a member starts from. False if that has learned nothing, so that the member is of no use.
    pub async fn prepare(
        &mut self,
        learner: Learner<'_>,
        member: &Member,
        steps: [usize; 2],
    ) -> Result<bool> {
        self.make_datasets(learner, None).await?;
        let (params, set) = (
            Params::for_linear(&learner.problem.options, self.dataset()),
            usize::from(member.derives),
        );
        for at in 0..=set {
            if at == 1 && self.sets[1].data.is_empty() {
                let (with_derived, [plain, own]) =
                    (OnDemand::load(learner.pace).await.with_derived, &mut self.sets);
                for (data, additive) in plain.data.iter().zip(&plain.additive) {
                    let derived = with_derived(data, additive, &params, learner.pace).await?;
                    own.data.push(Arc::new(derived));
                }
            }
            if at == 1 && self.watches && !self.has_derived() {
                return Ok(false);
            }
            if (at < set || member.is_additive) && self.sets[at].additive.is_empty() {
                let (own, steps) = (&mut self.sets[at], (!self.watches).then_some(steps[at]));
                (own.steps, own.additive) =
                    fit_additive(learner, &own.data, steps, &params).await?;
            }
        }
        Ok(!member.is_additive || self.sets[set].steps > 0)
    }

    fn has_derived(&self) -> bool {
        let mut pairs = self.sets[1].data.iter().zip(&self.sets[0].data);
        pairs.any(|(derived, plain)| derived.features.len() > plain.features.len())
    }

    /// Grows the forests of members that have been prepared.
    pub async fn grow(&mut self, learner: Learner<'_>, members: &[Member]) -> Result<()> {
        let (mut fits, folds, tracker) = (Vec::new(), self.folds.len(), learner.tracker);
        for member in members {
            for fold in 0..folds {
                fits.push(self.fit(learner, member, fold)?);
            }
        }
        let is_small = fits.iter().map(Fit::need).sum::<u64>() <= MAX_LOCKSTEP_BYTES
            && fits.iter().all(|it| it.worthwhile_workers() < 2);
        let stops = fits.iter().any(|it| it.setup.params.early_stopping_rounds.is_some());
        let at_once = if is_small {
            fits.len()
        } else if stops {
            folds
        } else {
            1
        };
        let mut grown = Vec::new();
        while !fits.is_empty() {
            let mut batch: Vec<Fit> = fits.drain(..at_once).collect();
            let rows = batch.iter().map(|it| it.setup.labels.training_rows).sum();
            let reporter = tracker.begin(FitKind::Trees, FitKind::Trees.work(rows));
            let done = match batch.pop_if(|_| at_once == 1) {
                Some(mut only) => {
                    only.setup.reporter = reporter;
                    vec![only.run(learner.pace).await?]
                }
                None => run_in_lockstep(batch, folds, reporter, learner.pace).await?,
            };
            let curves = || done.iter().filter_map(|it| it.model.report.as_ref());
            let last: Option<f64> = curves().map(|it| it.validation.last()).sum();
            tracker.end(
                curves().map(|it| it.train.len()).max().unwrap_or(0),
                last.map(|it| it / done.len() as f64),
            );
            grown.extend(done);
        }
        self.forests.extend(members.iter().map(|it| (it.clone(), grown.drain(..folds).collect())));
        Ok(())
    }

    fn fit(&self, learner: Learner<'_>, member: &Member, fold: usize) -> Result<Fit> {
        let (options, set) = (&learner.problem.options, &self.sets[usize::from(member.derives)]);
        let params = member.forest.clone().expect("only forests are grown");
        let follows_mean = params.quantile_alpha.is_some()
            && options.params.rounds.is_none()
            && options.from.is_none()
            && options.offset.is_none()
            && !piles_up_at_an_end(&learner.problem.labels);
        let mut fit = Fit::new(Arc::clone(&set.data[fold]), params, options.from.as_deref())?;
        fit.setup.follows_mean = follows_mean;
        if member.is_additive {
            fit.earlier_margins = set.additive[fold].margins.clone();
        }
        Ok(fit)
    }

    /// Each fold's forest of a member's settings, if one was grown that far or stopped by itself.
    pub fn forest(&self, member: &Member) -> Option<&[Grown]> {
        let has_it = |(own, _): &&(Member, _)| {
            own.rounds() >= member.rounds() && own.with_rounds(0) == member.with_rounds(0)
        };
        self.forests.iter().find(has_it).map(|it| &it.1[..])
    }

    pub fn forget_forests(&mut self) {
        self.forests.clear();
    }

    fn missing(&self, recipe: &Recipe) -> Vec<Member> {
        let members = recipe.members.iter().map(|it| &it.0);
        members.filter(|it| it.forest.is_some() && self.forest(it).is_none()).cloned().collect()
    }

    /// Of [`Fits::follow`].
    pub fn work(&self, learner: Learner<'_>, recipe: &Recipe) -> f64 {
        let rows = self.training_rows();
        let needs_additive = |&set: &usize| {
            let needs = |it: &Member| {
                usize::from(it.derives) > set || (usize::from(it.derives) == set && it.is_additive)
            };
            self.sets[set].additive.is_empty() && recipe.members.iter().any(|it| needs(&it.0))
        };
        let datasets = if self.sets[0].data.is_empty() { learner.dataset_work(rows) } else { 0.0 };
        datasets
            + FitKind::Additive.work(rows * (0..2).filter(needs_additive).count())
            + FitKind::Trees.work(rows * self.missing(recipe).len())
    }

    /// Each fold's model.
    pub async fn follow(&mut self, learner: Learner<'_>, recipe: &Recipe) -> Result<Vec<Model>> {
        for (member, _) in
            recipe.members.iter().filter(|_| !self.folds.is_empty()).collect::<Vec<_>>()
        {
            self.prepare(learner, member, recipe.steps).await?;
        }
        self.grow(learner, &self.missing(recipe)).await?;
        (0..self.folds.len()).map(|fold| self.model(learner, fold, recipe)).collect()
    }

    /// Of a recipe whose members have all been fitted.
    pub fn model(&self, learner: Learner<'_>, fold: usize, recipe: &Recipe) -> Result<Model> {
        let earlier = learner.problem.options.from.as_ref().map_or(0, |model| model.rounds());
        let forest = |member: &Member| self.forest(member).map(|grown| &grown[fold].model);
        if recipe.is_plain() {
            let member = &recipe.members[0].0;
            let mut model = forest(member).expect("it has been grown").clone();
            return model.truncate(earlier + member.rounds()).map(|()| model);
        }
        // A forest that starts from an additive model comes after it.
        let mut parts = Vec::new();
        for (is_additive, set) in [(false, None), (true, Some(0)), (true, Some(1))] {
            let is_among = |it: &&(Member, f32)| {
                it.0.is_additive == is_additive
                    && set.is_none_or(|set| usize::from(it.0.derives) == set)
            };
            let members = || recipe.members.iter().filter(is_among);
            if let Some(set) = set.filter(|_| members().next().is_some()) {
                let model = &self.sets[set].additive[fold].model;
                parts.push(Part {
                    model,
                    rounds: model.rounds(),
                    weight: members().map(|it| it.1).sum(),
                });
            }
            let part = |(it, weight): &(Member, f32)| {
                Some(Part { model: forest(it)?, rounds: it.rounds(), weight: *weight })
            };
            parts.extend(members().filter_map(part));
        }
        Ok(merge(&parts, recipe.base_weight))
    }
}

/// As counts do at 0. A tail then stays at that end wherever the mean goes.
fn piles_up_at_an_end(labels: &[f32]) -> bool {
    [f32::min, f32::max].into_iter().any(|extreme| {
        let end = labels.iter().copied().reduce(extreme);
        10 * labels.iter().filter(|&&label| Some(label) == end).count() > labels.len()
    })
}
