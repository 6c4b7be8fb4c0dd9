//! Finds the program that a command names.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const PROGRAM_START: [u8; 2] = *b"MZ";

/// Each file that `name` could mean to a command in `folder`. The first is the one to run.
///
/// `npm` is `npm.cmd`, and not the shell script beside it. As in cmd.exe, `gradlew` may be in the folder itself.
pub fn find_all(name: &str, search_path: Option<&OsString>, folder: &Path) -> Vec<PathBuf> {
    let find = |name: &str| {
        let files = which::which_in_all(name.to_owned(), search_path, folder).into_iter().flatten();
        files.filter(|file| can_start(file))
    };
    if name == "python3" {
        // Most installs and every venv have only `python`. The Store's stand-ins may do no more than open the Store.
        let mut found: Vec<PathBuf> = ["python", "python3", "py"].into_iter().flat_map(find).collect();
        found.sort_by_key(|path| path.parent().is_some_and(|folder| folder.ends_with("WindowsApps")));
        return found;
    }
    let found: Vec<PathBuf> = find(name).collect();
    if found.is_empty() && Path::new(name).is_relative() { find(&format!("./{name}")).collect() } else { found }
}

/// `PATHEXT` also lists endings such as `.js`, which only a shell can start. A program such as `a.out` may have any.
fn can_start(path: &Path) -> bool {
    let mut start = [0; PROGRAM_START.len()];
    has_ending(path, &["exe", "com"])
        || is_batch_file(path)
        || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok_and(|()| start == PROGRAM_START)
}

fn is_batch_file(path: &Path) -> bool {
    has_ending(path, &["bat", "cmd"])
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The characters that `program` wouldn't get as they are in an argument.
///
/// The standard library quotes the rest for a batch file. But cmd.exe ends a command at a line break, and reads `%`
/// again each time that the file hands its arguments on with `call`.
pub fn unsafe_characters(program: &Path) -> &'static [char] {
    if is_batch_file(program) { &['\r', '\n', '%'] } else { &[] }
}

/// The one spelling under which a variable is kept: `Path` is `PATH`.
pub fn variable_key(name: impl Into<OsString>) -> OsString {
    name.into().to_ascii_uppercase()
}
