#![no_main]

use parity_runner::invariants::numbers;

libfuzzer_sys::fuzz_target!(|input: (i128, u64, i8, u8)| {
    let (whole, fraction, exponent, places) = input;
    numbers::round_counts_every_digit(&format!("{whole}.{fraction}e{exponent}"), places.into());
});
