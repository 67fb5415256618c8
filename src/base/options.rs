//! Reading a user's options. [`options!`] declares a call's options once, and that gives their
//! struct, their checks and their TypeScript.

use serde_json::{Map, Value};

use super::error::{Code, Error, Result, closest, quote};
use super::math::parse_float;
use super::string_enum::StringEnum;

/// Declares a struct of options.
///
/// ```text
/// options! {
///     /// Doc comments go to TypeScript too.
///     pub struct RowsOptions("rows") {
///         ..control: Cancellable,                               // another struct's options
///         max_rows (n_rows): Option<usize> = |it| it.whole(1, 100),   // `maxRows`, or `n_rows`
///         #[serde(skip)] share: Option<Share>,                  // no option: only Rust sets it
///     }
/// }
/// ```
///
/// The string names the call in messages. An option that is absent or null keeps its type's default.
macro_rules! options {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $options:ident($call:literal) {
            $(..$part:ident: $part_type:ty,)*
            $(
                $(#[$field_meta:meta])*
                $field:ident $(($($alias:ident),+))?: $type:ty $(= $read:expr)?,
            )*
        }
    ) => {
        #[derive(Clone, Debug, Default, tsify::Tsify)]
        $(#[$meta])*
        #[doc = " @options"]
        #[serde(rename_all = "camelCase")]
        $visibility struct $options {
            $(#[serde(flatten)] pub $part: $part_type,)*
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::base::options::Options for $options {
            const CALL: &str = $call;

            fn read(
                &mut self,
                reader: &mut $crate::base::options::Reader,
            ) -> $crate::base::error::Result<()> {
                $($crate::base::options::Options::read(&mut self.$part, reader)?;)*
                $(
                    let _names = concat!(stringify!($field) $($(, " ", stringify!($alias))+)?);
                    $(if let Some(given) = reader.take(_names)? {
                        self.$field = given.with($read)?.into();
                    })?
                )*
                Ok(())
            }
        }

        $($($crate::base::typescript! {
            "export interface ", stringify!($options), " {\n",
            $(
                "    /** The same as `@{", stringify!($field), "}`. */\n    ", stringify!($alias),
                "?: ", stringify!($options), "['@{", stringify!($field), "}'];\n",
            )+
            "}"
        })?)*
    };
}
pub(crate) use options;

options! {
    /// The option that every long call takes.
    pub struct Cancellable("this call") {
        /// Aborting rejects the call with the signal's reason, and keeps the workspace.
        #[tsify(type = "AbortSignal")]
        signal: () = Given::ignore,
    }
}

pub trait Options: Default {
    /// What messages say that the options belong to.
    const CALL: &str;

    fn read(&mut self, reader: &mut Reader) -> Result<()>;

    fn from_json(json: &str) -> Result<Self> {
        Self::from_value(&parse_json(json)?)
    }

    fn from_value(value: &Value) -> Result<Self> {
        let (mut options, mut reader) = (Self::default(), Reader::new(Self::CALL, value)?);
        options.read(&mut reader)?;
        reader.refuse_unknown().map(|()| options)
    }
}

pub fn bad_parameter(message: impl Into<String>) -> Error {
    Error::new(Code::BadParameter, message)
}

/// Reads an argument that names a variant.
pub fn choose<E: StringEnum>(argument: &str, name: &str) -> Result<E> {
    Given { name: argument, value: &name.into(), may_be_text: false }.choice()
}

pub fn parse_json(json: &str) -> Result<Value> {
    serde_json::from_slice(json.as_bytes())
        .map_err(|error| bad_parameter(format!("The options cannot be read: {error}.")))
}

/// A user's options, and the names that have been looked for among them.
pub struct Reader<'a> {
    call: &'static str,
    given: &'a Map<String, Value>,
    known: Vec<String>,
    /// XGBoost and VW take `"0.1"` for 0.1, so options that are pasted from them may do so.
    pub takes_numbers_as_text: bool,
}

impl<'a> Reader<'a> {
    fn new(call: &'static str, value: &'a Value) -> Result<Self> {
        let refuse = || bad_parameter(format!("The options of {call} must be an object."));
        let given = value.as_object().ok_or_else(refuse)?;
        Ok(Self { call, given, known: Vec::new(), takes_numbers_as_text: false })
    }

    /// Finds one option. `names` are its field's name and its other spellings, between spaces.
    pub fn take(&mut self, names: &str) -> Result<Option<Given<'a>>> {
        let (field, aliases) = names.split_once(' ').unwrap_or((names, ""));
        self.take_spelt(&format!("{} {aliases}", camel_case(field)))
    }

    /// The same for names that users write as they stand. Null, like Python's `None`, is no value.
    pub fn take_spelt(&mut self, names: &str) -> Result<Option<Given<'a>>> {
        let mut found: Option<Given> = None;
        for name in names.split_ascii_whitespace() {
            self.known.push(name.to_owned());
            match (self.given.get_key_value(name), found) {
                (None | Some((_, Value::Null)), _) => {}
                (Some((_, value)), Some(other)) if value != other.value => {
                    return Err(bad_parameter(format!(
                        "{} and {name} are one option, given two values. Keep one of them.",
                        other.name
                    )));
                }
                (Some((name, value)), _) => {
                    found = Some(Given { name, value, may_be_text: self.takes_numbers_as_text })
                }
            }
        }
        Ok(found)
    }

    fn refuse_unknown(&self) -> Result<()> {
        let Some(name) = self.given.keys().find(|name| !self.known.contains(name)) else {
            return Ok(());
        };
        // Among spellings that are equally close, suggest the one in the style that was typed.
        let known = self.known.iter().map(String::as_str);
        let alike = known.clone().filter(|it| it.contains('_') == name.contains('_'));
        let advice = match closest(name, alike.chain(known)) {
            Some(close) => format!("Did you mean {}?", quote(close)),
            None if self.known.len() <= 20 => format!("It takes {}.", self.known.join(", ")),
            None => "The API reference lists them.".to_owned(),
        };
        let message = format!("{} is not an option of {}. {advice}", quote(name), self.call);
        Err(Error::new(Code::UnknownParameter, message))
    }
}

fn camel_case(name: &str) -> String {
    let (mut camel, mut starts_word) = (String::new(), false);
    for letter in name.chars() {
        if letter != '_' {
            camel.push(if starts_word { letter.to_ascii_uppercase() } else { letter });
        }
        starts_word = letter == '_';
    }
    camel
}

/// One option's value as the user gave it, and the ways to read it.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub name: &'a str,
    pub value: &'a Value,
    may_be_text: bool,
}

impl<'a> Given<'a> {
    /// Lets a closure in [`options!`] go without a type on its argument.
    pub fn with<T>(self, read: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        read(self)
    }

    /// For an option that the package handles, such as a callback.
    pub fn ignore(self) -> Result<()> {
        Ok(())
    }

    /// Any value, as a message would show it.
    pub fn text(self) -> String {
        match (self.value.as_str(), self.value.as_f64()) {
            (Some(text), _) => text.to_owned(),
            (_, Some(number)) if number.abs() < 1e15 => number.to_string(),
            _ => serde_json::to_string(self.value).unwrap_or_default(),
        }
    }

    pub fn refuse(self, expected: &str) -> Error {
        bad_parameter(format!("{} must be {expected}, not {}.", self.name, quote(&self.text())))
    }

    pub fn flag(self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.refuse("true or false"))
    }

    pub fn string(self, expected: &str) -> Result<String> {
        self.value.as_str().map(str::to_owned).ok_or_else(|| self.refuse(expected))
    }

    pub fn column(self) -> Result<String> {
        self.string("a column's name")
    }

    pub fn strings(self, expected: &str) -> Result<Vec<String>> {
        self.items(expected)?.into_iter().map(|it| it.string(expected)).collect()
    }

    pub fn columns(self) -> Result<Vec<String>> {
        self.strings("an array of column names")
    }

    pub fn choice<E: StringEnum>(self) -> Result<E> {
        self.value.as_str().and_then(E::from_name).ok_or_else(|| self.refuse_choice(E::NAMES))
    }

    pub fn refuse_choice(self, names: &[&str]) -> Error {
        match names {
            [first, second] => self.refuse(&format!("'{first}' or '{second}'")),
            _ => self.refuse(&format!("one of {}", names.join(", "))),
        }
    }

    /// One that a 32-bit float can hold, as the learners do.
    pub fn number(self, expected: &str, allowed: impl Fn(f64) -> bool) -> Result<f64> {
        self.finite().filter(|&number| allowed(number)).ok_or_else(|| self.refuse(expected))
    }

    fn finite(self) -> Option<f64> {
        let spelt = || parse_float(self.value.as_str().filter(|_| self.may_be_text)?);
        self.value.as_f64().or_else(spelt).filter(|&number| (number as f32).is_finite())
    }

    pub fn non_negative(self) -> Result<f64> {
        self.number("a number from 0 up", |number| number >= 0.0)
    }

    pub fn positive(self) -> Result<f64> {
        self.number("a number above 0", |number| number > 0.0)
    }

    pub fn share(self) -> Result<f64> {
        self.number("a share above 0 and at most 1", |number| number > 0.0 && number <= 1.0)
    }

    pub fn whole(self, min: usize, max: usize) -> Result<usize> {
        let fits = |x: f64| x.fract() == 0.0 && (min as f64..=max as f64).contains(&x);
        Ok(self.number(&format!("a whole number from {min} to {max}"), fits)? as usize)
    }

    pub fn count(self, of: &str) -> Result<usize> {
        self.whole(0, u32::MAX as usize)
            .map_err(|_| self.refuse(&format!("a whole number of {of}")))
    }

    pub fn seed(self) -> Result<i64> {
        Ok(self
            .number("a whole number", |x| x.fract() == 0.0 && x.abs() < 9_007_199_254_740_992.0)?
            as i64)
    }

    /// An array's items.
    pub fn items(self, expected: &str) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.refuse(expected))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// An object's values, each read by `read`.
    pub fn by_name<T, Found: Default + Extend<(String, T)>>(
        self,
        expected: &str,
        read: impl Fn(Self) -> Result<T>,
    ) -> Result<Found> {
        let members = self.value.as_object().ok_or_else(|| self.refuse(expected))?.iter();
        let mut found = Found::default();
        for (name, value) in members {
            found.extend([(name.clone(), read(Self { value, ..self })?)]);
        }
        Ok(found)
    }
}
