//! One case: a place in a suite, from which its name, input and expected lines are worked out.

use std::borrow::Cow;
use std::fs::File;
use std::path::{Path, PathBuf};

use compact_str::{CompactString, ToCompactString};
use indexmap::IndexMap;

use super::axis::Axis;
use super::{Entry, Expect, Suite};
use crate::error::{Context, Error, Result};
use crate::output::Output;
use crate::project::command::fill_text;
use crate::project::template::Template;
use crate::project::value::{Value, write_json_map};

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    /// Its place in the suite, from 0.
    pub number: u32,
}

pub type Input<'a> = Vec<(&'a str, Cow<'a, Value>)>;

impl<'a> Case<'a> {
    pub fn op(&self) -> &'a str {
        &self.entry.op
    }

    /// Each axis, with this case's position on it.
    fn positions(&self) -> impl Iterator<Item = (&'a Axis, u32)> {
        let (offset, mut stride) = (self.number - self.entry.first, self.entry.len);
        self.entry.axes.iter().map(move |axis| {
            let len = axis.len() as u32;
            stride /= len;
            (axis, offset / stride % len)
        })
    }

    /// The defaults, under the case's own input, under its axes, under `--set`.
    pub fn input(&self) -> Input<'a> {
        self.input_under(&self.suite.overrides)
    }

    /// Whether it has the input `key` without `--set`.
    pub fn has_input(&self, key: &str) -> bool {
        self.input_under(&[]).iter().any(|(written, _)| *written == key)
    }

    fn input_under(&self, overrides: &'a [(CompactString, Value)]) -> Input<'a> {
        let (defaults, own) = (&self.suite.defaults, &self.entry.input);
        let borrow = |(key, value): &'a (CompactString, Value)| (key.as_str(), Cow::Borrowed(value));
        let mut input: Input = Vec::with_capacity(defaults.len() + own.len() + self.entry.axes.len());
        input.extend(defaults.iter().chain(own).map(borrow));
        self.positions().for_each(|(axis, at)| axis.inputs(at, |key, value| input.push((key, value))));
        input.extend(overrides.iter().map(borrow));
        without_repeats(input)
    }

    /// Looks up placeholders: the inputs, then `{op}` and `{row}`.
    pub fn placeholders(&self) -> impl Fn(&str) -> Option<Cow<'a, Value>> + use<'a> {
        self.placeholders_in(self.input())
    }

    fn placeholders_in(self, input: Input<'a>) -> impl Fn(&str) -> Option<Cow<'a, Value>> + use<'a> {
        move |name| match input.iter().find(|(key, _)| *key == name) {
            Some((_, value)) => Some(value.clone()),
            None if name == "op" => Some(Cow::Owned(Value::Text(self.op().into()))),
            None if name == "row" => {
                let (_, at) = self.positions().find(|(axis, _)| matches!(axis, Axis::Rows(_)))?;
                Some(Cow::Owned(Value::Number((at + 1).to_compact_string())))
            }
            None => None,
        }
    }

    /// Sets `id` to `SUITE/NAME`. It fails only on a placeholder with no input.
    pub fn write_id(&self, id: &mut String) -> Result<()> {
        id.clear();
        id.extend([&self.suite.name, "/"]);
        let input = if self.entry.name.names().next().is_some() { self.input_under(&[]) } else { Vec::new() };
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
    pub fn input_hash(&self) -> Result<u64> {
        let mut input = self.input();
        input.sort_by_key(|(key, _)| *key);
        let mut json = Vec::from(self.op());
        write_json_map(input.iter().map(|(key, value)| (*key, &**value)), &self.suite.folder, &mut json);
        let mut hasher = blake3::Hasher::new();
        hasher.update(&json);
        for (_, value) in &input {
            if let Value::Path(path) = &**value {
                let content = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
                content.context(|| format!("can't read {}", path.display()))?;
            }
        }
        Ok(u64::from_be_bytes(*hasher.finalize().as_bytes().first_chunk().expect("32 bytes")))
    }

    /// The lines of `expect` or `expect_file`. `{path}` in `expect` is as an engine in `root` gets it.
    pub fn expected(&self, root: &Path) -> Result<Option<Output>> {
        let output = match &self.entry.expect {
            None => return Ok(None),
            Some(Expect::Lines(lines)) => {
                let get = self.placeholders();
                let lines = lines.iter().map(|line| Ok(fill_text(line, root, &get)? + "\n"));
                lines.collect::<Result<String>>().map(|text| Output::Memory(text.into_bytes()))
            }
            Some(Expect::File(name)) => self.expect_path(name).and_then(|path| {
                File::open(&path).and_then(Output::from_file).context(|| format!("can't read {}", path.display()))
            }),
        };
        output.map(Some).map_err(|error| self.locate(error))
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
fn without_repeats(mut input: Input) -> Input {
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
