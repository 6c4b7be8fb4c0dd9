//! The `golden/` folder. This is the one place that writes to it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use super::format::{self, FormatVersion, Writer};
use super::{Golden, Record};
use crate::error::{Error, ErrorContext, Result};
use crate::output::Output;
use crate::output::transcript::Transcript;
use crate::platform::files::{FileStamp, is_same_file};
use crate::project::glob::{self, HiddenFiles};
use crate::project::lock::{Access, Lock, LockGuard};
use crate::project::{GOLDEN_FOLDER, Project, submodules};
use crate::replace::Replacement;
use crate::suite::case::Spelling;
use crate::suite::line_ends::LineEnds;
use crate::suite::{Case, Suite};
use crate::text::shell_command;

const DRAFT_NAME: &str = ".bless.tmp";

/// A suite's golden as it was read, or the place for one.
pub struct GoldenFile {
    pub suite: String,
    /// Its path, as messages give it.
    pub name: String,
    path: PathBuf,
    /// Both are `None` if there is no such file.
    stamp: Option<FileStamp>,
    golden: Option<Golden>,
}

impl GoldenFile {
    pub fn load(project: &Project, suite: &str) -> Result<Self> {
        let path = path_of(project, suite);
        let name = project.name_of(&path);
        let stamp = FileStamp::at(&path);
        let golden = match Output::from_path(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                glob::refuse_dangling_links(&path)?;
                None
            }
            content => Some(format::parse(&name, content.context(|| format!("can't read {name}"))?)?),
        };
        Ok(Self { suite: suite.into(), name, path, stamp, golden })
    }

    pub fn exists(&self) -> bool {
        self.golden.is_some()
    }

    /// How many records it has.
    pub fn len(&self) -> usize {
        self.golden.as_ref().map_or(0, |golden| golden.records.len())
    }

    /// The name and the record at `place`.
    pub fn record(&self, place: usize) -> (&str, &Record) {
        let found = self.golden.as_ref().and_then(|golden| golden.records.get_index(place));
        let (name, record) = found.expect("a record of this golden");
        (name, record)
    }

    pub fn lines_of(&self, place: usize) -> io::Result<Transcript> {
        self.golden.as_ref().expect("it has a record").lines_of(self.record(place).1)
    }

    /// The place of the record of `case`, whose id is `id`.
    pub fn find(&self, case: Case, id: &str) -> Option<usize> {
        let records = &self.golden.as_ref()?.records;
        records.get_index_of(case.name_in(id)).or_else(|| {
            other_spellings(case).iter().find_map(|&spelling| {
                let mut id = String::new();
                case.write_id_as(spelling, &mut id).ok()?;
                records.get_index_of(case.name_in(&id))
            })
        })
    }

    /// Whether the record at `place` was made from the op and the input that `case` has now, in any checkout.
    pub fn is_current(&self, place: usize, case: Case) -> Result<bool> {
        for line_ends in [LineEnds::AsOnDisk, LineEnds::Lf, LineEnds::CrLf] {
            for &spelling in [Spelling::Composed].iter().chain(other_spellings(case)) {
                if case.input_hash_with(spelling, line_ends)? == self.record(place).1.facts.input_hash {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The places of the records whose case `suite` no longer has.
    pub fn orphaned(&self, suite: &Suite) -> Vec<usize> {
        let mut has_case = vec![false; self.len()];
        if !has_case.is_empty() {
            for place in suite.cases().filter_map(|case| self.find(case, &case.id())) {
                has_case[place] = true;
            }
        }
        (0..has_case.len()).filter(|&place| !has_case[place]).collect()
    }

    /// The file's bytes, if there is one.
    pub fn content(&self) -> Option<&Output> {
        self.golden.as_ref().map(|golden| &golden.content)
    }

    /// The lock keeps out other runs, but not git or an editor.
    pub fn require_unchanged(&self) -> Result<()> {
        if FileStamp::at(&self.path) == self.stamp {
            return Ok(());
        }
        Err(Error::new(format!("{} changed while `bless` ran, so it was left as it is now", self.name))
            .help("run the same command again"))
    }
}

fn other_spellings(case: Case) -> &'static [Spelling] {
    if case.has_several_spellings() { &[Spelling::Decomposed, Spelling::AsOnDisk] } else { &[] }
}

/// A golden that was first written on a Mac may have the decomposed spelling of its suite's name.
fn path_of(project: &Project, suite: &str) -> PathBuf {
    let spelt = |spelling: Spelling| project.root.join(GOLDEN_FOLDER).join(format!("{}.txt", spelling.of(suite)));
    let [composed, decomposed] = [Spelling::Composed, Spelling::Decomposed].map(spelt);
    if composed != decomposed && !composed.exists() && decomposed.exists() { decomposed } else { composed }
}

/// The names under which there is a golden that belongs to none of `suites`.
pub fn strays(project: &Project, suites: &[&str]) -> Result<Vec<String>> {
    let folder = project.root.join(GOLDEN_FOLDER);
    submodules::refuse_missing(&folder)?;
    let by_folded_name: HashMap<String, &str> = suites.iter().map(|suite| (suite.to_lowercase(), *suite)).collect();
    let mut strays = Vec::new();
    for file in glob::files(&folder, "**/*.txt", HiddenFiles::Skip)? {
        let name = Spelling::Composed.of(&glob::relative(&file.with_extension(""), &folder).to_string_lossy());
        let suite = by_folded_name.get(&name.to_lowercase());
        if suite.is_some_and(|suite| *suite == name) {
            continue;
        }
        let content = Output::from_path(&file).context(|| format!("can't read {}", project.name_of(&file)))?;
        if format::is_golden(&content).unwrap_or(false) {
            if let Some(suite) = suite {
                refuse_other_letter_case(project, suite, &file)?;
            }
            strays.push(name);
        }
    }
    Ok(strays)
}

/// `file` would be the golden of `suite` on a disk that ignores letter case, and an orphan on any other.
fn refuse_other_letter_case(project: &Project, suite: &str, file: &Path) -> Result<()> {
    let own = path_of(project, suite);
    if own.exists() && !is_same_file(&own, file) {
        return Ok(());
    }
    let [found, wanted] = [file, &own].map(|path| project.name_of(path));
    Err(Error::new(format!("{found} differs from the suite `{suite}` in letter case, so only some systems find it"))
        .help("rename it, in the project's folder")
        .command(&shell_command(["git", "mv", &found, &wanted])))
}

/// The right to write goldens. Read them only after taking it.
pub struct GoldenLock {
    _guard: LockGuard,
}

impl GoldenLock {
    pub fn take(project: &Project) -> Result<Self> {
        Ok(Self { _guard: Lock::new(&project.state, "bless").acquire(Access::Exclusive, "is recording goldens")? })
    }

    /// Replaces a golden in one step, once the new one is safely on disk.
    pub fn replace(
        &self,
        golden: &GoldenFile,
        version: FormatVersion,
        fill: impl FnOnce(&mut Writer<&mut BufWriter<File>>) -> io::Result<()>,
    ) -> Result<()> {
        let writing = || format!("can't write {}", golden.name);
        let mut file = Replacement::start_as(&golden.path, DRAFT_NAME).context(writing)?;
        let filled =
            Writer::new(&mut file.out, version).and_then(|mut writer| fill(&mut writer)).and_then(|()| file.sync());
        golden.require_unchanged()?;
        filled.and_then(|()| file.commit()).context(writing)
    }

    /// Deletes a golden that has no record left. A link stays, and leads to a golden with none.
    pub fn empty(&self, golden: &GoldenFile) -> Result<()> {
        if golden.path.is_symlink() {
            return self.replace(golden, FormatVersion::WithoutFiles, |_| Ok(()));
        }
        golden.require_unchanged()?;
        fs::remove_file(&golden.path).context(|| format!("can't delete {}", golden.name))
    }
}
