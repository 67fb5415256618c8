//! What a column's name suggests. A name only lowers or raises the evidence that the data must give.

const KEYS: &[&str] = &["id", "uid", "uuid", "guid", "key", "index", "idx", "rownames", "rowid"];

/// Keys only where they are the whole name. pandas calls a saved index `Unnamed: 0`.
const COUNTERS: &[&str] = &["no", "nr", "obs", "record", "row", "serial", "unnamed"];

/// Things of which new ones keep coming.
const ENTITIES: &[&str] = &[
    "account",
    "animal",
    "author",
    "batch",
    "child",
    "client",
    "clinic",
    "company",
    "customer",
    "device",
    "doctor",
    "driver",
    "employee",
    "family",
    "farm",
    "firm",
    "hospital",
    "household",
    "individual",
    "item",
    "listing",
    "movie",
    "product",
    "sku",
    "machine",
    "member",
    "participant",
    "patient",
    "person",
    "player",
    "pupil",
    "respondent",
    "school",
    "seller",
    "session",
    "shop",
    "site",
    "speaker",
    "store",
    "student",
    "subject",
    "teacher",
    "user",
    "visitor",
];

/// Closed sets, whose members a model may count on meeting again.
const CATEGORIES: &[&str] = &[
    "brand",
    "category",
    "city",
    "color",
    "colour",
    "continent",
    "country",
    "county",
    "currency",
    "department",
    "district",
    "genre",
    "industry",
    "job",
    "kind",
    "language",
    "make",
    "manufacturer",
    "model",
    "nation",
    "nationality",
    "neighborhood",
    "neighbourhood",
    "occupation",
    "postcode",
    "province",
    "region",
    "sector",
    "segment",
    "species",
    "state",
    "type",
    "zip",
    "zipcode",
];

const TIMES: &[&str] = &[
    "created",
    "date",
    "datetime",
    "datum",
    "day",
    "dt",
    "epoch",
    "fecha",
    "month",
    "period",
    "quarter",
    "step",
    "t",
    "tick",
    "time",
    "timestamp",
    "ts",
    "wave",
    "week",
    "year",
    "yr",
];

/// What is measured or set, however regular its values are.
const QUANTITIES: &str = "age amount concentration depth distance dosage dose duration experience \
    height length level pressure price rank score size speed temp temperature weight width";

/// Dates that describe a row's subject, and do not say when the row was recorded.
const ORIGINS: &[&str] = &[
    "birth",
    "birthday",
    "birthdate",
    "birthyear",
    "birthyr",
    "blt",
    "born",
    "build",
    "built",
    "construction",
    "dob",
    "founded",
    "remod",
    "renovated",
    "yearbuilt",
    "yob",
];

/// The words of a name in lower case, parted at punctuation, digits and capitals.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || (follows_lower_case && letter.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|it| it.is_alphabetic()));
        follows_lower_case = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn mentions(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| list.contains(&word.as_str()))
}

/// The entity that the whole name stands for: `customer_id` does, and `customer_age` does not.
fn entity(name: &str) -> Option<&'static str> {
    let is_filler = |word: &String| {
        KEYS.contains(&word.as_str()) || ["name", "no", "nr", "number", "code"].contains(&&**word)
    };
    let last = words(name).into_iter().rfind(|word| !is_filler(word))?;
    ENTITIES.iter().copied().find(|&it| it == last || last.strip_suffix("id") == Some(it))
}

/// `id`, `orderId` or `row_key`, but not `price_index`, which is a measurement.
pub fn suggests_key(name: &str) -> bool {
    match &words(name)[..] {
        [_, .., last] if last == "index" => name.to_lowercase().starts_with("row"),
        [only] if COUNTERS.contains(&only.as_str()) => true,
        [first, _] if ["row", "record", "serial"].contains(&first.as_str()) => {
            mentions(name, &["no", "nr", "num", "number"]) || mentions(name, KEYS)
        }
        _ => mentions(name, KEYS),
    }
}

pub fn suggests_entity(name: &str) -> bool {
    (entity(name).is_some() || suggests_key(name)) && !suggests_category(name)
}

pub fn suggests_category(name: &str) -> bool {
    let is_one_of_many = suggests_key(name) && mentions(name, &["job", "model"]);
    mentions(name, CATEGORIES) && entity(name).is_none() && !is_one_of_many
}

/// `hospital_id` or `id`, of which even a few values are entities. `method_id` may be a category.
pub fn names_an_entity(name: &str) -> bool {
    entity(name).is_some() || matches!(&words(name)[..], [only] if only.ends_with("id"))
}

/// `dose` or `rank_2023`, but not `price_date` or `level_id`.
pub fn suggests_quantity(name: &str) -> bool {
    words(name).last().is_some_and(|last| QUANTITIES.split_whitespace().any(|it| it == last))
}

/// How fine a part of a year a column counts, from 0 for quarters to 3 for hours.
pub fn part_of_year(name: &str) -> Option<usize> {
    let parts: [&[&str]; 4] =
        [&["quarter", "qtr"], &["month", "mo", "mnth", "week"], &["day"], &["hour", "hr"]];
    let last = words(name).pop().filter(|_| !mentions(name, &["per", "of"]))?;
    parts.iter().position(|it| it.contains(&last.as_str()))
}

/// `day`, `sale_year` or `week_no`, but not `hours_per_week` or `day_of_week`.
pub fn suggests_time(name: &str) -> bool {
    let is_rate_or_part = mentions(name, &["per", "of"]) && !mentions(name, &["date"]);
    mentions(name, TIMES) && !is_rate_or_part && !suggests_origin(name)
}

pub fn suggests_origin(name: &str) -> bool {
    mentions(name, ORIGINS)
}

/// What to call a column's groups in a sentence: "customers", or `values of "c3"`.
pub fn plural_noun(name: &str) -> String {
    match entity(name) {
        _ if name == "qid" || name.starts_with("query") => "queries".to_owned(),
        Some("child") => "children".to_owned(),
        Some("person") => "people".to_owned(),
        Some(noun) if noun.ends_with('y') => format!("{}ies", &noun[..noun.len() - 1]),
        Some(noun) if noun.ends_with("ch") => format!("{noun}es"),
        Some(noun) => format!("{noun}s"),
        None => format!("values of {}", crate::base::error::quote(name)),
    }
}
