//! Builds engines, and reuses a build only while nothing that went into it has changed.

use std::fs::{self, File};
use std::path::PathBuf;

use super::recipe::{Recipe, out_path};
use crate::error::{Context, Error, Result};
use crate::parallel;
use crate::project::Project;
use crate::project::command::Words;
use crate::project::document::Span;
use crate::project::state::{stamp, wait_for};

/// Keeps other runs from rebuilding the engines while this one uses them.
pub struct InUse(#[expect(dead_code, reason = "holds the lock")] Option<File>);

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
