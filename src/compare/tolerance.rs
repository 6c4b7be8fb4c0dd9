//! Goes through two lines from one difference to the next, and finds those that a rule allows.

use std::ops::Range;

use super::bound::{self, Operands};
use super::prefix::common_prefix;
use crate::normalise::line::{Allowance, Line};
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::Normalisation;
use crate::normalise::{Normaliser, names_its_numbers, token, zero};
use crate::project::rules::{Action, NumberFormat};

/// Room is made for up to this many gaps at once.
const FEW_GAPS: usize = 8;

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
    /// For each line, its allowances that start at `done` or later.
    ahead: [&'a [Allowance]; 2],
}

/// If the lines match, the numbers that needed a rule for that.
pub fn gaps<'a>(a: &'a Line, b: &'a Line, normaliser: &'a Normaliser) -> Option<Vec<NumberPair<'a>>> {
    if a.newline != b.newline {
        return None;
    }
    let mut walk = LineWalk::new([a, b], normaliser);
    let mut allowed = Vec::with_capacity(a.allowances.len().min(FEW_GAPS));
    while let Some(step) = walk.step() {
        let WalkStep::Allowed(pair) = step else { return None };
        allowed.push(pair);
    }
    Some(allowed)
}

impl<'a> LineWalk<'a> {
    pub fn new(lines: [&'a Line; 2], normaliser: &'a Normaliser) -> Self {
        let ahead = [&lines[0].allowances[..], &lines[1].allowances[..]];
        Self { lines, normaliser, lead: usize::from(lines[0].was_rewritten), done: [0, 0], ahead }
    }

    /// Goes on from these bytes.
    pub fn jump_to(&mut self, bytes: [usize; 2]) {
        self.done = bytes;
        for (side, line) in self.lines.iter().enumerate() {
            let passed = line.allowances.partition_point(|allowance| allowance.span.start < bytes[side]);
            self.ahead[side] = &line.allowances[passed..];
        }
    }

    /// The next difference. `None` once the rest of the texts is the same.
    #[inline(always)]
    pub fn step(&mut self) -> Option<WalkStep<'a>> {
        let rests = [&self.lines[0].text[self.done[0]..], &self.lines[1].text[self.done[1]..]];
        let equal = common_prefix(rests[0], rests[1]);
        if rests[0].len() == equal && rests[1].len() == equal {
            return None;
        }
        let unlike = [self.done[0] + equal, self.done[1] + equal];
        let after_padding = [after_spaces(self.lines[0], unlike[0]), after_spaces(self.lines[1], unlike[1])];
        let mut nearest: Option<NumberPair> = None;
        for allowance in self.ahead[self.lead] {
            if allowance.span.start > after_padding[self.lead] {
                break;
            }
            let Some(pair) = self.pair_at(allowance, unlike, after_padding) else { continue };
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

    /// The numbers of `allowance`, if the bytes at `unlike` lie in them, end them, or are their padding.
    #[inline(always)]
    fn pair_at(
        &self,
        allowance: &'a Allowance,
        unlike: [usize; 2],
        after_padding: [usize; 2],
    ) -> Option<NumberPair<'a>> {
        let lead = self.lead;
        let other = 1 - lead;
        if allowance.span.end < unlike[lead] {
            return None;
        }
        let is_in_padding = allowance.is_padded && allowance.span.start >= unlike[lead] && after_padding != unlike;
        let other_start = if is_in_padding {
            after_padding[other]
        } else {
            unlike[other] - unlike[lead].checked_sub(allowance.span.start)?
        };
        self.pair(allowance, other_start).filter(|pair| !is_in_padding || self.may_differ_in_padding(pair))
    }

    /// The number of `allowance`, with the one that starts at `other_start` in the other line.
    #[inline(always)]
    fn pair(&self, allowance: &'a Allowance, other_start: usize) -> Option<NumberPair<'a>> {
        let line = self.lines[self.lead];
        let other = self.lines[1 - self.lead];
        let rule = &self.normaliser.rules[allowance.rule];
        let is_named = line.engine_rules.union(other.engine_rules).contains(Normalisation::Rule(allowance.rule));
        if !rule.engines.is_empty() && !is_named {
            return None;
        }
        let counterpart = if other.was_rewritten { None } else { Some(self.counterpart_of(allowance, other_start)?) };
        let other_span = match counterpart {
            Some(counterpart) => counterpart.span.clone(),
            None => number_at(&other.text, other_start, rule)?,
        };
        if line.text[allowance.span.clone()] == other.text[other_span.clone()] {
            return None;
        }
        let own_text = line.number_of(allowance);
        let other_text =
            counterpart.map_or(&other.text[other_span.clone()], |counterpart| other.number_of(counterpart));
        let spans = self.in_order(allowance.span.clone(), other_span);
        let texts = self.in_order(own_text, other_text);
        if self.is_beyond_rule(rule, &spans, texts) {
            return None;
        }
        let Action::Tolerance(tolerance) = &rule.action else {
            return Some(NumberPair { spans, texts, operands: None, allowance, line });
        };
        let read = |text| bound::read(text, tolerance.format);
        let own_value = (*allowance.value.get_or_init(|| read(own_text)))?;
        let other_value = counterpart
            .map_or_else(|| read(other_text), |counterpart| *counterpart.value.get_or_init(|| read(other_text)))?;
        let operands = Some(Operands::new(texts, self.in_order(own_value, other_value), tolerance));
        Some(NumberPair { spans, texts, operands, allowance, line })
    }

    /// The other line's allowance from the same rule, which starts at `start`.
    fn counterpart_of(&self, allowance: &Allowance, start: usize) -> Option<&'a Allowance> {
        let mut near = self.ahead[1 - self.lead].iter().take_while(|counterpart| counterpart.span.start <= start);
        near.find(|counterpart| counterpart.span.start == start && counterpart.rule == allowance.rule)
    }

    /// The first line's, then the second's.
    fn in_order<T>(&self, of_lead: T, of_other: T) -> [T; 2] {
        if self.lead == 0 { [of_lead, of_other] } else { [of_other, of_lead] }
    }

    #[inline(always)]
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

    #[inline(always)]
    fn pass(&mut self, pair: &NumberPair) {
        let passes_padding = self.may_differ_in_padding(pair);
        for side in 0..2 {
            let end = pair.spans[side].end;
            self.done[side] = if passes_padding { after_spaces(self.lines[side], end) } else { end };
            while let [passed, rest @ ..] = self.ahead[side]
                && passed.span.start < self.done[side]
            {
                self.ahead[side] = rest;
            }
        }
    }
}

/// How many times its bound a gap is. It is finite for any tolerance.
fn excess(pair: &NumberPair) -> f64 {
    pair.operands.as_ref().map_or(f64::INFINITY, |gap| (gap.estimate() / gap.first_bound()).min(f64::MAX))
}

fn after_spaces(line: &Line, from: usize) -> usize {
    from + line.text[from..].iter().take_while(|&&byte| byte == b' ').count()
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
