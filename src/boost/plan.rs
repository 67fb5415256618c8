//! Which fits a call to train makes: as many as a table's size makes worthwhile.

use super::options::Effort;
use super::problem::Problem;
use super::recipe::Recipe;
use super::validation::{Fold, Structure};
use super::workload::Workload;
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural};

/// With fewer rows, none are held out unless the user asks.
const MIN_ROWS: usize = 20;

/// From here up, one fifth of the rows chooses the rounds and scores as well as folds would.
const MAX_ROWS_FOR_FOLDS: usize = 20_000;

/// From here up, a smaller share is held out, and at the least effort those rows get no second fit.
const MANY_ROWS: usize = 100_000;

/// With more, training would take over three times as long as one search and one refit.
const FOLDS: usize = 4;

/// These learn from half of the rows on average, so one more costs no more.
const FORWARD_FOLDS: usize = 5;

/// The share of a large table's rows that a fit for a further score learns from.
const THINNED_SHARE: f64 = 0.25;

#[derive(Clone)]
pub struct Plan {
    /// The folds that choose the rounds. One with no scored rows is a plain fit.
    pub search: Vec<Fold>,
    pub searched_on: Structure,
    /// Those of the other split, where there is both a random and a cautious one.
    pub check: Vec<Fold>,
    pub checked_on: Structure,
    /// Whether the model is trained again on every row.
    pub refits: bool,
    pub warnings: Vec<Warning>,
}

impl Plan {
    /// Whether the options call for a score.
    pub fn scores(problem: &Problem) -> bool {
        let options = &problem.options;
        options.params.rounds.is_none()
            || options.validation.is_some()
            || options.interval.is_some()
            || options.names_a_split()
            || problem.given.is_some()
    }

    pub fn whole(problem: &Problem) -> Fold {
        Fold { train: problem.all_positions(), test: Vec::new() }
    }

    /// The share that automatic rounds are chosen on, where one split does it.
    pub fn usual_share(rows: usize) -> Option<f64> {
        (rows >= MIN_ROWS).then_some(if rows < MANY_ROWS { 0.2 } else { 0.1 })
    }

    /// Whether a search on a share of so many rows is followed by a fit on all of them.
    pub fn refits(problem: &Problem, rows: usize, effort: Effort) -> bool {
        let options = &problem.options;
        let is_worthwhile = match effort {
            _ if options.blends() && Workload::of(problem).is_extreme() => false,
            Effort::Fast => rows < MANY_ROWS || options.params.rounds.is_some(),
            Effort::Good | Effort::Best => true,
        };
        options.params.refit.unwrap_or(options.validation.is_none() && is_worthwhile)
    }

    pub fn new(problem: &Problem, structure: &Structure) -> Result<Self> {
        Self::of(problem, structure, false)
    }

    /// Settings are chosen on the split that scores them. A validation table is kept for the winner.
    pub fn for_tuning(problem: &Problem, structure: &Structure) -> Result<Self> {
        let plan = Self::of(problem, structure, true)?;
        if plan.search[0].test.is_empty() {
            let message = format!(
                "Tuning needs at least {MIN_ROWS} rows, to hold some out, and the table has {}.",
                problem.rows.len()
            );
            return Err(Error::new(Code::BadParameter, message));
        }
        Ok(plan)
    }

    fn of(problem: &Problem, structure: &Structure, tunes: bool) -> Result<Self> {
        let (options, rows) = (&problem.options, problem.rows.len());
        if options.params.refit == Some(true) && problem.given.is_some() {
            let message = "refit adds held-out rows of the table itself, and cannot add a validation table's.";
            return Err(Error::new(Code::BadParameter, message));
        }
        let (searched_on, checked_on, check, warnings) = Default::default();
        let search = vec![Self::whole(problem)];
        let plain = Self { search, searched_on, check, checked_on, refits: false, warnings };
        if !tunes && (!Self::scores(problem) || problem.given.is_some()) {
            return Ok(plain);
        }
        let too_few = match options.query() {
            Some(_) => "There are too few rows or queries to hold any out".to_owned(),
            None => format!("With {}, there are too few to hold any out", plural(rows, "row")),
        };
        let asked = options.names_a_split().then_some(0.2);
        let Some(share) = options.validation.or(Self::usual_share(rows)).or(asked) else {
            let warning = Warning::new(
                WarningCode::NoValidation,
                format!("{too_few}, so the model is untested."),
            );
            return Ok(Self { warnings: vec![warning], ..plain });
        };

        let (strata, random) = (problem.strata(&problem.labels), structure.randomised());
        let refits = Self::refits(problem, rows, options.effort())
            || (tunes && options.params.refit.or(options.validation.map(|_| false)).is_none());
        let uses_folds = refits && options.validation.is_none() && rows < MANY_ROWS;
        let draw = |structure: &Structure, uses_folds: bool, share: f64| {
            let folds = match uses_folds {
                true if structure.time.is_some() => structure.folds(strata, FORWARD_FOLDS, 1),
                true => structure.folds(strata, FOLDS, 1),
                false => structure.holdout(strata, share),
            };
            match Vec::from_iter(folds.iter()) {
                folds if !folds.is_empty() => Ok(folds),
                _ if !structure.is_random() => Err(structure.unsplittable()),
                _ => {
                    Err(Error::new(Code::BadParameter, format!("{too_few} at a share of {share}.")))
                }
            }
        };
        let is_heavy = options.blends() && Workload::of(problem).is_heavy();
        let has_folds = uses_folds && rows < MAX_ROWS_FOR_FOLDS && !is_heavy;
        if structure.is_random() {
            let search = draw(&random, has_folds, share)?;
            return Ok(Self { search, searched_on: random, refits, ..plain });
        }
        // A user who gives both a share and a column has said what to stop on.
        let (searched_on, checked_on) =
            match tunes || (options.validation.is_some() && options.names_a_split()) {
                true => (structure.clone(), random),
                false => (random, structure.clone()),
            };
        let mut check = draw(
            &checked_on,
            uses_folds && !tunes && !is_heavy,
            options.validation.unwrap_or(0.2),
        )?;
        check.iter_mut().for_each(|fold| thin(fold, &checked_on, problem));
        let search = draw(&searched_on, has_folds && (tunes || options.blends()), share)?;
        Ok(Self { search, searched_on, check, checked_on, refits, ..plain })
    }

    /// That of a lower effort.
    pub fn at(&self, problem: &Problem, effort: Effort) -> Self {
        Self {
            refits: self.refits && Self::refits(problem, problem.rows.len(), effort),
            ..self.clone()
        }
    }

    /// For the fits of `check`.
    pub fn check_recipe(problem: &Problem, chosen: &Recipe) -> Recipe {
        let given = &problem.options.params;
        if given.rounds.is_none() && given.eta.is_none() {
            chosen.coarser()
        } else {
            chosen.clone()
        }
    }

    /// The folds of the headline's split that a model without the leaking columns is scored on.
    pub fn leak_folds(&self, problem: &Problem) -> Vec<Fold> {
        if self.searched_on.is_random() && !self.check.is_empty() {
            return self.check.clone();
        }
        let mut folds = self.search.clone();
        folds.iter_mut().for_each(|fold| thin(fold, &self.searched_on, problem));
        folds
    }
}

fn thin(fold: &mut Fold, structure: &Structure, problem: &Problem) {
    if problem.rows.len() >= MANY_ROWS {
        let share = THINNED_SHARE * problem.rows.len() as f64 / fold.train.len() as f64;
        structure.thin(&mut fold.train, share, problem.seed());
    }
}
