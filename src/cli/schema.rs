use std::io::Write;

use clap::Args;

use crate::error::{Exit, Result};
use crate::report::screen;
use crate::scaffold::schema::SchemaKind;

/// Print a JSON Schema, with which editors complete and check the YAML
#[derive(Args)]
#[command(after_help = "Example:\n  parity schema suite > suite.schema.json")]
pub struct SchemaArgs {
    file: SchemaKind,
}

impl SchemaArgs {
    pub fn execute(self) -> Result<Exit> {
        screen::raw().write_all(self.file.schema().as_bytes())?;
        Ok(Exit::Holds)
    }
}
