//! The decoder that tables and logs share.

use proptest::prelude::*;
use sherwood::base::text::{Decoder, FAULT};

use crate::support::seeded;

fn decode(bytes: &[u8], chunk: usize) -> String {
    let (mut decoder, mut text) = (Decoder::default(), String::new());
    bytes.chunks(chunk).for_each(|chunk| _ = decoder.decode(chunk, false, &mut text));
    decoder.decode(&[], true, &mut text);
    text
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_comes_back_from_each_encoding(text in "[^\r]{0,40}", chunk in 1..9usize) {
        let marked = format!("\u{feff}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &little, &big] {
            prop_assert_eq!(&decode(bytes, chunk), &text);
        }
    }

    #[test]
    fn faults_are_where_the_standard_library_finds_them(
        bytes in prop::collection::vec(prop_oneof![0x61..0x63u8, 0x80..0xbbu8, 0xc0..0xf6u8], 0..24),
        chunk in 1..9usize,
    ) {
        let expected = String::from_utf8_lossy(&bytes).replace('\u{fffd}', &FAULT.to_string());
        prop_assert_eq!(decode(&bytes, chunk), expected);
    }
}

#[test]
fn line_ends_and_half_characters() {
    for chunk in 1..5 {
        assert_eq!(decode(b"a\r\nb\rc\r\r\nd\r\re", chunk), "a\nb\nc\nd\n\ne");
        assert_eq!(decode(b"\xff\xfea\0\x00\xd8b\0c", chunk), "a\0b\0");
    }
}
