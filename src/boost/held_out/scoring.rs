//! Measuring a trained model on held-out rows, and calibrating it by what is measured.

use super::conformal::Calibration;
use super::{HeldOut, margins_of, quantile_shifts, shift};
use crate::base::error::{Result, quote};
use crate::boost::TrainOptions;
use crate::boost::assess::{Assessor, assess_given};
use crate::boost::labelled::Examples;
use crate::boost::learner::Learner;
use crate::boost::on_demand::OnDemand;
use crate::boost::plan::Plan;
use crate::boost::problem::Problem;
use crate::boost::progress::FitKind;
use crate::boost::search::FoldModel;
use crate::boost::trainer::one_forest;
use crate::boost::validation::{Fold, History, Structure, Survey, pick};
use crate::model::Model;
use crate::model::assessment::{Alternative, AlternativeKind, Assessment};

pub struct Scoring<'a> {
    pub learner: Learner<'a>,
    pub survey: &'a Survey,
    pub plan: &'a Plan,
}

impl Scoring<'_> {
    /// The fold models are those of the plan's search and of its check.
    pub async fn on_own_rows(
        &self,
        model: &mut Model,
        of_search: Vec<FoldModel>,
        of_check: Vec<FoldModel>,
    ) -> Result<()> {
        let (Self { survey, plan, .. }, Learner { problem, pace, .. }) = (self, self.learner);
        let history = survey.history(problem);
        let stands_for = plan.refits.then_some(&*model);
        let mut searched = HeldOut::new(problem, &plan.searched_on, history.as_ref());
        for fitted in of_search {
            searched.add(&fitted, stands_for, pace).await?;
        }
        let mut checked = HeldOut::new(problem, &plan.checked_on, history.as_ref());
        for fitted in of_check {
            checked.add(&fitted, stands_for, pace).await?;
        }
        let (mut headline, mut random) = match plan.check.is_empty() {
            true => (searched, None),
            false if plan.searched_on.is_random() => (checked, Some(searched)),
            false => (searched, Some(checked)),
        };

        if let Some(alphas) = quantiles_to_calibrate(problem, model) {
            // Calibrating on unseen groups would cost the model on those that it knows.
            let shifts = match (&mut random, &survey.structure.time) {
                (Some(random), None) => {
                    let shifts = random.calibrate(&alphas);
                    shift(&mut headline.margins, &shifts);
                    shifts
                }
                (random, _) => {
                    let shifts = headline.calibrate(&alphas);
                    random.iter_mut().for_each(|it| shift(&mut it.margins, &shifts));
                    shifts
                }
            };
            shift(&mut model.base_score, &shifts);
        }

        if model.objective.is_survival() {
            // Later rows have not been followed for long, so they would leave the curve short.
            let own =
                random.as_ref().filter(|_| survey.structure.time.is_some()).unwrap_or(&headline);
            let examples = problem.examples(&own.positions);
            model.survival = (OnDemand::get().survival_curve)(model, &examples, &own.margins);
        }

        let rows = if plan.refits { problem.rows.len() } else { plan.search[0].train.len() };
        let beside = |random: HeldOut| {
            let description = survey.split.random_description();
            random.assess(model, rows).into_alternative(AlternativeKind::Random, description)
        };
        let mut alternatives = Vec::from_iter(random.map(beside));
        alternatives.extend(self.without_leaks(history.as_ref()).await?);
        let assessment = Assessment { alternatives, ..headline.assess(model, rows) };
        model.assessment = Some(assessment.on(survey.split.clone()));

        model.held_out = vec![headline.rows(model.outputs())];
        let recent = headline.recent();
        let positions = pick(&headline.positions, &recent);
        let predictions = pick(&central_predictions(model, &headline.margins), &recent);
        let (examples, structure) =
            (problem.examples(&positions), survey.structure.of_rows(&positions));
        self.add_interval(model, &examples, &predictions, &structure).await
    }

    pub async fn on_given_table(&self, model: &mut Model) -> Result<()> {
        let Learner { problem, pace, .. } = self.learner;
        let Some(given) = &problem.given else { return Ok(()) };
        let mut margins = margins_of(model, given, pace).await?;
        if let Some(alphas) = quantiles_to_calibrate(problem, model) {
            let all: Vec<u32> = (0..given.rows.len() as u32).collect();
            shift(&mut model.base_score, &quantile_shifts(&alphas, &margins, given, &all));
            margins = margins_of(model, given, pace).await?;
        }
        if model.objective.is_survival() {
            model.survival = (OnDemand::get().survival_curve)(model, given, &margins);
        }
        let structure = self.survey.split.find_in(given, &TrainOptions::default())?;
        let assessment = assess_given(&Assessor::of(model), &margins, given, &structure);
        let alternatives = self.without_leaks(None).await?.into_iter().collect();
        model.assessment = Some(Assessment { alternatives, ..assessment });
        self.add_interval(model, given, &central_predictions(model, &margins), &structure).await
    }

    async fn add_interval(
        &self,
        model: &mut Model,
        examples: &Examples,
        predictions: &[f32],
        structure: &Structure,
    ) -> Result<()> {
        let Learner { problem, pace, .. } = self.learner;
        let Some(level) = problem.options.interval else { return Ok(()) };
        let is_unsigned = problem.labels.iter().chain(&examples.labels).all(|&label| label >= 0.0);
        let on = Calibration { examples, predictions, structure, is_unsigned };
        model.interval = Some((OnDemand::load(pace).await.interval)(on, model, level, pace).await?);
        Ok(())
    }

    /// Of scoring a model that lacks the leaking columns.
    pub fn leak_work(&self) -> f64 {
        let (survey, problem) = (self.survey, self.learner.problem);
        if survey.leaks.is_empty()
            || survey.leaks.len() == survey.columns.len()
            || !Plan::scores(problem)
        {
            return 0.0;
        }
        FitKind::Trees.work(self.plan.leak_folds(problem).iter().map(|it| it.train.len()).sum())
    }

    async fn without_leaks(&self, history: Option<&History>) -> Result<Option<Alternative>> {
        without_leaks(
            self.learner,
            self.survey,
            self.plan.leak_folds(self.learner.problem),
            history,
        )
        .await
    }
}

/// The score of a model that lacks the columns that seem to give the target away.
pub async fn without_leaks(
    learner: Learner<'_>,
    survey: &Survey,
    folds: Vec<Fold>,
    history: Option<&History>,
) -> Result<Option<Alternative>> {
    let Learner { problem, pace, .. } = learner;
    let columns: Vec<_> =
        survey.columns.iter().filter(|it| !survey.leaks.contains(&it.position)).cloned().collect();
    if survey.leaks.is_empty() || columns.is_empty() || problem.options.from.is_some() {
        return Ok(None);
    }
    let learner = Learner { columns: &columns, ..learner };
    // The options may not suit the fewer columns, as where a constraint names one that leaks.
    let Ok(search) = one_forest(learner, folds, &survey.structure).await else {
        return Ok(None);
    };
    let assessment = if let Some(given) = &problem.given {
        let margins = margins_of(&search.model, given, pace).await?;
        let structure = survey.split.find_in(given, &TrainOptions::default())?;
        assess_given(&Assessor::of(&search.model), &margins, given, &structure)
    } else {
        let mut held_out = HeldOut::new(problem, &survey.structure, history);
        for fitted in &search.fold_models {
            held_out.add(fitted, None, pace).await?;
        }
        held_out.assess(&search.model, problem.rows.len())
    };
    let name = |&at: &usize| quote(&problem.input.table.columns()[at].name);
    let mut names: Vec<String> = survey.leaks.iter().take(3).map(name).collect();
    names.extend((survey.leaks.len() > 3).then(|| format!("{} more", survey.leaks.len() - 3)));
    let description = format!("without {}", names.join(" and "));
    Ok(Some(assessment.into_alternative(AlternativeKind::WithoutLeak, description)))
}

/// Boosted quantiles lie too near the median. With settings of the user's own, they stay so.
pub fn quantiles_to_calibrate(problem: &Problem, model: &Model) -> Option<Vec<f64>> {
    let TrainOptions { params, from, .. } = &problem.options;
    let is_ours = params.rounds.is_none() && from.is_none() && params.base_score.is_none();
    model.quantiles().filter(|_| is_ours)
}

fn central_predictions(model: &Model, margins: &[f32]) -> Vec<f32> {
    let all = Assessor::of(model).predictions(margins);
    all.into_iter().skip(model.central_output()).step_by(model.outputs()).collect()
}
