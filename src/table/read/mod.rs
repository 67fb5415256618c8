//! From files and from memory to cells.

pub(crate) mod builder;
pub(crate) mod csv;
pub(crate) mod decode;
pub(crate) mod libsvm;
pub(crate) mod options;
pub(crate) mod parts;
pub(crate) mod reader;
pub(crate) mod sparse;
pub(crate) mod written;
