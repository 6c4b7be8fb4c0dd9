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

use crate::compare::files::{SourceFiles, parts};
use crate::compare::source::Source;
use crate::compare::{Comparison, compare};
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::{Normaliser, RuleContext};
use crate::output::{Lines, Output};
use crate::project::document::Document;
use crate::project::rules::Compare;
use crate::project::yaml;

/// The default first, then every setting and kind of rule.
pub(crate) static NORMALISERS: LazyLock<[Normaliser; 14]> = LazyLock::new(|| {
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
        "rules: [{ tolerance: { abs: 0.01 } }, { json: true }, { field: '**.a', ignore: true }, { numbers: value }]",
        "rules: [{ columns: [a, b, c] }, { field: a, ignore: true }, { field: [b, c], tolerance: { abs: 1 } }]",
        "rules: [{ columns: header, delimiter: ',' }, { field: '1', ignore: true }, { round: 1 }]",
        "{ last_newline: ignore, rules: [{ match: '^[^x]', unordered: true }] }",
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
    normaliser.normalise(raw, LineOrigin::Printed, &mut RuleContext::default(), &mut line).ok()?;
    Some(line)
}

/// `None` if a line is past a limit.
pub(crate) fn compared(texts: &[impl AsRef<[u8]>], normaliser: &Normaliser) -> Option<Comparison> {
    let mut sources: Vec<Source> = texts.iter().map(|text| Source::new("text", Lines::of(text.as_ref()))).collect();
    compare(&mut sources, normaliser).ok()
}

/// Of their stdout.
pub(crate) fn compared_files(sources: &[SourceFiles], normaliser: &Normaliser) -> Comparison {
    parts(sources, normaliser).unwrap().parts[0].compare(normaliser).unwrap()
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
