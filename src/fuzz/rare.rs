//! Makes inputs near those whose output had a rare word, and crossings of them.
//!
//! A rare word marks a rare branch of the engine, such as `post` or `bar` for a ball. Where two such branches meet,
//! random inputs hardly ever go.

use std::hash::BuildHasher;

use fastrand::Rng;
use indexmap::IndexMap;

use super::domain::InputDomain;
use super::draw::Drawer;
use super::shape::{FuzzInput, InputShape, ShapeId};
use crate::project::value::{Fields, Value};

/// A word is rare if at most one output in this many has it.
const RARE_ONE_IN: u64 = 8;
/// Per shape. An engine that repeats its input has no end of words.
const MOST_WORDS: usize = 512;
const RAREST_USED: usize = 12;
const INPUTS_PER_WORD: usize = 16;
/// The words of later outputs would hardly change which are rare.
const MOST_OBSERVED: u64 = 50_000;

#[derive(Default)]
struct WordRecord {
    outputs: u64,
    /// The number of the latest of them.
    last_output: u64,
    inputs: Vec<Fields>,
}

#[derive(Default)]
struct ShapeWords {
    outputs: u64,
    by_hash: IndexMap<u64, WordRecord, foldhash::fast::RandomState>,
}

pub struct RareOutputs<'a> {
    shapes: &'a [InputShape],
    drawer: Drawer,
    words: Vec<ShapeWords>,
    /// For each shape that has rare words, the inputs of each of those.
    parents: Vec<(ShapeId, Vec<Vec<Fields>>)>,
}

impl<'a> RareOutputs<'a> {
    pub fn new(shapes: &'a [InputShape], rng: Rng) -> Self {
        let words = shapes.iter().map(|_| ShapeWords::default()).collect();
        Self { shapes, drawer: Drawer::new(rng), words, parents: Vec::new() }
    }

    /// It changes no new input until [`Self::choose_parents`].
    pub fn observe(&mut self, input: &FuzzInput, output: &[u8]) {
        let words = &mut self.words[input.shape.place()];
        if words.outputs == MOST_OBSERVED {
            return;
        }
        words.outputs += 1;
        let tokens = output.split(|byte| !byte.is_ascii_alphanumeric());
        for word in tokens.filter(|token| token.len() > 1 && token.iter().all(u8::is_ascii_alphabetic)) {
            let hash = foldhash::fast::FixedState::default().hash_one(word);
            if words.by_hash.len() == MOST_WORDS && !words.by_hash.contains_key(&hash) {
                continue;
            }
            let record = words.by_hash.entry(hash).or_default();
            if record.last_output < words.outputs {
                record.last_output = words.outputs;
                record.outputs += 1;
                if record.inputs.len() < INPUTS_PER_WORD {
                    record.inputs.push(input.fields.clone());
                }
            }
        }
    }

    pub fn choose_parents(&mut self) {
        self.parents.clear();
        for (place, words) in self.words.iter().enumerate() {
            let mut rare: Vec<&WordRecord> =
                words.by_hash.values().filter(|word| word.outputs * RARE_ONE_IN <= words.outputs).collect();
            rare.sort_by_key(|word| word.outputs);
            // Words that always come together mark one branch.
            rare.dedup_by_key(|word| (word.outputs, word.last_output));
            let inputs: Vec<_> = rare.into_iter().take(RAREST_USED).map(|word| word.inputs.clone()).collect();
            if !inputs.is_empty() {
                self.parents.push((ShapeId::at(place), inputs));
            }
        }
    }

    /// `None` while no word is rare.
    pub fn input(&mut self) -> Option<FuzzInput> {
        let drawer = &mut self.drawer;
        let (id, by_word) = drawer.rng.choice(&self.parents)?;
        let shape = &self.shapes[id.place()];
        let parent = |drawer: &mut Drawer| {
            let of_word = drawer.pick(by_word);
            drawer.pick(of_word).clone()
        };
        let mut fields = parent(drawer);
        let other = match drawer.rng.u8(..8) {
            0 => fields.clone(),
            1 => drawer.example(shape),
            _ => parent(drawer),
        };
        for (key, value) in &mut fields {
            let domain = &shape.domains[&*key];
            if domain.is_varied()
                && drawer.rng.bool()
                && let Some((_, crossed)) = other.iter().find(|(own, _)| own == key)
            {
                *value = crossed.clone();
            }
            jitter(domain, value, &mut drawer.rng);
        }
        Some(FuzzInput { shape: *id, fields })
    }
}

/// Moves about half of the numbers and dates in `value` a little.
fn jitter(domain: &InputDomain, value: &mut Value, rng: &mut Rng) {
    let InputDomain::Inferred(inferred) = domain else { return };
    match (inferred.scalars_of(value), &mut *value, &inferred.lists) {
        (Some(scalars), ..) if rng.bool() => *value = scalars.drawn().near(value, rng),
        (_, Value::Map(fields), _) => {
            for (key, part) in fields {
                jitter(&inferred.fields[&*key], part, rng);
            }
        }
        (_, Value::List(items), Some(lists)) => {
            for (at, item) in items.iter_mut().enumerate() {
                jitter(lists.item(at), item, rng);
            }
        }
        _ => {}
    }
}
