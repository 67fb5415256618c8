//! The settings that few calls give: completing them, and checking that they go together.

use std::collections::BTreeMap;

use super::TrainOptions;
use super::booster::Labels;
use super::dataset::Dataset;
use super::options::Monotone;
use super::queries::MAX_EXPONENT;
use crate::base::compact::CollectTree;
use crate::base::error::{Code, Error, Result, closest, plural, quote};
use crate::base::string_enum::StringEnum;
use crate::model::features::columns::by_column;
use crate::model::objective::Link;
use crate::model::params::AftDistribution;
use crate::model::{Encoding, Feature, Metric, Model, Objective, Params};

impl Params {
    pub(super) fn complete(&mut self, given: &TrainOptions, data: &Dataset) -> Result<()> {
        let (earlier, own) = (given.from.as_deref(), &given.params);
        if let Some(trends) = &given.monotone_constraints {
            let mut features = data.features.clone();
            data.offset.inspect(|&at| _ = features.remove(at));
            self.monotone_constraints = by_name(trends, &features)?;
        }
        if own.eval_at.is_none() && self.objective.is_ranking() {
            let top = own.lambdarank_num_pair_per_sample.flatten().filter(|_| own.rounds.is_some());
            self.eval_at = given.xgboost.cutoff.or(top).or(self.eval_at);
        }
        if let Some(model) = earlier.filter(|_| own.aft_loss_distribution.is_none()) {
            let stored =
                model.objective_settings.values().find_map(|it| it.get("aft_loss_distribution"));
            self.aft_loss_distribution =
                stored.and_then(|it| AftDistribution::from_name(it)).or(self.aft_loss_distribution);
        }
        // A continued model knows that it had functions, and not what they were.
        self.custom_objective = own.custom_objective.flatten();
        if own.eval_metric.is_none() {
            // A metric of ours may well get worse as the user's loss falls.
            if self.has_custom_objective() && self.early_stopping_rounds.is_some() {
                self.eval_metric = Metric::LossChange;
            } else if self.eval_metric.is_custom() {
                self.eval_metric = self.loss().metrics(self)[0];
            }
        }
        let conflict = self.misfit(earlier).or_else(|| self.unsuited_labels(&data.labels));
        conflict.map_or(Ok(()), |message| Err(Error::new(Code::BadParameter, message)))
    }

    /// What does not go with the objective, or with the model to continue.
    fn misfit(&self, earlier: Option<&Model>) -> Option<String> {
        let (objective, link) = (self.objective, self.objective.link());
        let alphas = self.quantile_alpha.as_deref().unwrap_or_default();
        let suited = self.loss().metrics(self);
        let needs = |option: &str, owner: &str| {
            Some(format!("{option} goes with the objective {owner}, not {objective}."))
        };
        let score = self.base_score.map(|score| score as f32);
        let is_custom = match self.eval_metric {
            Metric::LossChange => self.has_custom_objective(),
            metric => metric.is_custom(),
        };
        let rankings = [
            ("lambdarankNumPairPerSample", self.lambdarank_num_pair_per_sample.is_some()),
            ("ndcgExpGain", self.ndcg_exp_gain.is_some()),
            ("evalAt", self.eval_at.is_some()),
        ];
        if !suited.contains(&self.eval_metric) && !is_custom {
            let suited: Vec<String> = suited.iter().map(Metric::to_string).collect();
            let (metric, suited) = (self.eval_metric, suited.join(", "));
            Some(format!("evalMetric {metric} does not suit {objective}. Use one of {suited}."))
        } else if objective == Objective::Quantile && alphas.is_empty() {
            Some(format!("{objective} needs quantileAlpha, such as 0.9 or [0.1, 0.5, 0.9]."))
        } else if objective != Objective::Quantile && self.quantile_alpha.is_some() {
            needs("quantileAlpha", "reg:quantileerror")
        } else if self.objective != Objective::Tweedie && self.tweedie_variance_power.is_some() {
            needs("tweedieVariancePower", "reg:tweedie")
        } else if objective != Objective::PseudoHuber && self.huber_slope.is_some() {
            needs("huberSlope", "reg:pseudohubererror")
        } else if objective != Objective::FailureTime && self.aft_loss_distribution.is_some() {
            needs("aftLossDistribution", "survival:aft")
        } else if objective != Objective::FailureTime && self.aft_loss_distribution_scale.is_some()
        {
            needs("aftLossDistributionScale", "survival:aft")
        } else if let Some((option, _)) = rankings.iter().find(|it| it.1 && !objective.is_ranking())
        {
            needs(option, "rank:ndcg")
        } else if self.loss().leaf_quantile(self, 0).is_some() && self.parallel_trees() > 1 {
            Some(format!(
                "numParallelTree does not go with {objective}, whose leaves are fitted one by one."
            ))
        } else if self.loss().leaf_quantile(self, 0).is_some() && self.has_custom_objective() {
            Some(format!("A function as objective cannot continue a model of {objective}."))
        } else if link != Link::Logit && self.scale_pos_weight != 1.0 {
            needs("scalePosWeight", "binary:logistic")
        } else if link == Link::Logit && score.is_some_and(|score| score <= 0.0 || score >= 1.0) {
            Some(format!("baseScore must be above 0 and below 1 for {objective}, not {}.", score?))
        } else if link == Link::Log && score.is_some_and(|score| score <= 0.0) {
            Some(format!("baseScore must be above 0 for {objective}, not {}.", score?))
        } else if link != Link::Softmax && earlier?.outputs() != alphas.len().max(1) {
            Some(format!(
                "The model to continue has {}, and this run would not.",
                plural(earlier?.outputs(), "output")
            ))
        } else {
            let differs = score? != earlier?.base_score[0];
            differs.then(|| {
                "baseScore cannot change when a model is continued. Leave it out.".to_owned()
            })
        }
    }

    fn unsuited_labels(&self, labels: &Labels) -> Option<String> {
        let takes_powers = self.has_exponential_gains()
            && (self.objective == Objective::RankNdcg || self.eval_metric == Metric::Ndcg);
        let is_no_grade = |it: &&f32| takes_powers && (it.fract() != 0.0 || **it > MAX_EXPONENT);
        if let Some(label) = labels.values.iter().find(is_no_grade) {
            return Some(format!(
                "NDCG takes each label as a power of 2, which suits whole numbers up to {MAX_EXPONENT}, \
                 but one is {label}. Set ndcgExpGain: false."
            ));
        }
        let held_out = &labels.values[labels.training_rows..];
        let is_all =
            |class: f32| !held_out.is_empty() && held_out.iter().all(|&label| label == class);
        let needs_both = matches!(self.eval_metric, Metric::Auc | Metric::Aucpr);
        (needs_both && (is_all(0.0) || is_all(1.0))).then(|| {
            format!(
                "evalMetric {} ranks one class against the other, but the validation rows hold only \
                 one. Give validation rows of both, or use logloss.",
                self.eval_metric
            )
        })
    }
}

fn by_name(given: &Monotone, features: &[Feature]) -> Result<BTreeMap<String, i8>> {
    let columns: BTreeMap<&str, &Feature> =
        by_column(features).map(|group| &group[0]).map(|it| (it.name.as_str(), it)).collect_tree();
    let mut trends = match given {
        Monotone::Named(trends) => trends.clone(),
        Monotone::Listed(trends) if trends.len() == columns.len() || trends.is_empty() => {
            by_column(features)
                .map(|group| group[0].name.clone())
                .zip(trends.iter().copied())
                .collect_tree()
        }
        Monotone::Listed(trends) => {
            let message = format!(
                "monotoneConstraints lists {}, but the model reads {}. Name them instead, as in {{ size: 1 }}.",
                plural(trends.len(), "trend"),
                plural(columns.len(), "column")
            );
            return Err(Error::new(Code::BadParameter, message));
        }
    };
    for (name, &trend) in &trends {
        let (code, problem) = match columns.get(name.as_str()) {
            Some(feature) if trend == 0 || feature.encoding == Encoding::Number => continue,
            Some(_) => (Code::BadParameter, "which is no column of numbers.".to_owned()),
            None => {
                let close = closest(name, columns.keys().copied());
                let hint = close.map(|close| format!(" Did you mean {}?", quote(close)));
                (
                    Code::UnknownColumn,
                    format!("which the model does not read.{}", hint.unwrap_or_default()),
                )
            }
        };
        return Err(Error::new(
            code,
            format!("monotoneConstraints names {}, {problem}", quote(name)),
        )
        .in_column(name));
    }
    trends.retain(|_, trend| *trend != 0);
    Ok(trends)
}
