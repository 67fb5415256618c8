//! The names of categories, with which XGBoost matches a data frame's to its codes.

use serde::{Deserialize, Serialize};

use super::damaged;
use crate::base::compact::SortShort;
use crate::base::error::Result;
use crate::model::{Encoding, Feature};

/// The first release known to count a name's length in bytes, whatever the kind of data frame.
const COUNTS_BYTES_FROM: [u32; 3] = [3, 4, 0];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CategoryNames {
    pub enc: Vec<Names>,
    feature_segments: Vec<usize>,
    sorted_idx: Vec<usize>,
}

/// One feature's: whole numbers of some `type`, or else text as signed bytes.
#[derive(Default, Serialize, Deserialize)]
pub struct Names {
    #[serde(skip_serializing_if = "Option::is_none")]
    offsets: Option<Vec<usize>>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    number_type: Option<i64>,
    values: Vec<i64>,
}

impl CategoryNames {
    pub fn of(features: &[Feature]) -> Self {
        let mut names = Self::default();
        if features.iter().all(|feature| feature.categories().is_none()) {
            return names;
        }
        names.feature_segments.push(0);
        for feature in features {
            let levels = feature.categories().unwrap_or_default();
            let (mut offsets, mut values) =
                (Vec::from_iter((!levels.is_empty()).then_some(0)), Vec::new());
            for level in levels {
                values.extend(level.bytes().map(|byte| i64::from(byte.cast_signed())));
                offsets.push(values.len());
            }
            names.enc.push(Names { offsets: Some(offsets), number_type: None, values });
            let mut order: Vec<usize> = (0..levels.len()).collect();
            order.sort_short_by_key(|&code| &levels[code]);
            names.sorted_idx.extend(order);
            names.feature_segments.push(names.sorted_idx.len());
        }
        names
    }

    /// How to read a categorical feature of a file that this release of XGBoost wrote.
    pub fn encoding(&self, feature: usize, release: [u32; 3]) -> Result<Encoding> {
        let Some(Names { offsets, values, number_type }) =
            self.enc.get(feature).filter(|it| it.is_used())
        else {
            return Ok(Encoding::Codes);
        };
        let Some(offsets) = offsets else {
            // XGBoost stores unsigned numbers as the signed ones of the same bits.
            let name = |&value: &i64| match number_type {
                Some(10) => (value as u8).to_string(),
                Some(12) => (value as u16).to_string(),
                Some(14) => (value as u32).to_string(),
                Some(16) => (value as u64).to_string(),
                _ => value.to_string(),
            };
            return Ok(Encoding::Levels(values.iter().map(name).collect()));
        };
        let bytes: Vec<u8> = values.iter().map(|&value| value as u8).collect();
        // Earlier releases cut such names short, in a way that cannot be told from whole ones.
        if !bytes.is_ascii() && release < COUNTS_BYTES_FROM {
            return Ok(Encoding::Codes);
        }
        let name = |ends: &[usize]| String::from_utf8(bytes.get(ends[0]..ends[1])?.to_vec()).ok();
        let names = offsets.is_sorted().then(|| offsets.windows(2).map(name).collect()).flatten();
        names.map(Encoding::Levels).ok_or_else(|| {
            damaged(format_args!("the category names of feature {feature} are no text"))
        })
    }
}

impl Names {
    pub fn is_used(&self) -> bool {
        !self.values.is_empty() || self.offsets.as_ref().is_some_and(|offsets| offsets.len() > 1)
    }
}
