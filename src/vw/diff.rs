//! How two events differ, such as the one that an app served and the one that it logged.

use serde::Serialize;
use tsify::Tsify;

use super::{Event, Example, FeatureName, Label, LabelKind};
use crate::base::error::{plural, quote};
use crate::base::string_enum::string_enum;

const VALUE_TOLERANCE: f32 = 1e-6;
const PROBABILITY_TOLERANCE: f32 = 0.01;
const NEAR_ZERO: f32 = 1e-20;

string_enum! {
    /// What differs between two examples.
    pub enum DifferenceKind {
        Lines = "lines",
        Label = "label",
        /// Only the first has it.
        MissingFeature = "missing-feature",
        /// Only the second has it.
        ExtraFeature = "extra-feature",
        FeatureValue = "feature-value",
    }
}

/// One way in which two examples differ, as `diffExamples` lists them.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Difference {
    /// A missing feature is only in the first example, and an extra one only in the second.
    pub kind: DifferenceKind,
    pub message: String,
    /// The position in the first example's `lines`, or in the second's if only that has the line.
    pub index: Option<usize>,
    /// The weight slot, if it is about a feature.
    pub slot: Option<u32>,
}

/// The weight that a hash falls on, in a table of 2^`bits`.
pub fn slot_of(hash: u32, bits: u32) -> u32 {
    hash & 1u32.checked_shl(bits).map_or(u32::MAX, |size| size - 1)
}

/// Features match by slot, in any order, and actions by position. Tags do not count.
pub fn diff_events(first: &Event, second: &Event, bits: u32) -> Vec<Difference> {
    let (first_shared, first_actions) = first.split_shared();
    let (second_shared, second_actions) = second.split_shared();
    let mut diff = Diff { bits, index: None, place: String::new(), found: Vec::new() };
    if first_actions.len() != second_actions.len() {
        let (ours, theirs) = (plural(first_actions.len(), "action"), second_actions.len());
        let message = format!("The first has {ours} and the second has {theirs}.");
        diff.report(DifferenceKind::Lines, None, message);
    }

    // JSON always has a shared line, and text may leave an empty one out.
    let empty = Example::default();
    (diff.index, diff.place) = (Some(0), "Shared line: ".to_owned());
    diff.features(first_shared.unwrap_or(&empty), second_shared.unwrap_or(&empty));

    let is_multiline = first.examples().len().max(second.examples().len()) > 1;
    for (position, (ours, theirs)) in first_actions.iter().zip(second_actions).enumerate() {
        diff.index = Some(position + usize::from(first_shared.is_some()));
        diff.place = if is_multiline { format!("Action {position}: ") } else { String::new() };
        diff.labels(&ours.label, &theirs.label);
        diff.features(ours, theirs);
    }
    diff.found
}

fn is_close(first: f32, second: f32, tolerance: f32) -> bool {
    let size = first.abs().max(second.abs());
    first == second
        || size < NEAR_ZERO
        || (size.is_finite() && (first - second).abs() <= tolerance * size)
}

struct Diff {
    bits: u32,
    index: Option<usize>,
    place: String,
    found: Vec<Difference>,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    slot: u32,
    value: f32,
    is_first: bool,
    name: Option<&'a FeatureName>,
}

impl Diff {
    fn report(&mut self, kind: DifferenceKind, slot: Option<u32>, message: String) {
        let message = format!("{}{message}", self.place);
        self.found.push(Difference { kind, message, index: self.index, slot });
    }

    fn labels(&mut self, first: &Label, second: &Label) {
        if let Some(part) = label_difference(first, second) {
            let show = |label: &Label| match label.to_string() {
                text if text.is_empty() => "no label".to_owned(),
                text => format!("the {} label {}", label.kind, quote(&text)),
            };
            let (first, second) = (show(first), show(second));
            let message = format!("The {part}: the first has {first} and the second has {second}.");
            self.report(DifferenceKind::Label, None, message);
        }
    }

    fn features(&mut self, first: &Example, second: &Example) {
        let mut entries = Vec::new();
        for (example, is_first) in [(first, true), (second, false)] {
            for group in example.groups() {
                entries.extend(group.features.iter().enumerate().map(|(index, feature)| {
                    let (slot, name) = (slot_of(feature.hash, self.bits), group.names.get(index));
                    Entry { slot, value: feature.value, is_first, name }
                }));
            }
        }
        entries.sort_unstable_by(|a, b| a.slot.cmp(&b.slot).then(a.value.total_cmp(&b.value)));
        for slot in entries.chunk_by(|a, b| a.slot == b.slot) {
            self.one_slot(slot);
        }
    }

    /// Repeats are not summed, since `x x` and `x:2` learn differently.
    fn one_slot(&mut self, entries: &[Entry]) {
        let side = |is_first| entries.iter().filter(move |entry| entry.is_first == is_first);
        let (mut firsts, mut seconds) = (side(true).peekable(), side(false).peekable());
        let (mut only_first, mut only_second) = (Vec::new(), Vec::new());
        while let (Some(ours), Some(theirs)) = (firsts.peek(), seconds.peek()) {
            if is_close(ours.value, theirs.value, VALUE_TOLERANCE) {
                firsts.next();
                seconds.next();
            } else if ours.value < theirs.value {
                only_first.extend(firsts.next());
            } else {
                only_second.extend(seconds.next());
            }
        }
        only_first.extend(firsts);
        only_second.extend(seconds);
        for index in 0..only_first.len().max(only_second.len()) {
            self.unmatched(only_first.get(index).copied(), only_second.get(index).copied());
        }
    }

    fn unmatched(&mut self, first: Option<&Entry>, second: Option<&Entry>) {
        let Some(entry) = first.or(second) else { return };
        let value = entry.value;
        let (kind, fault) = match (first, second) {
            (Some(_), Some(Entry { value: other, .. })) => (
                DifferenceKind::FeatureValue,
                format!("is {value} in the first and {other} in the second"),
            ),
            // A feature that is absent has the value 0.
            _ if value.abs() < NEAR_ZERO => return,
            (Some(_), None) => {
                (DifferenceKind::MissingFeature, format!("with value {value} is only in the first"))
            }
            _ => {
                (DifferenceKind::ExtraFeature, format!("with value {value} is only in the second"))
            }
        };
        let name = entry.name.map_or(String::new(), |FeatureName { namespace, name }| {
            let caret = if namespace.is_empty() { "" } else { "^" };
            quote(&format!("{namespace}{caret}{name}")) + " "
        });
        let message = format!("The feature {name}(slot {}) {fault}.", entry.slot);
        self.report(kind, Some(entry.slot), message);
    }
}

/// The first part in which two labels differ.
fn label_difference(first: &Label, second: &Label) -> Option<&'static str> {
    let is_empty = |label: &Label| !label.has_outcome() && label.costs.is_empty();
    if is_empty(first) || is_empty(second) {
        return (is_empty(first) != is_empty(second)).then_some("labels differ");
    }
    let near = |ours, theirs| is_close(ours, theirs, VALUE_TOLERANCE);
    let costs = || first.costs.iter().zip(&second.costs);
    let has_classes = matches!(first.kind, LabelKind::Multiclass | LabelKind::CostSensitive);
    let choices = if has_classes { "classes differ" } else { "actions differ" };
    let checks = [
        (first.kind == second.kind, "kinds of label differ"),
        (near(first.value.unwrap_or(0.0), second.value.unwrap_or(0.0)), "label values differ"),
        (near(first.weight, second.weight), "weights differ"),
        (near(first.initial, second.initial), "initial predictions differ"),
        (first.choice == second.choice && first.costs.len() == second.costs.len(), choices),
        (costs().all(|(ours, theirs)| ours.action == theirs.action), choices),
        (costs().all(|(ours, theirs)| ours.cost == theirs.cost), "costs differ"),
        (
            costs().all(|(a, b)| is_close(a.probability, b.probability, PROBABILITY_TOLERANCE)),
            "probabilities differ",
        ),
    ];
    checks.into_iter().find(|(agrees, _)| !agrees).map(|(_, part)| part)
}
