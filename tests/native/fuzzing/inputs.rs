//! Harnesses for tables, logs and caches. The first bytes of an input choose the options.

use sherwood::Result;
use sherwood::table::{Table, TableReader, Values, write_line};
use sherwood::vw::LabelKind::*;
use sherwood::vw::{
    Batch, CacheWriter, Event, Format, LogReader, ParseOptions, WarningCounter, parse_event, sniff,
    sniff_event,
};

const TABLE_OPTIONS: [&str; 8] = [
    "{}",
    r#"{"format": "libsvm"}"#,
    r#"{"header": false, "decimal": ","}"#,
    r#"{"header": true, "delimiter": " ", "missing": ["1", -9]}"#,
    r#"{"skipLines": 1}"#,
    r#"{"dateOrder": "mdy", "types": {"a": "date"}}"#,
    r#"{"format": "tsv", "types": {"a": "number", "b": "category"}}"#,
    r#"{"dateOrder": "ymd"}"#,
];

pub fn table(input: &[u8]) -> bool {
    let [choice, file @ ..] = input else { return false };
    let options = TABLE_OPTIONS[usize::from(*choice) % TABLE_OPTIONS.len()];
    let read = || -> Result<Table> {
        let mut reader =
            TableReader::new(sherwood::base::options::Options::from_json(options).unwrap())?;
        file.chunks(61).try_for_each(|chunk| reader.push(chunk))?;
        reader.finish()
    };
    read().map(|table| assert_sound(&table)).is_ok()
}

pub fn assert_sound(table: &Table) {
    assert!(table.rows() > 0);
    for (index, column) in table.columns().iter().enumerate() {
        assert_eq!((column.len(), table.position(&column.name)), (table.rows(), Some(index)));
        match &column.values {
            Values::Numbers(numbers) | Values::Sparse { numbers, .. } => {
                assert!(!numbers.iter().any(|it| it.is_infinite()))
            }
            Values::Labels { levels, .. } => assert!(levels.is_sorted_by(|one, next| one < next)),
        }
    }
    let shown: Vec<_> = table.columns().iter().take(8).collect();
    (0..table.rows()).for_each(|row| write_line(&mut String::new(), &shown, &[], Some(row)));
    assert!(shown.iter().all(|column| column.summary(4).missing == column.missing()));
}

pub fn parse_options(kind: u8, flags: u8) -> ParseOptions {
    let kinds = [Simple, Multiclass, CostSensitive, Bandit, Evaluation, Bandit];
    let (kind, flag) = (usize::from(kind) % kinds.len(), |bit: u8| flags >> bit & 1 == 1);
    ParseOptions {
        label: kinds[kind],
        multiline: kind == 5,
        skip_bad: flag(0),
        rules: flag(1).into(),
        chain_hash: flag(2),
        hash_all: flag(3),
        keep_names: flag(4),
        strict_probabilities: flag(5),
        ..ParseOptions::default()
    }
}

pub fn read_log(log: &[u8], chunk_bytes: usize, options: &ParseOptions) -> Result<Vec<Event>> {
    let (mut reader, mut batch) = (LogReader::new(options.clone()), Batch::default());
    let mut events = Vec::new();
    for chunk in log.chunks(chunk_bytes).chain([&[][..]]) {
        reader.read(chunk, chunk.is_empty(), &mut batch)?;
        events.extend(batch.events().cloned());
    }
    Ok(events)
}

pub fn cache_of(events: &[Event], options: &ParseOptions) -> Vec<u8> {
    let mut writer = CacheWriter::new(options);
    events.iter().for_each(|event| writer.push(event));
    writer.finish()
}

pub fn vw_text(input: &[u8]) -> bool {
    log(input, [Some(Format::Text), None])
}

pub fn vw_json(input: &[u8]) -> bool {
    log(input, [Some(Format::Json), Some(Format::Dsjson)])
}

fn log(input: &[u8], formats: [Option<Format>; 2]) -> bool {
    let [kind, flags, log @ ..] = input else { return false };
    let format = formats[usize::from(flags >> 7)];
    let options = ParseOptions { format, ..parse_options(*kind, *flags) };
    let text = String::from_utf8_lossy(log);
    let _ = (sniff(log), sniff_event(&text, format));
    let _ = parse_event(&text, &options, &mut Event::default(), &mut WarningCounter::default());
    let Ok(events) = read_log(log, 61, &options) else { return false };
    assert_finite(&events);
    assert_eq!(read_log(&cache_of(&events, &options), 1 << 20, &options).unwrap(), events);
    true
}

fn assert_finite(events: &[Event]) {
    let groups = events.iter().flat_map(Event::examples).flat_map(|example| example.groups());
    assert!(groups.flat_map(|group| &group.features).all(|feature| feature.value.is_finite()));
}

pub fn cache(input: &[u8]) -> bool {
    let [kind, flags, cache @ ..] = input else { return false };
    let (cache, options) = (reseal_blocks(cache), parse_options(*kind, *flags));
    let _ = sniff(&cache);
    read_log(&cache, 61, &options).map(|events| assert_finite(&events)).is_ok()
}

/// Corrects each block's header, so that a mutation reaches the code behind the checksums.
fn reseal_blocks(cache: &[u8]) -> Vec<u8> {
    let (mut sealed, mut at, mut checksum) = (cache.to_vec(), 12, crc32fast::Hasher::new());
    while let Some((header, rest)) =
        sealed.get_mut(at..).and_then(|rest| rest.split_first_chunk_mut::<12>())
    {
        let length = u32::from_le_bytes(*header.first_chunk().unwrap());
        let Some(block) = rest.get(..length as usize) else { break };
        checksum.update(block);
        let words = [length, !length, checksum.clone().finalize()];
        header.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        at += header.len() + block.len();
    }
    sealed
}
