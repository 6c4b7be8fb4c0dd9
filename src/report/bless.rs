//! What `bless` added and changed, or why it didn't.

use std::io::{self, Write};

use super::command::Flags;
use super::next_step::{self, NextStep};
use super::screen::{WIDTH, clip};
use crate::run::bless::{GoldenChanges, Renaming};
use crate::text::{counted, grouped, printable};

/// The cases of one golden to which the same was done.
struct ChangedCases {
    verb: &'static str,
    names: Vec<String>,
}

/// `filters` and `flags` are those of this `bless`.
pub fn write(out: &mut dyn Write, goldens: &[GoldenChanges], filters: &[&str], flags: &Flags) -> io::Result<()> {
    let mut has_changed = false;
    for golden in goldens {
        let changes = changed_cases(golden);
        has_changed |= !changes.is_empty();
        write_golden(out, golden, &changes)?;
    }
    let orphans = goldens.iter().map(|golden| golden.orphans).sum();
    if orphans > 0 {
        writeln!(out, "kept {} whose case is gone", counted(orphans, "golden record"))?;
        next_step::write(out, "  ", &[next_step::prune_orphans(filters, None, flags)])?;
    }
    if has_changed {
        next_step::write(out, "", &[NextStep::by_hand("read the change under golden/, and commit it")])?;
    }
    out.flush()
}

/// Follows the failures that kept `bless` from writing.
pub fn write_refusal(out: &mut dyn Write, next: Option<NextStep>) -> io::Result<()> {
    writeln!(out, "No golden was written.")?;
    next_step::write(out, "", next.as_slice())?;
    out.flush()
}

/// The way out when the engines disagree.
pub fn record_one_engine(engine: &str, filters: &[&str], flags: &Flags) -> NextStep {
    let command = flags.with_option("--from", engine).command("bless", filters);
    NextStep::run(&format!("make the engines agree; or, to record what {engine} alone prints, run"), command)
}

fn changed_cases(golden: &GoldenChanges) -> Vec<ChangedCases> {
    let renamed = golden.renamed.iter().map(|Renaming { from, to }| format!("{from} to {to}")).collect();
    let mut changes = vec![
        ChangedCases { verb: "added", names: golden.added.clone() },
        ChangedCases { verb: "changed", names: golden.changed.clone() },
        ChangedCases { verb: "renamed", names: renamed },
        ChangedCases { verb: "moved to another golden", names: golden.moved.clone() },
        ChangedCases { verb: "pruned", names: golden.pruned.clone() },
    ];
    changes.retain(|change| !change.names.is_empty());
    changes
}

fn write_golden(out: &mut dyn Write, golden: &GoldenChanges, changes: &[ChangedCases]) -> io::Result<()> {
    let mut counts = Vec::new();
    for ChangedCases { verb, names } in changes {
        counts.push(format!("{} {verb}", grouped(names.len() as u64)));
    }
    if golden.unchanged > 0 {
        counts.push(format!("{} unchanged", grouped(golden.unchanged)));
    }
    if counts.is_empty() {
        counts.push("unchanged".into());
    }
    writeln!(out, "{}: {}", printable(&golden.file), counts.join(", "))?;
    for ChangedCases { verb, names } in changes {
        let line = format!("  {verb}: {}", names[..names.len().min(WIDTH)].join(", "));
        writeln!(out, "{}", clip(&printable(line), 0, WIDTH))?;
    }
    Ok(())
}
