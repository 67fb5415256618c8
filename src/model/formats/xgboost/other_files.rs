//! Naming a file that is no model of ours, and the way to get one from it.

use super::{damaged, unsupported};
use crate::base::error::Error;

fn mentions(bytes: &[u8], word: &str) -> bool {
    bytes.windows(word.len()).take(1 << 16).any(|it| it == word.as_bytes())
}

pub fn name_library(bytes: &[u8]) -> Option<Error> {
    let is_pickle = matches!(bytes, [0x80, 2..=5, ..]) || bytes.starts_with(b"ccopy_reg");
    // zlib, bzip2, xz, LZMA and LZ4.
    let is_packed = matches!(
        bytes,
        [0x78, 1 | 0x5e | 0x9c | 0xda, ..]
            | [b'B', b'Z', b'h', ..]
            | [0xfd, b'7', ..]
            | [0x5d, 0, ..]
            | [4, 0x22, 0x4d, ..]
    );
    if bytes.starts_with(b"CBM1")
        || mentions(bytes, if is_pickle { "catboost" } else { "\"features_info\"" })
    {
        return Some(unsupported(
            "CatBoost's format. Train on the same table with ws.train, or score it in Python: \
             catboost.CatBoost().load_model(\"model.cbm\").predict(rows)",
        ));
    }
    let ending = if mentions(bytes, "lightgbm") { "txt" } else { "json" };
    (is_pickle || is_packed).then(|| {
        damaged(format_args!(
            "it looks like a Python pickle or a joblib file. If it holds a model of XGBoost or LightGBM, \
             save that in Python: m = joblib.load(\"model.pkl\"); getattr(m, \"booster_\", m).save_model(\"model.{ending}\")"
        ))
    })
}

pub fn name_form(start: &[u8]) -> Error {
    let kind = match start {
        [b'[', ..] | [b'b', b'o', b'o', b's', b't', b'e', b'r', ..] => {
            "it looks like a dump, which lacks the intercept"
        }
        _ => "it is neither JSON nor UBJSON, nor LightGBM's text",
    };
    damaged(format_args!("{kind}. In XGBoost, use save_model with a name ending in .json or .ubj"))
}
