//! What a column's name says of its being an experiment's users. It only sets how much the data
//! must show.

use crate::boost::validation::names::{
    plural_noun, suggests_category, suggests_entity, suggests_time,
};

/// Those to whom an experiment gives an action, in the plural.
const PEOPLE: &[&str] = &[
    "accounts",
    "clients",
    "customers",
    "households",
    "individuals",
    "members",
    "participants",
    "patients",
    "people",
    "players",
    "pupils",
    "respondents",
    "students",
    "subjects",
    "users",
    "visitors",
];

/// What a decision is about. These recur, and are what a policy should tell apart.
const TOPICS: &[&str] = &[
    "ad", "article", "campaign", "channel", "geo", "item", "keyword", "market", "page", "product",
    "query", "sku", "slot", "topic", "url",
];

/// From the least like users to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Category,
    None,
    Entity,
    Person,
}

pub fn hint(name: &str) -> Hint {
    let lower = name.to_lowercase();
    let is_topic = |word: &str| TOPICS.contains(&word.strip_suffix("id").unwrap_or(word));
    if suggests_category(name) || suggests_time(name) {
        Hint::Category
    } else if PEOPLE.contains(&plural_noun(name).as_str()) || lower == "uid" {
        Hint::Person
    } else if lower.split(|it: char| !it.is_alphabetic()).any(is_topic) {
        Hint::Category
    } else if suggests_entity(name) {
        Hint::Entity
    } else {
        Hint::None
    }
}
