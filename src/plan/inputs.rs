//! Finds inputs and placeholders that don't meet. Every engine then gets the same wrong text, and they agree on it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::error::{Error, Result};
use crate::project::document::Span;
use crate::project::engine_config::EngineConfig;
use crate::project::template::{Template, is_word};
use crate::project::value::Value;
use crate::project::words::with_variables;
use crate::project::{EngineSet, Project};
use crate::suite::axis::Axis;
use crate::suite::{Entry, Expect, Suite};
use crate::text::near_name;

/// Words in braces that start with one of these are a statement, as in awk's `{print x}`, and not a name.
const STATEMENTS: [&str; 18] = [
    "break", "continue", "delete", "die", "echo", "exit", "getline", "new", "next", "p", "print", "printf", "puts",
    "raise", "return", "say", "throw", "yield",
];

/// What one engine is told of a case of one op.
struct EngineText<'a> {
    config: &'a EngineConfig,
    /// It is sent whole requests, or its commands can't be read here.
    takes_every_input: bool,
    templates: Vec<(Template, Span)>,
    /// The values of its `env`, in which only `{out}` and `{sources}` are filled in.
    settings: Vec<(Template, Span)>,
}

impl<'a> EngineText<'a> {
    fn new(config: &'a EngineConfig, op: &str) -> Self {
        let mut text = Self { config, takes_every_input: true, templates: Vec::new(), settings: Vec::new() };
        for value in config.env.values() {
            let template = value.as_deref().and_then(|setting| with_variables(setting).ok());
            text.settings.extend(template.map(|template| (template, value.span)));
        }
        let Some(program) = config.program().filter(|program| program.command.get(op).is_some()) else { return text };
        let mut words: Vec<(&String, Span)> = Vec::new();
        for command in std::iter::once(&program.command).chain(&program.trace) {
            words.extend(command.get(op).into_iter().flat_map(|words| &words.0).map(|word| (word, command.span)));
        }
        if let Some(outputs) = &program.outputs {
            words.extend(outputs.get(op).into_iter().flat_map(|globs| &globs.0).map(|glob| (glob, outputs.span)));
        }
        words.extend(program.prints_to.iter().map(|path| (&path.value, path.span)));
        let parsed: Result<Vec<_>> = words.into_iter().map(|(word, span)| Ok((with_variables(word)?, span))).collect();
        if let Ok(templates) = parsed {
            text.takes_every_input = false;
            text.templates = templates;
        }
        if let Some(stdin) = &program.stdin {
            text.templates.extend(stdin.get(op).map(|template| (template.clone(), stdin.span)));
        }
        text
    }

    fn gets(&self, input: &str) -> bool {
        self.takes_every_input
            || self.templates.iter().flat_map(|(template, _)| template.names()).any(|name| name == input)
    }

    fn is_built_in(&self, name: &str) -> bool {
        match name {
            "tmp" => true,
            "out" => self.config.build.is_some(),
            "sources" => self.config.sources.is_some(),
            _ => false,
        }
    }

    /// The first of its placeholders that wouldn't get what the user meant from a case with `inputs`.
    fn find_slip(&self, inputs: &IndexSet<&str>) -> Option<(Error, Span)> {
        let in_settings =
            self.settings.iter().find_map(|(template, span)| Some((self.slip_in_setting(template, inputs)?, *span)));
        in_settings.or_else(|| {
            self.templates.iter().find_map(|(template, span)| Some((self.slip_in(template, inputs)?, *span)))
        })
    }

    fn slip_in_setting(&self, template: &Template, inputs: &IndexSet<&str>) -> Option<Error> {
        let is_of_a_case = |name: &&str| match *name {
            "tmp" | "op" | "row" => true,
            name => inputs.contains(name) && !self.is_built_in(name),
        };
        let name = template.names().find(is_of_a_case)?;
        let error = Error::new(format!("`{{{name}}}` would stay as it is: `env` is the same for every case"));
        Some(
            error.help(format!(
                "start the command with `env NAME={{{name}}}`, or write `{{{{{name}}}}}` for plain braces"
            )),
        )
    }

    fn slip_in(&self, template: &Template, inputs: &IndexSet<&str>) -> Option<Error> {
        if let Some(name) = template.names().find(|name| self.is_built_in(name) && inputs.contains(name)) {
            let error = Error::new(format!("`{{{name}}}` is parity's own placeholder, so it hides the input `{name}`"));
            return Some(error.help("give the input another name"));
        }
        let never_given = || inputs.iter().copied().filter(|input| !self.gets(input));
        if let Some(name) = template.doubled_names().find(|name| never_given().any(|input| input == *name)) {
            let error =
                Error::new(format!("doubled braces are plain text, so the program never gets the input `{name}`"));
            return Some(error.help(format!("write `{{{name}}}`")));
        }
        for name in template.loose_names().filter(|name| !inputs.contains(name)) {
            let error = || Error::new(format!("the placeholder `{{{name}}}` has no input of that name"));
            let plain = || format!("write `{{{{{name}}}}}` for plain braces");
            if let Some(input) = never_given().find(|input| is_slip_for(name.trim(), input)) {
                return Some(error().help(format!("did you mean `{{{input}}}`? If not, {}", plain())));
            }
            if reads_as_a_name(name) {
                return Some(error().help(format!("give the case an input `{name}`, or {}", plain())));
            }
        }
        None
    }
}

/// Several plain words, such as `first name`.
fn reads_as_a_name(text: &str) -> bool {
    let mut words = text.split(' ');
    let starts_a_name = words.next().is_some_and(|first| is_word(first) && !STATEMENTS.contains(&first));
    starts_a_name && words.all(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// Stricter than a suggestion needs to be, since it makes an error.
fn is_slip_for(written: &str, meant: &str) -> bool {
    let length = written.chars().count().min(meant.chars().count());
    let slips_allowed = if length < 4 { 0 } else { 1 + length / 10 };
    strsim::damerau_levenshtein(&written.to_lowercase(), &meant.to_lowercase()) <= slips_allowed
}

pub fn check_suite(project: &Project, suite: &Suite) -> Result<()> {
    let mut texts: HashMap<(&str, EngineSet), Vec<EngineText>> = HashMap::default();
    let mut calls: HashMap<_, &Entry> = HashMap::default();
    for entry in &suite.entries {
        let read = || entry.engines.iter().map(|engine| EngineText::new(project.engine(engine), &entry.op)).collect();
        let engines = texts.entry((&entry.op, entry.engines)).or_insert_with(read);
        let check = EntryCheck { project, suite, entry, engines };
        check.placeholders()?;
        // With `--set`, `expect` has been left out, and an input may have been there for that.
        if !suite.overrides.is_empty() || engines.iter().any(|engine| engine.takes_every_input) {
            continue;
        }
        check.axes()?;
        check.input_behind_default()?;
        if entry.axes.is_empty()
            && let Some(twin) = calls.insert((&entry.op, entry.engines, check.given_inputs()), entry)
        {
            check.same_call_as(twin)?;
        }
    }
    Ok(())
}

/// Whether any engine that runs `entry` would be given the input `key`.
pub fn reaches_an_engine(project: &Project, entry: &Entry, key: &str) -> bool {
    entry.engines.iter().any(|engine| EngineText::new(project.engine(engine), &entry.op).gets(key))
}

fn unused(key: &str, engines: &[EngineText]) -> Error {
    let error = Error::new(format!("the input `{key}` reaches no engine: no command or `stdin` has `{{{key}}}`"));
    let placeholders = engines.iter().flat_map(|engine| &engine.templates).flat_map(|(template, _)| template.names());
    match near_name(key, placeholders) {
        Some(name) => error.help(format!("did you mean `{name}`?")),
        None => error.help("pass it to the programs in parity.yaml, or delete it"),
    }
}

struct EntryCheck<'a, 'e> {
    project: &'a Project,
    suite: &'a Suite,
    entry: &'a Entry,
    engines: &'e [EngineText<'a>],
}

impl<'a> EntryCheck<'a, '_> {
    fn reaches_an_engine(&self, key: &str) -> bool {
        self.engines.iter().any(|engine| engine.gets(key))
    }

    fn is_in_expect(&self, key: &str) -> bool {
        let templates = match &self.entry.expect {
            Some(Expect::Lines(lines)) => &lines[..],
            Some(Expect::File(name)) => std::slice::from_ref(name),
            None => &[],
        };
        templates.iter().flat_map(Template::names).any(|name| name == key)
    }

    fn is_used(&self, key: &str) -> bool {
        self.reaches_an_engine(key) || self.is_in_expect(key) || self.entry.name.names().any(|name| name == key)
    }

    fn placeholders(&self) -> Result<()> {
        if self.engines.iter().all(|engine| engine.templates.is_empty() && engine.settings.is_empty()) {
            return Ok(());
        }
        let Self { suite, entry, .. } = self;
        let written = suite.defaults.iter().chain(&entry.input).chain(&suite.overrides).map(|(key, _)| key.as_str());
        let inputs: IndexSet<&str> = written.chain(entry.axes.iter().flat_map(Axis::keys)).collect();
        for engine in self.engines {
            if let Some((error, span)) = engine.find_slip(&inputs) {
                let subject =
                    format!("engine `{}`, with {}:{}", engine.config.name, suite.document.name, entry.span.line);
                return Err(self.project.document.locate(span, error.about(subject)));
            }
        }
        Ok(())
    }

    /// The inputs of a case with no axis that its engines are given, by name.
    fn given_inputs(&self) -> BTreeMap<&'a str, &'a Value> {
        let written = self.suite.defaults.iter().chain(&self.entry.input);
        written.filter(|(key, _)| self.reaches_an_engine(key)).map(|(key, value)| (key.as_str(), value)).collect()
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
            let is_numbered = matches!(axis, Axis::Rows(_)) && self.reaches_an_engine("row");
            let varies_the_call = is_numbered || axis.keys().any(|key| self.reaches_an_engine(key));
            let is_one_value = axis.len() == 1 && axis.keys().any(|key| self.is_used(key));
            if !varies_the_call && !is_one_value {
                let error = unused(axis.keys().next().unwrap_or("row"), self.engines);
                return Err(here(error.about(format!("all of these {} cases would be the same", axis.len()))));
            }
            if let Axis::Rows(_) = axis {
                self.misspelt_column(axis).map_err(here)?;
            }
        }
        Ok(())
    }

    /// A table may have columns that nothing uses, but not one that was meant to take the place of a default.
    fn misspelt_column(&self, table: &Axis) -> Result<()> {
        let defaults = self.suite.defaults.iter().chain(&self.entry.input).map(|(key, _)| key.as_str());
        for key in defaults.filter(|key| !table.keys().any(|column| column == *key)) {
            if let Some(column) = table.keys().find(|column| !self.is_used(column) && is_slip_for(column, key)) {
                let error =
                    Error::new(format!("the column `{column}` reaches no engine, and every row gets one `{key}`"));
                return Err(error.help(format!("did you mean `{key}`? If not, give the column another name")));
            }
        }
        Ok(())
    }
}
