//! The outer rings: an input like the examples, with one or two of its values taken outside them.
//!
//! Each ring starts with a sweep, which gives every value its likeliest change before any gets its second. After that,
//! changes are picked and paired at random.

use std::collections::VecDeque;
use std::path::Path;

use fastrand::Rng;

use super::changes::{ValueChange, ValueChanges, far_number};
use super::domain::{FreeLists, InferredDomain, InputDomain, ListDomain, as_number};
use super::draw::Drawer;
use super::outside::quantity;
use super::scalars::ScalarDomain;
use super::shape::{FuzzInput, InputShape, ShapeId};
use crate::project::value::{Value, is_wide_integer};

/// A list stops growing at about this size, so that it still fits one argument of a command.
const LIST_BYTES: usize = 32 << 10;
/// Of this many numbers, the sweep sets each two to zero together.
const PAIRED_NUMBERS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Near,
    Far,
}

/// An input, or a part of one, and a change for it.
#[derive(Clone)]
struct Widening<'a> {
    domain: &'a InferredDomain,
    change: ValueChange,
}

/// Makes the inputs of one ring.
pub struct Widener<'a> {
    shapes: &'a [InputShape],
    drawer: Drawer,
    /// For each shape that has any, the widenings of each of its parts.
    parts: Vec<(ShapeId, Vec<Vec<Widening<'a>>>)>,
    sweep: VecDeque<(ShapeId, Vec<Widening<'a>>)>,
}

impl<'a> Widener<'a> {
    pub fn new(shapes: &'a [InputShape], reach: Reach, rng: Rng) -> Self {
        let mut parts = Vec::new();
        for (place, shape) in shapes.iter().enumerate() {
            let domains = shape.domains.values().flat_map(InputDomain::inferred_parts);
            let of_shape: Vec<_> =
                domains.map(|domain| widenings(domain, reach)).filter(|all| !all.is_empty()).collect();
            if !of_shape.is_empty() {
                parts.push((ShapeId::at(place), of_shape));
            }
        }
        let mut sweep = VecDeque::new();
        let rounds = parts.iter().flat_map(|(_, of_shape)| of_shape).map(Vec::len).max().unwrap_or(0);
        for round in 0..rounds {
            for (shape, of_shape) in &parts {
                let of_round = of_shape.iter().filter_map(|part| part.get(round));
                sweep.extend(of_round.map(|widening| (*shape, vec![widening.clone()])));
                if round == 0 && reach == Reach::Near {
                    sweep.extend(zeros_together(of_shape).into_iter().map(|zeros| (*shape, zeros)));
                }
            }
        }
        Self { shapes, drawer: Drawer::new(rng), parts, sweep }
    }

    pub fn has_inputs(&self) -> bool {
        !self.parts.is_empty()
    }

    /// `None` if the `fuzz:` block bounds everything.
    pub fn input(&mut self) -> Option<FuzzInput> {
        let is_sweeping = !self.sweep.is_empty();
        let (id, widenings) = self.sweep.pop_front().or_else(|| self.random_widenings())?;
        let shape = &self.shapes[id.place()];
        // Engines refuse no example, so in one they can only refuse what was widened.
        let from_example = is_sweeping || self.drawer.rng.bool();
        let mut fields = if from_example { self.drawer.example(shape) } else { self.drawer.input(shape) };
        for widening in &widenings {
            for (key, value) in &mut fields {
                let is_text = shape.is_sent_as_text && as_number(value).is_some();
                let before = value.clone();
                self.widen(&shape.domains[&*key], value, widening);
                if !is_text && gains_wide_integer(&shape.domains[&*key], value) {
                    *value = before;
                }
            }
        }
        Some(FuzzInput { shape: id, fields })
    }

    fn random_widenings(&mut self) -> Option<(ShapeId, Vec<Widening<'a>>)> {
        let (shape, parts) = self.drawer.rng.choice(&self.parts)?;
        let first_part = self.drawer.pick(parts);
        let rank = self.drawer.rng.usize(..first_part.len());
        let mut widenings = vec![first_part[rank].clone()];
        if self.drawer.rng.u8(..3) == 0 {
            let second_part = self.drawer.pick(parts);
            // Parts of one type have the same change at the same rank, and equal values are an edge of their own.
            let alike = second_part.get(rank).filter(|_| self.drawer.rng.bool());
            widenings.push(alike.unwrap_or_else(|| self.drawer.pick(second_part)).clone());
        }
        Some((*shape, widenings))
    }

    /// Applies `widening` to the part of `value` that it is for. Of a list's items, it changes one or about half.
    fn widen(&mut self, domain: &InputDomain, value: &mut Value, widening: &Widening) {
        let InputDomain::Inferred(domain) = domain else { return };
        if std::ptr::eq(&**domain, widening.domain) {
            return self.apply(domain, value, &widening.change);
        }
        match (value, &domain.lists) {
            (Value::Map(fields), _) => {
                for (key, value) in fields {
                    self.widen(&domain.fields[&*key], value, widening);
                }
            }
            (Value::List(items), Some(lists)) if !items.is_empty() => {
                let chosen = self.drawer.rng.usize(..items.len());
                let takes_more = self.drawer.rng.bool();
                for (at, item) in items.iter_mut().enumerate() {
                    let is_fixed = matches!(lists, ListDomain::Fixed(_));
                    if is_fixed || at == chosen || (takes_more && self.drawer.rng.bool()) {
                        self.widen(lists.item(at), item, widening);
                    }
                }
            }
            _ => {}
        }
    }

    fn apply(&mut self, domain: &InferredDomain, value: &mut Value, change: &ValueChange) {
        let rng = &mut self.drawer.rng;
        match (change, domain.scalars_of(value), &mut *value) {
            (ValueChange::Set(new), ..) => *value = new.clone(),
            (ValueChange::NearScalar, Some(scalars), _) => {
                set_if_allowed(scalars, value, scalars.drawn().with_margin(rng.i128(1..=3)).draw(rng));
            }
            (ValueChange::FarNumber, Some(scalars), Value::Number(_)) => {
                set_if_allowed(scalars, value, scalars.range.spell(&far_number(scalars, rng)));
            }
            (ValueChange::Finer(change), Some(scalars), Value::Number(_)) => {
                set_if_allowed(scalars, value, scalars.range.spell(&change.number(scalars, rng)));
            }
            (ValueChange::Text(change), None, Value::Text(text)) => {
                if let Some(texts) = &domain.texts {
                    *text = texts.fit(change.apply(texts, text, rng));
                }
            }
            (ValueChange::ListLength(length), _, Value::List(items)) => {
                if let Some(ListDomain::Free(free)) = &domain.lists {
                    self.resize_with_ties(free, items, *length);
                }
            }
            _ => {}
        }
    }

    /// Many of the new items equal an earlier one, wholly or in some of their parts.
    fn resize_with_ties(&mut self, lists: &FreeLists, items: &mut Vec<Value>, length: usize) {
        items.truncate(length);
        let mut bytes = 0;
        while items.len() < length && bytes < LIST_BYTES {
            let Some(mut item) = self.drawer.value(&lists.item) else { return };
            if !items.is_empty() {
                let earlier = self.drawer.pick(items);
                self.tie(&mut item, earlier);
            }
            bytes += item.text(Path::new("")).len() + 1;
            items.push(item);
        }
        self.drawer.rng.shuffle(items);
    }

    fn tie(&mut self, item: &mut Value, earlier: &Value) {
        match (&mut *item, earlier) {
            (Value::Map(fields), Value::Map(others)) => {
                for ((_, part), (_, other)) in fields.iter_mut().zip(others).filter(|(own, other)| own.0 == other.0) {
                    self.tie(part, other);
                }
            }
            (Value::List(parts), Value::List(others)) => {
                for (part, other) in parts.iter_mut().zip(others) {
                    self.tie(part, other);
                }
            }
            _ if self.drawer.rng.u8(..3) == 0 => *item = earlier.clone(),
            _ => {}
        }
    }
}

fn set_if_allowed(scalars: &ScalarDomain, value: &mut Value, new: Value) {
    if scalars.allows(&new) {
        *value = new;
    }
}

/// Those of `domain` itself, and not of its parts.
fn widenings(domain: &InferredDomain, reach: Reach) -> Vec<Widening<'_>> {
    let ValueChanges { near, far } = ValueChanges::of(domain);
    let changes = if reach == Reach::Near { near } else { far };
    changes.into_iter().map(|change| Widening { domain, change }).collect()
}

/// Zero for all numbers at once, and then for each two of them. Where it is allowed, it is a number's first near change.
fn zeros_together<'a>(parts: &[Vec<Widening<'a>>]) -> Vec<Vec<Widening<'a>>> {
    let firsts = parts.iter().map(|part| part[0].clone());
    let zeros: Vec<Widening> = firsts
        .filter(|first| matches!(&first.change, ValueChange::Set(new @ Value::Number(_)) if quantity(new) == 0.0))
        .collect();
    let mut groups = vec![zeros.clone()];
    for (at, second) in zeros.iter().enumerate().take(PAIRED_NUMBERS) {
        groups.extend(zeros[..at].iter().map(|first| vec![first.clone(), second.clone()]));
    }
    groups
}

/// In JSON, an integer beyond 2^53 is sent as a string. An engine is only ready for that if an example has one too.
fn gains_wide_integer(domain: &InputDomain, value: &Value) -> bool {
    let InputDomain::Inferred(domain) = domain else { return false };
    let is_wide = |value: &Value| as_number(value).is_some_and(is_wide_integer);
    if is_wide(value) {
        return !domain.numbers.iter().flat_map(|numbers| numbers.range.ends()).any(|end| is_wide(&end));
    }
    domain.parts_of(value).into_iter().any(|(domain, part)| gains_wide_integer(domain, part))
}
