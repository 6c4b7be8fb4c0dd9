//! One part of what sources have for a case: their stdout, or one file.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::bytes::{self, ContentKind};
use super::comparison::{Comparison, SourcePair};
use super::lines::{ComparisonScope, OnMatch, compare_within};
use super::source::{RecordHistory, Source};
use super::split::SplitOptions;
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::NormalisationSet;
use crate::normalise::{Normaliser, Reading};
use crate::output::{Lines, Output};

/// Fewer bytes than these can be read as escapes.
const FEW_BYTES: usize = 32;

pub struct Part<'a> {
    /// `None` for stdout, and for files that are compared though their names differ.
    pub name: Option<Arc<str>>,
    pub kind: PartKind,
    /// The rules for other files.
    pub(super) left_out: NormalisationSet,
    /// The sources that have it, in their order.
    pub holders: Vec<PartHolder<'a>>,
    /// The places of the sources that should have it and don't.
    pub lacking: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PartKind {
    Stdout,
    File,
}

pub struct PartHolder<'a> {
    /// Among all the sources.
    pub place: usize,
    pub name: &'a str,
    pub(super) record: Option<RecordHistory>,
    /// The rules whose `engines` name it.
    pub(super) engine_rules: NormalisationSet,
    pub content: Content<'a>,
}

#[derive(Clone)]
pub enum Content<'a> {
    Stored(&'a Output, Range<u64>),
    File(&'a Path),
    /// It can be read only once.
    Pipe(&'a Path),
}

impl<'a> Content<'a> {
    pub fn lines(&self) -> io::Result<Lines<'a>> {
        let open = |path: &Path| {
            File::open(path).map_err(|error| io::Error::other(format!("can't read {}: {error}", path.display())))
        };
        match self {
            Self::Stored(output, bytes) => Ok(output.lines_in(bytes.clone())),
            Self::File(path) => {
                let file = open(path)?;
                let len = file.metadata()?.len();
                Ok(Lines::from_reader_of_len(file, len))
            }
            Self::Pipe(path) => Ok(Lines::from_reader(open(path)?)),
        }
    }

    pub fn copy_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Stored(output, bytes) => output.copy_part(bytes.clone(), out),
            Self::File(path) | Self::Pipe(path) => io::copy(&mut File::open(path)?, out).map(drop),
        }
    }
}

impl<'a> Part<'a> {
    /// Its holders' lines, as the comparison of `pair` sees them. With no pair, no rule for some engines rewrites them.
    pub fn sources(&self, normaliser: &Normaliser, pair: Option<[&str; 2]>) -> io::Result<Vec<Source<'a>>> {
        let in_pair = self.holders.iter().filter(|holder| pair.is_some_and(|names| names.contains(&holder.name)));
        let named = in_pair.fold(NormalisationSet::EMPTY, |all, holder| all.union(holder.engine_rules));
        self.open(normaliser, named)
    }

    /// `named` has the rules that rewrite the lines although they are only for some engines.
    fn open(&self, normaliser: &Normaliser, named: NormalisationSet) -> io::Result<Vec<Source<'a>>> {
        let left_out = self.left_out.union(rewriting_by_engine(normaliser).without(named));
        let mut sources = Vec::with_capacity(self.holders.len());
        for holder in &self.holders {
            let source = Source::new(holder.name, holder.content.lines()?).scoped(left_out, holder.engine_rules);
            sources.push(match holder.record {
                Some(history) => source.recorded(history),
                None => source,
            });
        }
        Ok(sources)
    }

    /// Whether it is a file that is compared byte for byte.
    pub fn is_binary_file(&self, normaliser: &Normaliser, sources: &mut [Source]) -> io::Result<bool> {
        if self.kind == PartKind::Stdout || normaliser.reading == Reading::Format1 {
            return Ok(false);
        }
        for (source, holder) in sources.iter_mut().zip(&self.holders) {
            match bytes::sniff(&mut source.reader.lines)? {
                ContentKind::Text => {}
                // A pipe is some program's stdout.
                ContentKind::TextWithNul if matches!(holder.content, Content::Pipe(_)) => {}
                ContentKind::TextWithNul | ContentKind::Binary => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Compares its holders. The result counts them from 0, whatever their places.
    pub fn compare(&self, normaliser: &Normaliser) -> io::Result<Comparison> {
        let mut sources = self.open(normaliser, NormalisationSet::EMPTY)?;
        if self.is_binary_file(normaliser, &mut sources)? {
            return compare_bytes(&mut sources);
        }
        let by_engine = rewriting_by_engine(normaliser).without(self.left_out);
        let comparison = if by_engine.is_empty() || self.holders.len() < 2 {
            let are_identical = self.are_known_identical(normaliser)?;
            let scope = ComparisonScope { are_identical, split: Some(SplitOptions::for_cores()), ..Default::default() };
            compare_within(&mut sources, normaliser, scope)?
        } else {
            self.compare_by_engine(normaliser, by_engine)?
        };
        if self.kind == PartKind::Stdout && !comparison.divergences.is_empty() {
            return self.as_bytes_if_binary(comparison, normaliser);
        }
        Ok(comparison)
    }

    /// Pairs that have other rules see other lines, so each set of rules gets a comparison of its own.
    fn compare_by_engine(&self, normaliser: &Normaliser, by_engine: NormalisationSet) -> io::Result<Comparison> {
        let rules_of = |pair: &SourcePair| {
            self.holders[pair.a].engine_rules.union(self.holders[pair.b].engine_rules).intersection(by_engine)
        };
        let mut comparison = Comparison::default();
        let mut waiting = SourcePair::all(self.holders.len());
        while let Some(rules) = waiting.first().map(rules_of) {
            let pairs = waiting.extract_if(.., |pair| rules_of(pair) == rules).collect();
            let split = Some(SplitOptions::for_cores());
            let scope = ComparisonScope { pairs: Some(pairs), split, ..Default::default() };
            comparison.absorb(compare_within(&mut self.open(normaliser, rules)?, normaliser, scope)?);
        }
        Ok(comparison)
    }

    /// Where rules read across lines, equal lines can't be passed over unless all are equal. Only then does it look.
    fn are_known_identical(&self, normaliser: &Normaliser) -> io::Result<bool> {
        let is_worth_a_look =
            !normaliser.rules_that(CompiledRule::reads_across_lines).without(self.left_out).is_empty();
        if !is_worth_a_look || self.holders.iter().any(|holder| matches!(holder.content, Content::Pipe(_))) {
            return Ok(false);
        }
        self.has_same_bytes(normaliser)
    }

    pub fn has_same_bytes(&self, normaliser: &Normaliser) -> io::Result<bool> {
        Ok(compare_bytes(&mut self.open(normaliser, NormalisationSet::EMPTY)?)?.divergences.is_empty())
    }

    /// If it has two holders, shows `on_match` their lines as far as those match. Equal bytes may be passed over.
    pub fn visit_matching_lines(&self, normaliser: &Normaliser, on_match: OnMatch) -> io::Result<()> {
        let [one, other] = &self.holders[..] else { return Ok(()) };
        let mut sources = self.sources(normaliser, Some([one.name, other.name]))?;
        if !self.is_binary_file(normaliser, &mut sources)? {
            compare_within(
                &mut sources,
                normaliser,
                ComparisonScope { on_match: Some(on_match), ..Default::default() },
            )?;
        }
        Ok(())
    }

    /// Rules apply to stdout whatever it holds. But if binary stdout differs, an offset says more than a line.
    fn as_bytes_if_binary(&self, by_lines: Comparison, normaliser: &Normaliser) -> io::Result<Comparison> {
        let mut sources = self.open(normaliser, NormalisationSet::EMPTY)?;
        for stream in sources.iter_mut().map(|source| &mut source.reader.lines) {
            if bytes::sniff(stream)? != ContentKind::Binary || stream.peek_bytes(FEW_BYTES)?.len() < FEW_BYTES {
                return Ok(by_lines);
            }
        }
        let by_bytes = compare_bytes(&mut sources)?;
        let agrees_alike = |pair: &SourcePair| by_bytes.agree(pair.a, pair.b) == by_lines.agree(pair.a, pair.b);
        Ok(if SourcePair::all(sources.len()).iter().all(agrees_alike) { by_bytes } else { by_lines })
    }
}

/// The rules that rewrite lines, but only between some engines.
pub fn rewriting_by_engine(normaliser: &Normaliser) -> NormalisationSet {
    normaliser.rules_that(|rule| !rule.engines.is_empty() && !rule.allows_gaps())
}

fn compare_bytes(sources: &mut [Source]) -> io::Result<Comparison> {
    let mut streams: Vec<_> = sources.iter_mut().map(|source| &mut source.reader.lines).collect();
    bytes::compare(&mut streams)
}
