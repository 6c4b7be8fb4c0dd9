//! Passes over the lines of a numeric table whose numbers are within their tolerances, without taking each through the
//! rules.
//!
//! It only ever finds that lines match. At any doubt it stops, and the lines are compared in the plain way.

mod layout;

use std::ops::Range;

use memchr::memchr;

use super::bound::{self, Operands};
use super::comparison::Comparison;
use super::source::Source;
use crate::normalise::set::{Normalisation, NormalisationSet};
use crate::normalise::{Normaliser, names_its_numbers, token};
use crate::project::rules::{Action, NumberFormat};
use layout::{LayoutFinder, Tolerated};

pub(super) struct NearLines {
    finder: LayoutFinder,
    /// For each source, where its line's numbers may be.
    spans: Vec<Vec<Range<usize>>>,
    /// For each source, its number in the place that is being compared.
    values: Vec<f64>,
}

/// The numbers that the sources have in one place of their lines.
struct Place<'a> {
    texts: &'a [&'a [u8]],
    values: &'a [f64],
    tolerances: &'a [Tolerated],
}

impl NearLines {
    /// `None` unless the rules only name fields and set tolerances.
    pub fn new(sources: &[Source], normaliser: &Normaliser) -> Option<Self> {
        let finder = LayoutFinder::new(sources, normaliser)?;
        Some(Self { finder, spans: vec![Vec::new(); sources.len()], values: vec![0.0; sources.len()] })
    }

    /// Passes over such lines as are at hand, and gives how many there were. All pairs of sources must agree so far.
    pub fn skip(&mut self, sources: &mut [Source], normaliser: &Normaliser, comparison: &mut Comparison) -> u64 {
        if !self.finder.follow_tables(sources) {
            return 0;
        }
        let mut rests: Vec<&[u8]> = sources.iter().map(|source| source.reader.lines.window()).collect();
        let mut lines = Vec::with_capacity(sources.len());
        let mut texts = Vec::with_capacity(sources.len());
        let mut skipped = 0;
        loop {
            lines.clear();
            lines.extend(rests.iter().map_while(|rest| Some(&rest[..memchr(b'\n', rest)?])));
            // Equal lines are passed over more quickly in bulk.
            if lines.len() < rests.len() || (self.finder.allows_bulk() && lines.iter().all(|line| *line == lines[0])) {
                break;
            }
            let Some(used) = self.rules_used(&lines, &mut texts, sources, normaliser, comparison) else { break };
            for rule in used.iter() {
                comparison.count_line(rule);
            }
            for (rest, line) in rests.iter_mut().zip(&lines) {
                *rest = &rest[line.len() + 1..];
            }
            skipped += 1;
        }
        let bytes_left: Vec<usize> = rests.iter().map(|rest| rest.len()).collect();
        for (source, left) in sources.iter_mut().zip(bytes_left) {
            source.skip(source.reader.lines.window().len() - left, skipped);
        }
        comparison.has_text |= skipped > 0;
        skipped
    }

    /// The tolerances by which `lines` match. `None` at any doubt. `texts` is only room to work in.
    fn rules_used<'a>(
        &mut self,
        lines: &[&'a [u8]],
        texts: &mut Vec<&'a [u8]>,
        sources: &[Source],
        normaliser: &Normaliser,
        comparison: &Comparison,
    ) -> Option<NormalisationSet> {
        let layout = self.finder.find(lines, &mut self.spans, normaliser)?;
        if !are_equal_outside(lines, &self.spans) {
            return None;
        }
        let mut used = NormalisationSet::EMPTY;
        for number in 0..self.spans[0].len() {
            texts.clear();
            texts.extend(lines.iter().zip(&self.spans).map(|(line, spans)| &line[spans[number].clone()]));
            if texts[1..].iter().all(|text| *text == texts[0]) {
                continue;
            }
            let tolerances = layout.at(number);
            if tolerances.is_empty() {
                self.finder.forget_last();
                return None;
            }
            for (value, text) in self.values.iter_mut().zip(texts.iter()) {
                // A zero's minus may be the sign of a longer quantity.
                let is_plain = |value: &f64| token::is_plain_spelling(text) && value.to_bits() != (-0.0_f64).to_bits();
                *value = bound::read(text, NumberFormat::F64).filter(is_plain)?;
            }
            used = used
                .union(Place { texts, values: &self.values, tolerances }.rules_used(sources, normaliser, comparison)?);
        }
        Some(used)
    }
}

impl Place<'_> {
    fn rules_used(
        &self,
        sources: &[Source],
        normaliser: &Normaliser,
        comparison: &Comparison,
    ) -> Option<NormalisationSet> {
        let mut used = NormalisationSet::EMPTY;
        for b in 1..self.texts.len() {
            for a in 0..b {
                if self.values[a] != self.values[b] || self.texts[a] != self.texts[b] {
                    let named = sources[a].engine_rules.union(sources[b].engine_rules);
                    used.insert(self.rule_between(a, b, named, normaliser, comparison)?);
                }
            }
        }
        Some(used)
    }

    /// The first rule that allows the gap between two sources, unless that gap is the widest so far.
    #[inline]
    fn rule_between(
        &self,
        a: usize,
        b: usize,
        named: NormalisationSet,
        normaliser: &Normaliser,
        comparison: &Comparison,
    ) -> Option<Normalisation> {
        let texts = [self.texts[a], self.texts[b]];
        for Tolerated { rule: number, field } in self.tolerances {
            let rule = &normaliser.rules[*number];
            let this_rule = Normalisation::Rule(*number);
            let Action::Tolerance(tolerance) = &rule.action else { return None };
            let is_for_others = !rule.engines.is_empty() && !named.contains(this_rule);
            if is_for_others || (!names_its_numbers(rule) && texts.iter().all(|text| token::is_integer(text))) {
                continue;
            }
            let operands = Operands::new(texts, [self.values[a], self.values[b]], tolerance);
            if operands.are_within_bounds() {
                return comparison.has_seen_gap(this_rule, field, operands.estimate()).then_some(this_rule);
            }
        }
        None
    }
}

/// Whether all lines have as many `spans`, and the same text before, between and after them.
fn are_equal_outside(lines: &[&[u8]], spans: &[Vec<Range<usize>>]) -> bool {
    let is_like_first = |(line, own): (&&[u8], &Vec<Range<usize>>)| {
        let mut done = [0, 0];
        for (first_span, span) in spans[0].iter().zip(own) {
            if !lines[0][done[0]..first_span.start].iter().eq(&line[done[1]..span.start]) {
                return false;
            }
            done = [first_span.end, span.end];
        }
        own.len() == spans[0].len() && lines[0][done[0]..].iter().eq(&line[done[1]..])
    };
    lines.iter().zip(spans).skip(1).all(is_like_first)
}
