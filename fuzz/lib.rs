//! Runs the native suite's harnesses under libFuzzer.

#[path = "../tests/native/fuzzing/inputs.rs"]
mod inputs;
#[path = "../tests/native/fuzzing/models.rs"]
mod models;
#[path = "../tests/native/fuzzing/targets.rs"]
pub mod targets;

use std::alloc::System;
use std::fs;
use std::path::Path;

/// libFuzzer's own limit on allocations needs a sanitizer, which safe Rust has no other use for.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

/// Runs before libFuzzer reads the corpus.
pub fn prepare(name: &str, target: targets::Target, megabytes: usize) {
    ALLOCATOR.set_limit(megabytes << 20).unwrap();
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name);
    fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in (target.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

/// A program that fuzzes one target, and fails if that takes more than so many megabytes.
#[macro_export]
macro_rules! fuzz {
    ($target:ident, $megabytes:expr) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::prepare(env!("CARGO_BIN_NAME"), $crate::targets::$target, $megabytes),
            |input: &[u8]| {
                ($crate::targets::$target.run)(input);
            }
        );
    };
}
