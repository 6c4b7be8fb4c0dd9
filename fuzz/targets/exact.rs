#![no_main]

use parity_runner::invariants::numbers;

libfuzzer_sys::fuzz_target!(|input: (f64, u8)| {
    let (value, places) = input;
    numbers::rounding_is_exact(value, places.into());
});
