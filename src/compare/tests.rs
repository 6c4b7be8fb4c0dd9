use std::io::{self, Read};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use fastrand::Rng;
use regex::{Captures, Regex};

use super::source::Source;
use super::verdict::{majority, odd_sources};
use super::{Comparison, EXCERPT_BYTES, EXCERPT_LINES, compare};
use crate::invariants::numbers::rounded;
use crate::invariants::random::{self, pick, repeat};
use crate::invariants::{NORMALISERS, compared, normaliser};
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::set::Normalisation::{self, ExactNumbers, NegativeZero, Rule, Witness};
use crate::normalise::set::NormalisationSet;
use crate::normalise::{LineStatus, Normaliser};
use crate::output::Lines;

fn passes(texts: &[impl AsRef<[u8]>], normaliser: &Normaliser) -> bool {
    compared(texts, normaliser).is_some_and(|comparison| comparison.partings.is_empty())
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
            let verdicts = [passes(&lines, &normaliser), passes(&reversed, &normaliser)];
            assert_eq!(verdicts, [passing.contains(example); 2], "{lines:?}");
        }
    }
}

fn excuses(settings: &str, texts: &[&str]) -> Vec<(Normalisation, u64, Option<f64>)> {
    let comparison = compared(texts, &normaliser(settings)).unwrap();
    comparison.excuses.iter().map(|excuse| (excuse.step, excuse.lines, excuse.gap)).collect()
}

/// The most that the stated normalisations allow: exact numbers are rounded, and a zero that stands alone is unsigned.
fn most_lenient_reading(line: &str) -> String {
    static EXACT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([-+.\deE]+):\.(\d+)\}").unwrap());
    static ZERO: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|[^\w.)\]-])-(0\.0+,|0(?:\.0+)?(?:[.,:]?$|[.,:]?[^\d.,:]|[.,:]{2}))").unwrap());
    let expanded = EXACT.replace_all(line, |groups: &Captures| match (groups[1].parse(), groups[2].parse()) {
        (Ok(value), Ok(places)) => format!("<{}>", rounded(value, places).text),
        _ => groups[0].into(),
    });
    ZERO.replace_all(&ZERO.replace_all(&expanded, "$1$2"), "$1$2").into()
}

#[test]
fn no_edit_of_one_character_passes_except_by_a_stated_normalisation() {
    let words =
        "0 -0 0.00 -0.0 -0.001 10 3-0 x-0 -0,5 -0:30 -007 1e-0 0.12 NaN é a[1]-0 {0.125:.2} {-1.231:.2} {70:.0}";
    let (words, alphabet) = (Vec::from_iter(words.split(' ')), Vec::from_iter("0015-- .,:{}ex\r\t\n\0é".chars()));
    let mut excused = 0;
    repeat(2000, |rng| {
        let line =
            [pick(rng, &["", "a=", "("]), pick(rng, &words), pick(rng, &[" ", ", ", "m; "]), pick(rng, &words), "\n"];
        let line = line.concat();
        let mut edited: Vec<char> = line.chars().collect();
        let at = rng.usize(..edited.len());
        let (removed, added) = pick(rng, &[(0, 1), (1, 0), (1, 1)]);
        edited.splice(at..at + removed, (0..added).map(|_| pick(rng, &alphabet)));
        let edited = String::from_iter(edited);
        if edited != line && passes(&[&line, &edited], &NORMALISERS[0]) {
            assert_eq!(most_lenient_reading(&line), most_lenient_reading(&edited), "{line:?} passed as {edited:?}");
            excused += 1;
        }
    });
    assert!(excused > 10, "the oracle was hardly asked");
}

/// Gives a few bytes at a time, so that buffers end anywhere.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = pick(&mut self.1, &[1, 7, 40, 1000]).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

/// Each canonical line with its number as printed, and then the number of the line after the last.
fn numbered_lines(text: &[u8], normaliser: &Normaliser) -> Vec<(Option<Vec<u8>>, u64)> {
    let raws: Vec<&[u8]> = text.split_inclusive(|byte| *byte == b'\n').collect();
    let kept = raws.iter().zip(1..).filter_map(|(raw, number)| {
        let mut line = Line::default();
        let fate = normaliser.normalise(raw, LineOrigin::Printed, NormalisationSet::EMPTY, &mut line).unwrap();
        line.text.extend(line.newline.then_some(b'\n'));
        (fate == LineStatus::Kept).then_some((Some(line.text), number))
    });
    kept.chain([(None, raws.len() as u64 + 1)]).collect()
}

#[test]
fn the_streaming_comparison_agrees_with_a_naive_one_wherever_buffers_end() {
    let long = "long line ".repeat(15) + "\n";
    let lines = ["\n", " \n", "x\n", "a 0\n", "a -0\n", "a 0", "{1.5:.1}\n", "1.5\n", &long];
    repeat(300, |rng| {
        let normaliser = &NORMALISERS[pick(rng, &[0, 0, 5, 7])];
        let mut texts = vec![Vec::from_iter((0..rng.usize(..9)).map(|_| pick(rng, &lines))); rng.usize(2..=4)];
        for text in &mut texts {
            let (at, added) = (rng.usize(..=text.len()), rng.usize(..2));
            text.splice(at..text.len().min(at + rng.usize(..2)), (0..added).map(|_| pick(rng, &lines)));
        }
        let texts: Vec<String> = texts.iter().map(|lines| lines.concat()).collect();
        let trickling = texts.iter().map(|text| Lines::from_reader(Trickle(text.as_bytes(), rng.fork())));
        let streamed = compare(&mut Vec::from_iter(trickling.map(|lines| Source::new("", lines))), normaliser).unwrap();
        let whole = compared(&texts, normaliser).unwrap();
        let naive: Vec<_> = texts.iter().map(|text| numbered_lines(text.as_bytes(), normaliser)).collect();
        let has_text = naive.iter().flatten().flat_map(|(line, _)| line).any(|text| !text.trim_ascii().is_empty());
        for comparison in [streamed, whole] {
            assert_eq!(
                (comparison.has_text, comparison.lines),
                (has_text, texts[0].lines().count() as u64),
                "{texts:?}"
            );
            for (a, b) in (0..texts.len()).flat_map(|a| (0..texts.len()).map(move |b| (a, b))) {
                let expected = naive[a].iter().zip(&naive[b]).find(|(one, other)| one.0 != other.0);
                let found = comparison.parting(a, b).map(|parting| parting.excerpts[a].number);
                assert_eq!(found, expected.map(|(one, _)| one.1), "{a} and {b} of {texts:?}");
            }
        }
    });
}

#[test]
fn the_order_of_sources_changes_no_verdict() {
    repeat(300, |rng| {
        let (mut lines, normaliser) = (random::ports(rng, 3), &NORMALISERS[pick(rng, &[0, 0, 1, 3, 6])]);
        let verdict = passes(&lines, normaliser);
        rng.shuffle(&mut lines);
        assert_eq!(passes(&lines, normaliser), verdict, "{:?}", String::from_utf8_lossy(&lines.concat()));
    });
}

#[test]
fn a_tie_excuses_plain_text_only_if_every_exact_number_names_it() {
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
fn an_exact_zero_excuses_either_sign() {
    let failing =
        ["a{0:.2}|a-0.0", "a{0:.2}|a-0.01", "a{0:.2}|a--0.00", "a{1:.0}|a-1", "a-{0:.0}|a0", "a{0:.0}|a-{0:.0}"];
    judges("{}", &["a{-0.001:.2}|a{0.004:.2}|a-0.00|a0.00", "a-{0:.0}|a--0"], &failing);
    judges("{}", &[], &["{0.5:.0} a{1:.0}|1 a-1"]);
    judges("negative_zero: keep", &["{-0.005:.2}|-0.00|-0.01"], &["{0:.2}|-0.00", "{-0.005:.2}|0.00"]);
    judges("rules: [{ tolerance: { abs: 0.01 } }]", &[], &["a 1e{0:.2}|a 1e{0:.1}|a 1e-0.00"]);
}

#[test]
fn no_rule_for_numbers_excuses_the_sign_of_a_quantity() {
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
fn excused_lines_are_counted_with_the_worst_gap() {
    assert_eq!(
        excuses("{}", &["-0\n-0\n{1:.0}\n-0", "0\n-0\n1\n-0"]),
        [(NegativeZero, 1, None), (ExactNumbers, 1, None)]
    );
    assert_eq!(excuses("{}", &["{0.5:.0}", "1"]), [(ExactNumbers, 1, None), (Witness, 1, None)]);
    assert_eq!(excuses("{}", &["{1:.0}", "{1.2:.0}"]), [(ExactNumbers, 1, None)]);
    assert_eq!(excuses("{}", &["-0 a", "0 b", "0 a"]), []);
    assert_eq!(excuses("rules: [{ match: x, ignore: true }]", &["a\nx\n", "a\nx\n"]), [(Rule(0), 2, None)]);
    let gap = |bound: &str, texts| excuses(&format!("rules: [{{ json: true }}, {{ tolerance: {bound} }}]"), texts);
    assert_eq!(gap("{ abs: 1 }", &["1.5 7.0\n1.0\n", "1.0 7.0\n1.25\n"]), [(Rule(1), 2, Some(0.5))]);
    assert_eq!(gap("{ rel: 1 }", &["3.0", "4.0"]), [(Rule(1), 1, Some(0.25))]);
    assert_eq!(gap("{ ulps: 9 }", &["0.3", "0.3000000000000001"]), [(Rule(1), 1, Some(2.0))]);
    assert_eq!(gap("{ abs: 1 }", &["-0 1.0", "0 1.5"]), [(Rule(1), 1, Some(0.5)), (NegativeZero, 1, None)]);
}

#[test]
fn equal_lines_that_a_rule_empties_are_nothing_to_compare() {
    for rule in ["{ replace: x, with: '' }", "{ match: x, ignore: true }"] {
        assert!(!compared(&["x\nx\n"; 2], &normaliser(&format!("rules: [{rule}]"))).unwrap().has_text, "{rule}");
    }
}

fn odd(comparison: &Comparison, count: usize) -> (usize, Vec<(usize, usize)>) {
    let baseline = majority(comparison, count);
    (baseline, odd_sources(comparison, count, baseline).iter().map(|odd| (odd.source, odd.against)).collect())
}

#[test]
fn the_largest_group_is_the_baseline_and_both_ends_of_a_wide_gap_are_odd() {
    let odd_of = |texts: &[&str]| odd(&compared(texts, &NORMALISERS[6]).unwrap(), texts.len());
    assert_eq!(odd_of(&["a", "a"]), (0, vec![]));
    assert_eq!(odd_of(&["a", "b", "b"]), (1, vec![(0, 1)]));
    assert_eq!(odd_of(&["a", "b", "c"]), (0, vec![(1, 0), (2, 0)]));
    assert_eq!(odd_of(&["0.99", "1.00", "1.01", "2.00"]), (1, vec![(0, 2), (2, 0), (3, 1)]));
}

#[test]
fn sources_that_agree_are_compared_to_the_end_after_another_has_parted() {
    let (filler, long) = ("same\n".repeat(EXCERPT_LINES + 5), format!("{}\n", "a".repeat(EXCERPT_BYTES / 2)));
    let texts = [format!("a\n{filler}a\n"), format!("a\n{filler}b\n"), format!("b\n{filler}a\n")];
    let comparison = compared(&texts, &NORMALISERS[0]).unwrap();
    let excerpts =
        comparison.partings.iter().map(|parting| (parting.excerpts[0].number, parting.excerpts[0].lines.len()));
    assert_eq!(Vec::from_iter(excerpts), [(1, EXCERPT_LINES), (EXCERPT_LINES as u64 + 7, 1)]);
    let comparison = compared(&[long.repeat(4), "b\n".into()], &NORMALISERS[0]).unwrap();
    assert_eq!((comparison.partings[0].excerpts[0].lines.len(), comparison.lines), (2, 2));
}

#[test]
fn a_source_that_cannot_be_read_is_an_error_that_names_it() {
    let folder = std::fs::File::open(env!("CARGO_MANIFEST_DIR")).unwrap();
    for (lines, start) in [(Lines::from_reader(folder), "bad: "), (Lines::of(b"\n{1:.999}"), "bad, line 2: ")] {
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
