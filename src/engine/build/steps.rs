//! One engine's build: what goes into it, and running it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::reach::{self, BuildReach, TEXT_BYTES};
use super::record::{BuildRecord, Reason, Settings};
use super::snapshot::Snapshot;
use super::toolchain;
use super::turns::{self, BuildClaim};
use crate::engine::spec::{EngineSpec, build_folder};
use crate::engine::step::Step;
use crate::error::{Error, ErrorContext, Result};
use crate::notice;
use crate::project::command::Steps;
use crate::project::document::At;
use crate::project::words::Words;

/// How often a build is tried while its sources keep changing under it.
const TRIES: usize = 3;

pub struct Build<'a> {
    pub spec: &'a EngineSpec<'a>,
    pub claims: BTreeSet<BuildClaim>,
    pub written: &'a At<Steps>,
    steps: Vec<Vec<String>>,
    /// The folder that holds `{out}`.
    folder: PathBuf,
    is_cached: bool,
    reports: &'a BTreeSet<PathBuf>,
}

impl<'a> Build<'a> {
    pub fn of(spec: &'a EngineSpec, reports: &'a BTreeSet<PathBuf>) -> Result<Option<Self>> {
        let Some(written) = &spec.config.build else { return Ok(None) };
        let mut steps = Vec::new();
        let mut writes_out = false;
        for command in &written.commands {
            let locate = |error| spec.locate(written.span, error);
            let words = Words::new(command).map_err(locate)?;
            writes_out |= words.names().any(|name| name == "out");
            steps.push(spec.env.fill(&words).map_err(locate)?);
        }
        let folder = build_folder(spec.project, spec.config);
        let is_cached = writes_out && spec.config.sources.is_some();
        let claims = turns::claims(&steps, &spec.env.folder);
        Ok(Some(Self { spec, claims, written, steps, folder, is_cached, reports }))
    }

    /// The path of `{out}`.
    pub fn out(&self) -> PathBuf {
        self.folder.join("out")
    }

    /// The words of its steps, and of any script in them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flatten().flat_map(|argument| reach::parts_of(argument))
    }

    /// `None` if the last build can be reused.
    pub fn reason_to_run(&self) -> Result<Option<Reason>> {
        if !self.is_cached {
            return Ok(Some(Reason::NothingCached));
        }
        let mut record = self.read_record();
        if record.doubt.is_some() {
            return Ok(record.doubt);
        }
        if record.outputs.is_empty() || record.outputs.iter().any(|name| !self.folder.join(name).exists()) {
            return Ok(Some(Reason::NothingCached));
        }
        let files = self.snapshot(&record.pointed_at, &record.files);
        let mut libraries = self.ignored_libraries(&files, &record.libraries);
        libraries.0.retain(|name, _| !record.own_libraries.contains(name));
        let settings = self.settings()?;
        let reason = record.changed_file(&files, &libraries).or_else(|| record.changed_setting(&settings));
        if reason.is_none() && (files != record.files || libraries != record.libraries) {
            // With the new stamps, the next run needn't read those files again.
            record.files = files;
            record.libraries = libraries;
            _ = record.write(&self.record_path());
        }
        Ok(reason)
    }

    pub fn run(&self, reason: &Reason) -> Result<()> {
        notice::say(&format!("building {}{reason}", self.spec.config.name));
        if !self.is_cached {
            return self.run_steps();
        }
        for _ in 0..TRIES {
            if self.run_and_record()? {
                return Ok(());
            }
        }
        let error = Error::new("its sources changed during each of three builds");
        Err(self.spec.locate(self.written.span, error.help("a build must not rewrite its own `sources`")))
    }

    /// Says whether its declared files read the same afterwards.
    fn run_and_record(&self) -> Result<bool> {
        let recording = || "can't record the build";
        let last = BuildRecord { doubt: Some(Reason::NothingCached), ..self.read_record() };
        self.spec.project.state.prepare("build/records")?;
        last.write(&self.record_path()).context(recording)?;
        let settings = self.settings()?;
        let pointed_at = self.reach().map(|reach| reach.pointed_at()).unwrap_or_default();
        let before = self.snapshot(&pointed_at, &last.files);
        let libraries_before = self.ignored_libraries(&before, &last.libraries);
        let result = self.run_steps();
        let mut record = last.next(settings, &before, self.snapshot(&pointed_at, &before));
        record.note_libraries(&libraries_before, self.ignored_libraries(&record.files, &libraries_before));
        record.pointed_at = pointed_at;
        record.outputs = self.outputs();
        if result.is_err() {
            record.doubt = Some(Reason::NothingCached);
        }
        record.write(&self.record_path()).context(recording)?;
        result?;
        let reads_the_same = |path: &PathBuf| {
            let name = self.spec.project.name_of(path);
            before.0.get(&name).map(|file| &file.content) == record.files.0.get(&name).map(|file| &file.content)
        };
        Ok(self.spec.declared_files.iter().all(reads_the_same))
    }

    fn run_steps(&self) -> Result<()> {
        let Self { spec, written, .. } = self;
        self.prepare_folder()?;
        let log_name = format!("build-{}", spec.config.name);
        let step = Step { project: spec.project, env: &spec.env, what: "the build", log_name: &log_name };
        for arguments in &self.steps {
            step.run(arguments).map_err(|error| spec.locate(written.span, written.advise(error)))?.leave_daemons();
        }
        Ok(())
    }

    fn prepare_folder(&self) -> Result<()> {
        let folder = &self.folder;
        // A build without `sources` may keep its own incremental state in `{out}`.
        if self.spec.config.sources.is_some() && folder.exists() {
            fs::remove_dir_all(folder).context(|| format!("can't clear {}", folder.display()))?;
        }
        fs::create_dir_all(folder).context(|| format!("can't make {}", folder.display()))?;
        // `cc -o {out}/game` needs the folder, whereas `mkdir {out}` needs it absent.
        let out = self.out();
        let first_use = self.steps.iter().flatten().find_map(|word| word.split_once(&*out.to_string_lossy()));
        if first_use.is_some_and(|(_, after)| after.starts_with(std::path::is_separator)) {
            fs::create_dir_all(out)?;
        }
        Ok(())
    }

    fn outputs(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }

    /// No engine's name starts with a dot, so no build's folder can be in its way.
    fn record_path(&self) -> PathBuf {
        self.folder.with_file_name(format!(".{}.json", self.spec.config.name))
    }

    fn read_record(&self) -> BuildRecord {
        let mut record = BuildRecord::read(&self.record_path());
        for report in self.reports.iter().filter(|report| !self.spec.declared_files.contains(report)) {
            record.files.0.remove(&self.spec.project.name_of(report));
        }
        record
    }

    fn named_files(&self) -> Vec<PathBuf> {
        self.spec.files_named_in(self.steps.iter().flatten())
    }

    /// `None` if `depends` says what the build reads.
    fn reach(&self) -> Option<BuildReach<'a>> {
        self.spec.config.depends.is_none().then(|| BuildReach::of(self.spec, &self.steps))
    }

    fn snapshot(&self, pointed_at: &BTreeSet<PathBuf>, earlier: &Snapshot) -> Snapshot {
        let mut files = self.reach().map(|reach| reach.files(pointed_at)).unwrap_or_default();
        files.retain(|file| !self.reports.contains(file));
        files.extend(self.spec.declared_files.iter().cloned());
        files.extend(self.named_files());
        Snapshot::take(self.spec.project, files.into_iter().collect(), earlier)
    }

    /// The headers and libraries within its reach that aren't among its other `files`.
    fn ignored_libraries(&self, files: &Snapshot, earlier: &Snapshot) -> Snapshot {
        let project = self.spec.project;
        let mut libraries = self.reach().map(|reach| reach.libraries()).unwrap_or_default();
        libraries.retain(|library| !files.0.contains_key(&project.name_of(library)));
        Snapshot::take(project, libraries.into_iter().collect(), earlier)
    }

    fn settings(&self) -> Result<Settings> {
        let EngineSpec { env, config, project, .. } = self.spec;
        let mut settings = Settings::new();
        toolchain::add(&mut settings, "its command".into(), (&self.steps, &env.folder));
        toolchain::add(&mut settings, "what its `version` prints".into(), self.spec.version()?);
        for name in config.env.keys() {
            toolchain::add(&mut settings, format!("{name} in its `env`"), env.variable(name));
        }
        toolchain::add_variables(&mut settings, env, &self.scripts());
        let programs = self.steps.iter().map(|step| step[0].as_str());
        let not_built = programs.filter(|program| !program.starts_with(&*project.state.path().to_string_lossy()));
        toolchain::add_compilers(&mut settings, env, &not_built.collect::<Vec<_>>());
        Ok(settings)
    }

    /// The text of its steps, of the scripts that they name, and of a Makefile.
    fn scripts(&self) -> String {
        let sources: BTreeSet<&PathBuf> = self.spec.declared_files.iter().collect();
        let is_script = |file: &PathBuf| {
            !sources.contains(file) || file.extension().is_none_or(|ending| ending == "sh" || ending == "mk")
        };
        let mut files: Vec<PathBuf> = self.named_files().into_iter().filter(is_script).collect();
        if self.steps.iter().flatten().any(|word| word.split_whitespace().any(|word| word == "make")) {
            files.extend(["Makefile", "makefile", "GNUmakefile"].map(|name| self.spec.env.folder.join(name)));
        }
        files.retain(|file| file.metadata().is_ok_and(|about| about.len() <= TEXT_BYTES));
        let texts = files.iter().filter_map(|file| fs::read_to_string(file).ok());
        self.steps.iter().flatten().cloned().chain(texts).collect::<Vec<_>>().join("\n")
    }
}
