//! Goes through two lines from one difference to the next, and finds those that a rule allows.

use std::ops::Range;

use super::bound::{self, Operands};
use super::prefix::common_prefix;
use crate::normalise::line::{Allowance, Line};
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::Normalisation;
use crate::normalise::{Normaliser, names_its_numbers, token, zero};
use crate::project::rules::{Action, NumberFormat};

/// A number of each line, to which one rule applies. Each array has the first line's, then the second's.
pub struct NumberPair<'a> {
    pub spans: [Range<usize>; 2],
    /// As the rule saw them.
    pub texts: [&'a [u8]; 2],
    /// `None` for `numbers: value`.
    pub operands: Option<Operands<'a>>,
    pub allowance: &'a Allowance,
    /// The line that has the allowance.
    pub line: &'a Line,
}

pub enum WalkStep<'a> {
    Allowed(NumberPair<'a>),
    /// With the tolerance that came nearest to allowing it.
    OutOfBounds(NumberPair<'a>),
    /// The lines differ from these bytes on, in a way that no rule is about. The walk goes no further by itself.
    Unlike([usize; 2]),
}

pub struct LineWalk<'a> {
    lines: [&'a Line; 2],
    normaliser: &'a Normaliser,
    /// Which line's allowances are followed. A rewritten golden's may not be where the rules once found them.
    lead: usize,
    done: [usize; 2],
}

/// If the lines match, the numbers that needed a rule for that.
pub fn gaps<'a>(a: &'a Line, b: &'a Line, normaliser: &'a Normaliser) -> Option<Vec<NumberPair<'a>>> {
    if a.newline != b.newline {
        return None;
    }
    let mut walk = LineWalk::new([a, b], normaliser);
    let mut allowed = Vec::new();
    while let Some(step) = walk.step() {
        let WalkStep::Allowed(pair) = step else { return None };
        allowed.push(pair);
    }
    Some(allowed)
}

impl<'a> LineWalk<'a> {
    pub fn new(lines: [&'a Line; 2], normaliser: &'a Normaliser) -> Self {
        Self { lines, normaliser, lead: usize::from(lines[0].was_rewritten), done: [0, 0] }
    }

    /// Goes on from these bytes.
    pub fn jump_to(&mut self, bytes: [usize; 2]) {
        self.done = bytes;
    }

    /// The next difference. `None` once the rest of the texts is the same.
    pub fn step(&mut self) -> Option<WalkStep<'a>> {
        let rests = [0, 1].map(|side| &self.lines[side].text[self.done[side]..]);
        let equal = common_prefix(rests[0], rests[1]);
        if rests.iter().all(|rest| rest.len() == equal) {
            return None;
        }
        let unlike = self.done.map(|done| done + equal);
        let mut nearest: Option<NumberPair> = None;
        for pair in self.pairs_at(unlike) {
            if self.allows(&pair) {
                self.pass(&pair);
                return Some(WalkStep::Allowed(pair));
            }
            if excess(&pair) < nearest.as_ref().map_or(f64::INFINITY, excess) {
                nearest = Some(pair);
            }
        }
        let Some(pair) = nearest else { return Some(WalkStep::Unlike(unlike)) };
        self.pass(&pair);
        Some(WalkStep::OutOfBounds(pair))
    }

    /// The pairs of numbers in which the bytes at `unlike` lie, or which end there, or whose padding is there.
    fn pairs_at(&self, unlike: [usize; 2]) -> impl Iterator<Item = NumberPair<'a>> + use<'a> {
        let walk = Self { ..*self };
        let lead = self.lead;
        let other = 1 - lead;
        let after_padding = [0, 1].map(|side| unlike[side] + spaces_at(self.lines[side], unlike[side]));
        let allowances = &self.lines[lead].allowances;
        let first = allowances.partition_point(|allowance| allowance.span.start < self.done[lead]);
        let near = allowances[first..].iter().take_while(move |allowance| allowance.span.start <= after_padding[lead]);
        near.filter(move |allowance| allowance.span.end >= unlike[lead]).filter_map(move |allowance| {
            let is_in_padding = allowance.is_padded && allowance.span.start >= unlike[lead] && after_padding != unlike;
            if is_in_padding {
                let pair = walk.pair(allowance, after_padding[other])?;
                return walk.may_differ_in_padding(&pair).then_some(pair);
            }
            walk.pair(allowance, unlike[other] - unlike[lead].checked_sub(allowance.span.start)?)
        })
    }

    /// The number of `allowance`, with the one that starts at `other_start` in the other line.
    fn pair(&self, allowance: &'a Allowance, other_start: usize) -> Option<NumberPair<'a>> {
        let line = self.lines[self.lead];
        let other = self.lines[1 - self.lead];
        let rule = &self.normaliser.rules[allowance.rule];
        let is_named = line.engine_rules.union(other.engine_rules).contains(Normalisation::Rule(allowance.rule));
        if !rule.engines.is_empty() && !is_named {
            return None;
        }
        let (other_span, other_text) = if other.was_rewritten {
            let span = number_at(&other.text, other_start, rule)?;
            (span.clone(), &other.text[span])
        } else {
            let first = other.allowances.partition_point(|twin| twin.span.start < other_start);
            let mut twins = other.allowances[first..].iter().take_while(|twin| twin.span.start == other_start);
            let twin = twins.find(|twin| twin.rule == allowance.rule)?;
            (twin.span.clone(), other.number_of(twin))
        };
        if line.text[allowance.span.clone()] == other.text[other_span.clone()] {
            return None;
        }
        let mut spans = [allowance.span.clone(), other_span];
        let mut texts = [line.number_of(allowance), other_text];
        spans.rotate_left(self.lead);
        texts.rotate_left(self.lead);
        if self.is_beyond_rule(rule, &spans, texts) {
            return None;
        }
        let operands = match &rule.action {
            Action::Tolerance(tolerance) => Some(Operands::read(texts, tolerance)?),
            _ => None,
        };
        Some(NumberPair { spans, texts, operands, allowance, line })
    }

    fn is_beyond_rule(&self, rule: &CompiledRule, spans: &[Range<usize>; 2], texts: [&[u8]; 2]) -> bool {
        if format_of(rule).hex_digits().is_some() {
            return false;
        }
        let are_integers = texts.iter().all(|text| token::is_integer(text));
        let differ_in_sign = texts[0].starts_with(b"-") != texts[1].starts_with(b"-");
        // `-0:30` and `0:30` are an hour apart, though there is no gap between their zeros.
        let signs_quantity = |side: usize| zero::signs_quantity(texts[side], &self.lines[side].text[spans[side].end..]);
        let is_by_value = matches!(rule.action, Action::NumberValues);
        (are_integers && !names_its_numbers(rule))
            || (differ_in_sign && (signs_quantity(0) || signs_quantity(1)))
            || (differ_in_sign && is_by_value && !self.normaliser.folds_zero())
            || (is_by_value && texts.iter().any(|text| looks_like_hash(text)))
    }

    fn allows(&self, pair: &NumberPair) -> bool {
        pair.operands.as_ref().map_or_else(|| bound::have_same_value(pair.texts), Operands::are_within_bounds)
    }

    /// A column that is padded to a width has less padding around a longer number.
    fn may_differ_in_padding(&self, pair: &NumberPair) -> bool {
        let stands_alone = |side: usize| {
            let text = &self.lines[side].text;
            let before = text[..pair.spans[side].start].last();
            before.into_iter().chain(text.get(pair.spans[side].end)).all(u8::is_ascii_whitespace)
        };
        pair.allowance.is_padded && pair.spans[0].len() != pair.spans[1].len() && stands_alone(0) && stands_alone(1)
    }

    fn pass(&mut self, pair: &NumberPair) {
        self.done = [pair.spans[0].end, pair.spans[1].end];
        if self.may_differ_in_padding(pair) {
            self.done = [0, 1].map(|side| self.done[side] + spaces_at(self.lines[side], self.done[side]));
        }
    }
}

/// How many times its bound a gap is. It is finite for any tolerance.
fn excess(pair: &NumberPair) -> f64 {
    pair.operands.as_ref().map_or(f64::INFINITY, |gap| (gap.estimate() / gap.first_bound()).min(f64::MAX))
}

fn spaces_at(line: &Line, from: usize) -> usize {
    line.text[from..].iter().take_while(|&&byte| byte == b' ').count()
}

fn format_of(rule: &CompiledRule) -> NumberFormat {
    if let Action::Tolerance(tolerance) = &rule.action { tolerance.format } else { NumberFormat::F64 }
}

/// The number that starts at `start`, as `rule` reads numbers.
fn number_at(text: &[u8], start: usize, rule: &CompiledRule) -> Option<Range<usize>> {
    let rest = &text[start..];
    let word = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(byte)).count()];
    let first = match format_of(rule).hex_digits() {
        Some(digits) => token::hex_words(word, 1..=digits).next()?,
        None => token::numbers(word).next()?,
    };
    (first.start == 0).then_some(start..start + first.end)
}

/// No language spells a number as `4e000007` or `0000e123`.
fn looks_like_hash(number: &[u8]) -> bool {
    let Some(at) = number.iter().position(|byte| matches!(byte, b'e' | b'E')) else { return false };
    let is_padded = |digits: &[u8]| matches!(digits, [b'0', b'0'..=b'9', ..]);
    let is_bare = number.iter().filter(|byte| !byte.is_ascii_digit()).count() == 1;
    is_bare && (is_padded(number) || is_padded(&number[at + 1..]))
}
