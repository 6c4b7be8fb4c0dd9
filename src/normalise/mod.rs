//! Turns a printed line into its canonical line. No I/O.
//!
//! Exact numbers are rounded, then negative zeros are folded, then the user's rules apply in order.

pub mod exact;
mod json;
pub mod line;
pub mod rule;
#[cfg(test)]
mod tests;
pub mod token;
pub mod zero;

use std::sync::Arc;

use crate::error::Result;
use crate::limits;
use crate::project::document::Document;
use crate::project::rules::{Action, Compare, NegativeZero};
use line::Line;
use rule::Rule;

/// A set of normalisations, as bits: the user's rules by number, then the built-in ones.
pub type Steps = u64;
pub const NEGATIVE_ZERO: usize = limits::RULES;
pub const EXACT_NUMBERS: usize = limits::RULES + 1;
pub const WITNESS: usize = limits::RULES + 2;

#[derive(Clone, Debug)]
pub struct Normaliser {
    pub fold_zero: bool,
    pub exact_numbers: bool,
    pub rules: Vec<Rule>,
}

/// What became of a line.
#[derive(Debug, PartialEq)]
pub enum Fate {
    Kept,
    DroppedBy(usize),
}

impl Normaliser {
    /// Later blocks override the settings of earlier ones, and add to their rules.
    pub fn new(blocks: &[(&Compare, &Document)]) -> Result<Self> {
        let mut normaliser = Self { fold_zero: true, exact_numbers: true, rules: Vec::new() };
        for (block, document) in blocks {
            normaliser.fold_zero = block.negative_zero.map_or(normaliser.fold_zero, |zero| zero == NegativeZero::Fold);
            normaliser.exact_numbers = block.exact_numbers.unwrap_or(normaliser.exact_numbers);
            for rule in &block.rules {
                if normaliser.rules.len() == limits::RULES {
                    return Err(
                        document.error(rule.span, format!("there are more rules than the limit of {}", limits::RULES))
                    );
                }
                normaliser.rules.push(Rule::new(rule, document));
            }
        }
        Ok(normaliser)
    }

    /// What the summary calls a step.
    pub fn label(&self, step: usize) -> Arc<str> {
        match step {
            NEGATIVE_ZERO => "negative zero".into(),
            EXACT_NUMBERS => "exact numbers".into(),
            WITNESS => "a witnessed tie or zero".into(),
            rule => self.rules[rule].label.clone(),
        }
    }

    /// Whether any rule changes or drops lines.
    pub fn rewrites(&self) -> bool {
        self.rules.iter().any(Rule::rewrites)
    }

    pub fn drops_lines(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.action, Action::Ignore))
    }

    /// Makes `line` the canonical form of `raw`, passing over the rules in `done`.
    pub fn normalise(&self, raw: &[u8], done: Steps, line: &mut Line) -> std::io::Result<Fate> {
        let text = line.reset(raw);
        if self.exact_numbers {
            exact::expand(text, self.fold_zero, line)?;
        } else {
            line.text.extend_from_slice(text);
        }
        if self.fold_zero {
            zero::fold(line);
        }
        for (number, rule) in self.rules.iter().enumerate() {
            if done >> number & 1 == 1 || !rule.rewrites() || !rule.applies_to(&line.text) {
                continue;
            }
            if matches!(rule.action, Action::Ignore) {
                return Ok(Fate::DroppedBy(number));
            }
            if rule.rewrite(line, self.fold_zero) {
                if line.text.is_empty() && !line.newline {
                    return Ok(Fate::DroppedBy(number));
                }
                line.steps |= 1 << number;
                if self.exact_numbers {
                    exact::expand_again(self.fold_zero, line)?;
                }
                if self.fold_zero {
                    zero::fold(line);
                }
            }
        }
        Ok(Fate::Kept)
    }
}
