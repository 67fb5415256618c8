//! What every part needs: errors, options, tasks, random numbers, arithmetic and the frame of a file.

pub(crate) mod checksum;
pub(crate) mod compact;
pub(crate) mod envelope;
pub mod error;
pub(crate) mod json;
pub(crate) mod math;
pub mod options;
pub(crate) mod parallel;
pub mod random;
pub mod string_enum;
pub mod task;
pub mod text;
pub mod unrolled;
mod warning;

/// Adds TypeScript to the generated declarations, for a type that no Rust type stands behind.
macro_rules! typescript {
    ($($text:expr),+ $(,)?) => {
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            #[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
            const DECLARATION: &str = concat!($($text),+);
        };
    };
}
pub(crate) use typescript;
