//! Turns a stream of printed lines into canonical lines.
//!
//! Most lines go straight through. A JSON document's lines become one, and unordered lines come out sorted.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use super::apply::{JsonReach, LineStatus, OnDrop, RuleContext, RuleProgress};
use super::document::JoinedLines;
use super::json::{Continuation, Documents};
use super::line::{Line, LineForm, LineOrigin, PrintedDocument};
use super::normaliser::Normaliser;
use super::order::SortKey;
use super::set::NormalisationSet;
use crate::limits;
use crate::output::Lines;
use crate::text::{grouped, mebibytes};

pub struct LineReader<'a> {
    pub lines: Lines<'a>,
    pub origin: LineOrigin,
    pub context: RuleContext,
    /// A document, or the lines that were taken for one, on their way through the later rules.
    returned: VecDeque<ReturnedLine>,
    /// The rest of a run of unordered lines.
    pub sorted: VecDeque<Line>,
    /// The line that ended that run.
    after_run: Option<Box<Line>>,
    /// Whether the last canonical line was made of just the last printed one.
    is_in_step: bool,
    /// Whether the stream ended in a document or a run of unordered lines, which further lines could have joined.
    pub has_open_end: bool,
}

struct ReturnedLine {
    line: Line,
    rest: RemainingRules,
}

/// The rules that a line has yet to go through.
#[derive(Clone, Copy)]
struct RemainingRules {
    first: usize,
    /// Those that it has been through out of turn.
    except: NormalisationSet,
    reach: JsonReach,
}

impl<'a> LineReader<'a> {
    pub fn new(lines: Lines<'a>, origin: LineOrigin, context: RuleContext) -> Self {
        Self {
            lines,
            origin,
            context,
            returned: VecDeque::new(),
            sorted: VecDeque::new(),
            after_run: None,
            is_in_step: true,
            has_open_end: false,
        }
    }

    /// The printed line from which the last canonical one was made, if that is still at hand.
    pub fn printed(&self) -> Option<&[u8]> {
        self.is_in_step.then(|| self.lines.last())
    }

    /// Whether it has read lines that it hasn't given yet.
    pub fn holds_lines(&self) -> bool {
        !self.returned.is_empty() || !self.sorted.is_empty() || self.after_run.is_some()
    }

    /// Makes `line` the next canonical line, and says whether there was one.
    pub fn next(&mut self, normaliser: &Normaliser, on_drop: OnDrop, line: &mut Line) -> io::Result<bool> {
        if self.sorted.is_empty() {
            if let Some(held) = self.after_run.take() {
                *line = *held;
            } else if !self.next_unsorted(normaliser, on_drop, line)? {
                return Ok(false);
            }
            if line.unordered_by.is_none() {
                return Ok(true);
            }
            self.sort_run(std::mem::take(line), normaliser, on_drop)?;
        }
        *line = self.sorted.pop_front().expect("a run has a line");
        Ok(true)
    }

    /// Reads the lines that follow `first` and that its rule also selects.
    fn sort_run(&mut self, first: Line, normaliser: &Normaliser, on_drop: OnDrop) -> io::Result<()> {
        let mut bytes = 0;
        let mut run = vec![first];
        loop {
            let mut next = Line::default();
            if !self.next_unsorted(normaliser, on_drop, &mut next)? {
                self.has_open_end = true;
                break;
            }
            if next.unordered_by != run[0].unordered_by {
                self.after_run = Some(next.into());
                break;
            }
            bytes += next.text.len();
            run.push(next);
            if run.len() > limits::UNORDERED_LINES || bytes > limits::UNORDERED_BYTES {
                let lines = grouped(limits::UNORDERED_LINES as u64);
                let size = mebibytes(limits::UNORDERED_BYTES as u64);
                let message = format!("the unordered lines from here on are past the limit of {lines} lines or {size}");
                return Err(at_line(run[0].number, message));
            }
        }
        self.is_in_step = false;
        // A missing last newline belongs to the end of the output, whichever line comes there.
        let last = run.last_mut().expect("a run has a line");
        let ends_with_newline = std::mem::replace(&mut last.newline, true);
        run.sort_by_cached_key(|line| SortKey::of(line, 0..line.text.len()));
        run.last_mut().expect("a run has a line").newline = ends_with_newline;
        self.sorted = run.into();
        Ok(())
    }

    fn next_unsorted(&mut self, normaliser: &Normaliser, on_drop: OnDrop, line: &mut Line) -> io::Result<bool> {
        loop {
            self.is_in_step = self.returned.is_empty();
            let rest = match self.returned.pop_front() {
                Some(returned) => {
                    *line = returned.line;
                    returned.rest
                }
                None if self.read(normaliser, line)? => {
                    RemainingRules { first: 0, except: NormalisationSet::EMPTY, reach: JsonReach::AcrossLines }
                }
                None => return Ok(false),
            };
            let left_out = self.context.left_out;
            self.context.left_out = left_out.union(rest.except);
            let progress = self.apply(normaliser, rest.first..normaliser.rules.len(), rest.reach, line);
            self.context.left_out = left_out;
            match progress? {
                RuleProgress::Done(LineStatus::Kept) => return Ok(true),
                RuleProgress::Done(LineStatus::DroppedBy(rule)) => on_drop(rule),
                RuleProgress::Unfinished { rule, documents } => {
                    self.read_document(normaliser, rule, documents, on_drop, std::mem::take(line))?;
                }
            }
        }
    }

    /// Reads a printed line, and takes it through the built-in steps.
    fn read(&mut self, normaliser: &Normaliser, line: &mut Line) -> io::Result<bool> {
        let number = self.lines.number() + 1;
        let Some(raw) = self.lines.next()? else { return Ok(false) };
        line.number = number;
        normaliser.apply_built_in(raw, self.origin, &self.context, line).map_err(|error| at_line(number, error))?;
        Ok(true)
    }

    fn apply(
        &mut self,
        normaliser: &Normaliser,
        rules: std::ops::Range<usize>,
        reach: JsonReach,
        line: &mut Line,
    ) -> io::Result<RuleProgress> {
        normaliser.apply_rules(rules, reach, &mut self.context, line).map_err(|error| at_line(line.number, error))
    }

    /// Adds lines to `first` until its documents are complete. They are returned as one, or as text if they are no JSON.
    fn read_document(
        &mut self,
        normaliser: &Normaliser,
        rule: usize,
        mut documents: Documents,
        on_drop: OnDrop,
        first: Line,
    ) -> io::Result<()> {
        let as_text = RemainingRules { first: rule, except: NormalisationSet::EMPTY, reach: JsonReach::WholeLineOnly };
        let mut joined = JoinedLines::starting_with(first);
        let mut next = Line::default();
        while documents.is_unfinished() {
            if !self.read(normaliser, &mut next)? {
                self.has_open_end = true;
                self.return_as_text(&joined, as_text);
                return Ok(());
            }
            if let RuleProgress::Done(LineStatus::DroppedBy(rule)) =
                self.apply(normaliser, 0..rule, JsonReach::WithinLine, &mut next)?
            {
                on_drop(rule);
                continue;
            }
            joined.add(&mut next);
            if joined.line.text.len() > limits::DOCUMENT_BYTES {
                return Err(too_large(&joined.line, limits::DOCUMENT_BYTES, "as printed"));
            }
            let continuation = documents.read_on(&joined.line.text).map_err(|error| at_line(next.number, error))?;
            if continuation == Continuation::Breaks {
                self.return_as_text(&joined, as_text);
                // The line that broke it may start a document of its own.
                self.returned.back_mut().expect("it has lines").rest.reach = JsonReach::AcrossLines;
                return Ok(());
            }
        }

        let except = joined.rules_for_printed_lines(normaliser, rule, &documents, &self.context)?;
        if !except.is_empty() {
            let Some(rewritten) = joined.after_rules(normaliser, except, &self.context, on_drop)? else {
                return Ok(());
            };
            joined = rewritten;
            let Some(intact) = joined.documents_like(&documents)? else {
                self.return_as_text(&joined, RemainingRules { except, ..as_text });
                return Ok(());
            };
            documents = intact;
        }
        let JoinedLines { mut line, numbers } = joined;
        let text = normaliser.rewrite_json(rule, &documents, &self.context, &mut line)?.expect("there is a document");
        if line.text.len() > limits::LINE_BYTES {
            return Err(too_large(&line, limits::LINE_BYTES, "without its spacing"));
        }
        line.form = LineForm::Document(Arc::new(PrintedDocument { text, numbers }));
        let rest = RemainingRules { first: rule + 1, except, reach: JsonReach::WithinLine };
        self.returned.push_back(ReturnedLine { line, rest });
        Ok(())
    }

    fn return_as_text(&mut self, joined: &JoinedLines, rest: RemainingRules) {
        let broken_at = *joined.numbers.last().expect("it has lines");
        for line in joined.lines() {
            let form = if rest.except.is_empty() { LineForm::BrokenJson(broken_at) } else { LineForm::Text };
            self.returned.push_back(ReturnedLine { line: Line { form, ..line }, rest });
        }
    }
}

fn too_large(document: &Line, limit: usize, how: &str) -> io::Error {
    let limit = mebibytes(limit as u64);
    at_line(document.number, format!("the JSON document that starts here is past the limit of {limit} {how}"))
}

fn at_line(number: u64, cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("line {number}: {cause}"))
}
