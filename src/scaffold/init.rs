//! A small project that passes at once.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::language::{Language, Starter};
use super::new_file::{NewFile, write_all};
use super::schema::SchemaKind;
use crate::error::{ErrorContext, Result};
use crate::project::CONFIG_FILE;
use crate::project::state::STATE_FOLDER;

const SUITE_FILE: &str = "suites/savings.yaml";
const IGNORE_FILE: &str = ".gitignore";

/// Writes a project with an engine in each of `languages`, and gives the names of the files that it touched.
pub fn write(root: &Path, languages: &[Language]) -> Result<Vec<String>> {
    let starters: Vec<Starter> = languages.iter().map(|language| language.starter()).collect();
    let mut new_files = vec![
        NewFile::new(CONFIG_FILE, config(&starters)),
        NewFile::new(SUITE_FILE, SchemaKind::Suite.comment(SUITE_FILE) + include_str!("templates/savings.yaml")),
    ];
    for Starter { name, files, .. } in &starters {
        new_files.extend(files.iter().map(|(file, text)| NewFile::new(format!("adapters/{name}/{file}"), *text)));
    }
    new_files.extend([SchemaKind::Parity, SchemaKind::Suite].map(|kind| NewFile::new(kind.file(), kind.schema())));

    let ignore_file = root.join(IGNORE_FILE);
    let ignored = match fs::read(&ignore_file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.context(|| format!("can't read {}", ignore_file.display()))?,
    };
    write_all(root, &new_files, "to start in a folder of its own, run `parity init -C FOLDER`")?;
    let mut names: Vec<String> = new_files.into_iter().map(|new_file| new_file.name).collect();
    if let Some(line) = line_to_ignore(&String::from_utf8_lossy(&ignored)) {
        let file = File::options().create(true).append(true).open(&ignore_file);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .context(|| format!("can't write {}", ignore_file.display()))?;
        names.push(IGNORE_FILE.into());
    }
    Ok(names)
}

fn config(starters: &[Starter]) -> String {
    let mut text = SchemaKind::Parity.comment(CONFIG_FILE);
    text += "\n# The engine that the others are ports of. Goldens are recorded from it.\n";
    text += &format!("reference: {}\n\nengines:\n", starters[0].name);
    for Starter { name, tool, settings, .. } in starters {
        text += &format!("  {name}:\n");
        for line in *settings {
            text += &format!("    {line}\n");
        }
        text += &format!("    version: {tool} --version\n");
    }
    text
}

/// What to append to a `.gitignore` that reads `ignored`, in its own line ends.
fn line_to_ignore(ignored: &str) -> Option<String> {
    if ignored.lines().any(|line| line.trim_end().trim_matches('/') == STATE_FOLDER) {
        return None;
    }
    let end = if ignored.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if ignored.is_empty() || ignored.ends_with('\n') { "" } else { end };
    Some(format!("{start}{STATE_FOLDER}/{end}"))
}
