//! A file's rows with a model's predictions added, a part at a time.

use std::fmt::Write;
use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;

use super::drift::{Inspection, Sample};
use super::predict::batch_predict::BatchReader;
use super::predict::table::BatchPredictor;
use super::{Classes, Feature, Model, predicted_class};
use crate::base::error::{Code, Error, Result, Warning, WarningCode, plural, quote};
use crate::base::task::Pace;
use crate::table::{
    Column, Mark, Part, Parts, Table, TableBuilder, TableOptions, TableReader, write_line,
    write_text,
};

/// What an added column holds.
#[derive(Clone, Copy)]
pub enum Holds {
    Output(usize),
    Label,
    /// The low end of the range, or the high one.
    End(usize),
    /// In survival, the chance of lasting to the model's time of this index, and the median time.
    Chance(usize),
    Median,
}

/// What `ws.predictFile` gives, once all is written.
#[derive(Serialize, Tsify)]
pub struct ScoredFile {
    pub rows: usize,
    /// The names of the columns that were added.
    pub columns: Vec<String>,
    /// Those of reading the model's columns, and those of `ws.predict`.
    pub warnings: Vec<Warning>,
}

pub struct FileScorer {
    model: Arc<Model>,
    predictor: Arc<BatchPredictor>,
    added: Vec<(String, Holds)>,
    parts: Parts,
    count: usize,
    /// How many columns the first part had.
    width: usize,
    has_decimal_comma: bool,
    sample: Sample,
    warnings: Vec<Warning>,
}

/// A part that is ready to be predicted and written.
pub struct PartScorer {
    model: Arc<Model>,
    predictor: Arc<BatchPredictor>,
    added: Vec<(String, Holds)>,
    part: Part,
    batches: BatchReader,
    is_first: bool,
    has_decimal_comma: bool,
}

impl FileScorer {
    pub fn new(model: Arc<Model>, added: Vec<(String, Holds)>) -> Self {
        let predictor = Arc::new(BatchPredictor::new(&model, false));
        let (parts, count, width, has_decimal_comma, sample, warnings) = Default::default();
        Self { model, predictor, added, parts, count, width, has_decimal_comma, sample, warnings }
    }

    /// Makes a builder keep a converted file's text, and read only what the model needs of it.
    pub fn prepare(&self, builder: &mut TableBuilder) {
        builder.keep_written(self.inputs().map(|it| it.name.clone()).collect());
    }

    fn inputs(&self) -> impl Iterator<Item = &Feature> {
        self.model.features.iter().flat_map(Feature::inputs)
    }

    pub fn take_text(
        &mut self,
        reader: &mut TableReader,
        cells: TableOptions,
        is_last: bool,
    ) -> Result<Option<PartScorer>> {
        let found =
            self.parts.of_text(reader, cells, is_last, bind(&self.model, &self.predictor))?;
        found.map(|it| self.accept(it)).transpose()
    }

    pub fn take_cells(
        &mut self,
        builder: &mut TableBuilder,
        is_last: bool,
    ) -> Result<Option<PartScorer>> {
        let found = self.parts.of_cells(builder, is_last, bind(&self.model, &self.predictor))?;
        found.map(|it| self.accept(it)).transpose()
    }

    fn accept(&mut self, (part, batches): (Part, BatchReader)) -> Result<PartScorer> {
        let (table, is_first) = (&part.table, self.count == 0);
        if is_first {
            self.width = table.columns().len();
            self.has_decimal_comma = self.parts.decimal == Some(Mark::Comma);
            for (name, _) in &mut self.added {
                while table.position(name).is_some() {
                    name.push_str("_new");
                }
            }
        }
        if let Some(Column { name, .. }) = own_columns(&part).get(self.width) {
            let message = format!(
                "The column {} first appears after {}, which were written without it. Give it to the first row too, as null.",
                quote(name),
                plural(self.parts.rows - table.rows(), "row")
            );
            return Err(Error::new(Code::RaggedRow, message).in_column(name));
        }
        let is_read = |name: &String| self.inputs().any(|it| it.name == *name);
        let concerns = |it: &&Warning| {
            it.code == WarningCode::TotalRow || it.column.as_ref().is_none_or(is_read)
        };
        let noticed: Vec<Warning> = table.warnings().iter().filter(concerns).cloned().collect();
        for warning in noticed.into_iter().chain(batches.warnings()) {
            add_up(&mut self.warnings, warning);
        }
        if let Some(profile) = &self.model.profile {
            let sample = Sample::take(&self.model, profile, &batches, &self.predictor.forest.used);
            self.sample.merge(sample, table.rows() as f64 / self.parts.rows as f64, self.count);
        }
        self.count += 1;
        let (model, predictor) = (Arc::clone(&self.model), Arc::clone(&self.predictor));
        let (added, has_decimal_comma) = (self.added.clone(), self.has_decimal_comma);
        Ok(PartScorer { model, predictor, added, part, batches, is_first, has_decimal_comma })
    }

    pub async fn finish(self, pace: &Pace) -> ScoredFile {
        let (model, predictor, sample, mut warnings) =
            (&*self.model, &*self.predictor, &self.sample, Vec::new());
        if let Some(profile) = &model.profile {
            warnings = Inspection { model, predictor, profile, sample }.warnings(pace).await;
        }
        warnings.extend(self.warnings);
        let columns = self.added.into_iter().map(|it| it.0).collect();
        ScoredFile { rows: self.parts.rows, columns, warnings }
    }
}

fn bind(model: &Model, predictor: &BatchPredictor) -> impl Fn(&Arc<Table>) -> Result<BatchReader> {
    |table| BatchReader::new(model, &predictor.forest.used, Arc::clone(table), None)
}

/// Those to write cell by cell. A sparse file may have millions, and gets only the predictions.
fn own_columns(part: &Part) -> &[Column] {
    if part.texts.is_some() || part.table.implies_missing("f0") {
        &[]
    } else {
        part.table.columns()
    }
}

/// A warning that an earlier part had too keeps its first place, and counts the rows of both.
fn add_up(warnings: &mut Vec<Warning>, new: Warning) {
    let Some(earlier) =
        warnings.iter_mut().find(|it| (it.code, &it.column) == (new.code, &new.column))
    else {
        return warnings.push(new);
    };
    let Some((before, more)) = earlier.count.zip(new.count) else { return };
    earlier.count = Some(before + more);
    let findings = earlier.advice.iter_mut().map(|advice| &mut advice.finding);
    for text in findings.chain([&mut earlier.message]) {
        for noun in [
            "row",
            "empty row",
            "short row",
            "word",
            "limit",
            "note",
            "repeated header",
            "other text",
        ] {
            let [old, new] =
                [before, before + more].map(|count| format!(" {}", plural(count, noun)));
            *text = text.replacen(&old, &new, 1);
        }
    }
}

impl PartScorer {
    pub async fn write(self, line_end: &str, pace: &Pace) -> Result<String> {
        let values = self.predictor.predict(&self.batches, pace).await?;
        let ranges = self.model.ranges_around(&values, Arc::clone(&self.part.table), pace).await?;
        Ok(self.lines(&values, &ranges.unwrap_or_default(), line_end))
    }

    #[inline(never)]
    fn lines(&self, values: &[f32], ranges: &[[f32; 2]], line_end: &str) -> String {
        let (texts, columns) = (self.part.texts.as_ref(), Vec::from_iter(own_columns(&self.part)));
        let delimiter = texts.map_or(',', |it| it.delimiter);
        let field = |text: &str| {
            let mut field = String::new();
            write_text(&mut field, text, delimiter);
            field
        };
        let labels =
            |classes: &Classes| (0..classes.count()).map(|it| field(&classes.label(it))).collect();
        let labels: Vec<String> = self.model.classes.as_ref().map(labels).unwrap_or_default();
        let curve = self.model.survival.as_ref();
        let has_own = texts.is_some() || !columns.is_empty();
        let room =
            texts.map_or(0, |it| it.bytes()) + 14 * self.added.len() * self.part.table.rows();
        let (mut out, outputs) = (String::with_capacity(room), self.model.outputs());
        for line in usize::from(!self.is_first)..=self.part.table.rows() {
            let row = line.checked_sub(1);
            match (texts, row) {
                (Some(texts), Some(row)) => texts.write(&mut out, row),
                (Some(texts), None) => out.push_str(&texts.header),
                (None, _) => write_line(&mut out, &columns, &self.part.written, row),
            }
            for (at, (name, holds)) in self.added.iter().enumerate() {
                out.extend((at > 0 || has_own).then_some(delimiter));
                let Some(row) = row else {
                    out.push_str(&field(name));
                    continue;
                };
                let (own, start) = (&values[row * outputs..][..outputs], out.len());
                let number = match *holds {
                    Holds::Output(output) => own[output],
                    Holds::End(side) => ranges[row][side],
                    Holds::Chance(at) => {
                        curve.map_or(f32::NAN, |it| it.chance(own[0], it.times[at]))
                    }
                    Holds::Median => curve.map_or(f32::NAN, |it| it.median(own[0])),
                    Holds::Label => {
                        out.push_str(&labels[predicted_class(own, self.model.threshold)]);
                        continue;
                    }
                };
                if !number.is_nan() {
                    write!(out, "{number}").expect("a string takes any text");
                }
                if self.has_decimal_comma
                    && texts.is_some()
                    && delimiter != ','
                    && let Some(point) = out[start..].find('.')
                {
                    out.replace_range(start + point..=start + point, ",");
                }
            }
            out.push_str(line_end);
        }
        out
    }
}
