//! What must hold for every input. The property tests call these with seeded inputs, and the fuzzers with theirs.
//!
//! Each panics where it doesn't hold. The oracles favour plainness over speed, and share no code with what they check.

pub mod goldens;
pub mod numbers;
pub mod protocol;
#[cfg(test)]
pub(crate) mod strategies;
pub mod templates;

use std::sync::LazyLock;

use crate::compare::source::Source;
use crate::compare::{Comparison, compare};
use crate::normalise::Normaliser;
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::set::NormalisationSet;
use crate::output::{Lines, Output};
use crate::project::document::Document;
use crate::project::rules::Compare;
use crate::project::yaml;

/// The default first, then every setting and kind of rule.
pub(crate) static NORMALISERS: LazyLock<[Normaliser; 10]> = LazyLock::new(|| {
    [
        "{}",
        "negative_zero: keep",
        "exact_numbers: false",
        "rules: [{ round: 2 }]",
        "rules: [{ json: true }]",
        "rules: [{ match: '^x', ignore: true }]",
        "rules: [{ tolerance: { abs: 0.01 } }]",
        "rules: [{ replace: '[xm]', with: '' }]",
        "rules: [{ replace: '=([0-9.]+)', with: '={$1:.1}' }, { replace: '1', with: '11' }]",
        "{ exact_numbers: false, rules: [{ match: '=(\\S+)', round: 0 }, { json: true }] }",
    ]
    .map(normaliser)
});

/// What a `compare:` block that holds `settings` gives.
pub(crate) fn normaliser(settings: &str) -> Normaliser {
    let document = Document::new("rules.yaml", settings);
    Normaliser::new(&[(&yaml::parse::<Compare>(&document).unwrap(), &document)]).unwrap()
}

/// `None` if it is past a limit.
pub(crate) fn canonical(raw: &[u8], normaliser: &Normaliser) -> Option<Line> {
    let mut line = Line::default();
    normaliser.normalise(raw, LineOrigin::Printed, NormalisationSet::EMPTY, &mut line).ok()?;
    Some(line)
}

/// `None` if a line is past a limit.
pub(crate) fn compared(texts: &[impl AsRef<[u8]>], normaliser: &Normaliser) -> Option<Comparison> {
    let mut sources: Vec<Source> = texts.iter().map(|text| Source::new("text", Lines::of(text.as_ref()))).collect();
    compare(&mut sources, normaliser).ok()
}

pub(crate) fn bytes_of(output: &Output) -> Vec<u8> {
    let mut bytes = Vec::new();
    output.copy_to(&mut bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_same(actual: &[u8], expected: &[u8], input: &[u8]) {
    assert!(
        actual == expected,
        "`{}` gave `{}`, not `{}`",
        input.escape_ascii(),
        actual.escape_ascii(),
        expected.escape_ascii()
    );
}
