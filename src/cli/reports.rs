//! The options that ask for report files.

use std::path::PathBuf;

use clap::Args;

use super::invocation::Invocation;
use super::{handover, report_paths};
use crate::error::{Exit, Result};
use crate::report::command::Flags;
use crate::report::github::Github;
use crate::report::html::{Html, PageOrigin};
use crate::report::json::JsonReport;
use crate::report::junit::Junit;
use crate::report::terminal::Terminal;
use crate::report::{Reports, screen};
use crate::run::Report;

#[derive(Args)]
pub struct ReportFiles {
    /// Write every outcome as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one self-contained page, with diffs side by side and plots of traces
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportFiles {
    pub fn paths(&self, invocation: &Invocation) -> Vec<PathBuf> {
        [&self.json, &self.junit, &self.html].into_iter().flatten().map(|path| invocation.path(path)).collect()
    }

    /// Whether a report can show plots, which are worth running some cases again for.
    pub fn has_page(&self) -> bool {
        self.html.is_some()
    }

    /// Whether a report gives each case's time.
    pub fn has_case_times(&self) -> bool {
        self.junit.is_some()
    }

    /// [`Self::write`], with the gate's reports on the terminal and in CI besides.
    pub fn report<'a>(
        &self,
        invocation: &Invocation,
        flags: &Flags,
        command: impl FnOnce(&mut Reports<'a>) -> Result<Exit>,
    ) -> Result<Exit> {
        self.write(invocation, flags, |reports| {
            reports.add(Terminal::new(screen::styled(), flags.clone()).with_progress());
            if let Some(github) = Github::detect(invocation.root(), flags.clone()) {
                reports.add(github);
            }
            command(reports)
        })
    }

    /// Gives `command` the reports that were asked for. If it ends with no verdict, they say so.
    pub fn write<'a>(
        &self,
        invocation: &Invocation,
        flags: &Flags,
        command: impl FnOnce(&mut Reports<'a>) -> Result<Exit>,
    ) -> Result<Exit> {
        report_paths::refuse_inputs(invocation, &self.paths(invocation))?;
        let mut reports = Reports::default();
        if let Some(path) = &self.json {
            reports.add(JsonReport::create(&invocation.path(path))?);
        }
        if let Some(path) = &self.junit {
            reports.add(Junit::create(&invocation.path(path), invocation.root(), flags.clone())?);
        }
        if let Some(path) = &self.html {
            let origin = PageOrigin::now(&handover::own_arguments(), invocation.root().as_deref());
            reports.add(Html::create(&invocation.path(path), flags.clone(), origin)?);
        }
        let exit = command(&mut reports);
        if let Err(error) = &exit {
            _ = reports.abort(error);
        }
        exit
    }
}
