//! A `batch` engine: an unchanged filter that reads one line and prints one line a case.

use std::sync::Arc;

use indexmap::IndexMap;

use super::finite::{self, Patience};
use super::program::{Program, path_of};
use super::{Answer, Call, Engine, Fault, FaultKind, Printed, Session};
use crate::error::{Error, Result};
use crate::output::{Output, Overflow};
use crate::suite::Case;
use crate::text::counted;

/// Enough to make a virtual machine's start negligible, and few enough to share a large suite among the cores.
const CASES_A_PROCESS: usize = 32_768;
/// A filter buffers its output, so it may be silent for this many cases' timeouts.
const SILENT_CASES: usize = 10;

pub struct Batch(pub Program);

impl Batch {
    /// Runs one process for `cases`, which share a command.
    fn run(
        &self,
        cases: &[Case],
        call: &Call,
        overflow: &mut Overflow,
    ) -> std::result::Result<Vec<Printed>, Box<Fault>> {
        let Self(program) = self;
        let tmp = program.tmp_for(cases[0].op(), std::iter::empty())?;
        let tmp = path_of(tmp.as_ref());
        let stdin =
            cases.iter().map(|case| Ok(program.stdin(*case, tmp)?.unwrap_or_default())).collect::<Result<String>>()?;
        let command = program.surroundings.command(&program.arguments("batch", &program.command, cases[0], tmp)?)?;
        let longest = cases.iter().map(|case| program.timeout(*case)).max().unwrap_or_default();
        let patience =
            Patience { total: longest * cases.len() as u32, silence: longest * cases.len().min(SILENT_CASES) as u32 };
        let finished = finite::run_whole(&command, Some(stdin.as_bytes()), patience, call)?.ended_with(0)?;

        let (mut lines, mut printed) = (finished.stdout.lines(), Vec::with_capacity(cases.len()));
        while let Some(line) = lines.next()? {
            if printed.len() < cases.len() {
                let mut output = Output::Memory(line.to_vec());
                overflow.admit(&mut output)?;
                printed.push(Printed { output, stderr: finished.stderr.clone() });
            }
        }
        if lines.number() != cases.len() as u64 {
            let (lines, cases) = (counted(lines.number(), "line"), counted(cases.len() as u64, "case"));
            let message = format!("printed {lines} for {cases}, so no line can be matched to its case");
            return Err(Fault::new(FaultKind::Refusal, message).with_stderr(finished.stderr.clone()));
        }
        Ok(printed)
    }
}

impl Engine for Batch {
    fn can_trace(&self, _case: Case) -> bool {
        false
    }

    fn has_templates(&self) -> bool {
        true
    }

    fn check(&self, case: Case) -> Result<()> {
        let Self(program) = self;
        let stdin = program.stdin.as_ref().expect("a batch engine has `stdin`");
        stdin.require("stdin", case.op()).map_err(|error| program.locate(stdin.span, case, error))?;
        program.arguments("batch", &program.command, case, path_of(None))?;
        if program.stdin(case, path_of(None))?.is_some_and(|line| line[..line.len() - 1].contains('\n')) {
            let error = Error::new("the input holds a newline, but a `batch` filter reads one line a case");
            return Err(program.locate(stdin.span, case, error.help("use `exec` for this suite")));
        }
        Ok(())
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(self)
    }

    fn cases_a_call(&self) -> Option<usize> {
        Some(CASES_A_PROCESS)
    }
}

impl Session for Arc<Batch> {
    fn answer(&mut self, cases: &[Case], call: &Call, take: &mut dyn FnMut(Answer)) {
        let program = &self.0;
        let mut groups: IndexMap<_, Vec<Case>, foldhash::fast::RandomState> = IndexMap::default();
        let mut group_of = Vec::with_capacity(cases.len());
        for case in cases {
            let group = groups.entry(program.arguments("batch", &program.command, *case, path_of(None)).ok());
            group_of.push(group.index());
            group.or_default().push(*case);
        }
        let (mut results, mut overflow, mut ran_away) = (Vec::new(), Overflow::default(), false);
        for group in group_of {
            if group == results.len() {
                // Each further process could take as long, so the pool gets its chance to give up.
                if ran_away || (group > 0 && call.is_stopped()) {
                    return;
                }
                let result = self.run(&groups[group], call, &mut overflow);
                ran_away = result.as_ref().is_err_and(|fault| fault.kind == FaultKind::Runaway);
                results.push(result.map(Vec::into_iter));
            }
            take(
                results[group]
                    .as_mut()
                    .map(|lines| lines.next().expect("a line a case"))
                    .map_err(|fault| fault.clone()),
            );
        }
    }
}
