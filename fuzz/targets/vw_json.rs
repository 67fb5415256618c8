#![no_main]

sherwood_fuzz::fuzz!(VW_JSON, 256);
