//! Learning from text. A linear model of its terms gives a score, which the trees split on.

mod corpus;
mod prose;
mod scores;
mod selection;

pub use corpus::{Corpus, common_labels};
pub use prose::find_prose;
pub use scores::add_scores;
pub use selection::try_texts;
