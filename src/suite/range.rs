//! A range in a `matrix`, as it is written. The doc comments here are also the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::project::template::Template;

/// Numbers or dates. Both ends are included.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Range")]
pub struct WrittenRange {
    #[schemars(with = "Template")]
    pub from: String,
    #[schemars(with = "Template")]
    pub to: String,
    /// The default is 1. For dates it is in days.
    pub step: Option<String>,
}
