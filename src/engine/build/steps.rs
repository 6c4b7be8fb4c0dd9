//! One engine's build: what goes into it, and running it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::reach::{self, BuildReach, TEXT_BYTES};
use super::record::{BuildRecord, Reason, Settings};
use super::snapshot::{self, Snapshot};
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

const VERSION_SETTING: &str = "what its `version` prints";

/// When an engine's `version` command is run, if nothing else has outdated a build.
#[derive(Clone, Copy, PartialEq)]
pub enum VersionCheck {
    First,
    /// The caller runs it, and trusts no answer until then.
    Later,
}

/// Runs the engine's `version` command, if it has one.
pub fn version_hash(spec: &EngineSpec) -> Result<String> {
    Ok(toolchain::hash(spec.version()?))
}

/// What a build could read. A file may be listed twice.
struct BuildInputs {
    files: Vec<PathBuf>,
    /// The headers and libraries within its reach, ignored or not.
    libraries: BTreeSet<PathBuf>,
}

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
    pub fn reason_to_run(&self, versions: VersionCheck) -> Result<Option<Reason>> {
        if !self.is_cached {
            return Ok(Some(Reason::NothingCached));
        }
        let record = BuildRecord::read_without_files(&self.record_path());
        if record.doubt.is_some() {
            return Ok(record.doubt);
        }
        if record.outputs.is_empty() || record.outputs.iter().any(|name| !self.folder.join(name).exists()) {
            return Ok(Some(Reason::NothingCached));
        }
        let inputs = self.inputs(&record.pointed_at);
        let stamps = self.hash_of_stamps(&inputs, &record.own_libraries);
        if (stamps.is_none() || stamps != record.stamps)
            && let Some(reason) = self.changed_file(&inputs, stamps)
        {
            return Ok(Some(reason));
        }
        let version = match record.settings.get(VERSION_SETTING) {
            Some(recorded) if versions == VersionCheck::Later => recorded.clone(),
            _ => version_hash(self.spec)?,
        };
        Ok(record.changed_setting(&self.settings(version)))
    }

    /// Reads each file whose stamp has changed. `stamps` is the hash of all, from before this.
    fn changed_file(&self, inputs: &BuildInputs, stamps: Option<String>) -> Option<Reason> {
        let mut record = self.read_record();
        if record.doubt.is_some() {
            return record.doubt;
        }
        let files = Snapshot::take(self.spec.project, &inputs.files, &record.files);
        let mut libraries = self.ignored_libraries(inputs, &files, &record.libraries);
        libraries.0.retain(|name, _| !record.own_libraries.contains(name));
        let reason = record.changed_file(&files, &libraries);
        if reason.is_none() && (stamps != record.stamps || files != record.files || libraries != record.libraries) {
            // With the new stamps, the next run needn't read those files again.
            record.stamps = stamps;
            record.files = files;
            record.libraries = libraries;
            _ = record.write(&self.record_path());
        }
        reason
    }

    /// The hash of what its `version` command printed at its last build. `None` if it has no such command.
    pub fn recorded_version(&self) -> Option<String> {
        self.spec.config.version.as_ref()?;
        BuildRecord::read_without_files(&self.record_path()).settings.remove(VERSION_SETTING)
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
        let settings = self.settings(version_hash(self.spec)?);
        let pointed_at = self.reach().map(|reach| reach.pointed_at()).unwrap_or_default();
        let inputs = self.inputs(&pointed_at);
        let before = Snapshot::take(self.spec.project, &inputs.files, &last.files);
        let libraries_before = self.ignored_libraries(&inputs, &before, &last.libraries);
        let result = self.run_steps();
        let inputs = self.inputs(&pointed_at);
        let stamps = self.hash_of_stamps(&inputs, &BTreeSet::new());
        let mut record = last.next(settings, &before, Snapshot::take(self.spec.project, &inputs.files, &before));
        record.note_libraries(&libraries_before, self.ignored_libraries(&inputs, &record.files, &libraries_before));
        record.stamps = stamps;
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

    fn inputs(&self, pointed_at: &BTreeSet<PathBuf>) -> BuildInputs {
        let reach = self.reach();
        let mut files = reach.as_ref().map(|reach| reach.files(pointed_at)).unwrap_or_default();
        files.retain(|file| !self.reports.contains(file));
        files.extend(self.spec.declared_files.iter().cloned());
        files.extend(self.named_files());
        BuildInputs { files, libraries: reach.map(|reach| reach.libraries()).unwrap_or_default() }
    }

    fn hash_of_stamps(&self, inputs: &BuildInputs, own_libraries: &BTreeSet<String>) -> Option<String> {
        let is_own = |library: &&PathBuf| own_libraries.contains(&self.spec.project.name_of(library));
        let libraries = inputs.libraries.iter().filter(|library| !is_own(library));
        snapshot::hash_of_stamps(&Vec::from_iter(inputs.files.iter().chain(libraries).map(PathBuf::as_path)))
    }

    /// The libraries of `inputs` that aren't among its other `files`.
    fn ignored_libraries(&self, inputs: &BuildInputs, files: &Snapshot, earlier: &Snapshot) -> Snapshot {
        let project = self.spec.project;
        let ignored = inputs.libraries.iter().filter(|library| !files.0.contains_key(&project.name_of(library)));
        Snapshot::take(project, &Vec::from_iter(ignored.cloned()), earlier)
    }

    fn settings(&self, version_hash: String) -> Settings {
        let EngineSpec { env, config, project, .. } = self.spec;
        let mut settings = Settings::new();
        toolchain::add(&mut settings, "its command".into(), (&self.steps, &env.folder));
        settings.insert(VERSION_SETTING.into(), version_hash);
        for name in config.env.keys() {
            toolchain::add(&mut settings, format!("{name} in its `env`"), env.variable(name));
        }
        toolchain::add_variables(&mut settings, env, &self.scripts());
        let programs = self.steps.iter().map(|step| step[0].as_str());
        let not_built = programs.filter(|program| !program.starts_with(&*project.state.path().to_string_lossy()));
        toolchain::add_compilers(&mut settings, env, &not_built.collect::<Vec<_>>());
        settings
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
