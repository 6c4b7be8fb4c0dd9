//! Makes new inputs: each is a written one with some of its values drawn afresh.

use std::hash::BuildHasher;
use std::ops::Range;

use compact_str::CompactString;
use fastrand::Rng;
use foldhash::HashSet;
use indexmap::IndexMap;

use super::domain::{InferredDomain, InputDomain, ListDomain, TextDomain, as_text};
use super::shape::{FuzzInput, InputShape, ShapeId};
use crate::project::value::{Fields, Value};

/// An input that is written with one value is often a setting. It stays as it is for this many draws, so that a
/// difference among the inputs that the suite does vary is found first.
const CAUTIOUS_DRAWS: u64 = 200;
/// After this many repeats in a row the domains count as used up.
const REPEATS: usize = 20_000;
/// Bounds the memory of a long search, at the price of some repeats.
const MOST_REMEMBERED: usize = 3_000_000;

/// What to do with one part of a written input.
#[derive(Clone, Copy, PartialEq)]
enum PartChoice {
    Keep,
    Redraw,
}

/// Puts `new` letters in the place of those that are `gone`.
struct LetterEdit {
    gone: Range<usize>,
    new: Vec<char>,
}

/// The inputs of one seed, no two alike. It ends only when it can find no new one.
pub struct InputGenerator<'a> {
    shapes: &'a [InputShape],
    rng: Rng,
    draws: u64,
    seen: HashSet<u64>,
}

impl Iterator for InputGenerator<'_> {
    type Item = FuzzInput;

    fn next(&mut self) -> Option<FuzzInput> {
        for _ in 0..REPEATS {
            let input = self.input();
            let hash = foldhash::quality::FixedState::default().hash_one(&input);
            if self.seen.contains(&hash) {
                continue;
            }
            if self.seen.len() < MOST_REMEMBERED {
                self.seen.insert(hash);
            }
            return Some(input);
        }
        None
    }
}

impl<'a> InputGenerator<'a> {
    pub fn new(shapes: &'a [InputShape], seed: u64) -> Self {
        Self { shapes, rng: Rng::with_seed(seed), draws: 0, seen: HashSet::default() }
    }

    fn input(&mut self) -> FuzzInput {
        self.draws += 1;
        let shape = self.rng.usize(..self.shapes.len());
        let InputShape { written, domains, .. } = &self.shapes[shape];
        let model = self.pick(written);
        FuzzInput { shape: ShapeId::at(shape), fields: self.fields(domains, model) }
    }

    fn pick<'v, T>(&mut self, among: &'v [T]) -> &'v T {
        &among[self.rng.usize(..among.len())]
    }

    /// Says which of `count` parts to change: about one, so that the rest still make sense together, or half, or all.
    fn chooser(&mut self, count: usize) -> impl FnMut() -> PartChoice + use<> {
        let one_in = *self.pick(&[count.max(1), 2, 1]);
        let mut rng = self.rng.fork();
        move || if rng.usize(..one_in) == 0 { PartChoice::Redraw } else { PartChoice::Keep }
    }

    fn fields(&mut self, domains: &IndexMap<CompactString, InputDomain>, old: &Fields) -> Fields {
        let mut choose = self.chooser(old.len());
        old.iter().map(|(key, value)| (key.clone(), self.part(&domains[key], value, choose()))).collect()
    }

    fn part(&mut self, domain: &InputDomain, old: &Value, choice: PartChoice) -> Value {
        if choice == PartChoice::Keep && !domain.has_given() {
            return old.clone();
        }
        self.value(domain).unwrap_or_else(|| old.clone())
    }

    /// `None` if the input is to stay as it is.
    fn value(&mut self, domain: &InputDomain) -> Option<Value> {
        if self.draws <= CAUTIOUS_DRAWS
            && let Some(setting) = domain.only_value()
        {
            return Some(setting.clone());
        }
        match domain {
            InputDomain::Kept => None,
            InputDomain::Values(values) => Some(self.pick(values).clone()),
            InputDomain::Range(range) => Some(range.draw(&mut self.rng)),
            InputDomain::Inferred(inferred) => Some(self.inferred(inferred)),
        }
    }

    fn inferred(&mut self, domain: &InferredDomain) -> Value {
        let model = self.pick(&domain.written);
        // Text is often one of a few names, and any other is refused.
        let one_in = if matches!(model, Value::Text(_)) { 2 } else { 5 };
        if !domain.has_given && self.rng.u8(..one_in) == 0 {
            return model.clone();
        }
        if let Some(range) = domain.range_of(model) {
            return range.draw(&mut self.rng);
        }
        match (model, &domain.texts, &domain.lists) {
            (Value::Bool(_), ..) => Value::Bool(self.rng.bool()),
            (Value::Keyword(word), ..) if !model.is_null() => {
                let spellings = if word.ends_with('e') { ["True", "False"] } else { ["TRUE", "FALSE"] };
                Value::Keyword(spellings[usize::from(self.rng.bool())].into())
            }
            (Value::Text(text), Some(texts), _) => {
                let other = as_text(self.pick(&domain.written)).unwrap_or(text);
                Value::Text(self.text(texts, text, other))
            }
            (Value::List(items), _, Some(lists)) => Value::List(self.list(lists, items)),
            (Value::Map(fields), ..) => Value::Map(self.fields(&domain.fields, fields)),
            _ => model.clone(),
        }
    }

    /// `model` after a few edits, one kind of which takes the end of `other`.
    fn text(&mut self, domain: &TextDomain, model: &str, other: &str) -> CompactString {
        let mut letters: Vec<char> = model.chars().collect();
        for _ in 0..*self.pick(&[1, 1, 2, 4]) {
            let LetterEdit { gone, new } = self.edit(domain, &letters, other);
            letters.splice(gone, new);
        }
        letters.into_iter().take(domain.longest).collect()
    }

    fn edit(&mut self, domain: &TextDomain, letters: &[char], other: &str) -> LetterEdit {
        let at = self.rng.usize(..=letters.len());
        let letter = *self.pick(&domain.alphabet);
        let next = (at + 1).min(letters.len());
        let end = self.rng.usize(at..=letters.len());
        match self.rng.u8(..8) {
            0 | 1 => LetterEdit { gone: at..next, new: vec![letter] },
            2 => LetterEdit { gone: at..at, new: vec![letter] },
            3 => LetterEdit { gone: at..next, new: Vec::new() },
            4 => LetterEdit { gone: at..end, new: Vec::new() },
            5 => LetterEdit { gone: at..at, new: letters[at..end].to_vec() },
            6 => LetterEdit { gone: at..letters.len(), new: other.chars().skip(at).collect() },
            _ => {
                let length = self.rng.usize(..=domain.longest);
                LetterEdit { gone: 0..letters.len(), new: (0..length).map(|_| *self.pick(&domain.alphabet)).collect() }
            }
        }
    }

    fn list(&mut self, lists: &ListDomain, model: &[Value]) -> Vec<Value> {
        let mut choose = self.chooser(model.len());
        let mut items: Vec<Value> =
            model.iter().enumerate().map(|(at, item)| self.part(lists.item(at), item, choose())).collect();
        if let ListDomain::Free { lengths, item } = lists
            && self.rng.bool()
        {
            let length = self.rng.usize(lengths.clone());
            self.rng.shuffle(&mut items);
            items.truncate(length);
            for _ in items.len()..length {
                if let Some(value) = self.value(item) {
                    items.push(value);
                }
            }
        }
        items
    }
}
