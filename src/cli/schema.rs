use std::io::Write;

use clap::{Args, ValueEnum};
use schemars::generate::SchemaSettings;

use crate::error::{Exit, Result};
use crate::project::config::Config;
use crate::report::screen;
use crate::suite::file::SuiteFile;

/// Print a JSON Schema, with which editors complete and check the YAML
#[derive(Args)]
#[command(after_help = "Example:\n  parity schema suite > suite.schema.json")]
pub struct Schema {
    file: Kind,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    /// parity.yaml
    #[value(alias = "config")]
    Parity,
    /// A file under suites/
    Suite,
}

impl Kind {
    pub fn schema(self) -> String {
        // Draft 7 is the one that every YAML language server reads.
        let generator = SchemaSettings::draft07().into_generator();
        let schema = match self {
            Self::Parity => generator.into_root_schema_for::<Config>(),
            Self::Suite => generator.into_root_schema_for::<SuiteFile>(),
        };
        serde_json::to_string_pretty(&schema).expect("plain data") + "\n"
    }
}

impl Schema {
    pub fn execute(self) -> Result<Exit> {
        screen::raw().write_all(self.file.schema().as_bytes())?;
        Ok(Exit::Holds)
    }
}
