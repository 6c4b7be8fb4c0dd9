//! Adds a case to a suite's file, and leaves every other byte of it as it is.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::paste::NewCase;
use super::shape::fields_in;
use crate::error::{ErrorContext, Result};
use crate::project::document::{Document, Span};
use crate::project::lock::{Access, Lock};
use crate::project::{Project, yaml};
use crate::replace::Replacement;
use crate::suite::file::SuiteFile;
use crate::suite::load::{self, SuitePath};
use crate::suite::{Entry, Suite};

/// Gives the line on which the new case stands.
pub fn save(project: &Project, found: &SuitePath, case: &NewCase) -> Result<u32> {
    let _turn = Lock::new(&project.state, "fuzz").acquire(Access::Exclusive, "is saving a case")?;
    // The file is read again, since it may have been edited during the search.
    let name = project.name_of(&found.path);
    let mut text = fs::read_to_string(&found.path).context(|| format!("can't read {name}"))?;
    let old = load::parse(project, found, Document::new(&name, &text))?;
    let list = yaml::parse::<SuiteFile>(&old.document)?.cases.span;

    let byte_order_mark = text.len() - old.document.text.len();
    let cannot_add = || {
        let error = old.document.error(list, "the case can't be added without changing what the suite says");
        error.help("the file is unchanged; paste the case in yourself")
    };
    let insertion = insertion(&old.document.text, list.start as usize, case).ok_or_else(cannot_add)?;
    text.insert_str(byte_order_mark + insertion.at, &insertion.text);
    let new = load::parse(project, found, Document::new(&name, &text)).map_err(|_| cannot_add())?;
    let line = line_of(case, &old, &new).ok_or_else(cannot_add)?;
    replace(&found.path, &text).context(|| format!("can't write {name}"))?;
    Ok(line)
}

/// Text to put in before byte `at`.
struct Insertion {
    at: usize,
    text: String,
}

/// How to add `case` to the list that starts at byte `start`.
fn insertion(text: &str, start: usize, case: &NewCase) -> Option<Insertion> {
    if let Some(inside) = text[start..].strip_prefix('[') {
        // The case goes first, since only a parser could tell which bracket closes the list.
        let gap = &inside[..inside.len() - inside.trim_start().len()];
        let space = if gap.is_empty() { " " } else { gap };
        return Some(Insertion { at: start + 1 + gap.len(), text: format!("{},{space}", case.flow()) });
    }
    let mut at = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let depth_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_item = |line: &str| line.split_whitespace().next() == Some("-");
    // How far the list's dashes are indented, and where its last item ends.
    let mut list_depth = None;
    let mut end = at;
    for line in text[at..].split_inclusive('\n') {
        at += line.len();
        let depth = depth_of(line);
        let content = line.trim();
        if content.is_empty() {
            continue;
        }
        if list_depth.is_none() && is_item(line) {
            list_depth = Some(depth);
        }
        let Some(list_depth) = list_depth else { continue };
        if depth > list_depth || (depth == list_depth && is_item(line)) {
            end = at;
        } else if !content.starts_with('#') {
            break;
        }
    }
    let lead = if text[..end].ends_with('\n') { "" } else { "\n" };
    let mut addition = format!("{lead}{}", case.block(&" ".repeat(list_depth?)));
    if text.contains("\r\n") {
        addition = addition.replace('\n', "\r\n");
    }
    Some(Insertion { at: end, text: addition })
}

/// The line of `case` in `new`, if that is `old` with just this case more.
fn line_of(case: &NewCase, old: &Suite, new: &Suite) -> Option<u32> {
    let named: Vec<_> = new.cases().filter(|other| other.name_in(&other.id()) == case.name).collect();
    let [added] = named[..] else { return None };
    let meaning = |entry: &Entry| format!("{:?}", Entry { span: Span::default(), first: 0, ..entry.clone() });
    let others = new.entries.iter().filter(|entry| !std::ptr::eq(*entry, added.entry));
    let is_right = new.len() == old.len() + 1
        && case.is_sent_as(&fields_in(added))
        && others.map(meaning).eq(old.entries.iter().map(meaning));
    is_right.then_some(added.entry.span.line)
}

/// Replaces the file, or the one that it links to, in one step.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut file = Replacement::start(path)?;
    file.out.write_all(text.as_bytes())?;
    file.sync()?;
    file.commit()
}
