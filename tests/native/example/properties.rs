//! Seeded properties, on sound logs with a few pieces of junk put in.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;

const EVENTS: [&str; 7] = [
    "1 2 tag|a:2 x:0.5 é:red | :3\n",
    "1:2:1.5 3 | x:nan\n",
    "shared |U u\n0:1:0.5 |A a\n|A b\n\n",
    "0:1:0.5 |A a\n|A b\n\n",
    "{\"_label\":1,\"a\":{\"x\":\"é\",\"b\":[1,{\"y\":2}]},\"_text\":\"p q\"}\n",
    "{\"u\":1,\"_multi\":[{\"_label\":\"0:1:1\",\"A\":{\"x\":1}},{}]}\n",
    "{\"_label_cost\":1,\"_labelIndex\":0,\"a\":[1],\"c\":{\"_multi\":[{\"x\":1}]},\"pdrop\":0.5}\n",
];

#[rustfmt::skip]
const JUNK: &[&[u8]] = &[
    b"\n", b"\n\n", b"\r", b"\r\n", b" ", b"\t", b"|", b":", b"'", b"\"", b"{", b"}", b"[", b"]", b",",
    b"-", b".", b"e", b"0", b"99999999999", b"e99", b"0x", b"inf", b"shared ", b"\"_multi\":[{}],",
    b"\0", b"\xff", b"\xc2\xa0", b"\xef\xbb\xbf", b"\xe2\x80\x83",
];

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn mutated_log(most_events: usize) -> impl Strategy<Value = (Vec<u8>, ParseOptions)> {
    let edits = vec((any::<Index>(), 0..3usize, select(JUNK)), 0..6);
    (select(&EVENTS[..]), 1..most_events, edits, any::<[bool; 4]>()).prop_map(
        |(event, count, edits, [skip_bad, corrected, chain_hash, is_suited])| {
            let mut bytes = event.repeat(count).into_bytes();
            let Sniffed { label, multiline, .. } = sniff(&bytes).unwrap();
            for (place, cut, junk) in edits {
                let start = place.index(bytes.len());
                bytes.splice(start..(start + cut).min(bytes.len()), junk.iter().copied());
            }
            let multiline = multiline == (is_suited || skip_bad);
            (
                bytes,
                ParseOptions {
                    multiline,
                    skip_bad,
                    rules: corrected.into(),
                    chain_hash,
                    ..single(label)
                },
            )
        },
    )
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn chunks_change_nothing((bytes, options) in mutated_log(5), size in 1..40usize) {
        prop_assert_eq!(read_in_chunks(&bytes, size, &options), read(&bytes, &options));
    }

    #[test]
    fn what_is_read_is_sound_and_survives_a_cache((bytes, options) in mutated_log(4)) {
        let text = String::from_utf8_lossy(&bytes);
        let _ = (sniff(&bytes), sniff_event(&text, None));
        let _ = parse_event(&text, &options, &mut Event::default(), &mut WarningCounter::default());
        if let Ok(Log { events, .. }) = read(&bytes, &options) {
            let is_sound = |feature: Feature| feature.value.is_finite() && feature.value != 0.0;
            prop_assert!(events.iter().flat_map(features).all(is_sound));
            let cache = cache_of(&events, &options);
            prop_assert_eq!(read_in_chunks(&cache, 7, &options).unwrap().events, events);
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn threads_change_nothing((bytes, options) in mutated_log(400)) {
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| read(&bytes, &options))
        };
        prop_assert_eq!(with(1), with(4));
    }
}
