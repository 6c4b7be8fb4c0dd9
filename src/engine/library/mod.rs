//! A `javascript` or `python` engine: a `serve` engine whose program is parity's own loader.

mod installed;
mod loader;
mod start;

use std::sync::{Arc, OnceLock};

use super::command_env::CommandEnv;
use super::interface::{Engine, Pace, Session};
use super::serve::{Serve, Server};
use super::spec::EngineSpec;
use crate::error::{Error, Result};
use crate::project::document::{Document, Span};
use crate::project::engine_config::LibraryConfig;
use crate::suite::Case;
use crate::text::near_name;
use loader::{CHECK_OP, LoadReport};
use start::LibraryStart;

pub struct Library {
    name: String,
    document: Document,
    config: LibraryConfig,
    serve: Arc<Serve>,
    /// For each call, the names in it that only an input could give.
    needs: OnceLock<Result<Vec<Vec<String>>>>,
}

impl Library {
    pub fn new(spec: &EngineSpec, config: &LibraryConfig, env: CommandEnv) -> Result<Self> {
        let target = LibraryStart { spec, config, env: &env }.target()?;
        Ok(Self {
            name: spec.config.name.clone(),
            document: spec.project.document.clone(),
            config: config.clone(),
            serve: Arc::new(Serve::started_by(target, env, spec.config.timeout, Server::Users)),
            needs: OnceLock::new(),
        })
    }

    /// Starts the first copy, and asks it whether the library has loaded.
    fn load(&self) -> Result<Vec<Vec<String>>> {
        let not_loaded = |why: Error| {
            let source = &self.config.source;
            self.locate(source.span, why.about(format!("can't load `{}`", source.0[0])))
        };
        let answer = self.serve.ask_ahead(CHECK_OP).map_err(|fault| {
            not_loaded(Error::new(format!("its runtime {}\n{}", fault.cause, fault.stderr.as_deref().unwrap_or(""))))
        })?;
        // The library's timers may have printed too.
        let report = answer.lines().rev().find_map(|line| serde_json::from_str(line).ok());
        match report.ok_or_else(|| not_loaded(Error::new("it has taken over the loader's output")))? {
            LoadReport::Loaded { needs } => Ok(needs),
            LoadReport::BadCall(problem) => Err(self.locate(self.config.call.span, problem.into())),
            LoadReport::BadLibrary(problem) => Err(not_loaded(problem.into())),
        }
    }

    fn check_case(&self, case: Case, needs: &[Vec<String>]) -> Result<()> {
        let call = &self.config.call;
        call.require("call", case.op())?;
        let needed = &needs[call.ops().iter().position(|op| *op == case.op()).unwrap_or(0)];
        let input = case.input();
        let keys = || input.iter().map(|(key, _)| *key);
        let Some(name) = needed.iter().find(|name| !keys().any(|key| key == *name)) else { return Ok(()) };
        let error = Error::new(format!("`call` uses `{name}`, which is neither an input nor an export of the library"));
        Err(match near_name(name, keys()) {
            Some(key) => error.help(format!("did you mean the input `{key}`?")),
            None => error.help("correct the name, or give the input a value under `defaults`"),
        })
    }

    fn locate(&self, span: Span, error: Error) -> Error {
        self.document.locate(span, error.about(format!("engine `{}`", self.name)))
    }
}

impl Engine for Library {
    fn check(&self, cases: &mut dyn Iterator<Item = Case>) -> Result<()> {
        for case in cases {
            let needs = self.needs.get_or_init(|| self.load()).as_ref().map_err(Error::clone)?;
            self.check_case(case, needs).map_err(|error| {
                let place = case.place();
                self.locate(self.config.call.span, error.about(format!("case {} ({place})", case.id())))
            })?;
        }
        Ok(())
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        self.serve.clone().session()
    }

    fn pace(&self) -> Pace {
        self.serve.pace()
    }
}
