//! A log from VW text, JSON or DSJSON, as it streams in.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::event_features::{FeatureStore, identify};
use super::groups::{GroupOption, TAG, group_events};
use super::screen::{leave_out_consequences, leave_out_identifiers};
use super::{ACTION_COLUMN, Decision, Log, MAX_ACTIONS, Measure, Source, check_name, check_size};
use crate::base::error::{Code, Error, Place, Result, Warning, WarningCode, plural, quote};
use crate::base::options::{Cancellable, Given, options};
use crate::base::task::Pace;
use crate::model::Classes;
use crate::table::{Column, Table};
use crate::vw::{
    Batch, Event, Example, Format, LabelKind, LogReader, MissingOutcome, ParseOptions, Rewards,
    Rules, WarningCounter, murmur, sniff,
};

/// How much of a log decides what kind it is, and how much is parsed at once.
const HEAD_BYTES: usize = 1 << 20;
pub(crate) const CHUNK_BYTES: usize = 1 << 17;
const MAX_BYTES: usize = 1 << 30;

options! {
    /// For `ws.readLog`, which detects the format.
    pub struct ReadLogOptions("readLog") {
        ..control: Cancellable,
        /// A label for the log. The default is the file's name.
        #[tsify(type = "string")]
        name: () = Given::ignore,
        /// Leaves bad events out, and counts them in a warning. The default is false.
        skip_bad: bool = Given::flag,
        /// Where an event is one line, how many actions there are. The default is the highest named.
        actions: Option<usize> = |it| it.count("actions"),
        /// What names each event's user: a feature or a namespace of the context, a field of the JSON, or
        /// `'_tag'`. By default it is looked for among the features. With `false`, events count singly.
        #[tsify(type = "string | false")]
        group: GroupOption = GroupOption::read,
        /// Whether outcomes are given as rewards or as costs, which are rewards negated. By default, as
        /// the log writes them.
        measure: Option<Measure> = Given::choice::<Measure>,
        /// What an empty outcome stands for: a number such as 0, or `'unknown'` to leave the row out.
        /// Where many are empty it must be given.
        #[tsify(type = "number | 'unknown'")]
        missing_outcome: MissingOutcome = MissingOutcome::read,
        /// Columns that a policy may use, though they look like ids or like results of the action.
        keep: Vec<String> = Given::columns,
        /// Called as the source's bytes are read. If it throws, the call rejects with that.
        #[tsify(type = "(progress: ReadProgress) => void")]
        on_progress: () = Given::ignore,
    }
}

#[derive(Default)]
pub struct EventLogReader {
    options: ReadLogOptions,
    bytes: Vec<u8>,
    rewards: Rewards,
    batch: Batch,
    gathered: Gathered,
}

#[derive(Default)]
struct Gathered {
    /// In a log of single lines, `taken` and `named` are actions until all of those are known.
    decisions: Vec<Decision>,
    lines: Vec<usize>,
    offers: Vec<u32>,
    /// Each action's number, and a hash of the features that it first had.
    known: BTreeMap<String, (u32, u32)>,
    actions_change: bool,
    contexts: FeatureStore,
    actions: FeatureStore,
    /// Kept only if they name the users.
    tags: Option<FeatureStore>,
    notes: WarningCounter,
}

impl EventLogReader {
    pub fn new(options: ReadLogOptions) -> Self {
        let has_tags = matches!(&options.group, GroupOption::Named(name) if name == TAG);
        let gathered =
            Gathered { tags: has_tags.then(FeatureStore::default), ..Default::default() };
        Self { options, gathered, ..Self::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        if self.bytes.len() + bytes.len() > MAX_BYTES
            || self.bytes.try_reserve(bytes.len()).is_err()
        {
            return Err(Error::new(
                Code::TooLarge,
                "A log to evaluate may be 1 GB at most, and must fit in memory. Use a part of it.",
            ));
        }
        self.bytes.extend(bytes);
        self.rewards.scan(bytes, false);
        // A file that is no log is refused before the rest is read.
        let has_head = (HEAD_BYTES..HEAD_BYTES + bytes.len()).contains(&self.bytes.len());
        if has_head && self.rewards.first_line().is_none() {
            choose_options(&self.bytes, false)?;
        }
        Ok(())
    }

    pub async fn finish(mut self, pace: Pace) -> Result<Log> {
        self.rewards.scan(&[], true);
        let mut warnings = Vec::new();
        if self.rewards.are_apart() {
            let missing = self.options.missing_outcome;
            (self.bytes, warnings) = self.rewards.join(&self.bytes, missing, &pace).await?;
        }
        let written = if self.rewards.are_rewards() { Measure::Reward } else { Measure::Cost };
        let sign = -self.options.measure.get_or_insert(written).sign() as f32;
        let options = ParseOptions {
            missing_cost: self.options.missing_outcome.number().map(|outcome| sign * outcome),
            ..choose_options(&self.bytes, self.options.skip_bad)?
        };
        let (mut reader, count) =
            (LogReader::new(options.clone()), self.bytes.len().div_ceil(CHUNK_BYTES));
        for (index, chunk) in self.bytes.chunks(CHUNK_BYTES).enumerate() {
            reader.read(chunk, index + 1 == count, &mut self.batch)?;
            self.gathered.take_all(&self.batch, &options)?;
            pace.pause(index, count).await;
        }
        self.gathered.decisions.iter_mut().for_each(|it| it.outcome = sign * it.outcome + 0.0);
        warnings.extend(reader.warnings().to_vec());
        warnings.extend(self.gathered.notes.to_vec());
        if self.options.missing_outcome == MissingOutcome::Unstated {
            self.gathered.check_costs()?;
        }
        let mut log =
            self.gathered.into_log(&self.options, self.bytes, options, warnings, &pace).await?;
        for name in &self.options.keep {
            log.contexts.require(name, "kept")?;
        }
        leave_out_identifiers(&mut log, &self.options.keep);
        leave_out_consequences(&mut log, &self.options.keep, &pace).await;
        Ok(log)
    }
}

/// A policy reads its events as its log was read, so that both name features alike.
pub(crate) fn naming_options(multiline: bool) -> ParseOptions {
    ParseOptions {
        label: LabelKind::Bandit,
        multiline,
        chain_hash: true,
        rules: Rules::CORRECTED,
        keep_names: true,
        as_written: true,
        strict_probabilities: true,
        ..Default::default()
    }
}

fn choose_options(bytes: &[u8], skip_bad: bool) -> Result<ParseOptions> {
    let found = sniff(bytes)?;
    let problem = match found.label {
        _ if found.format == Format::Cache => {
            "A cache lacks the features' names. Read the log itself."
        }
        LabelKind::Bandit | LabelKind::Evaluation => {
            let (label, multiline) = (found.label, found.multiline);
            return Ok(ParseOptions { label, skip_bad, ..naming_options(multiline) });
        }
        _ => {
            "This log's labels lack the action, cost and probability of a decision, as in \"2:-1:0.5 | a b\"."
        }
    };
    Err(Error::new(Code::WrongFormat, problem))
}

impl Gathered {
    fn check_costs(&self) -> Result<()> {
        let lacking =
            self.notes.to_vec().into_iter().find(|it| it.code == WarningCode::MissingOutcome);
        let Some(Warning { count: Some(count), line: Some(line), .. }) = lacking else {
            return Ok(());
        };
        let total = count + self.decisions.len();
        if count == total || !MissingOutcome::are_many(count, total) {
            return Ok(());
        }
        let finding = format!("{count} of the {total} events have no cost, first at line {line}.");
        Err(MissingOutcome::question(&finding).counting(count, total).at(Place::Line(line)))
    }

    fn take_all(&mut self, batch: &Batch, options: &ParseOptions) -> Result<()> {
        for event in batch.events() {
            match self.take(event, options) {
                Err(error) if options.skip_bad && error.code != Code::TooLarge => {
                    self.notes.add(WarningCode::SkippedEvent, event.line, || {
                        format!("Bad events are skipped. {error}")
                    });
                }
                taken => taken?,
            }
        }
        Ok(())
    }

    fn take(&mut self, event: &Event, options: &ParseOptions) -> Result<()> {
        let (shared, lines) = event.split_shared();
        let refuse = |problem: &str| {
            Err(Error::new(Code::BadLabel, format!("Line {}: {problem}", event.line))
                .at(Place::Line(event.line)))
        };
        let mut costed = lines.iter().enumerate().flat_map(|(at, line)| {
            line.label.costs.iter().filter_map(move |it| Some((at, it, it.cost?)))
        });
        let Some((position, entry, outcome)) = costed.next() else {
            if options.missing_cost.is_some() {
                return refuse(&MissingOutcome::unfillable().message);
            }
            self.notes.add(WarningCode::MissingOutcome, event.line, || {
                "Events with no cost are left out, as their outcome is unknown.".into()
            });
            return Ok(());
        };
        if entry.probability <= 0.0 {
            return refuse("the probability is 0 or missing. It must be above 0 and at most 1.");
        }
        if costed.next().is_some() {
            return refuse(
                "the label has several costs, but only the action that was taken may have one.",
            );
        }
        let (row, first_offer) = (self.decisions.len(), self.offers.len() as u32);
        let (taken, named) = if options.multiline {
            shared.inspect(|shared| self.contexts.add(row, shared));
            lines.iter().for_each(|line| self.offer(line));
            (first_offer + position as u32, None)
        } else {
            let label = &lines[0].label;
            let listed = label.costs.iter().map(|it| it.action);
            if !listed
                .clone()
                .chain(label.choice)
                .all(|action| (1..=MAX_ACTIONS as u32).contains(&action))
            {
                return refuse("actions are numbered from 1 to at most 1,000.");
            }
            self.contexts.add(row, &lines[0]);
            self.offers.extend(listed.filter(|_| label.costs.len() > 1).map(|action| action - 1));
            (entry.action - 1, label.choice.map(|choice| choice - 1))
        };
        if let Some(tags) = &mut self.tags
            && let Some(line) = event.examples().iter().find(|line| !line.tag.is_empty())
        {
            tags.add_level(row, TAG, &line.tag);
        }
        let (probability, weight) =
            (entry.probability.into(), 1.0 / (1.0 - event.drop_probability));
        self.decisions.push(Decision {
            row: row as u32,
            first_offer,
            taken,
            named,
            outcome,
            probability,
            weight,
        });
        self.lines.push(event.line);
        check_size(self.offers.len())
    }

    fn offer(&mut self, line: &Example) {
        let (name, features) = identify(line);
        let (next, hash) = (self.known.len() as u32, murmur(features.as_bytes(), 0));
        let &mut (action, first_hash) = self.known.entry(name).or_insert((next, hash));
        self.actions_change |= hash != first_hash;
        self.actions.add(self.offers.len(), line);
        self.offers.push(action);
    }

    /// Gives each single line the actions that it lists, or else all. Returns how many there are.
    fn spell_out_offers(&mut self, stated: Option<usize>) -> Result<usize> {
        let named = self.decisions.iter().flat_map(|it| it.named.into_iter().chain([it.taken]));
        let highest = named.chain(self.offers.iter().copied()).max().unwrap_or(0) as usize + 1;
        let count = stated.unwrap_or(highest);
        if !(highest..=MAX_ACTIONS).contains(&count) {
            return Err(Error::new(
                Code::BadParameter,
                format!("actions must be from the log's highest, {highest}, to 1,000."),
            ));
        }
        check_size(self.decisions.len().saturating_mul(count))?;
        let listed = std::mem::take(&mut self.offers);
        let ends: Vec<usize> = self
            .decisions
            .iter()
            .skip(1)
            .map(|it| it.first_offer as usize)
            .chain([listed.len()])
            .collect();
        for (decision, end) in self.decisions.iter_mut().zip(ends) {
            let (own, start) = (&listed[decision.first_offer as usize..end], self.offers.len());
            self.offers.extend((0..count as u32).filter(|action| {
                own.is_empty() || own.contains(action) || decision.named == Some(*action)
            }));
            let offer = |action: u32| {
                (start + self.offers[start..].partition_point(|&it| it < action)) as u32
            };
            *decision = Decision {
                first_offer: start as u32,
                taken: offer(decision.taken),
                named: decision.named.map(offer),
                ..*decision
            };
        }
        Ok(count)
    }

    async fn into_log(
        mut self,
        given: &ReadLogOptions,
        bytes: Vec<u8>,
        options: ParseOptions,
        warnings: Vec<Warning>,
        pace: &Pace,
    ) -> Result<Log> {
        if self.decisions.is_empty() {
            return Err(Error::new(
                Code::EmptyInput,
                "No event of the log has a cost and a probability.",
            ));
        }
        let actions = if options.multiline {
            let mut names = vec![String::new(); self.known.len()];
            std::mem::take(&mut self.known)
                .into_iter()
                .for_each(|(name, (action, _))| names[action as usize] = name);
            Classes::Texts(names)
        } else {
            Classes::Numbers(
                (1..=self.spell_out_offers(given.actions)?).map(|action| action as f64).collect(),
            )
        };
        let count = actions.count();
        let is_whole_set =
            |offers: &[u32]| (0..count as u32).all(|action| offers.contains(&action));
        let has_fixed_actions = count <= MAX_ACTIONS
            && self.decisions.len() * count == self.offers.len()
            && self.decisions.iter().all(|it| it.first_offer == it.row * count as u32)
            && self
                .offers
                .chunks(count)
                .all(|offers| offers.iter().copied().eq(0..count as u32) || is_whole_set(offers));

        let (contexts, mut dropped) = self.contexts.to_columns("", self.decisions.len());
        contexts.iter().try_for_each(check_name)?;
        let labels = || (0..count).map(|action| actions.label(action)).collect();
        let mut offer_columns = Vec::from_iter(
            (count <= Column::MAX_LEVELS)
                .then(|| Column::of_labels(ACTION_COLUMN, self.offers.clone(), labels())),
        );
        if !has_fixed_actions || self.actions_change {
            let (columns, others) =
                self.actions.to_columns(&format!("{ACTION_COLUMN} "), self.offers.len());
            offer_columns.extend(columns);
            dropped += others;
        }
        let mut log = Log {
            measure: given.measure.unwrap_or(Measure::Cost),
            decisions: self.decisions,
            columns: (0..contexts.len()).collect(),
            contexts: Arc::new(Table::new(contexts).open_to_any_column()),
            actions,
            offers: self.offers,
            offer_columns,
            has_fixed_actions,
            has_estimated_probabilities: false,
            source: Some(Source { bytes, options, lines: self.lines }),
            groups: None,
            assumptions: vec![
                "The log holds the true chance that each event had of getting its action."
                    .to_owned(),
            ],
            warnings,
            predictions: Default::default(),
        };
        let tags = self.tags.unwrap_or_default();
        dropped -=
            group_events(&mut log, &given.group, &self.contexts, &tags, pace).await?.min(dropped);
        let group = log.groups.as_ref().map(|it| it.name.as_str());
        for (name, count) in
            self.contexts.identifiers().into_iter().filter(|it| Some(it.0) != group)
        {
            let message = format!(
                "The feature {} has {count} values, like an id. Only those of 1% of the events are used.",
                quote(name)
            );
            log.warnings.push(Warning::new(WarningCode::IdentifierColumn, message).in_column(name));
            dropped -= count.min(dropped);
        }
        log.warnings.extend((dropped > 0).then(|| {
            let message = format!(
                "Trees use only the commonest features, and leave out {}.",
                plural(dropped, "rarer one")
            );
            Warning::new(WarningCode::RareFeatures, message).counting(dropped)
        }));
        Ok(log)
    }
}
