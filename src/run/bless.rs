//! Records goldens. Nothing is written unless every selected case can be recorded.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::judge::{Referee, Standards};
use super::outcome::{Outcome, Summary};
use super::plan::{Plan, PlannedSuite};
use super::pool::Judge;
use super::{Options, Report, judge_all};
use crate::engine::Answer;
use crate::engine::prepare::Built;
use crate::error::{Error, Exit, Result};
use crate::golden::format::Writer;
use crate::golden::store::{self, Pen};
use crate::golden::{Facts, Golden, record};
use crate::output::{Output, Spool};
use crate::suite::Case;

/// What happened to one golden. The lists hold case names.
#[derive(Debug, Default)]
pub struct Changes {
    pub file: String,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub pruned: Vec<String>,
    pub unchanged: u64,
    /// Orphans that were left, for want of `--prune`.
    pub orphans: u64,
}

pub enum Blessing {
    Written(Vec<Changes>),
    /// The sources didn't agree, or an engine failed.
    Refused(Box<Summary>),
}

/// A record that differs from the one in the golden.
struct Draft<Lines> {
    number: u32,
    facts: Facts,
    engine: usize,
    lines: Lines,
}

/// `plan` must have been made after `pen` was taken. With `from`, it has that one engine.
pub fn bless(
    plan: &Plan,
    pen: &Pen,
    from: Option<usize>,
    prune: bool,
    options: Options,
    report: &mut dyn Report,
) -> Result<Blessing> {
    let recorder = Recorder { plan, referee: Referee::new(plan), from };
    recorder.check()?;
    let built = plan.build(options.workshop)?;
    let (mut spool, mut drafts) = (Spool::default(), Vec::from_iter(plan.suites.iter().map(|_| Vec::new())));
    let mut summary = judge_all(
        plan,
        &built,
        options,
        &recorder,
        report,
        |(mut outcome, draft): (Outcome, Option<Draft<Output>>)| {
            if let Some(Draft { number, facts, engine, lines }) = draft {
                let start = spool.len();
                lines.copy_to(&mut spool)?;
                drafts[outcome.suite].push(Draft { number, facts, engine, lines: start..spool.len() });
            }
            // Whether a known failure is fixed is for the gate to say.
            outcome.known.retain(|mark| !mark.passed);
            Ok(outcome)
        },
    )?;
    if summary.failed() > 0 || !summary.faults.is_empty() || summary.cases() != summary.header.cases() {
        (summary.exit, summary.header.orphans) = (Exit::Fails, Vec::new());
        return Ok(Blessing::Refused(Box::new(summary)));
    }

    let origins =
        (0..plan.project.config.engines.len()).map(|engine| origin(&built, engine)).collect::<Result<Vec<_>>>()?;
    let editor = Editor { plan, pen, prune, origins, lines: spool.finish()? };
    let mut changes = Vec::new();
    for (planned, drafts) in plan.suites.iter().zip(drafts).filter(|(planned, _)| planned.suite.golden != Some(false)) {
        changes.push(editor.rewrite(&planned.suite.name, Some(planned), planned.golden.as_ref(), &drafts)?);
    }
    let is_written = |name: &str| {
        plan.suites.iter().any(|planned| *planned.suite.name == *name && planned.suite.golden != Some(false))
    };
    for orphans in plan.orphans.iter().filter(|orphans| !is_written(&orphans.suite)) {
        changes.push(editor.rewrite(&orphans.suite, None, store::load(plan.project, &orphans.suite)?.as_ref(), &[])?);
    }
    Ok(Blessing::Written(changes))
}

/// Which engine, version and platform a record comes from.
fn origin(built: &Built, engine: usize) -> Result<Arc<str>> {
    let Some(recipe) = built.recipe(engine) else { return Ok("".into()) };
    let version = recipe.version()?;
    let version = version
        .as_deref()
        .and_then(|printed| printed.trim().lines().next())
        .map(|first| format!(" with {}", first.trim()));
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    Ok(format!("{} on {os}-{arch}{}", recipe.name, version.unwrap_or_default()).into())
}

struct Recorder<'a> {
    plan: &'a Plan<'a>,
    referee: Referee<'a>,
    from: Option<usize>,
}

impl Recorder<'_> {
    fn check(&self) -> Result<()> {
        let (plan, project) = (self.plan, self.plan.project);
        if plan.orphans.is_empty() && plan.suites.iter().all(|planned| planned.suite.golden == Some(false)) {
            return Err(Error::new("every selected suite has `golden: false`, so there is nothing to record"));
        }
        if let Some(reference) =
            project.reference().filter(|&reference| self.from.is_none() && !plan.live.contains(reference))
            && let Some((_, case)) = plan.cases().find(|(_, case)| case.entry.engines.contains(reference))
        {
            let error = Error::new(format!(
                "the reference engine `{}` is left out, but {} names it",
                project.engine_name(reference),
                case.id()
            ));
            return Err(error.help("to record another engine alone, use `--from ENGINE`"));
        }
        let excused =
            |case: Case| plan.known.matching(case, &case.id()).map(|entry| plan.known.entries[entry].engine).collect();
        let untrusted = |case: &Case| {
            !plan.known.entries.is_empty() && case.entry.engines.and(plan.live).without(excused(*case)).is_empty()
        };
        match plan.cases().map(|(_, case)| case).find(untrusted) {
            Some(case) => Err(case.locate(Error::new(format!(
                "{} can't be recorded: every selected engine is a known failure on it",
                case.id()
            )))),
            None => Ok(()),
        }
    }
}

impl Judge for Recorder<'_> {
    type Verdict = (Outcome, Option<Draft<Output>>);

    fn judge(&self, part: usize, case: Case, answers: &mut [Option<Answer>]) -> Result<Self::Verdict> {
        let (planned, id) = (&self.plan.suites[part], case.id());
        let Standards { expect, golden, .. } = self.referee.standards(part, case, &id)?;
        let outcome = self.referee.outcome(part, case, id, answers, &Standards { expect, ..Standards::default() });
        if outcome.status.fails() || planned.suite.golden == Some(false) {
            return Ok((outcome, None));
        }
        let mut engines: Vec<usize> = self.referee.trusted(case, &outcome.id, answers).iter().collect();
        engines.sort_by_key(|&engine| Some(engine) != self.plan.project.reference());
        let outputs: Vec<&Output> = engines
            .iter()
            .flat_map(|&engine| answers[engine].iter().flatten())
            .map(|printed| &printed.output)
            .collect();
        let (facts, lines) = record::of(&outputs, case.input_hash()?, &planned.normaliser)?;
        let unchanged = match golden {
            Some((old_facts, old_lines)) => *old_facts == facts && same_lines(&old_lines, &lines)?,
            None => false,
        };
        Ok((outcome, (!unchanged).then(|| Draft { number: case.number, facts, engine: engines[0], lines })))
    }

    fn expects_fault(&self, case: Case, engine: usize) -> bool {
        self.referee.expects_fault(case, engine)
    }
}

fn same_lines(one: &Output, other: &Output) -> io::Result<bool> {
    let (mut one, mut other) = (one.lines(), other.lines());
    loop {
        match (one.next()?, other.next()?) {
            (None, None) => return Ok(true),
            (line, other) if line != other => return Ok(false),
            _ => {}
        }
    }
}

struct Editor<'a> {
    plan: &'a Plan<'a>,
    pen: &'a Pen<'a>,
    prune: bool,
    /// By engine number.
    origins: Vec<Arc<str>>,
    /// The lines of all drafts.
    lines: Output,
}

impl Editor<'_> {
    /// Puts `drafts` into a golden. Records follow the suite's order, and orphans come last.
    fn rewrite(
        &self,
        suite: &str,
        planned: Option<&PlannedSuite>,
        old: Option<&Golden>,
        drafts: &[Draft<Range<u64>>],
    ) -> Result<Changes> {
        let orphans =
            self.plan.orphans.iter().find(|orphans| orphans.suite == suite).map_or(&[][..], |orphans| &orphans.names);
        let mut changes = Changes {
            file: store::name(self.plan.project, suite),
            unchanged: planned.map_or(0, |planned| planned.selected.len() - drafts.len()) as u64,
            ..Changes::default()
        };
        if self.prune {
            changes.pruned = orphans.to_vec()
        } else {
            changes.orphans = orphans.len() as u64
        }
        if drafts.is_empty() && changes.pruned.is_empty() {
            return Ok(changes);
        }
        if drafts.is_empty() && old.is_some_and(|old| old.records.len() == changes.pruned.len()) {
            return self.pen.delete(suite).map(|()| changes);
        }
        let pruned: HashSet<&str> = changes.pruned.iter().map(String::as_str).collect();
        let mut left: Vec<bool> =
            old.iter().flat_map(|old| old.records.keys()).map(|name| !pruned.contains(name.as_str())).collect();
        self.pen.write(suite, |writer| {
            let mut drafts = drafts.iter().peekable();
            for case in planned.into_iter().flat_map(|planned| planned.suite.cases()) {
                let id = case.id();
                let name = case.name_in(&id);
                let index = old.and_then(|old| old.records.get_index_of(name)).inspect(|&index| left[index] = false);
                if let Some(Draft { facts, engine, lines, .. }) = drafts.next_if(|draft| draft.number == case.number) {
                    if index.is_some() { &mut changes.changed } else { &mut changes.added }.push(name.into());
                    writer.record(name, facts, &self.origins[*engine], self.lines.lines_in(lines.clone()))?;
                } else if let Some((old, index)) = old.zip(index) {
                    keep(old, index, writer)?;
                }
            }
            old.map_or(Ok(()), |old| {
                (0..left.len()).filter(|&index| left[index]).try_for_each(|index| keep(old, index, writer))
            })
        })?;
        Ok(changes)
    }
}

fn keep(old: &Golden, index: usize, writer: &mut Writer<impl Write>) -> io::Result<()> {
    let (name, record) = old.records.get_index(index).expect("a record of this golden");
    writer.record(name, &record.facts, &record.origin, old.lines_of(record)?.lines())
}
