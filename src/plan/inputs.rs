//! Finds inputs and placeholders that don't meet. Every engine then gets the same wrong text, and they agree on it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::engine_text::{EngineText, is_slip_for};
use crate::error::{Error, Result};
use crate::project::value::{Fields, Value};
use crate::project::{EngineSet, Project};
use crate::suite::axis::Axis;
use crate::suite::file::KEYS;
use crate::suite::{Entry, Suite};
use crate::text::near_name;

pub fn check_suite(project: &Project, suite: &Suite) -> Result<()> {
    let mut texts: HashMap<(&[Arc<str>], EngineSet), Vec<EngineText>> = HashMap::default();
    let mut calls: HashMap<_, &Entry> = HashMap::default();
    let mut calls_without_op: HashMap<_, &Entry> = HashMap::default();
    let mut idle_defaults: Vec<&str> = suite.defaults.iter().map(|(key, _)| key.as_str()).collect();
    for entry in &suite.entries {
        let engines = texts.entry((entry.op.names(), entry.engines)).or_insert_with(|| texts_of(project, entry));
        let check = EntryCheck { project, suite, entry, engines };
        check.placeholders()?;
        // With `--set`, `expect` has been left out, and an input may have been there for that.
        if !suite.overrides.is_empty() || engines.iter().any(|engine| engine.takes_every_input) {
            idle_defaults.clear();
            continue;
        }
        idle_defaults.retain(|key| !check.is_used(key));
        let own = entry.input.iter().map(|(key, _)| key.as_str());
        require_no_misplaced_key(suite, entry, own.filter(|key| !check.is_used(key)), "input")?;
        check.axes()?;
        check.input_behind_default()?;
        if entry.axes.is_empty()
            && let Some(twin) = calls.insert((entry.op.names(), entry.engines, check.first_call()), entry)
        {
            check.same_call_as(twin)?;
        }
        if !check.op_reaches_an_engine() {
            check.one_op_only(calls_without_op.insert((entry.engines, check.first_call()), entry))?;
        }
    }
    require_no_misplaced_key(suite, &suite.entries[0], idle_defaults.into_iter(), "defaults")
}

/// What each of its engines is told, for each of its ops.
fn texts_of<'a>(project: &'a Project, entry: &Entry) -> Vec<EngineText<'a>> {
    let mut texts = Vec::new();
    for op in entry.op.names() {
        texts.extend(entry.engines.iter().map(|engine| EngineText::new(project.engine(engine), op)));
    }
    texts
}

/// Whether any engine that runs `entry` would be given the input `key`.
pub fn reaches_an_engine(project: &Project, entry: &Entry, key: &str) -> bool {
    entry.op.reads(key) || texts_of(project, entry).iter().any(|text| text.gets(key))
}

/// An `unused` input such as `expect` is a key that was indented too far. They stand under the key `place`.
fn require_no_misplaced_key<'k>(
    suite: &Suite,
    entry: &Entry,
    mut unused: impl Iterator<Item = &'k str>,
    place: &str,
) -> Result<()> {
    let Some(key) = unused.find(|key| KEYS.contains(key)) else { return Ok(()) };
    let error = suite.document.error(entry.span, format!("`{key}` under `{place}` is an input, and reaches no engine"));
    Err(error.help(format!("if it is meant as the key `{key}`, move it out of `{place}`; if not, rename it")))
}

fn unused(key: &str, engines: &[EngineText]) -> Error {
    let calls = || engines.iter().filter_map(|engine| engine.call).map(|(call, _)| call);
    let reason = match calls().count() {
        0 => format!("no command or `stdin` has `{{{key}}}`"),
        count if count == engines.len() => "no `call` uses it".into(),
        _ => format!("no `call` uses it, and no command or `stdin` has `{{{key}}}`"),
    };
    let error = Error::new(format!("the input `{key}` reaches no engine: {reason}"));
    let placeholders = engines.iter().flat_map(|engine| &engine.templates).flat_map(|(template, _)| template.names());
    match near_name(key, placeholders.chain(calls().flat_map(|call| call.names()))) {
        Some(name) => error.help(format!("did you mean `{name}`?")),
        None => error.help("pass it to the programs in parity.yaml, or delete it"),
    }
}

fn columns_of(row: &Fields) -> impl Iterator<Item = &str> {
    row.iter().map(|(column, _)| column.as_str())
}

struct EntryCheck<'a, 'e> {
    project: &'a Project,
    suite: &'a Suite,
    entry: &'a Entry,
    engines: &'e [EngineText<'a>],
}

impl<'a> EntryCheck<'a, '_> {
    fn reaches_an_engine(&self, key: &str) -> bool {
        self.engines.iter().any(|engine| engine.gets(key)) || (self.entry.op.reads(key) && self.op_reaches_an_engine())
    }

    fn op_reaches_an_engine(&self) -> bool {
        self.engines.iter().any(EngineText::gets_op)
    }

    /// For an entry whose op reaches no engine. `twin` is an earlier one that starts with the same call.
    fn one_op_only(&self, twin: Option<&Entry>) -> Result<()> {
        let own = self.entry.op.names();
        let mut ops = own.iter().chain(twin.into_iter().flat_map(|twin| twin.op.names()));
        let Some(other) = ops.find(|op| **op != own[0]) else { return Ok(()) };
        let message = format!("the op reaches no engine, so `{}` and `{other}` make the same call", own[0]);
        let error = self.suite.document.error(self.entry.span, message);
        if self.engines.iter().all(|engine| engine.call.is_some()) {
            return Err(error.help("give `call` an expression for each op"));
        }
        Err(error.help("put `{op}` in the commands, or give a command for each op"))
    }

    fn is_in_expect(&self, key: &str) -> bool {
        self.entry.expectations().any(|template| template.reads(key))
    }

    fn is_used(&self, key: &str) -> bool {
        self.reaches_an_engine(key) || self.is_in_expect(key) || self.entry.name.reads(key) || self.entry.op.reads(key)
    }

    fn placeholders(&self) -> Result<()> {
        if self
            .engines
            .iter()
            .all(|engine| engine.templates.is_empty() && engine.settings.is_empty() && engine.call.is_none())
        {
            return Ok(());
        }
        let Self { suite, entry, .. } = self;
        let written = suite.defaults.iter().chain(&entry.input).chain(&suite.overrides).map(|(key, _)| key.as_str());
        let inputs: IndexSet<&str> = written.chain(entry.axes.iter().flat_map(Axis::keys)).collect();
        for engine in self.engines {
            if let Some((error, span)) = engine.find_slip(&inputs) {
                let subject = format!("engine `{}`, with {}", engine.config.name, suite.document.place(entry.span));
                return Err(self.project.document.locate(span, error.about(subject)));
            }
        }
        Ok(())
    }

    /// The inputs of its first case that its engines are given, by name.
    fn first_call(&self) -> BTreeMap<&'a str, Cow<'a, Value>> {
        let input = self.suite.case(self.entry.first).input();
        input.into_iter().filter(|(key, _)| self.reaches_an_engine(key)).collect()
    }

    /// An input that reaches no engine may be a note, as a table's column may. It may not be all that sets a case
    /// apart from `twin`, which makes the same call.
    fn same_call_as(&self, twin: &Entry) -> Result<()> {
        let only_in = |one: &'a Entry, other: &Entry| {
            one.input.iter().find(|input| !self.reaches_an_engine(&input.0) && !other.input.contains(input))
        };
        let Some((key, _)) = only_in(self.entry, twin).filter(|(key, _)| !self.is_in_expect(key)) else {
            return Ok(());
        };
        let error =
            unused(key, self.engines).about(format!("this case is the same as the one on line {}", twin.span.line));
        Err(self.suite.document.locate(self.entry.span, error))
    }

    /// Nor may it have been meant to take the place of a default.
    fn input_behind_default(&self) -> Result<()> {
        let own = || self.entry.input.iter().map(|(key, _)| key.as_str());
        let defaults = self.suite.defaults.iter().map(|(key, _)| key.as_str());
        let in_force: Vec<&str> =
            defaults.filter(|key| self.reaches_an_engine(key) && !own().any(|own| own == *key)).collect();
        let is_idle = |key: &&str| !self.reaches_an_engine(key) && !self.is_in_expect(key);
        match own().filter(is_idle).find(|key| near_name(key, in_force.iter().copied()).is_some()) {
            Some(key) => Err(self.suite.document.locate(self.entry.span, unused(key, self.engines))),
            None => Ok(()),
        }
    }

    /// An axis that reaches no engine makes the same call many times over.
    fn axes(&self) -> Result<()> {
        let here = |error| self.suite.document.locate(self.entry.span, error);
        for axis in &self.entry.axes {
            let is_numbered = matches!(axis, Axis::Rows { .. }) && self.reaches_an_engine("row");
            let varies_the_call = is_numbered || axis.keys().any(|key| self.reaches_an_engine(key));
            let is_one_value = axis.len() == 1 && axis.keys().any(|key| self.is_used(key));
            if !varies_the_call && !is_one_value {
                let error = unused(axis.keys().next().unwrap_or("row"), self.engines);
                return Err(here(error.about(format!("all of these {} cases would be the same", axis.len()))));
            }
            if let Axis::Rows { rows, .. } = axis {
                // The rows of a JSON table may differ in their keys.
                let is_alike = |one: &Fields, next: &Fields| columns_of(one).eq(columns_of(next));
                for alike in rows.chunk_by(is_alike) {
                    self.misspelt_column(&alike[0]).map_err(here)?;
                }
            }
        }
        Ok(())
    }

    /// A table may have columns that nothing uses, but not one that was meant to take the place of a default.
    fn misspelt_column(&self, row: &Fields) -> Result<()> {
        let defaults = self.suite.defaults.iter().chain(&self.entry.input).map(|(key, _)| key.as_str());
        for key in defaults.filter(|key| !columns_of(row).any(|column| column == *key)) {
            if let Some(column) = columns_of(row).find(|column| !self.is_used(column) && is_slip_for(column, key)) {
                let error =
                    Error::new(format!("the column `{column}` reaches no engine, so its rows get the default `{key}`"));
                return Err(error.help(format!("did you mean `{key}`? If not, give the column another name")));
            }
        }
        Ok(())
    }
}
