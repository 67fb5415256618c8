#![no_main]

sherwood_fuzz::fuzz!(STORED, 256);
