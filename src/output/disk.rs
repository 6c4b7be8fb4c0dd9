//! A file that holds outputs, and that threads can read at once.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::platform::files::{FileStamp, read_at};

/// A golden's records are small, and are read in order. So a small read takes this much, and later ones find it there.
const READ_AHEAD_BYTES: usize = 16 << 10;

#[derive(Debug)]
pub enum DiskFile {
    Open(File),
    /// It is opened for each read, since a project may have more such files than a process can keep open.
    Named(PathBuf, FileStamp),
}

/// The bytes that this thread last read from a named file.
struct ReadAhead {
    path: PathBuf,
    stamp: FileStamp,
    offset: u64,
    bytes: Vec<u8>,
}

thread_local! {
    static READ_AHEAD: RefCell<Option<ReadAhead>> = const { RefCell::new(None) };
}

impl DiskFile {
    pub(super) fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Self::Open(file) => read_at(file, buffer, offset),
            Self::Named(path, stamp) if buffer.len() >= READ_AHEAD_BYTES => read_named(path, *stamp, buffer, offset),
            Self::Named(path, stamp) => READ_AHEAD.with_borrow_mut(|last| {
                let ahead = match last {
                    Some(ahead) if ahead.has(path, *stamp, offset) => ahead,
                    _ => last.insert(ReadAhead::read(path, *stamp, offset)?),
                };
                (&ahead.bytes[(offset - ahead.offset) as usize..]).read(buffer)
            }),
        }
    }
}

impl ReadAhead {
    fn read(path: &Path, stamp: FileStamp, offset: u64) -> io::Result<Self> {
        let mut bytes = vec![0; READ_AHEAD_BYTES];
        let len = read_named(path, stamp, &mut bytes, offset)?;
        bytes.truncate(len);
        Ok(Self { path: path.to_owned(), stamp, offset, bytes })
    }

    fn has(&self, path: &Path, stamp: FileStamp, offset: u64) -> bool {
        let is_same_file = self.stamp == stamp && self.path.as_os_str() == path.as_os_str();
        is_same_file && (self.offset..self.offset + self.bytes.len() as u64).contains(&offset)
    }
}

fn read_named(path: &Path, stamp: FileStamp, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let file = File::open(path)?;
    if FileStamp::of(path, &file.metadata()?) != stamp {
        return Err(io::Error::other(format!("{} changed while it was being read", path.display())));
    }
    read_at(&file, buffer, offset)
}
