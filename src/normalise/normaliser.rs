//! The settings and rules of a suite, and what may be asked about them.

use std::sync::Arc;

use super::matching::{RulePatterns, RuleQueue};
use super::rule::{self, CompiledRule};
use super::set::{Normalisation, NormalisationSet, SharedSet};
use crate::error::Result;
use crate::limits;
use crate::project::document::Document;
use crate::project::rules::{Action, Compare, LastNewline, NegativeZero};

#[derive(Clone, Debug)]
pub struct Normaliser {
    pub negative_zero: NegativeZero,
    pub exact_numbers: bool,
    pub last_newline: LastNewline,
    pub rules: Vec<CompiledRule>,
    pub reading: Reading,
    /// The tolerances that read hexadecimal.
    pub(super) hex_rules: NormalisationSet,
    pub(super) patterns: RulePatterns,
    /// The rules that have found something to act on, in any case so far.
    pub matched: Arc<SharedSet>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Current,
    /// As golden format 1 was recorded: files as one text, and JSON line by line with its escapes.
    Format1,
}

impl Normaliser {
    /// Later blocks override the settings of earlier ones, and add to their rules.
    pub fn new(blocks: &[(&Compare, &Document)]) -> Result<Self> {
        let mut normaliser = Self { negative_zero: NegativeZero::Fold, exact_numbers: true, ..Self::verbatim() };
        for (block, document) in blocks {
            normaliser.negative_zero = block.negative_zero.unwrap_or(normaliser.negative_zero);
            normaliser.exact_numbers = block.exact_numbers.unwrap_or(normaliser.exact_numbers);
            normaliser.last_newline = block.last_newline.unwrap_or(normaliser.last_newline);
            for rule in &block.rules {
                if normaliser.rules.len() == limits::RULES {
                    let message = format!("there are more rules than the limit of {}", limits::RULES);
                    return Err(document.error(rule.span, message));
                }
                rule::require_fields(rule, &normaliser.rules, document)?;
                normaliser.rules.push(CompiledRule::new(rule, document));
            }
        }
        normaliser.hex_rules = normaliser.rules_that(
            |rule| matches!(&rule.action, Action::Tolerance(tolerance) if tolerance.format.hex_digits().is_some()),
        );
        normaliser.patterns = RulePatterns::of(&normaliser.rules);
        Ok(normaliser)
    }

    /// One that leaves every line as it was printed.
    pub fn verbatim() -> Self {
        Self {
            negative_zero: NegativeZero::Keep,
            exact_numbers: false,
            last_newline: LastNewline::Keep,
            rules: Vec::new(),
            reading: Reading::Current,
            hex_rules: NormalisationSet::EMPTY,
            patterns: RulePatterns::default(),
            matched: Arc::default(),
        }
    }

    /// A copy that shares nothing which threads would take turns at. What its rules match from now on is its own.
    pub fn for_another_thread(&self) -> Self {
        let matched = Arc::new(SharedSet::default());
        self.matched.get().iter().for_each(|rule| matched.insert(rule));
        Self { matched, patterns: RulePatterns::of(&self.rules), ..self.clone() }
    }

    /// What the summary calls a normalisation.
    pub fn label(&self, normalisation: Normalisation) -> Arc<str> {
        match normalisation {
            Normalisation::Rule(number) => self.rules[number].label.clone(),
            Normalisation::NegativeZero => "negative zero".into(),
            Normalisation::ExactNumbers => "exact numbers".into(),
            Normalisation::Witness => "rounding at a tie or zero".into(),
            Normalisation::LastNewline => "`last_newline: ignore`".into(),
        }
    }

    pub fn labels(&self, set: NormalisationSet) -> impl Iterator<Item = Arc<str>> {
        set.iter().map(|normalisation| self.label(normalisation))
    }

    /// `None` for a built-in normalisation.
    pub fn rule(&self, normalisation: Normalisation) -> Option<&CompiledRule> {
        match normalisation {
            Normalisation::Rule(number) => Some(&self.rules[number]),
            _ => None,
        }
    }

    pub fn rules_that(&self, holds: impl Fn(&CompiledRule) -> bool) -> NormalisationSet {
        let numbered = self.rules.iter().enumerate();
        numbered.filter(|(_, rule)| holds(rule)).map(|(number, _)| Normalisation::Rule(number)).collect()
    }

    /// Those of `rules` that select a line which none of them changes.
    pub fn rules_selecting(&self, rules: NormalisationSet, text: &[u8]) -> NormalisationSet {
        RuleQueue::new(&self.rules, &self.patterns, rules, text).into_set(text)
    }

    /// The rules that have found nothing to act on so far.
    pub fn unmatched(&self) -> NormalisationSet {
        self.rules_that(|_| true).without(self.matched.get())
    }

    pub fn folds_zero(&self) -> bool {
        self.negative_zero == NegativeZero::Fold
    }

    /// What becomes of negative zero while the normalisations in `skip` are passed over.
    pub fn negative_zero_without(&self, skip: NormalisationSet) -> NegativeZero {
        if skip.contains(Normalisation::NegativeZero) { NegativeZero::Keep } else { self.negative_zero }
    }
}
