//! Builds engines, and reuses a build only while nothing that went into it has changed.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::surroundings::Surroundings;
use crate::error::{Context, Error, Result};
use crate::parallel;
use crate::project::command::Words;
use crate::project::config::EngineConfig;
use crate::project::document::{At, Span};
use crate::project::value::Value;
use crate::project::yaml::Texts;
use crate::project::{Project, glob};

/// An engine's settings, with its files found and its surroundings worked out.
pub struct Recipe<'a> {
    pub project: &'a Project,
    pub name: &'a str,
    pub config: &'a At<EngineConfig>,
    pub surroundings: Surroundings,
    /// `sources` and `depends`.
    inputs: Vec<PathBuf>,
    version: OnceLock<Result<Option<String>>>,
}

/// Keeps other runs from rebuilding the engines while this one uses them.
pub struct InUse(#[expect(dead_code, reason = "holds the lock")] Option<File>);

impl<'a> Recipe<'a> {
    pub fn new(project: &'a Project, engine: usize) -> Result<Self> {
        let (name, config) = project.config.engines.get_index(engine).expect("an engine of this project");
        let mut inputs = find_all(project, config.sources.as_ref())?;
        let mut built_in = Vec::new();
        if config.sources.is_some() {
            built_in.push(("sources", Value::List(inputs.iter().cloned().map(Value::Path).collect())));
        }
        if config.build.is_some() {
            built_in.push(("out", Value::Text(out_path(project, name).to_string_lossy().into())));
        }
        inputs.extend(find_all(project, config.depends.as_ref())?);
        let surroundings = Surroundings::of_engine(project, config, built_in)?;
        Ok(Self { project, name, config, surroundings, inputs, version: OnceLock::new() })
    }

    /// Gives an error the engine's name, and an excerpt of `parity.yaml`.
    pub fn locate(&self, span: Span, error: Error) -> Error {
        self.project.document.locate(span, error.about(format!("engine `{}`", self.name)))
    }

    /// What its `version` command prints.
    pub fn version(&self) -> Result<Option<String>> {
        let ask = |command: &At<_>| {
            let arguments = Words::new(command).and_then(|words| self.surroundings.fill(&words));
            let printed = arguments.and_then(|arguments| self.surroundings.run_step("`version`", &arguments));
            printed.map_err(|error| self.locate(command.span, error))
        };
        self.version.get_or_init(|| self.config.version.as_ref().map(ask).transpose()).clone()
    }

    /// Adds the names and content of its sources, and of the files that `arguments` name, to `hasher`.
    pub fn hash_files<'s>(
        &self,
        arguments: impl Iterator<Item = &'s String>,
        hasher: &mut blake3::Hasher,
    ) -> Result<()> {
        let own = self.project.state("");
        let named = arguments.flat_map(|argument| [argument, argument.rsplit(['=', '@']).next().unwrap_or("")]);
        let named = named.map(|name| path_clean::clean(self.surroundings.folder.join(name)));
        let mut files: Vec<PathBuf> = named.filter(|path| !path.starts_with(&own) && path.is_file()).collect();
        files.extend(self.inputs.iter().cloned());
        files.sort();
        files.dedup();
        for path in files {
            let name = self.project.name_of(&path);
            let content = File::open(&path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
            hasher.update(format!("{name}\0{}\0", content.context(|| format!("can't read {name}"))?).as_bytes());
        }
        Ok(())
    }
}

fn find_all(project: &Project, patterns: Option<&At<Texts>>) -> Result<Vec<PathBuf>> {
    let Some(patterns) = patterns else { return Ok(Vec::new()) };
    let mut found = indexmap::IndexSet::<PathBuf>::new();
    for pattern in &patterns.0 {
        match glob::files(&project.root, pattern) {
            Ok(files) if !files.is_empty() => found.extend(files),
            Ok(_) => return Err(project.document.error(patterns.span, format!("`{pattern}` matches no file"))),
            Err(error) => return Err(project.document.locate(patterns.span, error)),
        }
    }
    if found.is_empty() {
        Err(project.document.error(patterns.span, "the list is empty"))
    } else {
        Ok(Vec::from_iter(found))
    }
}

fn out_path(project: &Project, engine: &str) -> PathBuf {
    project.state("build").join(engine).join("out")
}

/// Brings every recipe's build up to date. `notice` is told of each wait.
pub fn build_all(
    project: &Project,
    recipes: &[Recipe],
    rebuild: bool,
    notice: &(dyn Fn(&str) + Sync),
) -> Result<InUse> {
    let builds = recipes.iter().filter_map(|recipe| Build::of(recipe).transpose()).collect::<Result<Vec<_>>>()?;
    if builds.is_empty() {
        return Ok(InUse(None));
    }
    let lock = project.state_file("build.lock")?;
    let due = || -> Result<Vec<&Build>> {
        let fresh = parallel::map(builds.iter().collect(), builds.len(), |build| Ok(!rebuild && build.is_fresh()?));
        builds
            .iter()
            .zip(fresh)
            .filter_map(|(build, fresh): (_, Result<bool>)| fresh.map(|fresh| (!fresh).then_some(build)).transpose())
            .collect()
    };
    wait_for(lock.try_lock_shared(), || lock.lock_shared(), notice)?;
    if !due()?.is_empty() {
        // A lock can't change its kind in one step, so builders take turns, and no other can build in the gap.
        lock.unlock()?;
        let turn = project.state_file("builder.lock")?;
        wait_for(turn.try_lock(), || turn.lock(), notice)?;
        let due = due()?;
        if !due.is_empty() {
            wait_for(lock.try_lock(), || lock.lock(), notice)?;
            parallel::map(due, parallel::cores(), |build| build.run(notice)).into_iter().collect::<Result<()>>()?;
            lock.unlock()?;
        }
        lock.lock_shared()?;
    }
    Ok(InUse(Some(lock)))
}

/// Finishes taking a lock, and says so if that means waiting.
pub fn wait_for(
    tried: std::result::Result<(), TryLockError>,
    lock: impl FnOnce() -> std::io::Result<()>,
    notice: &dyn Fn(&str),
) -> Result<()> {
    if tried.is_err() {
        notice("waiting for another parity in this project");
        lock().context(|| "can't lock the project")?;
    }
    Ok(())
}

struct Build<'a> {
    recipe: &'a Recipe<'a>,
    span: Span,
    steps: Vec<Vec<String>>,
    out: PathBuf,
    writes_out: bool,
}

impl<'a> Build<'a> {
    fn of(recipe: &'a Recipe) -> Result<Option<Self>> {
        let Some(build) = &recipe.config.build else { return Ok(None) };
        let locate = |error| recipe.locate(build.span, error);
        let words = build.0.iter().map(Words::new).collect::<Result<Vec<_>>>().map_err(locate)?;
        let steps = words.iter().map(|words| recipe.surroundings.fill(words)).collect::<Result<_>>().map_err(locate)?;
        let writes_out = words.iter().flat_map(Words::names).any(|name| name == "out");
        Ok(Some(Self { recipe, span: build.span, steps, out: out_path(recipe.project, recipe.name), writes_out }))
    }

    fn key_file(&self) -> PathBuf {
        self.out.with_file_name("key")
    }

    /// `None` for a build that is never cached.
    fn key(&self) -> Result<Option<String>> {
        let Recipe { surroundings, config, .. } = self.recipe;
        if !self.writes_out || config.sources.is_none() {
            return Ok(None);
        }
        let compiler = |step: &Vec<String>| {
            let path = surroundings.find(&step[0]).ok()?.canonicalize().ok()?;
            (!path.starts_with(self.recipe.project.state(""))).then(|| (stamp(&path), path))
        };
        let compilers: Vec<_> = self.steps.iter().map(compiler).collect();
        let settings = (&self.steps, &surroundings.folder, &surroundings.own_env, compilers, self.recipe.version()?);
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{settings:?}").as_bytes());
        self.recipe.hash_files(self.steps.iter().flatten(), &mut hasher)?;
        Ok(Some(hasher.finalize().to_string()))
    }

    fn is_fresh(&self) -> Result<bool> {
        let Ok(built) = fs::read_to_string(self.key_file()) else { return Ok(false) };
        Ok(self.out.exists() && self.key()? == Some(built))
    }

    fn run(&self, notice: &dyn Fn(&str)) -> Result<()> {
        const TRIES: usize = 3;
        notice(&format!("building {}", self.recipe.name));
        let stamps = || self.recipe.inputs.iter().map(|path| stamp(path)).collect::<Vec<_>>();
        for tries in 1..=TRIES {
            let (before, key) = (stamps(), self.key()?);
            self.run_steps().map_err(|error| self.recipe.locate(self.span, error))?;
            let untouched = stamps() == before;
            let settled = key == self.key()?;
            // A file that the command names, and that changes with every build, is one of its products.
            if !settled && (tries < TRIES || !untouched) {
                continue;
            }
            // A source that was touched but reads the same may have been edited and put back.
            if let Some(key) = key.filter(|_| settled && untouched && self.out.exists()) {
                fs::write(self.key_file(), key).context(|| "can't record the build")?;
            }
            return Ok(());
        }
        Err(self.recipe.locate(
            self.span,
            Error::new("its sources changed during each of three builds")
                .help("a build must not rewrite its own `sources`"),
        ))
    }

    fn run_steps(&self) -> Result<()> {
        let folder = self.out.parent().expect("`out` is in a folder");
        _ = fs::remove_file(self.key_file());
        // A build that is never cached may keep its own incremental state in `{out}`.
        if self.recipe.config.sources.is_some() && folder.exists() {
            fs::remove_dir_all(folder).context(|| format!("can't clear {}", folder.display()))?;
        }
        fs::create_dir_all(folder).context(|| format!("can't make {}", folder.display()))?;
        // `cc -o {out}/game` needs the folder, whereas `mkdir {out}` needs it absent.
        let out = self.out.display().to_string();
        let first_use = self.steps.iter().flatten().find_map(|word| word.split_once(&out));
        if first_use.is_some_and(|(_, after)| after.starts_with('/')) {
            fs::create_dir_all(&self.out)?;
        }
        self.steps.iter().try_for_each(|step| self.recipe.surroundings.run_step("the build", step).map(drop))
    }
}

/// Changes whenever the file is written or replaced, whatever its modification time is set to.
pub fn stamp(path: &Path) -> Option<(u64, u64, i64, i64)> {
    path.metadata().ok().map(|about| (about.ino(), about.len(), about.ctime(), about.ctime_nsec()))
}
