//! The frame of our own small files: a magic, a version, the state in postcard, and a CRC-32.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checksum::crc32;
use super::error::{Code, Error, Result};

pub struct Envelope {
    pub magic: &'static [u8],
    pub version: u8,
    /// What messages call the file.
    pub noun: &'static str,
}

impl Envelope {
    pub fn seal(&self, state: &impl Serialize) -> Vec<u8> {
        let mut bytes = postcard::to_extend(state, [self.magic, &[self.version]].concat())
            .expect("the state has a postcard form");
        bytes.extend(crc32(0, &bytes).to_le_bytes());
        bytes
    }

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        if !bytes.starts_with(self.magic) {
            return Err(self.damaged("it does not begin as one"));
        }
        let checked =
            bytes.split_last_chunk().filter(|(body, sum)| crc32(0, body).to_le_bytes() == **sum);
        let body = checked.and_then(|(body, _)| body.get(self.magic.len()..)?.split_first());
        let (&version, body) =
            body.ok_or_else(|| self.damaged("it is cut short or corrupt, as its checksum shows"))?;
        if version != self.version {
            let noun = self.noun;
            let message = format!(
                "This {noun} has format version {version}. Upgrade sherwood-ml to load it."
            );
            return Err(Error::new(Code::UnsupportedModel, message));
        }
        postcard::from_bytes(body).map_err(|error| self.damaged(error))
    }

    /// The version that a file claims, which `open` has yet to check.
    pub fn version_of(&self, bytes: &[u8]) -> Option<u8> {
        bytes.get(self.magic.len()).copied()
    }

    pub fn damaged(&self, problem: impl std::fmt::Display) -> Error {
        Error::new(Code::BadModel, format!("This is not a valid {} file: {problem}.", self.noun))
    }
}
