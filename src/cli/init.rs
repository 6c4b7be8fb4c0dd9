use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use indexmap::IndexSet;

use super::invocation::Invocation;
use crate::error::{Exit, Result};
use crate::report::next_step::{self, NextStep};
use crate::report::screen;
use crate::scaffold::choice::{self, EngineChoices};
use crate::scaffold::init::{self, StarterSuite};
use crate::scaffold::language::Language;
use crate::text::printable;

/// Write a project for the library here, or a small one that passes at once
#[derive(Args)]
#[command(after_help = "It overwrites nothing, and adds one line to .gitignore.

Beside a Package.swift, or a Kotlin, JavaScript or Python library, it attaches that code.

Any other language needs no starter. Name its command in parity.yaml, then run `parity new SUITE`:
  engines:
    perl: { exec: \"perl engine.pl {seed}\" }

Examples:
  parity init
  parity init swift node       Swift is the reference
  parity init --library a.js   Attach this library
  parity init -C parity        In a folder of its own")]
pub struct InitArgs {
    /// An engine is written in each; the first is the reference [default: your libraries', or else those installed]
    #[arg(value_name = "LANGUAGE", value_delimiter = ',', ignore_case = true)]
    languages: Vec<Language>,
    /// The same, with commas between
    #[arg(long, value_name = "LANGUAGE", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    lang: Vec<Language>,
    /// Attach this Package.swift, folder of Kotlin, JavaScript file or Python file, and look for no other
    #[arg(long, value_name = "FILE")]
    library: Vec<PathBuf>,
}

impl InitArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let asked = Vec::from_iter(self.languages.into_iter().chain(self.lang).collect::<IndexSet<_>>());
        let root = invocation.folder();
        let EngineChoices { engines, unclear } = choice::choose(&root, &asked, &self.library)?;
        let project = init::write(&root, &engines)?;
        let mut out = screen::styled();
        for name in &project.files {
            writeln!(out, "wrote {name}")?;
        }
        if !unclear.is_empty() {
            let files = printable(unclear.join(", "));
            writeln!(out, "attached none of {files}: any could be your library, which `--library FILE` names")?;
        }
        for engine in engines.iter().filter(|engine| !engine.language().is_installed()) {
            writeln!(
                out,
                "{} is not installed here: install it, or add `--without {}`",
                engine.language().starter().tool,
                engine.name()
            )?;
        }
        for edit in &project.to_edit {
            writeln!(out, "to do: {}", printable(edit))?;
        }
        let flags = invocation.flags();
        let next = match project.suite {
            StarterSuite::Savings => NextStep::run("to try it, run", flags.command("run", &[])),
            StarterSuite::First => NextStep::run("after those edits, run", flags.command("bless", &["first"])),
        };
        next_step::write(&mut out, "", &[next])?;
        out.flush()?;
        Ok(Exit::Holds)
    }
}
