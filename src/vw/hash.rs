//! How names become hashes.

use super::{Feature, FeatureName, Group, ParseOptions};
use crate::base::text::short_word;

/// The group of the namespace that has no name.
pub(super) const DEFAULT_GROUP: u8 = b' ';

/// Each feature keeps a copy of its namespace's name, so a long one would multiply.
const MAX_NAMESPACE_BYTES: usize = 256;

/// MurmurHash3, x86, 32 bits. Most names are a few bytes, on which the `mur3` crate is slow.
#[inline]
pub fn murmur(bytes: &[u8], seed: u32) -> u32 {
    let scramble =
        |word: u32| word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
    let (words, tail) = bytes.as_chunks::<4>();
    let mut hash = seed;
    for &word in words {
        hash = (hash ^ scramble(u32::from_le_bytes(word))).rotate_left(13);
        hash = hash.wrapping_mul(5).wrapping_add(0xe654_6b64);
    }
    hash ^= scramble(short_word(tail) as u32) ^ bytes.len() as u32;
    hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    hash ^ hash >> 16
}

/// VW's hash of a name. One of only digits counts as its number, unless all are to be hashed.
#[inline(always)]
pub(super) fn hash_name(name: &[u8], seed: u32, hash_all: bool) -> u32 {
    let is_word = name.first() > Some(&b'9') && name.last() > Some(&b' ');
    if is_word || hash_all { murmur(name, seed) } else { hash_trimmed(name, seed) }
}

#[inline(never)]
fn hash_trimmed(mut name: &[u8], seed: u32) -> u32 {
    while let [0..=b' ', rest @ ..] | [rest @ .., 0..=b' '] = name {
        name = rest;
    }
    let number = name.iter().try_fold(0u32, |number, byte| {
        byte.is_ascii_digit().then(|| number.wrapping_mul(10).wrapping_add(u32::from(byte - b'0')))
    });
    number.map_or_else(|| murmur(name, seed), |number| number.wrapping_add(seed))
}

#[derive(Clone, Copy)]
pub(super) struct Namespace<'a> {
    pub name: &'a str,
    pub group: u8,
    pub hash: u32,
    hash_all: bool,
    keep_names: bool,
    as_written: bool,
}

impl<'a> Namespace<'a> {
    pub fn named(name: &'a str, options: &ParseOptions) -> Self {
        let &ParseOptions { hash_seed, hash_all, keep_names, as_written, .. } = options;
        let group = name.bytes().next().unwrap_or(0);
        let hash = hash_name(name.as_bytes(), hash_seed, hash_all);
        Self { name, group, hash, hash_all, keep_names, as_written }
    }

    pub fn default_of_text(options: &ParseOptions) -> Self {
        if options.hashes_as_json {
            return Self::default_of_json(options);
        }
        let hash = murmur(b"", options.hash_seed);
        Self { group: DEFAULT_GROUP, hash, ..Self::named("", options) }
    }

    /// VW hashes it as a space, so with a seed it differs from that of text.
    pub fn default_of_json(options: &ParseOptions) -> Self {
        if !options.rules.default_hash_by_format && !options.hashes_as_json {
            return Self::default_of_text(options);
        }
        Self { name: "", ..Self::named(" ", options) }
    }

    #[inline]
    pub fn hash_of(&self, name: &[u8]) -> u32 {
        hash_name(name, self.hash, self.hash_all)
    }

    #[inline]
    pub fn chained_hash_of(&self, name: &[u8], value: &[u8]) -> u32 {
        hash_name(value, self.hash_of(name), self.hash_all)
    }

    /// Adds a feature, unless its value is 0.
    #[inline]
    pub fn add(&self, group: &mut Group, hash: u32, value: f32, name: impl FnOnce() -> String) {
        if value != 0.0 || self.as_written {
            group.features.push(Feature { hash, value });
            if self.keep_names {
                self.add_name(group, name());
            }
        }
    }

    fn add_name(&self, group: &mut Group, name: String) {
        let namespace = self.name[..self.name.floor_char_boundary(MAX_NAMESPACE_BYTES)].to_owned();
        group.names.push(FeatureName { namespace, name });
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    #[test]
    fn murmur_agrees_with_the_library_at_every_length() {
        let bytes: Vec<u8> = (0..40_u8).map(|it| it.wrapping_mul(113)).collect();
        for (length, seed) in (0..=bytes.len()).zip([0, 1, u32::MAX].into_iter().cycle()) {
            let own = &bytes[..length];
            assert_eq!(super::murmur(own, seed), mur3::murmurhash3_x86_32(own, seed));
        }
    }
}
