//! An app's event whose features are all numbers, flags or text, which comes without its JSON.
//! Writing and parsing that would take as long as all the rest of a choice.

use super::Reader;
use super::visit::{Role, Scalar};
use crate::base::error::Result;
use crate::vw::hash::Namespace;

/// In place of the length of a key, it starts the next action.
const NEXT_ACTION: f64 = -1.0;
/// In place of the length of a text, it says that the value is a number.
const NUMBER: f64 = -1.0;

#[derive(Clone, Copy)]
pub struct FlatEvent<'a> {
    /// Each key, and after it any text that it has.
    pub text: &'a str,
    /// For each feature of the context and then of each action: the length of its key, that of its
    /// text, and its number.
    pub features: &'a [[f64; 3]],
}

impl Reader<'_, '_> {
    /// Does what `{"U": context, "_multi": [{"A": action}, ...]}` would.
    pub(super) fn read_flat(&mut self, FlatEvent { mut text, features }: FlatEvent) -> Result<()> {
        let mut take = |length: f64| {
            let taken;
            (taken, text) = text.split_at(length as usize);
            taken
        };
        let [shared, own] = ["U", "A"].map(|name| Namespace::named(name, self.context.options));
        for (line, features) in features.split(|it| it[0] == NEXT_ACTION).enumerate() {
            let outer = (line > 0).then(|| self.start_action()).transpose()?;
            let space = if line > 0 { &own } else { &shared };
            for &[key, length, number] in features {
                let role = Role::Member(space, take(key));
                let is_number = length == NUMBER;
                let value =
                    if is_number { Scalar::Number(number) } else { Scalar::Text(take(length)) };
                self.read_scalar(role, value)?;
            }
            if let Some(outer) = outer {
                self.current = outer;
            }
        }
        self.has_actions = true;
        Ok(())
    }
}
