use super::events::take_event;
use super::{BLOCK_HEADER_BYTES, Header, MAGIC, MAX_VERSION};
use crate::base::checksum::crc32;
use crate::base::error::{Code, Error, Result, WarningCode};
use crate::vw::{Batch, ParseOptions, Rules, WarningCounter};

#[derive(Default)]
pub(crate) struct CacheReader {
    pending: Vec<u8>,
    blocks: Blocks,
    header: Option<Header>,
    has_ended: bool,
}

impl CacheReader {
    /// The options with which a cache was made, from its first bytes.
    pub fn options_of(mut head: &[u8]) -> Result<ParseOptions> {
        let mut blocks = Blocks::default();
        let block = blocks.next(&mut head)?.ok_or_else(truncated)?;
        Ok(blocks.read_header(block)?.options())
    }

    pub fn read(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        options: &ParseOptions,
        batch: &mut Batch,
        warnings: &mut WarningCounter,
    ) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        let mut rest = &self.pending[..];
        while !self.has_ended
            && let Some(block) = self.blocks.next(&mut rest)?
        {
            match self.header {
                None => {
                    self.header =
                        Some(check_header(self.blocks.read_header(block)?, options, warnings)?)
                }
                Some(_) if block.is_empty() => self.has_ended = true,
                Some(header) => read_events(block, header, options, batch)?,
            }
        }
        self.pending.drain(..self.pending.len() - rest.len());
        match self.has_ended {
            true if !self.pending.is_empty() => Err(refuse("has more bytes after its end")),
            false if is_last => Err(truncated()),
            _ => Ok(()),
        }
    }
}

#[derive(Default)]
struct Blocks {
    /// 0 until it has been read.
    version: u32,
    checksum: u32,
}

impl Blocks {
    /// Takes a checked block off `bytes`, if they hold all of it.
    fn next<'a>(&mut self, bytes: &mut &'a [u8]) -> Result<Option<&'a [u8]>> {
        if self.version == 0 {
            let Some(start) = bytes.split_off(..MAGIC.len() + 4) else { return Ok(None) };
            let version = word(&start[MAGIC.len()..], 0);
            if !(1..=MAX_VERSION).contains(&version) {
                return Err(refuse(&format!(
                    "has version {version}, and this release reads up to {MAX_VERSION}"
                )));
            }
            (self.version, self.checksum) = (version, version - 1);
        }
        let Some((header, rest)) = bytes.split_at_checked(BLOCK_HEADER_BYTES) else {
            return Ok(None);
        };
        let length = word(header, 0);
        if word(header, 1) != !length {
            return Err(corrupt());
        }
        let Some((block, rest)) = rest.split_at_checked(length as usize) else { return Ok(None) };
        self.checksum = crc32(self.checksum, block);
        if self.checksum != word(header, 2) {
            return Err(corrupt());
        }
        *bytes = rest;
        Ok(Some(block))
    }

    fn read_header(&self, block: &[u8]) -> Result<Header> {
        let header = postcard::from_bytes(block).map_err(|_| corrupt())?;
        Ok(Header { hashes_as_json: self.version == 2, ..header })
    }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

fn check_header(
    made: Header,
    options: &ParseOptions,
    warnings: &mut WarningCounter,
) -> Result<Header> {
    if made.label != options.label {
        let (theirs, ours) = (made.label, options.label);
        return Err(refuse(&format!(
            "holds {theirs} labels, and this learner reads {ours} labels"
        )));
    }
    let differences = [
        (made.multiline != options.multiline, "number of lines to an event"),
        (made.hash_seed != options.hash_seed, "--hash_seed"),
        (made.hash_all != options.hash_all, "--hash"),
        (made.chain_hash != options.chain_hash, "setting of --chain_hash"),
        (
            made.hashes_as_json != options.hashes_as_json,
            "hashing of the default namespace, which a learner takes from its first log",
        ),
    ];
    if let Some((_, option)) = differences.into_iter().find(|&(differs, _)| differs) {
        return Err(refuse(&format!("was made with another {option}")));
    }
    if made.rules != options.rules {
        let rules = if made.rules == Rules::VW { "Vowpal Wabbit's" } else { "the corrected" };
        let message =
            || format!("The cache's numbers were read by {rules} rules, unlike this learner's.");
        warnings.add(WarningCode::CacheRules, 0, message);
    }
    if options.keep_names && !made.keep_names {
        let message = || "The cache was made without names, so features go by their hashes.".into();
        warnings.add(WarningCode::CacheWithoutNames, 0, message);
    }
    Ok(made)
}

fn read_events(
    mut block: &[u8],
    header: Header,
    options: &ParseOptions,
    batch: &mut Batch,
) -> Result<()> {
    while !block.is_empty() {
        let slot = &mut batch.extend(1)[0];
        let start = block;
        take_event(&mut block, header, options.keep_names, &mut slot.event).ok_or_else(corrupt)?;
        // The size is only known now, so an event that was too small for its slot is read again.
        slot.fit(start.len() - block.len());
        if slot.event.examples().is_empty() {
            take_event(&mut &*start, header, options.keep_names, &mut slot.event);
        }
        slot.is_kept = true;
    }
    Ok(())
}

fn truncated() -> Error {
    refuse("is cut short")
}

fn corrupt() -> Error {
    refuse("is corrupt")
}

fn refuse(fault: &str) -> Error {
    Error::new(Code::BadCache, format!("The cache {fault}. Make it again from the log."))
}
