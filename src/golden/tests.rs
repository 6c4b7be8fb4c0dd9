use super::format::{is_golden, parse};
use super::record;
use crate::compare::Comparison;
use crate::compare::files::SourceFiles;
use crate::invariants::strategies::{self, check, mixture};
use crate::invariants::{bytes_of, compared_files, goldens, normaliser};
use crate::normalise::set::Normalisation::{Rule, Witness};
use crate::output::Output;
use crate::output::transcript::Transcript;

const RECORD: &str = "parity golden 1\ncase a\ninput 00000000000000ff numbers plain\n";

fn output(text: &str) -> Output {
    Output::Memory(text.into())
}

fn printed(text: &str) -> Transcript {
    output(text).into()
}

/// Compares `now` under the settings `later` with what was recorded from `then` under `earlier`.
fn against_record((earlier, then): (&str, &str), (later, now): (&str, &str)) -> Comparison {
    let (facts, lines) = record::of(&[&printed(then)], 0, &normaliser(earlier)).unwrap();
    let now = printed(now);
    let later = normaliser(later);
    compared_files(&[SourceFiles::of_engine("engine", &now), facts.source(&lines, "engine", &later)], &later)
}

fn passes(then: (&str, &str), now: (&str, &str)) -> bool {
    against_record(then, now).divergences.is_empty()
}

#[test]
fn any_bytes_survive_a_round_trip() {
    let pieces =
        "a|é| | |\t|\r|\n|\n|\\|\\x41|\0|\x0c|\u{a0}|\u{feff}|\u{2028}|#|+|case a|=======|\\ no newline at the end";
    check(300, mixture(pieces, 12), |bytes| goldens::bytes_survive(&bytes));
}

#[test]
fn a_long_line_survives_being_wrapped() {
    goldens::bytes_survive(format!("{} é\n", "a".repeat((1 << 20) - 2)).as_bytes());
}

#[test]
fn whatever_is_blessed_passes_against_its_own_golden() {
    check(200, strategies::text(), |text| goldens::what_is_blessed_passes(&[&text]));
    check(100, strategies::ports(3), |lines| {
        goldens::what_is_blessed_passes(&Vec::from_iter(lines.iter().map(String::as_bytes)));
    });
    for text in ["at 12:00\n", "a\nx", "a=1.25\n", "{1.5x:.2}\n", "-0 05.555\n", "a= -0 30 00.5\n"] {
        goldens::what_is_blessed_passes(&[text.as_bytes()]);
    }
}

#[test]
fn only_ties_and_lone_zeros_keep_their_braces() {
    let (facts, lines) =
        record::of(&[&printed("{-5.585:.2} {1.234:.2} {0:.1} a{-0.01:.1} -0\n")], 7, &normaliser("{}")).unwrap();
    assert_eq!(String::from_utf8_lossy(&bytes_of(&lines.text)), "{-5.585:.2} 1.23 0.0 a{0:.1} 0\n");
    assert_eq!((facts.input_hash, facts.exact), (7, true));
}

#[test]
fn a_record_witnesses_for_plain_text_and_is_settled_only_if_it_was_plain() {
    let passes = |then, now| passes(("{}", then), ("{}", now));
    assert!(passes("{0.125:.2}", "0.13") && passes("0.13", "{0.125:.2}") && passes("a{0:.2}", "a-0.00"));
    assert!(!passes("{0.134:.2}", "{0.125:.2}") && !passes("{0.125:.2}", "{0.134:.2}"));
    assert!(!passes("{0.124:.2}", "0.13") && !passes("{0.134:.2}\nend", "{0.125:.2}\nend"));
}

#[test]
fn a_long_decimal_survives_its_record_and_a_change_to_its_last_place_does_not() {
    let round = "rules: [{ round: 2 }]";
    let passes = |then, now| passes((round, then), (round, now));
    for (then, alike, changed) in [
        ("90071992547409.93", "90071992547409.931", "90071992547409.94"),
        ("90071992547409.945", "90071992547409.94", "90071992547409.95"),
        ("-1000000000000000050.755", "-1000000000000000050.76", "-1000000000000000050.75"),
        ("1.000000000000000050745e18", "1000000000000000050.74", "1000000000000000050.75"),
    ] {
        assert!(passes(then, then) && passes(then, alike) && !passes(then, changed), "{then}");
    }
}

#[test]
fn a_plain_engine_is_recorded_as_it_printed_whatever_the_others_witness() {
    let (facts, lines) = record::of(&[&printed("0.13"), &printed("{0.125:.2}")], 0, &normaliser("{}")).unwrap();
    assert_eq!((facts.exact, bytes_of(&lines.text)), (false, b"0.13".into()));
}

#[test]
fn a_record_is_exact_even_if_a_rule_moved_its_number() {
    let rules = "rules: [{ replace: 'a(0.13)', with: 'b$1' }]";
    assert!(!passes((rules, "a{0.134:.2}"), (rules, "b{0.125:.2}")));
}

#[test]
fn a_record_goes_through_new_rules_but_not_old_ones_again() {
    let old = "rules: [{ replace: a, with: aa }]";
    let both = "rules: [{ replace: b, with: c }, { replace: a, with: aa }]";
    assert!(passes((old, "a b\n"), (both, "a c\n")));
    assert!(!passes((old, "z\na\n"), (old, "z\naa\n")));
}

#[test]
fn what_a_record_has_been_through_is_not_counted_against_it() {
    let counted = |then, now| {
        let comparison = against_record(then, now);
        assert!(comparison.divergences.is_empty());
        Vec::from_iter(comparison.counts.iter().map(|count| count.normalisation))
    };
    let masking = r"rules: [{ replace: '0x\w+', with: ADDRESS }]";
    let line = "0x1f {1.234:.2} {0.125:.2} -0\n";
    let moved = "0x20 {1.234:.2} {0.125:.2} -0\n";
    assert_eq!(counted(("{}", line), ("{}", line)), []);
    assert_eq!(counted((masking, line), (masking, line)), []);
    assert_eq!(counted((masking, line), (masking, moved)), []);
    assert_eq!(counted(("{}", line), (masking, line)), []);
    assert_eq!(counted(("{}", line), (masking, moved)), [Rule(0)]);
    assert_eq!(counted(("{}", "{0.125:.2}"), ("{}", "0.13")), [Witness]);
}

#[test]
fn a_record_names_the_rules_that_rewrote_it_by_a_fixed_fingerprint() {
    let rules = normaliser("rules: [{ tolerance: { abs: 1 } }, { round: 2 }]");
    assert_eq!(
        record::of(&[&printed("1\n")], 0, &rules).unwrap().0.rules.as_str(),
        &blake3::hash(b"round\n\n2").to_hex()[..8]
    );
}

#[test]
fn a_damaged_file_is_refused_at_its_line() {
    let damage = [
        ("| a\n<<<<<<< HEAD\n", 5, "conflict marker"),
        ("|||||||\n", 4, "conflict marker"),
        ("case a\n", 4, "is repeated"),
        ("case b\n", 4, "middle of a record"),
        ("case b\n| a\n", 5, "`input` line"),
        ("case b\ninput ff numbers plain\n", 5, "`input` line"),
        ("|a\n", 4, "damaged"),
        ("| \\q\n", 4, "damaged"),
        ("| \\x4\n", 4, "damaged"),
        ("+ a\n", 4, "can't have this line"),
        ("| a\n\\ no newline at the end\n| b\n", 6, "can't have this line"),
        (" | a\n", 4, "can't have this line"),
    ];
    let files = damage.map(|(rest, line, cause)| (format!("{RECORD}{rest}"), line, cause));
    let starts = [("", "is empty"), ("parity golden 3\n", "newer"), ("parity golden 0\n", "starts with")];
    for (file, line, cause) in files.into_iter().chain(starts.map(|(file, cause)| (file.into(), 1, cause))) {
        let error = parse("g.txt", output(&file)).err().expect(&file).to_string();
        assert!(error.contains(&format!("g.txt:{line}")) && error.contains(cause), "{error}");
    }
    let pieces = "\n|\n+ |\\|\\x4|a|é|\ncase b|\nrecorded by |\n\\ no newline at the end";
    check(300, mixture(pieces, 6), |rest| {
        goldens::a_file_is_read_or_refused(&[RECORD.as_bytes(), b"| ", &rest].concat());
    });
}

#[test]
fn comments_blank_lines_and_stray_byte_order_marks_hide_no_line() {
    let file = output(&format!("\u{feff}{RECORD}| a\n\n# note\n\u{feff}| b\n"));
    assert!(is_golden(&file).unwrap() && !is_golden(&output("notes\n")).unwrap());
    let golden = parse("g.txt", file).unwrap();
    assert_eq!(bytes_of(&golden.lines_of(&golden.records["a"]).unwrap().text), b"a\nb\n");
}
