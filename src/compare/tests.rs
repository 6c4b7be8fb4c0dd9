mod fast_paths;
mod json_properties;
mod properties;
mod rule_properties;

use std::time::{Duration, Instant};

use super::compare;
use super::comparison::{EXCERPT_BYTES, EXCERPT_LINES};
use super::outlier::{majority, outliers};
use super::source::Source;
use crate::invariants::{NORMALISERS, compared, normaliser};
use crate::normalise::Normaliser;
use crate::normalise::set::Normalisation::{self, ExactNumbers, NegativeZero, Rule, Witness};
use crate::output::Lines;

fn passes(texts: &[impl AsRef<[u8]>], normaliser: &Normaliser) -> bool {
    compared(texts, normaliser).is_some_and(|comparison| comparison.divergences.is_empty())
}

/// Each example is a line for each source, with `|` between them. It is tried in several orders.
#[track_caller]
fn judges(settings: &str, passing: &[&str], failing: &[&str]) {
    let normaliser = normaliser(settings);
    for example in passing.iter().chain(failing) {
        let mut lines: Vec<&str> = example.split('|').collect();
        for _ in 0..lines.len() {
            lines.rotate_left(1);
            let reversed: Vec<&str> = lines.iter().copied().rev().collect();
            let results = [passes(&lines, &normaliser), passes(&reversed, &normaliser)];
            assert_eq!(results, [passing.contains(example); 2], "{lines:?}");
        }
    }
}

/// Each normalisation, its count of lines, and its worst gap.
fn counts(settings: &str, texts: &[&str]) -> Vec<(Normalisation, u64, Option<f64>)> {
    let comparison = compared(texts, &normaliser(settings)).unwrap();
    comparison.counts.iter().map(|count| (count.normalisation, count.lines, count.worst_gap())).collect()
}

#[test]
fn a_tie_settles_plain_text_only_if_every_exact_number_names_it() {
    let passing = [
        "{0.125:.2}|0.12|0.13",
        "{0.125:.2}|{0.12500000000000003:.2}|0.13",
        "a {-9.995:.2} b {0.5:.0}|a -9.99 b 0|a -10.00 b 1",
        "{0.125:.2} 0.38|0.13 {0.375:.2}|0.12 0.37",
        "{-0.005:.2}|-0.01|-0.00|0.00",
        "a-{1.5:.0}|a-1",
        "-{0.5:.0}|-1|0",
        "-0 {0.5:.0}|0 1",
    ];
    let failing = [
        "{0.125:.2}|{0.124:.2}|0.13",
        "{0.125:.2}|{0.115:.2}|0.13",
        "{0.125:.2}|{0.134:.2}|0.13",
        "{0.125:.2}|0.13|0.11",
        "{0.125:.2}|-0.13",
        "{-0.125:.2}|0.13",
        "{-0.125:.2}|--0.13",
        "{0.125:.2}|0.130",
        "{0.125:.2}|10.13",
        "{0.005:.2}|-0.01",
        "-{0.5:.0}|1",
        "-0 -{0.5:.0}|0 1",
        "1{0.5:.0}|1",
        "{0.5:.0}1|1",
        "1{0.125:.2}|10.13",
        "{0.125:.2} 0.12|0.12 0.13",
        "{0.125:.2} a|0.13 b",
        "{0.125:.2}\n0.12|0.12\n0.13",
    ];
    judges("{}", &passing, &failing);
    judges("rules: [{ replace: '(0.13)', with: ' $1' }, { replace: ' ', with: '' }]", &[], &["{0.125:.2}|{0.134:.2}"]);
}

#[test]
fn an_exact_zero_matches_either_sign() {
    let failing =
        ["a{0:.2}|a-0.0", "a{0:.2}|a-0.01", "a{0:.2}|a--0.00", "a{1:.0}|a-1", "a-{0:.0}|a0", "a{0:.0}|a-{0:.0}"];
    judges("{}", &["a{-0.001:.2}|a{0.004:.2}|a-0.00|a0.00", "a-{0:.0}|a--0"], &failing);
    judges("{}", &[], &["{0.5:.0} a{1:.0}|1 a-1"]);
    judges("negative_zero: keep", &["{-0.005:.2}|-0.00|-0.01"], &["{0:.2}|-0.00", "{-0.005:.2}|0.00"]);
    judges("rules: [{ tolerance: { abs: 0.01 } }]", &[], &["a 1e{0:.2}|a 1e{0:.1}|a 1e-0.00"]);
}

#[test]
fn no_rule_for_numbers_hides_the_sign_of_a_quantity() {
    let failing = ["-0:30|0:30", "-0 30 00|0 30 00", "-00 30 00|00 30 00", "-0 05.5|0 05.5", "-0 1/2|0 1/2"];
    for rules in [
        "{ round: 0 }",
        "{ round: 2 }",
        "{ tolerance: { abs: 0.1 } }",
        "{ match: '(.*)', tolerance: { abs: 0.1 } }",
        "{ round: 2 }, { tolerance: { abs: 0.1 } }",
    ] {
        judges(&format!("rules: [{rules}]"), &["-0 30 00.51|-0 30 00.512"], &failing);
    }
}

#[test]
fn a_tolerance_holds_for_every_pair_and_for_nothing_but_numbers() {
    let passing = ["1.00|1.01|1.005", "a 1.01 b 7 c -0.005m|a 1.02 b 7 c 0.005m", "1|1.0", "9.999 1.0|10 1.001"];
    let failing = [
        "1.00|1.01|0.99",
        "1.00|1.0100000000000000001",
        "a 1.00|b 1.01",
        "1.00 a|1.01 b",
        "1.00 a 2.00|1.01 b 2.01",
        "1.00 2.00|1.01 2.02",
        "1.00 2.00|1.02 2.01",
        "1.00|1.01\n",
        "1.00| 1.01",
        "1.00|1.01 1.01",
        "v1.00|v1.01",
        "1.0.00|1.0.01",
        "1e999|1.0e999",
        "0.00{0.5:.0}|1",
    ];
    judges("rules: [{ tolerance: { abs: 0.01 } }]", &passing, &failing);
    judges("rules: [{ tolerance: { rel: 0.1 } }]", &["90.0|100", "-9.0|-10"], &["89.9|100", "0|1e-300", "-99|-100"]);
    judges("rules: [{ tolerance: { ulps: 1 } }]", &["0.3|0.30000000000000004"], &["0.3|0.3000000000000001"]);
    judges("rules: [{ tolerance: { abs: 1, rel: 0.1 } }]", &["0.0|1.0", "90.0|100.0"], &["5.0|7.0"]);
}

#[test]
fn a_tolerance_reaches_only_its_own_lines_and_groups() {
    let rules = r"rules: [{ match: 'a=([\d.]+)', tolerance: { abs: 2 } }, { match: '^b', tolerance: { abs: 0.1 } }]";
    let failing = ["a=1 1.0|a=3 1.1", "b a=1 1.0|b a=3 1.2", "a=1e9|a=2e9", "b 1|b 2"];
    judges(rules, &["a=1|a=3", "b 1.0 a=1.0 1.0|b 1.1 a=3.0 1.1", "b a=1.0|b a=1.1"], &failing);
    judges(r"rules: [{ match: '^1\.0$', tolerance: { abs: 1 } }]", &[], &["1.0|1.1"]);
}

#[test]
fn normalised_lines_are_counted_with_the_worst_gap() {
    assert_eq!(
        counts("{}", &["-0\n-0\n{1:.0}\n-0", "0\n-0\n1\n-0"]),
        [(NegativeZero, 1, None), (ExactNumbers, 1, None)]
    );
    assert_eq!(counts("{}", &["{0.5:.0}", "1"]), [(Witness, 1, None)]);
    assert_eq!(counts("{}", &["{1:.0}", "{1.2:.0}"]), [(ExactNumbers, 1, None)]);
    assert_eq!(counts("{}", &["-0 a", "0 b", "0 a"]), []);
    assert_eq!(counts("rules: [{ match: x, ignore: true }]", &["a\nx\n", "a\nx\n"]), [(Rule(0), 2, None)]);
    let gap = |bound: &str, texts| counts(&format!("rules: [{{ json: true }}, {{ tolerance: {bound} }}]"), texts);
    assert_eq!(gap("{ abs: 1 }", &["1.5 7.0\n1.0\n", "1.0 7.0\n1.25\n"]), [(Rule(1), 2, Some(0.5))]);
    assert_eq!(gap("{ rel: 1 }", &["3.0", "4.0"]), [(Rule(1), 1, Some(0.25))]);
    assert_eq!(gap("{ ulps: 9 }", &["0.3", "0.3000000000000001"]), [(Rule(1), 1, Some(2.0))]);
    assert_eq!(gap("{ abs: 1 }", &["-0 1.0", "0 1.5"]), [(Rule(1), 1, Some(0.5)), (NegativeZero, 1, None)]);
}

#[track_caller]
fn needs(settings: &str, lines: [&str; 2], expected: &[Normalisation]) {
    assert!(passes(&lines, &normaliser(settings)));
    let counted = Vec::from_iter(counts(settings, &lines).into_iter().map(|(normalisation, ..)| normalisation));
    assert_eq!(counted, expected);
}

#[test]
fn exact_numbers_are_counted_only_where_their_values_differ() {
    needs("{}", ["{1:.1} {1e21:.0} {NaN:.1} {0.1:.2}", "{1.0:.1} {1e+21:.0} {-nan:.1} {0.10000000000000001:.2}"], &[]);
    needs("{}", ["{1:.1} {0.3:.1}", "{1.0:.1} {0.30000000000000004:.1}"], &[ExactNumbers]);
    needs("{}", ["{1.234:.2}", "1.23"], &[ExactNumbers]);
    needs("{}", ["{1:.1} -0", "{1.0:.1} 0"], &[NegativeZero]);
    needs("{}", ["{1.01:.1} -0", "{1.0:.1} -0"], &[ExactNumbers]);
    needs("rules: [{ round: 1 }]", ["{1:.1} 5 2.01", "{1.0:.1} 5.0 2.02"], &[Rule(0)]);
    needs("rules: [{ tolerance: { abs: 1 } }]", ["{1:.1} -0", "{1.5:.1} -0"], &[Rule(0)]);
}

#[test]
fn a_rule_is_counted_only_where_the_lines_would_differ_but_for_it() {
    let rules = r"rules: [{ replace: '0x\w+', with: ADDRESS }, { round: 1 }, { replace: 'x\w+', with: '' }]";
    needs(rules, ["0x1f 1.01", "0x1f 1.02"], &[Rule(1)]);
    needs(rules, ["0x1f 1.01", "0x20 1.01"], &[Rule(0)]);
    needs(rules, ["0x1f 1.01", "0x20 1.02"], &[Rule(0), Rule(1)]);
    needs(rules, ["0x1f {1:.1}", "0x1f {1.0:.1}"], &[]);
    needs("rules: [{ round: 1 }, { replace: '[0-9.]+', with: N }]", ["1.01", "1.02"], &[Rule(0), Rule(1)]);
    needs("rules: [{ round: 2 }, { tolerance: { abs: 1 } }]", ["a 1.001 {1:.1}", "a 1.001 {1.5:.1}"], &[Rule(1)]);
}

#[test]
fn equal_lines_that_a_rule_empties_are_nothing_to_compare() {
    for rule in ["{ replace: x, with: '' }", "{ match: x, ignore: true }"] {
        assert!(!compared(&["x\nx\n"; 2], &normaliser(&format!("rules: [{rule}]"))).unwrap().has_text, "{rule}");
    }
}

#[test]
fn the_largest_group_is_the_baseline_and_both_ends_of_a_wide_gap_are_outliers() {
    // The baseline, then each outlier and the source that it differs from.
    let outliers_of = |texts: &[&str]| {
        let comparison = compared(texts, &NORMALISERS[6]).unwrap();
        let agree = |one, other| comparison.agree(one, other);
        let baseline = majority(agree, texts.len());
        let outliers = outliers(agree, texts.len(), baseline);
        (baseline, Vec::from_iter(outliers.iter().map(|outlier| (outlier.source, outlier.against))))
    };
    assert_eq!(outliers_of(&["a", "a"]), (0, vec![]));
    assert_eq!(outliers_of(&["a", "b", "b"]), (1, vec![(0, 1)]));
    assert_eq!(outliers_of(&["a", "b", "c"]), (0, vec![(1, 0), (2, 0)]));
    assert_eq!(outliers_of(&["0.99", "1.00", "1.01", "2.00"]), (1, vec![(0, 2), (2, 0), (3, 1)]));
}

#[test]
fn sources_that_agree_are_compared_to_the_end_after_another_has_diverged() {
    let filler = "same\n".repeat(EXCERPT_LINES + 5);
    let long = format!("{}\n", "a".repeat(EXCERPT_BYTES / 2));
    let texts = [format!("a\n{filler}a\n"), format!("a\n{filler}b\n"), format!("b\n{filler}a\n")];
    let comparison = compared(&texts, &NORMALISERS[0]).unwrap();
    let excerpts = comparison
        .divergences
        .iter()
        .map(|divergence| (divergence.excerpts[0].number, divergence.excerpts[0].lines.len()));
    assert_eq!(Vec::from_iter(excerpts), [(1, EXCERPT_LINES), (EXCERPT_LINES as u64 + 7, 1)]);
    let comparison = compared(&[long.repeat(4), "b\n".into()], &NORMALISERS[0]).unwrap();
    assert_eq!((comparison.divergences[0].excerpts[0].lines.len(), comparison.lines), (2, 2));
}

#[test]
fn a_source_that_cannot_be_read_is_an_error_that_names_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let write_only = std::fs::File::create(&file).unwrap();
    for (lines, start) in [(Lines::from_reader(write_only), "bad: "), (Lines::of(b"\n{1:.999}"), "bad, line 2: ")] {
        let mut sources = [Source::new("good", Lines::of(b"\n")), Source::new("bad", lines)];
        assert!(compare(&mut sources, &NORMALISERS[0]).unwrap_err().to_string().starts_with(start));
    }
}

/// In quadratic time, each of these takes minutes.
#[test]
fn large_inputs_take_linear_time() {
    let started = Instant::now();
    let [signed, unsigned] = ["-0", "0"].map(|zero| format!("{zero} {}\n", "x".repeat(80)).repeat(50_000));
    assert!(passes(&[&signed, &signed, &unsigned], &NORMALISERS[0]));
    let [one, other] = [" 1.0", " 2.0"].map(|number| "x".repeat(8 << 20) + &number.repeat(300_000));
    assert!(!passes(&[one, other], &NORMALISERS[6]));
    assert!(started.elapsed() < Duration::from_secs(60));
}
