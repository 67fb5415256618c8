//! One option's value as the user gave it, and the ways to read it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::options::{MAX_ROUNDS, Monotone};
use crate::base::error::{Code, Error, Result, quote};
use crate::model::{Metric, Objective};

#[derive(Clone, Copy)]
pub struct UserParam<'a> {
    pub name: &'a str,
    pub value: &'a Value,
}

impl UserParam<'_> {
    pub fn text(self) -> String {
        match (self.value.as_str(), self.value.as_f64()) {
            (Some(text), _) => text.to_owned(),
            (_, Some(number)) if number.abs() < 1e15 => number.to_string(),
            _ => self.value.to_string(),
        }
    }

    pub fn refuse(self, expected: &str) -> Error {
        let message = format!("{} must be {expected}, not {}.", self.name, quote(&self.text()));
        Error::new(Code::BadParameter, message)
    }

    pub fn parse<T: DeserializeOwned>(self, expected: &str) -> Result<T> {
        T::deserialize(self.value).map_err(|_| self.refuse(expected))
    }

    /// XGBoost takes numbers in strings too, and holds them as 32-bit floats.
    pub fn number(self, expected: &str, allowed: impl Fn(f64) -> bool) -> Result<f64> {
        let number = self.value.as_f64().or_else(|| fast_float2::parse(self.value.as_str()?).ok());
        let fits = |&number: &f64| (number as f32).is_finite() && allowed(number);
        number.filter(fits).ok_or_else(|| self.refuse(expected))
    }

    pub fn size(self) -> Result<f64> {
        self.number("a number from 0 up", |number| number >= 0.0)
    }

    pub fn share(self) -> Result<f64> {
        self.number("a share above 0 and at most 1", |number| number > 0.0 && number <= 1.0)
    }

    pub fn whole(self, least: usize, most: usize) -> Result<usize> {
        let fits = |x: f64| x.fract() == 0.0 && (least as f64..=most as f64).contains(&x);
        Ok(self.number(&format!("a whole number from {least} to {most}"), fits)? as usize)
    }

    pub fn seed(self) -> Result<i64> {
        Ok(self.number("a whole number", |x| x.fract() == 0.0 && x.abs() < 9e15)? as i64)
    }

    /// One name or several, or `false` for none.
    pub fn columns(self, expected: &str, max: usize) -> Result<Vec<String>> {
        let names: Vec<String> = match self.value {
            Value::Bool(false) => Vec::new(),
            Value::String(name) => vec![name.clone()],
            _ => self.parse(expected)?,
        };
        if names.len() <= max { Ok(names) } else { Err(self.refuse(expected)) }
    }

    pub fn label(self) -> Result<String> {
        let is_list = self.value.is_array() || self.value.is_object();
        if is_list { Err(self.refuse("one of the target's classes")) } else { Ok(self.text()) }
    }

    pub fn rounds(self) -> Result<Option<usize>> {
        if self.value == "auto" {
            return Ok(None);
        }
        let expected = format!("'auto' or a whole number from 1 to {MAX_ROUNDS}");
        self.whole(1, MAX_ROUNDS).map(Some).map_err(|_| self.refuse(&expected))
    }

    /// Of a list, the last is the one that XGBoost stops on.
    pub fn metric(self) -> Result<Metric> {
        let value = self.value.as_array().and_then(|list| list.last()).unwrap_or(self.value);
        // XGBoost wants the power after the name, and we take the objective's.
        if value.as_str().is_some_and(|name| name.starts_with("tweedie-nloglik@")) {
            return Ok(Metric::TweedieNloglik);
        }
        UserParam { value, ..self }.parse(
            "rmse, mae, logloss, mlogloss, error, merror, auc, aucpr, quantile, poisson-nloglik, \
             tweedie-nloglik or gamma-deviance",
        )
    }

    pub fn objective(self) -> Result<Objective> {
        let objective: Objective = self.parse(Objective::TRAINED)?;
        objective.loss().map(|_| objective).ok_or_else(|| self.refuse(Objective::TRAINED))
    }

    pub fn quantiles(self) -> Result<Vec<f64>> {
        let expected = "a share above 0 and below 1, or an array of up to 100";
        let values = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        if !(1..=100).contains(&values.len()) {
            return Err(self.refuse(expected));
        }
        values
            .iter()
            .map(|value| UserParam { value, ..self }.number(expected, |x| x > 0.0 && x < 1.0))
            .collect()
    }

    /// By name, or by position in an array or in XGBoost's `(1,0,-1)`.
    pub fn trends(self) -> Result<Monotone> {
        let trend = |text: &str| match text.trim() {
            "1" | "+1" | "increasing" => Ok(1),
            "-1" | "decreasing" => Ok(-1),
            "0" => Ok(0),
            _ => Err(self.refuse("1, -1 or 0 for each column, as in { size: 1 }")),
        };
        let of = |value| trend(&UserParam { value, ..self }.text());
        match self.value {
            Value::Object(named) => named
                .iter()
                .map(|(name, value)| Ok((name.clone(), of(value)?)))
                .collect::<Result<_>>()
                .map(Monotone::Named),
            Value::Array(listed) => {
                listed.iter().map(of).collect::<Result<_>>().map(Monotone::Listed)
            }
            _ => {
                let text = self.text();
                let items = text.trim_matches(['(', ')', ' ']).split_terminator(',');
                items.map(trend).collect::<Result<_>>().map(Monotone::Listed)
            }
        }
    }

    pub fn only(self, neutral: &[&str]) -> Result<()> {
        if neutral.contains(&self.text().as_str()) {
            return Ok(());
        }
        let (name, text) = (self.name, quote(&self.text()));
        let message = format!("Sherwood does not support {name} = {text}. Leave it out.");
        Err(Error::new(Code::BadParameter, message))
    }
}
