//! Records goldens. Nothing is written unless every selected case can be recorded.

mod editor;
mod recorder;

use std::sync::Arc;

use super::judge::Referee;
use super::outcome::{Outcome, Summary};
use super::plan::Plan;
use super::{Options, Report, judge_all};
use crate::engine::prepare::Built;
use crate::error::{Exit, Result};
use crate::golden::Facts;
use crate::golden::store::{self, Pen};
use crate::output::{Output, Spool};
use editor::Editor;
use recorder::Recorder;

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
