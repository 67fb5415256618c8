//! Bytes to text, for tables and logs alike. The package turns other encodings into UTF-8 first.

/// Stands for bytes that are no text, so that a reader can tell which line they spoil.
pub const FAULT: char = '\0';

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    /// With the way to read a code unit.
    Utf16(fn([u8; 2]) -> u16),
}

/// Takes UTF-8, or UTF-16 with a byte-order mark, in chunks of any size.
#[derive(Default)]
pub struct Decoder {
    /// Unknown until the place of a byte-order mark has come.
    encoding: Option<Encoding>,
    /// The start of a character that the last chunk cut short.
    pending: Vec<u8>,
    line_ends: LineEnds,
    first_fault: Option<usize>,
}

impl Decoder {
    pub fn is_utf16(&self) -> bool {
        matches!(self.encoding, Some(Encoding::Utf16(_)))
    }

    /// Adds a chunk to `text`, with `\n` for every line end. Gives where in `text` its first
    /// [`FAULT`] is, if it wrote one.
    #[inline(never)]
    pub fn decode(&mut self, chunk: &[u8], is_last: bool, text: &mut String) -> Option<usize> {
        let mut joined = std::mem::take(&mut self.pending);
        let mut bytes = chunk;
        if !joined.is_empty() {
            joined.extend(chunk);
            bytes = &joined;
        }
        if self.encoding.is_none() && (bytes.len() >= 3 || is_last) {
            (self.encoding, bytes) = match bytes {
                [0xff, 0xfe, rest @ ..] => (Some(Encoding::Utf16(u16::from_le_bytes)), rest),
                [0xfe, 0xff, rest @ ..] => (Some(Encoding::Utf16(u16::from_be_bytes)), rest),
                [0xef, 0xbb, 0xbf, rest @ ..] | rest => (Some(Encoding::Utf8), rest),
            };
        }
        let rest = match self.encoding {
            None => bytes,
            Some(Encoding::Utf8) => self.read_utf8(bytes, text),
            Some(Encoding::Utf16(unit)) => self.read_utf16(bytes, unit, text),
        };
        match is_last && !rest.is_empty() {
            true => self.fault(text),
            false => self.pending = rest.to_vec(),
        }
        self.first_fault.take()
    }

    /// Both readers give the bytes at the end that may yet become a character.
    fn read_utf8<'a>(&mut self, mut bytes: &'a [u8], text: &mut String) -> &'a [u8] {
        loop {
            let error = match std::str::from_utf8(bytes) {
                Ok(valid) => {
                    self.line_ends.copy(valid, text);
                    return &[];
                }
                Err(error) => error,
            };
            let (valid, rest) = bytes.split_at(error.valid_up_to());
            self.line_ends.copy(std::str::from_utf8(valid).unwrap_or_default(), text);
            let Some(length) = error.error_len() else { return rest };
            self.fault(text);
            bytes = &rest[length..];
        }
    }

    fn read_utf16<'a>(
        &mut self,
        bytes: &'a [u8],
        unit: fn([u8; 2]) -> u16,
        text: &mut String,
    ) -> &'a [u8] {
        let mut pairs = bytes.as_chunks().0;
        if let [whole @ .., last] = pairs
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            pairs = whole;
        }
        let mut valid = String::new();
        for letter in char::decode_utf16(pairs.iter().copied().map(unit)) {
            valid.extend(letter.as_ref());
            if letter.is_err() {
                self.line_ends.copy(&std::mem::take(&mut valid), text);
                self.fault(text);
            }
        }
        self.line_ends.copy(&valid, text);
        &bytes[2 * pairs.len()..]
    }

    fn fault(&mut self, text: &mut String) {
        self.line_ends.copy(FAULT.encode_utf8(&mut [0]), text);
        self.first_fault.get_or_insert(text.len() - 1);
    }
}

/// Any run of `\r` before `\n` is one line end, and so is each other `\r`.
#[derive(Default)]
pub struct LineEnds {
    returns: usize,
}

impl LineEnds {
    pub fn copy(&mut self, mut from: &str, to: &mut String) {
        while !from.is_empty() {
            let end = memchr::memchr(b'\r', from.as_bytes()).unwrap_or(from.len());
            if end == 0 {
                self.returns += 1;
                from = &from[1..];
                continue;
            }
            let returns = std::mem::take(&mut self.returns);
            if !from.starts_with('\n') {
                to.extend(std::iter::repeat_n('\n', returns));
            }
            to.push_str(&from[..end]);
            from = &from[end..];
        }
    }
}

/// Fewer than eight bytes, the first one lowest. Loads that overlap cover any length without a loop.
#[inline(always)]
pub(crate) fn short_word(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    match (bytes.first_chunk(), bytes.last_chunk()) {
        _ if length == 0 => 0,
        (Some(&low), Some(&high)) => {
            u64::from(u32::from_le_bytes(low))
                | u64::from(u32::from_le_bytes(high)) << (8 * (length - 4))
        }
        _ => [0, length / 2, length - 1]
            .into_iter()
            .fold(0, |word, at| word | u64::from(bytes[at]) << (8 * at)),
    }
}

/// Unicode's compatibility decomposition, NFKD.
pub fn decompose(text: &str) -> std::borrow::Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    // A JavaScript host has the tables, which would add much to every download.
    #[cfg(target_arch = "wasm32")]
    let decomposed = String::from(js_sys::JsString::from(text).normalize("NFKD"));
    #[cfg(not(target_arch = "wasm32"))]
    let decomposed = String::from_iter(unicode_normalization::UnicodeNormalization::nfkd(text));
    decomposed.into()
}
