//! Several targets in one model. Each gets the training that it would get alone, with its own rows,
//! rounds and split, and their trees then take turns.

use std::sync::Arc;

use super::feature_union::FeatureUnion;
use crate::base::error::{Code, Error, Result, Warning, quote};
use crate::base::options::bad_parameter;
use crate::base::task::Pace;
use crate::boost::dataset::KeptLabels;
use crate::boost::plan::Plan;
use crate::boost::problem::Problem;
use crate::boost::trainer::{survey_of, tracker_for, train_surveyed, training_profile};
use crate::boost::{Labelled, Task, TrainOptions};
use crate::model::assessment::{Assessment, MetricName, Metrics, Score, SplitKind, Verdict};
use crate::model::{Classes, Encoding, Feature, Model, Objective};

const MAX_TARGETS: usize = 1000;

/// The options that train each target by itself.
pub fn each_target(input: &Labelled, options: &TrainOptions) -> Result<Vec<TrainOptions>> {
    let names = target_names(options)?;
    let mut all = Vec::new();
    for (index, name) in names.iter().enumerate() {
        input.table.require(name, "target")?;
        let from = options.from.as_ref().map(|model| Arc::new(model.of_target(index)));
        let task =
            options.task.map(|it| if it == Task::Multilabel { Task::Classification } else { it });
        let mut own = TrainOptions {
            target: Some(name.clone()),
            from,
            task,
            part: Some((index, names.len())),
            ..options.clone()
        };
        own.xgboost.targets.clear();
        for other in names.iter().filter(|&it| it != name) {
            own.keep.retain(|it| it != other);
            own.leave_out(other);
            input.table.tied_to(other).into_iter().for_each(|it| own.leave_out(it));
        }
        // A target may rest on the same columns as another does, or on the other itself.
        own.ignore.retain(|it| it != name);
        all.push(own);
    }
    let mut targets = Vec::new();
    for own in &all {
        targets.push(Problem::new(input, None, own)?.target);
    }
    let is_binary = |classes: &Option<Classes>| classes.as_ref().is_some_and(|it| it.count() == 2);
    let quantity = targets.iter().find(|it| it.classes.is_none()).map(|it| it.objective);
    for ((own, target), name) in all.iter_mut().zip(&targets).zip(&names) {
        let is_number = !matches!(target.classes, Some(Classes::Texts(_)));
        match (quantity, &target.classes) {
            _ if target.objective.orders_rows() => return Err(refuse_with("ranking and survival")),
            (Some(objective), _) if is_number => {
                (own.task, own.params.objective) = (None, Some(objective))
            }
            (None, Some(classes))
                if is_binary(&target.classes) && target.objective == Objective::Logistic =>
            {
                own.positive =
                    target.positive.map(|at| classes.label(at)).filter(|_| own.from.is_none());
            }
            _ => {
                let message = format!(
                    "Several targets must all be numbers, or all have two values such as yes and no, but {} does not fit. Train a model for it alone.",
                    quote(name)
                );
                return Err(Error::new(Code::BadTarget, message).in_column(name));
            }
        }
    }
    Ok(all)
}

fn refuse_with(what: &str) -> Error {
    bad_parameter(format!("Several targets do not go with {what}. Train a model for each."))
}

fn target_names(options: &TrainOptions) -> Result<Vec<String>> {
    let known = options.from.iter().flat_map(|it| &it.targets).map(|it| it.name.clone());
    let names = match &options.target {
        None => known.collect(),
        Some(_) if options.xgboost.targets.len() > 1 => options.xgboost.targets.clone(),
        Some(only) => vec![only.clone()],
    };
    if let Some(model) =
        options.from.as_ref().filter(|it| !it.has_several_targets() || it.outputs() != names.len())
    {
        let count = if model.has_several_targets() { model.outputs() } else { 1 };
        return Err(bad_parameter(format!(
            "The model cannot be continued: target must name {count} of the columns, as many as it predicts."
        )));
    }
    let mut earlier = options.from.iter().flat_map(|it| it.targets.iter().zip(&names));
    if let Some((target, _)) =
        earlier.find(|(it, name)| it.name != **name && names.contains(&it.name))
    {
        return Err(bad_parameter(format!(
            "The model cannot be continued: target must name {} where the model has it. Leave target out.",
            quote(&target.name)
        )));
    }
    if names.len() > MAX_TARGETS {
        return Err(Error::new(
            Code::TooLarge,
            format!("A model has at most {MAX_TARGETS} targets."),
        ));
    }
    if let Some((_, name)) = names.iter().enumerate().find(|(at, it)| names[..*at].contains(it)) {
        return Err(bad_parameter(format!("target names {} twice.", quote(name))).in_column(name));
    }
    let quantiles = options.params.quantile_alpha.as_ref().is_some_and(Option::is_some);
    let unsuited = [
        ("interval", options.interval.is_some()),
        ("onModel", options.on_model),
        ("quantileAlpha", quantiles),
    ];
    unsuited.into_iter().find(|it| it.1).map_or(Ok(names), |it| Err(refuse_with(it.0)))
}

pub async fn train_each_target(
    input: &Labelled,
    validation: Option<&Labelled>,
    options: &TrainOptions,
    pace: &Pace,
) -> Result<Model> {
    let (mut prepared, mut ids) = (Vec::new(), Vec::new());
    for own in each_target(input, options)? {
        let problem = Problem::new(input, validation, &own)?;
        let tracker = tracker_for(&problem, None);
        let survey = survey_of(&problem, Plan::scores(&problem), &Default::default(), pace).await?;
        ids.extend(
            survey.columns.iter().filter(|it| it.labels == KeptLabels::Ids).map(|it| it.position),
        );
        prepared.push((problem, survey, tracker));
    }
    let mut models = Vec::new();
    for (problem, survey, tracker) in &mut prepared {
        // A column cannot be a category for one target and a quantity for another.
        let sources = survey.columns.iter_mut().filter(|it| it.labels == KeptLabels::All);
        sources.filter(|it| ids.contains(&it.position)).for_each(|it| it.labels = KeptLabels::Ids);
        models.push(train_surveyed(problem, survey, tracker, pace).await?);
    }
    let mut model = join(models);
    model.profile = Some(training_profile(&model, &prepared[0].0)?);
    Ok(model)
}

/// The first model lends its settings and its curves.
fn join(mut models: Vec<Model>) -> Model {
    let union = FeatureUnion::of(&mut models);
    let (mut trees, mut tree_outputs, mut round_ends) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..models.iter().map(Model::rounds).max().unwrap_or(0) {
        for (output, own) in models.iter().enumerate().filter(|it| round < it.1.rounds()) {
            let start = round.checked_sub(1).map_or(0, |before| own.round_ends[before]);
            trees.extend_from_slice(&own.trees[start..own.round_ends[round]]);
            tree_outputs.resize(trees.len(), output);
        }
        round_ends.push(trees.len());
    }
    let assessments: Option<Vec<_>> = models.iter().map(|it| it.assessment.clone()).collect();
    let held_out: Option<Vec<_>> = models.iter().map(|it| it.held_out.first().cloned()).collect();
    let mut model = Model {
        features: union.features,
        ranges: union.ranges,
        targets: models.iter().map(target_feature).collect(),
        base_score: models.iter().map(|it| it.base_score[0]).collect(),
        warnings: without_repeats(models.iter().flat_map(|it| &it.warnings)),
        assessment: assessments.map(Assessment::of_targets),
        held_out: held_out.unwrap_or_default(),
        classes: None,
        positive: None,
        target: None,
        worked_out_target: Vec::new(),
        trees,
        tree_outputs,
        round_ends,
        ..models.swap_remove(0)
    };
    let rounds = model.rounds();
    model.params.iter_mut().for_each(|it| it.rounds = rounds);
    model.report.iter_mut().for_each(|it| it.parts.clear());
    model
}

fn target_feature(model: &Model) -> Feature {
    let labels = model.classes.as_ref().map(|it| vec![it.label(0), it.label(1)]);
    Feature {
        notation: model.target_notation.clone(),
        formula: model.worked_out_target.first().and_then(|it| it.formula.clone()),
        ..Feature::new(model.target.as_deref().unwrap_or_default(), labels)
    }
}

pub fn without_repeats<'a>(warnings: impl Iterator<Item = &'a Warning>) -> Vec<Warning> {
    let mut kept = Vec::new();
    for warning in warnings {
        if !kept.contains(warning) {
            kept.push(warning.clone());
        }
    }
    kept
}

impl Model {
    /// The model of one of several targets.
    pub(in crate::boost) fn of_target(&self, output: usize) -> Self {
        let (mut trees, mut round_ends, mut start) = (Vec::new(), Vec::new(), 0);
        for &end in &self.round_ends {
            trees.extend(
                (start..end)
                    .filter(|&at| self.tree_outputs[at] == output)
                    .map(|at| self.trees[at].clone()),
            );
            round_ends.extend(
                (trees.len() > round_ends.last().map_or(0, |&it| it)).then_some(trees.len()),
            );
            start = end;
        }
        let target = self.targets.get(output);
        let classes = match target.and_then(Feature::categories) {
            Some(labels) if labels != ["0", "1"] => Classes::Texts(labels.to_vec()),
            _ => Classes::Numbers(vec![0.0, 1.0]),
        };
        let worked_out = target.filter(|it| it.formula.is_some());
        Self {
            base_score: vec![self.base_score[output]],
            classes: self.objective.classifies().then_some(classes),
            target: target.map(|it| it.name.clone()),
            target_notation: target.map(|it| it.notation.clone()).unwrap_or_default(),
            worked_out_target: Vec::from_iter(
                worked_out.map(|it| Feature { encoding: Encoding::Number, ..it.clone() }),
            ),
            assessment: self
                .assessment
                .as_ref()
                .and_then(|it| it.targets.as_ref()?.get(output).cloned()),
            held_out: Vec::from_iter(self.held_out.get(output).cloned()),
            targets: Vec::new(),
            profile: None,
            tree_outputs: vec![0; trees.len()],
            trees,
            round_ends,
            ..self.clone()
        }
    }
}

/// Of the metrics that all have. The mean of the intervals' ends is never narrower than the mean's own.
pub fn mean_metrics(all: &[&Metrics]) -> Metrics {
    let mean = |name: MetricName| {
        let scores: Vec<&Score> = all.iter().map(|it| it.get(&name)).collect::<Option<_>>()?;
        let of = |part: fn(&Score) -> f64| {
            scores.iter().map(|it| part(it)).sum::<f64>() / all.len() as f64
        };
        Some((
            name,
            Score {
                value: of(|it| it.value),
                low: of(|it| it.low),
                high: of(|it| it.high),
                baseline: of(|it| it.baseline),
            },
        ))
    };
    let mut metrics = Metrics::new();
    metrics.extend(all[0].keys().copied().filter_map(mean));
    metrics
}

impl Assessment {
    /// Its verdict is that of the target that does worst.
    pub(in crate::boost) fn of_targets(targets: Vec<Self>) -> Self {
        let with = |verdict| targets.iter().find(|it| it.verdict == verdict);
        let worst = with(Verdict::Worse).or(with(Verdict::CannotTell)).unwrap_or(&targets[0]);
        let cautious =
            targets.iter().find(|it| it.split.kind != SplitKind::Random).unwrap_or(&targets[0]);
        let metrics = mean_metrics(&Vec::from_iter(targets.iter().map(|it| &it.metrics)));
        Self {
            rows: targets.iter().map(|it| it.rows).max().unwrap_or(0),
            description: cautious.description.clone(),
            split: cautious.split.clone(),
            verdict: worst.verdict,
            metric: if metrics.contains_key(&worst.metric) {
                worst.metric
            } else {
                MetricName::Logloss
            },
            baseline: worst.baseline,
            metrics,
            targets: Some(targets),
            ..Self::default()
        }
    }
}
