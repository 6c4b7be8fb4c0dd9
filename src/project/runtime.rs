//! The runtimes that a `javascript` engine can run in.

use serde::Deserialize;

use super::command::Command;
use super::value::Value;
use super::yaml::schema;
use crate::text::near_name;

const BUILT_IN: [(&str, Runtime); 7] = [
    ("node", Runtime::Node),
    ("bun", Runtime::Bun),
    ("deno", Runtime::Deno),
    ("jsc", Runtime::JavaScriptCore),
    ("spidermonkey", Runtime::SpiderMonkey),
    ("chromium", Runtime::Chromium),
    ("firefox", Runtime::Firefox),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Runtime {
    Node,
    Bun,
    Deno,
    JavaScriptCore,
    SpiderMonkey,
    Chromium,
    Firefox,
    /// The command that opens `{url}`.
    OtherBrowser(Command),
}

/// An item of `runtimes`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct NamedRuntime {
    pub name: String,
    pub runtime: Runtime,
}

impl TryFrom<Value> for NamedRuntime {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::Map(fields) => other_browser(fields.into_iter().map(|(key, value)| (key.into(), value))),
            name => built_in(name.scalar_text()?),
        }
    }
}

fn built_in(name: String) -> Result<NamedRuntime, String> {
    if let Some((_, runtime)) = BUILT_IN.into_iter().find(|(known, _)| *known == name) {
        return Ok(NamedRuntime { name, runtime });
    }
    let names = BUILT_IN.map(|(known, _)| known);
    Err(match near_name(&name, names) {
        Some(near) => format!("there is no runtime `{name}`; did you mean `{near}`?"),
        None => format!(
            "there is no runtime `{name}`; choose from {}, or write `{{ name: {name}, browser: \"COMMAND {{url}}\" }}`",
            names.join(", ")
        ),
    })
}

fn other_browser(fields: impl Iterator<Item = (String, Value)>) -> Result<NamedRuntime, String> {
    let mut name = None;
    let mut command = None;
    for (key, value) in fields {
        match key.as_str() {
            "name" => name = Some(value.scalar_text()?),
            "browser" => command = Some(Command::try_from(value)?),
            _ => return Err(format!("a runtime has `name` and `browser`, and no `{key}`")),
        }
    }
    let (Some(name), Some(command)) = (name, command) else {
        return Err("this runtime needs both `name` and `browser`".into());
    };
    if !command.0.iter().any(|word| word.contains("{url}")) {
        return Err("`browser` needs `{url}`, the page that it is to open".into());
    }
    Ok(NamedRuntime { name, runtime: Runtime::OtherBrowser(command) })
}

schema!(NamedRuntime, "Runtime", |generator| schemars::json_schema!({
    "anyOf": [
        { "enum": BUILT_IN.map(|(name, _)| name) },
        {
            "type": "object",
            "properties": { "name": { "type": "string" }, "browser": generator.subschema_for::<Command>() },
            "required": ["name", "browser"],
            "additionalProperties": false
        }
    ]
}));
