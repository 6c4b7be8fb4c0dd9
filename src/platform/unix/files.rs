//! What the standard library can't say of a file on every system.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt};
use std::path::{Path, PathBuf};

pub use crate::platform::common::FileStamp;

impl FileStamp {
    /// `metadata` is that of `path`, or of the link there.
    pub fn of(_path: &Path, metadata: &Metadata) -> Self {
        let changed = metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec());
        Self { inode: metadata.ino(), len: metadata.len(), changed: changed as u64 }
    }

    /// `None` if there is no such file.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self::of(path, &metadata))
    }
}

/// Whether the two are one file, under whatever names.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.metadata().is_ok_and(|one| other.metadata().is_ok_and(|other| is_same_inode(&one, &other)))
}

pub(super) fn is_same_inode(one: &Metadata, other: &Metadata) -> bool {
    one.dev() == other.dev() && one.ino() == other.ino()
}

/// Reads at `offset` without the file's own cursor, so that threads can share the file.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// Writes at `offset` without the file's own cursor.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<usize> {
    file.write_at(bytes, offset)
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to)
}

pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

/// A lasting folder in the temporary one, which no other user can read or write.
pub fn private_temp_folder() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = std::env::temp_dir().join(format!("parity-user-{user}"));
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    let metadata = folder.symlink_metadata()?;
    if metadata.uid() != user || !metadata.is_dir() || metadata.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!("{} is not this user's own folder", folder.display())));
    }
    Ok(folder)
}

/// If `program` is one of the system's stand-ins for a compiler, the command that prints the real one's path.
pub fn real_compiler_query(program: &Path) -> Option<[&'static str; 2]> {
    let is_xcode_stand_in = cfg!(target_os = "macos") && program.starts_with("/usr/bin");
    is_xcode_stand_in.then_some(["/usr/bin/xcrun", "--find"])
}

/// Whether `path`, which has no links, is the system's own or a folder that every program writes in.
pub fn is_system_path(path: &Path) -> bool {
    const TREES: [&str; 19] = [
        "/Applications",
        "/Library",
        "/System",
        "/bin",
        "/dev",
        "/etc",
        "/lib",
        "/nix",
        "/opt/homebrew",
        "/proc",
        "/run",
        "/sys",
        "/usr/bin",
        "/usr/include",
        "/usr/lib",
        "/usr/lib64",
        "/usr/local",
        "/usr/sbin",
        "/usr/share",
    ];
    const FOLDERS: [&str; 7] = ["/", "/opt", "/private/tmp", "/tmp", "/usr", "/var", "/var/tmp"];
    TREES.iter().any(|tree| path.starts_with(tree)) || FOLDERS.iter().any(|folder| path == Path::new(folder))
}
