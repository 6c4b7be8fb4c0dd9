//! What `parity fuzz` found: for people, and as JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use owo_colors::OwoColorize;
use serde::Serialize;
use serde_json::value::RawValue;
use unicode_width::UnicodeWidthStr;

use super::failure::{self, Flags};
use super::json::JsonFile;
use super::screen::{self, BAD, FAINT, GOOD, STRONG};
use super::summary;
use crate::error::{Error, Exit, Result};
use crate::explain::difference::Difference;
use crate::fuzz::{FindingKind, FuzzFinding, FuzzSummary, KnownToFail, ShapeSummary, TrialCounts};
use crate::judge::outcome::{EngineError, NormalisedLines};
use crate::project::Project;
use crate::project::value::{Fields, Value};
use crate::suite::load::SuitePath;
use crate::text::{counted, grouped, printable};

const SHAPES_SHOWN: usize = 8;

pub struct FuzzReport {
    suite: String,
    seed: u64,
    flags: Flags,
    json: JsonFile,
    /// `None` until the search has ended, and for good if the call was handed over.
    ended: Option<Ended>,
}

struct Ended {
    fuzzed: FuzzSummary,
    root: PathBuf,
    file: String,
    /// What came of `--save`: the new case's line.
    saved: Option<Result<u32>>,
}

impl FuzzReport {
    pub fn new(suite: &str, seed: u64, flags: Flags, json: Option<&Path>) -> Result<Self> {
        Ok(Self { suite: suite.into(), seed, flags, json: JsonFile::create(json)?, ended: None })
    }

    /// Prints the seed first, so that it survives an interrupt. Gives a counter, which only a terminal shows.
    pub fn start(&self) -> Result<ProgressBar> {
        let mut out = screen::styled();
        writeln!(out, "Fuzzing {} with --seed {}\n", printable(&self.suite), self.seed)?;
        out.flush()?;
        let style = ProgressStyle::with_template("{human_pos} inputs, {elapsed}").expect("a valid template");
        Ok(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(
        &mut self,
        fuzzed: FuzzSummary,
        project: &Project,
        found: &SuitePath,
        saved: Option<Result<u32>>,
    ) -> Result<()> {
        let ended = Ended { fuzzed, root: project.root.clone(), file: project.name_of(&found.path), saved };
        let mut out = screen::styled();
        self.write(&mut out, &ended)?;
        self.ended = Some(ended);
        Ok(out.flush()?)
    }

    /// Writes the JSON, and hands `exit` back.
    pub fn finish(mut self, exit: Result<Exit>) -> Result<Exit> {
        if self.ended.is_some() || exit.is_err() {
            let report = Json {
                suite: &self.suite,
                seed: self.seed,
                error: exit.as_ref().err().map(Error::to_string),
                search: self.ended.as_ref().map(JsonSearch::new),
            };
            self.json.write(*exit.as_ref().unwrap_or(&Exit::NoVerdict), report)?;
        }
        exit
    }

    fn write(&self, out: &mut dyn Write, ended: &Ended) -> io::Result<()> {
        let fuzzed = &ended.fuzzed;
        match &fuzzed.finding {
            Some(finding) => write_finding(out, finding)?,
            None => fuzzed.shapes.iter().take(SHAPES_SHOWN).try_for_each(|shape| write_shape(out, shape))?,
        }
        notes(fuzzed).iter().try_for_each(|note| screen::wrapped(out, "", "  ", &printable(note)))?;
        summary::write_faults(out, &fuzzed.faults)?;
        let (counts, time) = (fuzzed.counts(), summary::duration(fuzzed.elapsed.as_secs_f64()));
        let (word, style) = match fuzzed.exit() {
            Ok(Exit::Holds) => ("Nothing found:", GOOD),
            Ok(_) => ("Parity fails:", BAD),
            Err(_) => ("No verdict:", BAD),
        };
        writeln!(out, "{} {}, {time}", word.style(style), counts_line(counts))?;
        let Some(finding) = &fuzzed.finding else { return Ok(()) };
        let next = match &ended.saved {
            _ if !finding.repeats => self.flags.command("audit repeat", &self.suite),
            Some(Ok(line)) => {
                writeln!(out, "  saved at {}:{line}", printable(&ended.file))?;
                self.flags.command("diff", &format!("{}/{}", self.suite, finding.case.name))
            }
            Some(Err(_)) => return Ok(()),
            None => {
                writeln!(out, "  paste the case into {}, or", printable(&ended.file))?;
                let again = format!("--seed {} --cases {} --save", self.seed, counts.tried);
                let flags = Flags(self.flags.0.iter().cloned().chain(again.split(' ').map(Into::into)).collect());
                flags.command("fuzz", &self.suite)
            }
        };
        writeln!(out, "  next: {next}")
    }
}

fn write_finding(
    out: &mut dyn Write,
    FuzzFinding { kind, case, outcome, repeats, .. }: &FuzzFinding,
) -> io::Result<()> {
    let what = match kind {
        FindingKind::Hang => "an input that hangs an engine",
        FindingKind::Crash => "an input that crashes an engine",
        FindingKind::Refusal => "an input that only some engines refuse",
        FindingKind::Difference => "an input on which the engines differ",
    };
    writeln!(out, "{} {}\n\n{}", "FOUND".style(BAD), what.style(STRONG), case.block("  "))?;
    outcome.errors.iter().try_for_each(|error| failure::write_error(out, error))?;
    outcome.differences.iter().try_for_each(|difference| failure::write_difference(out, difference))?;
    if !repeats {
        let warning = "It didn't happen again on engines that had just started, so it isn't shrunk. \
                       An engine depends on chance, or on what it was asked before.";
        screen::wrapped(out, "  ", "  ", warning)?;
    }
    writeln!(out)
}

fn write_shape(out: &mut dyn Write, ShapeSummary { op, engines, domains, counts }: &ShapeSummary) -> io::Result<()> {
    let heading = format!("op {op} on {}: {}", engines.join(", "), counts_line(*counts));
    screen::wrapped(out, "", "    ", &printable(heading))?;
    let width = domains.keys().map(|key| printable(key).width()).max().unwrap_or(0);
    for (key, domain) in domains {
        let key = format!("  {:width$}  ", printable(key));
        screen::wrapped(out, &key.style(FAINT).to_string(), &" ".repeat(width + 4), domain)?;
    }
    writeln!(out)
}

fn counts_line(TrialCounts { tried, agreed, refused, blank }: TrialCounts) -> String {
    let part = |count: u64, what: &str| if count > 0 { format!(", {} {what}", grouped(count)) } else { String::new() };
    let failed = tried - agreed - refused - blank;
    let parts = [part(agreed, "agreed"), part(refused, "refused by all"), part(blank, "blank"), part(failed, "failed")];
    counted(tried, "input") + &parts.concat()
}

/// Everything that made the search narrower or more lenient than it might seem.
fn notes(fuzzed: &FuzzSummary) -> Vec<String> {
    let hidden = if fuzzed.finding.is_some() { 0 } else { fuzzed.shapes.len().saturating_sub(SHAPES_SHOWN) };
    let mut notes = Vec::from_iter((hidden > 0).then(|| format!("and {hidden} more like these, which --json lists")));
    if fuzzed.finding.is_none() {
        let ops = |compared: bool| -> BTreeSet<&String> {
            fuzzed.shapes.iter().filter(|shape| (shape.counts.agreed > 0) == compared).map(|shape| &shape.op).collect()
        };
        notes.extend(ops(false).difference(&ops(true)).map(|op| format!("no input of op {op} was compared")));
    }
    notes.extend(fuzzed.normalised.iter().map(summary::normalised_line));
    notes.extend(
        fuzzed
            .known
            .iter()
            .map(|KnownToFail { op, engine }| format!("left out of op {op} for a known failure: {engine}")),
    );
    notes.extend(
        fuzzed.unpaired_ops.iter().map(|op| format!("passed over: cases of op {op} with no two engines to compare")),
    );
    notes.extend((!fuzzed.left_out.is_empty()).then(|| format!("left out: {}", fuzzed.left_out.join(", "))));
    notes.extend(
        fuzzed.exhausted.then(|| "stopped early, for want of new inputs; `fuzz:` can widen the domains".into()),
    );
    notes
}

#[derive(Serialize)]
struct Json<'a> {
    suite: &'a str,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    search: Option<JsonSearch<'a>>,
}

#[derive(Serialize)]
struct JsonSearch<'a> {
    #[serde(flatten)]
    counts: TrialCounts,
    finding: Option<JsonFinding<'a>>,
    exhausted: bool,
    shapes: &'a [ShapeSummary],
    notes: Vec<String>,
    excused: &'a [NormalisedLines],
    faults: &'a [EngineError],
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    kind: FindingKind,
    odd: &'a [String],
    name: &'a str,
    op: &'a str,
    input: Box<RawValue>,
    original: Box<RawValue>,
    yaml: String,
    repeats: bool,
    saved: bool,
    errors: &'a [EngineError],
    differences: &'a [Difference],
}

impl<'a> JsonSearch<'a> {
    fn new(Ended { fuzzed, root, saved, .. }: &'a Ended) -> Self {
        let as_sent = |input: &Fields| RawValue::from_string(Value::Map(input.clone()).text(root)).expect("it is JSON");
        let finding =
            fuzzed.finding.as_ref().map(|FuzzFinding { kind, op, case, original, outcome, repeats }| JsonFinding {
                kind: *kind,
                odd: &outcome.failed_engines,
                name: &case.name,
                op,
                input: as_sent(&case.input),
                original: as_sent(original),
                yaml: case.block("  "),
                repeats: *repeats,
                saved: matches!(saved, Some(Ok(_))),
                errors: &outcome.errors,
                differences: &outcome.differences,
            });
        let FuzzSummary { exhausted, shapes, normalised, faults, .. } = fuzzed;
        Self {
            counts: fuzzed.counts(),
            finding,
            exhausted: *exhausted,
            shapes,
            notes: notes(fuzzed),
            excused: normalised,
            faults,
        }
    }
}
