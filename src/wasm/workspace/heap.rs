//! How much of the wasm memory is in use.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use wasm_bindgen::prelude::*;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[wasm_bindgen(js_name = bytesInUse)]
pub fn bytes_in_use() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated.wrapping_sub(stats.bytes_deallocated)
}

/// A wasm memory grows, and never shrinks.
#[wasm_bindgen(js_name = bytesReserved)]
pub fn bytes_reserved() -> f64 {
    std::arch::wasm32::memory_size(0) as f64 * 65_536.0
}
