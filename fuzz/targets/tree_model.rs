#![no_main]

sherwood_fuzz::fuzz!(TREE_MODEL, 256);
