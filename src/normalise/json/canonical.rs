//! The `json` rule: a document goes on one line, with sorted keys, no spacing and the fewest escapes.

use std::borrow::Cow;
use std::ops::Range;

use super::{Documents, JsonTree, is_blank, strings};
use crate::normalise::line::Line;
use crate::normalise::rebuild::LineBuilder;
use crate::normalise::zero::zero_len;
use crate::project::rules::NegativeZero;

#[derive(Clone, Copy, PartialEq)]
pub enum StringEscapes {
    Fewest,
    /// As a record of golden format 1 has them.
    AsPrinted,
}

#[derive(Clone, Copy)]
pub struct JsonStyle {
    pub negative_zero: NegativeZero,
    pub escapes: StringEscapes,
}

/// Rewrites the complete `documents` of `line`, of which there is at least one. Gives the text that it had.
pub fn rewrite(line: &mut Line, documents: &Documents, style: JsonStyle) -> Vec<u8> {
    let old_len = line.text.len();
    let first_start = documents.complete[0].span(JsonTree::ROOT).start;
    let mut copied = if is_blank(&line.text[..first_start]) { first_start } else { 0 };
    let old = line.rebuild_from(|out| {
        for tree in &documents.complete {
            let span = tree.span(JsonTree::ROOT);
            out.copy(copied..span.start);
            JsonWriter { tree, style, out }.write(JsonTree::ROOT);
            copied = span.end;
        }
        if is_blank(&out.old.text[copied..]) {
            // A line break after a document counts no more than one inside it.
            out.new.newline |= style.escapes == StringEscapes::Fewest;
        } else {
            out.copy(copied..old_len);
        }
    });
    old.text
}

/// What the rule makes of the one document that is all of `text`, with every zero as it is.
pub fn canonical_json(text: &[u8]) -> Option<Vec<u8>> {
    let documents = Documents::whole(text).ok().filter(|documents| !documents.complete.is_empty())?;
    let mut line = Line { text: text.to_vec(), ..Line::default() };
    rewrite(&mut line, &documents, JsonStyle { negative_zero: NegativeZero::Keep, escapes: StringEscapes::Fewest });
    Some(line.text)
}

struct JsonWriter<'a, 'b> {
    tree: &'a JsonTree,
    style: JsonStyle,
    out: &'a mut LineBuilder<'b>,
}

struct SortedMember<'a> {
    /// As it will be written.
    spelling: Cow<'a, [u8]>,
    key: Range<usize>,
    node: usize,
}

impl<'b> JsonWriter<'_, 'b> {
    fn write(&mut self, node: usize) {
        let span = self.tree.span(node);
        match self.out.old.text[span.start] {
            b'[' => self.write_list(node),
            b'{' => self.write_object(node),
            b'"' => self.write_string(self.spelling(&span), span),
            b'-' => self.write_negative(span),
            _ => self.out.copy(span),
        }
    }

    fn write_list(&mut self, node: usize) {
        self.out.new.text.push(b'[');
        for (at, item) in self.tree.members(node, &self.out.old.text).enumerate() {
            if at > 0 {
                self.out.new.text.push(b',');
            }
            self.write(item.node);
        }
        self.out.new.text.push(b']');
    }

    /// The sort is stable, so a repeated key keeps its values in their order.
    fn write_object(&mut self, node: usize) {
        let mut members = Vec::new();
        for member in self.tree.members(node, &self.out.old.text) {
            let key = member.key.expect("an object has keys");
            members.push(SortedMember { spelling: self.spelling(&key), key, node: member.node });
        }
        members.sort_by(|one, other| one.spelling.cmp(&other.spelling));
        self.out.new.text.push(b'{');
        for (at, member) in members.into_iter().enumerate() {
            if at > 0 {
                self.out.new.text.push(b',');
            }
            self.write_string(member.spelling, member.key);
            self.out.new.text.push(b':');
            self.write(member.node);
        }
        self.out.new.text.push(b'}');
    }

    fn spelling(&self, string: &Range<usize>) -> Cow<'b, [u8]> {
        let printed = &self.out.old.text[string.clone()];
        match self.style.escapes {
            StringEscapes::Fewest => strings::canonical(printed),
            StringEscapes::AsPrinted => printed.into(),
        }
    }

    fn write_string(&mut self, spelling: Cow<[u8]>, span: Range<usize>) {
        if *spelling == self.out.old.text[span.clone()] {
            self.out.copy(span);
        } else {
            self.out.replace(span, |out| out.new.text.extend_from_slice(&spelling));
        }
    }

    /// In `[-0,5]` the comma is known to separate, so this zero folds though plain text's wouldn't.
    fn write_negative(&mut self, span: Range<usize>) {
        let unsigned = span.start + 1..span.end;
        let is_zero = zero_len(&self.out.old.text[unsigned.clone()]) == Some(unsigned.len());
        if is_zero && self.style.negative_zero == NegativeZero::Fold {
            self.out.replace(span, |out| out.copy(unsigned));
        } else {
            self.out.copy(span);
        }
    }
}
