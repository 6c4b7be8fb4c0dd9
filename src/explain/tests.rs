use super::difference::differences;
use crate::invariants::strategies::{check, mixture};
use crate::invariants::{NORMALISERS, compared};

#[test]
fn any_difference_under_any_rules_can_be_explained() {
    const PIECES: &str =
        "{|}|[|]|,|:| |  |\n|\"a\"|\"b\":|\"é\"|1|1.5|1.501|-0|10.25|x|{\"a\":1.5,\"b\":[1,2.5]}|{0.125:.2}";
    let normalisers = 0..NORMALISERS.len();
    let texts = [mixture(PIECES, 6), mixture(PIECES, 3), mixture(PIECES, 3), mixture(PIECES, 6)];
    check(4000, (normalisers, texts), |(setting, [start, one, other, end])| {
        let normaliser = &NORMALISERS[setting];
        let texts = [one, other].map(|middle| [&start[..], &middle, &end].concat());
        let comparison = compared(&texts, normaliser).unwrap();
        let found = differences(&comparison, &["a", "b"], 0, normaliser);
        assert_eq!(found.len(), comparison.divergences.len());
        for difference in found {
            let shown = difference.actual.first().map_or(0, |line| line.chars().count());
            assert!(difference.line >= 1 && difference.carets[1] <= shown, "{difference:?}");
        }
    });
}
