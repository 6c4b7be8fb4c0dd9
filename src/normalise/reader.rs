//! Turns a stream of printed lines into canonical lines.
//!
//! Most lines go straight through. A JSON document's lines become one, and unordered lines come out sorted.

use std::collections::VecDeque;
use std::io;
use std::rc::Rc;

use memchr::memchr_iter;

use super::apply::{JsonReach, LineStatus, RuleContext, RuleProgress};
use super::json::{Continuation, Documents};
use super::line::{Line, LineForm, LineOrigin, PrintedDocument};
use super::normaliser::Normaliser;
use super::order::SortKey;
use super::set::Normalisation;
use crate::limits;
use crate::output::Lines;
use crate::text::{grouped, mebibytes};

pub struct LineReader<'a> {
    pub lines: Lines<'a>,
    pub origin: LineOrigin,
    pub context: RuleContext,
    /// The lines that were taken for a document, which they turned out not to be.
    returned: VecDeque<ReturnedLine>,
    /// The rest of a run of unordered lines.
    pub sorted: VecDeque<Line>,
    /// The line that ended that run.
    after_run: Option<Box<Line>>,
    /// Whether the last canonical line was made of just the last printed one.
    is_in_step: bool,
}

struct ReturnedLine {
    line: Line,
    /// The rule that it goes on with.
    rule: usize,
    reach: JsonReach,
}

/// Is told of each line that a rule drops.
pub type OnDrop<'a> = &'a mut dyn FnMut(Normalisation);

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
        let end = normaliser.rules.len();
        loop {
            self.is_in_step = self.returned.is_empty();
            let (first_rule, reach) = match self.returned.pop_front() {
                Some(returned) => {
                    *line = returned.line;
                    (returned.rule, returned.reach)
                }
                None if self.read(normaliser, line)? => (0, JsonReach::AcrossLines),
                None => return Ok(false),
            };
            let mut progress = self.apply(normaliser, first_rule..end, reach, line)?;
            if let RuleProgress::Unfinished { rule, documents } = progress {
                self.is_in_step = false;
                if !self.complete_document(normaliser, rule, documents, on_drop, line)? {
                    continue;
                }
                progress = self.apply(normaliser, rule + 1..end, JsonReach::WithinLine, line)?;
            }
            match progress {
                RuleProgress::Done(LineStatus::DroppedBy(rule)) => on_drop(rule),
                _ => return Ok(true),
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

    /// Adds lines to `line` until its documents are complete, and applies their `json` rule.
    ///
    /// Says whether they were JSON. If not, the lines are returned, to be read as text.
    fn complete_document(
        &mut self,
        normaliser: &Normaliser,
        rule: usize,
        mut documents: Documents,
        on_drop: OnDrop,
        line: &mut Line,
    ) -> io::Result<bool> {
        let first_number = line.number;
        let too_large = |limit: usize, how: &str| {
            let limit = mebibytes(limit as u64);
            at_line(first_number, format!("the JSON document that starts here is past the limit of {limit} {how}"))
        };
        let mut numbers = vec![first_number];
        let mut next = Line::default();
        while documents.is_unfinished() {
            if !self.read_into_document(normaliser, rule, on_drop, &mut next)? {
                self.return_lines(line, &numbers, rule, JsonReach::WholeLineOnly);
                return Ok(false);
            }
            numbers.push(next.number);
            line.append(&mut next);
            if line.text.len() > limits::DOCUMENT_BYTES {
                return Err(too_large(limits::DOCUMENT_BYTES, "as printed"));
            }
            if documents.read_on(&line.text).map_err(|error| at_line(next.number, error))? == Continuation::Breaks {
                self.return_lines(line, &numbers, rule, JsonReach::AcrossLines);
                return Ok(false);
            }
        }
        let text = normaliser.rewrite_json(rule, &documents, &self.context, line)?.expect("there is a document");
        if line.text.len() > limits::LINE_BYTES {
            return Err(too_large(limits::LINE_BYTES, "without its spacing"));
        }
        line.form = LineForm::Document(Rc::new(PrintedDocument { text, numbers }));
        Ok(true)
    }

    /// Reads the next line of a document, through the rules before `json_rule`.
    ///
    /// A later `ignore` whose `match` finds a printed line drops that line here. It would otherwise find the same
    /// text in the document, and drop all of that.
    fn read_into_document(
        &mut self,
        normaliser: &Normaliser,
        json_rule: usize,
        on_drop: OnDrop,
        line: &mut Line,
    ) -> io::Result<bool> {
        let later_rules = || normaliser.rules.iter().enumerate().skip(json_rule + 1);
        while self.read(normaliser, line)? {
            let progress = self.apply(normaliser, 0..json_rule, JsonReach::WithinLine, line)?;
            if let RuleProgress::Done(LineStatus::DroppedBy(rule)) = progress {
                on_drop(rule);
                continue;
            }
            let dropping = later_rules().filter(|(_, rule)| rule.drops_lines() && rule.applies_to(&line.text));
            let mut dropping = dropping.map(|(number, _)| Normalisation::Rule(number));
            let Some(rule) = dropping.find(|&rule| !self.context.left_out.contains(rule)) else { return Ok(true) };
            normaliser.matched.insert(rule);
            on_drop(rule);
        }
        Ok(false)
    }

    /// Takes `joined` apart again. Its last line has `last_reach`, since it may start a document of its own.
    fn return_lines(&mut self, joined: &Line, numbers: &[u64], rule: usize, last_reach: JsonReach) {
        let last_number = numbers[numbers.len() - 1];
        let ends = memchr_iter(b'\n', &joined.text).chain([joined.text.len()]);
        let mut start = 0;
        for (end, &number) in ends.zip(numbers) {
            let is_last = number == last_number;
            let mut line = joined.part(start..end);
            line.number = number;
            line.newline = joined.newline || !is_last;
            line.form = LineForm::BrokenJson(last_number);
            let reach = if is_last { last_reach } else { JsonReach::WholeLineOnly };
            self.returned.push_back(ReturnedLine { line, rule, reach });
            start = end + 1;
        }
    }
}

fn at_line(number: u64, cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("line {number}: {cause}"))
}
