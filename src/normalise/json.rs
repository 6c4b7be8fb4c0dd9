//! The `json` rule: sorts keys and drops spacing. Strings and numbers keep their spelling.

use std::ops::Range;

use super::line::{Line, LineBuilder};
use super::zero::zero_len;
use crate::limits;
use crate::project::rules::NegativeZero;

enum JsonNode {
    Scalar(Range<usize>),
    List(Vec<JsonNode>),
    Object(Vec<JsonMember>),
}

struct JsonMember {
    key: Range<usize>,
    value: JsonNode,
}

/// Says whether the line changed. One that isn't JSON stays as it is.
pub fn canonicalise(line: &mut Line, negative_zero: NegativeZero) -> bool {
    if serde_json::from_slice::<serde::de::IgnoredAny>(&line.text).is_err() {
        return false;
    }
    let mut scanner = JsonScanner { text: &line.text, at: 0 };
    let Some(root) = scanner.node(0) else { return false };
    line.rebuild(|builder| write(&root, negative_zero, builder))
}

/// Finds the parts of text that is known to be valid JSON, which serde_json can't locate.
struct JsonScanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl JsonScanner<'_> {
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

    fn node(&mut self, depth: usize) -> Option<JsonNode> {
        if depth > limits::NESTING {
            return None;
        }
        let node = match self.peek() {
            b'[' => {
                self.at += 1;
                let mut items = Vec::new();
                while self.peek() != b']' {
                    items.push(self.node(depth + 1)?);
                }
                JsonNode::List(items)
            }
            b'{' => {
                self.at += 1;
                let mut members = Vec::new();
                while self.peek() != b'}' {
                    let key = self.scalar();
                    let value = self.node(depth + 1)?;
                    members.push(JsonMember { key, value });
                }
                members.sort_by_key(|member| &self.text[member.key.clone()]);
                JsonNode::Object(members)
            }
            _ => return Some(JsonNode::Scalar(self.scalar())),
        };
        self.at += 1;
        Some(node)
    }
}

fn write(node: &JsonNode, negative_zero: NegativeZero, out: &mut LineBuilder) {
    match node {
        // In `[-0,5]` the comma is known to separate, so this zero folds though plain text's wouldn't.
        JsonNode::Scalar(span) => {
            let unsigned = out.old.text[span.clone()].strip_prefix(b"-");
            let folds = negative_zero == NegativeZero::Fold
                && unsigned.is_some_and(|digits| zero_len(digits) == Some(digits.len()));
            out.copy(span.start + usize::from(folds)..span.end);
        }
        JsonNode::List(items) => {
            out.new.text.push(b'[');
            for (at, item) in items.iter().enumerate() {
                if at > 0 {
                    out.new.text.push(b',');
                }
                write(item, negative_zero, out);
            }
            out.new.text.push(b']');
        }
        JsonNode::Object(members) => {
            out.new.text.push(b'{');
            for (at, JsonMember { key, value }) in members.iter().enumerate() {
                if at > 0 {
                    out.new.text.push(b',');
                }
                out.copy(key.clone());
                out.new.text.push(b':');
                write(value, negative_zero, out);
            }
            out.new.text.push(b'}');
        }
    }
}
