//! The codes that `exec` engines must end with.

use std::sync::Arc;

use super::file::WrittenExit;
use crate::error::Result;
use crate::project::document::{At, Document};
use crate::project::value::Value;
use crate::project::yaml::Node;
use crate::project::{EngineSet, Project};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExitCodes {
    All(u8),
    /// By the engine's name. The others end with 0.
    ByEngine(Arc<[(String, u8)]>),
}

impl ExitCodes {
    pub const SUCCESS: Self = Self::All(0);

    /// `engines` run the cases that it is written for.
    pub fn read(project: &Project, document: &Document, written: &At<WrittenExit>, engines: EngineSet) -> Result<Self> {
        let code = |value: &Value, span| {
            let code = value.scalar_text().ok().and_then(|text| text.parse().ok());
            code.ok_or_else(|| document.error(span, "an exit code is a number from 0 to 255"))
        };
        let pairs = match &written.value {
            Node::Scalar(value) => return code(value, written.span).map(Self::All),
            Node::Map(pairs) if !pairs.0.is_empty() => pairs,
            _ => return Err(document.error(written.span, "`exit` takes a code, or a map from engine to code")),
        };
        let mut codes = Vec::new();
        for (name, value) in &pairs.0 {
            let engine = project.engine_named(name).map_err(|error| document.locate(value.span, error))?;
            if !project.engine(engine).is_exec() {
                return Err(document.error(value.span, format!("`exit` is for `exec` engines, and `{name}` is none")));
            }
            if !engines.contains(engine) {
                let message = format!("`exit` names `{name}`, which runs no case that it applies to");
                return Err(document.error(value.span, message));
            }
            codes.push((name.to_string(), code(value, value.span)?));
        }
        Ok(Self::ByEngine(codes.into()))
    }

    pub fn of(&self, engine: &str) -> i32 {
        match self {
            Self::All(code) => (*code).into(),
            Self::ByEngine(codes) => {
                codes.iter().find(|(name, _)| name == engine).map_or(0, |(_, code)| (*code).into())
            }
        }
    }

    /// As the value of `exit` in a case that runs on the engines called `engines`.
    pub fn yaml(&self, engines: &[String]) -> String {
        match self {
            Self::All(code) => code.to_string(),
            Self::ByEngine(codes) => {
                let own = codes.iter().filter(|(name, _)| engines.contains(name));
                let pairs: Vec<String> = own.map(|(name, code)| format!("\"{name}\": {code}")).collect();
                if pairs.is_empty() { "0".into() } else { format!("{{ {} }}", pairs.join(", ")) }
            }
        }
    }
}
