//! JSON Schemas of the YAML files, generated from the types that read them.

use std::path::Path;

use clap::ValueEnum;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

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
        let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(widen_types));
        let generator = settings.with_transform(RecursiveTransform(drop_number_format)).into_generator();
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

/// Formats such as `uint64` are no part of JSON Schema, and a strict validator refuses them.
fn drop_number_format(schema: &mut Schema) {
    schema.remove("format");
}

/// An editor gives `7`, `true` and an empty value types of their own, where parity reads them as the key requires.
fn widen_types(schema: &mut Schema) {
    let mut types = match schema.get("type") {
        Some(Value::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let has = |keyword: &str| schema.get(keyword).is_some();
    let is_restricted = ["enum", "const", "pattern"].into_iter().any(has);
    let needs_content = ["required", "oneOf", "minItems", "minProperties"].into_iter().any(has);
    for own in types.clone() {
        let others: &[&str] = match own.as_str() {
            Some("string") if !is_restricted => &["number", "boolean", "null"],
            Some("object" | "array") if !needs_content => &["null"],
            _ => &[],
        };
        for &other in others {
            if !types.contains(&other.into()) {
                types.push(other.into());
            }
        }
    }
    if types.len() > 1 {
        schema.insert("type".into(), types.into());
    }
}
