//! What the traces show, in words. The terminal and the HTML page say it the same way.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use serde::Serialize;

use super::fields::{FieldRoom, FieldTable};
use crate::explain::difference::Difference;
use crate::explain::trace::step::TraceStep;
use crate::explain::trace::{PrintPosition, StateDifference};
use crate::report::screen::{self, STRONG};
use crate::report::{bits, failure};
use crate::run::cause::NumbersCause;
use crate::run::trace::{LinesAgreement, TracePair, Traces};
use crate::text::{counted, printable};

const NOT_IN_STATE: &str = "the cause is in the printing, or in state that isn't traced.";
pub const HOW_TO_TRACE: &str = "In a kit or a `call`, write `out.step(state)` at each step. An `exec` engine needs a \
    `trace:` command that prints `step=N key=value` lines.";

/// One thing to say of a pair of traces.
#[derive(Serialize)]
pub struct TraceRemark {
    text: String,
    table: Option<FieldTable>,
    marker: Option<PlotMarker>,
}

/// A step that the page's plots point out.
#[derive(Serialize)]
struct PlotMarker {
    kind: PlotMarkerKind,
    /// Its place in the trace.
    index: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum PlotMarkerKind {
    Differs,
    LastBits,
    Materially,
    OneEnds,
    InPrint,
}

impl TraceRemark {
    fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), table: None, marker: None }
    }

    fn at_step(text: String, kind: PlotMarkerKind, step: &TraceStep) -> Self {
        Self { text, table: None, marker: Some(PlotMarker { kind, index: step.index }) }
    }
}

pub fn title(pair: &TracePair) -> String {
    let [closest, engine] = &pair.engines;
    let [_, steps] = pair.drift.steps;
    printable(format!("Trace of {engine} against {closest}, {}", counted(steps, "step")))
}

pub fn remarks(pair: &TracePair, room: FieldRoom) -> Vec<TraceRemark> {
    let mut remarks = on_state(pair, room);
    remarks.extend(on_length(pair));
    remarks.extend(on_print(pair));
    remarks
}

fn on_state(TracePair { engines, drift, .. }: &TracePair, room: FieldRoom) -> Vec<TraceRemark> {
    let Some(first) = &drift.first else {
        let steps = if drift.early_end.is_some() { "every step both have" } else { "every step" };
        return vec![TraceRemark::plain(format!("State is the same at {steps}."))];
    };
    let with_fields = |text, kind, difference: &StateDifference| TraceRemark {
        table: Some(FieldTable::new(difference, engines, room)),
        ..TraceRemark::at_step(text, kind, &difference.at)
    };
    let opening = format!("State first differs at step {}", first.at.step);
    let later = match &drift.material {
        Some(material) if material.at.index == first.at.index => {
            return vec![with_fields(format!("{opening}:"), PlotMarkerKind::Differs, first)];
        }
        Some(material) => {
            let text = format!("It first differs materially at step {}:", material.at.step);
            with_fields(text, PlotMarkerKind::Materially, material)
        }
        None => TraceRemark::plain("It never differs by more than last bits."),
    };
    vec![with_fields(format!("{opening}, in last bits only:"), PlotMarkerKind::LastBits, first), later]
}

fn on_length(pair: &TracePair) -> Option<TraceRemark> {
    let last = pair.drift.early_end.as_ref()?;
    let [closest, engine] = &pair.engines;
    let [closest_steps, engine_steps] = pair.drift.steps;
    let shorter = printable(if engine_steps < closest_steps { engine } else { closest });
    let longer = printable(if engine_steps < closest_steps { closest } else { engine });
    let more = counted(closest_steps.abs_diff(engine_steps), "more step");
    let text = format!("The trace of {shorter} ends after step {}; {longer} has {more}.", last.step);
    Some(TraceRemark::at_step(text, PlotMarkerKind::OneEnds, last))
}

fn on_print(TracePair { drift, print, .. }: &TracePair) -> Option<TraceRemark> {
    let first_difference = drift.first.as_ref().map(|first| &first.at).or(drift.early_end.as_ref());
    let Some(first_difference) = first_difference else {
        return match print {
            LinesAgreement::Agrees => None,
            LinesAgreement::Differs | LinesAgreement::DiffersAt { .. } => {
                Some(TraceRemark::plain(format!("So {NOT_IN_STATE}")))
            }
        };
    };
    match print {
        LinesAgreement::Agrees => Some(TraceRemark::plain("It never shows in print.")),
        LinesAgreement::Differs => None,
        LinesAgreement::DiffersAt { line, printing } => {
            let (PrintPosition::During(step) | PrintPosition::AfterLast(step)) = printing;
            let when = match printing {
                PrintPosition::During(_) => format!("at step {}", step.step),
                PrintPosition::AfterLast(_) => format!("after the last step, {}", step.step),
            };
            let text = if step.index < first_difference.index {
                format!("Line {line} differs before that, {when}, so {NOT_IN_STATE}")
            } else {
                format!("It first shows in print {when}, in line {line}.")
            };
            Some(TraceRemark::at_step(text, PlotMarkerKind::InPrint, step))
        }
    }
}

/// Why there are fewer pairs than there might be, in printable sentences.
pub fn notes(Traces { pairs, untraced, errors, trouble, .. }: &Traces) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(errors.iter().map(|error| format!("Asked for a trace, {}", failure::error_line(error))));
    if let Some(trouble) = trouble {
        notes.push(printable(format!("The traces couldn't be compared: {trouble}")));
    }
    if !untraced.is_empty() {
        notes.push(printable(format!("No trace from {}. {HOW_TO_TRACE}", untraced.join(", "))));
    }
    if pairs.is_empty() && notes.is_empty() {
        notes.push("No traces to compare: that takes two engines that answer.".into());
    }
    notes
}

pub const CAUSE_TITLE: &str = "Run again on one maths library";

/// What that showed, in printable sentences. There are none if it wasn't done.
pub fn cause(traces: &Traces) -> Vec<String> {
    match &traces.cause {
        Some(Ok(cause)) => bits::cause(cause),
        Some(Err(error)) => vec![printable(format!("That couldn't be done: {}", error.message()))],
        None => Vec::new(),
    }
}

/// For a case that passes, how to end the verdict if a trace differs materially.
pub fn warning(traces: &Traces) -> Option<String> {
    let (pair, step) = traces.pairs.iter().find_map(|pair| Some((pair, &pair.drift.material_step()?.step)))?;
    let [closest, engine] = &pair.engines;
    let mut warning = format!("; but the trace of {engine} differs materially from {closest}'s at step {step}");
    match &traces.cause {
        Some(Ok(NumbersCause::MathsLibrary)) => warning += ", through the maths library alone",
        Some(Ok(NumbersCause::Port(differences))) => {
            if let Some(step) = differences.iter().find_map(Difference::step) {
                warning += &format!(", and on one maths library they part at step {step}");
            }
        }
        _ => {}
    }
    Some(printable(warning))
}

pub fn write(out: &mut dyn Write, traces: &Traces) -> io::Result<()> {
    for pair in &traces.pairs {
        writeln!(out, "\n{}", title(pair).style(STRONG))?;
        for TraceRemark { text, table, .. } in remarks(pair, FieldRoom::TERMINAL) {
            screen::wrapped(out, "  ", "    ", &text)?;
            if let Some(table) = table {
                table.write(out)?;
            }
        }
    }
    for note in notes(traces) {
        writeln!(out)?;
        screen::wrapped(out, "", "  ", &note)?;
    }
    for error in &traces.errors {
        if let Some(stderr) = &error.stderr {
            failure::write_stderr(out, &error.engine, stderr)?;
        }
    }
    if traces.cause.is_some() {
        writeln!(out, "\n{}", CAUSE_TITLE.style(STRONG))?;
    }
    for sentence in cause(traces) {
        screen::wrapped(out, "  ", "    ", &sentence)?;
    }
    Ok(())
}
