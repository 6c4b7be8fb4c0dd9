//! One side of an alignment: a source, and those that are read in step with it.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};
use std::io;

use foldhash::fast::FixedState;

use super::unrounded::NamedLine;
use crate::compare::source::Source;
use crate::compare::{tolerance, witness};
use crate::explain::survey::LineSurvey;
use crate::normalise::Normaliser;
use crate::normalise::line::Line;

const WINDOW_BYTES: usize = 1 << 20;

pub struct Side<'a> {
    /// Its own comes first.
    sources: Vec<Source<'a>>,
    normaliser: &'a Normaliser,
    window: VecDeque<SideLine<'a>>,
}

/// A line. Two are equal if the comparison would let them pass.
pub struct SideLine<'a> {
    pub number: u64,
    /// How many canonical lines come before it.
    pub position: u64,
    /// A hash of all but its numbers, which lines that are equal share.
    pub shape: u64,
    /// Whether it is the first line that differs.
    pub is_first_difference: bool,
    /// Each source's line, its own first.
    lines: Vec<NamedLine<'a>>,
    normaliser: &'a Normaliser,
}

impl<'a> Side<'a> {
    pub fn new(mut sources: Vec<Source<'a>>, own: &str, normaliser: &'a Normaliser) -> Self {
        sources.sort_by_key(|source| source.name != own);
        Self { sources, normaliser, window: VecDeque::new() }
    }

    pub fn first(&mut self) -> io::Result<Option<&mut SideLine<'a>>> {
        if self.window.is_empty() {
            self.read()?;
        }
        Ok(self.window.front_mut())
    }

    pub fn take(&mut self) -> SideLine<'a> {
        self.window.pop_front().expect("the line has been read")
    }

    /// Reads ahead, until the window is full or its own source ends.
    pub fn fill(&mut self, window_lines: usize) -> io::Result<()> {
        let mut bytes: usize = self.window.iter().map(SideLine::bytes).sum();
        while self.window.len() < window_lines && bytes < WINDOW_BYTES {
            let Some(line) = self.read()? else { break };
            bytes += line.bytes();
        }
        Ok(())
    }

    /// Whether its own source has been read to the end.
    pub fn has_ended(&self) -> bool {
        self.sources[0].line().is_none()
    }

    pub fn window(&mut self) -> &[SideLine<'a>] {
        self.window.make_contiguous()
    }

    fn read(&mut self) -> io::Result<Option<&SideLine<'a>>> {
        let mut lines = Vec::with_capacity(self.sources.len());
        for source in &mut self.sources {
            let name = source.name;
            if let Some(line) = source.advance(self.normaliser, |_| {})? {
                lines.push(NamedLine { source: name, line: line.clone() });
            }
        }
        let Some(own) = self.sources[0].line() else { return Ok(None) };
        let number = self.sources[0].number();
        let shape = shape(&own.text);
        self.window.push_back(SideLine {
            number,
            position: self.sources[0].position(),
            shape,
            is_first_difference: false,
            lines,
            normaliser: self.normaliser,
        });
        Ok(self.window.back())
    }
}

/// It leaves out all that a tolerance may let differ, which can be hexadecimal and a column's padding.
fn shape(text: &[u8]) -> u64 {
    let is_numeric = |byte: &u8| byte.is_ascii_hexdigit() || b".+-xX ".contains(byte);
    FixedState::default().hash_one(text.iter().copied().filter(|byte| !is_numeric(byte)).collect::<Vec<_>>())
}

impl SideLine<'_> {
    pub fn line(&self) -> &Line {
        &self.lines[0].line
    }

    /// Where it differs from `actual`, once witnesses have settled their ties and zeros as in the comparison.
    pub fn survey(&mut self, actual: &mut Self) -> LineSurvey {
        let lines = self.lines.iter_mut().chain(&mut actual.lines).map(|named| &mut named.line);
        witness::settle(&mut lines.collect::<Vec<_>>(), self.normaliser.negative_zero);
        LineSurvey::of([self.line(), actual.line()], self.normaliser)
    }

    /// This line from the source that has the most exact numbers in it: a golden has lost them.
    pub fn most_exact(&self) -> &NamedLine<'_> {
        let alike = self.lines.iter().rev().filter(|named| named.line.text == self.line().text);
        alike.max_by_key(|named| named.line.marks.len()).expect("its own is alike")
    }

    fn bytes(&self) -> usize {
        self.lines.iter().map(|named| named.line.text.len()).sum()
    }
}

impl PartialEq for SideLine<'_> {
    fn eq(&self, other: &Self) -> bool {
        if self.shape != other.shape || self.is_first_difference && other.is_first_difference {
            return false;
        }
        let passes = |one: &Line, other: &Line| tolerance::gaps(one, other, self.normaliser).is_some();
        let passes_beside = |third: &Line| {
            let mut lines = [self.line(), other.line(), third].map(Line::clone);
            witness::settle(&mut lines.each_mut(), self.normaliser.negative_zero) && passes(&lines[0], &lines[1])
        };
        let all = self.lines.iter().chain(&other.lines).map(|named| &named.line);
        passes(self.line(), other.line()) || all.filter(|line| witness::may_witness(line)).any(passes_beside)
    }
}

impl Eq for SideLine<'_> {}

impl Hash for SideLine<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape.hash(state);
    }
}
