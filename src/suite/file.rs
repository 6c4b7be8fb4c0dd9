//! What a suite's file may say. The doc comments here are also the JSON Schema's descriptions.

use schemars::{JsonSchema, json_schema};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fuzz::FuzzBlock;
use super::range::WrittenRange;
use crate::project::command::Steps;
use crate::project::config::{KnownFailure, Timeout};
use crate::project::document::At;
use crate::project::rules::Compare;
use crate::project::template::Template;
use crate::project::value::Value;
use crate::project::yaml::{Node, Pairs, Texts, present, schema};

/// Cases that every engine must answer alike.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "A parity suite")]
pub struct SuiteFile {
    /// What the engines are asked to do. It may hold placeholders. The default is the suite's name.
    #[serde(default, deserialize_with = "present")]
    pub op: Option<At<String>>,
    /// The engines that run it. The default is all of them.
    #[serde(default, deserialize_with = "present")]
    pub engines: Option<At<Vec<At<String>>>>,
    /// True requires a golden; false never writes one.
    #[serde(default, deserialize_with = "present")]
    pub golden: Option<bool>,
    /// Runs the suite only when a filter names it.
    #[serde(default)]
    pub manual: bool,
    /// Steps that run before its cases, in the project's folder. They may write the files of `rows` and `files`.
    #[serde(default, deserialize_with = "present")]
    pub setup: Option<At<Steps>>,
    /// How long one case may take, in place of each engine's own limit.
    #[serde(default, deserialize_with = "present")]
    pub timeout: Option<Timeout>,
    /// Lets a case print nothing but blank lines.
    #[serde(default)]
    pub allow_empty: bool,
    /// The code that an `exec` engine must end with, or a map from engine to code.
    #[serde(default, deserialize_with = "present")]
    pub exit: Option<At<WrittenExit>>,
    /// Every engine must refuse each case. A text is a pattern for the message.
    #[serde(default, deserialize_with = "present")]
    pub refused: Option<At<WrittenRefusal>>,
    /// Inputs that every case has unless it says otherwise.
    #[serde(default)]
    pub defaults: Pairs<Value>,
    /// Each is one case, or many with `matrix`, `rows` or `files`.
    pub cases: At<Vec<CaseFile>>,
    /// Differences that are excused for now. `case` is a name in this suite.
    #[serde(default)]
    pub known_failures: Vec<KnownFailure>,
    /// How lines are normalised in this suite.
    #[serde(default)]
    pub compare: Compare,
    /// Each input's domain for `parity fuzz`, where the one inferred from the cases won't do.
    #[serde(default)]
    pub fuzz: FuzzBlock,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Case")]
pub struct CaseFile {
    /// Unique in the suite. It may hold `{input}` placeholders.
    pub name: At<Template>,
    /// What the engines get, as written.
    #[serde(default)]
    pub input: Pairs<Value>,
    /// The whole output, as one more source.
    #[serde(default, deserialize_with = "present")]
    pub expect: Option<Texts>,
    /// A file that holds the whole output, relative to this one.
    #[serde(default, deserialize_with = "present")]
    pub expect_file: Option<Template>,
    /// A case for every combination of these lists and ranges.
    #[serde(default, deserialize_with = "present")]
    pub matrix: Option<Pairs<At<Dimension>>>,
    /// A case per row of a .csv, .tsv, .jsonl or .json file, numbered by `{row}`.
    #[serde(default, deserialize_with = "present")]
    pub rows: Option<Box<At<Rows>>>,
    /// A case per file that this glob matches, with the inputs `path` and `stem`.
    #[serde(default, deserialize_with = "present")]
    pub files: Option<At<Texts>>,
    /// What the engines are asked to do. It may hold placeholders.
    #[serde(default, deserialize_with = "present")]
    pub op: Option<At<String>>,
    /// The engines that run it.
    #[serde(default, deserialize_with = "present")]
    pub engines: Option<At<Vec<At<String>>>>,
    /// How long it may take.
    #[serde(default, deserialize_with = "present")]
    pub timeout: Option<Timeout>,
    /// Lets it print nothing but blank lines.
    pub allow_empty: Option<bool>,
    /// The code that an `exec` engine must end with, or a map from engine to code.
    #[serde(default, deserialize_with = "present")]
    pub exit: Option<Box<At<WrittenExit>>>,
    /// Every engine must refuse it. A text is a pattern for the message.
    #[serde(default, deserialize_with = "present")]
    pub refused: Option<Box<At<WrittenRefusal>>>,
}

/// The keys of a suite and of a case.
pub const KEYS: [&str; 21] = [
    "allow_empty",
    "cases",
    "compare",
    "defaults",
    "engines",
    "exit",
    "expect",
    "expect_file",
    "files",
    "fuzz",
    "golden",
    "input",
    "known_failures",
    "manual",
    "matrix",
    "name",
    "op",
    "refused",
    "rows",
    "setup",
    "timeout",
];

pub type WrittenExit = Node<IgnoredAny, Pairs<At<Value>>>;

#[derive(Deserialize)]
#[serde(transparent)]
pub struct WrittenRefusal(pub Value);

pub type Dimension = Node<Vec<Value>, WrittenRange>;

pub type Rows = Node<IgnoredAny, Table>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// Relative to the suite's file.
    pub file: String,
    /// The key that holds a JSON file's rows. Dots lead into nested keys, and `[*]` into every item of a list.
    pub at: Option<String>,
    /// Keeps only the rows that have these values. A list allows any of its values.
    #[serde(default, rename = "where", deserialize_with = "present")]
    pub only: Option<Pairs<Value>>,
    /// The columns' names, for a file that has no header.
    pub columns: Option<Vec<String>>,
    /// Lines that start with this are passed over.
    pub comment: Option<String>,
    /// The character between cells.
    pub delimiter: Option<char>,
    /// Set it to false for a table in which `"` is a character like any other.
    pub quotes: Option<bool>,
    /// Columns that are always text.
    #[serde(default)]
    pub strings: Vec<String>,
}

schema!(Pairs<At<Dimension>>, "Matrix", |generator| json_schema!({
    "type": "object",
    "additionalProperties": { "anyOf": [{ "type": "array", "minItems": 1 }, generator.subschema_for::<WrittenRange>()] }
}));
schema!(WrittenExit, "Exit", |_| {
    let code = json_schema!({ "type": ["integer", "string"], "minimum": 0, "maximum": 255, "pattern": "^[0-9]+$" });
    json_schema!({ "anyOf": [code, { "type": "object", "additionalProperties": code }] })
});
schema!(WrittenRefusal, "Refusal", |_| json_schema!({ "type": ["boolean", "string", "number"] }));
schema!(Rows, "Rows", |generator| json_schema!({
    "anyOf": [{ "type": "string" }, generator.subschema_for::<Table>()]
}));
