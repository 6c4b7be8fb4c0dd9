//! Finds where the capture groups of a rule's `match` lie in a line.

use std::ops::Range;

use regex::bytes::{CaptureLocations, Regex};

/// Keeps the room for each rule's groups from line to line, which `Regex::captures_iter` would allocate for each match.
#[derive(Default)]
pub(super) struct GroupFinder {
    /// By the number of the rule.
    locations: Vec<Option<CaptureLocations>>,
}

impl GroupFinder {
    /// Shows `visit` the number and span of each group that took part in each match of the rule's `pattern`.
    pub fn visit(&mut self, rule: usize, pattern: &Regex, text: &[u8], mut visit: impl FnMut(usize, Range<usize>)) {
        if self.locations.len() <= rule {
            self.locations.resize(rule + 1, None);
        }
        let locations = self.locations[rule].get_or_insert_with(|| pattern.capture_locations());
        let mut from = 0;
        let mut last_end = None;
        while from <= text.len()
            && let Some(found) = pattern.captures_read_at(locations, text, from)
        {
            // An empty match at the end of the last one is none.
            if last_end == Some(found.end()) {
                from += 1;
                continue;
            }
            for group in 1..locations.len() {
                if let Some((start, end)) = locations.get(group) {
                    visit(group, start..end);
                }
            }
            from = found.end();
            last_end = Some(from);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::invariants::strategies::check;

    #[test]
    fn it_finds_the_groups_that_the_library_iterates_over() {
        let patterns =
            [r"(a*)", r"^(a)(b)?", r"(a)|(b+)", r"\b(\w*)", r"((a)b)$"].map(|text| Regex::new(text).unwrap());
        check(500, "[ab é]{0,6}", |text| {
            let mut finder = GroupFinder::default();
            for (rule, pattern) in patterns.iter().enumerate() {
                let mut found = Vec::new();
                finder.visit(rule, pattern, text.as_bytes(), |_, span| found.push(span));
                let mut wanted = Vec::new();
                for groups in pattern.captures_iter(text.as_bytes()) {
                    wanted.extend(groups.iter().skip(1).flatten().map(|group| group.range()));
                }
                assert_eq!(found, wanted, "{pattern} in {text:?}");
            }
        });
    }
}
