#![no_main]

// `-b 26` asks for a table of 1 GB, and may.
sherwood_fuzz::fuzz!(LEARNER, 1536);
