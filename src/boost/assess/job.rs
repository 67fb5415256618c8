//! Assessing a model on a table.

use super::{Design, Judge};
use crate::base::error::{Code, Error, Result, Warning};
use crate::boost::labelled::Examples;
use crate::boost::target::Target;
use crate::boost::validation::Structure;
use crate::boost::{Labelled, TrainOptions};
use crate::model::assessment::{Assessment, Split};
use crate::model::{Job, Model, Prediction};

pub struct Assessing {
    judge: Judge,
    prediction: Prediction,
    examples: Examples,
    structure: Structure,
    warnings: Vec<Warning>,
}

impl Assessing {
    /// Of the options, only the target, the weight, the groups and the time count.
    pub fn new(model: &Model, input: &Labelled, options: &TrainOptions) -> Result<Self> {
        let judge = Judge::of(model);
        if judge.outputs > 1 && judge.classes.is_none() && judge.alphas.is_none() {
            let message = "A model of several targets cannot be assessed against one.";
            return Err(Error::new(Code::UnsupportedModel, message));
        }
        let (options, mut warnings) = (input.with_roles(options, Some(model)), Vec::new());
        let examples =
            input.examples(&Target::of(model, input, &options)?, &options, &mut warnings)?;
        let trained_on = model.assessment.as_ref().map(|it| it.split.clone()).unwrap_or_default();
        let structure = trained_on.find_in(&examples, &options)?;
        let prediction = Prediction::margins(model, input.table.clone(), None)?;
        Ok(Self { judge, prediction, examples, structure, warnings })
    }
}

impl Job for Assessing {
    type Output = (Assessment, Vec<Warning>);

    fn is_done(&self) -> bool {
        self.prediction.is_done()
    }

    fn step(&mut self) {
        self.prediction.step();
    }

    fn result(mut self) -> Self::Output {
        let ((all, warnings), outputs) = (self.prediction.result(), self.judge.outputs);
        self.warnings.extend(warnings);
        let of = |&row: &u32| &all[row as usize * outputs..][..outputs];
        let margins: Vec<f32> = self.examples.rows.iter().flat_map(of).copied().collect();
        (assess_given(&self.judge, &margins, &self.examples, &self.structure), self.warnings)
    }
}

/// On a table that the user chose.
pub fn assess_given(
    judge: &Judge,
    margins: &[f32],
    examples: &Examples,
    structure: &Structure,
) -> Assessment {
    let split = Split::given(structure, "The rows of the table that you gave were scored.");
    judge.assess(margins, examples.truth(), &Design::of(structure)).on(split)
}
