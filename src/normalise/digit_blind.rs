//! Whether a pattern's groups lie in the same places whatever digits a line has.

use regex::bytes::Regex;
use regex_automata::util::syntax;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// If so, two lines that it matches, and that differ only by one digit for another, have their groups alike.
pub fn is_digit_blind(pattern: &Regex) -> bool {
    let Ok(tree) = syntax::parse_with(pattern.as_str(), &syntax::Config::new().utf8(false)) else { return false };
    match tree.kind() {
        // Both lines have the text with which it must start.
        HirKind::Concat(parts) => match &parts[..] {
            [start, text, rest @ ..] if *start.kind() == HirKind::Look(Look::Start) && is_literal(text) => {
                rest.iter().all(treats_digits_alike)
            }
            _ => treats_digits_alike(&tree),
        },
        _ => treats_digits_alike(&tree),
    }
}

fn is_literal(tree: &Hir) -> bool {
    matches!(tree.kind(), HirKind::Literal(_))
}

fn treats_digits_alike(tree: &Hir) -> bool {
    let has_all_or_none =
        |has: &dyn Fn(u8) -> bool| matches!((b'0'..=b'9').filter(|&digit| has(digit)).count(), 0 | 10);
    match tree.kind() {
        HirKind::Literal(text) => !text.0.iter().any(u8::is_ascii_digit),
        HirKind::Class(Class::Bytes(class)) => {
            has_all_or_none(&|digit| class.iter().any(|range| (range.start()..=range.end()).contains(&digit)))
        }
        HirKind::Class(Class::Unicode(class)) => has_all_or_none(&|digit| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&char::from(digit)))
        }),
        other => other.subs().iter().all(treats_digits_alike),
    }
}
