#![no_main]

sherwood_fuzz::fuzz!(TABLE, 256);
