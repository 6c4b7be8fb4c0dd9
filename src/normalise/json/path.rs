//! The way from the top of a document to one of its values.

use std::borrow::Cow;
use std::fmt::Write;

use compact_str::CompactString;

use super::{JsonTree, Member, strings};
use crate::project::rules::PathStep;

#[derive(Clone, Default)]
pub struct JsonPath<'a>(Vec<Turn<'a>>);

#[derive(Clone, PartialEq)]
enum Turn<'a> {
    /// Canonical, with its quotes.
    Key(Cow<'a, [u8]>),
    Index(usize),
}

/// How a path's name gives the places in lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Indices {
    /// `trades[3]`
    Numbered,
    /// `trades[*]`
    Starred,
}

impl<'a> Turn<'a> {
    fn to(member: &Member, index: usize, text: &'a [u8]) -> Self {
        match &member.key {
            Some(key) => Self::Key(strings::canonical(&text[key.clone()])),
            None => Self::Index(index),
        }
    }
}

impl<'a> JsonPath<'a> {
    /// Goes into `member`, which is the one at `index` in its list or object.
    pub fn enter(&mut self, member: &Member, index: usize, text: &'a [u8]) {
        self.0.push(Turn::to(member, index, text));
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    pub fn matches(&self, steps: &[PathStep]) -> bool {
        matches(&self.0, steps)
    }

    /// The node that it leads to in another document.
    pub fn follow(&self, tree: &JsonTree, text: &[u8]) -> Option<usize> {
        let mut node = JsonTree::ROOT;
        for turn in &self.0 {
            let mut members = tree.members(node, text).enumerate();
            node = members.find(|(index, member)| Turn::to(member, *index, text) == *turn)?.1.node;
        }
        Some(node)
    }

    /// As a rule's `field` would spell it.
    pub fn name(&self, indices: Indices) -> CompactString {
        let mut name = CompactString::default();
        for turn in &self.0 {
            match turn {
                Turn::Index(_) if indices == Indices::Starred => name.push_str("[*]"),
                Turn::Index(index) => write!(name, "[{index}]").expect("it is memory"),
                Turn::Key(quoted) => push_key(&String::from_utf8_lossy(quoted), &mut name),
            }
        }
        name
    }
}

fn push_key(quoted: &str, name: &mut CompactString) {
    let key = &quoted[1..quoted.len() - 1];
    if key.is_empty() || key == "$" || key.contains(['.', '[', ']', '*', '\\', ' ']) {
        write!(name, "[{quoted}]").expect("it is memory");
        return;
    }
    if !name.is_empty() {
        name.push('.');
    }
    name.push_str(key);
}

/// It goes from the end, where most paths are told apart.
fn matches(turns: &[Turn], steps: &[PathStep]) -> bool {
    let Some((step, earlier_steps)) = steps.split_last() else { return turns.is_empty() };
    if *step == PathStep::AnyDepth {
        return (0..=turns.len()).any(|depth| matches(&turns[..depth], earlier_steps));
    }
    let Some((turn, earlier_turns)) = turns.split_last() else { return false };
    let fits = match (step, turn) {
        (PathStep::Key(wanted), Turn::Key(key)) => *wanted.as_bytes() == **key,
        (PathStep::Index(wanted), Turn::Index(index)) => wanted == index,
        (PathStep::AnyKey, Turn::Key(_)) | (PathStep::AnyIndex, Turn::Index(_)) => true,
        _ => false,
    };
    fits && matches(earlier_turns, earlier_steps)
}
