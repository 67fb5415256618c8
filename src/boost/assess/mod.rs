//! How good predictions are, how sure that is, and whether they beat having no model.

mod amounts;
mod assessor;
mod classes;
mod conditions;
mod errors;
mod offsets;
mod order;
mod ranking;
mod slice_search;
mod table;
mod training_rows;
mod uncertainty;

pub use assessor::{Assessor, Design, Truth};
pub use errors::{ErrorOptions, analyse_errors};
pub(super) use offsets::offset_baseline;
pub(super) use order::measure_order;
pub use ranking::{Tier, rank};
pub(super) use table::assess_each_target;
pub use table::{AssessOptions, assess, assess_given};
pub(super) use uncertainty::{Clusters, Estimate};

use crate::model::assessment::{Alternative, AlternativeKind, Assessment, Split};

impl Assessment {
    pub(super) fn on(self, split: Split) -> Self {
        Self { description: split.description(), split, ..self }
    }

    pub(super) fn into_alternative(
        self,
        kind: AlternativeKind,
        description: String,
    ) -> Alternative {
        let Self { rows, metrics, verdict, .. } = self;
        Alternative { kind, description, rows, metrics, verdict }
    }
}
