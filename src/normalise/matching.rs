//! Finds the rules whose `match` selects a line. Where there are many patterns, it tries them all in one pass.

use std::fmt;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::util::syntax;
use regex_automata::{Input, MatchKind};

use super::rule::CompiledRule;
use super::set::{Normalisation, NormalisationSet};

/// Fewer patterns are quicker one by one.
const LEAST_PATTERNS: u32 = 3;
/// In a longer line, each pattern's own search for its literal text is quicker.
const LONGEST_LINE: usize = 1024;

/// The `match` patterns of a list of rules.
#[derive(Clone, Default)]
pub(super) struct RulePatterns {
    rules_with_one: NormalisationSet,
    /// It is built on first use, and is `None` if it would be too large.
    automaton: Arc<OnceLock<Option<PatternAutomaton>>>,
}

struct PatternAutomaton {
    dfa: DFA,
    caches: Pool<Option<Cache>>,
    /// For each distinct pattern, the rules that have it.
    rules: Vec<NormalisationSet>,
}

/// The rules that a line has yet to be offered to.
pub(super) struct RuleQueue<'a> {
    rules: &'a [CompiledRule],
    patterns: &'a RulePatterns,
    waiting: NormalisationSet,
    /// The rules whose pattern the line is known to match, or `None` if each has to be tried.
    matching: Option<NormalisationSet>,
}

impl RulePatterns {
    pub fn of(rules: &[CompiledRule]) -> Self {
        let with_one = rules.iter().enumerate().filter(|(_, rule)| rule.lines.is_some());
        Self { rules_with_one: with_one.map(|(number, _)| Normalisation::Rule(number)).collect(), ..Self::default() }
    }
}

impl fmt::Debug for RulePatterns {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rules_with_one.fmt(formatter)
    }
}

impl<'a> RuleQueue<'a> {
    #[inline]
    pub fn new(rules: &'a [CompiledRule], patterns: &'a RulePatterns, waiting: NormalisationSet, text: &[u8]) -> Self {
        let mut queue = Self { rules, patterns, waiting, matching: None };
        queue.note_new_text(text);
        queue
    }

    /// It must be called whenever the line's text has changed.
    #[inline]
    pub fn note_new_text(&mut self, text: &[u8]) {
        self.matching = None;
        if self.waiting.intersection(self.patterns.rules_with_one).len() >= LEAST_PATTERNS && text.len() <= LONGEST_LINE
        {
            let automaton = self.patterns.automaton.get_or_init(|| PatternAutomaton::new(self.rules));
            self.matching = automaton.as_ref().and_then(|automaton| automaton.rules_matching(text));
        }
    }

    /// The number of the next rule that selects the line.
    #[inline]
    pub fn next(&mut self, text: &[u8]) -> Option<usize> {
        let selects = |&number: &usize| self.matching.is_some() || self.rules[number].applies_to(text);
        let number = self.candidates().rule_numbers().find(selects)?;
        self.waiting = self.waiting.without(NormalisationSet::of_rules(0..number + 1));
        Some(number)
    }

    /// All that select the line, if none of them changes it.
    pub fn into_set(mut self, text: &[u8]) -> NormalisationSet {
        if self.matching.is_some() {
            return self.candidates();
        }
        std::iter::from_fn(|| self.next(text)).map(Normalisation::Rule).collect()
    }

    fn candidates(&self) -> NormalisationSet {
        let missing = self.matching.map(|matching| self.patterns.rules_with_one.without(matching));
        self.waiting.without(missing.unwrap_or_default())
    }
}

impl PatternAutomaton {
    fn new(rules: &[CompiledRule]) -> Option<Self> {
        let mut by_pattern: IndexMap<&str, NormalisationSet> = IndexMap::new();
        for (number, rule) in rules.iter().enumerate() {
            if let Some(pattern) = &rule.lines {
                by_pattern.entry(pattern.as_str()).or_default().insert(Normalisation::Rule(number));
            }
        }
        // It gives up on a line that needs new states all the time, or that has `\b` beside a letter beyond ASCII.
        let config =
            DFA::config().match_kind(MatchKind::All).unicode_word_boundary(true).minimum_cache_clear_count(Some(3));
        let dfa = DFA::builder()
            .configure(config)
            .syntax(syntax::Config::new().utf8(false))
            .thompson(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None))
            .build_many(&Vec::from_iter(by_pattern.keys()))
            .ok()?;
        Some(Self { dfa, caches: Pool::new(|| None), rules: by_pattern.into_values().collect() })
    }

    /// `None` if it gave up.
    fn rules_matching(&self, text: &[u8]) -> Option<NormalisationSet> {
        let dfa = &self.dfa;
        let mut lent = self.caches.get();
        let cache = lent.get_or_insert_with(|| dfa.create_cache());
        let rules_at = |cache: &Cache, state| {
            let patterns = (0..dfa.match_len(cache, state)).map(|place| dfa.match_pattern(cache, state, place));
            patterns.fold(NormalisationSet::EMPTY, |all, pattern| all.union(self.rules[pattern.as_usize()]))
        };
        let mut matching = NormalisationSet::EMPTY;
        let mut state = dfa.start_state_forward(cache, &Input::new(text)).ok()?;
        for &byte in text {
            let last_state = state;
            let clears = cache.clear_count();
            state = dfa.next_state(cache, state, byte).ok()?;
            // A state keeps its id until the cache is cleared.
            if !state.is_tagged() || (state == last_state && cache.clear_count() == clears) {
                continue;
            }
            if state.is_match() {
                matching = matching.union(rules_at(cache, state));
            } else if state.is_dead() {
                return Some(matching);
            } else if state.is_quit() {
                return None;
            }
        }
        state = dfa.next_eoi_state(cache, state).ok()?;
        Some(if state.is_match() { matching.union(rules_at(cache, state)) } else { matching })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::sample::select;

    use super::*;
    use crate::invariants::normaliser;
    use crate::invariants::strategies::check;

    #[test]
    fn one_pass_selects_the_rules_that_match_one_by_one() {
        let anchored = r"^a ^ab ^a ^$ ^(\S+)\s(\d+) ^.b$";
        for patterns in [anchored, r"b$ a* \bé (?i)AB ^a \d{2} (?-u:\xff) \Bb (?m)^1"] {
            let rules =
                Vec::from_iter(patterns.split(' ').map(|pattern| format!("{{ match: '{pattern}', round: 1 }}")));
            let normaliser = normaliser(&format!("rules: [{}, {{ round: 2 }}]", rules.join(", ")));
            let rules = &normaliser.rules;
            let pieces: Vec<&[u8]> = vec![b"a", b"b", b" ", b"1", "é".as_bytes(), b"\xff", b"\n"];
            check(1000, vec(select(pieces), ..6), |pieces| {
                let text = pieces.concat();
                let all = NormalisationSet::of_rules(0..rules.len());
                let mut queue = RuleQueue::new(rules, &normaliser.patterns, all, &text);
                assert!(queue.matching.is_some() || !text.is_ascii());
                let selecting = Vec::from_iter(std::iter::from_fn(|| queue.next(&text)));
                assert_eq!(selecting, Vec::from_iter((0..rules.len()).filter(|&rule| rules[rule].applies_to(&text))));
            });
        }
    }
}
