//! Prints the events of a VW text, JSON or DSJSON log, or of a cache, as Sherwood reads them.
//!
//! `cargo run --example describe_log -- FILE [--summary] [--skip-bad] [--chain-hash] [--cache=OUT]`

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::process::ExitCode;

use sherwood::vw::{Batch, CacheWriter, Event, LogReader, ParseOptions, sniff};

const CHUNK_BYTES: u64 = 1 << 20;

fn main() -> ExitCode {
    match describe() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn describe() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has = |name: &str| flags.iter().any(|flag| flag == name);
    let usage = "Usage: describe_log FILE [--summary] [--skip-bad] [--chain-hash] [--cache=OUT]";
    let file = File::open(paths.first().ok_or(usage)?)?;
    let mut chunk = Vec::new();
    (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;

    let found = sniff(&chunk)?;
    let options = ParseOptions {
        label: found.label,
        multiline: found.multiline,
        chain_hash: has("--chain-hash"),
        skip_bad: has("--skip-bad"),
        keep_names: !has("--summary"),
        ..ParseOptions::default()
    };
    let cache_path = flags.iter().find_map(|flag| flag.strip_prefix("--cache="));
    let mut cache = cache_path.map(|path| (path, CacheWriter::new(&options)));
    let (mut reader, mut batch, mut count) = (LogReader::new(options), Batch::default(), 0);
    let mut out = BufWriter::new(std::io::stdout().lock());
    loop {
        reader.read(&chunk, chunk.is_empty(), &mut batch)?;
        for event in batch.events() {
            count += 1;
            if let Some((_, writer)) = &mut cache {
                writer.push(event);
            }
            if !has("--summary") {
                show(event, &mut out)?;
            }
        }
        if chunk.is_empty() {
            break;
        }
        chunk.clear();
        (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
    }

    writeln!(out, "{count} events, {found:?}")?;
    for warning in reader.warnings().to_vec() {
        eprintln!("Warning ({} times): {}", warning.count.unwrap_or(1), warning.message);
    }
    if let Some((path, writer)) = cache {
        std::fs::write(path, writer.finish())?;
    }
    Ok(out.flush()?)
}

fn show(event: &Event, out: &mut impl Write) -> std::io::Result<()> {
    for example in event.examples() {
        write!(out, "[{}] {:?}", example.label, example.tag)?;
        for group in example.groups() {
            for (feature, name) in group.features.iter().zip(&group.names) {
                write!(
                    out,
                    " {}^{}#{}:{}",
                    name.namespace, name.name, feature.hash, feature.value
                )?;
            }
        }
        writeln!(out)?;
    }
    writeln!(out)
}
