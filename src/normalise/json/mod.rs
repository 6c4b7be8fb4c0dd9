//! The JSON documents in a text: where they are, their canonical form, and their paths.

pub mod canonical;
mod parser;
pub mod path;
mod strings;

use std::io;

use memchr::memchr2;

use parser::{JsonParser, ParseProgress};
pub use parser::{JsonTree, Member};

/// The documents in a text, which may grow by whole lines.
#[derive(Default)]
pub struct Documents {
    pub complete: Vec<JsonTree>,
    /// The one that the text ends in the middle of.
    unfinished: Option<JsonParser>,
}

/// What a further line did to an unfinished document.
#[derive(PartialEq)]
pub enum Continuation {
    Fits,
    /// So it was no JSON.
    Breaks,
}

impl Documents {
    /// Any value that is all of `text`, or else the objects and lists in it.
    pub fn find(text: &[u8]) -> io::Result<Self> {
        let starts_container = matches!(text.trim_ascii_start(), [b'{' | b'[', ..]);
        let mut documents = if starts_container { Self::default() } else { Self::whole(text)? };
        if documents.complete.is_empty() {
            documents.search(text, 0)?;
        }
        Ok(documents)
    }

    /// The value that is all of `text`, if there is one.
    pub fn whole(text: &[u8]) -> io::Result<Self> {
        let mut parser = JsonParser::starting_at(0);
        let is_whole = parser.read_on(text)? == ParseProgress::Complete && is_blank(&text[parser.position()..]);
        let complete = if is_whole { vec![parser.into_tree()] } else { Vec::new() };
        Ok(Self { complete, unfinished: None })
    }

    pub fn is_unfinished(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Goes on with the unfinished document, now that `text` is longer.
    pub fn read_on(&mut self, text: &[u8]) -> io::Result<Continuation> {
        let parser = self.unfinished.as_mut().expect("a document is unfinished");
        match parser.read_on(text)? {
            ParseProgress::Broken => return Ok(Continuation::Breaks),
            ParseProgress::Unfinished => {}
            ParseProgress::Complete => {
                let end = parser.position();
                self.complete.extend(self.unfinished.take().map(JsonParser::into_tree));
                self.search(text, end)?;
            }
        }
        Ok(Continuation::Fits)
    }

    fn search(&mut self, text: &[u8], mut from: usize) -> io::Result<()> {
        while let Some(skipped) = memchr2(b'{', b'[', &text[from..]) {
            let start = from + skipped;
            let is_subscript = text[start] == b'[' && text[..start].last().is_some_and(u8::is_ascii_alphanumeric);
            if is_subscript {
                from = start + 1;
                continue;
            }
            let mut parser = JsonParser::starting_at(start);
            let progress = parser.read_on(text)?;
            from = parser.position();
            match progress {
                ParseProgress::Complete => self.complete.push(parser.into_tree()),
                ParseProgress::Broken => {}
                ParseProgress::Unfinished => self.unfinished = Some(parser),
            }
        }
        Ok(())
    }
}

/// Whether it is only JSON's white space.
fn is_blank(text: &[u8]) -> bool {
    text.iter().all(parser::is_space)
}
