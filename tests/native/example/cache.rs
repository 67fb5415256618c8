use super::*;

const V1: &[u8] = include_bytes!("../../formats/cache-v1/events.cache");

#[test]
fn reads_version_1() {
    let log = read(V1, &multiline()).unwrap();
    let expected = include_str!("../../formats/cache-v1/expected.txt");
    assert_eq!(log.shown(), expected.lines().collect::<Vec<_>>());
    assert_eq!(
        log.events,
        read(include_str!("../../formats/cache-v1/log.txt"), &multiline()).unwrap().events
    );
    let sniffed = Sniffed { format: Format::Cache, label: Bandit, multiline: true, max_action: 0 };
    assert_eq!(sniff(V1), Ok(sniffed));
}

#[test]
fn keeps_every_kind_of_label_over_many_blocks() {
    for (kind, label) in [
        (Simple, "-1 2 0.5"),
        (Multiclass, "3 2"),
        (CostSensitive, "1:2 3"),
        (Bandit, "1 2:3:0.5"),
        (Evaluation, "1 2:3:0.5"),
    ] {
        let large = "x ".repeat(2000);
        let text =
            format!("{label} tag|a {large}\n") + &format!("{label} |a x:2\n| y\n").repeat(3000);
        let events = read(text, &single(kind)).unwrap().events;
        let cache = cache_of(&events, &single(kind));
        assert!(read_in_chunks(&cache, 10_000, &single(kind)).unwrap().events == events);
    }
}

#[test]
fn refuses_every_cut_and_every_flipped_bit() {
    for length in 1..V1.len() {
        assert_refused(&V1[..length], &skipping(multiline()), Code::BadCache, 0, "cut short");
    }
    for bit in 0..8 * V1.len() {
        let mut bytes = V1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let code = read(bytes, &multiline()).unwrap_err().code;
        // Without its first eight bytes it is not known to be a cache.
        assert!(code == Code::BadCache || bit < 64, "bit {bit}");
    }
    assert_refused(V1.repeat(2), &multiline(), Code::BadCache, 0, "after its end");
}

#[test]
fn refuses_other_options() {
    for (options, mention) in [
        (single(Simple), "bandit labels"),
        (single(Bandit), "lines"),
        (ParseOptions { hash_seed: 1, ..multiline() }, "--hash_seed"),
        (ParseOptions { hash_all: true, ..multiline() }, "--hash."),
        (ParseOptions { chain_hash: true, ..multiline() }, "--chain_hash"),
    ] {
        assert_refused(V1, &options, Code::BadCache, 0, mention);
    }
}

#[test]
fn warns_of_other_rules_and_of_missing_names() {
    let nameless = ParseOptions { rules: Rules::CORRECTED, ..ParseOptions::default() };
    let log = read(cache_of(&[parse("|a x", &nameless)], &nameless), &single(Simple)).unwrap();
    assert_eq!(log.shown(), ["a^#3378043016:1"]);
    assert_eq!(log.warned(), [("cache-rules", 0, 1), ("cache-without-names", 0, 1)]);
}
