//! The bytes of a source: in memory while they are few, on disk beyond that, and read as lines.

mod disk;
mod lines;
pub mod steps;
pub mod transcript;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::platform::files::{FileStamp, write_at};
pub use disk::DiskFile;
pub use lines::Lines;
use lines::READ_SIZE;

const IN_MEMORY: usize = 1 << 20;

#[derive(Clone, Debug)]
pub enum Output {
    Memory(Vec<u8>),
    File(Arc<DiskFile>, Range<u64>),
}

impl Output {
    /// The file at `path`. If it is large and changes later, reading it fails.
    pub fn from_path(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > IN_MEMORY as u64 {
            let named = DiskFile::Named(path.to_owned(), FileStamp::of(path, &metadata));
            return Ok(Self::File(named.into(), 0..metadata.len()));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        file.read_to_end(&mut bytes)?;
        Ok(Self::Memory(bytes))
    }

    /// Some of its bytes, which must be few enough for memory.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity((range.end - range.start) as usize);
        self.copy_part(range, &mut bytes)?;
        Ok(bytes)
    }

    /// Some of its bytes, as an output of their own.
    pub fn part(&self, range: Range<u64>) -> Self {
        match self {
            Self::Memory(bytes) => Self::Memory(bytes[range.start as usize..range.end as usize].to_vec()),
            Self::File(file, part) => Self::File(file.clone(), part.start + range.start..part.start + range.end),
        }
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, part) => part.end - part.start,
        }
    }

    pub fn copy_to(&self, to: &mut impl Write) -> io::Result<()> {
        self.copy_part(0..self.len(), to)
    }

    pub fn copy_part(&self, range: Range<u64>, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => to.write_all(&bytes[range.start as usize..range.end as usize]),
            Self::File(file, part) => {
                let range = part.start + range.start..part.start + range.end;
                io::copy(&mut FilePart { file, range }, to).map(drop)
            }
        }
    }

    pub fn reader(&self) -> Box<dyn Read + '_> {
        match self {
            Self::Memory(bytes) => Box::new(&bytes[..]),
            Self::File(file, part) => Box::new(FilePart { file, range: part.clone() }),
        }
    }

    /// Whether it is more than white space.
    pub fn has_text(&self) -> io::Result<bool> {
        for start in (0..self.len()).step_by(READ_SIZE) {
            if !self.read(start..self.len().min(start + READ_SIZE as u64))?.trim_ascii_start().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn lines(&self) -> Lines<'_> {
        self.lines_in(0..self.len())
    }

    pub fn lines_in(&self, range: Range<u64>) -> Lines<'_> {
        match self {
            Self::Memory(bytes) => Lines::of(&bytes[range.start as usize..range.end as usize]),
            Self::File(file, part) => {
                let range = part.start + range.start..part.start + range.end;
                let len = range.end - range.start;
                Lines::from_reader_of_len(FilePart { file, range }, len)
            }
        }
    }
}

/// Keeps a batch of outputs within bounds: past a budget, they go into one shared file.
#[derive(Default)]
pub struct Overflow {
    held: u64,
    /// Once there is a file: what writes to it, and what reads from it.
    file: Option<(File, Arc<DiskFile>)>,
}

impl Overflow {
    pub const BUDGET: u64 = 16 << 20;

    pub fn admit(&mut self, output: &mut Output) -> io::Result<()> {
        self.held += output.len().min(IN_MEMORY as u64);
        if self.held <= Self::BUDGET {
            return Ok(());
        }
        if self.file.is_none() {
            let file = tempfile::tempfile()?;
            self.file = Some((file.try_clone()?, DiskFile::Open(file).into()));
        }
        let (writer, reader) = self.file.as_ref().expect("it was just made");
        let start = writer.metadata()?.len();
        output.copy_to(&mut FileEnd { file: writer, offset: start })?;
        *output = Output::File(reader.clone(), start..start + output.len());
        Ok(())
    }
}

/// Writes without the file's own cursor, which on Windows any read moves.
struct FileEnd<'a> {
    file: &'a File,
    offset: u64,
}

impl Write for FileEnd<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = write_at(self.file, bytes, self.offset)?;
        self.offset += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads without the file's own cursor, so that threads can share the file.
struct FilePart<'a> {
    file: &'a DiskFile,
    range: Range<u64>,
}

impl Read for FilePart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = (self.range.end - self.range.start).min(buffer.len() as u64) as usize;
        let read = self.file.read_at(&mut buffer[..most], self.range.start)?;
        self.range.start += read as u64;
        Ok(read)
    }
}

/// Collects an [`Output`]. Its file has no name, so nothing is left behind however the run ends.
#[derive(Debug, Default)]
pub struct Spool {
    memory: Vec<u8>,
    file: Option<Box<BufWriter<File>>>,
    len: u64,
}

impl Spool {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn finish(self) -> io::Result<Output> {
        Ok(match self.file {
            Some(file) => Output::File(DiskFile::Open(file.into_inner()?).into(), 0..self.len),
            None => Output::Memory(self.memory),
        })
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.memory.len() + bytes.len() > IN_MEMORY {
            let mut file = BufWriter::with_capacity(READ_SIZE, tempfile::tempfile()?);
            file.write_all(&std::mem::take(&mut self.memory))?;
            self.file = Some(Box::new(file));
        }
        match &mut self.file {
            Some(file) => file.write_all(bytes)?,
            None => self.memory.extend_from_slice(bytes),
        }
        self.len += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
