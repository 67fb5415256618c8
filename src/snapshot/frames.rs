//! A snapshot is a magic, a version and frames. A frame is a length, that many bytes of postcard,
//! and the CRC-32 of every frame's postcard so far, which also finds frames that are out of order.

use super::Part;
use crate::base::checksum::crc32;
use crate::base::error::{Code, Error, Result};

const MAGIC: &[u8] = b"sherwood workspace\0";
/// Version 2 added parts for a log's users and for exact columns. A file of version 1 is one without such parts.
/// Version 3 is taken: `snapshot-files.ts` makes it by adding files, and removes them before reading.
const VERSION: u8 = 2;

pub fn opening() -> Vec<u8> {
    [MAGIC, &[VERSION]].concat()
}

pub fn damaged(problem: impl std::fmt::Display) -> Error {
    let message = format!("This is not a valid workspace file: {problem}. Nothing was changed.");
    Error::new(Code::BadSnapshot, message)
}

pub fn frame(part: &Part, checksum: &mut u32) -> Vec<u8> {
    let mut bytes = postcard::to_extend(part, vec![0; 4]).expect("parts have postcard forms");
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    *checksum = crc32(*checksum, &bytes[4..]);
    bytes.extend(checksum.to_le_bytes());
    bytes
}

#[derive(Default)]
pub struct Frames {
    waiting: Vec<u8>,
    /// How much of `waiting` has been handed out.
    used: usize,
    /// Where `waiting` starts in the file.
    offset: u64,
    checksum: u32,
}

impl Frames {
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.waiting.drain(..self.used);
        self.offset += std::mem::take(&mut self.used) as u64;
        self.waiting.extend_from_slice(bytes);
        if self.offset > 0 {
            return Ok(());
        }
        if !self.waiting.iter().zip(MAGIC).all(|(found, wanted)| found == wanted) {
            return Err(damaged("it does not begin as one"));
        }
        match self.waiting.get(MAGIC.len()) {
            Some(1..=VERSION) => self.used = MAGIC.len() + 1,
            Some(version) => {
                let message = format!(
                    "This workspace has format version {version}. Upgrade sherwood-ml to open it."
                );
                return Err(Error::new(Code::BadSnapshot, message));
            }
            None => {}
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.used == self.waiting.len()
    }

    /// The next part, if all of it has come.
    pub fn pop(&mut self) -> Result<Option<Part<'static>>> {
        let start = self.offset + self.used as u64;
        let whole = self.waiting[self.used..].split_first_chunk().and_then(|(length, rest)| {
            let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some((body, u32::from_le_bytes(*rest.first_chunk()?)))
        });
        let Some((body, sum)) = whole.filter(|_| start > 0) else { return Ok(None) };
        self.checksum = crc32(self.checksum, body);
        if self.checksum != sum {
            return Err(damaged(format!("the checksum of the part at byte {start} is wrong")));
        }
        self.used += body.len() + 8;
        postcard::from_bytes(body).map(Some).map_err(damaged)
    }
}
