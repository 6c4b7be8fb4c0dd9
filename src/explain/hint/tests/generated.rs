//! Hints for generated lines.

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::{Index, select};

use super::{assert_kind, printed};
use crate::explain::hint::{RoundedBy, hint};
use crate::invariants::strategies::check;

/// This is a sample and no property: numbers that were shrunk would be near each other, and would rightly get a hint.
#[test]
fn unrelated_numbers_get_no_hint() {
    let mut random = fastrand::Rng::with_seed(1);
    let shapes: [fn(&mut fastrand::Rng) -> String; 5] = [
        |random| format!("end {}", random.u64(..)),
        |random| format!("hash {:016x} {}", random.u64(..), random.i32(..)),
        |random| format!("x {}", random.f64() * 200.0 - 100.0),
        |random| format!("at {:.2} {:.2} t{}", random.f64() * 99.0, random.f64() * 99.0, random.u16(..)),
        |random| format!("draws {:?}", [(); 6].map(|()| random.u8(..100))),
    ];
    for shape in shapes {
        for lines in (1..=5).cycle().take(2000) {
            let mut text = || (0..lines).map(|_| shape(&mut random)).collect::<Vec<_>>().join("\n");
            assert_kind(None, &[(&text(), &text())]);
        }
    }
}

#[test]
fn any_bytes_give_the_same_kind_in_both_orders() {
    const PIECES: &[&[u8]] = &[
        b"0",
        b"1",
        b"9",
        b"-",
        b"+",
        b".",
        b",",
        b"e",
        b" ",
        b"\r",
        b"\xff",
        b"\xcc\x81",
        b"inf",
        b"nan",
        b"170141183460469231731687303715884105728",
        b"2147483648",
    ];
    check(50_000, (vec(select(PIECES), 1..8), any::<Index>(), select(PIECES)), |(mut pieces, at, replacement)| {
        let a = pieces.concat();
        *at.get_mut(&mut pieces) = replacement;
        let b = pieces.concat();
        let kind = |x: &[u8], y: &[u8]| hint(printed(&[x]), printed(&[y]), RoundedBy::Engines).map(|hint| hint.kind);
        assert_eq!(kind(&a, &b), kind(&b, &a), "{} against {}", a.escape_ascii(), b.escape_ascii());
    });
}
