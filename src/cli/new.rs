use std::io::Write;

use clap::Args;

use super::invocation::Invocation;
use crate::error::{Exit, Result};
use crate::report::next_step::{self, NextStep};
use crate::report::screen;
use crate::scaffold::new::{self, NewSuite};
use crate::text::printable;

/// Write a suite that is checked against a golden
#[derive(Args)]
#[command(after_help = "Examples:
  parity new curved-kicks
  parity new kicks/curved --like kicks/wide-left")]
pub struct NewArgs {
    /// Its path under suites/, without the ending
    suite: String,
    /// Start from the op and input of this case, or of this suite's first
    #[arg(long, value_name = "FILTER")]
    like: Option<String>,
}

impl NewArgs {
    pub fn execute(self, invocation: &Invocation) -> Result<Exit> {
        let NewSuite { suite, file, model } = new::write(&invocation.project()?, &self.suite, self.like.as_deref())?;
        let borrowed = model.map(|id| format!(", with the op and input of {id}")).unwrap_or_default();
        let mut out = screen::styled();
        screen::wrapped(&mut out, "wrote ", "  ", &printable(file + &borrowed))?;
        let command = invocation.flags().command("bless", &[&suite]);
        next_step::write(&mut out, "", &[NextStep::run("put your cases in it, then run", command)])?;
        out.flush()?;
        Ok(Exit::Holds)
    }
}
