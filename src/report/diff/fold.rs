//! Breaks a line that has marks into rows that fit the screen.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::explain::mark::Marked;

/// As much of a line as fits the screen.
pub struct ScreenRow {
    pub spans: Vec<MarkedSpan>,
}

pub struct MarkedSpan {
    pub text: String,
    pub differs: bool,
}

struct MarkedCharacter {
    character: char,
    differs: bool,
}

/// Gives at least one row. Each has at most `room` columns, and ends between words if it can.
pub fn fold(Marked(pieces): &Marked, room: usize) -> Vec<ScreenRow> {
    let mut characters = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let differs = at % 2 == 1;
        characters.extend(piece.chars().map(|character| MarkedCharacter { character, differs }));
    }
    let mut rows = Vec::new();
    let mut rest = &characters[..];
    while !rest.is_empty() || rows.is_empty() {
        let length = row_length(rest, room);
        rows.push(ScreenRow::new(&rest[..length]));
        rest = &rest[length..];
    }
    rows
}

/// How many of `characters` go into the next row.
fn row_length(characters: &[MarkedCharacter], room: usize) -> usize {
    let mut used = 0;
    for (fitting, next) in characters.iter().enumerate() {
        used += next.character.width().unwrap_or(0);
        if used > room {
            let space = characters[..fitting].iter().rposition(|marked| marked.character == ' ');
            return space.filter(|&space| space > fitting / 2).unwrap_or(fitting);
        }
    }
    characters.len()
}

impl ScreenRow {
    fn new(characters: &[MarkedCharacter]) -> Self {
        let mut spans = Vec::new();
        for alike in characters.chunk_by(|one, next| one.differs == next.differs) {
            let text = alike.iter().map(|marked| marked.character).collect();
            spans.push(MarkedSpan { text, differs: alike[0].differs });
        }
        Self { spans }
    }

    /// What goes under the row. It is empty if nothing differs.
    pub fn carets(&self) -> String {
        let mut carets = String::new();
        for span in &self.spans {
            let mark = if span.differs { "^" } else { " " };
            carets += &mark.repeat(span.text.width());
        }
        carets.trim_end().into()
    }
}
