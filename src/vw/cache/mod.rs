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

use super::{LabelKind, ParseOptions, Rules};
pub(super) use read::CacheReader;
pub use write::CacheWriter;

pub(super) const MAGIC: &[u8] = b"\x89SWCACHE";
/// Version 2 is version 1 with [`ParseOptions::hashes_as_json`], and is written only for that.
const MAX_VERSION: u32 = 2;
const BLOCK_HEADER_BYTES: usize = 12;

/// The options with which the events were parsed.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Header {
    label: LabelKind,
    multiline: bool,
    hash_seed: u32,
    hash_all: bool,
    chain_hash: bool,
    rules: Rules,
    keep_names: bool,
    #[serde(skip)]
    hashes_as_json: bool,
}

impl Header {
    fn of(options: &ParseOptions) -> Self {
        Self {
            label: options.label,
            multiline: options.multiline,
            hash_seed: options.hash_seed,
            hash_all: options.hash_all,
            chain_hash: options.chain_hash,
            rules: options.rules,
            keep_names: options.keep_names,
            hashes_as_json: options.hashes_as_json,
        }
    }

    fn options(self) -> ParseOptions {
        ParseOptions {
            label: self.label,
            multiline: self.multiline,
            hash_seed: self.hash_seed,
            hash_all: self.hash_all,
            chain_hash: self.chain_hash,
            rules: self.rules,
            keep_names: self.keep_names,
            hashes_as_json: self.hashes_as_json,
            ..ParseOptions::default()
        }
    }
}
