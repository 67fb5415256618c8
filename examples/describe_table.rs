//! Prints the columns and values of a CSV file as Sherwood reads them.
//!
//! `cargo run --example describe_table -- FILE ['{"delimiter": ";"}'] [--summary]`

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::ExitCode;

use sherwood::base::options::Options;
use sherwood::table::{Column, CsvReader, ReadOptions, Values};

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
    let (flags, arguments): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--summary");
    let path = arguments.first().ok_or("Usage: describe_table FILE [OPTIONS_JSON] [--summary]")?;
    let options = ReadOptions::from_json(arguments.get(1).map_or("{}", |json| json))?;

    let mut reader = CsvReader::new(options)?;
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let chunk @ [_, ..] = file.fill_buf()? {
        let length = chunk.len();
        reader.push(chunk)?;
        file.consume(length);
    }
    let table = reader.finish()?;

    for warning in table.warnings() {
        eprintln!("Warning: {}", warning.message);
    }
    let mut out = std::io::stdout().lock();
    writeln!(out, "{} rows", table.rows())?;
    for column in table.columns() {
        writeln!(out, "{:?}: {:?}, {} missing", column.name, column.kind, column.missing())?;
    }
    for row in 0..if flags.is_empty() { table.rows() } else { 0 } {
        let cells: Vec<String> = table.columns().iter().map(|column| show(column, row)).collect();
        writeln!(out, "{}", cells.join(" "))?;
    }
    Ok(())
}

fn show(column: &Column, row: usize) -> String {
    match &column.values {
        _ if column.is_missing(row) => "-".to_owned(),
        Values::Numbers(_) | Values::Sparse { .. } => column.exact(row).to_string(),
        Values::Labels { codes, levels } => format!("{:?}", levels[codes[row] as usize]),
    }
}
