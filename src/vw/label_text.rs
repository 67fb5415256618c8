//! The grammar of labels.

use super::context::{Context, Quoted};
use super::hash::hash_name;
use super::number::{read_number, whole};
use super::{Cost, Label, LabelKind};
use crate::base::error::{Code, Error, Result, WarningCode};
use crate::base::math::parse_float;

pub(super) const SHARED: &str = "shared";

/// A no-break space counts, since text that is pasted from a page has them.
pub(super) fn is_space(letter: char) -> bool {
    matches!(letter, ' ' | '\t' | '\u{a0}')
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_space).filter(|word| !word.is_empty())
}

pub(super) fn looks_like_label(word: &str) -> bool {
    word == SHARED || word.split(':').all(|field| read_number(field, true).is_some())
}

/// Replaces `label` with one of the kind that the options name.
pub(super) fn read_label(text: &str, label: &mut Label, context: &mut Context) -> Result<()> {
    let kind = context.options.label;
    label.reset(kind);
    let mut words = words(text);
    let Some(first) = words.next() else { return Ok(()) };
    if first.split(':').next() == Some(SHARED) {
        return read_shared(first != SHARED || words.next().is_some(), label, context);
    }
    match kind {
        LabelKind::Simple => {
            label.value = known(read_finite(first, "label", context)?);
            label.weight = read_weight(words.next(), context)?;
            if let Some(word) = words.next() {
                label.initial = read_finite(word, "initial prediction", context)?;
            }
        }
        LabelKind::Multiclass => {
            label.choice = Some(read_class(first, context)?);
            label.weight = read_weight(words.next(), context)?;
        }
        LabelKind::Evaluation if words.clone().next().is_none() => {
            return Err(misshapen(text, "has under two words", context));
        }
        LabelKind::Evaluation if first.contains(':') => {
            return Err(misshapen(text, "does not start with the chosen action", context));
        }
        LabelKind::Evaluation => label.choice = Some(read_action(first, false, context)?),
        LabelKind::CostSensitive | LabelKind::Bandit => {
            label.costs.push(read_cost(first, context)?)
        }
    }
    for word in words {
        if matches!(kind, LabelKind::Simple | LabelKind::Multiclass) {
            return Err(misshapen(text, "has too many words", context));
        }
        label.costs.push(read_cost(word, context)?);
    }
    warn_if_unobserved(label, context);
    Ok(())
}

fn read_shared(has_more: bool, label: &mut Label, context: &mut Context) -> Result<()> {
    if label.kind != LabelKind::Bandit {
        return Err(needs_multiline("\"shared\"", context));
    }
    if has_more {
        warn_of_shared_cost(context);
    }
    label.is_shared = true;
    Ok(())
}

/// Reads `action[:cost[:probability]]`. As in VW, empty fields vanish.
fn read_cost(word: &str, context: &mut Context) -> Result<Cost> {
    let mut fields = word.split(':').filter(|field| !field.is_empty());
    let [action, cost, probability, extra] = std::array::from_fn(|_| fields.next());
    let is_cost_sensitive = context.options.label == LabelKind::CostSensitive;
    if extra.is_some() || (is_cost_sensitive && probability.is_some()) {
        return Err(misshapen(word, "has too many fields", context));
    }
    let action = action.ok_or_else(|| misshapen(word, "has no action", context))?;
    let action = read_action(action, cost.is_some(), context)?;
    let mut entry = Cost { action, cost: None, probability: 0.0 };
    if let Some(cost) = cost {
        entry.cost = known(read_finite(cost, "cost", context)?);
    }
    if let Some(probability) = probability {
        let probability = read_finite(probability, "probability", context)?;
        entry.probability = clamp_probability(probability, context)?;
    }
    Ok(entry)
}

/// Any word is an action, by its hash. Multi-line logs often put an item's id there.
fn read_action(word: &str, has_cost: bool, context: &mut Context) -> Result<u32> {
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(word.parse().unwrap_or(u32::MAX));
    }
    let quoted = Quoted(word);
    if word.trim_matches('"').eq_ignore_ascii_case(SHARED) {
        return Err(context.error(Code::BadLabel, format_args!("write {quoted} as shared.")));
    }
    if !(has_cost && context.options.multiline) {
        let problem =
            format_args!("{quoted} is not a whole number, so its hash is taken as the action.");
        context.warn(WarningCode::NamedAction, problem);
    }
    Ok(hash_name(word.as_bytes(), 0, false))
}

fn read_class(word: &str, context: &Context) -> Result<u32> {
    let class = parse_float(word).and_then(whole);
    class.ok_or_else(|| misshapen(word, "is not a whole number from 0 up", context))
}

fn read_weight(word: Option<&str>, context: &Context) -> Result<f32> {
    word.map_or(Ok(1.0), |word| check_weight(read_finite(word, "weight", context)?, context))
}

pub(super) fn check_weight(weight: f32, context: &Context) -> Result<f32> {
    if weight >= 0.0 {
        return Ok(weight);
    }
    Err(context.error(Code::BadLabel, format_args!("the weight {weight} must be 0 or more.")))
}

fn read_finite(word: &str, role: &str, context: &Context) -> Result<f32> {
    let number = read_number(word, !context.options.rules.inexact_decimals);
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        let advice = match role {
            "label" if word.contains(':') => "A label with costs needs a learner for costs.",
            "weight" | "initial prediction" => "If it is a tag, write ' before it.",
            _ => "Write numbers like -1234.5.",
        };
        let word = Quoted(word);
        let problem = format_args!("the {role} {word} is not a finite number. {advice}");
        context.error(Code::BadLabel, problem)
    })
}

/// VW writes the largest float for a value that is not known.
pub(super) fn known(number: f32) -> Option<f32> {
    (number != f32::MAX).then_some(number)
}

pub(super) fn clamp_probability(probability: f32, context: &mut Context) -> Result<f32> {
    let clamped = probability.clamp(0.0, 1.0);
    if clamped != probability && context.options.strict_probabilities {
        let problem =
            format_args!("the probability is {probability}. It must be above 0 and at most 1.");
        return Err(context.error(Code::BadLabel, problem));
    }
    if clamped != probability {
        let problem = format_args!(
            "the probability {probability} is outside 0 to 1, and is read as {clamped}."
        );
        context.warn(WarningCode::ProbabilityClamped, problem);
    }
    Ok(clamped)
}

pub(super) fn warn_if_unobserved(label: &Label, context: &mut Context) {
    if label.is_test() && label.cost_count() > 0 {
        let problem = format_args!(
            "a cost has no probability above 0, so it teaches nothing. Log the probability with \
             which the action was chosen."
        );
        context.warn(WarningCode::NoProbability, problem);
    }
}

pub(super) fn warn_of_shared_cost(context: &mut Context) {
    let problem =
        format_args!("a cost on the shared line is ignored. Put it on the chosen action.");
    context.warn(WarningCode::SharedCost, problem);
}

pub(super) fn needs_multiline(sign: &str, context: &Context) -> Error {
    let problem = format_args!(
        "{sign} belongs to a log with a line for each action, but this learner takes one line \
         for each event. Use --cb_explore_adf or --cb_adf."
    );
    context.error(Code::WrongFormat, problem)
}

fn misshapen(text: &str, fault: &str, context: &Context) -> Error {
    let kind = context.options.label;
    let grammar = match kind {
        LabelKind::Simple => "value [weight [initial]]",
        LabelKind::Multiclass => "class [weight]",
        LabelKind::CostSensitive => "class[:cost] ...",
        LabelKind::Bandit => "action[:cost[:probability]] ...",
        LabelKind::Evaluation => "chosen action:cost:probability",
    };
    let text = Quoted(text.trim());
    let problem = format_args!("the {kind} label {text} {fault}. Write it as \"{grammar}\".");
    context.error(Code::BadLabel, problem)
}
