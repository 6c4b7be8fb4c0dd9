//! What `bless` added and changed.

use std::io::{self, Write};

use super::failure::{Flags, clip};
use super::screen::WIDTH;
use crate::run::bless::{GoldenChanges, Renaming};
use crate::text::{counted, grouped, printable};

pub fn write(out: &mut dyn Write, goldens: &[GoldenChanges], flags: &Flags) -> io::Result<()> {
    for GoldenChanges { file, added, changed, renamed, pruned, unchanged, .. } in goldens {
        let renamed = &renamed.iter().map(|Renaming { from, to }| format!("{from} to {to}")).collect();
        let lists = [("added", added), ("changed", changed), ("renamed", renamed), ("pruned", pruned)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty());
        let counts = lists.clone().map(|(verb, names)| format!("{} {verb}", grouped(names.len() as u64)));
        let counts: Vec<String> =
            counts.chain((*unchanged > 0).then(|| format!("{} unchanged", grouped(*unchanged)))).collect();
        writeln!(
            out,
            "{}: {}",
            printable(file),
            if counts.is_empty() { "unchanged".into() } else { counts.join(", ") }
        )?;
        for (verb, names) in lists {
            let line = format!("  {verb}: {}", names[..names.len().min(WIDTH)].join(", "));
            writeln!(out, "{}", clip(&printable(line), 0, WIDTH))?;
        }
    }
    let orphans = goldens.iter().map(|changes| changes.orphans).sum();
    if orphans > 0 {
        writeln!(
            out,
            "{} kept; `{} --prune` deletes orphans",
            counted(orphans, "orphaned record"),
            flags.command("bless", "")
        )?;
    }
    if goldens
        .iter()
        .any(|changes| changes.added.len() + changes.changed.len() + changes.renamed.len() + changes.pruned.len() > 0)
    {
        writeln!(out, "next: read the change under golden/, and commit it")?;
    }
    out.flush()
}
