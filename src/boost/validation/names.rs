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
    "date",
    "datetime",
    "day",
    "epoch",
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
    mentions(name, CATEGORIES)
}

/// `day`, `sale_year` or `week_no`, but not `hours_per_week` or `day_of_week`.
pub fn suggests_time(name: &str) -> bool {
    mentions(name, TIMES) && !mentions(name, &["per", "of"]) && !suggests_origin(name)
}

pub fn suggests_origin(name: &str) -> bool {
    mentions(name, ORIGINS)
}

/// What to call a column's groups in a sentence: "customers", or `values of "c3"`.
pub fn plural_noun(name: &str) -> String {
    match entity(name) {
        Some("child") => "children".to_owned(),
        Some("person") => "people".to_owned(),
        Some(noun) if noun.ends_with('y') => format!("{}ies", &noun[..noun.len() - 1]),
        Some(noun) if noun.ends_with("ch") => format!("{noun}es"),
        Some(noun) => format!("{noun}s"),
        None => format!("values of {}", crate::error::quote(name)),
    }
}
