//! What was found on one maths library, in printable sentences.

use super::difference::{difference_line, first_detail_line};
use super::failure;
use crate::engine::maths::UnreachedEngine;
use crate::explain::difference::Difference;
use crate::explain::hint::HintKind;
use crate::judge::bits::BitsCoverage;
use crate::run::cause::NumbersCause;
use crate::text::{counted, printable};

/// What `--bits` has compared, and what it couldn't.
pub fn notes(BitsCoverage { steps, has_exact_numbers, untraced, unreached, .. }: &BitsCoverage) -> Vec<String> {
    let mut notes = vec![match steps {
        0 if !has_exact_numbers => {
            "`--bits` had no two traces and no exact numbers to compare, so it saw only the printed digits".into()
        }
        0 => "`--bits` had no two traces to compare, only exact numbers where two engines print them".into(),
        _ => format!("`--bits` compared {} of traces, and any exact numbers unrounded", counted(*steps, "step")),
    }];
    if !untraced.is_empty() {
        notes.push(format!("no trace from {}, where another engine gave one", untraced.join(", ")));
    }
    for UnreachedEngine { engine, partly, reason } in unreached {
        let which = if *partly { "part of which" } else { "which" };
        notes.push(format!("only a material difference counts for {engine}, {which} can't be reached: {reason}"));
    }
    notes.iter().map(printable).collect()
}

fn out_of_reach(UnreachedEngine { engine, partly, reason }: &UnreachedEngine) -> String {
    let part = if *partly { "Part of " } else { "" };
    format!("{part}{engine} can't be reached by that library: {reason}.")
}

fn last_bits_advice(difference: &Difference) -> Option<String> {
    difference.hint.as_ref().filter(|hint| hint.kind == HintKind::LastBits).map(|hint| hint.text.clone())
}

pub fn cause(cause: &NumbersCause) -> Vec<String> {
    let sentences = match cause {
        NumbersCause::MathsLibrary => vec!["They agree to the last bit. The cause is only the maths library.".into()],
        NumbersCause::Port(differences) => {
            let mut sentences = Vec::new();
            for difference in differences {
                sentences.push(difference_line(difference));
                sentences.extend(first_detail_line(difference));
            }
            sentences.push("They still differ, so the cause is the port.".into());
            sentences.extend(differences.iter().find_map(last_bits_advice));
            sentences
        }
        NumbersCause::Unknown(unreached) => {
            let mut sentences: Vec<String> = unreached.iter().map(out_of_reach).collect();
            sentences.push("So parity can't tell whether a maths library is the cause.".into());
            sentences
        }
        NumbersCause::Failed(error) => vec![failure::error_line(error)],
    };
    sentences.iter().map(printable).collect()
}
