use std::sync::Arc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::jobs::Job;
use super::tables::{TableBuilder, TableReader};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::scored_file::{self, Holds, PartScorer};
use crate::table::ReadOptions;
use crate::wasm::models::Model;

#[wasm_bindgen]
pub struct FileScorer(scored_file::FileScorer);

#[wasm_bindgen]
impl FileScorer {
    /// Each column holds the output of that index, or else `label`, `low`, `high`, `median` or `survival`
    /// and an index.
    #[wasm_bindgen(constructor)]
    pub fn new(model: &Model, names: Vec<String>, holds: Vec<String>) -> FileScorer {
        let holds = holds.iter().map(|it| match it.parse() {
            Ok(output) => Holds::Output(output),
            Err(_) if it == "label" => Holds::Label,
            Err(_) if it == "median" => Holds::Median,
            Err(_) => match it.strip_prefix("survival").and_then(|it| it.parse().ok()) {
                Some(time) => Holds::Chance(time),
                None => Holds::End(usize::from(it == "high")),
            },
        });
        Self(scored_file::FileScorer::new(
            Arc::clone(&model.model),
            names.into_iter().zip(holds).collect(),
        ))
    }

    pub fn prepare(&self, builder: &mut TableBuilder) {
        self.0.prepare(&mut builder.0);
    }

    #[wasm_bindgen(js_name = takeText, unchecked_return_type = "JobOf<Uint8Array> | undefined")]
    pub fn take_text(
        &mut self,
        reader: &mut TableReader,
        options: &str,
        is_last: bool,
        line_end: String,
    ) -> Result<Option<Job>> {
        let cells = ReadOptions::from_json(options)?.cells;
        Ok(rayon::scope(|_| self.0.take_text(&mut reader.0, cells, is_last))?
            .map(|it| writing(it, line_end)))
    }

    #[wasm_bindgen(js_name = takeCells, unchecked_return_type = "JobOf<Uint8Array> | undefined")]
    pub fn take_cells(&mut self, builder: &mut TableBuilder, is_last: bool) -> Result<Option<Job>> {
        Ok(self.0.take_cells(&mut builder.0, is_last)?.map(|it| writing(it, "\n".to_owned())))
    }

    #[wasm_bindgen(unchecked_return_type = "JobOf<ScoredFile>")]
    pub fn finish(self) -> Job {
        Job::new(|pace| async move { Ok(self.0.finish(&pace).await) })
    }
}

fn writing(part: PartScorer, line_end: String) -> Job {
    Job::converting(
        |pace| async move { part.write(&line_end, &pace).await },
        |text| Uint8Array::from(text.as_bytes()).into(),
    )
}
