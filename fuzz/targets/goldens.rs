#![no_main]

use parity_runner::invariants::goldens;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    goldens::bytes_survive(bytes);
    goldens::a_file_is_read_or_refused(
        &[b"parity golden 1\ncase a\ninput 0000000000000000 numbers plain\n", bytes].concat(),
    );
    goldens::what_is_blessed_passes(&Vec::from_iter(bytes.splitn(3, |byte| *byte == 0)));
});
