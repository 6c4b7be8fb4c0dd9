use std::io::Write;

use clap::Args;
use indexmap::IndexSet;

use super::invocation::Invocation;
use crate::error::{Error, Exit, Result};
use crate::report::next_step::{self, NextStep};
use crate::report::screen;
use crate::scaffold::init;
use crate::scaffold::language::Language;

/// Write a small project that passes at once
#[derive(Args)]
#[command(after_help = "It overwrites nothing, and adds one line to .gitignore.

Any other language needs no starter. Name its command in parity.yaml, then run `parity new SUITE`:
  engines:
    perl: { exec: \"perl engine.pl {seed}\" }

Examples:
  parity init
  parity init swift node       Swift is the reference
  parity init -C parity        In a folder of its own")]
pub struct InitArgs {
    /// An engine is written in each; the first is the reference [default: those installed]
    #[arg(value_name = "LANGUAGE", value_delimiter = ',', ignore_case = true)]
    languages: Vec<Language>,
    /// The same, with commas between
    #[arg(long, value_name = "LANGUAGE", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    lang: Vec<Language>,
}

impl InitArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let asked = Vec::from_iter(self.languages.into_iter().chain(self.lang).collect::<IndexSet<_>>());
        let languages = if asked.is_empty() { Language::installed() } else { asked.clone() };
        if languages.is_empty() {
            return Err(Error::new("found none of Node, Python, Rust and Swift")
                .help("install one, or name the languages, as in")
                .parity_command("init node python"));
        }
        let mut out = screen::styled();
        for name in init::write(&invocation.folder(), &languages)? {
            writeln!(out, "wrote {name}")?;
        }
        for missing in asked.into_iter().filter(|language| !language.is_installed()).map(Language::starter) {
            writeln!(out, "{} is not installed here: install it, or add `--without {}`", missing.tool, missing.name)?;
        }
        next_step::write(&mut out, "", &[NextStep::run("to try it, run", invocation.flags().command("run", &[]))])?;
        out.flush()?;
        Ok(Exit::Holds)
    }
}
