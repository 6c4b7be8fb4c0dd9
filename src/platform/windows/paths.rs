//! How paths are spelt.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

pub use crate::platform::common::RealPath;

/// Stands for the `\\` of `\\server\share`.
const SHARES: &str = "UNC";

impl RealPath for Path {
    /// The system answers with `\\?\C:\…`, which cmd.exe and many compilers refuse, and in which `/` is no separator.
    fn real_path(&self) -> io::Result<PathBuf> {
        let path = self.canonicalize()?;
        let has_plain_form = matches!(prefix_of(&path), Some(Prefix::VerbatimDisk(_) | Prefix::VerbatimUNC(..)));
        Ok(if has_plain_form { with_root(&without_root(&path)) } else { path })
    }
}

fn prefix_of(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

/// `path` with `/` between its parts, which every system takes.
pub fn with_slashes(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) => text.replace('\\', "/").into(),
        None => path,
    }
}

/// The other ways in which a program may print `path`: with slashes, or escaped as in JSON.
pub fn other_spellings(path: &str) -> Vec<String> {
    vec![path.replace('\\', "/"), path.replace('\\', r"\\")]
}

/// The whole of `path`, as a relative one: `C\games` for `C:\games`.
pub fn without_root(path: &Path) -> PathBuf {
    let mut relative = match prefix_of(path) {
        Some(Prefix::Disk(letter) | Prefix::VerbatimDisk(letter)) => PathBuf::from(char::from(letter).to_string()),
        Some(Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share)) => {
            Path::new(SHARES).join(server).join(share)
        }
        _ => PathBuf::new(),
    };
    relative.extend(path.components().filter(|part| !matches!(part, Component::Prefix(_) | Component::RootDir)));
    relative
}

/// The absolute path that [`without_root`] was given.
pub fn with_root(path: &Path) -> PathBuf {
    let mut parts = path.components();
    let first = parts.next().map(|part| part.as_os_str().to_string_lossy()).unwrap_or_default();
    let mut absolute = std::ffi::OsString::from(if first == SHARES { r"\\".into() } else { format!(r"{first}:\") });
    absolute.push(parts.as_path());
    absolute.into()
}
