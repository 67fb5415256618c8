use wasm_bindgen::prelude::*;

use crate::base::error::Result;
use crate::sketch::QuantileSketch;

#[wasm_bindgen]
pub struct Sketch(QuantileSketch);

#[wasm_bindgen]
impl Sketch {
    #[wasm_bindgen(constructor)]
    pub fn new(error: f64) -> Result<Sketch> {
        QuantileSketch::new(error).map(Self)
    }

    pub fn load(bytes: &[u8]) -> Result<Sketch> {
        QuantileSketch::load(bytes).map(Self)
    }

    pub fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    pub fn copy(&self) -> Sketch {
        Self(self.0.clone())
    }

    pub fn check(&self, weights: &[f64], first: usize, sum_so_far: f64) -> Result<f64> {
        self.0.check(weights, first, sum_so_far)
    }

    #[wasm_bindgen(js_name = addOne)]
    pub fn add_one(&mut self, value: f64, weight: f64) -> Result<()> {
        self.0.add(&[value], Some(&[weight]))
    }

    pub fn add(&mut self, values: &[f64], weights: Option<Vec<f64>>) -> Result<()> {
        self.0.add(values, weights.as_deref())
    }

    pub fn merge(&mut self, other: &Sketch) -> Result<()> {
        self.0.merge(&other.0)
    }

    pub fn quantile(&self, share: f64) -> Option<f64> {
        self.0.summary().quantile(share)
    }

    pub fn rank(&self, value: f64) -> Option<f64> {
        self.0.summary().rank(value)
    }

    pub fn boundaries(&self, bins: usize) -> Vec<f64> {
        self.0.summary().boundaries(bins)
    }

    #[wasm_bindgen(js_name = errorBound)]
    pub fn error_bound(&self) -> f64 {
        self.0.summary().error_bound()
    }

    /// The requested error, the count, the NaNs and the total weight.
    pub fn totals(&self) -> Vec<f64> {
        vec![self.0.error(), self.0.count(), self.0.skipped(), self.0.total_weight()]
    }
}
