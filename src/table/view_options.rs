//! The options of the calls that look at a table.

use crate::base::options::{Cancellable, Given, options};
use crate::base::string_enum::string_enum;

const MAX_ROWS: usize = 1 << 31;

string_enum! {
    /// `'iso'` gives dates as they were understood, such as `2024-03-05`.
    pub enum DateStyle {
        Written = "written",
        Iso = "iso",
    }
}

options! {
    /// Which rows `ws.rows` gives. By default, the first 20.
    pub struct RowsOptions("rows") {
        ..control: Cancellable,
        /// The first row's index. The default is 0.
        start: Option<usize> = |it| it.whole(0, MAX_ROWS),
        /// The most rows to give. The default is 20.
        count: Option<usize> = |it| it.whole(0, MAX_ROWS),
        /// How far apart they are. The default is 1.
        step: Option<usize> = |it| it.whole(1, MAX_ROWS),
        /// The indices of the rows to give, in any order, in place of `start`, `count` and `step`.
        #[tsify(type = "ArrayLike<number>")]
        rows: () = Given::ignore,
        /// The default is `'written'`.
        dates: Option<DateStyle> = Given::choice::<DateStyle>,
    }
}

options! {
    /// Which columns `ws.summarize` describes, and how finely.
    pub struct SummarizeOptions("summarize") {
        ..control: Cancellable,
        /// The most bins or categories. The default is 20.
        bins: Option<usize> = |it| it.whole(1, 1000),
        /// The default is all of them.
        columns: Option<Vec<String>> = Given::columns,
    }
}
