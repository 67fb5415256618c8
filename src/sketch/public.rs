//! The sketch as users get it: checked input, counts, and a file.

use std::cell::OnceCell;

use super::{QuantileStream, Summary};
use crate::base::envelope::Envelope;
use crate::base::error::{Code, Error, Place, Result, plural};

const FILE: Envelope = Envelope { magic: b"SHWDSKT", version: 1, noun: "sketch" };

/// Sums of ranks stay finite below this.
const MAX_WEIGHT: f64 = 1e300;

const ERRORS: std::ops::RangeInclusive<f64> = 1e-6..=0.5;

/// The file holds the stream, the counts and the weight. Fields go by position, so any change to them or
/// to the stream's needs a new version.
#[derive(Clone)]
pub struct QuantileSketch {
    stream: QuantileStream,
    /// Values taken in, and NaNs passed over.
    counts: [f64; 2],
    weight: f64,
    summary: OnceCell<Summary>,
}

impl QuantileSketch {
    pub fn new(error: f64) -> Result<Self> {
        if !ERRORS.contains(&error) {
            let message = format!("error must be a share from 0.000001 to 0.5, not {error}.");
            return Err(Error::new(Code::BadParameter, message));
        }
        Ok(Self {
            stream: QuantileStream::new(error),
            counts: [0.0; 2],
            weight: 0.0,
            summary: OnceCell::new(),
        })
    }

    /// Checks the weights of one call, `first` being the index of the first, and returns their sum.
    pub fn check(&self, weights: &[f64], first: usize, sum_so_far: f64) -> Result<f64> {
        if let Some(at) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
            let message = format!(
                "The weight at index {} is {}. Weights are finite numbers from 0 up. Nothing was added.",
                first + at,
                weights[at]
            );
            return Err(Error::new(Code::BadValue, message).at(Place::Row(first + at)));
        }
        let sum = sum_so_far + weights.iter().sum::<f64>();
        self.check_total(sum).map(|()| sum)
    }

    /// After an error, nothing has been added.
    pub fn add(&mut self, values: &[f64], weights: Option<&[f64]>) -> Result<()> {
        if let Some(weights) = weights.filter(|weights| weights.len() != values.len()) {
            let [values, weights] =
                [plural(values.len(), "value"), plural(weights.len(), "weight")];
            let message =
                format!("There are {values} and {weights}. Give one weight for each value.");
            return Err(Error::new(Code::BadParameter, message));
        }
        self.check(weights.unwrap_or_default(), 0, 0.0)?;
        self.summary.take();
        for (index, &value) in values.iter().enumerate() {
            let weight = weights.map_or(1.0, |weights| weights[index]);
            if value.is_nan() {
                self.counts[1] += 1.0;
            } else if weight > 0.0 {
                self.counts[0] += 1.0;
                self.weight += weight;
                self.stream.add(value, weight);
            }
        }
        Ok(())
    }

    /// From here on, the requested error is the larger of the two.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_total(other.weight)?;
        self.summary.take();
        self.stream.merge(&other.stream);
        self.counts = [0, 1].map(|kind| self.counts[kind] + other.counts[kind]);
        self.weight += other.weight;
        Ok(())
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| self.stream.summary())
    }

    pub fn error(&self) -> f64 {
        self.stream.error
    }

    pub fn count(&self) -> f64 {
        self.counts[0]
    }

    pub fn skipped(&self) -> f64 {
        self.counts[1]
    }

    pub fn total_weight(&self) -> f64 {
        self.weight
    }

    pub fn save(&self) -> Vec<u8> {
        FILE.seal(&(&self.stream, self.counts, self.weight))
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (stream, counts, weight): (QuantileStream, _, _) = FILE.open(bytes)?;
        if !ERRORS.contains(&stream.error) || !stream.is_sound() {
            return Err(FILE.damaged("its entries are out of order or out of range"));
        }
        Ok(Self { stream, counts, weight, summary: OnceCell::new() })
    }

    fn check_total(&self, added: f64) -> Result<()> {
        if self.weight + added <= MAX_WEIGHT {
            return Ok(());
        }
        Err(Error::new(Code::TooLarge, "The weights would sum to over 1e300. Scale them down."))
    }
}
