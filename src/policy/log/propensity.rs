//! Estimating the chance that each row had of its action, from models that did not see its user.

use std::sync::Arc;

use serde_json::json;

use super::{ACTION_COLUMN, Log};
use crate::base::error::{Code, Error, Result, quote};
use crate::base::task::Pace;
use crate::boost::validation::deal;
use crate::boost::{Labelled, TrainOptions};
use crate::policy::estimators::fit::{TrainingRows, fit_with_early_stopping};
use crate::policy::estimators::outcome_model::FOLDS;
use crate::table::Values;

const MIN_ROWS: usize = 100;
/// No estimate is taken below this share of an even chance.
const MIN_ESTIMATE: f64 = 0.01;

pub async fn estimate_probabilities(log: &mut Log, pace: &Pace) -> Result<()> {
    check(log)?;
    let taken: Vec<(usize, usize)> =
        log.decisions.iter().map(|it| it.taken as usize).enumerate().collect();
    let input = Labelled::from(log.join(&taken, &[]));
    let Some(Values::Labels { codes, levels }) = input.table.columns().last().map(|it| &it.values)
    else {
        unreachable!("the last column holds the actions' labels")
    };
    let options = TrainOptions::fixed(json!({
        "target": ACTION_COLUMN, "task": "classification", "rounds": 200, "earlyStoppingRounds": 10, "eta": 0.1,
        "maxDepth": 3, "minChildWeight": 5, "lambda": 10, "catSmoothing": 1,
    }));
    let labels = |rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| codes[row] as f32));
    let all = Vec::from_iter(0..taken.len());
    let fold_of = deal(&labels(&all), true, log.users(&all).as_deref(), FOLDS, 0);
    let floor = MIN_ESTIMATE / log.actions.count() as f64;
    for fold in 0..FOLDS {
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&row| fold_of[row] == fold);
        let (labels, users, pace) = (labels(&outside), log.users(&outside), pace.part(fold, FOLDS));
        let training = TrainingRows {
            rows: &outside,
            labels: &labels,
            classes: Some(levels.len()),
            users: users.as_deref(),
        };
        let model = fit_with_early_stopping(&input, training, &options, &pace).await?;
        let Some(model) = model.filter(|_| !inside.is_empty()) else {
            // With too few users for trees, an action's share of the rows is all that is known.
            let mut counts = vec![0.0; levels.len()];
            codes.iter().for_each(|&code| counts[code as usize] += 1.0);
            for row in inside {
                log.decisions[row].probability = counts[codes[row] as usize] / all.len() as f64;
            }
            continue;
        };
        let pairs: Vec<(usize, usize)> = inside.iter().map(|&row| taken[row]).collect();
        let probabilities = model.predict(Arc::new(log.join(&pairs, &[])), &pace).await?.values;
        for (&row, probabilities) in inside.iter().zip(probabilities.chunks(model.outputs())) {
            let estimate = match (probabilities, codes[row] as usize) {
                (&[second], 0) => 1.0 - f64::from(second),
                (&[second], _) => second.into(),
                (each, class) => each[class].into(),
            };
            log.decisions[row].probability = floor.max(estimate);
        }
    }
    log.has_estimated_probabilities = true;
    log.assumptions.push(
        "The probabilities are estimated from the other columns. That is sound only if those hold everything that \
         swayed both the action and the outcome, which the data cannot show. The intervals leave out this doubt."
            .to_owned(),
    );
    Ok(())
}

fn check(log: &Log) -> Result<()> {
    let rows = log.decisions.len();
    if rows < MIN_ROWS || log.columns.is_empty() {
        let message = "Estimating probabilities needs 100 rows and a column to learn from. State the design instead.";
        return Err(Error::new(Code::BadParameter, message));
    }
    if (0..rows).all(|at| log.action_taken(at) == log.action_taken(0)) {
        let action = quote(&log.actions.label(log.action_taken(0)));
        let message = format!(
            "Every row with an outcome got the action {action}, so there are no probabilities to estimate. Fill in the other actions' outcomes."
        );
        return Err(Error::new(Code::BadValue, message));
    }
    Ok(())
}
