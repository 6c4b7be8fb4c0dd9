//! A small project that passes at once.

use std::path::Path;

use super::language::{Language, Starter};
use super::schema::Kind;
use super::{Draft, write_all};
use crate::error::Result;
use crate::project::CONFIG_FILE;

const SUITE_FILE: &str = "suites/savings.yaml";

/// Writes a project with an engine in each of `languages`, and gives the names of the files.
pub fn write(root: &Path, languages: &[Language]) -> Result<Vec<String>> {
    let starters: Vec<Starter> = languages.iter().map(|language| language.starter()).collect();
    let mut drafts = vec![
        Draft::new(CONFIG_FILE, config(&starters)),
        Draft::new(SUITE_FILE, Kind::Suite.comment(SUITE_FILE) + include_str!("templates/savings.yaml")),
    ];
    for Starter { name, files, .. } in &starters {
        drafts.extend(files.iter().map(|(file, text)| Draft::new(format!("adapters/{name}/{file}"), *text)));
    }
    drafts.extend([Kind::Parity, Kind::Suite].map(|kind| Draft::new(kind.file(), kind.schema())));

    write_all(root, &drafts, "to start in a folder of its own, run `parity init -C FOLDER`")?;
    Ok(drafts.into_iter().map(|draft| draft.name).collect())
}

fn config(starters: &[Starter]) -> String {
    let mut text = Kind::Parity.comment(CONFIG_FILE);
    text += "\n# The engine that the others are ports of. Goldens are recorded from it.\n";
    text += &format!("reference: {}\n\nengines:\n", starters[0].name);
    for Starter { name, tool, settings, .. } in starters {
        text += &format!("  {name}:\n");
        text.extend(settings.iter().map(|line| format!("    {line}\n")));
        text += &format!("    version: {tool} --version\n");
    }
    text
}
