//! How much a column's change matters: how far predictions move when it is put back as it was.

use super::change::{Change, Finding};
use super::profile::Distribution;
use super::sample::{Sample, spread};
use super::{Inspection, MIN_EFFECT};
use crate::base::random::{Draws, Purpose};
use crate::model::Feature;
use crate::sketch::to_key;
use crate::table::DAY_MS;

const ROWS: usize = 256;

/// Each output's mean and standard deviation, of values that are row by row.
pub(super) fn moments(values: &[f32], outputs: usize) -> Vec<[f32; 2]> {
    let of_output = |output: usize| {
        let (mut count, mut mean, mut squares) = (0.0, 0.0, 0.0);
        for &value in values[output..].iter().step_by(outputs) {
            let step = f64::from(value.clamp(f32::MIN, f32::MAX)) - mean;
            count += 1.0;
            mean += step / count;
            squares += step * step * (count - 1.0) / count;
        }
        [mean as f32, (squares / count).sqrt() as f32]
    };
    (0..outputs).map(of_output).collect()
}

impl Distribution {
    /// The value at a share of the cells that are present.
    fn quantile(&self, feature: &Feature, share: f64) -> f32 {
        let mut rank = share * f64::from(self.present());
        let mut last = None;
        if feature.is_categorical() {
            (rank, last) = (share * f64::from(self.ranked), Some((0.0, 0)));
        } else {
            let negative = self.points.iter().rfind(|it| it.0 < 0.0).map_or(0, |it| it.2);
            let above_negative = rank - f64::from(negative);
            if (0.0..f64::from(self.apart)).contains(&above_negative) {
                return 0.0;
            }
            rank -= if above_negative > 0.0 { f64::from(self.apart) } else { 0.0 };
        }
        let end = feature.categories().map(|it| (it.len() as f32, self.ranked, u32::MAX));
        for (value, below, at_most) in self.points.iter().copied().chain(end) {
            if rank < f64::from(at_most) {
                let (earlier, passed) = last.unwrap_or((value, 0));
                let way = ((rank - f64::from(passed)) / f64::from(below - passed)).min(1.0) as f32;
                let between = earlier + way * (value - earlier);
                return if feature.is_categorical() { between.floor() } else { between };
            }
            last = Some((value, at_most));
        }
        last.map_or(f32::NAN, |it| it.0)
    }
}

impl Inspection<'_> {
    /// The root mean square of the predictions' changes, and whether that matters.
    pub(super) fn effect_of(&self, finding: &Finding) -> (f32, bool) {
        let rows = spread(self.sample.rows(), ROWS);
        let some = |own: &Vec<f32>| {
            rows.iter().filter_map(|&row| own.get(row as usize)).copied().collect()
        };
        let mut sample = Sample { values: self.sample.values.iter().map(some).collect() };
        let changed = sample.predict(self.model, self.predictor);
        self.restore(&mut sample, finding);
        let (restored, outputs) =
            (sample.predict(self.model, self.predictor), self.model.outputs());
        let moves: Vec<f32> = changed.iter().zip(&restored).map(|(a, b)| a - b).collect();
        let (mut effect, mut deviation) = (0f32, 0f32);
        for ([mean, spread], usual) in
            moments(&moves, outputs).into_iter().zip(moments(&restored, outputs))
        {
            (effect, deviation) =
                (effect.max((mean * mean + spread * spread).sqrt()), deviation.max(usual[1]));
        }
        (effect, effect > 0.0 && effect >= MIN_EFFECT * deviation)
    }

    /// A cell that has moved gets the old value of its rank. One that is lost gets an old value at random.
    fn restore(&self, sample: &mut Sample, finding: &Finding) {
        let (features, first) = (&self.model.features, finding.feature);
        let cells = sample.values[first].clone();
        let mut keys: Vec<u32> =
            cells.iter().filter(|it| !it.is_nan()).map(|&it| to_key(it)).collect();
        keys.sort_unstable();
        let draws = Draws::new(0, Purpose::Drift, first + 1);
        let is_all_zero = keys.first() == keys.last() && !features[first].is_categorical();
        let share_of = |row: usize| match finding.change {
            Change::Emptied | Change::NewLabels if !cells[row].is_nan() && !is_all_zero => None,
            Change::Units | Change::Moved if cells[row].is_nan() => None,
            Change::Units | Change::Moved => {
                let key = to_key(cells[row]);
                let [low, high] =
                    [0, 1].map(|at| keys.partition_point(|&it| it < key.saturating_add(at)) as f64);
                Some((low + draws.uniform(row) * (high - low)) / keys.len() as f64)
            }
            _ => Some(draws.uniform(row)),
        };
        let is_own = |it: &&Feature| it.name == features[first].name && it.derived().is_none();
        let own = first..first + features[first..].iter().take_while(is_own).count();
        for (at, feature) in features.iter().enumerate().skip(first) {
            for row in 0..sample.values[at].len() {
                let value_of = |feature: usize| sample.values[feature][row];
                sample.values[at][row] = match (feature.derived(), self.profile.of_feature(at)) {
                    (Some(it), _) => it.of(value_of(it.1), value_of(it.2)),
                    _ if !own.contains(&at) || cells.is_empty() => break,
                    (_, Some(before)) => {
                        share_of(row).map_or(value_of(at), |it| before.quantile(feature, it))
                    }
                    _ => feature
                        .part()
                        .map_or(value_of(at), |it| it.of(f64::from(value_of(first)) * DAY_MS)),
                };
            }
        }
    }
}
