//! Counts allocations, so it needs a binary and an allocator of its own.
#![cfg(not(target_arch = "wasm32"))]

use std::alloc::System;

use sherwood::bandit::{Config, LearnControls, Learner, Run};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn steady_learning_allocates_nothing() {
    let text = "shared |U u:x hour:3\n0:1:0.5 |A a price:2\n|A b\n\n";
    let json =
        "{\"u\":\"x\",\"_multi\":[{\"_label\":\"0:1:0.5\",\"A\":{\"a\":1}},{\"A\":{\"b\":2}}]}\n";
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for (event, options) in
        [(text, "-q :: --cover 3 --ngram 2"), (text, "--bag 2 --cb_type dr"), (json, "--regcb")]
    {
        let config =
            Config::parse(&format!("--cb_explore_adf -q UA -P 1000000000 {options}")).unwrap();
        let mut run = Run::new(Learner::new(config).unwrap(), LearnControls::default()).unwrap();
        let chunk = event.repeat(2000);
        pool.install(|| {
            let mut push =
                |times| (0..times).for_each(|_| run.push(chunk.as_bytes(), false).unwrap());
            push(8);
            let region = Region::new(ALLOCATOR);
            push(20);
            let change = region.change();
            assert_eq!(change.allocations + change.reallocations, 0, "{options}");
        });
    }
}
