//! The settings that trials draw from.

use serde_json::{Map, Value, json};

use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::base::options::{Given, Options, bad_parameter};
use crate::base::random::{Draws, Purpose};
use crate::model::{ParamOptions, Params};

/// A range whose ends are so many times apart is drawn from evenly in its logarithm.
const MIN_RATIO_FOR_LOG: f64 = 5.0;

crate::base::typescript! {
    "/** Two numbers are a lowest and a highest value. Any other array, or `values`, lists the choices. */
export type Range = (number | string | boolean)[] | { values: (number | string | boolean)[] };"
}

#[derive(Clone, Debug)]
pub enum Range {
    Between { low: f64, high: f64, is_whole: bool },
    Among(Vec<Value>),
}

/// By the setting's name, as the user spelt it.
pub type Ranges = Vec<(String, Range)>;

pub type Settings = Map<String, Value>;

fn one_setting(name: &str, value: Value) -> Result<ParamOptions> {
    ParamOptions::from_value(&Value::Object(Settings::from_iter([(name.to_owned(), value)])))
}

pub fn read_ranges(given: Given) -> Result<Ranges> {
    let ranges: Vec<(String, Value)> =
        given.by_name("an object such as { maxDepth: [2, 8] }", |it| Ok(it.value.clone()))?;
    if ranges.is_empty() {
        return Err(bad_parameter(
            "ranges names no setting. Name one, or leave it out for the default ranges.",
        ));
    }
    ranges.into_iter().map(|(name, value)| Ok((name.clone(), read_range(&name, &value)?))).collect()
}

fn read_range(name: &str, value: &Value) -> Result<Range> {
    let refuse = |problem: &str| bad_parameter(format!("The range of {name}, {value}, {problem}."));
    let items = value
        .get("values")
        .unwrap_or(value)
        .as_array()
        .filter(|it| !it.is_empty() && !it.contains(&Value::Null));
    let items = items.ok_or_else(|| refuse("must be [low, high] or { values: [...] }"))?;
    for item in items {
        let setting = one_setting(name, item.clone())?;
        let may_vary = setting.shapes_trees() || setting.eta.or(setting.scale_pos_weight).is_some();
        // Trials run side by side, a tree at a time, so their rounds must be of one size.
        if !may_vary || setting.num_parallel_tree.is_some() {
            return Err(refuse(
                "is not of a setting that trials can differ in. Give it one value among the options",
            ));
        }
    }
    match (value.is_array(), &Vec::from_iter(items.iter().map(Value::as_f64))[..]) {
        (true, &[Some(low), Some(high)]) if low > high => {
            Err(refuse("must have its lowest value first"))
        }
        (true, &[Some(low), Some(high)]) => {
            let is_whole = high - low >= 1.0 && one_setting(name, json!(low + 0.5)).is_err();
            Ok(Range::Between { low, high, is_whole })
        }
        _ => Ok(Range::Among(items.clone())),
    }
}

/// The penalties are in the units of the `usual` ones, which follow the rows' weights.
pub fn default_ranges(usual: &Params) -> Ranges {
    let between = |low: f64, high: f64, unit: f64| Range::Between {
        low: low * unit,
        high: high * unit,
        is_whole: false,
    };
    let unit = if usual.lambda > 0.0 { usual.lambda } else { 1.0 };
    let ranges = [
        ("eta", between(0.6, 2.0, usual.eta.min(0.15))),
        ("maxDepth", Range::Between { low: 2.0, high: 9.0, is_whole: true }),
        ("minChildWeight", between(0.1, 20.0, unit)),
        ("lambda", between(0.1, 30.0, unit)),
        ("subsample", between(0.5, 1.0, 1.0)),
        ("colsampleBynode", between(0.25, 1.0, 1.0)),
        ("extraTrees", Range::Among(vec![false.into(), true.into()])),
    ];
    ranges.into_iter().map(|(name, range)| (name.to_owned(), range)).collect()
}

impl Range {
    /// `share` is from 0 to below 1.
    fn at(&self, share: f64) -> Value {
        match *self {
            Self::Among(ref values) => values[(share * values.len() as f64) as usize].clone(),
            Self::Between { low, high, is_whole } => {
                let end = high + f64::from(u8::from(is_whole));
                let value = match low > 0.0 && high >= MIN_RATIO_FOR_LOG * low {
                    true => low * libm::pow(end / low, share),
                    false => low + share * (end - low),
                };
                if is_whole {
                    json!(value.min(high) as u64)
                } else {
                    json!(three_digits(value).clamp(low, high))
                }
            }
        }
    }

    /// Whether the options give this setting a value of their own.
    pub fn is_fixed_by(&self, name: &str, given: &ParamOptions) -> bool {
        let with =
            |share| Some(Params::default().overridden_by(&one_setting(name, self.at(share)).ok()?));
        with(0.0)
            .zip(with(0.999))
            .is_some_and(|(a, b)| a != b && a.overridden_by(given) == b.overridden_by(given))
    }
}

fn three_digits(value: f64) -> f64 {
    let scale = libm::pow(10.0, 2.0 - libm::floor(libm::log10(value)));
    if scale.is_finite() { libm::round(value * scale) / scale } else { value }
}

/// A Latin hypercube: each range is cut into as many parts as there are trials, and each part is tried
/// once. No draw depends on a score, so the rows that score the winner have not steered the search.
pub fn draw_trials(ranges: &Ranges, count: usize, seed: i64) -> Vec<Settings> {
    let mut trials = vec![Settings::new(); count];
    for (index, (name, range)) in ranges.iter().enumerate() {
        let (draws, mut order) =
            (Draws::new(seed, Purpose::Trials, index), Vec::from_iter(0..count));
        order.sort_short_by_key(|&at| draws.bits(at));
        for (part, trial) in order.into_iter().enumerate() {
            let share = (part as f64 + draws.uniform(count + part)) / count as f64;
            trials[trial].insert(name.clone(), range.at(share.min(1.0 - 1e-9)));
        }
    }
    trials
}
