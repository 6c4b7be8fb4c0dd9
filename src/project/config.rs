//! What `parity.yaml` may say. The doc comments here are also the JSON Schema's descriptions.

use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::by_op::ByOp;
use super::call::CallExpression;
use super::command::{Command, Steps};
use super::document::At;
use super::rules::Compare;
use super::runtime::NamedRuntime;
use super::template::Template;
use super::value::Value;
use super::yaml::{Node, Texts, present, schema};

/// The engines of a parity project.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "parity.yaml")]
pub struct ConfigFile {
    /// The engine that the others are ports of. Goldens are recorded from it.
    #[serde(default, deserialize_with = "present")]
    pub reference: Option<At<String>>,
    /// Each engine, by name.
    #[schemars(extend("minProperties" = 1))]
    pub engines: IndexMap<String, At<WrittenEngine>>,
    /// Differences that are excused for now. `case` is a whole id, `SUITE/NAME`.
    #[serde(default)]
    pub known_failures: Vec<KnownFailure>,
    /// How lines are normalised, in every suite.
    #[serde(default)]
    pub compare: Compare,
}

/// An engine has exactly one of `linked`, `serve`, `exec`, `batch`, `javascript` and `python`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Engine", extend("oneOf" = one_kind()))]
#[schemars(extend("dependencies" = { "batch": ["stdin"], "javascript": ["call"], "python": ["call"] }))]
pub struct WrittenEngine {
    /// The command that builds and starts the Rust program which links this engine.
    #[serde(default, deserialize_with = "present")]
    pub linked: Option<At<Command>>,
    /// A long-lived program that speaks the protocol.
    #[serde(default, deserialize_with = "present")]
    pub serve: Option<At<Command>>,
    /// An unchanged program, run once per case. Its stdout is the case's lines.
    #[serde(default, deserialize_with = "present")]
    pub exec: Option<At<ByOp<Command>>>,
    /// An unchanged filter: one line in and one line out per case.
    #[serde(default, deserialize_with = "present")]
    pub batch: Option<At<ByOp<Command>>>,
    /// An unchanged library: an ES module, a CommonJS module, a classic script or a package's name.
    #[serde(default, deserialize_with = "present")]
    pub javascript: Option<At<String>>,
    /// An unchanged library: a file, or a module's name.
    #[serde(default, deserialize_with = "present")]
    pub python: Option<At<String>>,
    /// The expression that answers a case from the library's exports and the case's inputs.
    #[serde(default, deserialize_with = "present")]
    pub call: Option<At<ByOp<CallExpression>>>,
    /// Where a `javascript` library runs. Each makes an engine called `NAME@RUNTIME`.
    #[serde(default, deserialize_with = "present")]
    pub runtimes: Option<At<Vec<At<NamedRuntime>>>>,
    /// The text that an `exec` or `batch` engine reads for a case.
    #[serde(default, deserialize_with = "present")]
    pub stdin: Option<At<ByOp<Template>>>,
    /// The file that an `exec` engine reads for a case, as with `< FILE`.
    #[serde(default, deserialize_with = "present")]
    pub stdin_file: Option<At<ByOp<Template>>>,
    /// The command that an `exec` engine runs for a trace.
    #[serde(default, deserialize_with = "present")]
    pub trace: Option<At<ByOp<Command>>>,
    /// Files that an `exec` engine writes. Each is compared with the other engines' file of that name.
    #[serde(default, deserialize_with = "present")]
    pub outputs: Option<At<ByOp<Texts>>>,
    /// A file that an `exec` engine writes, and that stands in for its stdout.
    #[serde(default, deserialize_with = "present")]
    pub prints_to: Option<At<String>>,
    /// A step per line or per item. It is cached if it writes to `{out}` and has `sources`.
    #[serde(default, deserialize_with = "present")]
    pub build: Option<At<Steps>>,
    /// The files that `{sources}` stands for. A change to one starts a new build.
    #[serde(default, deserialize_with = "present")]
    pub sources: Option<At<Texts>>,
    /// All other files that the build reads. Without it, a change to any file that git doesn't ignore starts a build.
    #[serde(default, deserialize_with = "present")]
    pub depends: Option<At<Texts>>,
    /// A command that prints the toolchain's version, for the build cache and the goldens.
    #[serde(default, deserialize_with = "present")]
    pub version: Option<At<Command>>,
    /// The folder that the engine is built and run in.
    #[serde(default, deserialize_with = "present")]
    pub cwd: Option<At<String>>,
    /// Environment variables for its build and its runs. `null` unsets one.
    #[serde(default)]
    pub env: IndexMap<String, At<Value>>,
    /// How long one case may take. The default is 30s.
    #[serde(default, deserialize_with = "present")]
    pub timeout: Option<Timeout>,
}

/// For the schema: each key that gives an engine its kind, with a value.
fn one_kind() -> [schemars::Schema; 6] {
    ["linked", "serve", "exec", "batch", "javascript", "python"]
        .map(|key| schemars::json_schema!({ "required": [key], "properties": { key: { "not": { "type": "null" } } } }))
}

/// Excuses some engines' differences on some cases.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownFailure {
    /// A case or a glob, or a list of them.
    pub case: Names,
    /// The engine that is behind, or a list of them. `expect` stands for the case's `expect`.
    pub engine: Names,
    /// Why, for the summary.
    pub reason: Option<String>,
    /// Also excuses a crash, an error or a timeout.
    #[serde(default)]
    pub error: bool,
}

/// One name or a list of them, each with its place.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "At<Node<Vec<At<Value>>, IgnoredAny>>")]
pub struct Names(pub Vec<At<String>>);

impl TryFrom<At<Node<Vec<At<Value>>, IgnoredAny>>> for Names {
    type Error = String;

    fn try_from(written: At<Node<Vec<At<Value>>, IgnoredAny>>) -> std::result::Result<Self, String> {
        let items = match written.value {
            Node::Scalar(value) => vec![At { value, span: written.span }],
            Node::List(items) if items.is_empty() => return Err("the list is empty".into()),
            Node::List(items) => items,
            Node::Map(_) => return Err("expected a name or a list of names, not a map".into()),
        };
        let name = |item: At<Value>| Ok(At { value: item.scalar_text()?, span: item.span });
        items.into_iter().map(name).collect::<std::result::Result<_, _>>().map(Self)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Timeout(pub Duration);

impl TryFrom<String> for Timeout {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        match seconds.or_else(|| humantime::parse_duration(&text).ok()) {
            Some(time) if !time.is_zero() => Ok(Self(time.min(YEAR))),
            _ => Err(format!("`{text}` is no timeout; write `500ms`, `30s` or `2m`")),
        }
    }
}

schema!(Names, "Names", |_| schemars::json_schema!({
    "type": ["string", "number", "array"],
    "items": { "type": ["string", "number"] },
    "minItems": 1
}));
schema!(Timeout, "Timeout", |_| schemars::json_schema!({ "type": ["string", "number"], "examples": ["30s"] }));
