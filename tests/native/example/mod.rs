//! Labels, logs and caches.

mod cache;
mod corpus;
mod diff;
mod json;
mod labels;
mod logs;
mod properties;
mod text;

use sherwood::base::string_enum::StringEnum;
use sherwood::vw::LabelKind::*;
use sherwood::vw::{LabelKind, *};
use sherwood::{Code, Result, Warning};

fn single(label: LabelKind) -> ParseOptions {
    ParseOptions { label, keep_names: true, ..ParseOptions::default() }
}

fn multiline() -> ParseOptions {
    ParseOptions { multiline: true, ..single(Bandit) }
}

fn skipping(options: ParseOptions) -> ParseOptions {
    ParseOptions { skip_bad: true, ..options }
}

#[derive(Debug, PartialEq)]
struct Log {
    events: Vec<Event>,
    warnings: Vec<Warning>,
    sample: Option<String>,
}

impl Log {
    /// Each kind of warning, with its first line and its count.
    fn warned(&self) -> Vec<(&str, usize, usize)> {
        let warnings = self.warnings.iter();
        warnings.map(|it| (it.code.name(), it.line.unwrap_or(0), it.count.unwrap())).collect()
    }

    fn shown(&self) -> Vec<String> {
        self.events.iter().map(show).collect()
    }
}

fn read_in_chunks(bytes: &[u8], size: usize, options: &ParseOptions) -> Result<Log> {
    let (mut reader, mut batch) = (LogReader::new(options.clone()), Batch::default());
    let mut events = Vec::new();
    for chunk in bytes.chunks(size).chain([&[][..]]) {
        reader.read(chunk, chunk.is_empty(), &mut batch)?;
        events.extend(batch.events().cloned());
    }
    Ok(Log {
        events,
        warnings: reader.warnings().to_vec(),
        sample: reader.sample().map(Into::into),
    })
}

fn read(bytes: impl AsRef<[u8]>, options: &ParseOptions) -> Result<Log> {
    read_in_chunks(bytes.as_ref(), 1 << 20, options)
}

fn parse(text: &str, options: &ParseOptions) -> Event {
    let mut event = Event::default();
    parse_event(text, options, &mut event, &mut WarningCounter::default()).unwrap();
    event
}

fn features(event: &Event) -> Vec<Feature> {
    let groups = event.examples().iter().flat_map(Example::groups);
    groups.flat_map(|group| group.features.clone()).collect()
}

/// `label 'tag namespace^name:value ...`, with ` / ` between lines.
fn show(event: &Event) -> String {
    let line = |example: &Example| {
        let mut words = vec![example.label.to_string()];
        words.extend((!example.tag.is_empty()).then(|| format!("'{}", example.tag)));
        for group in example.groups() {
            let named = group.names.iter().zip(&group.features);
            words
                .extend(named.map(|(it, feature)| {
                    format!("{}^{}:{}", it.namespace, it.name, feature.value)
                }));
        }
        words.join(" ").trim().to_owned()
    };
    event.examples().iter().map(line).collect::<Vec<_>>().join(" / ")
}

#[track_caller]
fn assert_refused(
    bytes: impl AsRef<[u8]>,
    options: &ParseOptions,
    code: Code,
    line: usize,
    mention: &str,
) {
    let error = read(bytes, options).unwrap_err();
    assert_eq!((error.code, error.line.unwrap_or(0)), (code, line), "{error}");
    assert!(error.message.contains(mention), "{error}");
}

fn cache_of(events: &[Event], options: &ParseOptions) -> Vec<u8> {
    let mut writer = CacheWriter::new(options);
    events.iter().for_each(|event| writer.push(event));
    let length = writer.len();
    let bytes = writer.finish();
    assert_eq!(bytes.len(), length);
    bytes
}
