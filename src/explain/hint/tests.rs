mod generated;
mod limits_and_times;

use super::{DifferingLines, Hint, HintKind, RoundedBy, hint};
use crate::normalise::line::LineOrigin;

fn printed<'a>(lines: &'a [&'a [u8]]) -> DifferingLines<'a> {
    DifferingLines { lines, origin: LineOrigin::Printed }
}

fn hint_for(expected: &str, actual: &str, rounded_by: RoundedBy) -> Option<Hint> {
    fn lines(text: &str) -> Vec<&[u8]> {
        text.split('\n').map(str::as_bytes).collect()
    }
    hint(printed(&lines(expected)), printed(&lines(actual)), rounded_by)
}

#[track_caller]
fn assert_kind(kind: Option<&str>, pairs: &[(&str, &str)]) {
    for (a, b) in pairs {
        for (expected, actual) in [(a, b), (b, a)] {
            let found = hint_for(expected, actual, RoundedBy::Engines).map(|hint| hint.kind.to_string());
            assert_eq!(found.as_deref(), kind, "{expected:?} against {actual:?}");
        }
    }
}

#[track_caller]
fn assert_says(expected: &str, actual: &str, words: &str) {
    let text = hint_for(expected, actual, RoundedBy::Engines).unwrap().text;
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}

#[test]
fn every_known_divergence_gets_its_hint() {
    let fixture = include_str!("../../../tests/fixtures/divergences.jsonl");
    assert!(fixture.lines().count() > 10);
    for line in fixture.lines() {
        let example: serde_json::Value = serde_json::from_str(line).unwrap();
        let pair = (example["a"].as_str().unwrap(), example["b"].as_str().unwrap());
        assert_kind(example["hint"].as_str(), &[pair]);
    }
}

#[test]
fn last_digit() {
    assert_kind(
        Some("last-digit"),
        &[
            ("x 9.99 y", "x 10.00 y"),
            ("-0.01", "0.00"),
            ("bend-5.58 t876", "bend-5.59 t876"),
            ("at (1.25,2.67) 3m", "at (1.26,2.68) 3m"),
            ("28.3m/s", "28.4m/s"),
            ("1234567890123.45", "1234567890123.46"),
            ("1.25e-05", "1.26e-05"),
            ("1.0 0.12", "1 0.13"),
        ],
    );
}

#[test]
fn last_digit_shows_the_edit_with_the_real_places() {
    assert_says("lat 51.507350", "lat 51.507351", "{VALUE:.6}");
    assert_says("1.25e-05", "1.26e-05", "{VALUE:.7}");
}

#[test]
fn rounding_is_not_blamed_when_the_runner_rounded() {
    assert_eq!(hint_for("x 0.12", "x 0.13", RoundedBy::Parity), None);
    assert_eq!(hint_for("x 2", "x 3", RoundedBy::Parity), None);
    assert_eq!(hint_for("x 0.12", "x -0.12", RoundedBy::Parity).unwrap().kind, HintKind::Sign);
}

#[test]
fn last_bits() {
    assert_kind(
        Some("last-bits"),
        &[
            ("0.3", "0.30000000000000004"),
            ("1", "0.9999999999999999"),
            ("x=1.2345678901234567e-200 hash=71", "x=1.234567890123457e-200 hash=5"),
            ("6.02214076e+23", "6.0221407600000005E23"),
            ("-1234.5678901234567", "-1234.5678901234569"),
        ],
    );
    assert_says("0.3", "0.30000000000000004", "1 ulp apart");
}

#[test]
fn spelling() {
    assert_kind(
        Some("spelling"),
        &[
            ("1e+21", "1000000000000000000000"),
            ("1e+23", "99999999999999991611392"),
            ("1.0E-5 2", "0.00001 2.0"),
            ("x .5", "x 0.50"),
            ("x +5", "x 005"),
            ("0.1", "0.10000000000000001"),
            ("NaN", "-nan"),
            ("[-Infinity]", "[-inf]"),
            ("+Inf", "∞"),
        ],
    );
}

#[test]
fn decimal_comma() {
    assert_kind(Some("decimal-comma"), &[("-0.5, 1.25.", "-0,5, 1,25."), ("1,234.5", "1.234,5")]);
}

#[test]
fn signed() {
    assert_kind(
        Some("signed"),
        &[
            ("-1", "4294967295"),
            ("-1", "18446744073709551615"),
            ("h=-2147483648 next=4", "h=2147483648 next=9"),
            ("-25536", "40000"),
        ],
    );
    assert_says("-1", "4294967295", "32 bits");
}

#[test]
fn precision_53() {
    assert_kind(
        Some("precision-53"),
        &[
            ("1663125125214246908", "1663125125214247000"),
            ("1663125125214246908", "1663125125214246912"),
            ("1663125125214246908", "1.663125125214247e+18"),
            ("18446744073709551615", "18446744073709552000"),
            ("seed -9007199254740993 first 4", "seed -9007199254740992 first 77"),
        ],
    );
}

#[test]
fn float32() {
    assert_kind(
        Some("float32"),
        &[
            ("9.81", "9.8100004196167"),
            ("0.3333333333333333", "0.3333333432674408"),
            ("0.3333333333333333", "0.33333334"),
            ("3.141592653589793", "3.1415927"),
            ("0.1000000000", "0.1000000015"),
            ("-1e-20", "-9.999999682655225e-21"),
            ("1", "1.0000001192092896"),
            ("16777217", "16777216"),
            ("123456789", "123456792"),
        ],
    );
}

#[test]
fn off_by_one() {
    assert_kind(
        Some("off-by-one"),
        &[
            ("goal t876", "goal t877"),
            ("cell 0,-4", "cell -1,-5"),
            ("-2.0", "-3.0"),
            ("1700000000", "1700000001"),
            ("1663125125214246908", "1663125125214246909"),
            ("n 11\nn 12\nn 13\nn 14", "n 12\nn 13\nn 14\nn 15"),
        ],
    );
    assert_says("-2", "-3", "floored");
}

#[test]
fn sign() {
    assert_kind(
        Some("sign"),
        &[("v 3 -4e-9", "v -3 4e-9"), ("bend0.25", "bend-0.25"), ("inf", "-inf"), ("0.0", "-0.0")],
    );
}

#[test]
fn kept_sign() {
    assert_kind(
        Some("kept-sign"),
        &[
            ("dec -0 30 00", "dec 0 30 00"),
            ("-0 1/2 and -0 h 30 min, -0 10 20", "0 1/2 and -0 h 30 min, 0 10 20"),
            ("-00 30 00", "00 30 00"),
            ("-0 30.00 0.50", "0.00 30.00 0.50"),
        ],
    );
    assert_kind(Some("sign"), &[("-0 5 3", "0 5 3"), ("-0:30", "0:30"), ("-0 30 00 1", "0 30 00 -1")]);
    assert_kind(None, &[("-0 30 00", "0 45 00"), ("-0 30 00", "7 30 00"), ("-0 30 00", "0.5 30 00")]);
}

#[test]
fn only_a_golden_without_the_sign_is_to_be_blessed_again() {
    let says_bless = |recorded: &[u8], now: &[u8]| {
        let golden = DifferingLines { lines: &[recorded], origin: LineOrigin::Recorded };
        hint(golden, printed(&[now]), RoundedBy::Engines).unwrap().text.contains("bless again")
    };
    assert!(says_bless(b"0 30 00", b"-0 30 00"));
    assert!(!says_bless(b"-0 30 00", b"0 30 00"));
}

#[test]
fn reordered() {
    assert_kind(
        Some("reordered"),
        &[
            ("a=1 b=2 c=3", "c=3 a=1 b=2"),
            ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}"),
            ("open [71,94,86,12]", "open [94,86,12,71]"),
            ("a\nb\nc\nd", "b\na\nd\nc"),
            ("n 1\nn 2\nx\ny\nz\nend 5", "n 2\nn 1\nx\ny\nz\nend 70"),
        ],
    );
}

#[test]
fn shifted() {
    assert_kind(
        Some("shifted"),
        &[
            ("roll 71\nroll 72\nroll 86\nroll 12", "roll 72\nroll 86\nroll 12\nroll 37"),
            ("#1 0.71\n#2 0.94\n#3 0.86\n#4 0.12", "#1 0.94\n#2 0.86\n#3 0.12\n#4 0.37"),
            ("x 71 y 94\nx 86 y 12\nsum 263", "x 94 y 86\nx 12 y 37\nsum 229"),
            ("draws 5 71 94 86 12", "draws 5 94 86 12"),
            ("dice 3 1 4 6 2", "dice 1 4 6 2 5"),
            ("hand KH 2S QD 9C", "hand 2S QD 9C AH"),
            ("0.7134 0.9412 0.8677", "0.9412 0.8677 0.1205"),
        ],
    );
    assert_says("10 55 71 94 86", "71 94 86 12 37", "2 places");
}

#[test]
fn invisible_characters_are_named() {
    for (a, b, words) in [
        ("x 1\r", "x 1", "carriage return"),
        ("\u{feff}x", "x", "byte order mark"),
        ("a\u{200b}b", "ab", "zero-width"),
        ("ab\0", "ab", "control character"),
        ("5\u{a0}km", "5 km", "no-break"),
        ("9:00\u{202f}AM", "9:00 AM", "no-break"),
        ("\u{d55c}", "\u{1112}\u{1161}\u{11ab}", "Unicode forms"),
        ("1 2 ", "1 2", "end of the line"),
        ("a\tb", "a  b", "white space"),
    ] {
        assert_kind(Some("invisible"), &[(a, b)]);
        assert_says(a, b, words);
    }
}

#[test]
fn near_misses_get_no_hint() {
    assert_kind(
        None,
        &[
            ("x 0.12", "x 0.14"),
            ("x 0.12 goal", "x 0.13 wide"),
            ("x 0.12 y 4", "x 0.13 y 90"),
            ("1 5", "2 -5"),
            ("1.0 7", "1 90"),
            ("x 1 y 2 z 9", "x 9 y 2 z 1"),
            ("hash 3fa91", "hash 3fa92"),
            ("v 1.2.3", "v 1.3.3"),
            ("score 3-2", "score 3+2"),
            ("1 2", "12"),
            ("a.b", "a,b"),
            ("3.141593", "3.141592653589793"),
            ("0.5", "0.500001"),
            ("1e999", "1e998"),
            ("inf", "1.7976931348623157e308"),
            ("0.100000000000000000000000123", "0.100000000000000000000000789"),
            ("step 1\nstep 2", "step 2"),
            ("same", "same"),
        ],
    );
    assert_eq!(hint(printed(&[]), printed(&[b"extra"]), RoundedBy::Engines), None);
}

/// Work that grew with the square of the length would not finish.
#[test]
fn a_very_long_line_is_explained() {
    for filler in ["7", "a", "a1", "1.", "-1", "e\u{301}", "12 "] {
        let start = filler.repeat(200_000);
        let found = hint_for(&format!("{start} x 0.12"), &format!("{start} x 0.13"), RoundedBy::Engines);
        assert_eq!(found.unwrap().kind, HintKind::LastDigit);
    }
}
