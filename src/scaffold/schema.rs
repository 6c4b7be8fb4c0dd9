//! JSON Schemas of the YAML files, generated from the types that read them.

use std::path::Path;

use clap::ValueEnum;
use schemars::generate::SchemaSettings;

use crate::project::config::ConfigFile;
use crate::suite::file::SuiteFile;

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaKind {
    /// parity.yaml
    #[value(alias = "config")]
    Parity,
    /// A file under suites/
    Suite,
}

impl SchemaKind {
    pub fn schema(self) -> String {
        // Draft 7 is the one that every YAML language server reads.
        let generator = SchemaSettings::draft07().into_generator();
        let schema = match self {
            Self::Parity => generator.into_root_schema_for::<ConfigFile>(),
            Self::Suite => generator.into_root_schema_for::<SuiteFile>(),
        };
        serde_json::to_string_pretty(&schema).expect("plain data") + "\n"
    }

    /// Where `init` puts it.
    pub(super) fn file(self) -> &'static str {
        match self {
            Self::Parity => "schemas/parity.schema.json",
            Self::Suite => "schemas/suite.schema.json",
        }
    }

    /// The comment that leads an editor to it from the file `name`.
    pub(super) fn comment(self, name: &str) -> String {
        let up = "../".repeat(Path::new(name).components().count() - 1);
        format!("# yaml-language-server: $schema={up}{}\n", self.file())
    }
}
