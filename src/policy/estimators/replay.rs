//! Asking a bandit what it would do in each of a log's decisions. It learns nothing from them.

use super::mismatch::FeatureSurvey;
use super::propensities::Propensities;
use crate::bandit::{LabelDigest, Learner};
use crate::base::error::Result;
use crate::base::task::Pace;
use crate::policy::log::Log;
use crate::policy::log::to_events::EventReader;
use crate::vw::Event;

/// What the bandit would do in each offer, and what its events were like.
struct Answers {
    probabilities: Vec<f64>,
    survey: FeatureSurvey,
}

/// Also tells whether the bandit has learned from the log.
pub(crate) async fn replay(
    log: &Log,
    learner: &mut Learner,
    pace: &Pace,
) -> Result<(Propensities, bool)> {
    let events =
        EventReader::new(log, learner, log.context_columns().chain(log.withheld_columns()))?;
    let survey = FeatureSurvey::new(log.decisions.len());
    let mut answers = Answers { probabilities: vec![0.0; log.offers.len()], survey };
    events
        .for_each(pace, |decision, event| ask(log, decision, learner, event, &mut answers))
        .await?;
    let mut trail = LabelDigest::default();
    let has_seen_it = log.decisions.iter().any(|it| {
        trail.add((it.taken - it.first_offer) as usize, log.cost_of(it), it.probability as f32);
        trail == learner.label_digest
    });
    let probabilities = match answers.survey.finish(learner) {
        Some(warning) => Propensities::Mismatched(answers.probabilities, warning),
        None => Propensities::Each(answers.probabilities),
    };
    Ok((probabilities, has_seen_it))
}

fn ask(
    log: &Log,
    decision: usize,
    learner: &mut Learner,
    event: &Event,
    Answers { probabilities, survey }: &mut Answers,
) -> Result<()> {
    learner.process(event, false)?;
    let (found, offers) = (learner.prediction(), log.offers_of(decision));
    survey.add(decision, log.decisions[decision].taken as usize - offers.start, event, learner);
    let total: f64 = found.iter().map(|&chance| f64::from(chance)).sum();
    for offer in offers.clone() {
        let position = if learner.fixed_actions().is_some() {
            log.offers[offer] as usize
        } else {
            offer - offers.start
        };
        probabilities[offer] = found.get(position).map_or(0.0, |&chance| f64::from(chance) / total);
    }
    Ok(())
}
