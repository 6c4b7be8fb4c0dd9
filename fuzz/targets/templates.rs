#![no_main]

use parity_runner::invariants::templates;

libfuzzer_sys::fuzz_target!(|text: &str| templates::text_stays_text(text));
