//! The inputs of one seed, no two alike, with the rings taking turns. The first is one of the examples.
//!
//! They come in rounds of fixed sizes. What the engines print in one round only steers later ones, so the sequence
//! doesn't depend on how fast the answers come.

use std::hash::{BuildHasher, Hash, Hasher};

use fastrand::Rng;
use foldhash::HashSet;

use super::domain::InputDomain;
use super::draw::Drawer;
use super::rare::RareOutputs;
use super::shape::{FuzzInput, InputShape, ShapeId};
use super::widen::{Reach, Widener};

/// How many inputs stay within the examples at the start. Half as many again come before the far ring opens.
///
/// With a slow engine a search may only have a hundred inputs, and no seed may depend on an engine's speed.
const OPENING: u64 = 12;
/// Up to this many inputs, the outer rings have most turns, for their sweeps.
const SWEEPING: u64 = 600;
const FIRST_ROUND: u64 = 256;
const LARGEST_ROUND: u64 = 16_384;
/// After this many repeats in a row, a ring counts as used up.
const REPEATS: usize = 20_000;
/// The same for the inputs near rare outputs, until the next round.
const RARE_REPEATS: usize = 100;
/// Bounds the memory of a long search, at the price of some repeats.
const MOST_REMEMBERED: usize = 3_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Ring {
    Within,
    /// Within the examples too, and near inputs whose output was rare.
    Rare,
    Near,
    Far,
}

pub struct DrawnInput {
    pub ring: Ring,
    pub input: FuzzInput,
}

pub struct InputSequence<'a> {
    shapes: &'a [InputShape],
    within: Drawer,
    rare: RareOutputs<'a>,
    near: Widener<'a>,
    far: Widener<'a>,
    used_up: Vec<Ring>,
    made: u64,
    round_end: u64,
    seen: HashSet<u64>,
}

impl<'a> InputSequence<'a> {
    pub fn new(shapes: &'a [InputShape], seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            shapes,
            rare: RareOutputs::new(shapes, rng.fork()),
            near: Widener::new(shapes, Reach::Near, rng.fork()),
            far: Widener::new(shapes, Reach::Far, rng.fork()),
            within: Drawer::new(rng),
            used_up: Vec::new(),
            made: 0,
            round_end: FIRST_ROUND,
            seen: HashSet::default(),
        }
    }

    pub fn made(&self) -> u64 {
        self.made
    }

    /// Whether the inputs' types and bounds leave `ring` anything to try.
    pub fn has_inputs_in(&self, ring: Ring) -> bool {
        !self.used_up.contains(&ring)
            && match ring {
                Ring::Within | Ring::Rare => true,
                Ring::Near => self.near.has_inputs(),
                Ring::Far => self.far.has_inputs(),
            }
    }

    /// Takes what the engines agreed on for one of its inputs.
    pub fn observe(&mut self, drawn: &DrawnInput, output: &[u8]) {
        // The other rings would say which words are rare among odd inputs.
        if drawn.ring == Ring::Within {
            self.rare.observe(&drawn.input, output);
        }
    }

    /// Starts the next round if this one is over. Call it only once every input so far has had its turn.
    pub fn catch_up(&mut self) {
        if self.made == self.round_end {
            self.round_end += (self.made / 2).clamp(FIRST_ROUND, LARGEST_ROUND);
            self.rare.choose_parents();
            self.used_up.retain(|ring| *ring != Ring::Rare);
        }
    }

    /// `None` at the end of a round, and when there is no new input left.
    pub fn next_input(&mut self) -> Option<DrawnInput> {
        if self.made == self.round_end {
            return None;
        }
        let rings = [self.ring_in_turn(), Ring::Within, Ring::Near, Ring::Far];
        let drawn = rings.into_iter().find_map(|ring| Some(DrawnInput { ring, input: self.new_input(ring)? }))?;
        self.made += 1;
        Some(drawn)
    }

    /// Up to `count` inputs, as if the outer rings had no turns.
    pub fn first_ring(mut self, count: usize) -> Vec<FuzzInput> {
        let next = || {
            let input = self.new_input(Ring::Within)?;
            self.made += 1;
            Some(input)
        };
        std::iter::from_fn(next).take(count).collect()
    }

    fn ring_in_turn(&self) -> Ring {
        let turns: &[Ring] = if self.made < OPENING {
            &[Ring::Within]
        } else if self.made < OPENING * 3 / 2 {
            &[Ring::Near]
        } else if self.made < SWEEPING {
            &[Ring::Far, Ring::Near, Ring::Far, Ring::Near, Ring::Within]
        } else {
            &[Ring::Within, Ring::Near, Ring::Rare, Ring::Within, Ring::Far, Ring::Rare]
        };
        turns[self.made as usize % turns.len()]
    }

    fn new_input(&mut self, ring: Ring) -> Option<FuzzInput> {
        if self.used_up.contains(&ring) {
            return None;
        }
        for _ in 0..if ring == Ring::Rare { RARE_REPEATS } else { REPEATS } {
            let Some(input) = self.draw(ring) else { break };
            let hash = self.hash_of(&input);
            if self.seen.contains(&hash) {
                continue;
            }
            if self.seen.len() < MOST_REMEMBERED {
                self.seen.insert(hash);
            }
            return Some(input);
        }
        self.used_up.push(ring);
        None
    }

    fn draw(&mut self, ring: Ring) -> Option<FuzzInput> {
        match ring {
            Ring::Within => {
                let place = self.within.rng.usize(..self.shapes.len());
                let shape = &self.shapes[place];
                let fields = if self.made == 0 { self.within.example(shape) } else { self.within.input(shape) };
                Some(FuzzInput { shape: ShapeId::at(place), fields })
            }
            Ring::Rare => self.rare.input(),
            Ring::Near => self.near.input(),
            Ring::Far => self.far.input(),
        }
    }

    /// Of all that the engines read.
    fn hash_of(&self, input: &FuzzInput) -> u64 {
        let domains = &self.shapes[input.shape.place()].domains;
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        input.shape.hash(&mut hasher);
        for field in input.fields.iter().filter(|(key, _)| !matches!(domains[key], InputDomain::Unread)) {
            field.hash(&mut hasher);
        }
        hasher.finish()
    }
}
