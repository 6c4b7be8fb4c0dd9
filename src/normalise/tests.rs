use proptest::prelude::*;
use proptest::sample::select;

use super::line::{Line, LineOrigin};
use super::set::Normalisation::{self, ExactNumbers, NegativeZero, Rule, Witness};
use super::{LineStatus, Normaliser, RuleContext, token};
use crate::invariants::strategies::{self, check};
use crate::invariants::{canonical, normaliser, numbers};
use crate::limits;
use crate::project::document::Document;
use crate::project::rules::Compare;
use crate::project::yaml;

#[track_caller]
fn gives(settings: &str, examples: &[(&str, &str)]) {
    let normaliser = normaliser(settings);
    for (raw, expected) in examples {
        assert_eq!(String::from_utf8_lossy(&canonical(raw.as_bytes(), &normaliser).unwrap().text), *expected, "{raw}");
    }
}

/// `examples` have `|` between them.
#[track_caller]
fn leaves(settings: &str, examples: &str) {
    gives(settings, &Vec::from_iter(examples.split('|').map(|raw| (raw, raw))));
}

fn line(settings: &str, raw: &str) -> Line {
    canonical(raw.as_bytes(), &normaliser(settings)).unwrap()
}

fn marked(line: &Line) -> Vec<&str> {
    line.marks.iter().map(|mark| str::from_utf8(&line.text[mark.span.clone()]).unwrap()).collect()
}

#[test]
fn normalising_twice_changes_nothing() {
    check(500, strategies::text(), |text| numbers::normalising_twice_changes_nothing(&text));
}

/// Mostly a few places, and now and then more than a double has digits.
fn places() -> impl Strategy<Value = usize> {
    prop_oneof![2 => 0..=3_usize, 1 => 0..=16_usize, 1 => 0..=25_usize]
}

/// A size in units of the last place: a tie, a whole number, or one at or near the edge of a tie's window.
fn units_near_a_tie() -> impl Strategy<Value = f64> {
    let below = (0..17_u32).prop_flat_map(|digits| prop_oneof![Just(10_u64.pow(digits) - 1), 0..10_u64.pow(digits)]);
    below.prop_flat_map(|below| {
        let tie = below as f64 + 0.5;
        let offset = prop_oneof![5 => select(vec![0.0, 0.5, 5e-10, 1e-3, tie * 1e-13]), 1 => 0.0..2e-3];
        (offset, select(SIGNS)).prop_map(move |(offset, sign)| tie + offset * sign)
    })
}

const SIGNS: &[f64] = &[1.0, -1.0];

#[test]
fn rounding_is_exact_at_ties_and_at_the_edges_of_their_windows() {
    check(600, (units_near_a_tie(), places(), -2..=2_i64, select(SIGNS)), |(units, places, ulps, sign)| {
        let near = units / 10_f64.powi(places as i32);
        let size = f64::from_bits(near.to_bits().saturating_add_signed(ulps));
        numbers::rounding_is_exact(size * sign, places);
    });
}

#[test]
fn round_is_exact_for_decimals_of_any_length_and_exponent() {
    let kept = "-?[0-9]{1,3}|-?[0-9]{1,30}|9{1,20}";
    let cut_off = "5|50{1,14}[0-9]{1,3}|49{1,14}[0-9]{1,3}|501|499|5000000005|4999999995|[0-9]{1,40}";
    check(600, (kept, cut_off, places(), any::<bool>()), |(kept, cut_off, places, has_point)| {
        let decimal = if has_point {
            format!("{kept}.{cut_off}e-{places}")
        } else {
            format!("{kept}{cut_off}E-{}", places + cut_off.len())
        };
        numbers::round_counts_every_digit(&decimal, places);
    });
    check(300, (r"-?[0-9]{1,25}\.[0-9]{1,25}(e[-+]?[0-9]{1,2})?", places()), |(decimal, places)| {
        numbers::round_counts_every_digit(&decimal, places);
    });
}

#[test]
fn rounding_is_exact_where_doubles_lie_thickest_at_an_edge() {
    for places in 0..40 {
        for edge in ["0.4999999995", "0.5000000005"] {
            numbers::rounding_is_exact(format!("{edge}e-{places}").parse().unwrap(), places);
        }
    }
}

#[test]
fn rounding_is_exact_at_any_size_and_any_places() {
    check(60, (any::<u64>(), 0..=limits::PLACES), |(bits, places)| {
        numbers::rounding_is_exact(f64::from_bits(bits), places);
    });
    for value in [0.0, -0.0, 5e-324, f64::MAX, f64::NEG_INFINITY, f64::NAN, 1e15] {
        for places in [0, 1, 15, 16, limits::PLACES] {
            numbers::rounding_is_exact(value, places);
        }
    }
}

#[test]
fn an_exact_number_has_many_spellings() {
    gives("{}", &[("{+1.5:.2} {.5:.1} {2.:.0} {1E2:.01} {12:.0}{-12:.2}", "1.50 0.5 2 100.0 12-12.00")]);
    gives("{}", &[("{-NaN:.1} {snan:.1} {nan(0x5):.1} {-1.#IND:.1}", "nan nan nan nan")]);
    gives("{}", &[("{+Inf:.1} {-∞:.1} {Infinity:.1}", "inf -inf inf"), ("{{1.26:.1}:.2}", "1.30")]);
    gives("negative_zero: keep", &[("{-0.001:.2} {-0:.0} -0", "-0.00 -0 -0")]);
    let longest = "9".repeat(limits::NUMBER_BYTES);
    gives("{}", &[(&format!("a {{{longest}:.0}}"), &format!("a {longest}"))]);
    leaves("{}", &format!("{{9{longest}:.0}}"));
}

#[test]
fn braces_that_hold_no_exact_number_are_text() {
    leaves("{}", "{1:.}|{1:2}|{:.2}|{1.5}|1:.2}|}1:.2}|{ 1:.2}|{1x:.2}|{--1:.2}|{1e999:.2}|{inf(1):.2}|{1:.2f}|{1:.2");
}

#[test]
fn too_many_places_are_refused() {
    for places in ["341", "99999999999999999999999"] {
        assert!(canonical(format!("{{1:.{places}}}").as_bytes(), &normaliser("{}")).is_none());
    }
}

#[test]
fn negative_zero_folds_where_the_number_ends() {
    let folding = "-0|-0.|(-0.000)|-0.0e+00|-0E-5|-0e0|-0e00|-0.0e12|-0.0e5|-0.0,5|-0, 5|-0 5|-0.0m 5|-0m x|-0x|-0.0xy|\
        -0m;5|'-0'|a=\"-0\"|a -0 -0.0\t-0\r|-0.0e+00,5|-0e+0 5";
    for raw in folding.split('|') {
        gives("{}", &[(raw, &raw.replace("-0", "0"))]);
    }
}

#[test]
fn a_minus_stays_when_in_doubt() {
    leaves("{}", "3-0|x-0|a[1]-0|1e-0|--0|5\"-0|-0.001|-0.01|-00|-01|-0,5|-0:30|-0°30′|-0h 30m|-0°  5′|-0xAB|-0x1F");
    leaves("{}", "-0e42|-0.0.1|-0.0:30|-1|-|-.0|-0.00e+1x2");
}

#[test]
fn a_quantity_in_several_words_keeps_its_sign() {
    leaves(
        "{}",
        "-0 30 00|-00 30 00|-0 30 00.5|-0\t30\t00|-0   30  00|-0 30|-0 30.5 N|-0 5 03|-0 59 60.0|-0 30 00 812",
    );
    leaves("{}", "-0 30′ 15″|-0 1/2|-0 11/128 in|-0 1⁄2|-0 ½|-0⅜|-0h\t30m|-0 \u{a0}30\u{202f}00");
    leaves("{}", "-0 h 30 min|-0 h 30|-0 h30|-0 deg 30 min|-0 hours 30 minutes|-0 Hours, 5 Minutes|-0 ° 5 ′");
    leaves("{}", "-0 hr. 5 min.|-0 days and 3 hours|-0 ft 6 in|-0 m 30 s|-0\th\t30\tmin|-0 h\u{a0}30");
}

#[test]
fn a_zero_in_a_list_of_numbers_folds() {
    let lists = "-0 5 3|x -0 y 5|x -0 y 5 z 3|-0 10 200|-0.0 30 00|-0 61|-0 100 10|-0 10 -5|-0 10 60.5|-0 1.5 2.5|\
        -0 12e5|-0, 30, 00|-0 m 5 m|(-0 deg, 5 deg)|-0 ms 5|-0 hits 30 misses|-0 h|-0 h -5|-0 1/x|-0.0 h 30 min";
    for raw in lists.split('|') {
        gives("{}", &[(raw, &raw.replace("-0", "0"))]);
    }
    gives("{}", &[("{-0:.0} 30 00", "0 30 00")]);
}

#[test]
fn marks_follow_their_numbers_through_folds_and_rules() {
    assert_eq!(marked(&line("{}", "{1:.1} -0 {2:.1} -0 -0 {3:.1} -{0:.1}")), ["1.0", "2.0", "3.0", "0.0"]);
    assert_eq!(marked(&line("{}", "{1:.0}{{2:.0}:.1}")), ["1", "2.0"]);
    let replaced = line("rules: [{ replace: a+, with: b }]", "aaa{1:.1}aa {2:.1}");
    assert_eq!((marked(&replaced), replaced.rigid), (vec!["1.0", "2.0"], false));
    let sorted = line("rules: [{ json: true }]", r#"{"b": {1:.1}, "a": {2:.2}}"#);
    assert_eq!((marked(&sorted), sorted.rigid), (vec!["2.00", "1.0"], false));
}

#[test]
fn a_line_whose_exact_number_loses_its_mark_is_rigid() {
    for rule in ["'(1.25)', with: '<$1>'", "'1', with: '3'", "'5', with: '3'", "'a', with: '{2:.0} '"] {
        let line = line(&format!("rules: [{{ replace: {rule} }}]"), "a{1.25:.2}");
        assert!(line.rigid && !marked(&line).iter().any(|text| text.contains('.')), "{rule}");
    }
    assert!(!line("rules: [{ replace: a, with: '{2:.0}' }]", "a 1").rigid);
    assert!(!line("rules: [{ replace: a, with: '{b:.0}' }]", "a {1:.0}").rigid);
}

#[test]
fn a_line_knows_which_normalisations_changed_it() {
    let rules = "rules: [{ replace: a, with: a }, { replace: b, with: c }, { round: 1 }, { json: true }]";
    let changed_by = |raw| Vec::from_iter(line(rules, raw).changed_by.iter());
    assert_eq!(changed_by("a 1.0"), []);
    assert_eq!(changed_by("b -0.0 {1:.0}"), [Rule(1), NegativeZero, ExactNumbers]);
    assert_eq!(changed_by("[ 1]"), [Rule(2), Rule(3)]);
    assert_eq!(changed_by("[1.0]\n"), []);
    let labels = [Rule(1), NegativeZero, ExactNumbers, Witness].map(|one| normaliser(rules).label(one).to_string());
    assert_eq!(labels, ["replace (rules.yaml:1)", "negative zero", "exact numbers", "rounding at a tie or zero"]);
}

#[test]
fn tokens_are_whole_numbers() {
    check(1000, strategies::text(), |text| numbers::tokens_are_whole_numbers(&text));
    let tokens = |text: &'static str| token::numbers(text.as_bytes()).map(|span| &text[span]).collect::<Vec<_>>();
    assert_eq!(tokens("-1.5e-3m .5 -.5 2E4 7. 0x 5xy"), ["-1.5e-3", ".5", "-.5", "2E4", "7", "0", "5"]);
    assert_eq!(tokens(".5 3-4 a-5 (6)-7 [8]-9 =-1"), [".5", "3", "4", "5", "6", "7", "8", "9", "-1"]);
    assert_eq!(tokens("t876 3fa9 1.2.3 0xAB _1 a.5 (a).5 1_000"), [""; 0]);
}

#[test]
fn ulps_count_across_zero() {
    let steps =
        [(1.0, 1.0 + f64::EPSILON), (0.0, -0.0), (-5e-324, 1e-323), (-1.0, -1.0)].map(|(a, b)| token::ulps(a, b));
    assert_eq!(steps, [1, 0, 3, 0]);
}

#[test]
fn round_reads_plain_numbers_as_exact() {
    let examples = [
        ("0.125 2.675 -0.001 7 {1.25:.1} v1.239 1e999", "0.12 2.68 0.00 7.00 1.2 v1.239 1e999"),
        ("5{-1:.0}", "5.00-1"),
        ("[-0,5] @-0 -1:30", "[0.00,5.00] @0.00 -1.00:30.00"),
    ];
    gives("rules: [{ round: 2 }]", &examples);
    gives(r"rules: [{ match: 'a=(\S+) .*c=((\S+) \S+)', round: 1 }]", &[("a=1 b=2 c=3 4", "a=1.0 b=2 c=3.0 4.0")]);
    gives(r"rules: [{ match: '(\d)(\d)', round: 1 }]", &[("12", "1.02.0")]);
    gives("rules: [{ match: '^a', round: 1 }]", &[("a 1", "a 1.0"), ("b 1", "b 1")]);
}

#[test]
fn round_counts_every_digit() {
    let examples = [
        ("90071992547409.93 90071992547409.94", "90071992547409.93 90071992547409.94"),
        ("9.007199254740993e13 900719925474099349E-4", "90071992547409.93 90071992547409.93"),
        ("1000000000000000050.75 -1000000000000000050.756", "1000000000000000050.75 -1000000000000000050.76"),
        ("90071992547409.925 90071992547409.935", "90071992547409.92 90071992547409.94"),
        ("99999999999999999999.995 1e23", "100000000000000000000.00 100000000000000000000000.00"),
        ("007.5 .5 -.004 0.0e99999999999999999999 1e-99999999999999999999", "7.50 0.50 0.00 0.00 0.00"),
    ];
    gives("rules: [{ round: 2 }]", &examples);
    gives("rules: [{ round: 20 }]", &[("0.1 0.10000000000000001", "0.10000000000000000000 0.10000000000000001000")]);
    numbers::round_counts_every_digit("-5e-341", limits::PLACES);
    numbers::round_counts_every_digit("1.7976931348623157e308", limits::PLACES);
}

#[test]
fn the_distance_of_a_plain_decimal_from_its_tie_counts_every_digit() {
    let line = line("rules: [{ round: 2 }]", "90071992547409.925004");
    let distance = line.marks[0].tie_distance(&line);
    assert!((distance.to_tie - 4e-6).abs() < 1e-18 && (distance.to_boundary - 6e-6).abs() < 1e-18);
}

#[test]
fn the_window_of_a_plain_decimal_takes_in_its_edges() {
    let examples = [
        ("0.5000000005 0.50000000051 1.4999999995 1.49999999949", "0 1 2 1"),
        ("20000000000.501 20000000000.5010001", "20000000000 20000000001"),
        ("20000000001.499 20000000001.4989999", "20000000002 20000000001"),
    ];
    gives("rules: [{ round: 0 }]", &examples);
}

#[test]
fn round_keeps_the_sign_of_an_offset_or_an_angle() {
    gives("rules: [{ round: 0 }]", &[("-00:30", "-00:30"), ("-0°30′", "-0°30′"), ("-0h 30m", "-0h 30m")]);
    let spaced = [
        ("-0 30 00.51", "-0 30.0 0.5"),
        ("-0 05.51", "-00 5.5"),
        ("-00 5 3", "-00 5.0 3.0"),
        ("-0 1/2", "-0 1.0/2.0"),
        ("-0 h 30 min", "-0 h 30.0 min"),
        ("-0 5 3", "0.0 5.0 3.0"),
    ];
    gives("rules: [{ round: 1 }]", &spaced);
    gives("rules: [{ round: 1 }, { round: 0 }]", &spaced);
    gives(r"rules: [{ match: '(\S+)$', round: 1 }]", &[("-0 5 03.21", "-00 5 3.2")]);
    gives("{ negative_zero: keep, rules: [{ round: 1 }] }", &[("-0 30 00", "-0.0 30.0 00.0")]);
}

#[test]
fn a_group_that_cuts_off_an_exponent_captures_no_number() {
    leaves(r"rules: [{ match: 'x=([\d.]+)', round: 1 }]", "x=1.04e+09|x=1.04E9");
}

#[test]
fn json_loses_only_key_order_and_spacing() {
    let examples = [
        (r#" { "b" : [ 1.50 , -0,5, {} ] , "a\"\\": "x , y" }"#, r#"{"a\"\\":"x , y","b":[1.50,0,5,{}]}"#),
        (r#"{"a": 2, "": [[], null], "a": 1}"#, r#"{"":[[],null],"a":2,"a":1}"#),
        ("[-0.01, -1, true]", "[-0.01,-1,true]"),
    ];
    gives("rules: [{ json: true }]", &examples);
    gives("{ negative_zero: keep, rules: [{ json: true }] }", &[("[ -0 ]", "[-0]")]);
    leaves("rules: [{ json: true }]", "[1 2]|[1, ]|{a: 1}|[1] [2]|");
    for (open, close) in [("[ ", "]"), ("{\"a\": ", "}")] {
        let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        gives(
            "rules: [{ json: true }]",
            &[(&nested(limits::DOCUMENT_NESTING), &nested(limits::DOCUMENT_NESTING).replace(' ', ""))],
        );
        let too_deep = nested(limits::DOCUMENT_NESTING + 1);
        assert!(canonical(too_deep.as_bytes(), &normaliser("rules: [{ json: true }]")).is_none());
    }
}

#[test]
fn rules_apply_in_order_unless_done() {
    let normaliser =
        normaliser("rules: [{ replace: a, with: b }, { match: b, ignore: true }, { replace: c, with: '' }]");
    let status = |raw: &[u8], done: &[Normalisation]| {
        let mut context = RuleContext::default();
        context.done = done.iter().copied().collect();
        normaliser.normalise(raw, LineOrigin::Printed, &mut context, &mut Line::default()).unwrap()
    };
    assert_eq!(status(b"a\n", &[]), LineStatus::DroppedBy(Rule(1)));
    assert_eq!(status(b"a\n", &[Rule(0)]), LineStatus::Kept);
    assert_eq!(status(b"a\n", &[Rule(1)]), LineStatus::Kept);
    assert_eq!(status(b"c\n", &[]), LineStatus::Kept);
    assert_eq!(status(b"cd", &[]), LineStatus::Kept);
    assert_eq!(status(b"c", &[]), LineStatus::DroppedBy(Rule(2)));
    gives("rules: [{ replace: 'x(.)', with: '$1' }]", &[("x-0 xa", "0 a")]);
}

#[test]
fn a_later_block_overrides_settings_and_adds_rules_up_to_the_limit() {
    let rules = ["{ json: true }"; limits::RULES / 2].join(",");
    let document =
        Document::new("a.yaml", &format!("{{ negative_zero: keep, exact_numbers: false, rules: [{rules}] }}"));
    let block = yaml::parse::<Compare>(&document).unwrap();
    let empty = Compare::default();
    let full = Normaliser::new(&[(&block, &document), (&block, &document), (&empty, &document)]).unwrap();
    assert_eq!((full.folds_zero(), full.exact_numbers, full.rules.len()), (false, false, limits::RULES));
    assert!((0..limits::RULES).all(|rule| full.label(Rule(rule)).starts_with("json")));
    assert!(Normaliser::new(&[(&block, &document); 3]).is_err());
    assert!(normaliser("negative_zero: fold").folds_zero());
}
