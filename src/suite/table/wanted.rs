//! The columns that a table must have, going by the placeholders that are filled in from it.

use std::collections::BTreeSet;

use crate::project::Project;
use crate::project::by_op::ByOp;
use crate::project::engine_config::ProgramConfig;
use crate::project::template::Template;
use crate::project::value::{Fields, reads_input};
use crate::project::words::with_variables;
use crate::suite::file::Table;
use crate::suite::model::{Entry, Suite};
use crate::suite::op::Op;

const BUILT_IN: [&str; 5] = ["op", "row", "tmp", "out", "sources"];

pub struct WantedColumns {
    /// The placeholders' names.
    names: BTreeSet<String>,
    /// The inputs that the cases have without the table.
    given: Vec<String>,
}

impl WantedColumns {
    /// `other_axes` has the inputs that `files` and `matrix` give.
    pub fn new(project: &Project, suite: &Suite, entry: &Entry, other_axes: &[&str]) -> Self {
        let mut templates: Vec<Template> = entry.expectations().chain([&entry.name]).cloned().collect();
        for program in entry.engines.iter().filter_map(|engine| project.engine(engine).program()) {
            templates.extend(templates_of(program, &entry.op));
        }
        let of_templates = templates.iter().flat_map(Template::names).filter(|name| !BUILT_IN.contains(name));
        let names = of_templates.chain(entry.op.template().into_iter().flat_map(Template::names));
        let written = suite.defaults.iter().chain(&entry.input).map(|(key, _)| key.as_str());
        Self {
            names: names.map(Into::into).collect(),
            given: written.chain(other_axes.iter().copied()).map(Into::into).collect(),
        }
    }

    /// Adds the columns that `where` and `strings` name.
    pub fn and_those_of(mut self, table: &Table) -> Self {
        self.names.extend(table.only.iter().flat_map(|only| &only.0).map(|(key, _)| key.to_string()));
        self.names.extend(table.strings.iter().cloned());
        self
    }

    /// Whether a column with this heading is wanted, however it is spelt.
    pub fn has(&self, heading: &str) -> bool {
        let heading = folded(heading);
        self.names.iter().any(|name| reads_input(&folded(name), &heading))
    }

    /// Renames a column such as `Name` to `name`, where `{name}` would otherwise have no input.
    pub fn respell(&self, rows: &mut [Fields]) {
        for name in &self.names {
            let columns = || rows.iter().flatten().map(|(column, _)| column.as_str());
            if self.given.iter().map(String::as_str).chain(columns()).any(|key| reads_input(name, key)) {
                continue;
            }
            let columns: BTreeSet<&str> = columns().collect();
            let first_key = name.split('.').next().unwrap_or(name);
            let found =
                [name.as_str(), first_key].into_iter().find_map(|key| Some((self.respelt(key, &columns)?, key)));
            let Some((old, new)) = found else { continue };
            for (column, _) in rows.iter_mut().flatten().filter(|(column, _)| *column == old) {
                *column = new.into();
            }
        }
    }

    /// The one column that is `key` in another spelling, unless a placeholder wants it as it is.
    fn respelt(&self, key: &str, columns: &BTreeSet<&str>) -> Option<String> {
        let alike: Vec<&str> = columns.iter().copied().filter(|column| folded(column) == folded(key)).collect();
        let [only] = alike[..] else { return None };
        (!self.names.iter().any(|name| reads_input(name, only))).then(|| only.into())
    }
}

/// Letter case doesn't count, nor whether words are joined by a space, `-` or `_`.
fn folded(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

fn templates_of(program: &ProgramConfig, op: &Op) -> Vec<Template> {
    let commands = settings_for(&program.command, op).into_iter().flat_map(|command| &command.0);
    let outputs = program.outputs.iter().flat_map(|outputs| settings_for(outputs, op)).flat_map(|globs| &globs.0);
    let stdin = program.stdin.iter().flat_map(|stdin| settings_for(stdin, op));
    let prints_to = program.prints_to.iter().map(|path| &path.value);
    commands
        .chain(outputs)
        .chain(prints_to)
        .filter_map(|word| with_variables(word).ok())
        .chain(stdin.cloned())
        .collect()
}

fn settings_for<'a, T>(setting: &'a ByOp<T>, op: &Op) -> Vec<&'a T> {
    match op {
        Op::Fixed(name) => Vec::from_iter(setting.get(name)),
        Op::ByCase { .. } => setting.settings(),
    }
}
