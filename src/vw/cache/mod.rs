//! Parsed events in binary form.
//!
//! A cache is `MAGIC`, a version, and blocks. A block is its length, the length's complement, a
//! checksum and its bytes. Each checksum continues the one before, or the version less 1, so blocks
//! cannot be lost or swapped.
//!
//! The first block holds the options, and an empty one ends the file. Those numbers are
//! 32 bits, little-endian. Inside blocks, features are raw and all else is in postcard's encoding.

mod events;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use super::{LabelKind, ParseOptions};
pub(super) use read::CacheReader;
pub use write::CacheWriter;

pub(super) const MAGIC: &[u8] = b"\x89SWCACHE";
/// Version 2 is version 1 with [`ParseOptions::hashes_as_json`], and is written only for that.
const MAX_VERSION: u32 = 2;
const BLOCK_HEADER_BYTES: usize = 12;

/// The options that shaped the events.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Shape {
    label: LabelKind,
    multiline: bool,
    hash_seed: u32,
    hash_all: bool,
    chain_hash: bool,
    corrected: bool,
    keep_names: bool,
    #[serde(skip)]
    hashes_as_json: bool,
}

impl Shape {
    fn of(options: &ParseOptions) -> Self {
        let &ParseOptions {
            label,
            multiline,
            hash_seed,
            hash_all,
            chain_hash,
            corrected,
            keep_names,
            hashes_as_json,
            ..
        } = options;
        Self {
            label,
            multiline,
            hash_seed,
            hash_all,
            chain_hash,
            corrected,
            keep_names,
            hashes_as_json,
        }
    }

    fn options(self) -> ParseOptions {
        let Self {
            label,
            multiline,
            hash_seed,
            hash_all,
            chain_hash,
            corrected,
            keep_names,
            hashes_as_json,
        } = self;
        ParseOptions {
            label,
            multiline,
            hash_seed,
            hash_all,
            chain_hash,
            corrected,
            keep_names,
            hashes_as_json,
            ..ParseOptions::default()
        }
    }
}

fn checksum(previous: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(previous);
    hasher.update(bytes);
    hasher.finalize()
}
