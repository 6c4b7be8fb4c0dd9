//! The `golden/` folder. This is the one place that writes to it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind};
use std::path::PathBuf;

use super::Golden;
use super::format::{self, Writer};
use crate::engine::cleanup::{self, Litter};
use crate::error::{Context, Result};
use crate::output::Output;
use crate::project::state::{stamp, wait_for};
use crate::project::{Project, glob};

const FOLDER: &str = "golden";

fn path(project: &Project, suite: &str) -> PathBuf {
    project.root.join(FOLDER).join(format!("{suite}.txt"))
}

/// The golden's path, as messages give it.
pub fn name(project: &Project, suite: &str) -> String {
    project.name_of(&path(project, suite))
}

fn read(project: &Project, suite: &str) -> Result<Option<Output>> {
    match File::open(path(project, suite)).and_then(Output::from_file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        content => content.map(Some).context(|| format!("can't read {}", name(project, suite))),
    }
}

pub fn load(project: &Project, suite: &str) -> Result<Option<Golden>> {
    read(project, suite)?.map(|content| format::parse(&name(project, suite), content)).transpose()
}

/// The names under which there is a golden that belongs to none of `suites`.
pub fn strays(project: &Project, suites: &[&str]) -> Result<Vec<String>> {
    let folder = project.root.join(FOLDER);
    let by_folded_name: HashMap<String, &str> = suites.iter().map(|suite| (suite.to_lowercase(), *suite)).collect();
    let mut strays = Vec::new();
    for file in glob::files(&folder, "**/*.txt")? {
        let name = glob::relative(&file.with_extension(""), &folder).to_string_lossy().into_owned();
        // Where letter case doesn't count, a renamed suite still opens its golden under the old name.
        let owns = |suite: &&str| *suite == name || stamp(&path(project, suite)) == stamp(&file);
        if !by_folded_name.get(&name.to_lowercase()).is_some_and(owns)
            && read(project, &name)?.is_some_and(|content| format::is_golden(&content).unwrap_or(false))
        {
            strays.push(name);
        }
    }
    Ok(strays)
}

/// The right to write goldens. Read them only after taking it, or another writer's records could be lost.
pub struct Pen<'a> {
    project: &'a Project,
    _lock: File,
}

impl<'a> Pen<'a> {
    pub fn take(project: &'a Project, notice: &dyn Fn(&str)) -> Result<Self> {
        let lock = project.state_file("bless.lock")?;
        wait_for(lock.try_lock(), || lock.lock(), notice)?;
        Ok(Self { project, _lock: lock })
    }

    /// Replaces a golden in one step, once the new one is safely on disk.
    pub fn write(
        &self,
        suite: &str,
        fill: impl FnOnce(&mut Writer<BufWriter<File>>) -> std::io::Result<()>,
    ) -> Result<()> {
        let path = path(self.project, suite);
        let folder = path.parent().expect("a golden is in a folder");
        // The name is fixed, so the next `bless` clears away what a killed one left.
        let draft = folder.join(".bless.tmp");
        let written = fs::create_dir_all(folder).and_then(|()| {
            _ = fs::remove_file(&draft);
            let (file, _listed) = cleanup::listed(|| Ok((File::create_new(&draft)?, Litter::File(draft.clone()))))?;
            let mut writer = Writer::new(BufWriter::with_capacity(128 << 10, file))?;
            fill(&mut writer)?;
            writer.into_inner().into_inner()?.sync_all()?;
            fs::rename(&draft, &path)
        });
        cleanup::hold_if_ending();
        written.context(|| format!("can't write {}", name(self.project, suite)))
    }

    pub fn delete(&self, suite: &str) -> Result<()> {
        fs::remove_file(path(self.project, suite)).context(|| format!("can't delete {}", name(self.project, suite)))
    }
}
