//! Plain text beside exact numbers. An exact tie or zero shows that the plain text in its place may go either way.
//!
//! A place is the nth run of digits in a line. Lines whose runs don't line up differ anyway.

use std::ops::Range;

use crate::normalise::exact::is_zero;
use crate::normalise::line::{Line, Mark};
use crate::normalise::token::fraction_end;
use crate::project::rules::NegativeZero;

/// Rewrites each plain number that a witness excuses as the witness has it. Says whether there was one.
pub fn settle(lines: &mut [&mut Line], negative_zero: NegativeZero) -> bool {
    if !lines.iter().any(|line| may_witness(line)) {
        return false;
    }
    let places: Vec<Vec<Range<usize>>> = lines.iter().map(|line| digit_runs(&line.text)).collect();
    let mut edits: Vec<Vec<Edit>> = vec![Vec::new(); lines.len()];
    for place in 0..places.iter().map(Vec::len).max().unwrap_or(0) {
        let runs = || {
            lines.iter().zip(&places).enumerate().filter_map(|(at, (line, runs))| Some((at, &**line, runs.get(place)?)))
        };
        let exact = runs().filter(|(_, line, run)| !line.marks_in(run).is_empty()).map(|(_, line, run)| (line, run));
        let Some(witness) = Witness::of(exact, negative_zero) else { continue };
        for (at, line, run) in runs().filter(|(_, line, run)| !line.rigid && line.marks_in(run).is_empty()) {
            edits[at].extend(witness.excuse(&line.text, run));
        }
    }
    let mut settled = false;
    for (line, edits) in lines.iter_mut().zip(edits).filter(|(_, edits)| !edits.is_empty()) {
        settled |= line.rebuild(|out| {
            let mut copied = 0;
            for Edit { span, text, mark } in edits {
                out.copy(copied..span.start);
                let start = out.new.text.len();
                out.new.marks.push(Mark { span: start..start + text.len(), ..mark });
                out.new.text.extend(text);
                copied = span.end;
            }
            out.copy(copied..out.old.text.len());
        });
    }
    settled
}

/// Whether it has an exact number that is a tie or a zero.
pub fn may_witness(line: &Line) -> bool {
    line.marks.iter().any(|mark| mark.tie.is_some() || is_zero(mark.digits(line)))
}

#[derive(Clone)]
struct Edit {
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
    fn of(exact: impl Iterator<Item = (&'a Line, &'a Range<usize>)>, negative_zero: NegativeZero) -> Option<Self> {
        let mut witness: Option<Self> = None;
        for (line, run) in exact {
            // An exact number glued to other digits isn't the number in this place.
            let [mark] = line.marks_in(run) else { return None };
            if mark.span.end != run.end || mark.digits(line).len() != run.len() {
                return None;
            }
            let all = witness.get_or_insert(Self { line, mark, tie: true, zero: negative_zero == NegativeZero::Fold });
            all.tie &= mark.tie.is_some() && mark.tie_text(line) == all.mark.tie_text(all.line);
            all.zero &= is_zero(mark.digits(line)) && mark.digits(line) == all.mark.digits(all.line);
        }
        witness.filter(|witness| witness.tie || witness.zero)
    }

    /// The edit that makes the plain number at `run` read as this one, if it is excused.
    fn excuse(&self, text: &[u8], run: &Range<usize>) -> Option<Edit> {
        // In `a-{0:.0}` the dash is text, so only a dash beyond the witness's own is a sign.
        let negative = match dashes(&text[..run.start]).checked_sub(dashes(&self.line.text[..self.mark.span.start]))? {
            0 => false,
            1 => true,
            _ => return None,
        };
        let digits = &text[run.clone()];
        let signed_zero = self.zero && negative && digits == self.mark.digits(self.line);
        let neighbour =
            self.tie && negative == self.mark.value.is_sign_negative() && self.mark.odd_neighbour(self.line)? == digits;
        (signed_zero || neighbour).then(|| Edit {
            span: run.start - usize::from(negative)..run.end,
            text: self.line.text[self.mark.span.clone()].to_vec(),
            mark: self.mark.clone(),
        })
    }
}

fn dashes(before: &[u8]) -> usize {
    before.iter().rev().take_while(|byte| **byte == b'-').count()
}

fn digit_runs(text: &[u8]) -> Vec<Range<usize>> {
    let (mut runs, mut from) = (Vec::new(), 0);
    while let Some(skipped) = text[from..].iter().position(u8::is_ascii_digit) {
        let start = from + skipped;
        from = fraction_end(text, start);
        runs.push(start..from);
    }
    runs
}
