//! Assessing a model on a table.

use std::borrow::Cow;

use super::{Assessor, Design};
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::options::{Cancellable, Given, bad_parameter, options};
use crate::base::task::Pace;
use crate::boost::labelled::Examples;
use crate::boost::on_demand::OnDemand;
use crate::boost::options::{read_groups, read_label, read_targets, read_time};
use crate::boost::target::Target;
use crate::boost::tasks::without_repeats;
use crate::boost::validation::Structure;
use crate::boost::{Labelled, TrainOptions};
use crate::model::Model;
use crate::model::assessment::{Assessment, Split};

options! {
    /// Where `ws.assess` finds each row's true value and weight.
    pub struct AssessOptions("assess") {
        ..control: Cancellable,
        /// The default is the column that the model was trained on. Of several targets, name one or all.
        #[tsify(type = "Labels")]
        target: Vec<String> = read_targets,
        /// In survival, as in training. The default is the model's.
        event: Option<String> = Given::column,
        /// In survival, as in training.
        lower_bound: Option<String> = Given::column,
        /// In survival, as in training.
        upper_bound: Option<String> = Given::column,
        /// The label of `event` that means that the event came.
        #[tsify(type = "ClassLabel | boolean")]
        positive: Option<String> = read_label,
        /// In ranking, how many of a query's first rows count, or 0 for all. The default is the model's, or 10.
        eval_at: Option<usize> = |it| it.count("rows"),
        /// How much each row counts, from 0 up. The default is 1, or a LIBSVM file's weights.
        #[tsify(type = "Labels")]
        weight: Option<String> = Given::column,
        /// The groups that intervals count. The default is the model's, if the table has them. In
        /// ranking it is the column of queries.
        #[tsify(type = "string | string[] | false")]
        group: Option<Vec<String>> = read_groups,
        /// The time that intervals respect. The default is the model's, if the table has it.
        #[tsify(type = "string | false")]
        time: Option<Vec<String>> = read_time,
    }
}

impl AssessOptions {
    /// Whether the objective is a rare one, or a column besides the target and the weights plays a part.
    fn needs_extras(&self, model: &Model, input: &Labelled) -> bool {
        [&self.event, &self.lower_bound, &self.upper_bound].iter().any(|it| it.is_some())
            || model.objective.common_loss().is_none()
            || model.offset.is_some()
            || input.table.query_column().is_some()
    }
}

/// A table's rows that a model can be scored on.
pub(super) struct Scored {
    pub assessor: Assessor,
    pub examples: Examples,
    pub structure: Structure,
    pub warnings: Vec<Warning>,
}

impl Scored {
    pub fn new(model: &Model, input: &Labelled, given: AssessOptions) -> Result<Self> {
        let needs_extras = given.needs_extras(model, input);
        let AssessOptions {
            mut target,
            weight,
            group,
            time,
            event,
            lower_bound,
            upper_bound,
            positive,
            eval_at,
            ..
        } = given;
        let mut assessor = Assessor::of(model);
        assessor.cutoff = eval_at.unwrap_or(assessor.cutoff);
        if (eval_at.is_some() && !model.objective.is_ranking())
            || (positive.is_some() && event.is_none())
        {
            return Err(bad_parameter(
                "evalAt goes with a ranking, and positive with event. Leave it out.",
            ));
        }
        let options = TrainOptions {
            target: target.pop(),
            weight,
            group,
            time,
            event,
            lower_bound,
            upper_bound,
            positive,
            needs_extras,
            ..Default::default()
        };
        let (mut options, mut warnings) = (input.with_roles(&options, Some(model)), Vec::new());
        if needs_extras {
            (OnDemand::get().settle_roles)(input, &mut options, Some(model))?;
        }
        let input = &input.with_worked_out_target(model, &options)?;
        let examples =
            input.examples(&Target::of(model, input, &options)?, &options, &mut warnings)?;
        let trained_on = model.assessment.as_ref().map(|it| it.split.clone()).unwrap_or_default();
        let structure = trained_on.find_in(&examples, &options)?;
        Ok(Self { assessor, examples, structure, warnings })
    }

    /// Row by row.
    pub async fn margins(&mut self, model: &Model, pace: &Pace) -> Result<Vec<f32>> {
        let (all, outputs) =
            (model.margins(self.examples.input.table.clone(), None, pace).await?, model.outputs());
        self.warnings.extend(all.warnings);
        let of = |&row: &u32| &all.values[row as usize * outputs..][..outputs];
        Ok(self.examples.rows.iter().flat_map(of).copied().collect())
    }
}

/// The model of each target that the options ask for, with options of its own.
pub(super) fn each_target(
    model: &Model,
    options: AssessOptions,
) -> Result<Vec<(Cow<'_, Model>, AssessOptions)>> {
    let known = Vec::from_iter(model.targets.iter().map(|it| it.name.clone()));
    let names = if options.target.is_empty() { &known } else { &options.target };
    let outputs: Option<Vec<usize>> =
        names.iter().map(|name| known.iter().position(|it| it == name)).collect();
    let outputs = match outputs.filter(|it| !it.is_empty()) {
        _ if !model.has_several_targets() && names.len() <= 1 => {
            return Ok(vec![(Cow::Borrowed(model), options)]);
        }
        Some(outputs) => outputs,
        None if model.has_several_targets() && names.len() == model.outputs() => {
            (0..names.len()).collect()
        }
        None if model.has_several_targets() => {
            let message = format!(
                "The model has {} targets. Name a column for each as target.",
                model.outputs()
            );
            return Err(Error::new(Code::UnsupportedModel, message));
        }
        None => return Err(bad_parameter("The model has one target, and target names several.")),
    };
    let one = |(output, name): (usize, &String)| {
        (
            Cow::Owned(model.of_target(output)),
            AssessOptions { target: vec![name.clone()], ..options.clone() },
        )
    };
    Ok(outputs.into_iter().zip(names).map(one).collect())
}

pub async fn assess(
    model: &Model,
    input: &Labelled,
    options: AssessOptions,
    pace: &Pace,
) -> Result<(Assessment, Vec<Warning>)> {
    if model.has_several_targets() || options.target.len() > 1 {
        return (OnDemand::load(pace).await.assess_each_target)(model, input, options, pace).await;
    }
    if options.needs_extras(model, input) {
        OnDemand::load(pace).await;
    }
    let mut scored = Scored::new(model, input, options)?;
    let margins = scored.margins(model, pace).await?;
    let Scored { assessor, examples, structure, warnings } = scored;
    Ok((assess_given(&assessor, &margins, &examples, &structure), warnings))
}

pub(in crate::boost) async fn assess_each_target(
    model: &Model,
    input: &Labelled,
    options: AssessOptions,
    pace: &Pace,
) -> Result<(Assessment, Vec<Warning>)> {
    let (mut all, mut warnings) = (Vec::new(), Vec::new());
    for (model, options) in each_target(model, options)? {
        let (assessment, own) = assess(&model, input, options, pace).await?;
        all.push(assessment);
        warnings.extend(own);
    }
    let assessment = if all.len() > 1 { Assessment::of_targets(all) } else { all.swap_remove(0) };
    Ok((assessment, without_repeats(warnings.iter())))
}

/// On a table that the user chose.
pub fn assess_given(
    assessor: &Assessor,
    margins: &[f32],
    examples: &Examples,
    structure: &Structure,
) -> Assessment {
    let split = Split::given(structure, "The rows of the table that you gave were scored.");
    assessor.assess(margins, examples.truth(), &Design::of(structure)).on(split)
}
