//! An `exec` engine: an unchanged program, run once per case.

use std::sync::Arc;

use super::capture::{Capture, WaitFor};
use super::command_env::CommandEnv;
use super::fault::Fault;
use super::interface::{Answer, AnswerStream, AskOptions, Engine, Printed, Session, Tracing};
use super::outputs::{FilesNeeded, OutputFiles};
use super::program::{self, Program, path_of};
use super::spec::EngineSpec;
use crate::error::Result;
use crate::output::Spool;
use crate::platform::processes::TerminalAccess;
use crate::project::by_op::ByOp;
use crate::project::document::At;
use crate::project::engine_config::ProgramConfig;
use crate::project::words::Words;
use crate::suite::Case;

pub struct Exec {
    program: Program,
    trace: Option<At<ByOp<Words>>>,
    outputs: OutputFiles,
}

impl Exec {
    pub fn new(spec: &EngineSpec, config: &ProgramConfig, env: CommandEnv) -> Result<Self> {
        let program = Program::new(spec, config, env)?;
        let trace = config.trace.as_ref().map(|trace| program::words(spec, trace)).transpose()?;
        let outputs = OutputFiles::new(spec, config, &program)?;
        Ok(Self { program, trace, outputs })
    }

    fn run(&self, case: Case, options: &AskOptions) -> Answer {
        let program = &self.program;
        let is_traced = |trace: &&At<ByOp<Words>>| options.tracing == Tracing::On && trace.get(case.op()).is_some();
        let words = self.trace.as_ref().filter(is_traced).unwrap_or(&program.command);
        let tmp = program.make_tmp(words, case.op())?;
        let arguments = program.arguments("exec", words, case, path_of(tmp.as_ref()))?;
        let stdin = program.stdin(case, path_of(tmp.as_ref()))?;
        let files = self.outputs.prepare(program, case, tmp.as_ref())?;

        let command = program.env.command_reading(&arguments, &stdin)?;
        let wait_for = if files.is_empty() { WaitFor::Stdout } else { WaitFor::Children };
        let capture = Capture { timeout: program.timeout(case), wait_for, terminal: TerminalAccess::Kept, options };
        let mut output = Spool::default();
        let finished = capture.run(&command, stdin, &mut output);
        let wanted = case.entry.exit.of(&program.name);
        let finished = finished.and_then(|finished| match case.entry.refused {
            Some(_) => finished.require_success_or_refuse(wanted),
            None => finished.require_code(wanted),
        });
        let stderr = finished.map_err(|fault| files.explain(fault))?.stderr;
        self.outputs.note_matches(&files);

        let is_meant_to_fail = wanted != 0 || case.entry.refused.is_some();
        let may_write_nothing = is_meant_to_fail || case.entry.allow_empty || options.tracing == Tracing::On;
        let needed = if may_write_nothing { FilesNeeded::None } else { FilesNeeded::OnePerPattern };
        match files.transcript(output.finish()?, tmp.as_ref(), needed, case) {
            Ok(transcript) => Ok(Printed::new(transcript, stderr)),
            Err(fault) => Err(files.explain(Fault::new(fault.cause, stderr))),
        }
    }
}

impl Engine for Exec {
    fn check(&self, cases: &mut dyn Iterator<Item = Case>) -> Result<()> {
        let tmp = path_of(None);
        for case in cases {
            self.program.arguments("exec", &self.program.command, case, tmp)?;
            self.program.stdin(case, tmp)?;
            self.outputs.of_case(&self.program, case, None)?;
        }
        Ok(())
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(self)
    }
}

impl Session for Arc<Exec> {
    fn ask<'a>(&'a mut self, cases: &'a [Case<'a>], options: &'a AskOptions) -> AnswerStream<'a> {
        Box::new(cases.iter().map(|case| self.run(*case, options)))
    }
}
