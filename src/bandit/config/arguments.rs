//! VW's option string, as a list of long names and values.

use crate::base::error::{Code, Error, Result, closest, quote};

/// Options with a value, and those without, that belong to a model and are saved with it.
const MODEL_VALUES: &str = "bit_precision learning_rate power_t initial_t l1 l2 loss_function link \
    min_prediction max_prediction quadratic cubic interactions ignore keep ngram skips hash \
    hash_seed random_seed csoaa cb cb_explore cb_type clip_p epsilon first lambda bag cover psi \
    gamma_scale gamma_exponent mellowness cb_min_cost cb_max_cost csoaa_ldf";
const MODEL_FLAGS: &str = "sgd adaptive normalized invariant noconstant chain_hash cb_adf \
    cb_explore_adf cb_force_legacy eval rank_all softmax greedify nounif squarecb regcb regcbopt \
    first_only cb_sample csoaa_rank";
/// Those that concern only one run.
const RUN_VALUES: &str = "passes holdout_period early_terminate decay_learning_rate progress";
const RUN_FLAGS: &str = "testonly holdout_off json dsjson";
/// Those that ask for what happens anyway.
const IDLE_FLAGS: &str = "quiet cache kill_cache save_resume strict_parse no_stdin";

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments(Vec<(&'static str, Option<String>)>);

fn find(lists: &[&'static str], name: &str) -> Option<&'static str> {
    lists.iter().flat_map(|list| list.split_ascii_whitespace()).find(|&known| known == name)
}

impl Arguments {
    pub fn parse(text: &str) -> Result<Self> {
        let mut arguments = Self::default();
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
            if let Some(name) = find(&[MODEL_VALUES, RUN_VALUES], name) {
                let value = attached.map(str::to_owned).or_else(|| words.next());
                let value = value.filter(|value| !value.starts_with("--"));
                arguments.set(name, value.ok_or_else(|| bad(format!("{word} needs a value.")))?);
            } else if let (Some(name), None) = (find(&[MODEL_FLAGS, RUN_FLAGS], name), attached) {
                arguments.flag(name);
            } else if find(&[IDLE_FLAGS], name).is_none() || attached.is_some() {
                return Err(unknown(&word));
            }
        }
        Ok(arguments)
    }

    /// Adds a value. Where an option takes only one, the last counts.
    pub fn set(&mut self, name: &'static str, value: impl ToString) {
        self.0.push((name, Some(value.to_string())));
    }

    pub fn flag(&mut self, name: &'static str) {
        if !self.has(name) {
            self.0.push((name, None));
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(given, _)| *given != name);
    }

    /// Lets `later` replace the options that it names. Interactions add up: weights rest on them.
    pub fn overlay(&mut self, later: Arguments) {
        self.0.retain(|given| match given.0 {
            "quadratic" | "cubic" | "interactions" => !later.0.contains(given),
            name => !later.has(name),
        });
        self.0.extend(later.0);
    }

    /// Drops what concerns only one run.
    pub fn keep_model_options(&mut self) {
        self.0.retain(|(name, _)| find(&[RUN_VALUES, RUN_FLAGS], name).is_none());
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| *given == name)
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(given, _)| *given == name).filter_map(|(_, v)| v.as_deref())
    }

    pub(crate) fn read<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let refuse = |text| bad(format!("--{name} must be {expected}, not {}.", quote(text)));
        self.values(name).last().map(|text| read(text).ok_or_else(|| refuse(text))).transpose()
    }

    pub(crate) fn number(&self, name: &str, least: f32, most: f32) -> Result<Option<f32>> {
        let expected = match (least > f32::MIN, most < f32::MAX) {
            (true, true) => format!("a number from {least} to {most}"),
            (true, false) => format!("a number from {least} up"),
            _ => "a finite number".to_owned(),
        };
        let read =
            |text: &str| fast_float2::parse(text).ok().filter(|x| (least..=most).contains(x));
        self.read(name, &expected, read)
    }

    pub(crate) fn whole(&self, name: &str, least: u64, most: u64) -> Result<Option<u64>> {
        let read = |text: &str| text.parse().ok().filter(|x| (least..=most).contains(x));
        self.read(name, &format!("a whole number from {least} to {most}"), read)
    }

    pub(crate) fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        let read = |text: &str| choices.iter().find(|choice| choice.0 == text).map(|c| c.1);
        self.read(name, &names.join(" or "), read)
    }
}

impl std::fmt::Display for Arguments {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            write!(out, "{}--{name}", if index == 0 { "" } else { " " })?;
            // Only lists of namespaces can hold such bytes, and there VW reads the escapes.
            let bytes = value.iter().flat_map(|value| value.bytes());
            out.write_str(if value.is_some() { " " } else { "" })?;
            for byte in bytes {
                match byte {
                    b'!'..=b'~' if byte != b'"' && byte != b'\'' => {
                        write!(out, "{}", byte as char)?
                    }
                    _ => write!(out, "\\x{byte:02x}")?,
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn bad(message: impl Into<String>) -> Error {
    Error::new(Code::BadParameter, message)
}

fn unknown(word: &str) -> Error {
    let known = [MODEL_VALUES, MODEL_FLAGS, RUN_VALUES, RUN_FLAGS, IDLE_FLAGS];
    let names = known.iter().flat_map(|list| list.split_ascii_whitespace());
    let name = word.split('=').next().unwrap_or(word);
    let advice = match FILE_OPTIONS.iter().find(|(names, _)| find(&[names], name).is_some()) {
        Some((_, advice)) => format!(" {advice}"),
        None if name.len() < 6 => String::new(),
        None => {
            closest(name, names).map_or(String::new(), |name| format!(" Did you mean --{name}?"))
        }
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
    open.map_or(Ok(words), |mark| Err(bad(format!("The options have an unclosed {mark}."))))
}
