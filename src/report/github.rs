//! On GitHub Actions: an annotation at each failed case's line, and a step summary.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::failure::{self, Flags};
use super::{screen, summary};
use crate::error::{Error, Result};
use crate::judge::outcome::Outcome;
use crate::notice;
use crate::run::Report;
use crate::run::summary::{Header, Summary};
use crate::text::printable;

/// GitHub shows no more errors than this for a step.
const ANNOTATIONS: usize = 10;

pub struct Github {
    flags: Flags,
    /// The project's folder, from the root of the repository.
    folder: PathBuf,
    first: Vec<Outcome>,
}

impl Github {
    /// `None` anywhere but on GitHub Actions.
    pub fn detect(project: Option<&Path>, flags: Flags) -> Option<Self> {
        let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|path| Path::new(&path).canonicalize().ok());
        let folder = project
            .zip(workspace)
            .and_then(|(project, workspace)| Some(project.strip_prefix(workspace).ok()?.to_owned()));
        (std::env::var_os("GITHUB_ACTIONS")? == "true").then(|| Self {
            flags,
            folder: folder.unwrap_or_default(),
            first: Vec::new(),
        })
    }

    fn markdown(&self, summary: &Summary) -> String {
        let (word, rest) = summary::verdict(summary);
        let mut text = format!("### {word} {rest}\n\n");
        for (at, row) in summary::table(summary).iter().enumerate() {
            text += &format!("| {} |\n", row.iter().map(|cell| literal(cell)).collect::<Vec<_>>().join(" | "));
            if at == 0 {
                text += &format!("| --- |{}\n", " ---: |".repeat(row.len() - 1));
            }
        }
        text.push('\n');
        let problems = summary.faults.iter().map(failure::error_line).chain(summary::orphans_line(summary));
        text.extend(summary::notes(summary).into_iter().chain(problems).map(|note| format!("- {}\n", literal(&note))));
        let cases =
            self.first.iter().map(|outcome| fenced(&failure::plain_case(outcome, &summary.header, &self.flags)));
        text + &cases.collect::<String>()
    }

    fn annotation(&self, outcome: &Outcome, header: &Header) -> String {
        let file = printable(self.folder.join(&header.suite_of(outcome).file).as_os_str().as_encoded_bytes());
        let details = failure::plain_case(outcome, header, &self.flags);
        let details = details.split_once('\n').map_or("", |(_title, details)| details.trim());
        format!(
            "::error file={},line={},title={}::{}",
            property(&file),
            outcome.line,
            property(&printable(&outcome.id)),
            data(details)
        )
    }
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// `text` as Markdown that shows just that text.
fn literal(text: &str) -> String {
    text.chars().map(|c| if "\\`*_[]<>|&!#~$@".contains(c) { format!("&#{};", c as u32) } else { c.into() }).collect()
}

fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n{fence}text\n{}\n{fence}\n", text.trim_end())
}

fn publish(commands: impl Iterator<Item = String>, markdown: &str) -> Result<()> {
    let mut out = screen::raw();
    commands.into_iter().try_for_each(|command| writeln!(out, "{command}"))?;
    out.flush()?;
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let file = File::options().create(true).append(true).open(path);
    // The summary is a courtesy, and the choice of reports never changes the verdict.
    if let Err(error) = file.and_then(|mut file| file.write_all(markdown.as_bytes())) {
        notice::say(&format!("can't write the step summary: {error}"));
    }
    Ok(())
}

impl Report for Github {
    fn case(&mut self, outcome: &Outcome) -> Result<()> {
        self.first.extend((outcome.status.fails() && self.first.len() < ANNOTATIONS).then(|| outcome.clone()));
        Ok(())
    }

    fn finish(&mut self, summary: &Summary) -> Result<()> {
        let problems = summary.faults.iter().map(failure::error_line).chain(summary::orphans_line(summary));
        let cases = self.first.iter().map(|outcome| self.annotation(outcome, &summary.header));
        publish(
            problems.map(|problem| format!("::error title=parity::{}", data(&problem))).chain(cases),
            &self.markdown(summary),
        )
    }

    fn abort(&mut self, error: &Error) -> Result<()> {
        let text = error.to_string();
        publish(
            [format!("::error title=parity::{}", data(&text))].into_iter(),
            &format!("### No verdict\n{}", fenced(&text)),
        )
    }
}
