//! A canonical line, which remembers where its exact numbers, its fields and its tolerances are.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;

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
    /// Whether it may hold numbers that were exact but have no mark. No witness settles any number in it.
    pub rigid: bool,
    /// The normalisations that changed it.
    pub changed_by: NormalisationSet,
    /// As its source printed it, from 1. For a document, that of its first line.
    pub number: u64,
    /// Its columns and named groups. JSON paths are worked out when they are wanted.
    pub fields: Vec<NamedSpan>,
    pub form: LineForm,
    /// The numbers that may differ from another source's. Once all rules have applied, they are in order.
    pub allowances: Vec<Allowance>,
    /// Whether earlier rules have rewritten it, so that only the other source can show where a tolerance applied.
    pub was_rewritten: bool,
    /// The rules whose `engines` name its source.
    pub engine_rules: NormalisationSet,
    /// The rule that lets it change places with its neighbours.
    pub unordered_by: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub enum LineForm {
    #[default]
    Text,
    /// A `json` rule has seen it, so its documents have paths.
    Json,
    /// The same, where it was printed on several lines.
    Document(Arc<PrintedDocument>),
    /// The same, with lists whose items have left the places in which they were printed.
    SortedJson,
    /// It is part of what began as a JSON document, but stopped being one on this line.
    BrokenJson(u64),
}

#[derive(Debug)]
pub struct PrintedDocument {
    pub text: Vec<u8>,
    /// One for each of its lines.
    pub numbers: Vec<u64>,
}

/// A column or a named group.
#[derive(Clone, Debug)]
pub struct NamedSpan {
    pub name: CompactString,
    pub span: Range<usize>,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldKind {
    /// A column between white space, which pads it.
    SpacedColumn,
    DelimitedColumn,
    Group,
    /// A value in a JSON object, whose key starts at this byte.
    JsonMember(usize),
    /// An item of a JSON list, or a whole document.
    JsonItem,
    /// A JSON list that this rule lets come in any order. It is sorted once all rules have applied.
    UnorderedList(usize),
}

/// A number to which a tolerance, or `numbers: value`, applies.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub span: Range<usize>,
    pub rule: usize,
    /// It is empty if the number is in no field. In a JSON path, lists have `[*]`.
    pub field: CompactString,
    pub is_padded: bool,
    /// The number as the rule saw it, if a later rule has rewritten it.
    pub earlier_text: Option<Box<[u8]>>,
    /// The number as the rule reads it, once a comparison has needed that. It is `None` unless it is finite.
    pub value: OnceCell<Option<f64>>,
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
        self.fields.clear();
        self.form = LineForm::Text;
        self.allowances.clear();
        self.unordered_by = None;
        text.unwrap_or(raw)
    }

    pub fn is_json(&self) -> bool {
        matches!(self.form, LineForm::Json | LineForm::Document(_) | LineForm::SortedJson)
    }

    /// The number that `allowance` is for, as its rule saw it.
    pub fn number_of<'a>(&'a self, allowance: &'a Allowance) -> &'a [u8] {
        allowance.earlier_text.as_deref().unwrap_or(&self.text[allowance.span.clone()])
    }

    /// The spans of its fields and allowances.
    pub(super) fn spans_mut(&mut self) -> impl Iterator<Item = &mut Range<usize>> {
        let of_fields = self.fields.iter_mut().map(|field| &mut field.span);
        of_fields.chain(self.allowances.iter_mut().map(|allowance| &mut allowance.span))
    }

    /// Adds a newline and `next`, with all that it remembers.
    pub(super) fn append(&mut self, next: &mut Self) {
        self.text.push(b'\n');
        let start = self.text.len();
        let shift = |span: &mut Range<usize>| *span = start + span.start..start + span.end;
        next.spans_mut().for_each(shift);
        next.marks.iter_mut().for_each(|mark| shift(&mut mark.span));
        self.text.append(&mut next.text);
        self.marks.append(&mut next.marks);
        self.fields.append(&mut next.fields);
        self.allowances.append(&mut next.allowances);
        self.newline = next.newline;
        self.rigid |= next.rigid;
        self.changed_by = self.changed_by.union(next.changed_by);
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
}
