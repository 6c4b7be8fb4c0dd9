//! Narrows many id patterns down to the few that are worth trying, so that thousands cost little more than one.

use std::collections::BTreeMap;
use std::ops::Bound;

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::id_pattern::fixed_start;

/// It gives places in the list of patterns that it was made from, in order.
#[derive(Clone, Default)]
pub struct IdIndex {
    /// Finds the pieces of `by_piece` in an id.
    pieces: Option<AhoCorasick>,
    /// Each pattern stands under one piece of text that every id which it matches must hold.
    by_piece: Vec<Vec<usize>>,
    /// Patterns such as `*`.
    without_piece: Vec<usize>,
    by_start: BTreeMap<String, Vec<usize>>,
}

impl IdIndex {
    pub fn new(patterns: &[&str]) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        for piece in patterns.iter().flat_map(|pattern| literal_pieces(pattern)) {
            *uses.entry(piece).or_default() += 1;
        }
        let mut index = Self::default();
        let mut by_piece: IndexMap<&str, Vec<usize>> = IndexMap::new();
        for (place, pattern) in patterns.iter().enumerate() {
            let rarest = literal_pieces(pattern).min_by_key(|piece| (uses[piece], std::cmp::Reverse(piece.len())));
            match rarest {
                Some(piece) => by_piece.entry(piece).or_default().push(place),
                None => index.without_piece.push(place),
            }
            index.by_start.entry(fixed_start(pattern).trim_end_matches('/').into()).or_default().push(place);
        }
        if !by_piece.is_empty() {
            index.pieces = Some(AhoCorasick::new(by_piece.keys()).expect("the patterns fit in memory"));
        }
        index.by_piece = by_piece.into_values().collect();
        index
    }

    /// Those that may match `id`, or a suite or folder that holds it.
    pub fn for_id(&self, id: &str) -> Vec<usize> {
        let mut places = self.without_piece.clone();
        for found in self.pieces.iter().flat_map(|pieces| pieces.find_overlapping_iter(id)) {
            places.extend(&self.by_piece[found.pattern().as_usize()]);
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Those that may match a case of `suite`, in no order.
    pub fn for_suite<'a>(&'a self, suite: &'a str) -> impl Iterator<Item = usize> {
        let shorter = suite.char_indices().filter_map(|(end, _)| self.by_start.get(&suite[..end]));
        let from_suite = self.by_start.range::<str, _>((Bound::Included(suite), Bound::Unbounded));
        let longer = from_suite.take_while(move |(start, _)| start.starts_with(suite)).map(|(_, places)| places);
        shorter.chain(longer).flatten().copied()
    }
}

/// The text between wildcards. It leaves out all from the first bracket or escape to the last, and the slashes that
/// `**` may swallow.
fn literal_pieces(pattern: &str) -> impl Iterator<Item = &str> {
    let before = pattern.split(['[', '{', '\\']).next().unwrap_or("");
    let has_rest = before.len() < pattern.len() && !pattern.contains('\\');
    let after = pattern.rsplit_once([']', '}']).filter(|_| has_rest).map_or("", |(_, after)| after);
    let pieces = [before, after].into_iter().flat_map(|part| part.split(['*', '?']));
    pieces.map(|piece| piece.trim_matches('/')).filter(|piece| !piece.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::IdIndex;
    use crate::invariants::strategies::check;
    use crate::project::id_pattern::IdPattern;

    #[test]
    fn no_pattern_that_matches_is_passed_over() {
        let pattern = r"(a|b|/|\*|\*\*|\?|\[ab\]|\[!\]a\]|\{a,b/\}|\\\*|\[|\}){1,5}";
        check(2000, (vec(pattern, 1..6), r"[ab*]{1,2}(/[ab*]{1,2})?", "[ab*]{1,3}"), |(texts, suite, name)| {
            let index = IdIndex::new(&Vec::from_iter(texts.iter().map(String::as_str)));
            let id = format!("{suite}/{name}");
            for (place, text) in texts.iter().enumerate() {
                let pattern = IdPattern::new(text);
                assert!(!pattern.covers(&id) || index.for_id(&id).contains(&place), "{text} and {id}");
                assert!(!pattern.reaches(&suite) || index.for_suite(&suite).any(|one| one == place), "{text}, {suite}");
            }
        });
    }
}
