use super::events::{put, put_event};
use super::{BLOCK_HEADER_BYTES, Header, MAGIC};
use crate::base::checksum::crc32;
use crate::vw::{Event, ParseOptions};

/// A block ends with the event that takes it past this size.
const BLOCK_BYTES: usize = 1 << 16;

pub struct CacheWriter {
    header: Header,
    bytes: Vec<u8>,
    block: Vec<u8>,
    checksum: u32,
}

impl CacheWriter {
    /// `options` are those with which the events are parsed.
    pub fn new(options: &ParseOptions) -> Self {
        let version = 1 + u32::from(options.hashes_as_json);
        let bytes = [MAGIC, &version.to_le_bytes()].concat();
        let mut writer =
            Self { header: Header::of(options), bytes, block: Vec::new(), checksum: version - 1 };
        put(&mut writer.block, &writer.header);
        writer.end_block();
        writer
    }

    pub fn push(&mut self, event: &Event) {
        put_event(&mut self.block, event, self.header);
        if self.block.len() >= BLOCK_BYTES {
            self.end_block();
        }
    }

    /// The size in bytes, if it were finished now.
    #[expect(clippy::len_without_is_empty, reason = "there is always a header")]
    pub fn len(&self) -> usize {
        let blocks = if self.block.is_empty() { 1 } else { 2 };
        self.bytes.len() + self.block.len() + blocks * BLOCK_HEADER_BYTES
    }

    pub fn finish(mut self) -> Vec<u8> {
        if !self.block.is_empty() {
            self.end_block();
        }
        self.end_block();
        self.bytes
    }

    fn end_block(&mut self) {
        let length = self.block.len() as u32;
        self.checksum = crc32(self.checksum, &self.block);
        self.bytes.extend([length, !length, self.checksum].map(u32::to_le_bytes).as_flattened());
        self.bytes.append(&mut self.block);
    }
}
