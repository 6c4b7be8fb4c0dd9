//! The inputs of the property tests, rich in what the parsers look for, and the one way to run such a test.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRunner};

/// Calls `property` on so many `cases`, from a fixed seed. If it panics, the input is shrunk and shown.
///
/// `PARITY_TEST_ROUNDS=100` makes that a hundred times as many cases.
#[track_caller]
pub fn check<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value)) {
    let rounds: u32 = std::env::var("PARITY_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let config = ProptestConfig {
        cases: cases * rounds,
        rng_seed: RngSeed::Fixed(1),
        rng_algorithm: RngAlgorithm::XorShift,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let result = TestRunner::new(config).run(&inputs, |input| {
        property(input);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }
}

/// Up to `most` of the `pieces`, which have `|` between them, with now and then any byte.
pub fn mixture(pieces: &'static str, most: usize) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        19 => select(Vec::from_iter(pieces.split('|'))).prop_map(Vec::from),
        1 => vec(any::<u8>(), 1),
    ];
    vec(piece, ..=most).prop_map(|pieces| pieces.concat())
}

/// Numbers, near misses and what stands around them.
pub fn text() -> impl Strategy<Value = Vec<u8>> {
    const PIECES: &str = "-|-|-0|-0|0|00|0.00|-0.0|1|5|0.125| 30| 05.555| h |/|90071992547409.925|.|e|e+|x|m|°| | |,|:|\
        =|\"|[|]|(|{|}|:.2}|:.0}|\n|\
        {0.125:.2}|{-0.005:.2}|{0.5:.0}|{-0.001:.2}|{00:.0}|{9.995:.2}|{-nan:.1}|{\"b\": -0, \"a\":[1.50]}";
    mixture(PIECES, 9)
}

/// One line as each of `count` ports prints it: its ties and zeros exact, or rounded either way.
pub fn ports(count: usize) -> impl Strategy<Value = Vec<String>> {
    const LABELS: &[&str] = &[" ", " ", " a=", " bend", ",", " a-", ":"];
    const NUMBERS: &[&[&str]] = &[
        &["{0.125:.2}", "{0.12500000000000003:.2}", "0.12", "0.13"],
        &["{-9.995:.2}", "{-9.995000000000001:.2}", "-9.99", "-10.00"],
        &["{-0.5:.0}", "{-0.49999999999999994:.0}", "-0", "0", "-1"],
        &["{-0.001:.2}", "{0.004:.2}", "{0:.1}", "-0.00", "0.00"],
        &["{1.231:.2}", "{1.234:.2}", "1.23"],
        &["{0.134:.2}", "{0.125:.2}", "0.13", "0.14"],
        &["{30.5:.0}", "30", "31"],
    ];
    let spelling_per_port = select(NUMBERS).prop_flat_map(move |spellings| vec(select(spellings), count));
    vec((select(LABELS), spelling_per_port), 1..=2).prop_map(move |fields| {
        let line = |port: usize| {
            let text: String = fields.iter().flat_map(|(label, spellings)| [label, spellings[port]]).collect();
            text + "\n"
        };
        (0..count).map(line).collect()
    })
}
