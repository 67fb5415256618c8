//! What a fit asks of the user's own objective and metric. These are no methods of a job or a shard, as
//! those are all in the core module.

use js_sys::{Float32Array, Uint32Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::shards::Shard;
use super::{Typed, typed};
use crate::base::error::Result;
use crate::boost::{self, TrainProgress};
use crate::wasm::convert::to_js;

/// @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallbackInput {
    fit: usize,
    round: usize,
    outputs: usize,
    /// Row by row, for the objective and for the metric. Either is empty if that is not called.
    margins: Typed<Float32Array>,
    predictions: Typed<Float32Array>,
    /// Where the rows of each call start and end.
    gradient_parts: Vec<[usize; 2]>,
    score_parts: Vec<[usize; 2]>,
    /// These three come only with a fit's first question.
    labels: Option<Typed<Float32Array>>,
    weights: Option<Typed<Float32Array>>,
    rows: Option<Typed<Uint32Array>>,
}

/// `spare` is an earlier round's array of margins. Filling it takes a tenth of the time of a new one.
fn describe(question: &boost::Question, spare: Option<Float32Array>) -> Ts<CallbackInput> {
    let boost::Question { fit, round, labels, gradient_parts, score_parts, .. } = question;
    let ends =
        |parts: &[std::ops::Range<usize>]| parts.iter().map(|it| [it.start, it.end]).collect();
    let margins = question.margins_by_row();
    let spare = spare.filter(|it| it.length() as usize == margins.len());
    to_js(&CallbackInput {
        fit: *fit,
        round: *round,
        outputs: question.margins.len(),
        margins: spare
            .inspect(|it| it.copy_from(&margins))
            .map_or_else(|| typed(&margins[..]), Typed),
        predictions: typed(&question.predictions()),
        gradient_parts: ends(gradient_parts),
        score_parts: ends(score_parts),
        labels: labels.as_ref().map(|it| typed(&it.values)),
        weights: labels.as_ref().and_then(|it| Some(typed(it.weights.as_ref()?))),
        rows: labels.as_ref().map(|it| typed(&it.info.rows)),
    })
}

#[wasm_bindgen(js_name = questionOf)]
pub fn question_of(job: &mut Job, spare: Option<Float32Array>) -> Option<Ts<CallbackInput>> {
    job.with_question(|it| describe(it, spare))
}

#[wasm_bindgen(js_name = answerJob)]
pub fn answer_job(job: &mut Job, values: &[f32], scores: Vec<f64>) {
    job.with_question(|it| it.answer(values, scores));
}

/// The question that a shard has been waiting with.
#[wasm_bindgen]
pub struct ShardQuestion(boost::Question);

#[wasm_bindgen]
impl ShardQuestion {
    pub fn of(shard: &mut Shard) -> Option<ShardQuestion> {
        shard.0.question().map(Self)
    }

    pub fn describe(&self, spare: Option<Float32Array>) -> Ts<CallbackInput> {
        describe(&self.0, spare)
    }

    pub fn answer(
        mut self,
        shard: &mut Shard,
        values: &[f32],
        scores: Vec<f64>,
    ) -> Result<Option<Ts<TrainProgress>>> {
        self.0.answer(values, scores);
        Ok(shard.0.hear_answer(self.0)?.as_ref().map(to_js))
    }
}
