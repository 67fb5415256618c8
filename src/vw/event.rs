//! Examples and events, in buffers that are cleared and filled again without allocating.

use super::{Label, LabelKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    /// All 32 bits. Learners cut it to their table's size.
    pub hash: u32,
    /// Finite, and never 0 unless it was read `as_written`.
    pub value: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeatureName {
    /// Empty for the default namespace.
    pub namespace: String,
    /// As VW's audit gives it: `x`, or `x^red` for a chain-hashed string.
    pub name: String,
}

/// The features of the namespaces that begin with one byte. Interactions see only these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub id: u8,
    pub features: Vec<Feature>,
    /// One for each feature if the parser was asked to keep names, and otherwise empty.
    pub names: Vec<FeatureName>,
}

/// One line. It holds no constant, n-gram or interaction: learners add those.
#[derive(Clone, Debug, Default)]
pub struct Example {
    pub label: Label,
    pub tag: String,
    groups: Vec<Group>,
    used: usize,
}

/// What a learner takes at once: one example, or for a multi-line learner one for each action,
/// after the shared one if there is any.
#[derive(Clone, Debug, Default)]
pub struct Event {
    /// The 1-based line of the file on which it starts.
    pub line: usize,
    /// The chance that the logger dropped such an event, from DSJSON's `pdrop`. Below 1.
    pub drop_probability: f32,
    examples: Vec<Example>,
    used: usize,
}

impl Example {
    /// In order of first appearance.
    pub fn groups(&self) -> &[Group] {
        &self.groups[..self.used]
    }

    /// The group with this id, which is added if it is new.
    pub fn group_mut(&mut self, id: u8) -> &mut Group {
        if let Some(index) = self.groups().iter().position(|group| group.id == id) {
            return &mut self.groups[index];
        }
        let group = next_pooled(&mut self.groups, &mut self.used);
        group.id = id;
        group.features.clear();
        group.names.clear();
        group
    }

    /// Forgets the last group if nothing was put in it.
    pub(super) fn drop_empty_group(&mut self) {
        if self.groups().last().is_some_and(|group| group.features.is_empty()) {
            self.used -= 1;
        }
    }

    /// Gives a group the next place after the `placed` first ones, unless it is among them.
    pub(super) fn place_group(&mut self, id: u8, placed: &mut usize) {
        if let Some(offset) = self.groups()[*placed..].iter().position(|group| group.id == id) {
            self.groups.swap(*placed, *placed + offset);
            *placed += 1;
        }
    }
}

impl Event {
    pub fn examples(&self) -> &[Example] {
        &self.examples[..self.used]
    }

    pub fn examples_mut(&mut self) -> &mut [Example] {
        &mut self.examples[..self.used]
    }

    /// The shared example, if the first is one, and the others.
    pub fn split_shared(&self) -> (Option<&Example>, &[Example]) {
        match self.examples() {
            [first, actions @ ..] if first.label.is_shared => (Some(first), actions),
            actions => (None, actions),
        }
    }

    /// Whether any line has a value, a class or a cost.
    pub fn is_labelled(&self) -> bool {
        self.examples().iter().any(|example| example.label.has_outcome())
    }

    pub fn clear(&mut self) {
        (self.line, self.drop_probability, self.used) = (0, 0.0, 0);
    }

    /// Adds an example with no label, tag or features.
    pub fn push(&mut self) -> &mut Example {
        let example = next_pooled(&mut self.examples, &mut self.used);
        example.label.reset(LabelKind::default());
        example.tag.clear();
        example.used = 0;
        example
    }
}

/// What is left in the pool does not count.
impl PartialEq for Example {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label && self.tag == other.tag && self.groups() == other.groups()
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        (self.line, self.drop_probability) == (other.line, other.drop_probability)
            && self.examples() == other.examples()
    }
}

fn next_pooled<'a, T: Default>(pool: &'a mut Vec<T>, used: &mut usize) -> &'a mut T {
    if *used == pool.len() {
        // Most pools only ever hold one, and a vector would start with room for four.
        pool.reserve_exact(usize::from(pool.is_empty()));
        pool.push(T::default());
    }
    *used += 1;
    &mut pool[*used - 1]
}
