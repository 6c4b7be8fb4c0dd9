#![no_main]

use parity_runner::invariants::protocol;

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    protocol::no_text_is_lost(stream);
    protocol::cuts_change_nothing(stream, 1 + stream.len() % 7);
});
