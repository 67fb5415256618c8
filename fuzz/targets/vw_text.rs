#![no_main]

sherwood_fuzz::fuzz!(VW_TEXT, 256);
