//! Assessing a model on a table.

use super::{Assessor, Design};
use crate::base::error::{Code, Error, Result, Warning};
use crate::base::options::{Cancellable, Given, options};
use crate::base::task::Pace;
use crate::boost::labelled::Examples;
use crate::boost::options::{read_groups, read_time};
use crate::boost::target::Target;
use crate::boost::validation::Structure;
use crate::boost::{Labelled, TrainOptions};
use crate::model::Model;
use crate::model::assessment::{Assessment, Split};

options! {
    /// Where `ws.assess` finds each row's true value and weight.
    pub struct AssessOptions("assess") {
        ..control: Cancellable,
        /// The default is the column that the model was trained on.
        #[tsify(type = "Labels")]
        target: Option<String> = Given::column,
        /// How much each row counts, from 0 up. The default is 1, or a LIBSVM file's weights.
        #[tsify(type = "Labels")]
        weight: Option<String> = Given::column,
        /// The groups that intervals count. The default is the model's, if the table has them.
        #[tsify(type = "string | string[] | false")]
        group: Option<Vec<String>> = read_groups,
        /// The time that intervals respect. The default is the model's, if the table has it.
        #[tsify(type = "string | false")]
        time: Option<Vec<String>> = read_time,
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
    pub fn new(
        model: &Model,
        input: &Labelled,
        AssessOptions { target, weight, group, time, .. }: AssessOptions,
    ) -> Result<Self> {
        let assessor = Assessor::of(model);
        if assessor.outputs > 1 && assessor.classes.is_none() && assessor.alphas.is_none() {
            let message = "A model of several targets cannot be assessed against one.";
            return Err(Error::new(Code::UnsupportedModel, message));
        }
        let options = TrainOptions { target, weight, group, time, ..Default::default() };
        let (options, mut warnings) = (input.with_roles(&options, Some(model)), Vec::new());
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

pub async fn assess(
    model: &Model,
    input: &Labelled,
    options: AssessOptions,
    pace: &Pace,
) -> Result<(Assessment, Vec<Warning>)> {
    let mut scored = Scored::new(model, input, options)?;
    let margins = scored.margins(model, pace).await?;
    Ok((
        assess_given(&scored.assessor, &margins, &scored.examples, &scored.structure),
        scored.warnings,
    ))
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
