//! Choosing rounds and weights on held-out rows, so that no row is scored at those that it chose.

use super::blend::{Blender, OutOfFold};
use super::dataset::Dataset;
use super::fits::Fits;
use super::held_out::margins_of;
use super::labelled::Examples;
use super::learner::Learner;
use super::options::Effort;
use super::recipe::{Member, Recipe};
use super::validation::{Fold, Structure, deal, pick};
use crate::base::error::{Result, Warning};
use crate::model::{Model, Params, TrainingReport};

/// A model, with the rows that it learned from and those that it may be scored on.
pub struct FoldModel {
    pub fold: Fold,
    pub model: Model,
}

/// A fold's scored rows, half of a lone fold's, or a validation table.
struct Scored {
    fold: Fold,
    /// Which of the fits did not see them.
    fit: usize,
    examples: Examples,
}

pub struct Tried {
    /// With the rounds that all held-out rows choose.
    pub member: Member,
    pub report: Option<TrainingReport>,
    /// For each part of the scored rows: the rounds that the others choose, the metric that those then
    /// have, and its own margins.
    rounds: Vec<usize>,
    pub scores_by_others: Vec<f64>,
    margins: Vec<Vec<f32>>,
}

pub struct Search {
    pub fits: Fits,
    scored: Vec<Scored>,
    pub tried: Vec<Tried>,
}

pub struct Outcome {
    pub recipe: Recipe,
    /// The first fold's.
    pub model: Model,
    pub fold_models: Vec<FoldModel>,
}

impl Search {
    /// There is at least one fold. A lone one may have no rows to score.
    pub async fn open(
        learner: Learner<'_>,
        mut folds: Vec<Fold>,
        structure: &Structure,
    ) -> Result<Self> {
        let problem = learner.problem;
        let given = &problem.options.params;
        let may_stop = given.rounds.is_none() || given.early_stopping_rounds.is_some();
        let middle = match &mut folds[..] {
            [only] if may_stop => order_in_halves(learner, only, structure),
            _ => None,
        };
        let mut scored = Vec::new();
        for (fit, Fold { train, test }) in folds.iter().enumerate() {
            let parts =
                middle.map_or(vec![&test[..]], |middle| vec![&test[..middle], &test[middle..]]);
            for test in parts {
                let examples = problem
                    .given
                    .clone()
                    .filter(|_| test.is_empty())
                    .unwrap_or_else(|| problem.examples(test));
                scored.push(Scored {
                    fold: Fold { train: train.clone(), test: test.to_vec() },
                    fit,
                    examples,
                });
            }
        }
        Ok(Self { fits: Fits::watching(learner, folds, middle).await?, scored, tried: Vec::new() })
    }

    pub fn dataset(&self) -> &Dataset {
        self.fits.dataset()
    }

    pub fn warnings(&self, learner: Learner) -> Vec<Warning> {
        [self.dataset().unseen_warnings(learner.problem), self.dataset().merging.clone()].concat()
    }

    /// Fits members to each fold, unless one starts from something that has learned nothing.
    pub async fn add(&mut self, learner: Learner<'_>, members: &[Member]) -> Result<()> {
        let mut useful = Vec::new();
        for member in members {
            if self.fits.prepare(learner, member, [0; 2]).await? {
                useful.push(member.clone());
            }
        }
        self.fits
            .grow(learner, &Vec::from_iter(useful.iter().filter(|it| it.forest.is_some()).cloned()))
            .await?;
        self.tried.extend(Vec::from_iter(useful.iter().map(|it| self.read_curves(it))));
        Ok(())
    }

    fn read_curves(&self, member: &Member) -> Tried {
        let (parts, margins) = (0..self.scored.len(), Vec::new());
        let (Some(params), Some(grown)) = (&member.forest, self.fits.forest(member)) else {
            return Tried {
                member: member.clone(),
                report: None,
                rounds: vec![0; parts.len()],
                scores_by_others: Vec::new(),
                margins,
            };
        };
        let reports: Vec<TrainingReport> =
            grown.iter().filter_map(|it| it.model.report.clone()).collect();
        let curve_by_others = |part: usize| match parts.len() > grown.len() {
            true => grown[0].half_curves[1 - part].clone(),
            false => {
                let mut others = reports.clone();
                others.drain(part..part + usize::from(reports.len() > 1));
                TrainingReport::mean(&others).validation
            }
        };
        let best = |curve: &[f64]| {
            params
                .early_stopping_rounds
                .map_or(params.rounds, |_| params.eval_metric.best_round(curve))
        };
        let by_others = |curve: Vec<f64>| {
            (best(&curve), curve.get(best(&curve) - 1).copied().unwrap_or(f64::NAN))
        };
        let (rounds, scores_by_others) = parts.clone().map(curve_by_others).map(by_others).unzip();
        let report = TrainingReport::mean(&reports);
        Tried {
            member: member.with_rounds(best(&report.validation)),
            report: Some(report),
            rounds,
            scores_by_others,
            margins,
        }
    }

    /// Blends the members that have been tried, or with no `effort` takes the first as it is.
    pub async fn conclude(
        &mut self,
        learner: Learner<'_>,
        effort: Option<Effort>,
    ) -> Result<Outcome> {
        let all = Vec::from_iter(0..if effort.is_some() { self.tried.len() } else { 1 });
        let choices = self.choices(&|_| all.clone());
        self.conclude_from(learner, effort, &choices).await
    }

    /// The members for the model itself, and then for each part of the scored rows.
    pub fn choices(&self, choose: &dyn Fn(Option<usize>) -> Vec<usize>) -> Vec<Vec<usize>> {
        [None].into_iter().chain((0..self.scored.len()).map(Some)).map(choose).collect()
    }

    pub async fn conclude_from(
        &mut self,
        learner: Learner<'_>,
        effort: Option<Effort>,
        choices: &[Vec<usize>],
    ) -> Result<Outcome> {
        let effort = effort.filter(|_| !self.scored[0].examples.rows.is_empty());
        let mut recipes = Vec::new();
        for (index, chosen) in choices.iter().enumerate() {
            let part = index.checked_sub(1);
            for &at in chosen.iter().filter(|_| effort.is_some()) {
                self.find_margins(learner, at).await?;
            }
            let weights =
                effort.map_or(vec![1.0, 0.0], |effort| self.weights(effort, chosen, part));
            recipes.push(self.recipe(chosen, &weights, part));
            learner.pace.pause(0, 1).await;
        }
        let recipe = recipes.remove(0);
        let mut fold_models = Vec::new();
        for (Scored { fold, fit, .. }, recipe) in
            self.scored.iter().zip(&recipes).filter(|it| !it.0.fold.test.is_empty())
        {
            fold_models.push(FoldModel {
                fold: fold.clone(),
                model: self.fits.model(learner, *fit, recipe)?,
            });
            learner.pace.pause(0, 1).await;
        }
        let model = self.describe(self.fits.model(learner, 0, &recipe)?, choices[0][0]);
        Ok(Outcome { recipe, model, fold_models })
    }

    /// Gives a model the settings and the curves of its leading forest.
    fn describe(&self, mut model: Model, lead: usize) -> Model {
        let Tried { member, report, .. } = &self.tried[lead];
        let own = self.fits.forest(member).and_then(|it| it[0].model.params.clone());
        model.params = own.map(|it| Params { rounds: model.rounds(), ..it });
        let parts = model.report.take().map_or(Vec::new(), |it| it.parts);
        Model { report: report.clone().map(|it| TrainingReport { parts, ..it }), ..model }
    }

    fn recipe(&self, chosen: &[usize], weights: &[f32], part: Option<usize>) -> Recipe {
        let member = |it: &Tried| {
            part.map_or_else(|| it.member.clone(), |part| it.member.with_rounds(it.rounds[part]))
        };
        let members = chosen.iter().map(|&at| member(&self.tried[at])).zip(weights.iter().copied());
        Recipe {
            members: members.filter(|it| it.1 > 0.0).collect(),
            base_weight: weights[chosen.len()],
            steps: self.fits.steps(),
        }
    }

    async fn find_margins(&mut self, learner: Learner<'_>, member: usize) -> Result<()> {
        for part in self.tried[member].margins.len()..self.scored.len() {
            let Scored { fit, examples, .. } = &self.scored[part];
            let model =
                self.fits.model(learner, *fit, &self.recipe(&[member], &[1.0, 0.0], Some(part)))?;
            self.tried[member].margins.push(margins_of(&model, examples, learner.pace).await?);
        }
        Ok(())
    }

    /// By all scored rows but one part's.
    fn weights(&self, effort: Effort, chosen: &[usize], without: Option<usize>) -> Vec<f32> {
        let lead = &self.tried[chosen[0]].member;
        let (grown, params) =
            self.fits.forest(lead).zip(lead.forest.as_ref()).expect("a forest leads");
        let of_part =
            |(part, it): (usize, &'_ Scored)| (part, grown[it.fit].model.starting_margins());
        let others = self
            .scored
            .iter()
            .enumerate()
            .filter(|it| Some(it.0) != without || self.scored.len() == 1);
        let with_margins = |(part, base): (usize, Vec<f32>)| {
            let margins = chosen.iter().map(|&at| &self.tried[at].margins[part][..]).collect();
            OutOfFold { examples: &self.scored[part].examples, base, margins }
        };
        let parts: Vec<OutOfFold> = others.map(of_part).map(with_margins).collect();
        Blender::new(&parts, params, self.dataset().labels.positive).weights(effort.min_share())
    }
}

impl Tried {
    /// The held-out metric at its rounds.
    pub fn score(&self) -> f64 {
        let score = self.report.as_ref().and_then(|it| it.validation.get(self.member.rounds() - 1));
        score.copied().unwrap_or(f64::NAN)
    }
}

/// Puts the scored rows in two halves, each to choose for the other. Returns where they meet.
fn order_in_halves(learner: Learner, fold: &mut Fold, structure: &Structure) -> Option<usize> {
    let problem = learner.problem;
    let groups = structure.groupings().first().map(|groups| pick(groups, &fold.test));
    let (labels, are_classes) =
        (pick(&problem.labels, &fold.test), problem.class_count().is_some());
    let mut halves = deal(&labels, are_classes, groups.as_deref(), 2, problem.seed()).into_iter();
    let second: Vec<u32> = fold.test.extract_if(.., |_| halves.next() == Some(1)).collect();
    let middle = (!second.is_empty()).then_some(fold.test.len());
    fold.test.extend(second);
    middle
}

impl Outcome {
    /// More rows bear more rounds. A plain forest keeps the number that its curve shows.
    pub fn refit_recipe(&self, learner: Learner, fits: &Fits) -> Recipe {
        let searched = self.model.report.as_ref().filter(|_| learner.problem.options.blends());
        self.recipe.longer(searched.map_or(1.0, |it| {
            (fits.training_rows() as f64 / it.train_rows as f64).clamp(1.0, 2.0).sqrt()
        }))
    }

    /// Fits the recipe to the rows of `fits`, which are more than the search had.
    pub async fn refit(&self, learner: Learner<'_>, fits: &mut Fits) -> Result<Model> {
        let mut model = fits.follow(learner, &self.refit_recipe(learner, fits)).await?.remove(0);
        let rounds = model.rounds();
        model.params = self.model.params.clone().map(|it| Params { refit: true, rounds, ..it });
        let parts = model.report.take().map_or(Vec::new(), |it| it.parts);
        Ok(Model {
            report: self.model.report.clone().map(|it| TrainingReport { parts, ..it }),
            ..model
        })
    }
}
