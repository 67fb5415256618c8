//! Words with a meaning of their own: the ways to write missing, true and false.

use std::collections::BTreeSet;

use serde::Serialize;
use tsify::Tsify;

/// Case does not count, except in `lookalikes`. @internal
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MissingWords {
    anywhere: &'static [&'static str],
    among_numbers: &'static [&'static str],
    lookalikes: &'static [&'static str],
}

pub const MISSING_WORDS: MissingWords = MissingWords {
    anywhere: &MISSING,
    among_numbers: &MISSING_AMONG_NUMBERS,
    lookalikes: &LOOKALIKES,
};

const MISSING: [&str; 15] = [
    "",
    "?",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "#na",
    "<na>",
    "nan",
    "-nan",
    "null",
    "(null)",
    "#null!",
    "\\n",
    "undefined",
];

/// Sodium and a name, which differ from `NA` and `NaN` only in case.
const LOOKALIKES: [&str; 2] = ["Na", "Nan"];

/// These say "no value" beside numbers, but can be real answers beside other labels.
const MISSING_AMONG_NUMBERS: [&str; 11] =
    ["none", "nil", "missing", "na", "nan", ".", "..", "-", "--", "–", "—"];

/// ISO 3166's, with Kosovo's and those that the EU uses for Greece and the United Kingdom.
const COUNTRIES: &str = "\
    AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS \
    BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE \
    EG EH EL ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK \
    HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB \
    LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ \
    NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW \
    SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO \
    TR TT TV TW TZ UA UG UK UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW";

/// Continents and sales regions, which stand beside North America.
const REGIONS: &str = "AF AN AS EU OC SA APAC EMEA LATAM";

/// Whether there are several labels, and nearly all are codes of countries or regions.
pub(crate) fn are_region_codes(labels: &BTreeSet<&str>) -> bool {
    let known = || COUNTRIES.split(' ').chain(REGIONS.split(' '));
    let unknown = labels.iter().filter(|&&label| !known().any(|it| it == label)).count();
    labels.len() > 1 && 20 * unknown <= labels.len()
}

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether text means missing in any column, by default.
pub fn is_missing_word(text: &str) -> bool {
    let text = trim(text);
    is_among(&MISSING, text) && !LOOKALIKES.contains(&text)
}

/// Whether text means missing in a column of numbers, by default: also `None`, `-` and their kin.
pub fn is_missing_number(text: &str) -> bool {
    is_missing_word(text) || is_among(&MISSING_AMONG_NUMBERS, trim(text))
}

/// `true`, `false`, `yes` or `no`, in any case.
pub fn read_boolean(text: &str) -> Option<bool> {
    let text = trim(text);
    let is_true = is_among(&["true", "yes"], text);
    (is_true || is_among(&["false", "no"], text)).then_some(is_true)
}

/// Also `y`, `n`, `t` and `f`.
pub(crate) fn truth_of_word(text: &str) -> Option<bool> {
    let is_true = is_among(&["y", "t"], trim(text));
    (is_true || is_among(&["n", "f"], trim(text))).then_some(is_true).or_else(|| read_boolean(text))
}

/// What a cell of a yes-and-no column says: a word, its first letter, 1 or 0.
pub fn read_truth(text: &str) -> Option<bool> {
    match trim(text) {
        "1" | "1.0" => Some(true),
        "0" | "0.0" => Some(false),
        word => truth_of_word(word),
    }
}

/// [`str::trim`], without decoding characters in the usual case of no padding.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    let is_solid = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    let bytes = text.as_bytes();
    if is_solid(bytes.first()) && is_solid(bytes.last()) { text } else { text.trim() }
}
