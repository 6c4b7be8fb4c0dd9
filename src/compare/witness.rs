//! Plain text beside exact numbers. An exact tie or zero shows that the plain text in its place may go either way.
//!
//! A place is the nth run of digits in a line. Lines whose runs don't line up differ anyway.

use std::ops::Range;

use crate::normalise::exact::is_zero;
use crate::normalise::line::{Line, Mark};
use crate::normalise::token::fraction_end;
use crate::project::rules::NegativeZero;

/// Rewrites each plain number that a witness settles as the witness has it. Says whether there was one.
pub fn settle(lines: &mut [&mut Line], negative_zero: NegativeZero) -> bool {
    if !lines.iter().any(|line| may_witness(line)) {
        return false;
    }
    let runs_per_line: Vec<Vec<Range<usize>>> = lines.iter().map(|line| digit_runs(&line.text)).collect();
    let places = runs_per_line.iter().map(Vec::len).max().unwrap_or(0);
    let mut edits_per_line: Vec<Vec<WitnessEdit>> = vec![Vec::new(); lines.len()];
    for place in 0..places {
        let run_in = |at: usize| Some(DigitRun { line: lines[at], span: runs_per_line[at].get(place)? });
        let exact_runs = (0..lines.len()).filter_map(run_in).filter(DigitRun::is_exact);
        let Some(witness) = Witness::of(exact_runs, negative_zero) else { continue };
        for (at, edits) in edits_per_line.iter_mut().enumerate() {
            if let Some(run) = run_in(at)
                && !run.line.rigid
                && !run.is_exact()
                && let Some(edit) = witness.edit_for(&run)
            {
                edits.push(edit);
            }
        }
    }
    let mut settled = false;
    for (line, edits) in lines.iter_mut().zip(edits_per_line) {
        if !edits.is_empty() {
            settled |= apply(edits, line);
        }
    }
    settled
}

/// Says whether the line changed.
fn apply(edits: Vec<WitnessEdit>, line: &mut Line) -> bool {
    line.rebuild(|out| {
        let mut copied = 0;
        for WitnessEdit { span, text, mark } in edits {
            out.copy(copied..span.start);
            copied = span.end;
            let start = out.new.text.len();
            out.new.marks.push(Mark { span: start..start + text.len(), ..mark });
            out.replace(span, |out| out.new.text.extend(text));
        }
        out.copy(copied..out.old.text.len());
    })
}

/// Whether it has an exact number that is a tie or a zero.
pub fn may_witness(line: &Line) -> bool {
    line.marks.iter().any(|mark| mark.tie.is_some() || is_zero(mark.digits(line)))
}

/// The digits that one line has in a place, with their point but not their sign.
struct DigitRun<'a> {
    line: &'a Line,
    span: &'a Range<usize>,
}

impl DigitRun<'_> {
    fn is_exact(&self) -> bool {
        !self.line.marks_in(self.span).is_empty()
    }
}

/// Puts a witness's text and mark in the place of a plain number.
#[derive(Clone)]
struct WitnessEdit {
    span: Range<usize>,
    text: Vec<u8>,
    mark: Mark,
}

/// What all the exact numbers in one place allow.
struct Witness<'a> {
    line: &'a Line,
    mark: &'a Mark,
    /// They all name one tie.
    tie: bool,
    /// They all round to the same zero, and its sign doesn't count.
    zero: bool,
}

impl<'a> Witness<'a> {
    fn of(exact: impl Iterator<Item = DigitRun<'a>>, negative_zero: NegativeZero) -> Option<Self> {
        let mut witness: Option<Self> = None;
        for DigitRun { line, span } in exact {
            // An exact number glued to other digits isn't the number in this place.
            let [mark] = line.marks_in(span) else { return None };
            if mark.span.end != span.end || mark.digits(line).len() != span.len() {
                return None;
            }
            let all = witness.get_or_insert(Self { line, mark, tie: true, zero: negative_zero == NegativeZero::Fold });
            all.tie &= mark.tie.is_some() && mark.tie_text(line) == all.mark.tie_text(all.line);
            all.zero &= is_zero(mark.digits(line)) && mark.digits(line) == all.mark.digits(all.line);
        }
        witness.filter(|witness| witness.tie || witness.zero)
    }

    /// The edit that makes the plain number at `run` read as this one, if the witness allows that.
    fn edit_for(&self, run: &DigitRun) -> Option<WitnessEdit> {
        let text = &run.line.text;
        // In `a-{0:.0}` the dash is text, so only a dash beyond the witness's own is a sign.
        let own_dashes = dashes(&self.line.text[..self.mark.span.start]);
        let negative = match dashes(&text[..run.span.start]).checked_sub(own_dashes)? {
            0 => false,
            1 => true,
            _ => return None,
        };
        let digits = &text[run.span.clone()];
        let signed_zero = self.zero && negative && digits == self.mark.digits(self.line);
        let neighbour =
            self.tie && negative == self.mark.value.is_sign_negative() && self.mark.odd_neighbour(self.line)? == digits;
        (signed_zero || neighbour).then(|| WitnessEdit {
            span: run.span.start - usize::from(negative)..run.span.end,
            text: self.line.text[self.mark.span.clone()].to_vec(),
            mark: self.mark.clone(),
        })
    }
}

fn dashes(before: &[u8]) -> usize {
    before.iter().rev().take_while(|byte| **byte == b'-').count()
}

fn digit_runs(text: &[u8]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut from = 0;
    while let Some(skipped) = text[from..].iter().position(u8::is_ascii_digit) {
        let start = from + skipped;
        from = fraction_end(text, start);
        runs.push(start..from);
    }
    runs
}
