//! Makes a new line out of parts of an old one. Marks, fields and allowances go where their text goes.

use std::ops::Range;

use super::line::{Allowance, Line, Mark, NamedSpan};

impl Line {
    /// Replaces the text with what `build` makes from it, and says whether that differs.
    pub fn rebuild(&mut self, build: impl FnOnce(&mut LineBuilder)) -> bool {
        self.rebuild_from(build).text != self.text
    }

    /// The same, but gives the line that it was.
    pub(super) fn rebuild_from(&mut self, build: impl FnOnce(&mut LineBuilder)) -> Self {
        let new = self.built(self.text.len() + 16, build);
        std::mem::replace(self, new)
    }

    /// A part of it, as a line of its own.
    pub(super) fn part(&self, part: Range<usize>) -> Self {
        Self { rigid: self.rigid, ..self.built(part.len(), |out| out.copy(part)) }
    }

    fn built(&self, capacity: usize, build: impl FnOnce(&mut LineBuilder)) -> Self {
        let new = Self {
            text: Vec::with_capacity(capacity),
            marks: Vec::new(),
            fields: Vec::new(),
            allowances: Vec::new(),
            form: self.form.clone(),
            ..*self
        };
        let has_spans = !self.fields.is_empty() || !self.allowances.is_empty();
        let mut builder = LineBuilder { old: self, new, carried_marks: 0, moves: has_spans.then(Vec::new) };
        build(&mut builder);
        builder.finish()
    }
}

pub struct LineBuilder<'a> {
    pub old: &'a Line,
    pub new: Line,
    carried_marks: usize,
    /// `None` if there is no field or allowance to follow.
    moves: Option<Vec<TextMove>>,
}

/// Where a part of the old text has gone.
struct TextMove {
    old: Range<usize>,
    new: Range<usize>,
    is_replaced: bool,
}

impl LineBuilder<'_> {
    /// Copies part of the old line, with the marks that lie wholly in it.
    pub fn copy(&mut self, part: Range<usize>) {
        let start = self.new.text.len();
        for mark in self.old.marks_in(&part) {
            if part.start <= mark.span.start && mark.span.end <= part.end {
                let span = start + mark.span.start - part.start..start + mark.span.end - part.start;
                self.new.marks.push(Mark { span, ..*mark });
                self.carried_marks += 1;
            }
        }
        self.copy_unmarked(part);
    }

    /// Copies part of the old line, whose exact numbers become plain text.
    pub fn copy_unmarked(&mut self, part: Range<usize>) {
        let start = self.new.text.len();
        self.new.text.extend_from_slice(&self.old.text[part.clone()]);
        if let Some(moves) = &mut self.moves
            && !part.is_empty()
        {
            moves.push(TextMove { old: part, new: start..self.new.text.len(), is_replaced: false });
        }
    }

    /// What `write` adds takes the place of `part` of the old line.
    pub fn replace(&mut self, part: Range<usize>, write: impl FnOnce(&mut Self)) {
        let start = self.new.text.len();
        let moves = self.moves.take();
        write(self);
        self.moves = moves;
        if let Some(moves) = &mut self.moves
            && !part.is_empty()
        {
            moves.push(TextMove { old: part, new: start..self.new.text.len(), is_replaced: true });
        }
    }

    fn finish(self) -> Line {
        let Self { old, mut new, carried_marks, moves } = self;
        new.rigid |= carried_marks < old.marks.len();
        let Some(mut moves) = moves else { return new };
        moves.sort_by_key(|one| one.old.start);
        // A replacement may repeat a group.
        moves.dedup_by(|later, earlier| later.old.start < earlier.old.end);
        for field in &old.fields {
            if let Some(span) = moved(&field.span, &moves) {
                new.fields.push(NamedSpan { span, ..field.clone() });
            }
        }
        for allowance in &old.allowances {
            let Some(span) = moved(&allowance.span, &moves) else { continue };
            let is_intact = new.text[span.clone()] == old.text[allowance.span.clone()];
            if is_intact {
                new.allowances.push(Allowance { span, ..allowance.clone() });
            } else if move_at(allowance.span.start, &moves).is_some_and(|one| one.old == allowance.span) {
                let earlier_text = Some(old.number_of(allowance).into());
                new.allowances.push(Allowance { span, earlier_text, ..allowance.clone() });
            }
        }
        new
    }
}

fn move_at(byte: usize, moves: &[TextMove]) -> Option<&TextMove> {
    moves.get(moves.partition_point(|one| one.old.end <= byte)).filter(|one| one.old.contains(&byte))
}

/// Where `span` is now. `None` if either end is gone, or was replaced together with text outside it.
fn moved(span: &Range<usize>, moves: &[TextMove]) -> Option<Range<usize>> {
    if span.is_empty() {
        // An empty column lies beside a delimiter.
        let before = span.start.checked_sub(1).and_then(|byte| move_at(byte, moves));
        let beside = move_at(span.start, moves).or(before).filter(|one| !one.is_replaced)?;
        let at = beside.new.start + span.start - beside.old.start;
        return Some(at..at);
    }
    let first = move_at(span.start, moves)?;
    let last = move_at(span.end - 1, moves)?;
    let cuts_first = first.is_replaced && first.old.start < span.start;
    let cuts_last = last.is_replaced && last.old.end > span.end;
    if cuts_first || cuts_last {
        return None;
    }
    let start = first.new.start + (span.start - first.old.start);
    let end = last.new.end - (last.old.end - span.end);
    (start <= end).then_some(start..end)
}
