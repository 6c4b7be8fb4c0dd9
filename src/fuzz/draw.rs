//! Makes new inputs: each is a written one with some of its values drawn afresh.

use std::hash::BuildHasher;

use compact_str::CompactString;
use fastrand::Rng;
use foldhash::HashSet;
use indexmap::IndexMap;

use super::domain::{Domain, Inferred, Lists, Texts, as_text};
use super::shape::{Input, Shape};
use crate::project::value::{Fields, Value};

/// An input that is written with one value is often a setting. It stays as it is for this many draws, so that a
/// difference among the inputs that the suite does vary is found first.
const CAUTIOUS_DRAWS: u64 = 200;
/// After this many repeats in a row the domains count as used up.
const REPEATS: usize = 20_000;
/// Bounds the memory of a long search, at the price of some repeats.
const MOST_REMEMBERED: usize = 3_000_000;

/// The inputs of one seed, no two alike. It ends only when it can find no new one.
pub struct Inputs<'a> {
    shapes: &'a [Shape],
    rng: Rng,
    draws: u64,
    seen: HashSet<u64>,
}

impl Iterator for Inputs<'_> {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        (0..REPEATS).find_map(|_| {
            let input = self.input();
            let hash = foldhash::quality::FixedState::default().hash_one(&input);
            let is_new =
                if self.seen.len() < MOST_REMEMBERED { self.seen.insert(hash) } else { !self.seen.contains(&hash) };
            is_new.then_some(input)
        })
    }
}

impl<'a> Inputs<'a> {
    pub fn new(shapes: &'a [Shape], seed: u64) -> Self {
        Self { shapes, rng: Rng::with_seed(seed), draws: 0, seen: HashSet::default() }
    }

    fn input(&mut self) -> Input {
        self.draws += 1;
        let shape = self.rng.usize(..self.shapes.len());
        let Shape { written, domains, .. } = &self.shapes[shape];
        let model = self.pick(written);
        Input { shape, fields: self.fields(domains, model) }
    }

    fn pick<'v, T>(&mut self, among: &'v [T]) -> &'v T {
        &among[self.rng.usize(..among.len())]
    }

    /// Says which of `count` parts to change: about one, so that the rest still make sense together, or half, or all.
    fn chooser(&mut self, count: usize) -> impl FnMut() -> bool + use<> {
        let (one_in, mut rng) = (*self.pick(&[count.max(1), 2, 1]), self.rng.fork());
        move || rng.usize(..one_in) == 0
    }

    fn fields(&mut self, domains: &IndexMap<CompactString, Domain>, old: &Fields) -> Fields {
        let mut changes = self.chooser(old.len());
        old.iter().map(|(key, value)| (key.clone(), self.part(&domains[key], value, changes()))).collect()
    }

    fn part(&mut self, domain: &Domain, old: &Value, change: bool) -> Value {
        if change || domain.has_given() { self.value(domain).unwrap_or_else(|| old.clone()) } else { old.clone() }
    }

    /// `None` if the input is to stay as it is.
    fn value(&mut self, domain: &Domain) -> Option<Value> {
        if let Some(setting) = domain.only_value().filter(|_| self.draws <= CAUTIOUS_DRAWS) {
            return Some(setting.clone());
        }
        match domain {
            Domain::Kept => None,
            Domain::Values(values) => Some(self.pick(values).clone()),
            Domain::Range(range) => Some(range.draw(&mut self.rng)),
            Domain::Inferred(inferred) => Some(self.inferred(inferred)),
        }
    }

    fn inferred(&mut self, domain: &Inferred) -> Value {
        let model = self.pick(&domain.written);
        // Text is often one of a few names, and any other is refused.
        let one_in = if matches!(model, Value::Text(_)) { 2 } else { 5 };
        if !domain.has_given && self.rng.u8(..one_in) == 0 {
            return model.clone();
        }
        match (model, domain.range_of(model), &domain.texts, &domain.lists) {
            (_, Some(range), ..) => range.draw(&mut self.rng),
            (Value::Bool(_), ..) => Value::Bool(self.rng.bool()),
            (Value::Text(text), _, Some(texts), _) => {
                let other = as_text(self.pick(&domain.written)).unwrap_or(text);
                Value::Text(self.text(texts, text, other))
            }
            (Value::List(items), _, _, Some(lists)) => Value::List(self.list(lists, items)),
            (Value::Map(fields), ..) => Value::Map(self.fields(&domain.fields, fields)),
            _ => model.clone(),
        }
    }

    /// `model` after a few edits, one kind of which takes the end of `other`.
    fn text(&mut self, Texts { alphabet, longest }: &Texts, model: &str, other: &str) -> CompactString {
        let mut letters: Vec<char> = model.chars().collect();
        for _ in 0..*self.pick(&[1, 1, 2, 4]) {
            let (at, letter) = (self.rng.usize(..=letters.len()), *self.pick(alphabet));
            let (next, end) = ((at + 1).min(letters.len()), self.rng.usize(at..=letters.len()));
            let (gone, new) = match self.rng.u8(..8) {
                0 | 1 => (at..next, vec![letter]),
                2 => (at..at, vec![letter]),
                3 => (at..next, Vec::new()),
                4 => (at..end, Vec::new()),
                5 => (at..at, letters[at..end].to_vec()),
                6 => (at..letters.len(), other.chars().skip(at).collect()),
                _ => (0..letters.len(), (0..self.rng.usize(..=*longest)).map(|_| *self.pick(alphabet)).collect()),
            };
            letters.splice(gone, new);
        }
        letters.into_iter().take(*longest).collect()
    }

    fn list(&mut self, lists: &Lists, model: &[Value]) -> Vec<Value> {
        let mut changes = self.chooser(model.len());
        let mut items: Vec<Value> =
            model.iter().enumerate().map(|(at, item)| self.part(lists.item(at), item, changes())).collect();
        if let Lists::Free { lengths, item } = lists
            && self.rng.bool()
        {
            let length = self.rng.usize(lengths.clone());
            self.rng.shuffle(&mut items);
            items.truncate(length);
            items.extend((items.len()..length).filter_map(|_| self.value(item)));
        }
        items
    }
}
