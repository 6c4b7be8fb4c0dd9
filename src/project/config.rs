//! What `parity.yaml` may say. The doc comments here are also the JSON Schema's descriptions.

use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::command::{ByOp, Command, Steps};
use super::document::{At, Document};
use super::rules::Compare;
use super::template::Template;
use super::value::Value;
use super::yaml::{Texts, schema};
use crate::error::Result;
use crate::limits;

/// The engines of a parity project.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "parity.yaml")]
pub struct Config {
    /// The engine that the others are ports of. Goldens are recorded from it.
    pub reference: Option<At<String>>,
    /// Each engine, by name.
    pub engines: IndexMap<String, At<EngineConfig>>,
    /// Differences that are excused for now. `case` is a whole id, `SUITE/NAME`.
    #[serde(default)]
    pub known_failures: Vec<KnownFailure>,
    /// How lines are normalised, in every suite.
    #[serde(default)]
    pub compare: Compare,
}

/// An engine has exactly one of `linked`, `serve`, `exec` and `batch`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Engine")]
pub struct EngineConfig {
    /// The command that builds and starts the Rust program which links this engine.
    pub linked: Option<At<Command>>,
    /// A long-lived program that speaks the protocol.
    pub serve: Option<At<Command>>,
    /// An unchanged program, run once a case. Its stdout is the case's lines.
    pub exec: Option<At<ByOp<Command>>>,
    /// An unchanged filter: one line in and one line out a case.
    pub batch: Option<At<ByOp<Command>>>,
    /// What an `exec` or `batch` engine reads for a case.
    pub stdin: Option<At<ByOp<Template>>>,
    /// The command that an `exec` engine runs for a trace.
    pub trace: Option<At<ByOp<Command>>>,
    /// Files that an `exec` engine writes, to be compared after its stdout.
    pub outputs: Option<At<Texts>>,
    /// A command a line. It is cached if it writes to `{out}` and has `sources`.
    pub build: Option<At<Steps>>,
    /// The files that `{sources}` stands for. A change to one starts a new build.
    pub sources: Option<At<Texts>>,
    /// Other files whose change starts a new build.
    pub depends: Option<At<Texts>>,
    /// A command that prints the toolchain's version, for the build cache and the goldens.
    pub version: Option<At<Command>>,
    /// The folder that the engine is built and run in.
    pub cwd: Option<At<String>>,
    /// Environment variables for its build and its runs.
    #[serde(default)]
    #[schemars(with = "IndexMap<String, Value>")]
    pub env: IndexMap<String, At<String>>,
    /// How long one case may take. The default is 30s.
    pub timeout: Option<Timeout>,
}

impl EngineConfig {
    /// Whether two linked engines are built and started in the same way, and so are in one program.
    pub fn is_linked_like(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|engine| {
            let env: Vec<_> = engine.env.iter().map(|(name, value)| (name, &value.value)).collect();
            (engine.linked.as_ref().map(|command| &command.0), engine.cwd.as_deref(), env)
        });
        one == other
    }

    /// The commands that answer cases, unless it is linked.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        let by_op = self.exec.iter().chain(&self.batch).flat_map(|commands| match &commands.value {
            ByOp::All(command) => vec![command],
            ByOp::Each(ops) => ops.iter().map(|(_, command)| command).collect(),
        });
        self.serve.iter().map(|serve| &serve.value).chain(by_op)
    }
}

/// Excuses one engine's difference on some cases.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownFailure {
    /// A case, or a glob.
    pub case: At<String>,
    /// The engine that is behind.
    pub engine: At<String>,
    /// Why, for the summary.
    pub reason: Option<String>,
    /// Also excuses a crash, an error or a timeout.
    #[serde(default)]
    pub error: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Timeout(pub Duration);

impl TryFrom<String> for Timeout {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let time = seconds.or_else(|| humantime::parse_duration(&text).ok()).filter(|time| !time.is_zero());
        time.map(|time| Self(time.min(YEAR))).ok_or(format!("`{text}` is no timeout; write `500ms`, `30s` or `2m`"))
    }
}

schema!(Timeout, "Timeout", |_| schemars::json_schema!({ "type": ["string", "number"], "examples": ["30s"] }));

impl Config {
    pub(super) fn check(&self, document: &Document) -> Result<()> {
        if self.engines.is_empty() || self.engines.len() > limits::ENGINES {
            return Err(document.error_at(0, format!("`engines` must name 1 to {} engines", limits::ENGINES)));
        }
        // Their builds would share one folder, at least on macOS, and both would run the same program.
        let mut by_folded_name = HashMap::new();
        for (name, engine) in &self.engines {
            if let Some(other) = by_folded_name.insert(name.to_lowercase(), name) {
                let message = format!("the engines `{other}` and `{name}` differ only by letter case");
                return Err(document.error(engine.span, message).help("rename one of them"));
            }
            check_engine(name, engine, document)?;
        }
        Ok(())
    }
}

fn check_engine(name: &str, engine: &At<EngineConfig>, document: &Document) -> Result<()> {
    let refuse = |span, why: &str| Err(document.error(span, format!("engine `{name}` {why}")));
    let is_plain = |c: char| c.is_alphanumeric() || "_-+.@#".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        return refuse(engine.span, "needs a name of letters, digits and `_-+.@#`");
    }
    if matches!(name, "golden" | "expect") {
        return refuse(engine.span, "has the name of another kind of source; choose another");
    }
    let (exec, batch) = (engine.exec.is_some(), engine.batch.is_some());
    if [engine.linked.is_some(), engine.serve.is_some(), exec, batch].iter().filter(|&&has| has).count() != 1 {
        return refuse(engine.span, "needs exactly one of `linked`, `serve`, `exec` and `batch`");
    }
    if let Some((key, value)) = engine.env.iter().find(|(key, _)| key.is_empty() || key.contains(['=', '\0'])) {
        return refuse(value.span, &format!("has `{key}` in `env`, which is no variable's name"));
    }
    match &engine.value {
        EngineConfig { stdin: Some(stdin), .. } if !exec && !batch => {
            refuse(stdin.span, "has `stdin`, which is for `exec` and `batch`")
        }
        EngineConfig { batch: Some(batch), stdin: None, .. } => {
            refuse(batch.span, "has `batch`, so it needs `stdin`: the line that it reads for a case")
        }
        EngineConfig { trace: Some(trace), .. } if !exec => refuse(trace.span, "has `trace`, which is for `exec`"),
        EngineConfig { outputs: Some(outputs), .. } if !exec => {
            refuse(outputs.span, "has `outputs`, which is for `exec`")
        }
        _ => Ok(()),
    }
}
