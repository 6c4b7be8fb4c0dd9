//! The first ring: a written input with some of its values drawn afresh, within the examples.

use std::ops::Range;

use compact_str::CompactString;
use fastrand::Rng;

use super::domain::{FieldDomains, InferredDomain, InputDomain, ListDomain, as_text};
use super::shape::InputShape;
use super::text::TextDomain;
use crate::project::value::{Fields, Value};

/// An input that is written with one value is often a setting. It stays as it is for this many draws, so that a
/// difference among the inputs that the suite does vary is found first.
const CAUTIOUS_DRAWS: u64 = 200;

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

pub struct Drawer {
    pub rng: Rng,
    draws: u64,
}

impl Drawer {
    pub fn new(rng: Rng) -> Self {
        Self { rng, draws: 0 }
    }

    pub fn pick<'v, T>(&mut self, among: &'v [T]) -> &'v T {
        &among[self.rng.usize(..among.len())]
    }

    pub fn input(&mut self, shape: &InputShape) -> Fields {
        self.draws += 1;
        let model = self.pick(&shape.written);
        self.fields(&shape.domains, model)
    }

    /// One of the written inputs, within the `fuzz:` block's bounds.
    pub fn example(&mut self, shape: &InputShape) -> Fields {
        let model = self.pick(&shape.written);
        self.bounded_fields(&shape.domains, model)
    }

    pub fn bounded_fields(&mut self, domains: &FieldDomains, old: &Fields) -> Fields {
        old.iter().map(|(key, value)| (key.clone(), self.bounded(&domains[key], value))).collect()
    }

    /// `old`, with new values only where it crosses the `fuzz:` block's bounds.
    pub fn bounded(&mut self, domain: &InputDomain, old: &Value) -> Value {
        match domain {
            InputDomain::Values(values) if !values.contains(old) => self.pick(values).clone(),
            InputDomain::Inferred(inferred) if inferred.has_given => self.bounded_inferred(inferred, old),
            _ => old.clone(),
        }
    }

    fn bounded_inferred(&mut self, domain: &InferredDomain, old: &Value) -> Value {
        if let Some(scalars) = domain.given_range_for(old) {
            return if scalars.allows(old) { old.clone() } else { scalars.drawn().draw(&mut self.rng) };
        }
        if domain.scalars_of(old).is_some() {
            return old.clone();
        }
        match (old, &domain.texts, &domain.lists) {
            (Value::Text(text), Some(texts), _) => Value::Text(texts.fit(text.chars())),
            (Value::List(items), _, Some(lists)) => {
                let mut items: Vec<Value> =
                    items.iter().enumerate().map(|(at, item)| self.bounded(lists.item(at), item)).collect();
                if let ListDomain::Free(free) = lists {
                    let length = free.lengths.fit(items.len());
                    self.resize(&free.item, &mut items, length);
                }
                Value::List(items)
            }
            (Value::Map(fields), ..) => Value::Map(self.bounded_fields(&domain.fields, fields)),
            _ => old.clone(),
        }
    }

    /// Says which of `count` parts to change: about one, so that the rest still make sense together, or half, or all.
    fn chooser(&mut self, count: usize) -> impl FnMut() -> PartChoice + use<> {
        let one_in = *self.pick(&[count.max(1), 2, 1]);
        let mut rng = self.rng.fork();
        move || if rng.usize(..one_in) == 0 { PartChoice::Redraw } else { PartChoice::Keep }
    }

    fn fields(&mut self, domains: &FieldDomains, old: &Fields) -> Fields {
        let mut choose = self.chooser(old.len());
        old.iter().map(|(key, value)| (key.clone(), self.part(&domains[key], value, choose()))).collect()
    }

    fn part(&mut self, domain: &InputDomain, old: &Value, choice: PartChoice) -> Value {
        match choice {
            PartChoice::Keep => self.bounded(domain, old),
            PartChoice::Redraw => self.value(domain).unwrap_or_else(|| old.clone()),
        }
    }

    /// `None` if the input is to stay as it is.
    pub fn value(&mut self, domain: &InputDomain) -> Option<Value> {
        if self.draws <= CAUTIOUS_DRAWS
            && let Some(setting) = domain.only_value()
        {
            return Some(setting.clone());
        }
        match domain {
            InputDomain::Kept | InputDomain::Unread => None,
            InputDomain::Values(values) => Some(self.pick(values).clone()),
            InputDomain::Inferred(inferred) => Some(self.inferred(inferred)),
        }
    }

    fn written<'d>(&mut self, domain: &'d InferredDomain) -> &'d Value {
        &domain.written[self.rng.usize(..domain.written.len())]
    }

    fn inferred(&mut self, domain: &InferredDomain) -> Value {
        let model = self.written(domain);
        // Text is often one of a few names, and any other is refused.
        let one_in = if matches!(model, Value::Text(_)) && domain.given_range_for(model).is_none() { 2 } else { 5 };
        if self.rng.u8(..one_in) == 0 {
            return self.bounded_inferred(domain, model);
        }
        if let Some(scalars) = domain.scalars_of(model) {
            return scalars.drawn().draw(&mut self.rng);
        }
        match (model, &domain.texts, &domain.lists) {
            (Value::Bool(_), ..) => Value::Bool(self.rng.bool()),
            (Value::Keyword(word), ..) if !model.is_null() => {
                let spellings = if word.ends_with('e') { ["True", "False"] } else { ["TRUE", "FALSE"] };
                Value::Keyword(spellings[usize::from(self.rng.bool())].into())
            }
            (Value::Text(text), Some(texts), _) => {
                let other = as_text(self.written(domain)).unwrap_or(text);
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
        domain.fit(letters.into_iter().take(domain.longest_edit()))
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
                let length = self.rng.usize(..=domain.longest_edit());
                LetterEdit { gone: 0..letters.len(), new: (0..length).map(|_| *self.pick(&domain.alphabet)).collect() }
            }
        }
    }

    fn list(&mut self, lists: &ListDomain, model: &[Value]) -> Vec<Value> {
        let mut choose = self.chooser(model.len());
        let mut items: Vec<Value> =
            model.iter().enumerate().map(|(at, item)| self.part(lists.item(at), item, choose())).collect();
        if let ListDomain::Free(free) = lists
            && (self.rng.bool() || !free.drawn_lengths.contains(&items.len()))
        {
            let length = self.rng.usize(free.drawn_lengths.clone());
            self.rng.shuffle(&mut items);
            self.resize(&free.item, &mut items, length);
        }
        items
    }

    fn resize(&mut self, item: &InputDomain, items: &mut Vec<Value>, length: usize) {
        items.truncate(length);
        for _ in items.len()..length {
            items.extend(self.value(item));
        }
    }
}
