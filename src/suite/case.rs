//! One case: a place in a suite, from which its name, input and expected lines are worked out.

use std::borrow::Cow;
use std::fs::File;
use std::path::{Path, PathBuf};

use compact_str::{CompactString, ToCompactString};
use indexmap::IndexMap;
use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::axis::Axis;
use super::line_ends::LineEnds;
use super::model::{Entry, Expect, Refusal, Suite};
use super::op::Op;
use crate::error::{Error, ErrorContext, Result};
use crate::output::Output;
use crate::project::template::Template;
use crate::project::value::{Value, look_up, write_json_map};
use crate::project::words::fill_text;

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    /// Its place in the suite, from 0.
    pub number: u32,
}

pub type CaseInput<'a> = Vec<(&'a str, Cow<'a, Value>)>;

/// How a file's name is spelt. macOS may write `é` as `e` and an accent, where other systems write one character.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// In ids and hashes, so that they are the same on every system.
    Composed,
    /// A golden of format 1 may have been recorded in either of these.
    Decomposed,
    AsOnDisk,
}

impl Spelling {
    pub fn of(self, name: &str) -> String {
        match self {
            Self::Composed => name.nfc().collect(),
            Self::Decomposed => name.nfd().collect(),
            Self::AsOnDisk => name.into(),
        }
    }
}

impl Suite {
    pub const MOST_IDS_TO_SUGGEST: usize = 20_000;

    pub fn case(&self, number: u32) -> Case<'_> {
        let entry = &self.entries[self.entries.partition_point(|entry| entry.first <= number) - 1];
        Case { suite: self, entry, number }
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.entries.iter().flat_map(|entry| self.cases_of(entry))
    }

    /// Those that a mistyped id is compared with.
    pub fn ids_to_suggest(&self) -> Vec<String> {
        self.cases().take(Self::MOST_IDS_TO_SUGGEST).map(|case| case.id()).collect()
    }

    pub fn cases_of<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = Case<'a>> {
        (entry.first..entry.first + entry.len).map(move |number| Case { suite: self, entry, number })
    }

    /// Works out the op of each case whose `op` has placeholders.
    pub fn fill_ops(&mut self) -> Result<()> {
        for place in 0..self.entries.len() {
            let entry = &self.entries[place];
            let Some(template) = entry.op.template() else { continue };
            let op = Op::filled(template, self.cases_of(entry).map(|case| case.fill_op(template)))?;
            self.entries[place].op = op;
        }
        Ok(())
    }
}

impl<'a> Case<'a> {
    pub fn op(&self) -> &'a str {
        self.entry.op.of_case(self.number - self.entry.first)
    }

    fn fill_op(&self, template: &Template) -> Result<String> {
        let of_case = self.placeholders();
        // Here `{op}` can only be an input of that name.
        let get = |name: &str| if name == "op" && !self.has_input("op") { None } else { of_case(name) };
        let op = fill_text(template, &self.suite.folder, get).map_err(|error| self.locate(error.about("`op`")))?;
        if op.is_empty() {
            let mut id = String::new();
            // Its name may need the op, which it doesn't have.
            let has_id = !self.entry.name.reads("op") && self.write_id(&mut id).is_ok();
            let which = if has_id { id.as_str() } else { "one of these cases" };
            return Err(self.locate(Error::new(format!("`op` is empty for {which}"))));
        }
        Ok(op)
    }

    /// Each axis, with this case's position on it.
    fn positions(&self) -> impl Iterator<Item = (&'a Axis, u32)> {
        let offset = self.number - self.entry.first;
        let mut stride = self.entry.len;
        self.entry.axes.iter().map(move |axis| {
            let len = axis.len() as u32;
            stride /= len;
            (axis, offset / stride % len)
        })
    }

    /// The defaults, under the case's own input, under its axes, under `--set`.
    pub fn input(&self) -> CaseInput<'a> {
        self.input_under(&self.suite.overrides)
    }

    /// `FILE:LINE` of where it is written.
    pub fn place(&self) -> String {
        self.suite.document.place(self.entry.span)
    }

    /// Whether it has the input `key` without `--set`.
    pub fn has_input(&self, key: &str) -> bool {
        self.input_under(&[]).iter().any(|(written, _)| *written == key)
    }

    fn input_under(&self, overrides: &'a [(CompactString, Value)]) -> CaseInput<'a> {
        let defaults = &self.suite.defaults;
        let own = &self.entry.input;
        let borrow = |(key, value): &'a (CompactString, Value)| (key.as_str(), Cow::Borrowed(value));
        let mut input: CaseInput = Vec::with_capacity(defaults.len() + own.len() + self.entry.axes.len());
        input.extend(defaults.iter().chain(own).map(borrow));
        for (axis, at) in self.positions() {
            axis.inputs(at, |key, value| input.push((key, value)));
        }
        input.extend(overrides.iter().map(borrow));
        without_repeats(input)
    }

    /// Looks up placeholders: the inputs, then `{op}` and `{row}`.
    pub fn placeholders(&self) -> impl Fn(&str) -> Option<Cow<'a, Value>> + use<'a> {
        self.placeholders_in(self.input())
    }

    fn placeholders_in(self, input: CaseInput<'a>) -> impl Fn(&str) -> Option<Cow<'a, Value>> + use<'a> {
        move |name| match input.iter().find(|(key, _)| *key == name) {
            Some((_, value)) => Some(value.clone()),
            None if name == "op" => Some(Cow::Owned(Value::Text(self.op().into()))),
            None if name == "row" => {
                let number = self.positions().find_map(|(axis, at)| axis.row_number(at))?;
                Some(Cow::Owned(Value::Number(number.to_compact_string())))
            }
            None => look_up(input.iter().map(|(key, value)| (*key, &**value)), name).cloned().map(Cow::Owned),
        }
    }

    /// Whether it comes from `files`, and its file's name can be spelt in more than one way.
    pub fn has_several_spellings(&self) -> bool {
        self.positions().any(|(axis, at)| match axis {
            Axis::Files(rows) => rows[at as usize].iter().any(|(_, value)| match value {
                Value::Path(path) => !path.as_os_str().is_ascii(),
                _ => false,
            }),
            _ => false,
        })
    }

    /// Respells the inputs that `files` gives.
    fn respell(&self, input: &mut CaseInput, spelling: Spelling) {
        if self.has_several_spellings() {
            for (_, value) in input.iter_mut().filter(|(key, _)| matches!(*key, "path" | "stem")) {
                *value = Cow::Owned(Value::Text(spelling.of(&value.text(&self.suite.folder)).into()));
            }
        }
    }

    /// Sets `id` to `SUITE/NAME`. It fails only on a placeholder with no input.
    pub fn write_id(&self, id: &mut String) -> Result<()> {
        self.write_id_as(Spelling::Composed, id)
    }

    pub fn write_id_as(&self, spelling: Spelling, id: &mut String) -> Result<()> {
        id.clear();
        id.extend([&self.suite.name, "/"]);
        let mut input = if self.entry.name.names().next().is_some() { self.input_under(&[]) } else { Vec::new() };
        self.respell(&mut input, spelling);
        let get = self.placeholders_in(input);
        let write =
            |name: &str, out: &mut String| get(name).map(|value| value.write_text(&self.suite.folder, out)).is_some();
        self.entry.name.fill(id, write).map_err(|error| self.locate(error))
    }

    /// The id of a case that has been planned, which checks its placeholders.
    pub fn id(&self) -> String {
        let mut id = String::with_capacity(self.suite.name.len() + 24);
        self.write_id(&mut id).expect("a planned case has a name");
        id
    }

    /// The part of this case's `id` after the suite.
    pub fn name_in<'id>(&self, id: &'id str) -> &'id str {
        &id[self.suite.name.len() + 1..]
    }

    /// The input as JSON, for an engine that runs in `folder`.
    pub fn write_json(&self, folder: &Path, out: &mut Vec<u8>) {
        write_json_map(self.input().iter().map(|(key, value)| (*key, &**value)), folder, out);
    }

    /// Tells whether a golden was recorded from this op and input. It is part of the golden format.
    pub fn input_hash(&self, spelling: Spelling) -> Result<u64> {
        self.input_hash_with(spelling, LineEnds::AsOnDisk)
    }

    /// The hash that it would have in a checkout whose files have those line ends.
    pub fn input_hash_with(&self, spelling: Spelling, line_ends: LineEnds) -> Result<u64> {
        let mut input = self.input();
        input.sort_by_key(|(key, _)| *key);
        let path = |(_, value): &(&str, Cow<Value>)| match &**value {
            Value::Path(path) => Some(path.clone()),
            _ => None,
        };
        let files: Vec<PathBuf> = input.iter().filter_map(path).collect();
        self.respell(&mut input, spelling);
        // The format hashes `True` as the text that it is written as.
        for (_, value) in input.iter_mut().filter(|(_, value)| value.keyword().is_some()) {
            *value = Cow::Owned(value.with_keywords_as_text());
        }
        let mut json = Vec::from(self.op());
        write_json_map(input.iter().map(|(key, value)| (*key, &**value)), &self.suite.folder, &mut json);
        let mut hasher = blake3::Hasher::new();
        hasher.update(&json);
        for path in files {
            let reading = || format!("can't read {}", path.display());
            line_ends.copy(File::open(&path).context(reading)?, &mut hasher).context(reading)?;
        }
        Ok(u64::from_be_bytes(*hasher.finalize().as_bytes().first_chunk().expect("32 bytes")))
    }

    /// The lines of `expect` or `expect_file`. `{path}` in `expect` is as an engine in `root` gets it.
    pub fn expected(&self, root: &Path) -> Result<Option<Output>> {
        let output = match &self.entry.expect {
            None => return Ok(None),
            Some(Expect::Lines(lines)) => {
                // What a program prints of its own folder reads as `{tmp}`.
                let inputs = self.placeholders();
                let get = |name: &str| {
                    inputs(name).or_else(|| (name == "tmp").then(|| Cow::Owned(Value::Text("{tmp}".into()))))
                };
                let lines = lines.iter().map(|line| Ok(fill_text(line, root, get)? + "\n"));
                lines.collect::<Result<String>>().map(|text| Output::Memory(text.into_bytes()))
            }
            Some(Expect::File(name)) => self
                .expect_path(name)
                .and_then(|path| Output::from_path(&path).context(|| format!("can't read {}", path.display()))),
        };
        output.map(Some).map_err(|error| self.locate(error))
    }

    /// The pattern of `refused`. What a placeholder brings is plain text in it.
    pub fn refusal_pattern(&self) -> Result<Option<Regex>> {
        let Some(Refusal::Matching(template)) = &self.entry.refused else { return Ok(None) };
        let get = self.placeholders();
        let write = |name: &str, out: &mut String| {
            get(name).map(|value| out.push_str(&regex::escape(&value.text(&self.suite.root)))).is_some()
        };
        let mut pattern = String::new();
        template.fill(&mut pattern, write).map_err(|error| self.locate(error.about("`refused`")))?;
        if pattern.is_empty() {
            return Err(
                self.locate(Error::new(format!("`refused` is empty for {}, so any message would do", self.id())))
            );
        }
        let regex = RegexBuilder::new(&pattern).multi_line(true).crlf(true).build();
        regex.map(Some).map_err(|error| self.locate(Error::new(format!("`refused` is no valid pattern: {error}"))))
    }

    /// The files of `files` and `expect_file`.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for (_, value) in self.input() {
            if let Value::Path(path) = &*value {
                files.push(path.clone());
            }
        }
        if let Some(Expect::File(name)) = &self.entry.expect {
            files.extend(self.expect_path(name));
        }
        files
    }

    fn expect_path(&self, name: &Template) -> Result<PathBuf> {
        Ok(path_clean::clean(self.suite.folder.join(fill_text(name, &self.suite.folder, self.placeholders())?)))
    }

    /// Gives `error` an excerpt of the case's entry.
    pub fn locate(&self, error: Error) -> Error {
        self.suite.document.locate(self.entry.span, error)
    }
}

/// Gives a key that is repeated its first place and its last value.
fn without_repeats(mut input: CaseInput) -> CaseInput {
    /// Up to this many, searching costs less than hashing.
    const FEW: usize = 32;
    if input.len() > FEW {
        return IndexMap::<_, _, foldhash::fast::RandomState>::from_iter(input).into_iter().collect();
    }
    for at in (1..input.len()).rev() {
        if let Some(earlier) = input[..at].iter().rposition(|(key, _)| *key == input[at].0) {
            input[earlier].1 = input.remove(at).1;
        }
    }
    input
}
