#![no_main]

use parity_runner::invariants::numbers;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    numbers::tokens_are_whole_numbers(text);
    numbers::normalising_twice_changes_nothing(text);
});
