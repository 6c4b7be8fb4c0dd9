//! What to do about a failure. Every report takes its advice from here.

use std::io::{self, Write};

use serde::Serialize;

use super::command::Flags;
use super::screen;
use crate::judge::order::{Dependence, OrderFinding};
use crate::judge::outcome::{Consensus, HeldAgainst, Outcome, Status};
use crate::run::summary::{Header, SuiteHeader};
use crate::text::printable;

/// Both parts are printable.
#[derive(Serialize)]
pub struct NextStep {
    /// It leads up to the command, if there is one: "fix node, then run".
    pub sentence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

impl NextStep {
    pub fn by_hand(sentence: &str) -> Self {
        Self { sentence: printable(sentence), command: None }
    }

    /// `command` comes from [`Flags::command`].
    pub fn run(sentence: &str, command: String) -> Self {
        Self { sentence: printable(sentence), command: Some(command) }
    }
}

/// The choices for a case of a run.
pub fn after_run(outcome: &Outcome, header: &Header, flags: &Flags) -> Vec<NextStep> {
    match outcome.order.as_deref() {
        None => for_case(outcome, header, flags, explain_case(&outcome.id, flags)),
        Some(OrderFinding::Depends(dependence) | OrderFinding::Unconfirmed(dependence)) => {
            vec![NextStep::run("to see this case in full, run", diff_after(outcome, dependence, flags))]
        }
        Some(OrderFinding::Suspected { .. } | OrderFinding::OutOfTime) => {
            vec![NextStep::run("to look for what makes it fail, run", flags.command("diff", &[&outcome.id]))]
        }
        Some(OrderFinding::Chance | OrderFinding::NotRepeated) => vec![check_steadiness(outcome, header, flags)],
    }
}

/// The choices for a case that has been explained in full.
pub fn after_diff(outcome: &Outcome, header: &Header, flags: &Flags) -> Vec<NextStep> {
    match outcome.order.as_deref() {
        None => {}
        Some(OrderFinding::Depends(dependence) | OrderFinding::Unconfirmed(dependence)) => {
            let culprit = if dependence.engines.is_empty() { "it".into() } else { dependence.engines.join(", ") };
            return vec![fix_and_run(&culprit, diff_after(outcome, dependence, flags))];
        }
        Some(_) => return vec![check_steadiness(outcome, header, flags)],
    }
    // The next run's `setup` may write other cases.
    let suite = header.suite_of(outcome);
    let run_again = flags.command("run", &[if suite.has_setup { &suite.name } else { &outcome.id }]);
    let fix = if outcome.consensus.is_some_and(|consensus| consensus.engines > 1) {
        NextStep::run("if the engines are all wrong, look in what they share, then run", run_again)
    } else if outcome.failed_engines.is_empty() {
        fix_and_run("the error", run_again)
    } else {
        fix_and_run(&outcome.failed_engines.join(", "), run_again)
    };
    for_case(outcome, header, flags, fix)
}

/// The command that gives each engine the earlier cases, and then this one, in one process.
fn diff_after(outcome: &Outcome, dependence: &Dependence, flags: &Flags) -> String {
    flags.with_each("--after", &dependence.after).command("diff", &[&outcome.id])
}

fn check_steadiness(outcome: &Outcome, header: &Header, flags: &Flags) -> NextStep {
    let command = flags.without("--set").command("audit repeat", &[&header.suite_of(outcome).name]);
    NextStep::run("to check each engine against itself, run", command)
}

pub fn explain_case(id: &str, flags: &Flags) -> NextStep {
    NextStep::run("to see this case in full, run", flags.command("diff", &[id]))
}

/// The command that writes a page with the plots of this one case.
pub fn plot_case(outcome: &Outcome, flags: &Flags) -> String {
    let flags = flags.with_option("--html", "case.html");
    match outcome.order.as_deref().and_then(OrderFinding::dependence) {
        Some(dependence) => diff_after(outcome, dependence, &flags),
        None => flags.command("diff", &[&outcome.id]),
    }
}

pub fn fix_and_run(culprit: &str, command: String) -> NextStep {
    NextStep::run(&format!("fix {culprit}, then run"), command)
}

pub fn rename_golden() -> NextStep {
    NextStep::by_hand("if you renamed the suite, give its golden the new name too, so that no answer changes unseen")
}

/// `filters` must cover the orphans.
pub fn prune_orphans(filters: &[&str], absent_reference: Option<&str>, flags: &Flags) -> NextStep {
    bless("to bless again and delete such records", filters, absent_reference, &flags.with_switch("--prune"))
}

/// `for_engines` is the step for when an engine has failed or differs.
fn for_case(outcome: &Outcome, header: &Header, flags: &Flags, for_engines: NextStep) -> Vec<NextStep> {
    let suite = header.suite_of(outcome);
    match outcome.status {
        Status::Pass => Vec::new(),
        Status::Stale => vec![record("to record it again", suite, flags)],
        Status::Unrecorded => vec![record("to record it", suite, flags)],
        Status::Fixed => vec![NextStep::by_hand("delete that entry from `known_failures`")],
        Status::Differ | Status::Error | Status::Known => match outcome.consensus {
            Some(Consensus { against: HeldAgainst::Golden, .. }) => {
                vec![for_engines, record("if the change is intended", suite, flags)]
            }
            Some(Consensus { against: HeldAgainst::Expect, engines: 2.. }) => {
                vec![for_engines, mend_expect(outcome, suite)]
            }
            _ => vec![for_engines],
        },
    }
}

fn mend_expect(outcome: &Outcome, suite: &SuiteHeader) -> NextStep {
    NextStep::by_hand(&format!(
        "if what {}:{} expects is wrong, correct it, or list the case in `known_failures` with `engine: expect`",
        suite.file, outcome.line
    ))
}

/// How to bring a suite's golden up to date.
fn record(opening: &str, suite: &SuiteHeader, flags: &Flags) -> NextStep {
    if let Some(golden) = &suite.frozen_golden {
        let file = &suite.file;
        return NextStep::by_hand(&format!("{opening}, take `golden: false` out of {file}; or else delete {golden}"));
    }
    bless(opening, &[&suite.name], suite.absent_reference.as_deref(), flags)
}

fn bless(opening: &str, filters: &[&str], absent_reference: Option<&str>, flags: &Flags) -> NextStep {
    match absent_reference {
        Some(reference) => NextStep::run(
            &format!("{opening}, run this where {reference} can run"),
            flags.for_all_engines().command("bless", filters),
        ),
        None => NextStep::run(&format!("{opening}, run"), flags.command("bless", filters)),
    }
}

/// Writes `choices` as `next:` and then `or:`. A command has a line to itself, and is never wrapped.
pub fn write(out: &mut dyn Write, indent: &str, choices: &[NextStep]) -> io::Result<()> {
    let deeper = format!("{indent}  ");
    for (at, step) in choices.iter().enumerate() {
        let label = if at == 0 { "next" } else { "or" };
        screen::wrapped(out, &format!("{indent}{label}: "), &deeper, &step.sentence)?;
        if let Some(command) = &step.command {
            writeln!(out, "{deeper}{command}")?;
        }
    }
    Ok(())
}
