//! The hint for a `-0` that kept its sign because it may start a longer quantity, as in `-0 30 00`.

use super::evidence::DifferingLines;
use super::kind::{Hint, HintKind};
use crate::normalise::exact::is_zero;
use crate::normalise::line::LineOrigin;
use crate::normalise::{token, zero};

/// The rule that folds every such zero.
const FOLDING_RULE: &str = r"{ replace: '\B-(0+\s)', with: $1 }";

pub fn hint(one: DifferingLines, other: DifferingLines) -> Option<Hint> {
    let unsigned = if only_adds_kept_signs(one.lines.first()?, other.lines.first()?) {
        other
    } else if only_adds_kept_signs(other.lines.first()?, one.lines.first()?) {
        one
    } else {
        return None;
    };
    let if_one_quantity = match unsigned.origin {
        LineOrigin::Printed => "If it is one quantity, the other side has lost a minus.",
        LineOrigin::Recorded => {
            "A golden that an older parity recorded has lost such signs: if the sign is right, bless again."
        }
    };
    let text = format!(
        "Only the sign of a zero differs. It counts here, since the zero may start one quantity, as in `-0 30 00`. \
         {if_one_quantity} If it is a list of numbers, print the zero as an exact number, {{VALUE:.0}}, \
         or make `{FOLDING_RULE}` the first rule."
    );
    Some(Hint::new(HintKind::KeptSign, text))
}

/// Whether the lines differ, and only where `signed` has such a `-0` and `unsigned` a zero, which may be rounded.
fn only_adds_kept_signs(signed: &[u8], unsigned: &[u8]) -> bool {
    let mut signed_done = 0;
    let mut unsigned_rest = unsigned;
    for span in token::numbers(signed) {
        if !zero::signs_spaced_quantity(&signed[span.clone()], &signed[span.end..]) {
            continue;
        }
        let Some(rest) = unsigned_rest.strip_prefix(&signed[signed_done..span.start]) else { return false };
        if rest.starts_with(b"-") {
            continue;
        }
        let (number, rest) = rest.split_at(token::fraction_end(rest, 0));
        if number.is_empty() || !is_zero(number) {
            return false;
        }
        signed_done = span.end;
        unsigned_rest = rest;
    }
    signed_done > 0 && &signed[signed_done..] == unsigned_rest
}
