//! The types in which every system answers.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// How long a process has between being asked to end and being killed.
pub const GRACE: Duration = Duration::from_secs(2);

/// Changes whenever a file is written or replaced, whatever its modification time is set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileStamp {
    pub(super) inode: u64,
    pub(super) len: u64,
    /// When the file last changed, in nanoseconds since 1970.
    pub(super) changed: u64,
}

impl FileStamp {
    pub fn changed(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed)
    }
}

pub trait RealPath {
    /// The absolute path, without links, in the form that users write and that every program takes.
    fn real_path(&self) -> io::Result<PathBuf>;
}

/// Which of a child's pipes can be used without waiting. One that has been closed at the other end can.
#[derive(Clone, Copy, Default)]
pub struct ReadyPipes {
    pub stdin: bool,
    pub stdout: bool,
    pub stderr: bool,
}

/// Whether a child can open the terminal.
#[derive(Clone, Copy, PartialEq)]
pub enum TerminalAccess {
    /// It can, but is stopped if it reads. This is the quicker start.
    Kept,
    /// It can't, so a prompt for a password fails at once.
    Removed,
}

/// A process of a tree that is still there.
pub struct Survivor {
    pub name: String,
    pub is_busy: bool,
}

/// How code in this process tried to end it.
#[derive(Clone, Copy)]
pub enum SuddenEnd {
    Exit,
    Abort,
}
