//! Pairs up what sources have for a case: stdout with stdout, and each file with its namesakes.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::part::{Content, Part, PartHolder, PartKind};
use super::source::{EXPECT, RecordHistory};
use crate::normalise::line::{Line, LineOrigin};
use crate::normalise::rule::CompiledRule;
use crate::normalise::set::{Normalisation, NormalisationSet};
use crate::normalise::{Normaliser, Reading, RuleContext};
use crate::output::Output;
use crate::output::transcript::{self, FileSpan, Transcript};
use crate::project::rules::Action;

/// A source, with all its files.
pub struct SourceFiles<'a> {
    pub name: &'a str,
    /// What a rule's `engines` calls it.
    pub engine: &'a str,
    pub record: Option<RecordHistory>,
    pub body: SourceBody<'a>,
}

pub enum SourceBody<'a> {
    Transcript(&'a Transcript),
    /// A case's `expect`. Unless it has the heading of a file, it speaks only of stdout.
    Expected(&'a Output),
    /// A file that `parity compare` was given.
    Saved(Content<'a>),
    Folder(&'a [FileInFolder]),
}

pub struct FileInFolder {
    /// Its path from the folder.
    pub name: Arc<str>,
    pub path: PathBuf,
}

pub struct Parts<'a> {
    /// Stdout first, then the files by name.
    pub parts: Vec<Part<'a>>,
    /// For each file that a rule has dropped, that rule.
    pub dropped_by: Vec<Normalisation>,
}

impl<'a> SourceFiles<'a> {
    /// What the engine `name` printed and wrote.
    pub fn of_engine(name: &'a str, transcript: &'a Transcript) -> Self {
        Self { name, engine: name, record: None, body: SourceBody::Transcript(transcript) }
    }

    pub fn of_expect(lines: &'a Output) -> Self {
        Self { name: EXPECT, engine: EXPECT, record: None, body: SourceBody::Expected(lines) }
    }

    fn has_files(&self) -> bool {
        matches!(self.body, SourceBody::Transcript(transcript) if !transcript.files.is_empty())
    }

    fn holder(&self, place: usize, content: Content<'a>, normaliser: &Normaliser) -> PartHolder<'a> {
        let engine_rules = normaliser.rules_that(|rule| self.is_named_by(rule));
        PartHolder { place, name: self.name, record: self.record, engine_rules, content }
    }

    fn is_named_by(&self, rule: &CompiledRule) -> bool {
        rule.engines.iter().any(|engine| engine == self.engine || engine == self.name)
    }
}

pub fn parts<'a>(sources: &[SourceFiles<'a>], normaliser: &Normaliser) -> io::Result<Parts<'a>> {
    let has_files = sources.iter().any(SourceFiles::has_files) && !joins_files(normaliser);
    let is_for_others =
        |rule: &CompiledRule| !rule.engines.is_empty() && !sources.iter().any(|one| one.is_named_by(rule));
    let mut sorter = PartSorter {
        normaliser,
        for_other_engines: normaliser.rules_that(is_for_others),
        main: Vec::with_capacity(sources.len()),
        files: IndexMap::default(),
        source_count: sources.len(),
        listing: Vec::new(),
    };
    for (place, source) in sources.iter().enumerate() {
        match &source.body {
            SourceBody::Saved(content) => sorter.main.push(source.holder(place, content.clone(), normaliser)),
            SourceBody::Folder(files) => {
                let contents = files.iter().map(|file| (&file.name, Content::File(&file.path)));
                sorter.add_files(place, source, contents)?;
            }
            SourceBody::Transcript(Transcript { text, .. }) | &SourceBody::Expected(text) if !has_files => {
                sorter.main.push(source.holder(place, Content::Stored(text, 0..text.len()), normaliser));
            }
            SourceBody::Transcript(transcript) => {
                sorter.add_text(place, source, &transcript.text, &transcript.files)?
            }
            SourceBody::Expected(text) => sorter.add_text(place, source, text, &[])?,
        }
    }
    Ok(sorter.finish(sources))
}

/// Whether files are compared as one text, headings and all. They are if a rule is there to drop their headings.
fn joins_files(normaliser: &Normaliser) -> bool {
    let drops_headings = |rule: &CompiledRule| {
        rule.drops_lines()
            && rule.lines.as_ref().is_some_and(|lines| ["==>", "<=="].iter().any(|end| lines.as_str().contains(end)))
    };
    normaliser.reading == Reading::Format1 || normaliser.rules.iter().any(drops_headings)
}

struct PartSorter<'a, 'n> {
    normaliser: &'n Normaliser,
    /// The rules whose `engines` name none of the sources.
    for_other_engines: NormalisationSet,
    /// Stdout, or the saved files.
    main: Vec<PartHolder<'a>>,
    files: IndexMap<FileKey, Part<'a>, foldhash::fast::RandomState>,
    source_count: usize,
    /// The places of the sources that say which files there are.
    listing: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FileKey {
    name: Arc<str>,
    /// A rule may give several files of one source the same name. They are paired in order.
    repeat: usize,
}

impl<'a> PartSorter<'a, '_> {
    /// A text that has no files of its own may spell some out, under headings.
    fn add_text(
        &mut self,
        place: usize,
        source: &SourceFiles<'a>,
        text: &'a Output,
        own: &[FileSpan],
    ) -> io::Result<()> {
        let files = if own.is_empty() { Cow::Owned(transcript::files_under_headings(text)?) } else { own.into() };
        let stdout = Content::Stored(text, transcript::stdout_of(text, &files));
        self.main.push(source.holder(place, stdout, self.normaliser));
        if files.is_empty() && matches!(source.body, SourceBody::Expected(_)) {
            return Ok(());
        }
        self.add_files(place, source, files.iter().map(|file| (&file.name, Content::Stored(text, file.bytes.clone()))))
    }

    fn add_files<'f>(
        &mut self,
        place: usize,
        source: &SourceFiles<'a>,
        files: impl Iterator<Item = (&'f Arc<str>, Content<'a>)>,
    ) -> io::Result<()> {
        self.listing.push(place);
        for (name, content) in files {
            let mut key = FileKey { name: canonical_name(name, source, self.normaliser)?, repeat: 0 };
            let left_out = self.left_out_for(&[name, &key.name]);
            let is_taken = |part: &Part| part.holders.last().is_some_and(|holder| holder.place == place);
            while self.files.get(&key).is_some_and(is_taken) {
                key.repeat += 1;
            }
            let part = self.files.entry(key).or_insert_with(|| Part {
                name: Some(name.clone()),
                kind: PartKind::File,
                left_out,
                holders: Vec::with_capacity(self.source_count),
                lacking: Vec::new(),
            });
            part.holders.push(source.holder(place, content, self.normaliser));
        }
        Ok(())
    }

    /// The rules that don't apply to lines of a file with any of these names.
    fn left_out_for(&self, names: &[&str]) -> NormalisationSet {
        let is_for_other_files = |rule: &CompiledRule| {
            rule.files.as_ref().is_some_and(|globs| !names.iter().any(|name| globs.matches(name)))
        };
        self.normaliser.rules_that(is_for_other_files).union(self.for_other_engines)
    }

    fn finish(mut self, sources: &[SourceFiles<'a>]) -> Parts<'a> {
        let mut all = Parts { parts: Vec::with_capacity(1 + self.files.len()), dropped_by: Vec::new() };
        if !self.main.is_empty() {
            let is_saved = |source: &&SourceFiles| matches!(source.body, SourceBody::Saved(_));
            let saved_names: Vec<&str> = sources.iter().filter(is_saved).map(|source| source.name).collect();
            all.parts.push(Part {
                name: None,
                kind: if saved_names.is_empty() { PartKind::Stdout } else { PartKind::File },
                left_out: self.left_out_for(&saved_names),
                holders: std::mem::take(&mut self.main),
                lacking: Vec::new(),
            });
        }
        self.files.sort_keys();
        for mut part in std::mem::take(&mut self.files).into_values() {
            let is_holder = |place: &usize| part.holders.iter().any(|holder| holder.place == *place);
            part.lacking = self.listing.iter().copied().filter(|place| !is_holder(place)).collect();
            let dropping = self.normaliser.rules_that(CompiledRule::drops_files).without(part.left_out);
            for dropped_by in dropping.iter() {
                let rule = self.normaliser.rule(dropped_by).expect("it is a rule");
                let is_spared = |place: usize| !rule.engines.is_empty() && !sources[place].is_named_by(rule);
                part.holders.retain(|holder| is_spared(holder.place));
                part.lacking.retain(|&place| is_spared(place));
                self.normaliser.matched.insert(dropped_by);
            }
            part.left_out = part.left_out.union(dropping);
            all.dropped_by.extend(dropping.iter().next());
            if !part.holders.is_empty() {
                all.parts.push(part);
            }
        }
        all
    }
}

/// The name by which a file is paired. A `replace` that applies to every line also applies to a file's heading.
pub fn canonical_name(name: &Arc<str>, source: &SourceFiles, normaliser: &Normaliser) -> io::Result<Arc<str>> {
    let renames = |rule: &CompiledRule| {
        let is_for_all = rule.files.is_none() && rule.engines.is_empty() && rule.fields.is_empty();
        is_for_all && matches!(rule.action, Action::Replace(..))
    };
    let renaming = normaliser.rules_that(renames);
    if renaming.is_empty() {
        return Ok(name.clone());
    }
    let mut context = RuleContext::default();
    context.left_out = NormalisationSet::RULES.without(renaming);
    context.done = source.record.map_or(NormalisationSet::EMPTY, |history| history.rules_done);
    let mut line = Line::default();
    normaliser.normalise(transcript::heading(name).as_bytes(), LineOrigin::Printed, &mut context, &mut line)?;
    let heading = String::from_utf8_lossy(&line.text);
    Ok(transcript::name_in_heading(&heading).map_or_else(|| name.clone(), Into::into))
}
