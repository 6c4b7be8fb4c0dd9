//! Takes one line through the built-in steps and the user's rules.

use std::cell::OnceCell;
use std::io;
use std::ops::Range;

use super::fields::{self, columns::TableReader};
use super::json::Documents;
use super::json::canonical::{self, JsonStyle, StringEscapes};
use super::line::{Allowance, FieldKind, Line, LineForm, LineOrigin, NamedSpan};
use super::matching::RuleQueue;
use super::normaliser::{Normaliser, Reading};
use super::numbers_in::{NumberFinder, SelectedNumber};
use super::rule::CompiledRule;
use super::set::{Normalisation, NormalisationSet};
use super::{braces, order, rewrite, zero};
use crate::project::rules::{Action, LastNewline, NegativeZero};

/// Which rules apply to one source's lines, and what they have learnt from its earlier lines.
#[derive(Default)]
pub struct RuleContext {
    /// The rules for other files or other engines.
    pub left_out: NormalisationSet,
    /// The normalisations that don't rewrite its lines, since they have done so before. They still name fields.
    pub done: NormalisationSet,
    /// By the number of the rule.
    tables: Vec<TableReader>,
    /// Room to work in, which is made when a rule first needs it.
    scratch: Option<Box<RuleScratch>>,
}

#[derive(Default)]
struct RuleScratch {
    cells: Vec<Range<usize>>,
    numbers: NumberFinder,
}

impl Clone for RuleContext {
    fn clone(&self) -> Self {
        Self { tables: self.tables.clone(), scratch: None, ..*self }
    }
}

impl RuleContext {
    /// Whether its rules have learnt the same as those of `other`.
    pub fn has_same_tables(&self, other: &Self) -> bool {
        let unused = TableReader::default();
        let count = self.tables.len().max(other.tables.len());
        (0..count).all(|rule| self.tables.get(rule).unwrap_or(&unused) == other.tables.get(rule).unwrap_or(&unused))
    }

    fn numbers(&mut self) -> &mut NumberFinder {
        &mut self.scratch.get_or_insert_default().numbers
    }
}

/// What became of a line.
#[derive(Debug, PartialEq)]
pub enum LineStatus {
    Kept,
    DroppedBy(Normalisation),
}

/// Is told of each line that a rule drops.
pub type OnDrop<'a> = &'a mut dyn FnMut(Normalisation);

/// How far the rules got with a line.
pub(super) enum RuleProgress {
    Done(LineStatus),
    /// This `json` rule needs the lines that follow.
    Unfinished {
        rule: usize,
        documents: Documents,
    },
}

/// Where a `json` rule looks for documents.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonReach {
    AcrossLines,
    WithinLine,
    WholeLineOnly,
}

/// What a rule found in a line that its `match` selects.
enum RuleEffect {
    FoundNothing,
    Unchanged,
    Changed,
}

impl RuleEffect {
    fn of(changed: bool) -> Self {
        if changed { Self::Changed } else { Self::Unchanged }
    }
}

impl Normaliser {
    /// Makes `line` the canonical form of `raw`, taken on its own.
    pub fn normalise(
        &self,
        raw: &[u8],
        origin: LineOrigin,
        context: &mut RuleContext,
        line: &mut Line,
    ) -> io::Result<LineStatus> {
        self.apply_built_in(raw, origin, context, line)?;
        match self.apply_rules(0..self.rules.len(), JsonReach::WithinLine, context, line)? {
            RuleProgress::Done(status) => Ok(status),
            RuleProgress::Unfinished { .. } => unreachable!("no rule reaches past the line"),
        }
    }

    pub(super) fn apply_built_in(
        &self,
        raw: &[u8],
        origin: LineOrigin,
        context: &RuleContext,
        line: &mut Line,
    ) -> io::Result<()> {
        let negative_zero = self.negative_zero_without(context.done);
        let text = line.reset(raw);
        if self.exact_numbers {
            braces::expand(text, origin, negative_zero, line)?;
        } else {
            line.text.extend_from_slice(text);
        }
        if negative_zero == NegativeZero::Fold {
            zero::fold(line);
        }
        Ok(())
    }

    /// Applies the rules with these `numbers`. After the last of all rules, the line is canonical.
    pub(super) fn apply_rules(
        &self,
        numbers: Range<usize>,
        reach: JsonReach,
        context: &mut RuleContext,
        line: &mut Line,
    ) -> io::Result<RuleProgress> {
        let waiting = NormalisationSet::of_rules(numbers.clone()).without(context.left_out);
        let mut queue = RuleQueue::new(&self.rules, &self.patterns, waiting, &line.text);
        while let Some(number) = queue.next(&line.text) {
            let rule = &self.rules[number];
            let this_rule = Normalisation::Rule(number);
            name_fields(rule, number, context, line);
            let is_split_at_commas = rule.columns.as_ref().is_some_and(|table| table.delimiter.as_deref() == Some(","));
            if is_split_at_commas
                && self.negative_zero_without(context.done) == NegativeZero::Fold
                && zero::fold_before_commas(line)
            {
                queue.note_new_text(&line.text);
            }
            let is_done = rule.rewrites() && context.done.contains(this_rule);
            let effect = match &rule.action {
                Action::Unordered => mark_unordered(rule, number, line)?,
                Action::Json if is_done => {
                    line.form = LineForm::Json;
                    continue;
                }
                _ if is_done => continue,
                Action::Json => {
                    let documents = self.documents_of(line, reach)?;
                    if documents.is_unfinished() && reach == JsonReach::AcrossLines {
                        return Ok(RuleProgress::Unfinished { rule: number, documents });
                    }
                    self.rewrite_json(number, &documents, context, line)?;
                    queue.note_new_text(&line.text);
                    continue;
                }
                Action::Ignore if rule.fields.is_empty() => return Ok(self.dropped_by(this_rule)),
                _ => act(rule, number, self.negative_zero_without(context.done), context.numbers(), line)?,
            };
            match effect {
                RuleEffect::FoundNothing => {}
                RuleEffect::Unchanged => self.matched.insert(this_rule),
                RuleEffect::Changed if line.text.is_empty() && !line.newline => return Ok(self.dropped_by(this_rule)),
                RuleEffect::Changed => {
                    self.after_change(this_rule, context, line)?;
                    queue.note_new_text(&line.text);
                }
            }
        }
        if numbers.end == self.rules.len() {
            self.finish(context, line)?;
        }
        Ok(RuleProgress::Done(LineStatus::Kept))
    }

    fn dropped_by(&self, rule: Normalisation) -> RuleProgress {
        self.matched.insert(rule);
        RuleProgress::Done(LineStatus::DroppedBy(rule))
    }

    fn documents_of(&self, line: &Line, reach: JsonReach) -> io::Result<Documents> {
        if reach == JsonReach::WholeLineOnly || self.reading == Reading::Format1 {
            Documents::whole(&line.text)
        } else {
            Documents::find(&line.text)
        }
    }

    /// Gives the text that the line had, if there was a document in it.
    pub(super) fn rewrite_json(
        &self,
        number: usize,
        documents: &Documents,
        context: &RuleContext,
        line: &mut Line,
    ) -> io::Result<Option<Vec<u8>>> {
        if documents.complete.is_empty() {
            return Ok(None);
        }
        let escapes = if self.reading == Reading::Format1 { StringEscapes::AsPrinted } else { StringEscapes::Fewest };
        let style = JsonStyle { negative_zero: self.negative_zero_without(context.done), escapes };
        let had_newline = line.newline;
        let printed = canonical::rewrite(line, documents, style);
        if !line.is_json() {
            line.form = LineForm::Json;
        }
        self.matched.insert(Normalisation::Rule(number));
        if printed != line.text || had_newline != line.newline {
            self.after_change(Normalisation::Rule(number), context, line)?;
        }
        Ok(Some(printed))
    }

    /// A rule may have spelt an exact number or a negative zero.
    fn after_change(&self, rule: Normalisation, context: &RuleContext, line: &mut Line) -> io::Result<()> {
        let negative_zero = self.negative_zero_without(context.done);
        self.matched.insert(rule);
        line.changed_by.insert(rule);
        if self.exact_numbers {
            braces::expand_again(negative_zero, line)?;
        }
        if negative_zero == NegativeZero::Fold {
            zero::fold(line);
        }
        Ok(())
    }

    fn finish(&self, context: &RuleContext, line: &mut Line) -> io::Result<()> {
        let adds_newline =
            self.last_newline == LastNewline::Ignore && !context.done.contains(Normalisation::LastNewline);
        if adds_newline && !line.newline {
            line.newline = true;
            line.changed_by.insert(Normalisation::LastNewline);
        }
        if line.allowances.len() > 1 {
            line.allowances.sort_by_key(|allowance| allowance.span.start);
            if !self.hex_rules.is_empty() {
                self.keep_hex_from_decimal_rules(line);
            }
        }
        if line.is_json() { order::sort_lists(line) } else { Ok(()) }
    }

    /// Hexadecimal that happens to be all digits is no decimal, whatever other rule takes it in.
    fn keep_hex_from_decimal_rules(&self, line: &mut Line) {
        let is_hex = |allowance: &Allowance| self.hex_rules.contains(Normalisation::Rule(allowance.rule));
        let hex: Vec<Range<usize>> =
            line.allowances.iter().filter(|one| is_hex(one)).map(|one| one.span.clone()).collect();
        line.allowances.retain(|allowance| {
            let next_hex = hex.get(hex.partition_point(|span| span.end <= allowance.span.start));
            is_hex(allowance) || next_hex.is_none_or(|span| allowance.span.end <= span.start)
        });
    }
}

fn name_fields(rule: &CompiledRule, number: usize, context: &mut RuleContext, line: &mut Line) {
    if let Some(columns) = &rule.columns {
        if context.tables.len() <= number {
            context.tables.resize_with(number + 1, TableReader::default);
        }
        context.tables[number].name_columns(columns, line, &mut context.scratch.get_or_insert_default().cells);
    }
    let Some(pattern) = rule.lines.as_ref().filter(|_| !rule.names_of_groups.is_empty()) else { return };
    context.numbers().groups.visit(number, pattern, &line.text, |group, span| {
        if let Some(name) = &rule.names_of_groups[group] {
            line.fields.push(NamedSpan { name: name.clone(), span, kind: FieldKind::Group });
        }
    });
}

/// Applies a rule that acts inside a line.
fn act(
    rule: &CompiledRule,
    number: usize,
    negative_zero: NegativeZero,
    finder: &mut NumberFinder,
    line: &mut Line,
) -> io::Result<RuleEffect> {
    if matches!(rule.action, Action::Round(_)) || rule.allows_gaps() {
        let numbers = finder.find(line, rule, number)?;
        if numbers.as_slice().is_empty() {
            return Ok(RuleEffect::FoundNothing);
        }
        if let Action::Round(places) = rule.action {
            return Ok(RuleEffect::of(rewrite::round(line, numbers, places, negative_zero)));
        }
        for SelectedNumber { span, field, is_padded } in numbers {
            line.allowances.push(Allowance {
                span,
                rule: number,
                field,
                is_padded,
                earlier_text: None,
                value: OnceCell::new(),
            });
        }
        return Ok(RuleEffect::Unchanged);
    }
    if let Action::Replace(pattern, with) = &rule.action
        && rule.fields.is_empty()
    {
        if !pattern.is_match(&line.text) {
            return Ok(RuleEffect::FoundNothing);
        }
        let whole = 0..line.text.len();
        return Ok(RuleEffect::of(rewrite::replace(line, &[whole], pattern, with)));
    }
    if matches!(rule.action, Action::NameFields) {
        return Ok(RuleEffect::Unchanged);
    }
    act_on_fields(rule, line)
}

fn act_on_fields(rule: &CompiledRule, line: &mut Line) -> io::Result<RuleEffect> {
    let mut fields = fields::select(line, &rule.fields)?;
    if let Action::Replace(pattern, _) = &rule.action {
        fields.retain(|field| pattern.is_match(&line.text[field.span.clone()]));
    }
    if fields.is_empty() {
        return Ok(RuleEffect::FoundNothing);
    }
    let Action::Replace(pattern, with) = &rule.action else {
        return Ok(RuleEffect::of(rewrite::ignore(line, &fields)));
    };
    let spans: Vec<Range<usize>> = fields.into_iter().map(|field| field.span).collect();
    Ok(RuleEffect::of(rewrite::replace(line, &spans, pattern, with)))
}

/// Sorting waits for the later rules, since what they allow must not decide the order.
fn mark_unordered(rule: &CompiledRule, number: usize, line: &mut Line) -> io::Result<RuleEffect> {
    if rule.fields.is_empty() {
        line.unordered_by = line.unordered_by.or(Some(number));
        return Ok(RuleEffect::Unchanged);
    }
    let mut effect = RuleEffect::FoundNothing;
    for NamedSpan { span, .. } in fields::json_lists(line, &rule.fields)? {
        line.fields.push(NamedSpan { name: "".into(), span, kind: FieldKind::UnorderedList(number) });
        effect = RuleEffect::Unchanged;
    }
    Ok(effect)
}
