//! Finds where the parts of a JSON document lie in its text.
//!
//! serde_json can't say where a value is, can't stop at the end of a line, and refuses Python's `NaN`.

use std::io;
use std::ops::Range;

use super::strings;
use crate::limits;
use crate::normalise::token::{exponent_end, fraction_end};

const WORDS: [&[u8]; 6] = [b"true", b"false", b"null", b"NaN", b"Infinity", b"-Infinity"];

/// Every key and value of a document, in the order of the text. The first is the whole.
#[derive(Default)]
pub struct JsonTree {
    nodes: Vec<JsonNode>,
}

/// The limit on a document's size keeps these within 32 bits.
#[derive(Clone, Copy)]
struct JsonNode {
    start: u32,
    end: u32,
    /// The first node that isn't inside this one.
    after: u32,
}

/// An item of a list, or a member of an object.
#[derive(Clone)]
pub struct Member {
    /// With its quotes.
    pub key: Option<Range<usize>>,
    /// The value's node.
    pub node: usize,
}

impl JsonTree {
    pub const ROOT: usize = 0;

    pub fn span(&self, node: usize) -> Range<usize> {
        self.nodes[node].start as usize..self.nodes[node].end as usize
    }

    /// What is directly inside `node`.
    pub fn members(&self, node: usize, text: &[u8]) -> impl Iterator<Item = Member> + use<'_> {
        let has_keys = text[self.span(node).start] == b'{';
        let end = self.nodes[node].after as usize;
        let mut next = node + 1;
        std::iter::from_fn(move || {
            if next == end {
                return None;
            }
            let key = has_keys.then(|| self.span(next));
            let node = next + usize::from(has_keys);
            next = self.nodes[node].after as usize;
            Some(Member { key, node })
        })
    }

    /// Where `member` starts: at its key, if it has one.
    pub fn start_of(&self, member: &Member) -> usize {
        member.key.as_ref().map_or(self.span(member.node).start, |key| key.start)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ParseProgress {
    Complete,
    /// It is JSON so far, but the text has ended.
    Unfinished,
    Broken,
}

#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Value,
    ValueOrEnd,
    Key,
    KeyOrEnd,
    Colon,
    CommaOrEnd,
}

pub struct JsonParser {
    tree: JsonTree,
    /// The nodes of the lists and objects that it is inside.
    open: Vec<usize>,
    awaited: Awaited,
    at: usize,
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

impl JsonParser {
    pub fn starting_at(at: usize) -> Self {
        Self { tree: JsonTree::default(), open: Vec::new(), awaited: Awaited::Value, at }
    }

    /// The first byte that it hasn't accepted.
    pub fn position(&self) -> usize {
        self.at
    }

    pub fn into_tree(self) -> JsonTree {
        self.tree
    }

    /// `text` must end at the end of a line, so that no word is cut.
    pub fn read_on(&mut self, text: &[u8]) -> io::Result<ParseProgress> {
        loop {
            self.at += text[self.at..].iter().take_while(|byte| is_space(byte)).count();
            if self.at == text.len() {
                return Ok(ParseProgress::Unfinished);
            }
            if self.accept(text).is_none() {
                return Ok(ParseProgress::Broken);
            }
            if self.open.is_empty() {
                return Ok(ParseProgress::Complete);
            }
            if self.open.len() > limits::DOCUMENT_NESTING {
                let limit = limits::DOCUMENT_NESTING;
                return Err(io::Error::other(format!("a JSON document is nested past the limit of {limit} levels")));
            }
        }
    }

    /// Takes one word or sign. `None` if it can't stand here.
    fn accept(&mut self, text: &[u8]) -> Option<()> {
        let opener = self.open.last().map(|&node| text[self.tree.span(node).start]);
        match (self.awaited, text[self.at]) {
            (Awaited::Colon, b':') => self.pass_sign(Awaited::Value),
            (Awaited::CommaOrEnd, b',') if opener == Some(b'{') => self.pass_sign(Awaited::Key),
            (Awaited::CommaOrEnd, b',') => self.pass_sign(Awaited::Value),
            (Awaited::CommaOrEnd | Awaited::KeyOrEnd, b'}') if opener == Some(b'{') => self.close(),
            (Awaited::CommaOrEnd | Awaited::ValueOrEnd, b']') if opener == Some(b'[') => self.close(),
            (Awaited::Key | Awaited::KeyOrEnd, b'"') => self.add_word(strings::end(text, self.at)?, Awaited::Colon),
            (Awaited::Value | Awaited::ValueOrEnd, b'{') => self.enter(Awaited::KeyOrEnd),
            (Awaited::Value | Awaited::ValueOrEnd, b'[') => self.enter(Awaited::ValueOrEnd),
            (Awaited::Value | Awaited::ValueOrEnd, _) => self.add_word(scalar_end(text, self.at)?, Awaited::CommaOrEnd),
            _ => return None,
        }
        Some(())
    }

    fn pass_sign(&mut self, next: Awaited) {
        self.at += 1;
        self.awaited = next;
    }

    fn add_word(&mut self, end: usize, next: Awaited) {
        let after = self.tree.nodes.len() as u32 + 1;
        self.tree.nodes.push(JsonNode { start: self.at as u32, end: end as u32, after });
        self.at = end;
        self.awaited = next;
    }

    fn enter(&mut self, next: Awaited) {
        self.open.push(self.tree.nodes.len());
        self.add_word(self.at + 1, next);
    }

    fn close(&mut self) {
        self.pass_sign(Awaited::CommaOrEnd);
        let after = self.tree.nodes.len() as u32;
        let node = &mut self.tree.nodes[self.open.pop().expect("something is open")];
        node.end = self.at as u32;
        node.after = after;
    }
}

fn scalar_end(text: &[u8], start: usize) -> Option<usize> {
    let digits = start + usize::from(text[start] == b'-');
    match text[digits..] {
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9', ..] => Some(exponent_end(text, fraction_end(text, digits))),
        _ if text[start] == b'"' => strings::end(text, start),
        _ => WORDS.iter().find(|word| text[start..].starts_with(word)).map(|word| start + word.len()),
    }
}
