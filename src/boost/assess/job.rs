//! Assessing a model on a table.

use std::sync::Arc;

use super::{Assessment, Judge};
use crate::boost::labelled::Example;
use crate::boost::target::Target;
use crate::boost::{Job, Labelled, Model, Prediction, TrainOptions};
use crate::error::{Code, Error, Result, Warning};

pub struct Assessing {
    judge: Judge,
    prediction: Prediction,
    examples: Vec<Example>,
    warnings: Vec<Warning>,
}

impl Assessing {
    /// Of the options, only the names of the target and the weight count.
    pub fn new(model: &Model, input: &Labelled, options: &TrainOptions) -> Result<Self> {
        let judge = Judge::of(model);
        if judge.outputs > 1 && judge.classes.is_none() && judge.alphas.is_none() {
            let message = "A model of several targets cannot be assessed against one.";
            return Err(Error::new(Code::UnsupportedModel, message));
        }
        let (options, mut warnings) = (input.with_roles(options, Some(model)), Vec::new());
        let examples =
            input.examples(&Target::of(model, input, &options)?, &options, &mut warnings)?;
        let prediction = Prediction::margins(model, Arc::clone(&input.table), None)?;
        Ok(Self { judge, prediction, examples, warnings })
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
        let margins: Vec<f32> = self
            .examples
            .iter()
            .flat_map(|it| &all[it.row as usize * outputs..][..outputs])
            .copied()
            .collect();
        let (labels, weights): (Vec<f32>, Vec<f32>) =
            self.examples.iter().map(|it| (it.label, it.weight)).unzip();
        (self.judge.assess(&margins, &labels, Some(&weights)), self.warnings)
    }
}
