//! Telling what has changed in a column.
//!
//! Every test compares two shares. It fires only if they differ beyond chance, which settles small
//! batches, and by enough to be of note, which settles large ones.

use super::Inspection;
use super::profile::{Distribution, Point};
use crate::base::error::{Code, Error, quote};
use crate::base::math::parse_float;
use crate::base::string_enum::string_enum;
use crate::model::{Encoding, Feature, Model};
use crate::sketch::Entry;

string_enum! {
    /// `'shifted'` may be a true change in the world. `'broken'` looks like a fault in the data.
    #[tsify(rename = "DriftStatus")]
    pub enum Status {
        Ok = "ok",
        Shifted = "shifted",
        Broken = "broken",
    }
}

string_enum! {
    /// What has happened to a column.
    #[tsify(rename = "DriftChange")]
    pub enum Change {
        Absent = "absent",
        Unreadable = "unreadable",
        Emptied = "emptied",
        Units = "units",
        Swapped = "swapped",
        NewLabels = "new-labels",
        Moved = "moved",
    }
}

/// A few rows may be odd in any way.
const MIN_ROWS: usize = 10;

/// A test's G statistic must exceed twice the logarithm of this times the number of columns.
const ODDS_AGAINST_ALARM: f64 = 120.0;

/// The least difference of two shares, and the least square of Cohen's h, which is 0.25.
const MIN_DIFFERENCE: f64 = 0.02;
const MIN_SQUARED_DISTANCE: f64 = 0.0625;

/// A column is broken if so many more of its cells are empty, new or far out of range.
const BROKEN_SHARE: f64 = 0.2;

/// The least ratio of two units, and one that no part of sound rows is likely to show.
const MIN_FACTOR: f64 = 1.5;
const PLAIN_FACTOR: f64 = 8.0;

/// A number that had more of one value may be that of a day or a shop, and so the same in a batch.
const MAX_TIED_SHARE: f64 = 0.02;

/// Partners of a swap are looked for among so many columns that have changed.
const MAX_SWAP_CANDIDATES: usize = 64;

pub struct Finding {
    /// The first of its column.
    pub(super) feature: usize,
    pub(super) status: Status,
    pub(super) change: Change,
    pub(super) message: String,
}

impl Finding {
    pub(super) fn of_error(feature: usize, error: &Error) -> Self {
        let change =
            if error.code == Code::MissingColumn { Change::Absent } else { Change::Unreadable };
        Self { feature, status: Status::Broken, change, message: error.message.clone() }
    }
}

pub(super) fn no_change(column: &str, rows: usize) -> String {
    match rows < MIN_ROWS {
        true => format!("Column {} was not judged, as that takes {MIN_ROWS} rows.", quote(column)),
        false => format!("Column {} shows no change.", quote(column)),
    }
}

pub(super) fn rounded(number: f64, digits: usize) -> f64 {
    parse_float(format!("{number:.*e}", digits - 1)).unwrap_or(number)
}

/// So many of so many.
#[derive(Clone, Copy)]
struct Share(u32, u32);

impl Share {
    fn value(self) -> f64 {
        f64::from(self.0) / f64::from(self.1.max(1))
    }

    fn rest(self) -> Self {
        Self(self.1.saturating_sub(self.0), self.1)
    }

    fn log_likelihood(self) -> f64 {
        let term = |it: Self| if it.0 == 0 { 0.0 } else { f64::from(it.0) * libm::log(it.value()) };
        term(self) + term(self.rest())
    }
}

/// A share now, and before.
#[derive(Clone, Copy)]
struct Shares(Share, Share);

impl Shares {
    fn rise(self) -> f64 {
        self.0.value() - self.1.value()
    }

    /// The G statistic of a rise that is of note, and otherwise 0.
    fn evidence(self) -> f64 {
        let Self(now, before) = self;
        let gap = |a: Share, b: Share| (a.value().sqrt() - b.value().sqrt()).powi(2);
        let distance = 4.0 * (gap(now, before) + gap(now.rest(), before.rest()));
        if self.rise() < MIN_DIFFERENCE || distance < MIN_SQUARED_DISTANCE {
            return 0.0;
        }
        let pooled = Share(now.0 + before.0, now.1 + before.1);
        2.0 * (now.log_likelihood() + before.log_likelihood() - pooled.log_likelihood())
    }

    fn rest(self) -> Self {
        Self(self.0.rest(), self.1.rest())
    }

    /// Completes a sentence such as `Column "x" is empty`.
    fn describe(self, what: &str) -> String {
        let [now, before] = [self.0, self.1].map(|it| rounded(100.0 * it.value(), 2));
        format!("{what} in {now}% of its cells, against {before}% before")
    }
}

/// What a change is, and the rest of its sentence.
type Verdict = (Status, Change, String);

/// One feature's new values beside a profile, which is its own unless a swap is suspected.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    feature: &'a Feature,
    now: &'a Distribution,
    entries: &'a [Entry],
    before: &'a Distribution,
    critical: f64,
}

impl Inspection<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let (model, profiles) = (self.model, &self.profile.features);
        let critical = 2.0 * libm::log(ODDS_AGAINST_ALARM * profiles.len() as f64);
        let (mut findings, mut candidates) = (Vec::new(), Vec::new());
        for before in profiles.iter().filter(|_| self.sample.rows() >= MIN_ROWS) {
            let (at, feature) = (before.feature, &model.features[before.feature]);
            if feature.is_words() && at > 0 && model.features[at - 1].name == feature.name {
                continue;
            }
            let (now, entries) = Distribution::count(at, feature, &self.sample.values[at]);
            let comparison = Comparison { feature, now: &now, entries: &entries, before, critical };
            let Some((status, change, what)) = comparison.verdict(moves_on(model, before)) else {
                continue;
            };
            if candidates.len() < MAX_SWAP_CANDIDATES && now.present() > 0 && !feature.is_words() {
                candidates.push((findings.len(), now, entries, before));
            }
            let message = format!("Column {} {what}.", quote(&feature.name));
            findings.push(Finding { feature: at, status, change, message });
        }
        type Candidate<'a> = (usize, Distribution, Vec<Entry>, &'a Distribution);
        let passes_for = |(_, now, entries, _): &Candidate, &(.., before): &Candidate| {
            let [own, feature] = [now.feature, before.feature].map(|at| &model.features[at]);
            let comparison = Comparison { feature, now, entries, before, critical };
            own.encoding == feature.encoding && comparison.verdict(false).is_none()
        };
        for own in &candidates {
            let is_partner = |it: &&Candidate| passes_for(own, it) && passes_for(it, own);
            if let Some(partner) = candidates.iter().find(is_partner) {
                let [name, other] =
                    [own, partner].map(|it| quote(&model.features[it.1.feature].name));
                let message = format!("Column {name} seems to have changed places with {other}.");
                let (feature, status, change) = (own.1.feature, Status::Broken, Change::Swapped);
                findings[own.0] = Finding { feature, status, change, message };
            }
        }
        findings
    }
}

/// Whether new rows are expected to have new values, as they have of a time, a year or a group.
fn moves_on(model: &Model, before: &Distribution) -> bool {
    let feature = &model.features[before.feature];
    let is_year = |it: &Point| (1900.0..2100.0).contains(&it.0);
    feature.part().is_some()
        || model.ranges.iter().any(|it| it.feature == before.feature && it.is_time)
        || model.assessment.as_ref().is_some_and(|it| it.split.groups.contains(&feature.name))
        || (feature.is_measured()
            && before.marked == before.present()
            && before.points.last().is_some_and(|it| it.0 >= 2000.0)
            && before.points.iter().all(is_year))
}

impl Comparison<'_> {
    fn is_clear(&self, shares: Shares) -> bool {
        shares.evidence() > self.critical
    }

    fn verdict(&self, moves_on: bool) -> Option<Verdict> {
        let Self { now, before, feature, .. } = *self;
        let gaps = |it: &Distribution| Share(it.gaps, it.gaps + it.present());
        let gaps = Shares(gaps(now), gaps(before));
        let is_emptier = self.is_clear(gaps);
        if is_emptier && (gaps.rise() >= BROKEN_SHARE || now.present() == 0) {
            return Some((Status::Broken, Change::Emptied, gaps.describe("is empty")));
        }
        let of_values = match feature.encoding {
            Encoding::Words(..) => self.is_stuck().then(|| {
                let what = "has the same text in every row, or no word that the model knows";
                (Status::Broken, Change::Emptied, what.to_owned())
            }),
            Encoding::Levels(_) | Encoding::Codes => self.of_labels(moves_on),
            _ => self.of_numbers(moves_on),
        };
        of_values.or_else(|| {
            let change = if is_emptier { Change::Emptied } else { Change::Moved };
            (is_emptier || self.is_clear(gaps.rest()))
                .then(|| (Status::Shifted, change, gaps.describe("is empty")))
        })
    }

    /// Whether every value is now one and the same, where no value used to be common.
    fn is_stuck(&self) -> bool {
        let Self { now, before, .. } = *self;
        let commonest = before.points.iter().map(|it| it.2 - it.1).fold(before.apart, u32::max);
        let shares =
            Shares(Share(now.present(), now.present()), Share(commonest, before.present()));
        let max_share = if self.feature.is_words() { 0.5 } else { MAX_TIED_SHARE };
        self.entries.len() + usize::from(now.apart > 0) == 1
            && !before.points.is_empty()
            && shares.1.value() < max_share
            && self.is_clear(shares)
    }

    /// How many of the new ranked values are below one, or with `or_at` at most it.
    fn below(&self, value: f64, or_at: bool) -> u32 {
        let count =
            self.entries.partition_point(|it| it.value < value || (or_at && it.value == value));
        count.checked_sub(1).map_or(0, |last| self.entries[last].max_rank as u32)
    }

    fn of_labels(&self, moves_on: bool) -> Option<Verdict> {
        let Self { now, before, .. } = *self;
        let (mut worst, mut has_lost_label) = ((self.critical, None), false);
        for &(code, below, at_most) in &before.points {
            let count = self.below(code.into(), true) - self.below(code.into(), false);
            let shares =
                Shares(Share(count, now.present()), Share(at_most - below, before.present()));
            let evidence = shares.evidence().max(shares.rest().evidence());
            has_lost_label |= count == 0 && evidence > self.critical;
            if evidence > worst.0 {
                worst = (evidence, Some((code, shares)));
            }
        }
        let expected = Share(before.apart + before.marked, before.present());
        let new = Shares(Share(now.apart, now.present()), expected);
        if self.is_clear(new) {
            let is_broken = !moves_on && (has_lost_label || new.rise() >= BROKEN_SHARE);
            let status = if is_broken { Status::Broken } else { Status::Shifted };
            return Some((status, Change::NewLabels, new.describe("has new labels")));
        }
        let (code, shares) = worst.1.filter(|_| !moves_on)?;
        let what = format!("has moved: it is {}", quote(&self.feature.level(code as u32)));
        Some((Status::Shifted, Change::Moved, shares.describe(&what)))
    }

    /// The shares of the ranked values below a point, and above it. The new ones are first divided by
    /// `factor`, and may then be off by `slack` times the point.
    fn sides(&self, (value, below, at_most): Point, factor: f64, slack: f64) -> [Shares; 2] {
        let (offset, ranked, total) = (self.feature.offset, self.now.ranked, self.before.ranked);
        let own = f64::from(value) + offset;
        let bound = |sign: f64| match factor {
            1.0 => f64::from(value),
            _ => factor * (own + sign * slack * own.abs()) - offset,
        };
        [
            Shares(Share(self.below(bound(-1.0), false), ranked), Share(below, total)),
            Shares(Share(self.below(bound(1.0), true), ranked), Share(at_most, total)).rest(),
        ]
    }

    /// The point whose side has gained most, if that is clear, and which side.
    fn misfit(&self, factor: f64) -> Option<(f32, usize, Shares)> {
        let mut worst = (self.critical, None);
        for &point in &self.before.points {
            for (side, shares) in self.sides(point, factor, 0.1).into_iter().enumerate() {
                if shares.evidence() > worst.0 {
                    worst = (shares.evidence(), Some((point.0, side, shares)));
                }
            }
        }
        worst.1
    }

    /// The geometric mean of the ratios of new values to old ones of the same rank.
    fn factor(&self) -> Option<f64> {
        let (mut sum, mut weights, offset) = (0.0, 0.0, self.feature.offset);
        for &(value, below, at_most) in &self.before.points {
            let share = f64::from(below + at_most) / 2.0 / f64::from(self.before.ranked);
            let rank = share * f64::from(self.now.ranked);
            let entry = self.entries.get(self.entries.partition_point(|it| it.max_rank <= rank))?;
            let ratio = (entry.value + offset) / (f64::from(value) + offset);
            if ratio > 0.0 && ratio.is_finite() {
                let weight = share * (1.0 - share);
                (sum, weights) = (sum + weight * libm::log(ratio), weights + weight);
            }
        }
        (weights > 0.0).then(|| libm::exp(sum / weights))
    }

    fn of_numbers(&self, moves_on: bool) -> Option<Verdict> {
        let Self { now, before, feature, .. } = *self;
        let either_way = |shares: Shares| self.is_clear(shares) || self.is_clear(shares.rest());
        let zeros = Shares(Share(now.apart, now.present()), Share(before.apart, before.present()));
        let whole = Shares(Share(now.marked, now.ranked), Share(before.marked, before.ranked));
        let is_quantity = before.points.len() > 3 || 2 * before.marked < before.ranked;
        if now.ranked == 0 && is_quantity && self.is_clear(zeros) {
            return Some((Status::Broken, Change::Emptied, zeros.describe("is 0")));
        }
        if !moves_on && 2 * before.marked < before.ranked && self.is_stuck() {
            return Some((
                Status::Broken,
                Change::Emptied,
                "has the same number in every row".into(),
            ));
        }
        let (&first, &last) = before.points.first().zip(before.points.last())?;
        let misfit = self.misfit(1.0);
        let has_fractions = whole.1.value() > 0.98 && whole.rise() < -0.5 && either_way(whole);
        let beyond = |margin: f32| {
            let [low, _] = self.sides((first.0 - margin, first.1, first.2), 1.0, 0.0);
            let [_, high] = self.sides((last.0 + margin, last.1, last.2), 1.0, 0.0);
            Shares(Share(low.0.0 + high.0.0, now.ranked), Share(low.1.0 + high.1.0, before.ranked))
        };

        let step = if whole.1.value() == 1.0 { 1.0 } else { 0.0 };
        let far = beyond(((last.0 - first.0) / 2.0).max(step));

        // A part of sound rows may look scaled too, but it keeps to their range and their kind of number.
        let factor = self.factor().filter(|&it| self.misfit(it).is_none()).unwrap_or(1.0);
        let size = factor.max(1.0 / factor);
        let is_foreign = has_fractions || self.is_clear(if moves_on { far } else { beyond(0.0) });
        if (misfit.is_some() || has_fractions)
            && size >= if is_foreign { MIN_FACTOR } else { PLAIN_FACTOR }
            && feature.part().is_none()
        {
            let factor = rounded(factor, 2);
            let what =
                format!("seems to be in other units: its numbers are {factor} times as large");
            return Some((Status::Broken, Change::Units, what));
        }
        if moves_on {
            return None;
        }

        let shown = |value: f32| {
            rounded(feature.number_at(value), if feature.offset == 0.0 { 4 } else { 15 })
        };
        let (status, what, shares) = match misfit {
            _ if self.is_clear(far) && far.rise() >= BROKEN_SHARE => (
                Status::Broken,
                format!("far outside {} to {}", shown(first.0), shown(last.0)),
                far,
            ),
            Some((value, side, shares)) => {
                (Status::Shifted, format!("{} {}", ["below", "above"][side], shown(value)), shares)
            }
            None if either_way(zeros) => (Status::Shifted, "0".to_owned(), zeros),
            None if either_way(whole) => (Status::Shifted, "a whole number".to_owned(), whole),
            None => return None,
        };
        Some((status, Change::Moved, shares.describe(&format!("has moved: it is {what}"))))
    }
}
