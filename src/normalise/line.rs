//! A canonical line, which remembers where its exact numbers are.

use std::ops::Range;

use super::set::NormalisationSet;

/// Where a line comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineOrigin {
    /// An engine, a file or a case's `expect`.
    Printed,
    /// A golden, whose lines were canonical when they were written.
    Recorded,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Without its newline.
    pub text: Vec<u8>,
    pub newline: bool,
    /// In order, and never overlapping.
    pub marks: Vec<Mark>,
    /// Whether it may hold numbers that were exact but have no mark. No witness excuses any number in it.
    pub rigid: bool,
    /// The normalisations that changed it.
    pub changed_by: NormalisationSet,
}

/// An exact number, as rounded in a line's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub span: Range<usize>,
    pub value: f64,
    pub places: usize,
    pub tie: Option<Tie>,
    pub rounded_from: RoundedFrom,
}

/// What a mark's text was rounded from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoundedFrom {
    /// An exact number's double, which is the mark's `value`.
    Double,
    /// An exact number that is an integer, which has all its digits in the text.
    Integer,
    /// A plain number or a golden's tie, to which `value` is only the nearest double.
    Decimal {
        /// How far its size is above the nearest tie, in units of the last place.
        past_tie: f64,
    },
}

/// Which way a tie went to reach its even neighbour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    TowardZero,
    AwayFromZero,
}

impl Line {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Empties the line for `raw`, and gives `raw` without its newline.
    pub(super) fn reset<'a>(&mut self, raw: &'a [u8]) -> &'a [u8] {
        self.text.clear();
        self.marks.clear();
        let text = raw.strip_suffix(b"\n");
        self.newline = text.is_some();
        self.rigid = false;
        self.changed_by = NormalisationSet::EMPTY;
        text.unwrap_or(raw)
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.text == other.text && self.newline == other.newline
    }

    /// The marks that overlap `span`.
    pub fn marks_in(&self, span: &Range<usize>) -> &[Mark] {
        let first = self.marks.partition_point(|mark| mark.span.end <= span.start);
        let count = self.marks[first..].partition_point(|mark| mark.span.start < span.end);
        &self.marks[first..first + count]
    }

    /// Replaces the text with what `build` makes from it, and says whether that differs.
    pub fn rebuild(&mut self, build: impl FnOnce(&mut LineBuilder)) -> bool {
        let new = Self { text: Vec::with_capacity(self.text.len() + 16), marks: Vec::new(), ..*self };
        let mut builder = LineBuilder { old: self, new, carried: 0 };
        build(&mut builder);
        let LineBuilder { mut new, carried, .. } = builder;
        new.rigid |= carried < self.marks.len();
        let changed = new.text != self.text;
        *self = new;
        changed
    }
}

/// Makes a new line out of parts of an old one.
pub struct LineBuilder<'a> {
    pub old: &'a Line,
    pub new: Line,
    /// How many marks have been copied.
    carried: usize,
}

impl LineBuilder<'_> {
    /// Copies part of the old line, with the marks that lie wholly in it.
    pub fn copy(&mut self, part: Range<usize>) {
        let start = self.new.text.len();
        for mark in self.old.marks_in(&part) {
            if part.start <= mark.span.start && mark.span.end <= part.end {
                let span = start + mark.span.start - part.start..start + mark.span.end - part.start;
                self.new.marks.push(Mark { span, ..*mark });
                self.carried += 1;
            }
        }
        self.new.text.extend_from_slice(&self.old.text[part]);
    }
}
