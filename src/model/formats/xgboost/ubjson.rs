//! Between UBJSON and JSON text, so that one schema serves both.

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::damaged;
use super::tokens::EXTREME;
use crate::base::error::Result;

/// A model's document nests about ten deep.
const MAX_NESTING: usize = 32;

/// An object's first key begins with the type of its length.
pub fn is_ubjson(bytes: &[u8]) -> bool {
    matches!(bytes, [b'{', b'i' | b'U' | b'I' | b'l' | b'L', ..])
}

pub fn to_json(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut reader = Reader { rest: bytes, json: Vec::new() };
    match reader.byte().and_then(|marker| reader.value(marker, 0)) {
        Some(()) if reader.rest.is_empty() => Ok(reader.json),
        _ => {
            let at = bytes.len() - reader.rest.len();
            Err(damaged(format_args!("its UBJSON is cut short or malformed at byte {at}")))
        }
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    json: Vec<u8>,
}

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.rest.split_off(..N)?.try_into().ok()
    }

    fn byte(&mut self) -> Option<u8> {
        self.take().map(|[byte]| byte)
    }

    fn skip(&mut self, marker: u8) -> bool {
        self.rest.first() == Some(&marker) && self.byte().is_some()
    }

    fn integer(&mut self, marker: u8) -> Option<i64> {
        match marker {
            b'i' => self.take().map(|bytes| i8::from_be_bytes(bytes).into()),
            b'U' | b'C' => self.byte().map(i64::from),
            b'I' => self.take().map(|bytes| i16::from_be_bytes(bytes).into()),
            b'l' => self.take().map(|bytes| i32::from_be_bytes(bytes).into()),
            b'L' => self.take().map(i64::from_be_bytes),
            _ => None,
        }
    }

    /// Every item takes a byte, so no true length is more than what is left.
    fn length(&mut self) -> Option<usize> {
        let length = self.byte().and_then(|marker| self.integer(marker))?;
        usize::try_from(length).ok().filter(|&length| length <= self.rest.len())
    }

    fn string(&mut self) -> Option<()> {
        let length = self.length()?;
        let text = std::str::from_utf8(self.rest.split_off(..length)?).ok()?;
        serde_json::to_writer(&mut self.json, text).ok()
    }

    fn float(&mut self, value: f32) -> Option<()> {
        if value.is_finite() {
            return serde_json::to_writer(&mut self.json, &value).ok();
        }
        self.json.extend((value < 0.0 || value.is_nan()).then_some(b'-'));
        self.put(EXTREME)
    }

    fn put(&mut self, text: &str) -> Option<()> {
        self.json.extend_from_slice(text.as_bytes());
        Some(())
    }

    fn value(&mut self, marker: u8, depth: usize) -> Option<()> {
        match marker {
            b'[' | b'{' if depth < MAX_NESTING => self.container(marker, depth + 1),
            b'S' => self.string(),
            b'd' => self.take().and_then(|bytes| self.float(f32::from_be_bytes(bytes))),
            b'D' => self.take().and_then(|bytes| self.float(f64::from_be_bytes(bytes) as f32)),
            b'T' => self.put("1"),
            b'F' => self.put("0"),
            b'Z' => self.put("null"),
            _ => self
                .integer(marker)
                .and_then(|number| serde_json::to_writer(&mut self.json, &number).ok()),
        }
    }

    fn container(&mut self, opening: u8, depth: usize) -> Option<()> {
        let closing = if opening == b'[' { b']' } else { b'}' };
        // Items of a type that takes no bytes could fill the memory from a small file.
        let item_type = if self.skip(b'$') {
            Some(self.byte().filter(|it| b"iUIlLdDC".contains(it))?)
        } else {
            None
        };
        let count = if self.skip(b'#') { Some(self.length()?) } else { None };
        self.json.push(opening);
        for index in 0.. {
            if count.map_or_else(|| self.skip(closing), |count| index == count) {
                break;
            }
            self.json.extend((index > 0).then_some(b','));
            if opening == b'{' {
                self.string()?;
                self.json.push(b':');
            }
            let marker = item_type.or_else(|| self.byte())?;
            self.value(marker, depth)?;
        }
        self.json.push(closing);
        Some(())
    }
}

/// `json` is a model that we wrote.
pub fn from_json(json: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let writer = Writer { bytes: &mut bytes, item_type: None };
    writer.deserialize(&mut serde_json::Deserializer::from_slice(json)).expect("our JSON is valid");
    bytes
}

/// The types in which XGBoost packs a tree's arrays. It reads them by these types alone.
fn item_type(key: &str) -> Option<u8> {
    match key {
        "base_weights" | "loss_changes" | "split_conditions" | "sum_hessian" => Some(b'd'),
        "default_left" | "split_type" => Some(b'U'),
        "left_children" | "right_children" | "parents" | "split_indices" | "categories"
        | "categories_nodes" => Some(b'l'),
        "categories_segments" | "categories_sizes" => Some(b'L'),
        _ => None,
    }
}

struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    /// Set for a packed array and for its items, which then have no marker.
    item_type: Option<u8>,
}

fn write_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.push(b'L');
    bytes.extend((text.len() as u64).to_be_bytes());
    bytes.extend(text.bytes());
}

impl<'de> DeserializeSeed<'de> for Writer<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> std::result::Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Writer<'_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a part of a model")
    }

    fn visit_i64<E>(self, number: i64) -> std::result::Result<(), E> {
        let width = match self.item_type {
            Some(b'U') => 1,
            Some(b'l') => 4,
            _ => 8,
        };
        self.bytes.extend(self.item_type.is_none().then_some(b'L'));
        self.bytes.extend(&number.to_be_bytes()[8 - width..]);
        Ok(())
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> std::result::Result<(), E> {
        self.visit_i64(number.cast_signed())
    }

    fn visit_f64<E>(self, number: f64) -> std::result::Result<(), E> {
        self.bytes.extend(self.item_type.is_none().then_some(b'd'));
        self.bytes.extend((number as f32).to_be_bytes());
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> std::result::Result<(), E> {
        self.bytes.push(b'S');
        write_text(self.bytes, text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        let Self { bytes, item_type } = self;
        bytes.push(b'[');
        bytes.extend(item_type.into_iter().flat_map(|marker| [b'$', marker]));
        bytes.extend(b"#L\0\0\0\0\0\0\0\0");
        let (start, mut count) = (bytes.len(), 0u64);
        while items.next_element_seed(Writer { bytes, item_type })?.is_some() {
            count += 1;
        }
        bytes[start - 8..start].copy_from_slice(&count.to_be_bytes());
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        self.bytes.push(b'{');
        while let Some(key) = members.next_key::<String>()? {
            write_text(self.bytes, &key);
            members.next_value_seed(Writer { bytes: self.bytes, item_type: item_type(&key) })?;
        }
        self.bytes.push(b'}');
        Ok(())
    }
}
