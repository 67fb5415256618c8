//! Learning from a log. Other threads parse the next chunk while one learns from the last, in order.

use serde::Serialize;
use tsify::Tsify;

use super::config::keys::{
    EARLY_TERMINATE, HOLDOUT_OFF, HOLDOUT_PERIOD, PASSES, PROGRESS, RATE_DECAY,
};
use super::learner::Learner;
use super::linear::terms::Terms;
use super::printing::{progress_cells, write_prediction};
use super::progress::{Interval, LearnProgress, ProgressTracker};
use crate::base::error::{Code, Error, Place, Result, Warning, WarningCode};
use crate::base::options::{Cancellable, Given, options};
use crate::base::task::Pace;
use crate::vw::{Batch, CacheWriter, Event, Format, LogReader, MissingOutcome, ParseOptions};

/// The most bytes of cache or of predictions that a run holds.
const MAX_BUFFERED_BYTES: usize = 1 << 29;
/// If a larger share of its events has no cost, a run stops to ask what that means.
const MAX_MISSING_COST_SHARE: f64 = 0.2;

options! {
    /// How `ws.learn` runs and what it gives back, as opposed to how the learner learns.
    pub struct LearnControls("learn") {
        ..control: Cancellable,
        /// Skips events that cannot be read, and counts them in a warning. The default is false.
        skip_bad: bool = Given::flag,
        /// The cost of a bandit's event that has none, or `'unknown'` to learn nothing from it.
        #[tsify(type = "number | 'unknown'")]
        missing_outcome: MissingOutcome = MissingOutcome::read,
        /// Whether to hold the log in memory and give each decision the rewards on other lines. By
        /// default it does so where the log has such lines.
        join_rewards: Option<bool> = Given::flag,
        /// Keeps the features' names, for `learner.weights()`. It is slower. The default is false.
        names: bool = Given::flag,
        /// Returns the predictions as text, in the layout of VW's `-p`. The default is false.
        predictions: bool = Given::flag,
        /// Returns the parsed examples as a source that needs no parsing. The default is false.
        cache: bool = Given::flag,
        /// Reports after every so many events. By default the interval doubles, as in VW.
        progress_every: Option<usize> = |it| it.whole(1, u32::MAX as usize),
        /// Called with each row of progress. If it throws, the call rejects with that.
        #[tsify(type = "(progress: LearnProgress) => void")]
        on_progress: () = Given::ignore,
        /// The package passes it apart.
        #[serde(skip)]
        from: () = Given::ignore,
    }
}

/// How a run of `ws.learn` went.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "RunSummary")]
pub struct Summary {
    #[tsify(type = "LogFormat")]
    pub format: Option<Format>,
    /// Events learned from or predicted, in one pass.
    pub examples: usize,
    /// For a bandit, an estimate of its mean cost. Absent if no event had a label.
    pub average_loss: Option<f64>,
    /// How many were made, which early stopping can leave short of those asked for.
    pub passes: usize,
    /// One for each kind, with its count and its first line.
    pub warnings: Vec<Warning>,
    /// The text of the log's first labelled event, to pass to `audit`.
    pub sample: Option<String>,
    /// In the layout of VW's `-p`. Absent unless `predictions` was set.
    pub predictions: Option<String>,
    #[serde(skip)]
    pub cache: Option<Vec<u8>>,
}

pub struct Run {
    reader: LogReader,
    parse_options: ParseOptions,
    /// Parsed and waiting to be learned, and the one that is being filled.
    batches: [Batch; 2],
    trainer: Trainer,
    max_passes: usize,
    /// How many passes in a row may fail to lower the held-out loss.
    patience: usize,
    rate_decay: f32,
    /// The finished cache, and how much of it the current pass has read.
    cache: Vec<u8>,
    cache_read: usize,
    /// The best pass so far: its number, its held-out loss and its model.
    best: Option<(usize, f64, Vec<u8>)>,
    summary: Option<Summary>,
    is_done: bool,
}

/// The part of a run that learns from parsed events.
struct Trainer {
    learner: Learner,
    options: LearnControls,
    learns: bool,
    holdout_period: Option<usize>,
    /// From 1.
    pass: usize,
    events_this_pass: usize,
    /// In a bandit's log, how many events have no cost, and the line of the first.
    missing_costs: (usize, usize),
    has_zero_cost: bool,
    /// Whether its rewards had lines of their own, so that no event is there only to be predicted.
    is_joined: bool,
    tracker: ProgressTracker,
    progress: Vec<LearnProgress>,
    predictions: Option<String>,
    writer: Option<CacheWriter>,
    is_named: Vec<bool>,
    named_terms: Terms<String>,
}

fn read_interval(text: &str) -> Result<Interval> {
    match (text.parse::<u32>(), fast_float2::parse(text)) {
        (Ok(step @ 1..), _) => Ok(Interval::Every(step.into())),
        (Err(_), Ok(factor)) if factor > 1.0 => Ok(Interval::Times(factor)),
        _ => PROGRESS.refuse("a whole number, or a factor above 1.0", text),
    }
}

impl Run {
    /// A good number of bytes to push at once: enough to share among threads, and few enough that
    /// their events stay in the cache.
    pub const CHUNK: usize = 1 << 16;

    pub fn new(mut learner: Learner, options: LearnControls) -> Result<Self> {
        // As in VW. It shows only in that L2 then no longer scales a label's initial score.
        if learner.config.is_test_only {
            learner.policies.linear.fold_penalties();
        }
        if options.missing_outcome != MissingOutcome::Unstated && !learner.config.is_bandit() {
            let message = "missingOutcome is an option of a bandit, not of a linear model.";
            return Err(Error::new(Code::BadParameter, message));
        }
        let given = &learner.config.settings;
        let whole = |key, default| given.whole(key).map(|it| it.unwrap_or(default) as usize);
        let (max_passes, period) = (whole(&PASSES, 1)?, whole(&HOLDOUT_PERIOD, 10)?);
        let interval = given.word(&PROGRESS)?.map(read_interval).transpose()?;
        let interval = options.progress_every.map(|step| Interval::Every(step as f64)).or(interval);
        let parse_options = ParseOptions {
            skip_bad: options.skip_bad,
            keep_names: options.names,
            missing_cost: options.missing_outcome.number(),
            ..learner.config.parse_options()
        };
        Ok(Self {
            reader: LogReader::new(parse_options.clone()),
            batches: Default::default(),
            max_passes,
            patience: whole(&EARLY_TERMINATE, 3)?,
            rate_decay: given.number(&RATE_DECAY)?.unwrap_or(1.0),
            cache: Vec::new(),
            cache_read: 0,
            best: None,
            summary: None,
            is_done: false,
            trainer: Trainer {
                learns: !learner.config.is_test_only,
                holdout_period: (max_passes > 1 && !given.has(&HOLDOUT_OFF)).then_some(period),
                pass: 1,
                events_this_pass: 0,
                missing_costs: (0, 0),
                has_zero_cost: false,
                is_joined: false,
                tracker: ProgressTracker::new(interval.unwrap_or(Interval::Times(2.0))),
                progress: Vec::new(),
                predictions: options.predictions.then(String::new),
                writer: (options.cache || max_passes > 1).then(|| CacheWriter::new(&parse_options)),
                is_named: Vec::new(),
                named_terms: Terms::default(),
                options,
                learner,
            },
            parse_options,
        })
    }

    pub(super) fn mark_joined(&mut self, is_joined: bool) {
        self.trainer.is_joined = is_joined;
    }

    /// Takes the log's next bytes. After the last, call [`Run::step`] until it is done.
    pub fn push(&mut self, bytes: &[u8], is_last: bool) -> Result<()> {
        let Self { reader, trainer, batches: [waiting, next], .. } = self;
        let (learned, parsed) =
            rayon::join(|| trainer.learn_batch(waiting), || reader.read(bytes, is_last, next));
        learned.and(parsed)?;
        self.batches.swap(0, 1);
        if is_last {
            self.trainer.learn_batch(&self.batches[0])?;
            self.batches[0] = Batch::default();
            self.end_pass()?;
        }
        Ok(())
    }

    /// Takes an event that was parsed elsewhere. After the last, push no bytes as the log's last.
    pub fn push_event(&mut self, event: &Event) -> Result<()> {
        self.trainer.learn_event(event)
    }

    /// Ends the first pass, makes any others, and gives what [`Run::finish`] does.
    pub async fn complete(mut self, last: &[u8], pace: &Pace) -> Result<(Vec<u8>, Summary)> {
        let count = last.len().div_ceil(Self::CHUNK);
        for (index, chunk) in last.chunks(Self::CHUNK).enumerate() {
            self.push(chunk, false)?;
            self.report(pace);
            pace.pause(index, count).await;
        }
        self.push(&[], true)?;
        self.report(pace);
        while !self.is_done {
            pace.pause(0, 1).await;
            self.step()?;
            self.report(pace);
        }
        pace.reserve("Handing over the learner", self.learner().saving_bytes()).await;
        self.finish()
    }

    pub fn report(&mut self, pace: &Pace) {
        self.take_progress().into_iter().for_each(|row| pace.report(row));
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Goes on with a later pass, from the cache.
    pub fn step(&mut self) -> Result<()> {
        let cache = std::mem::take(&mut self.cache);
        let part = self.cache_read..cache.len().min(self.cache_read + Self::CHUNK);
        self.cache_read = part.end;
        let result = self.push(&cache[part.clone()], part.end == cache.len());
        self.cache = cache;
        result
    }

    /// Runs every pass over a whole log, for a caller with no need to pause.
    pub fn over(mut self, log: &[u8]) -> Result<(Vec<u8>, Summary)> {
        log.chunks(Self::CHUNK).try_for_each(|chunk| self.push(chunk, false))?;
        self.push(&[], true)?;
        while !self.is_done {
            self.step()?;
        }
        self.finish()
    }

    pub fn learner(&self) -> &Learner {
        &self.trainer.learner
    }

    /// The reports since the last call.
    pub fn take_progress(&mut self) -> Vec<LearnProgress> {
        std::mem::take(&mut self.trainer.progress)
    }

    fn end_pass(&mut self) -> Result<()> {
        let trainer = &mut self.trainer;
        if trainer.pass == 1 {
            let mut warnings = self.reader.warnings().to_vec();
            warnings.extend(trainer.learner.warnings());
            if trainer.events_this_pass == 0 && warnings.is_empty() {
                return Err(Error::new(
                    Code::EmptyInput,
                    "The log is empty. Check that it is the right file.",
                ));
            }
            if trainer.tracker.training.overall.value().is_none() && trainer.learns {
                warnings.push(Warning::new(
                    WarningCode::NoLabels,
                    "No event has a label, so nothing was learned.",
                ));
            }
            warnings.extend(trainer.check_missing_costs()?);
            let (format, sample) = (self.reader.format(), self.reader.sample().map(str::to_owned));
            if trainer.learns && matches!(format, Some(Format::Json | Format::Dsjson)) {
                trainer.learner.fix_string_hashing(false);
            }
            self.cache = trainer.writer.take().map(CacheWriter::finish).unwrap_or_default();
            let examples = trainer.tracker.examples;
            self.summary = Some(Summary {
                format,
                examples,
                average_loss: None,
                passes: 1,
                warnings,
                sample,
                predictions: None,
                cache: None,
            });
        }
        let held_out = std::mem::take(&mut trainer.tracker.held_out.this_pass).value();
        if let Some(loss) =
            held_out.filter(|&loss| self.best.as_ref().is_none_or(|best| loss < best.1))
        {
            self.best = Some((trainer.pass, loss, trainer.learner.save()));
        }
        let has_stalled =
            self.best.as_ref().is_some_and(|best| trainer.pass >= best.0 + self.patience);
        self.is_done = trainer.pass == self.max_passes || has_stalled;
        if !self.is_done {
            (trainer.pass, trainer.events_this_pass, self.cache_read) = (trainer.pass + 1, 0, 0);
            trainer.learner.policies.linear.rule.rate *= self.rate_decay;
            self.reader = LogReader::new(self.parse_options.clone());
        }
        Ok(())
    }

    /// The saved model, which after held-out passes is that of the best one, and what happened.
    pub fn finish(self) -> Result<(Vec<u8>, Summary)> {
        let unfinished =
            || Error::new(Code::EmptyInput, "The log's last bytes have not been pushed.");
        let (trainer, mut summary) = (self.trainer, self.summary.ok_or_else(unfinished)?);
        summary.average_loss =
            self.best.as_ref().map(|best| best.1).or(trainer.tracker.training.overall.value());
        summary.passes = trainer.pass;
        summary.predictions = trainer.predictions;
        summary.cache = trainer.options.cache.then_some(self.cache);
        Ok((self.best.map_or_else(|| trainer.learner.save(), |best| best.2), summary))
    }
}

impl Trainer {
    fn learn_batch(&mut self, batch: &Batch) -> Result<()> {
        for event in batch.events() {
            match self.learn_event(event) {
                Ok(()) => {}
                Err(error) if self.options.skip_bad && error.code != Code::WrongFormat => {
                    let message =
                        || format!("An event that the learner cannot use was skipped. {error}");
                    self.learner.warnings.add(WarningCode::UnusableEvent, event.line, message);
                }
                Err(error) => {
                    return Err(error
                        .about(&format!("Line {}", event.line))
                        .at(Place::Line(event.line)));
                }
            }
        }
        let held = self
            .writer
            .as_ref()
            .map_or(0, CacheWriter::len)
            .max(self.predictions.as_ref().map_or(0, String::len));
        if held > MAX_BUFFERED_BYTES {
            let message = "The cache or the predictions pass 536 MB. Make one pass without them, or split the log.";
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(())
    }

    fn count_missing_cost(&mut self, event: &Event) -> Result<()> {
        match event.examples().iter().find_map(|line| line.label.observed()) {
            Some((_, cost, _)) => self.has_zero_cost |= cost == 0.0,
            None if self.options.missing_outcome.number().is_some() => {
                return Err(MissingOutcome::unfillable());
            }
            None if self.missing_costs.0 == 0 => self.missing_costs = (1, event.line),
            None => self.missing_costs.0 += 1,
        }
        Ok(())
    }

    /// Where many events have no cost and none costs 0, only successes may have been logged.
    fn check_missing_costs(&self) -> Result<Option<Warning>> {
        let ((count, line), total) = (self.missing_costs, self.events_this_pass);
        if self.options.missing_outcome != MissingOutcome::Unstated
            || (self.has_zero_cost && !self.is_joined)
            || count == total
            || !MissingOutcome::are_many(count, total)
        {
            return Ok(None);
        }
        let question = MissingOutcome::question(&format!(
            "{count} of the {total} events have no cost, first at line {line}."
        ));
        // A log may have some events only to be predicted.
        let has_few_missing = count as f64 <= MAX_MISSING_COST_SHARE * total as f64;
        if self.learns && !self.learner.config.rules.allows_missing_costs && !has_few_missing {
            return Err(question.counting(count, total).at(Place::Line(line)));
        }
        let warning = Warning::new(WarningCode::MissingOutcome, &question.message);
        Ok(Some(warning.at(Place::Line(line)).counting(count)))
    }

    fn learn_event(&mut self, event: &Event) -> Result<()> {
        if self.pass == 1 && self.learner.config.is_bandit() {
            self.count_missing_cost(event)?;
        }
        let is_held_out = self
            .holdout_period
            .is_some_and(|period| (self.events_this_pass + 1).is_multiple_of(period));
        self.learner.process(event, self.learns && !is_held_out)?;
        // Held-out events choose the best pass, so they count as events that it learned from.
        if is_held_out
            && self.learns
            && let Some(seen) = self.learner.read_label(event)?
        {
            self.learner.label_digest.add(seen.action, seen.cost, seen.probability);
        }
        self.events_this_pass += 1;
        if let Some(writer) = &mut self.writer {
            writer.push(event);
        }
        let Learner { config, outcome, .. } = &self.learner;
        if let Some(predictions) = &mut self.predictions {
            write_prediction(predictions, config, event, outcome);
        }
        if is_held_out && outcome.loss.is_some() {
            self.tracker.held_out.add(outcome);
        } else if self.tracker.count(outcome) {
            let shows_held_out = self.pass > 1 && self.holdout_period.is_some();
            let cells = progress_cells(config, event, outcome);
            self.progress.push(self.tracker.report(
                cells,
                outcome.features,
                self.pass,
                shows_held_out,
            ));
        }
        if self.options.names && self.pass == 1 {
            // An event too large to name has still been learned, and only its names are lost.
            if let Err(error) =
                self.learner.keep_names(event, &mut self.is_named, &mut self.named_terms)
            {
                self.learner
                    .warnings
                    .add(WarningCode::UnnamedEvent, event.line, || error.to_string());
            }
        }
        Ok(())
    }
}
