//! Reading and printing settings as VW's option string.

use super::keys::{MODEL_KEYS, RUN_KEYS};
use super::settings::{Key, Kind, Settings};
use crate::bandit::explore::Explorer;
use crate::base::error::{Code, Error, Result, closest, quote};
use crate::base::options::bad_parameter;
use crate::base::string_enum::StringEnum;

/// Flags that ask for what happens anyway.
const IGNORED_FLAGS: [&str; 6] =
    ["quiet", "cache", "kill_cache", "save_resume", "strict_parse", "no_stdin"];

const SHORT_NAMES: [(&str, &str); 7] = [
    ("-b", "bit_precision"),
    ("-l", "learning_rate"),
    ("-q", "quadratic"),
    ("-t", "testonly"),
    ("-c", "cache"),
    ("-k", "kill_cache"),
    ("-P", "progress"),
];

/// VW's options for files, and what takes their place.
const FILE_OPTIONS: [(&str, &str); 6] = [
    ("-d --data", "Pass the data as the source."),
    ("-f --final_regressor", "Call save('vw') on the learner."),
    ("-i --initial_regressor", "Load the model, and pass it as `from`."),
    ("-p --predictions", "Pass predictions: true."),
    ("--cache_file", "Pass cache: true. Later passes need no file."),
    ("-a --audit --invert_hash --readable_model", "Call audit or weights on the learner."),
];

pub(super) fn all_keys() -> impl Iterator<Item = &'static Key> {
    let explorers = Explorer::ALL.iter().flat_map(|name| name.definition().keys());
    MODEL_KEYS.iter().copied().chain(explorers).chain(RUN_KEYS.iter().copied())
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self> {
        let mut settings = Self::default();
        let mut words = split_words(text)?.into_iter();
        while let Some(word) = words.next() {
            let (name, attached) = match word.strip_prefix("--") {
                Some(long) => long.split_once('=').map_or((long, None), |(n, v)| (n, Some(v))),
                None => SHORT_NAMES
                    .iter()
                    .find_map(|(short, name)| Some((*name, word.strip_prefix(short)?)))
                    .map(|(name, rest)| (name, (!rest.is_empty()).then_some(rest)))
                    .ok_or_else(|| unknown(&word))?,
            };
            match (all_keys().find(|key| key.name == name), attached) {
                (Some(key @ Key { kind: Kind::Flag, .. }), None) => settings.flag(key),
                (None, None) if IGNORED_FLAGS.contains(&name) => {}
                (Some(Key { kind: Kind::Flag, .. }) | None, _) => return Err(unknown(&word)),
                (Some(key), _) => {
                    let value = attached.map(str::to_owned).or_else(|| words.next());
                    let value = value.filter(|value| !value.starts_with("--"));
                    settings.push(
                        key,
                        &value.ok_or_else(|| bad_parameter(format!("{word} needs a value.")))?,
                    );
                }
            }
        }
        Ok(settings)
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, setting) in self.list.iter().enumerate() {
            write!(out, "{}--{}", if index == 0 { "" } else { " " }, setting.key.name)?;
            out.write_str(if matches!(setting.key.kind, Kind::Flag) { "" } else { " " })?;
            for byte in setting.spelling.bytes() {
                match byte {
                    b'!'..=b'~' if byte != b'"' && byte != b'\'' => {
                        write!(out, "{}", byte as char)?
                    }
                    // Only lists of namespaces can hold such bytes, and there VW reads the escapes.
                    _ => write!(out, "\\x{byte:02x}")?,
                }
            }
        }
        Ok(())
    }
}

fn unknown(word: &str) -> Error {
    let names = all_keys().map(|key| key.name).chain(IGNORED_FLAGS);
    let name = word.split('=').next().unwrap_or(word);
    let advice =
        match FILE_OPTIONS.iter().find(|(names, _)| names.split(' ').any(|it| it == name)) {
            Some((_, advice)) => format!(" {advice}"),
            None if name.len() < 6 => String::new(),
            None => closest(name, names)
                .map_or(String::new(), |name| format!(" Did you mean --{name}?")),
        };
    let message = format!("Sherwood does not support the option {}.{advice}", quote(word));
    Error::new(Code::UnknownParameter, message)
}

/// Splits at white space, except inside quotes.
fn split_words(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    for letter in text.chars() {
        match (open, letter) {
            (None, '"' | '\'') => open = Some(letter),
            (Some(mark), _) if mark == letter => open = None,
            (None, _) if letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    open.map_or(Ok(words), |mark| {
        Err(bad_parameter(format!("The options have an unclosed {mark}.")))
    })
}
