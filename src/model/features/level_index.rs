//! Finding the level that a cell stands for, however it is spelt.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::base::compact::SortShort;
use crate::table::{is_missing_word, label_key, read_boolean, read_number, read_truth};

/// Codes by a key; `None` where two levels have the same.
type Codes<Key> = BTreeMap<Key, Option<usize>>;

/// Most cells are spelt as their level is, so the other ways are prepared when first needed.
pub struct LevelIndex {
    levels: Vec<String>,
    is_case_sensitive: bool,
    /// The codes in the order of their levels' code points.
    sorted_codes: Vec<usize>,
    /// Without case, and with it.
    by_key: [OnceLock<Codes<String>>; 2],
    by_number: OnceLock<Codes<u64>>,
    yes_no: OnceLock<YesNo>,
}

/// The levels that say no and yes.
struct YesNo {
    codes: [Option<usize>; 2],
    /// Whether letters and digits may stand for them too, as `F` and 0 elsewhere may not.
    takes_any: bool,
}

impl LevelIndex {
    pub fn new(levels: Vec<String>, is_case_sensitive: bool) -> Self {
        let mut sorted_codes: Vec<usize> = (0..levels.len()).collect();
        sorted_codes.sort_short_by_key(|&code| &levels[code]);
        let (by_key, by_number, yes_no) = Default::default();
        Self { levels, is_case_sensitive, sorted_codes, by_key, by_number, yes_no }
    }

    pub fn exactly(&self, text: &str) -> Option<usize> {
        let at = self.sorted_codes.binary_search_by(|&code| self.levels[code].as_str().cmp(text));
        at.ok().map(|at| self.sorted_codes[at])
    }

    /// For text that is no level as it stands.
    pub fn loosely(&self, text: &str) -> Option<usize> {
        let by_key = |with_case: bool| {
            let index = || self.index(|level| Some(label_key(level, with_case)));
            *self.by_key[usize::from(with_case)]
                .get_or_init(index)
                .get(&label_key(text, with_case))?
        };
        by_key(true)
            .or_else(|| (!self.is_case_sensitive).then(|| by_key(false))?)
            .or_else(|| self.by_number(plain_number(text)?)?)
            .or_else(|| self.by_truth(text))
            // `NA` is a gap, and no spelling of sodium.
            .filter(|&code| !is_missing_word(text) || is_missing_word(&self.levels[code]))
    }

    /// `None` if no level has this value, and `Some(None)` if several do.
    pub fn by_number(&self, number: f64) -> Option<Option<usize>> {
        let key = |number: f64| (number + 0.0).to_bits();
        let index = || self.index(|level| read_number(level).map(key));
        self.by_number.get_or_init(index).get(&key(number)).copied()
    }

    fn by_truth(&self, text: &str) -> Option<usize> {
        let truth = read_truth(text)?;
        let YesNo { codes, takes_any } = self.yes_no.get_or_init(|| YesNo::of(&self.levels));
        codes[usize::from(truth)].filter(|_| *takes_any || read_boolean(text).is_some())
    }

    fn index<Key: Ord>(&self, key: impl Fn(&str) -> Option<Key>) -> Codes<Key> {
        let mut codes = Codes::new();
        for (code, key) in
            self.levels.iter().enumerate().filter_map(|(at, it)| Some((at, key(it)?)))
        {
            codes.entry(key).and_modify(|code| *code = None).or_insert(Some(code));
        }
        codes
    }
}

impl YesNo {
    fn of(levels: &[String]) -> Self {
        let find = |read: fn(&str) -> Option<bool>| {
            [false, true].map(|truth| levels.iter().position(|level| read(level) == Some(truth)))
        };
        let (words, any) = (find(read_boolean), find(read_truth));
        let is_pair = |codes: [Option<usize>; 2]| codes.iter().all(Option::is_some);
        if levels.len() == 2 && is_pair(any) {
            return Self { codes: any, takes_any: true };
        }
        // Beside other countries, `NO` is Norway. Beside other numbers, 1 is a number.
        let has_words = is_pair(words) || levels.len() == 1;
        let takes_any = has_words && levels.iter().all(|level| read_number(level).is_none());
        Self { codes: if has_words { words } else { [None; 2] }, takes_any }
    }
}

/// `2.5` and `2.00` may stand for `2.50` and `2`. But `2.50` and `007` are labels as they are.
fn plain_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let bare = text.strip_suffix(".00").or(text.strip_suffix(".0")).unwrap_or(text);
    read_number(bare).filter(|number| number.to_string() == bare)
}
