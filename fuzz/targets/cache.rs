#![no_main]

sherwood_fuzz::fuzz!(CACHE, 256);
