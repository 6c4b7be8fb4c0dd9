//! What one engine is told of a case, and the placeholders in that which miss their input.

use indexmap::IndexSet;

use crate::error::{Error, Result};
use crate::project::call::CallExpression;
use crate::project::document::Span;
use crate::project::engine_config::EngineConfig;
use crate::project::template::{Template, is_word};
use crate::project::value::reads_input;
use crate::project::words::with_variables;

/// Words in braces that start with one of these are a statement, as in awk's `{print x}`, and not a name.
const STATEMENTS: [&str; 18] = [
    "break", "continue", "delete", "die", "echo", "exit", "getline", "new", "next", "p", "print", "printf", "puts",
    "raise", "return", "say", "throw", "yield",
];

/// What one engine is told of a case of one op.
pub struct EngineText<'a> {
    pub config: &'a EngineConfig,
    /// It is sent whole requests, or its commands can't be read here.
    pub takes_every_input: bool,
    pub templates: Vec<(Template, Span)>,
    /// The values of its `env`, in which only `{out}` and `{sources}` are filled in.
    pub settings: Vec<(Template, Span)>,
    /// A library's expression.
    pub call: Option<(&'a CallExpression, Span)>,
}

impl<'a> EngineText<'a> {
    pub fn new(config: &'a EngineConfig, op: &str) -> Self {
        let mut text =
            Self { config, takes_every_input: true, templates: Vec::new(), settings: Vec::new(), call: None };
        for value in config.env.values() {
            let template = value.as_deref().and_then(|setting| with_variables(setting).ok());
            text.settings.extend(template.map(|template| (template, value.span)));
        }
        if let Some(library) = config.library()
            && let Some(call) = library.call.get(op)
        {
            text.takes_every_input = call.reads_every_input();
            text.call = Some((call, library.call.span));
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

    pub fn gets(&self, input: &str) -> bool {
        if let (Some(library), Some((call, _))) = (self.config.library(), self.call) {
            return library.reads(call, input);
        }
        self.takes_every_input || self.templates.iter().any(|(template, _)| template.reads(input))
    }

    /// Whether another op would make another call.
    pub fn gets_op(&self) -> bool {
        if let Some(library) = self.config.library() {
            return !library.call.ops().is_empty();
        }
        let has_settings_by_op = self.config.program().is_some_and(|program| {
            !program.command.ops().is_empty()
                || program.stdin.as_ref().is_some_and(|stdin| !stdin.ops().is_empty())
                || program.outputs.as_ref().is_some_and(|outputs| !outputs.ops().is_empty())
        });
        has_settings_by_op || self.gets("op")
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
    pub fn find_slip(&self, inputs: &IndexSet<&str>) -> Option<(Error, Span)> {
        if let Some((call, span)) = self.call
            && let Some(name) = inputs.iter().find(|name| call.misses(name))
        {
            let error = Error::new(format!("`{name}` is parity's own name in `call`, so it hides the input `{name}`"));
            return Some((error.help(format!("write `input[\"{name}\"]`, or give the input another name")), span));
        }
        let in_settings =
            self.settings.iter().find_map(|(template, span)| Some((self.slip_in_setting(template, inputs)?, *span)));
        in_settings.or_else(|| {
            self.templates.iter().find_map(|(template, span)| Some((self.slip_in(template, inputs)?, *span)))
        })
    }

    fn slip_in_setting(&self, template: &Template, inputs: &IndexSet<&str>) -> Option<Error> {
        let is_of_a_case = |name: &&str| match *name {
            "tmp" | "op" | "row" => true,
            name => has_input(inputs, name) && !self.is_built_in(name),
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
        for name in template.loose_names().filter(|name| !has_input(inputs, name)) {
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

fn has_input(inputs: &IndexSet<&str>, name: &str) -> bool {
    inputs.contains(name) || (name.contains('.') && inputs.iter().any(|key| reads_input(name, key)))
}

/// Several plain words, such as `first name`.
fn reads_as_a_name(text: &str) -> bool {
    let mut words = text.split(' ');
    let starts_a_name = words.next().is_some_and(|first| is_word(first) && !STATEMENTS.contains(&first));
    starts_a_name && words.all(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// Stricter than a suggestion needs to be, since it makes an error.
pub fn is_slip_for(written: &str, meant: &str) -> bool {
    let length = written.chars().count().min(meant.chars().count());
    let slips_allowed = if length < 4 { 0 } else { 1 + length / 10 };
    strsim::damerau_levenshtein(&written.to_lowercase(), &meant.to_lowercase()) <= slips_allowed
}
