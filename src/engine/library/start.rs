//! How each runtime is started on a library.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::installed::{self, RuntimeProgram};
use super::loader::{self, JAVASCRIPT_MAIN, LoaderCall, LoaderSettings, PYTHON_MAIN};
use crate::engine::browser::{Browser, BrowserCommand, Site};
use crate::engine::command_env::CommandEnv;
use crate::engine::serve::ServeTarget;
use crate::engine::spec::EngineSpec;
use crate::error::{Error, Result};
use crate::platform::paths::{RealPath, with_slashes};
use crate::project::by_op::ByOp;
use crate::project::engine_config::{LibraryConfig, LibraryLanguage};
use crate::project::runtime::Runtime;
use crate::project::words::Words;

const DENO_OPTIONS: [&str; 4] = ["run", "--allow-all", "--no-lock", "--quiet"];

pub struct LibraryStart<'a> {
    pub spec: &'a EngineSpec<'a>,
    pub config: &'a LibraryConfig,
    pub env: &'a CommandEnv,
}

impl LibraryStart<'_> {
    pub fn target(&self) -> Result<ServeTarget> {
        let LibraryLanguage::JavaScript(runtime) = &self.config.language.value else { return self.python() };
        match runtime {
            Runtime::Node => self.program(&installed::NODE, &[], "in-node.mjs"),
            Runtime::Bun => self.program(&installed::BUN, &["--no-install"], "in-node.mjs"),
            Runtime::Deno => self.program(&installed::DENO, &DENO_OPTIONS, "in-node.mjs"),
            Runtime::JavaScriptCore => self.program(&installed::JAVASCRIPT_CORE, &["-m"], "in-shell.mjs"),
            Runtime::SpiderMonkey => self.program(&installed::SPIDERMONKEY, &["-m"], "in-shell.mjs"),
            Runtime::Chromium => self.browser(BrowserCommand::Chromium { program: self.find(&installed::CHROMIUM)? }),
            Runtime::Firefox => self.browser(BrowserCommand::Firefox { program: self.find(&installed::FIREFOX)? }),
            Runtime::OtherBrowser(command) => {
                let command = Words::new(command).and_then(|words| self.other_browser(words));
                self.browser(command.map_err(|error| self.spec.locate(self.config.language.span, error))?)
            }
        }
    }

    fn find(&self, program: &RuntimeProgram) -> Result<String> {
        let found = program.find(self.env, &self.spec.config.name);
        found.map_err(|error| self.spec.locate(self.config.language.span, error))
    }

    fn settings(&self) -> Result<LoaderSettings<'_>> {
        let LibraryConfig { source, call, .. } = self.config;
        let words = Words::new(source).and_then(|words| self.env.fill(&words));
        let calls = match &call.value {
            ByOp::All(call) => vec![LoaderCall { op: None, text: &call.text }],
            ByOp::Each(ops) => ops.iter().map(|(op, call)| LoaderCall { op: Some(op), text: &call.text }).collect(),
        };
        Ok(LoaderSettings {
            library: slashed(words.map_err(|error| self.spec.locate(source.span, error))?.join(" ")),
            folder: slashed(&self.env.folder),
            calls,
            place: self.spec.project.document.place(call.span),
        })
    }

    fn python(&self) -> Result<ServeTarget> {
        let program = self.find(&installed::PYTHON)?;
        let main = loader::install(self.spec.project, &loader::python(), PYTHON_MAIN)?;
        Ok(ServeTarget::Program(vec![program, main.to_string_lossy().into(), self.settings()?.json()]))
    }

    fn program(&self, program: &RuntimeProgram, options: &[&str], starter: &str) -> Result<ServeTarget> {
        let mut arguments = vec![self.find(program)?];
        arguments.extend(options.iter().map(|option| option.to_string()));
        let files = loader::javascript(starter, &self.settings()?);
        arguments.push(loader::install(self.spec.project, &files, JAVASCRIPT_MAIN)?.to_string_lossy().into());
        Ok(ServeTarget::Program(arguments))
    }

    fn other_browser(&self, words: Words) -> Result<BrowserCommand> {
        let command = BrowserCommand::Other(words);
        self.env.find(&command.arguments(self.env, "{url}", Path::new("{tmp}"))?[0])?;
        Ok(command)
    }

    fn browser(&self, command: BrowserCommand) -> Result<ServeTarget> {
        let mut settings = self.settings()?;
        let file = self.env.folder.join(&settings.library).clean();
        if file.is_file() {
            self.in_site(&file.real_path()?)?;
            settings.library = self.in_site(&file)?;
        }
        settings.folder = self.in_site(&self.env.folder)?;
        let site =
            Site { root: self.spec.project.root.clone(), loader: loader::javascript("in-browser.mjs", &settings) };
        Ok(ServeTarget::Browser(Browser { command, site: Arc::new(site) }))
    }

    /// `path` as a page knows it.
    fn in_site(&self, path: &Path) -> Result<String> {
        let inside = path.strip_prefix(&self.spec.project.root).map_err(|_| {
            let error = Error::new(format!("a browser is served only the project's files, and not {}", path.display()));
            let help = "move parity.yaml to a folder that holds the library, or have `build` copy it to `{out}`";
            self.spec.locate(self.config.source.span, error.help(help))
        })?;
        Ok(format!("/{}", slashed(inside)))
    }
}

/// The loaders know only `/`.
fn slashed(path: impl Into<PathBuf>) -> String {
    with_slashes(path.into()).to_string_lossy().into()
}
