//! The `json` rule: sorts keys and drops spacing. Strings and numbers keep their spelling.

use std::ops::Range;

use super::line::{Builder, Line};
use super::zero::zero_len;
use crate::limits;

enum Node {
    Scalar(Range<usize>),
    List(Vec<Node>),
    /// Keys and values.
    Object(Vec<(Range<usize>, Node)>),
}

/// Says whether the line changed. One that isn't JSON stays as it is.
pub fn canonicalise(line: &mut Line, fold_zero: bool) -> bool {
    if serde_json::from_slice::<serde::de::IgnoredAny>(&line.text).is_err() {
        return false;
    }
    let Some(root) = (Reader { text: &line.text, at: 0 }).node(0) else { return false };
    line.rebuild(|builder| write(&root, fold_zero, builder))
}

/// Finds the parts of text that is known to be valid JSON, which serde_json can't locate.
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> u8 {
        while b" \t\r\n,:".contains(&self.text[self.at]) {
            self.at += 1;
        }
        self.text[self.at]
    }

    fn scalar(&mut self) -> Range<usize> {
        let quoted = self.peek() == b'"';
        let start = self.at;
        self.at += 1;
        if quoted {
            while self.text[self.at] != b'"' {
                self.at += if self.text[self.at] == b'\\' { 2 } else { 1 };
            }
            self.at += 1;
        } else {
            self.at += self.text[self.at..].iter().take_while(|byte| !b" \t\r\n,]}".contains(byte)).count();
        }
        start..self.at
    }

    fn node(&mut self, depth: usize) -> Option<Node> {
        let node = match self.peek() {
            _ if depth > limits::NESTING => return None,
            b'[' => {
                self.at += 1;
                let mut items = Vec::new();
                while self.peek() != b']' {
                    items.push(self.node(depth + 1)?);
                }
                Node::List(items)
            }
            b'{' => {
                self.at += 1;
                let mut pairs = Vec::new();
                while self.peek() != b'}' {
                    pairs.push((self.scalar(), self.node(depth + 1)?));
                }
                pairs.sort_by_key(|(key, _)| &self.text[key.clone()]);
                Node::Object(pairs)
            }
            _ => return Some(Node::Scalar(self.scalar())),
        };
        self.at += 1;
        Some(node)
    }
}

fn write(node: &Node, fold_zero: bool, out: &mut Builder) {
    match node {
        // In `[-0,5]` the comma is known to separate, so this zero folds though plain text's wouldn't.
        Node::Scalar(span) => {
            let unsigned = out.old.text[span.clone()].strip_prefix(b"-");
            let folds = fold_zero && unsigned.is_some_and(|digits| zero_len(digits) == Some(digits.len()));
            out.copy(span.start + usize::from(folds)..span.end);
        }
        Node::List(items) => {
            out.new.text.push(b'[');
            for (at, item) in items.iter().enumerate() {
                out.new.text.extend((at > 0).then_some(b','));
                write(item, fold_zero, out);
            }
            out.new.text.push(b']');
        }
        Node::Object(pairs) => {
            out.new.text.push(b'{');
            for (at, (key, value)) in pairs.iter().enumerate() {
                out.new.text.extend((at > 0).then_some(b','));
                out.copy(key.clone());
                out.new.text.push(b':');
                write(value, fold_zero, out);
            }
            out.new.text.push(b'}');
        }
    }
}
