//! An options object, as the arguments that it stands for.

use serde_json::{Map, Value};

use super::arguments::{Arguments, bad};
use super::{Config, MAX_ACTIONS};
use crate::base::error::{Code, Error, Result, closest, quote};
use crate::vw::{LabelKind, Rules, Sniffed};

/// Options whose value is that of one of VW's.
const DIRECT: [(&str, &str); 24] = [
    ("bits", "bit_precision"),
    ("learningRate", "learning_rate"),
    ("powerT", "power_t"),
    ("initialT", "initial_t"),
    ("l1", "l1"),
    ("l2", "l2"),
    ("loss", "loss_function"),
    ("link", "link"),
    ("ngram", "ngram"),
    ("skips", "skips"),
    ("hashSeed", "hash_seed"),
    ("seed", "random_seed"),
    ("costType", "cb_type"),
    ("epsilon", "epsilon"),
    ("first", "first"),
    ("lambda", "lambda"),
    ("psi", "psi"),
    ("gammaScale", "gamma_scale"),
    ("gammaExponent", "gamma_exponent"),
    ("mellowness", "mellowness"),
    ("minCost", "cb_min_cost"),
    ("maxCost", "cb_max_cost"),
    ("clipProbability", "clip_p"),
    ("passes", "passes"),
];
const OTHERS: [&str; 12] = [
    "ignore",
    "kind",
    "actions",
    "classes",
    "explorer",
    "policies",
    "update",
    "interactions",
    "constant",
    "holdout",
    "testOnly",
    "format",
];

/// An explorer, the options that are its own, and the arguments that it starts from. The first that
/// has all the given options is the default. `benches/explorers.mjs` compares them.
const EXPLORERS: [(&str, &[&str], &str); 7] = [
    ("squarecb", &["gammaScale", "gammaExponent"], "--squarecb"),
    ("epsilon", &[], "--epsilon 0.05"),
    ("first", &["first"], "--first 500"),
    ("softmax", &["lambda"], "--softmax --lambda 20"),
    ("bag", &["policies"], "--bag 5"),
    ("cover", &["policies", "psi"], "--cover 3 --psi 0.1"),
    ("regcb", &["mellowness", "minCost", "maxCost"], "--regcb --cb_min_cost -1 --mellowness 0.001"),
];

struct Object<'a>(&'a Map<String, Value>);

impl Config {
    /// From an options object, with the corrected rules. What it leaves open about the kind of
    /// learner follows from `log`, and with no log it is a bandit.
    pub fn from_object(options: &Map<String, Value>, log: Option<&Sniffed>) -> Result<Self> {
        let object = Object(options);
        let given = object.arguments()?;
        let mut arguments = object.learner(log)?;
        let auto_interactions =
            arguments.has("cb_explore_adf") && object.get("interactions").is_none();
        arguments.flag("chain_hash");
        if arguments.has("cb_explore_adf") || arguments.has("cb_explore") {
            // VW takes a name of digits for its slot, so long or padded ids would collide.
            arguments.set("hash", "all");
        }
        arguments.overlay(given);
        Self::new(arguments, Rules::CORRECTED, auto_interactions).map_err(in_object_terms)
    }
}

impl Arguments {
    /// What an options object says outright, for going on with a learner that exists.
    pub fn from_object(options: &Map<String, Value>) -> Result<Self> {
        let object = Object(options);
        match ["kind", "actions", "classes", "explorer", "policies"]
            .iter()
            .find(|key| object.get(key).is_some())
        {
            Some(key) => {
                Err(bad(format!("{key} cannot change in a learner that exists. Leave it out.")))
            }
            None => object.arguments(),
        }
    }
}

/// Words a refusal with the names that the user typed.
fn in_object_terms(mut error: Error) -> Error {
    let others = [
        ("policies", "bag"),
        ("policies", "cover"),
        ("actions", "cb_explore"),
        ("classes", "csoaa"),
    ];
    for (ours, theirs) in DIRECT.into_iter().chain(others) {
        error.message = error.message.replace(&format!("--{theirs} must"), &format!("{ours} must"));
    }
    error
}

impl Object<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn switch(&self, key: &str) -> Result<Option<bool>> {
        let read = |value: &Value| {
            value.as_bool().ok_or_else(|| bad(format!("{key} must be true or false.")))
        };
        self.get(key).map(read).transpose()
    }

    fn list(&self, key: &str) -> Result<Option<Vec<&str>>> {
        let refuse = || bad(format!("{key} must be an array of strings."));
        let Some(value) = self.get(key) else { return Ok(None) };
        let items = value.as_array().ok_or_else(refuse)?;
        items.iter().map(Value::as_str).collect::<Option<_>>().ok_or_else(refuse).map(Some)
    }

    fn one_of(key: &str, text: &str, choices: &[&'static str]) -> Result<&'static str> {
        let refuse =
            || bad(format!("{key} must be one of {}, not {}.", choices.join(", "), quote(text)));
        choices.iter().copied().find(|&choice| choice == text).ok_or_else(refuse)
    }

    fn choice(&self, key: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        self.text(key).map(|text| Self::one_of(key, &text, choices)).transpose()
    }

    fn arguments(&self) -> Result<Arguments> {
        let known = || DIRECT.iter().map(|pair| pair.0).chain(OTHERS);
        if let Some(key) = self.0.keys().find(|key| !known().any(|known| known == *key)) {
            let by_vw_name = DIRECT.iter().find(|pair| pair.1 == key).map(|pair| pair.0);
            let close = by_vw_name.or_else(|| closest(key, known()));
            let advice =
                close.map_or(String::new(), |name| format!(" Did you mean {}?", quote(name)));
            let message = format!("{} is not an option of a learner.{advice}", quote(key));
            return Err(Error::new(Code::UnknownParameter, message));
        }
        let mut arguments = Arguments::default();
        for (ours, theirs) in DIRECT {
            self.text(ours).into_iter().for_each(|text| arguments.set(theirs, text));
        }
        for (key, when, flag) in [
            ("constant", false, "noconstant"),
            ("holdout", false, "holdout_off"),
            ("testOnly", true, "testonly"),
        ] {
            if self.switch(key)? == Some(when) {
                arguments.flag(flag);
            }
        }
        if let Some(parts) = self.list("update")? {
            arguments.flag("sgd");
            for part in parts {
                arguments.flag(Self::one_of(
                    "update",
                    part,
                    &["adaptive", "normalized", "invariant"],
                )?);
            }
        }
        self.list("interactions")?
            .into_iter()
            .flatten()
            .for_each(|groups| arguments.set("interactions", groups));
        for letter in self.list("ignore")?.into_iter().flatten() {
            if letter.len() != 1 {
                let letter = quote(letter);
                return Err(bad(format!(
                    "ignore lists the first letters of namespaces, such as ['U'], not {letter}. To \
                     leave out one feature, do not pass it."
                )));
            }
            arguments.set("ignore", letter);
        }
        if let Some(format @ ("json" | "dsjson")) =
            self.choice("format", &["text", "json", "dsjson"])?
        {
            arguments.flag(format);
        }
        Ok(arguments)
    }

    /// The arguments that choose the kind of learner and its explorer.
    fn learner(&self, log: Option<&Sniffed>) -> Result<Arguments> {
        let label = log.map_or(LabelKind::Bandit, |log| log.label);
        let suggests_bandit = self.get("actions").or(self.get("explorer")).is_some()
            || (self.get("classes").is_none()
                && matches!(label, LabelKind::Bandit | LabelKind::Evaluation));
        let is_bandit = self
            .choice("kind", &["bandit", "linear"])?
            .map_or(suggests_bandit, |kind| kind == "bandit");
        // Past the limit, the label that names such an action is refused with its line.
        let count = |log: &Sniffed| u64::from(log.max_action).clamp(2, MAX_ACTIONS).to_string();
        let single_lines = log.filter(|log| !log.multiline).map(count);
        let mut arguments = Arguments::default();
        if !is_bandit {
            if let Some(key) = ["actions", "explorer"].iter().find(|key| self.get(key).is_some()) {
                return Err(bad(format!("{key} is an option of a bandit, not of a linear model.")));
            }
            let seen = single_lines.filter(|_| label == LabelKind::CostSensitive);
            self.text("classes")
                .or(seen)
                .into_iter()
                .for_each(|count| arguments.set("csoaa", count));
            return Ok(arguments);
        }
        match self.text("actions").or(single_lines) {
            Some(count) if label == LabelKind::Evaluation => {
                arguments.set("cb", count);
                arguments.flag("eval");
                return Ok(arguments);
            }
            Some(count) => arguments.set("cb_explore", count),
            None => arguments.flag("cb_explore_adf"),
        }
        arguments.overlay(self.explorer()?);
        Ok(arguments)
    }

    fn explorer(&self) -> Result<Arguments> {
        let all = EXPLORERS.iter().flat_map(|explorer| explorer.1.iter().copied());
        let given: Vec<&str> = all.filter(|key| self.get(key).is_some()).collect();
        // With only these, users mean epsilon-greedy: SquareCB has no other cost type.
        let is_greedy = given.is_empty()
            && (self.get("epsilon").is_some()
                || self.text("costType").is_some_and(|kind| kind != "mtr"));
        let named = self.choice("explorer", &EXPLORERS.map(|explorer| explorer.0))?;
        let wanted = named.or(is_greedy.then_some("epsilon"));
        let mut candidates =
            EXPLORERS.iter().filter(|explorer| wanted.is_none_or(|name| name == explorer.0));
        let (name, _, defaults) = candidates
            .find(|explorer| given.iter().all(|key| explorer.1.contains(key)))
            .ok_or_else(|| {
                bad(format!("{} cannot all be options of the explorer in use.", given.join(", ")))
            })?;
        let mut arguments = Arguments::parse(defaults)?;
        if let Some(policies) = self.text("policies") {
            arguments.remove(name);
            arguments.set(name, policies);
        }
        Ok(arguments)
    }
}
