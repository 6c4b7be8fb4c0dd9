//! Points out a suite whose cases all print the same, as when no engine reads its input.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::compare::files::{SourceFiles, parts};
use crate::engine::Answer;
use crate::normalise::Normaliser;
use crate::notice;
use crate::output::transcript::Transcript;
use crate::plan::{Plan, PlannedSuite, SuiteId};
use crate::project::ByEngine;
use crate::suite::Case;
use crate::text::counted;

/// Fewer cases may well have one answer.
const FEWEST_CASES: u32 = 3;
/// A usage message or a complaint about the input is shorter.
const MOST_BYTES: u64 = 8 << 10;
const QUOTED_CHARACTERS: usize = 60;

pub struct SameAnswers<'a> {
    plan: &'a Plan<'a>,
    suites: Vec<SuiteAnswers>,
}

#[derive(Default)]
struct SuiteAnswers {
    first: OnceLock<Vec<u8>>,
    cases: AtomicU32,
    /// Whether there is nothing to point out, since only some cases run or one has shown it.
    is_cleared: AtomicBool,
}

impl<'a> SameAnswers<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let start = |planned: &PlannedSuite| {
            let is_whole_suite = planned.work().numbers.len() == planned.suite.len() as usize;
            SuiteAnswers { is_cleared: AtomicBool::new(!is_whole_suite), ..SuiteAnswers::default() }
        };
        Self { plan, suites: plan.suites.iter().map(start).collect() }
    }

    pub fn note(&self, suite: SuiteId, case: Case, answers: &ByEngine<Answer>) {
        let seen = &self.suites[suite.place()];
        if seen.is_cleared.load(Ordering::Relaxed) || case.entry.refused.is_some() {
            return;
        }
        let text =
            suspect_answer(case, answers).map(|answer| canonical_text(answer, &self.plan.suite(suite).normaliser));
        match text {
            Some(Ok(text)) if *seen.first.get_or_init(|| text.clone()) == text => {
                seen.cases.fetch_add(1, Ordering::Relaxed);
            }
            _ => seen.is_cleared.store(true, Ordering::Relaxed),
        }
    }

    /// For a stage in which no case failed.
    pub fn mention(self) {
        for (planned, seen) in self.plan.suites.iter().zip(self.suites) {
            let cases = seen.cases.into_inner();
            if cases < FEWEST_CASES || seen.is_cleared.into_inner() {
                continue;
            }
            let text = seen.first.into_inner().unwrap_or_default();
            let start: String = String::from_utf8_lossy(text.trim_ascii()).chars().take(QUOTED_CHARACTERS).collect();
            notice::say(&format!(
                "all {} of {} come to the same, `{start}`. Check that the engines read their inputs, and that no \
                 rule drops the answer; if it is right, give it as `expect`",
                counted(cases.into(), "case"),
                planned.suite.document.name
            ));
        }
    }
}

/// What the first engine printed, if it is short and the case doesn't say what to expect.
fn suspect_answer<'a>(case: Case, answers: &'a ByEngine<Answer>) -> Option<&'a Transcript> {
    let (_, answer) = answers.iter().next()?;
    let transcript = &answer.as_ref().ok()?.transcript;
    (case.entry.expect.is_none() && (1..=MOST_BYTES).contains(&transcript.text.len())).then_some(transcript)
}

fn canonical_text(answer: &Transcript, normaliser: &Normaliser) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for part in parts(&[SourceFiles::of_engine("the engine", answer)], normaliser)?.parts {
        let mut sources = part.sources(normaliser, None)?;
        while let Some(line) = sources[0].advance(normaliser, |_| {})? {
            text.extend_from_slice(&line.text);
            text.push(b'\n');
        }
    }
    Ok(text)
}
