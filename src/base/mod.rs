//! What every part needs: errors, tasks, random numbers, arithmetic and the frame of a file.

pub(crate) mod envelope;
pub mod error;
pub(crate) mod math;
pub(crate) mod random;
pub mod task;
pub(crate) mod variant_names;
