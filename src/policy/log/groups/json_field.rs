//! A field of a JSON log that is no feature, such as `_user`, or one beside DSJSON's context.

use std::collections::BTreeMap;

use serde_json::Value;

use super::levels::Levels;
use crate::base::task::Pace;
use crate::base::text::Decoder;
use crate::policy::log::Source;
use crate::policy::log::from_events::CHUNK_BYTES;
use crate::table::MISSING_CODE;

/// Each decision's value at a path such as `meta.user`. A line that is not JSON has none.
pub async fn read_field(source: &Source, path: &str, pace: &Pace) -> Levels {
    let (mut decoder, mut text, mut line) = (Decoder::default(), String::new(), 0);
    let (mut known, mut codes) = (BTreeMap::new(), Vec::with_capacity(source.lines.len()));
    let count = source.bytes.len().div_ceil(CHUNK_BYTES);
    for (index, chunk) in source.bytes.chunks(CHUNK_BYTES).enumerate() {
        let (start, is_last) = (text.len(), index + 1 == count);
        decoder.decode(chunk, is_last, &mut text);
        let whole_lines = text[start..].rfind('\n').map_or(0, |end| start + end + 1);
        let end = if is_last { text.len() } else { whole_lines };
        for json in text[..end].split_terminator('\n') {
            line += 1;
            if source.lines.get(codes.len()) == Some(&line) {
                let next = known.len() as u32;
                let code = value_at(json, path).map(|it| *known.entry(it).or_insert(next));
                codes.push(code.unwrap_or(MISSING_CODE));
            }
        }
        text.drain(..end);
        pace.pause(0, 1).await;
    }
    codes.resize(source.lines.len(), MISSING_CODE);
    Levels::of_codes(codes)
}

fn value_at(json: &str, path: &str) -> Option<String> {
    let root: Value = serde_json::from_str(&json[json.find('{')?..]).ok()?;
    let within = |object: &Value| {
        let nested = || path.split('.').try_fold(object, |object, key| object.get(key));
        match object.get(path).or_else(nested)? {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    };
    // DSJSON has its context under `c`, and an app's event under `U`.
    let contexts = [root.get("c"), root.get("U"), root.pointer("/c/U")];
    std::iter::once(&root).chain(contexts.into_iter().flatten()).find_map(within)
}
