//! The look at a table that comes before training: which columns to use, and how to split its rows.

use std::sync::Arc;

use super::copies::RowHashes;
use super::find_groups::find_groups;
use super::find_time::{MAX_PILOTS, Order, test_order, time_candidates, times_of};
use super::leaks::{LeakTest, leaks};
use super::near_copies::find_near_copies;
use super::pilot::{Pilot, SAMPLE_ROWS};
use super::profile::Profile;
use super::split::Origin;
use super::{History, Keyed, Structure, names, pick};
use crate::base::compact::SortShort;
use crate::base::error::{Code, Error, Result, Warning, WarningCode, quote};
use crate::base::parallel;
use crate::base::random::{Draws, Purpose};
use crate::base::task::Pace;
use crate::boost::dataset::{KeptLabels, Source};
use crate::boost::problem::Problem;
use crate::boost::text::Corpus;
use crate::model::assessment::Split;
use crate::table::ColumnType;

/// About how many cells are looked at in one step.
const CELLS_PER_STEP: usize = 1 << 21;

/// Pilot models learn from the columns that tell the target best.
const MAX_PILOT_COLUMNS: usize = 32;

/// Fewer rows show no structure beyond chance.
const MIN_ROWS_TO_SEARCH: usize = 24;

/// Taken as a quantity, an id would give every new group the effect of the last known one. With
/// more groups than this, many share each bin, and their effects cancel.
const MAX_IDS_AS_CATEGORIES: usize = 1000;

pub struct Survey {
    /// Of the columns besides the target and the weight.
    pub profiles: Vec<Profile>,
    /// Those to learn from.
    pub columns: Vec<Source>,
    /// The positions of those that seem to give the target away.
    pub leaks: Vec<usize>,
    pub structure: Structure,
    pub split: Split,
    pub warnings: Vec<Warning>,
}

impl Survey {
    /// Unless rows `are_scored`, no structure is looked for.
    pub async fn of(problem: &Problem, are_scored: bool, pace: &Pace) -> Result<Self> {
        let mut structure = Structure::named(&problem.input, &problem.rows, &problem.options)?;
        let draws = Draws::new(0, Purpose::Survey, 0);
        let share = SAMPLE_ROWS as f64 / problem.rows.len() as f64;
        let sample: Vec<u32> = (0..problem.rows.len() as u32)
            .filter(|&at| draws.uniform(at as usize) < share)
            .collect();
        let profiles = profile_columns(problem, &sample, are_scored, pace).await;
        let mut origin = Origin::of(&problem.options);
        // A running number that nothing calls an id may be a quantity. It takes a pilot to tell.
        let mut quantities: Vec<usize> = (profiles.iter())
            .filter(|it| !are_scored && it.is_running && !names::suggests_key(&it.name))
            .map(|it| it.position)
            .collect();
        if are_scored && problem.rows.len() >= MIN_ROWS_TO_SEARCH {
            structure.copies = find_copies(problem, &profiles, pace).await;
            let search = Search { problem, profiles: &profiles, pace };
            quantities = search.run(sample, &mut structure, &mut origin).await?;
        }
        let split = Split::of(&structure, origin);
        let mut survey = Self {
            profiles,
            columns: Vec::new(),
            leaks: Vec::new(),
            structure,
            split,
            warnings: Vec::new(),
        };
        survey.choose_columns(problem, &quantities);
        Ok(survey)
    }

    pub fn history(&self, problem: &Problem) -> Option<History> {
        let time = self.structure.time.as_ref().filter(|_| !problem.target.objective.orders_rows());
        time.map(|time| History::new(problem, &self.profiles, time))
    }

    fn choose_columns(&mut self, problem: &Problem, quantities: &[usize]) {
        let options = &problem.options;
        let allowed = || self.profiles.iter().filter(|it| problem.may_learn_from(&it.name));
        let usable = allowed().filter(|it| it.kind != ColumnType::Text).count();
        for profile in allowed() {
            let Profile { name, position, .. } = profile;
            let is_key = names::suggests_key(name);
            let is_time = self.split.time.as_ref() == Some(name);
            let is_wanted = options.insists_on(name)
                || (!is_key && (usable == 1 || is_time || quantities.contains(position)));
            let quoted = quote(name);
            let warning = if profile.kind == ColumnType::Text && options.from.is_none() {
                let message = format!(
                    "Column {quoted} is left out, as it holds text that rarely repeats, like an \
                     identifier."
                );
                let advice = format!("To use it, read it with types: {{ {quoted}: 'category' }}.");
                Warning::new(WarningCode::TextColumn, message).advising("types=category", &advice)
            } else if profile.is_identifier && !is_wanted {
                let message = format!(
                    "Column {quoted} is left out, as it differs in nearly every row, like an \
                     identifier."
                );
                let advice = format!("To use it, set keep: [{quoted}].");
                Warning::new(WarningCode::IdentifierColumn, message).advising("keep", &advice)
            } else {
                let groups = self.structure.groups.iter().find(|it| it.column == *name);
                let can_be_category = |groups: &Keyed| {
                    profile.kind == ColumnType::Category
                        || (profile.has_plain_whole_numbers
                            && groups.count() <= MAX_IDS_AS_CATEGORIES)
                };
                let holds_ids = groups.is_some_and(can_be_category)
                    && options.params.rounds.is_none()
                    && !is_time
                    && !options.insists_on(name);
                let labels = if holds_ids { KeptLabels::Ids } else { KeptLabels::All };
                self.columns.push(Source { position: *position, labels, corpus: None });
                if is_time || groups.is_some() || !leaks(problem, profile, &self.structure) {
                    continue;
                }
                self.leaks.push(*position);
                leak_warning(name, GIVES_TARGET)
            };
            self.warnings.push(warning.in_column(name));
        }
    }

    /// Learns from a column's words, whether or not it was left out.
    pub fn add_words(&mut self, position: usize, name: &str, corpus: Arc<Corpus>, is_leak: bool) {
        let corpus = Some(corpus);
        if let Some(source) = self.columns.iter_mut().find(|it| it.position == position) {
            source.corpus = corpus;
        } else {
            self.warnings.retain(|it| it.column.as_deref() != Some(name));
            self.columns.push(Source { position, labels: KeptLabels::None, corpus });
        }
        if is_leak {
            self.add_leak(position, name, GIVES_TARGET);
        }
    }

    /// `sign` says what the column does, after its name.
    pub fn add_leak(&mut self, position: usize, name: &str, sign: &str) {
        if !self.leaks.contains(&position) {
            self.leaks.push(position);
            self.warnings.push(leak_warning(name, sign).in_column(name));
        }
    }

    pub fn require_columns(&self, problem: &Problem) -> Result<()> {
        if self.columns.is_empty() && problem.options.from.is_none() {
            let advice =
                self.warnings.first().map_or("Add one, or ignore fewer.", |it| &it.message);
            let message = format!("No column besides the target is left to learn from. {advice}");
            return Err(Error::new(Code::NoFeatures, message));
        }
        Ok(())
    }
}

const GIVES_TARGET: &str = "gives the target almost exactly by itself";

fn leak_warning(name: &str, sign: &str) -> Warning {
    let name = quote(name);
    let message = format!("Column {name} {sign}, so it may leak it.");
    let advice =
        format!("If it is not known when you predict, leave it out with ignore: [{name}].");
    Warning::new(WarningCode::TargetLeak, message).advising("ignore", &advice)
}

async fn profile_columns(
    problem: &Problem,
    sample: &[u32],
    ignored_too: bool,
    pace: &Pace,
) -> Vec<Profile> {
    let is_wanted = |&at: &usize| {
        ignored_too || problem.may_learn_from(&problem.input.table.columns()[at].name)
    };
    let wanted: Vec<usize> = problem.columns.iter().copied().filter(is_wanted).collect();
    let leak_test = LeakTest::new(&problem.labels, problem.class_count());
    let (rows, sample) = (&problem.rows, pick(&problem.rows, sample));
    let at_once = (CELLS_PER_STEP / (rows.len() + 32 * sample.len())).max(1);
    let mut profiles = Vec::new();
    for chunk in wanted.chunks(at_once * rayon::current_num_threads()) {
        let columns: Vec<_> =
            chunk.iter().map(|&at| (at, problem.input.whole_column(at))).collect();
        profiles.extend(parallel::map(columns.iter(), |(at, it)| {
            Profile::of((*at, it), rows, &sample, &leak_test)
        }));
        pace.pause(0, 1).await;
    }
    profiles
}

/// Copies may differ in their identifiers.
async fn find_copies(problem: &Problem, profiles: &[Profile], pace: &Pace) -> Option<Vec<u32>> {
    let is_compared = |it: &&Profile| it.is_usable(problem);
    let mut compared: Vec<&Profile> = profiles.iter().filter(is_compared).collect();
    // A few varied columns usually show that no rows are the same.
    compared.sort_short_by_key(|it| usize::MAX - it.tally.levels);
    let mut hashes = RowHashes::new(&problem.labels);
    for (done, profile) in (1..).zip(&compared) {
        hashes.add(&problem.input.whole_column(profile.position), &problem.rows);
        if [3, 12].contains(&done) && hashes.are_distinct() {
            return None;
        }
        pace.pause(0, 1).await;
    }
    hashes.copies()
}

struct Search<'a> {
    problem: &'a Problem,
    profiles: &'a [Profile],
    pace: &'a Pace,
}

impl Search<'_> {
    /// Finds what the options leave open. Returns the running numbers that the target depends on.
    async fn run(
        &self,
        sample: Vec<u32>,
        structure: &mut Structure,
        origin: &mut Origin,
    ) -> Result<Vec<usize>> {
        let Self { problem, profiles, pace } = *self;
        let is_feature = |it: &&Profile| !it.is_sparse && it.is_usable(problem);
        let mut features: Vec<&Profile> = profiles.iter().filter(is_feature).collect();
        features.sort_short_by(|a, b| b.association.total_cmp(&a.association));
        features.truncate(MAX_PILOT_COLUMNS);
        let mut group_effect = 0.0;
        if problem.options.group.is_none() {
            let effects = find_groups(problem, profiles, &features, structure, pace).await?;
            group_effect = effects.into_iter().fold(0.0, f64::max);
            if structure.groups.is_empty()
                && let Some(copies) = find_near_copies(problem, &features, pace).await
            {
                structure.copies = Some(copies);
            }
        }

        let mut quantities = Vec::new();
        let timeless = Structure { time: None, ..structure.clone() };
        for candidate in time_candidates(profiles, structure).into_iter().take(MAX_PILOTS) {
            let is_open = problem.options.time.is_none() && structure.time.is_none();
            if !is_open && (!candidate.is_running || names::suggests_key(&candidate.name)) {
                continue;
            }
            let mut pilot = Pilot::new(problem, sample.clone());
            for feature in features.iter().chain(candidate.is_identifier.then_some(&candidate)) {
                pilot.add_column(problem, feature.position, feature.kind);
            }
            let time = times_of(problem, candidate, profiles);
            match test_order(problem, (candidate, &time), profiles, &pilot, &timeless)? {
                Order::Time(effect) if is_open => {
                    structure.time = Some(time);
                    if problem.options.group.is_none() {
                        structure.groups.retain(|it| it.column != candidate.name);
                    }
                    origin.groups_lead |= group_effect > effect;
                }
                Order::Time(_) | Order::Formula => quantities.push(candidate.position),
                Order::Irrelevant | Order::SortedByTarget => {}
            }
            pace.pause(0, 1).await;
        }
        // Crossed groups of a small table may leave no rows to score, which the user did not ask for.
        let strata = problem.strata(&problem.labels);
        while problem.options.group.is_none()
            && !structure.groups.is_empty()
            && structure.holdout(strata, 0.2).iter().next().is_none()
        {
            structure.groups.pop();
        }
        structure.unplaced.take_if(|_| structure.groups.is_empty());
        Ok(quantities)
    }
}
