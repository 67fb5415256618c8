//! Problems of classes and actions, solved by the linear learner as VW's reductions do.

pub(crate) mod cb_adf;
pub(crate) mod classes;
pub(crate) mod labels;
mod new_classes;
