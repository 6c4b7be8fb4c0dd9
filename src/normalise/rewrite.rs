//! What `replace`, `round`, and `ignore` on a field do to a line. Each says whether the line changed.

use std::ops::Range;

use regex::bytes::Regex;

use super::line::{FieldKind, Line, NamedSpan};
use super::number::Unrounded;
use super::numbers_in::SelectedNumber;
use super::rebuild::LineBuilder;
use super::zero;
use crate::project::rules::{NegativeZero, ReplaceWith, WithPiece};

/// Stands in for a column or group that is ignored, so that the others keep their places.
const IGNORED: &[u8] = b"_";

/// Replaces the matches in each of `parts`, which are in order and lie apart.
pub fn replace(line: &mut Line, parts: &[Range<usize>], pattern: &Regex, with: &ReplaceWith) -> bool {
    line.rebuild(|out| {
        let old = out.old;
        let mut copied = 0;
        for part in parts {
            let in_line = |span: Range<usize>| part.start + span.start..part.start + span.end;
            for groups in pattern.captures_iter(&old.text[part.clone()]) {
                let found = in_line(groups.get_match().range());
                out.copy(copied..found.start);
                copied = found.end;
                let write = |out: &mut LineBuilder| {
                    for piece in &with.pieces {
                        match piece {
                            WithPiece::Text(text) => out.new.text.extend_from_slice(text.as_bytes()),
                            WithPiece::Group(number) => {
                                out.copy_unmarked(groups.get(*number).map_or(0..0, |group| in_line(group.range())));
                            }
                        }
                    }
                };
                if with.has_groups() {
                    write(out);
                } else {
                    out.replace(found, write);
                }
            }
        }
        out.copy(copied..old.text.len());
    })
}

pub fn round(
    line: &mut Line,
    numbers: impl Iterator<Item = SelectedNumber>,
    places: usize,
    negative_zero: NegativeZero,
) -> bool {
    // A zero that signs a longer quantity is left as it is, or rounding would fold it.
    let signs_quantity = match negative_zero {
        NegativeZero::Fold => zero::signs_quantity,
        NegativeZero::Keep => zero::signs_joined_quantity,
    };
    let mut has_kept_sign = false;
    let changed = line.rebuild(|out| {
        let old = out.old;
        let mut copied = 0;
        for SelectedNumber { span, .. } in numbers {
            let text = &old.text[span.clone()];
            if !old.marks_in(&span).is_empty() {
                continue;
            }
            if signs_quantity(text, &old.text[span.end..]) {
                has_kept_sign = true;
                continue;
            }
            let Some(number) = Unrounded::decimal(text) else { continue };
            out.copy(copied..span.start);
            copied = span.end;
            out.replace(span, |out| number.write(places, negative_zero, &mut out.new));
        }
        out.copy(copied..old.text.len());
    });
    // Another source's rounded zero would otherwise be a witness that settles the sign.
    line.rigid |= has_kept_sign;
    if changed && negative_zero == NegativeZero::Fold {
        zero::keep_signs_after_rounding(line);
    }
    changed
}

/// A member of a JSON object goes with its key, so that a source may lack it. `fields` are in order and lie apart.
pub fn ignore(line: &mut Line, fields: &[NamedSpan]) -> bool {
    let was_rigid = line.rigid;
    let changed = line.rebuild(|out| {
        let mut copied = 0;
        for NamedSpan { span, kind, .. } in fields {
            copied = match kind {
                FieldKind::JsonMember(key_start) => drop_member(out, copied, *key_start.max(&copied)..span.end),
                FieldKind::JsonItem | FieldKind::UnorderedList(_) => blank_out(out, copied, span, b"null"),
                FieldKind::DelimitedColumn | FieldKind::Group => blank_out(out, copied, span, IGNORED),
                FieldKind::SpacedColumn => blank_out_with_padding(out, copied, span),
            };
        }
        out.copy(copied..out.old.text.len());
    });
    // The exact numbers that have lost their marks are gone too.
    line.rigid = was_rigid;
    changed
}

// Each of these copies the old line from `copied` on, and gives how far it has got.

fn drop_member(out: &mut LineBuilder, copied: usize, member: Range<usize>) -> usize {
    let text = &out.old.text;
    let has_comma_before = text[copied..member.start].ends_with(b",");
    out.copy(copied..member.start - usize::from(has_comma_before));
    let takes_comma_after = !has_comma_before && text[member.end..].starts_with(b",");
    member.end + usize::from(takes_comma_after)
}

fn blank_out(out: &mut LineBuilder, copied: usize, span: &Range<usize>, text: &[u8]) -> usize {
    out.copy(copied..span.start.max(copied));
    out.replace(span.clone(), |out| out.new.text.extend_from_slice(text));
    span.end
}

/// A column's padding depends on its value, so no more than one space is kept on each side.
fn blank_out_with_padding(out: &mut LineBuilder, copied: usize, span: &Range<usize>) -> usize {
    let text = &out.old.text;
    let before = text[copied..span.start].iter().rev().take_while(|&&byte| byte == b' ').count();
    let after = text[span.end..].iter().take_while(|&&byte| byte == b' ').count();
    let keeps_space_before = before > 0 && before < span.start;
    let keeps_space_after = after > 0 && span.end + after < text.len();
    out.copy(copied..span.start - before + usize::from(keeps_space_before));
    blank_out(out, span.start, span, IGNORED) + after - usize::from(keeps_space_after)
}
