//! One event's bytes, both ways.

use serde::{Deserialize, Serialize};

use super::Header;
use crate::vw::framing::MAX_EVENT_LINES;
use crate::vw::{Cost, Event, Example, Feature, FeatureName, Label};

pub(super) fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("a vector can grow");
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

pub(super) fn put_event(bytes: &mut Vec<u8>, event: &Event, header: Header) {
    put(bytes, &(event.line, event.drop_probability, event.examples().len()));
    for example in event.examples() {
        put_label(bytes, &example.label);
        put(bytes, &(example.tag.as_str(), example.groups().len()));
        for group in example.groups() {
            let names = if header.keep_names { &group.names[..] } else { &[] };
            put(bytes, &(group.id, group.features.len(), names.len()));
            for feature in &group.features {
                let both = u64::from(feature.hash) | u64::from(feature.value.to_bits()) << 32;
                bytes.extend_from_slice(&both.to_le_bytes());
            }
            for name in names {
                put(bytes, &(name.namespace.as_str(), name.name.as_str()));
            }
        }
    }
}

fn put_label(bytes: &mut Vec<u8>, label: &Label) {
    let unless = |number: f32, usual: f32| (number != usual).then_some(number);
    let (weight, initial) = (unless(label.weight, 1.0), unless(label.initial, 0.0));
    put(bytes, &(label.value, weight, initial, label.choice, label.is_shared, label.costs.len()));
    for entry in &label.costs {
        put(bytes, &(entry.action, entry.cost, entry.probability));
    }
}

/// Gives `None` for anything that the parsers could not have made.
pub(super) fn take_event(
    bytes: &mut &[u8],
    header: Header,
    keep_names: bool,
    event: &mut Event,
) -> Option<()> {
    event.clear();
    let examples: usize;
    (event.line, event.drop_probability, examples) = take(bytes)?;
    let max_lines = if header.multiline { MAX_EVENT_LINES } else { 1 };
    require((1..=max_lines).contains(&examples) && (0.0..1.0).contains(&event.drop_probability))?;
    for _ in 0..examples {
        let example = event.push();
        example.label.kind = header.label;
        take_label(bytes, &mut example.label)?;
        require(header.multiline || !example.label.is_shared)?;
        let (tag, groups): (&str, usize) = take(bytes)?;
        example.tag.push_str(tag);
        for _ in 0..groups {
            take_group(bytes, keep_names, example)?;
        }
    }
    Some(())
}

fn take_label(bytes: &mut &[u8], label: &mut Label) -> Option<()> {
    let (weight, initial, costs): (Option<f32>, Option<f32>, usize);
    (label.value, weight, initial, label.choice, label.is_shared, costs) = take(bytes)?;
    (label.weight, label.initial) = (weight.unwrap_or(1.0), initial.unwrap_or(0.0));
    require([label.value, weight, initial].into_iter().flatten().all(f32::is_finite))?;
    require(label.weight >= 0.0)?;
    for _ in 0..costs {
        let (action, cost, probability): (u32, Option<f32>, f32) = take(bytes)?;
        require(cost.is_none_or(f32::is_finite) && (0.0..=1.0).contains(&probability))?;
        label.costs.push(Cost { action, cost, probability });
    }
    Some(())
}

fn take_group(bytes: &mut &[u8], keep_names: bool, example: &mut Example) -> Option<()> {
    let (id, count, names): (u8, usize, usize) = take(bytes)?;
    let group = example.group_mut(id);
    require(group.features.is_empty() && (names == 0 || names == count))?;
    let (raw, _) = bytes.split_off(..count.checked_mul(8)?)?.as_chunks();
    group.features.extend(raw.iter().map(|&both| {
        let both = u64::from_le_bytes(both);
        Feature { hash: both as u32, value: f32::from_bits((both >> 32) as u32) }
    }));
    require(
        group.features.iter().all(|feature| feature.value.is_finite() && feature.value != 0.0),
    )?;
    for _ in 0..names {
        let (namespace, name): (&str, &str) = take(bytes)?;
        if keep_names {
            group.names.push(FeatureName { namespace: namespace.into(), name: name.into() });
        }
    }
    if keep_names && names == 0 {
        group.names.extend(group.features.iter().map(|feature| FeatureName {
            namespace: char::from(id).to_string().trim().to_owned(),
            name: format!("#{}", feature.hash),
        }));
    }
    Some(())
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
