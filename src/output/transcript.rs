//! All that a source has for one case: its stdout, and its files.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use super::{Output, READ_SIZE, Spool};
use crate::platform::paths::other_spellings;
use crate::text::printable;

const HEADING_START: &str = "==> ";
const HEADING_END: &str = " <==\n";
/// What the path of a case's own folder reads as.
const TMP: &str = "{tmp}";

#[derive(Clone, Debug)]
pub struct Transcript {
    /// Stdout, then each file under a line `==> NAME <==`.
    pub text: Output,
    pub files: Vec<FileSpan>,
    /// The path that has been replaced by `{tmp}`.
    pub tmp: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileSpan {
    pub name: Arc<str>,
    /// Where its heading starts in the transcript's text.
    pub heading: u64,
    pub bytes: Range<u64>,
}

/// A transcript whose text lies in an output that it shares with others.
pub struct SpooledTranscript {
    bytes: Range<u64>,
    files: Vec<FileSpan>,
}

impl From<Output> for Transcript {
    fn from(stdout: Output) -> Self {
        Self { text: stdout, files: Vec::new(), tmp: None }
    }
}

impl Transcript {
    pub fn spool_into(&self, shared: &mut Spool) -> io::Result<SpooledTranscript> {
        let start = shared.len();
        self.text.copy_to(shared)?;
        Ok(SpooledTranscript { bytes: start..shared.len(), files: self.files.clone() })
    }

    /// In stdout and all files.
    pub fn count_lines(&self) -> io::Result<u64> {
        let mut count = 0;
        for bytes in self.files.iter().map(|file| file.bytes.clone()).chain([stdout_of(&self.text, &self.files)]) {
            let mut lines = self.text.lines_in(bytes);
            while lines.next()?.is_some() {}
            count += lines.number();
        }
        Ok(count)
    }

    /// Its text as the program printed it, with the path for `{tmp}`.
    pub fn text_with_tmp_path(&self) -> io::Result<Output> {
        let mut text = Spool::default();
        match &self.tmp {
            Some(path) => copy_replacing(&self.text, TMP, path, &mut text)?,
            None => self.text.copy_to(&mut text)?,
        }
        text.finish()
    }
}

impl SpooledTranscript {
    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn read(&self, shared: &Output) -> Transcript {
        Transcript { text: shared.part(self.bytes.clone()), files: self.files.clone(), tmp: None }
    }
}

/// Where stdout lies in a transcript's `text`.
pub fn stdout_of(text: &Output, files: &[FileSpan]) -> Range<u64> {
    0..files.first().map_or(text.len(), |first| first.heading)
}

/// What a file at `path` is called. Bytes that aren't UTF-8 are spelt out, so that two names never read as one.
pub fn file_name(path: &Path) -> String {
    path.to_str().map_or_else(|| printable(path.as_os_str().as_encoded_bytes()), Into::into)
}

/// With its newline.
pub fn heading(name: &str) -> String {
    format!("{HEADING_START}{name}{HEADING_END}")
}

/// The name in a heading, which may lack its newline.
pub fn name_in_heading(heading: &str) -> Option<&str> {
    heading.trim_end_matches('\n').strip_prefix(HEADING_START)?.strip_suffix(HEADING_END.trim_end())
}

/// The files that headings mark off in `text`. After a file with no last newline, a heading starts in mid-line.
pub fn files_under_headings(text: &Output) -> io::Result<Vec<FileSpan>> {
    let mut files: Vec<FileSpan> = Vec::new();
    let mut lines = text.lines();
    let mut end = 0;
    while let Some(line) = lines.next()? {
        end += line.len() as u64;
        let Some(before_end) = line.strip_suffix(HEADING_END.as_bytes()) else { continue };
        let Some(start) = memmem::rfind(before_end, HEADING_START.as_bytes()) else { continue };
        let heading = end - (line.len() - start) as u64;
        if let Some(previous) = files.last_mut() {
            previous.bytes.end = heading;
        }
        let name = String::from_utf8_lossy(&before_end[start + HEADING_START.len()..]).into();
        files.push(FileSpan { name, heading, bytes: end..text.len() });
    }
    Ok(files)
}

/// What is written to it goes to stdout, or to the file that was started last.
#[derive(Default)]
pub struct TranscriptWriter {
    text: Spool,
    files: Vec<FileSpan>,
    tmp: Option<Arc<str>>,
}

impl TranscriptWriter {
    /// One that writes `{tmp}` wherever an output that it is given has `path`.
    pub fn with_tmp(path: Option<&str>) -> Self {
        Self { tmp: path.map(Into::into), ..Self::default() }
    }

    pub fn len(&self) -> u64 {
        self.text.len()
    }

    pub fn start_file(&mut self, name: &str) -> io::Result<()> {
        self.end_file();
        let start = self.text.len();
        self.text.write_all(heading(name).as_bytes())?;
        self.files.push(FileSpan { name: name.into(), heading: start, bytes: self.text.len()..self.text.len() });
        Ok(())
    }

    pub fn add(&mut self, content: &Output) -> io::Result<()> {
        let Some(path) = &self.tmp else { return content.copy_to(&mut self.text) };
        let mut replaced = None;
        for spelling in other_spellings(path) {
            let mut next = Spool::default();
            copy_replacing(replaced.as_ref().unwrap_or(content), &spelling, TMP, &mut next)?;
            replaced = Some(next.finish()?);
        }
        copy_replacing(replaced.as_ref().unwrap_or(content), path, TMP, &mut self.text)
    }

    pub fn finish(mut self) -> io::Result<Transcript> {
        self.end_file();
        Ok(Transcript { text: self.text.finish()?, files: self.files, tmp: self.tmp })
    }

    fn end_file(&mut self) {
        if let Some(last) = self.files.last_mut() {
            last.bytes.end = self.text.len();
        }
    }
}

impl Write for TranscriptWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn copy_replacing(content: &Output, old: &str, new: &str, out: &mut impl Write) -> io::Result<()> {
    let mut start = 0;
    while start < content.len() {
        // A match that starts in this chunk may end in the next.
        let chunk = content.read(start..content.len().min(start + (READ_SIZE + old.len() - 1) as u64))?;
        let mut copied = 0;
        for found in memmem::find_iter(&chunk, old) {
            out.write_all(&chunk[copied..found])?;
            out.write_all(new.as_bytes())?;
            copied = found + old.len();
        }
        let end = chunk.len().min(READ_SIZE).max(copied);
        out.write_all(&chunk[copied..end])?;
        start += end as u64;
    }
    Ok(())
}
