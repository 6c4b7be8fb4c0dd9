//! Turns a printed line into its canonical line. No I/O.
//!
//! Exact numbers are rounded, then negative zeros are folded, then the user's rules apply in order.

mod braces;
mod decimal;
pub mod exact;
mod json;
pub mod line;
pub mod number;
mod quantity;
pub mod rule;
pub mod set;
#[cfg(test)]
mod tests;
pub mod token;
pub mod zero;

use std::io;
use std::sync::Arc;

use crate::error::Result;
use crate::limits;
use crate::project::document::Document;
use crate::project::rules::{Action, Compare, NegativeZero};
use line::{Line, LineOrigin};
use rule::CompiledRule;
use set::{Normalisation, NormalisationSet};

#[derive(Clone, Debug)]
pub struct Normaliser {
    pub negative_zero: NegativeZero,
    pub exact_numbers: bool,
    pub rules: Vec<CompiledRule>,
}

/// What became of a line.
#[derive(Debug, PartialEq)]
pub enum LineStatus {
    Kept,
    DroppedBy(Normalisation),
}

impl Normaliser {
    /// Later blocks override the settings of earlier ones, and add to their rules.
    pub fn new(blocks: &[(&Compare, &Document)]) -> Result<Self> {
        let mut normaliser = Self { negative_zero: NegativeZero::Fold, exact_numbers: true, rules: Vec::new() };
        for (block, document) in blocks {
            normaliser.negative_zero = block.negative_zero.unwrap_or(normaliser.negative_zero);
            normaliser.exact_numbers = block.exact_numbers.unwrap_or(normaliser.exact_numbers);
            for rule in &block.rules {
                if normaliser.rules.len() == limits::RULES {
                    let message = format!("there are more rules than the limit of {}", limits::RULES);
                    return Err(document.error(rule.span, message));
                }
                normaliser.rules.push(CompiledRule::new(rule, document));
            }
        }
        Ok(normaliser)
    }

    /// One that leaves every line as it was printed.
    pub fn verbatim() -> Self {
        Self { negative_zero: NegativeZero::Keep, exact_numbers: false, rules: Vec::new() }
    }

    /// What the summary calls a normalisation.
    pub fn label(&self, normalisation: Normalisation) -> Arc<str> {
        match normalisation {
            Normalisation::Rule(number) => self.rules[number].label.clone(),
            Normalisation::NegativeZero => "negative zero".into(),
            Normalisation::ExactNumbers => "exact numbers".into(),
            Normalisation::Witness => "rounding at a tie or zero".into(),
        }
    }

    pub fn folds_zero(&self) -> bool {
        self.negative_zero == NegativeZero::Fold
    }

    /// What becomes of negative zero while the normalisations in `skip` are passed over.
    pub fn negative_zero_without(&self, skip: NormalisationSet) -> NegativeZero {
        if skip.contains(Normalisation::NegativeZero) { NegativeZero::Keep } else { self.negative_zero }
    }

    /// Whether any rule changes or drops lines.
    pub fn rewrites(&self) -> bool {
        self.rules.iter().any(CompiledRule::rewrites)
    }

    pub fn drops_lines(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.action, Action::Ignore))
    }

    pub fn drops_lines_by(&self, normalisation: Normalisation) -> bool {
        matches!(normalisation, Normalisation::Rule(number) if matches!(self.rules[number].action, Action::Ignore))
    }

    /// Makes `line` the canonical form of `raw`. `skip` may hold rules, and negative zero.
    pub fn normalise(
        &self,
        raw: &[u8],
        origin: LineOrigin,
        skip: NormalisationSet,
        line: &mut Line,
    ) -> io::Result<LineStatus> {
        let negative_zero = self.negative_zero_without(skip);
        let text = line.reset(raw);
        if self.exact_numbers {
            braces::expand(text, origin, negative_zero, line)?;
        } else {
            line.text.extend_from_slice(text);
        }
        if negative_zero == NegativeZero::Fold {
            zero::fold(line);
        }
        for (number, rule) in self.rules.iter().enumerate() {
            let this_rule = Normalisation::Rule(number);
            if skip.contains(this_rule) || !rule.rewrites() || !rule.applies_to(&line.text) {
                continue;
            }
            if matches!(rule.action, Action::Ignore) {
                return Ok(LineStatus::DroppedBy(this_rule));
            }
            if !rule.rewrite(line, negative_zero) {
                continue;
            }
            if line.text.is_empty() && !line.newline {
                return Ok(LineStatus::DroppedBy(this_rule));
            }
            line.changed_by.insert(this_rule);
            if self.exact_numbers {
                braces::expand_again(negative_zero, line)?;
            }
            if negative_zero == NegativeZero::Fold {
                zero::fold(line);
            }
        }
        Ok(LineStatus::Kept)
    }
}
