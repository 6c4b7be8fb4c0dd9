//! Finds which tolerances apply in which places of some lines, by asking the rules about as few lines as it can.
//!
//! Without capture groups, a number's tolerances depend only on its column and on which rules select its line, so one
//! line answers for all that are like it. With groups, the first source's line answers for the other sources' lines.

use std::ops::Range;

use compact_str::CompactString;
use foldhash::HashMap;
use memchr::{memchr_iter, memchr2};

use crate::compare::source::Source;
use crate::normalise::fields::columns::TableReader;
use crate::normalise::line::{Allowance, Line, LineOrigin};
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::NormalisationSet;
use crate::normalise::{Normaliser, RuleContext, zero};
use crate::project::rules::Action;

/// The delimiters that can't be read as part of a number.
const PLAIN_DELIMITERS: [&str; 4] = [",", ";", "\t", "|"];
/// Patterns that overlap could give no end of layouts.
const MOST_LAYOUTS: usize = 1000;

/// The tolerances in each place of a line, in the order of their rules.
#[derive(Clone, Default)]
pub struct LineLayout {
    tolerances: Vec<Tolerated>,
    /// For each place, its part of `tolerances`.
    places: Vec<Range<usize>>,
}

#[derive(Clone)]
pub struct Tolerated {
    pub rule: usize,
    pub field: CompactString,
}

pub struct LayoutFinder {
    rules: NormalisationSet,
    with_groups: NormalisationSet,
    /// Those whose groups could move with a digit.
    digit_sensitive: NormalisationSet,
    /// That of every `columns` rule.
    delimiter: Option<String>,
    has_tables: bool,
    /// It has the tables that every source has.
    context: RuleContext,
    /// By the rules that select a line.
    by_column: HashMap<NormalisationSet, LineLayout>,
    last_selecting: NormalisationSet,
    /// The last line that the rules were asked about, and its layout.
    line: Line,
    layout: LineLayout,
}

impl LineLayout {
    pub fn at(&self, place: usize) -> &[Tolerated] {
        self.places.get(place).map_or(&[], |part| &self.tolerances[part.clone()])
    }

    /// Becomes the layout of `allowances` at `spans`. Both are in order.
    fn fill(&mut self, allowances: &[Allowance], spans: &[Range<usize>]) {
        self.tolerances.clear();
        self.places.clear();
        let mut rest = allowances;
        for span in spans {
            let start = self.tolerances.len();
            let (here, later) = rest.split_at(rest.iter().take_while(|one| one.span.start < span.end).count());
            if here.iter().all(|allowance| allowance.span == *span) {
                self.tolerances.extend(here.iter().map(|one| Tolerated { rule: one.rule, field: one.field.clone() }));
            }
            self.places.push(start..self.tolerances.len());
            rest = later;
        }
    }
}

impl LayoutFinder {
    pub fn new(sources: &[Source], normaliser: &Normaliser) -> Option<Self> {
        let context = sources[0].reader.context.clone();
        let applying = |holds: &dyn Fn(&CompiledRule) -> bool| normaliser.rules_that(holds).without(context.left_out);
        let is_tolerance = |rule: &CompiledRule| matches!(&rule.action, Action::Tolerance(tolerance) if tolerance.format.hex_digits().is_none());
        let others = applying(&|rule| !is_tolerance(rule) && !matches!(rule.action, Action::NameFields));
        if applying(&is_tolerance).is_empty() || !others.is_empty() || sources.iter().any(Source::was_rewritten) {
            return None;
        }
        let rules = applying(&|_| true);
        let mut delimiters =
            rules.rule_numbers().filter_map(|rule| Some(normaliser.rules[rule].columns.as_ref()?.delimiter.clone()));
        let first = delimiters.next();
        let is_shared = delimiters.all(|delimiter| Some(delimiter) == first);
        let delimiter = first.flatten();
        if !is_shared || delimiter.as_deref().is_some_and(|delimiter| !PLAIN_DELIMITERS.contains(&delimiter)) {
            return None;
        }
        let has_groups = |rule: &CompiledRule| rule.pattern_with_groups().is_some();
        Some(Self {
            rules,
            with_groups: applying(&has_groups),
            digit_sensitive: applying(&|rule| has_groups(rule) && !rule.is_digit_blind()),
            delimiter,
            has_tables: !applying(&CompiledRule::reads_across_lines).is_empty(),
            context,
            by_column: HashMap::default(),
            last_selecting: NormalisationSet::EMPTY,
            line: Line::default(),
            layout: LineLayout::default(),
        })
    }

    /// Whether the rules let equal lines be passed over in bulk.
    pub fn allows_bulk(&self) -> bool {
        !self.has_tables
    }

    /// Takes up what the sources' rules have learnt of their tables. Says whether all have learnt the same.
    pub fn follow_tables(&mut self, sources: &[Source]) -> bool {
        let first = &sources[0].reader.context;
        if !self.context.has_same_tables(first) {
            self.context = first.clone();
            self.by_column.clear();
        }
        sources[1..].iter().all(|source| source.reader.context.has_same_tables(first))
    }

    /// Gives the layout of all `lines`, and makes `spans` the places in each. `None` if it may not be theirs.
    pub fn find(
        &mut self,
        lines: &[&[u8]],
        spans: &mut [Vec<Range<usize>>],
        normaliser: &Normaliser,
    ) -> Option<&LineLayout> {
        let selecting = normaliser.rules_selecting(self.rules, lines[0]);
        self.last_selecting = selecting;
        // Only by asking a rule about every line can it be said to match nothing.
        let is_usable = selecting.without(normaliser.matched.get()).is_empty()
            && lines.iter().all(|line| self.stays_as_printed(line))
            && lines[1..].iter().all(|line| normaliser.rules_selecting(self.rules, line) == selecting);
        if !is_usable {
            return None;
        }
        if selecting.intersection(self.with_groups).is_empty() {
            return self.find_by_columns(lines, spans, normaliser);
        }
        let is_like_first = |line: &&[u8]| differs_only_in_digits(line, lines[0]);
        if !selecting.intersection(self.digit_sensitive).is_empty() || !lines[1..].iter().all(is_like_first) {
            return None;
        }
        self.ask_rules(lines[0], normaliser)?;
        let (first, others) = spans.split_first_mut()?;
        first.clear();
        for Allowance { span, .. } in &self.line.allowances {
            if first.last().is_none_or(|last| last.end <= span.start) {
                first.push(span.clone());
            }
        }
        others.iter_mut().for_each(|other| other.clone_from(first));
        self.layout.fill(&self.line.allowances, first);
        Some(&self.layout)
    }

    /// Drops the last layout, which was learnt from a line with no number where this one has one.
    pub fn forget_last(&mut self) {
        self.by_column.remove(&self.last_selecting);
    }

    fn find_by_columns(
        &mut self,
        lines: &[&[u8]],
        spans: &mut [Vec<Range<usize>>],
        normaliser: &Normaliser,
    ) -> Option<&LineLayout> {
        for (line, cells) in lines.iter().zip(spans.iter_mut()) {
            TableReader::default().split(line, self.delimiter.as_deref(), cells);
            if self.delimiter.is_some() {
                cells.iter_mut().for_each(|cell| *cell = trimmed(line, cell.clone()));
            }
        }
        if !self.by_column.contains_key(&self.last_selecting) && self.by_column.len() < MOST_LAYOUTS {
            self.ask_rules(lines[0], normaliser)?;
            self.layout.fill(&self.line.allowances, &spans[0]);
            self.by_column.insert(self.last_selecting, self.layout.clone());
        }
        self.by_column.get(&self.last_selecting)
    }

    /// `None` if the line teaches them something, as a header does.
    fn ask_rules(&mut self, text: &[u8], normaliser: &Normaliser) -> Option<()> {
        let before = self.has_tables.then(|| self.context.clone());
        normaliser.normalise(text, LineOrigin::Printed, &mut self.context, &mut self.line).ok()?;
        let Some(before) = before.filter(|before| !before.has_same_tables(&self.context)) else { return Some(()) };
        self.context = before;
        None
    }

    /// Whether it has no exact number, no negative zero, and nothing that would end a table or open a quoted cell.
    fn stays_as_printed(&self, line: &[u8]) -> bool {
        let quote = if self.delimiter.is_some() { b'"' } else { b'}' };
        let has_zero_cell =
            || self.delimiter.is_some() && memchr_iter(b'-', line).any(|at| is_lone_zero(&line[at + 1..]));
        memchr2(b'}', quote, line).is_none()
            && !line.trim_ascii_start().is_empty()
            && !zero::would_fold(line)
            && !has_zero_cell()
    }
}

fn differs_only_in_digits(one: &[u8], other: &[u8]) -> bool {
    let is_alike = |(one, other): (&u8, &u8)| (one == other) | (one.is_ascii_digit() & other.is_ascii_digit());
    // With no early end, the compiler takes many bytes at once.
    one.len() == other.len() && one.iter().zip(other).fold(true, |all, bytes| all & is_alike(bytes))
}

fn trimmed(line: &[u8], cell: Range<usize>) -> Range<usize> {
    let start = cell.end - line[cell.clone()].trim_ascii_start().len();
    start..start + line[cell].trim_ascii().len()
}

fn is_lone_zero(text: &[u8]) -> bool {
    matches!(text, [b'0'] | [b'0', b',' | b'\r', ..])
}
