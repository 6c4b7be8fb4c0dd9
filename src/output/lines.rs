//! Reads bytes as lines.

use std::borrow::Cow;
use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memrchr};

use crate::limits;
use crate::text::mebibytes;

/// Small enough that the buffers of a few sources stay in the processor's cache.
pub(super) const READ_SIZE: usize = 128 << 10;

/// A stream of lines. Each keeps its newline, so a missing last one shows.
pub struct Lines<'a> {
    buffer: Cow<'a, [u8]>,
    reader: Option<Box<dyn Read + Send + 'a>>,
    /// `buffer[last..start]` is the line given last, `start..whole` whole lines, `whole..end` part of one.
    last: usize,
    start: usize,
    whole: usize,
    end: usize,
    number: u64,
    /// What a file's size says is still to be read.
    bytes_left: u64,
}

impl<'a> Lines<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let end = bytes.len();
        Self { buffer: bytes.into(), reader: None, last: 0, start: 0, whole: end, end, number: 0, bytes_left: 0 }
    }

    /// Lines that come after `number` others.
    pub fn after(number: u64, bytes: &'a [u8]) -> Self {
        Self { number, ..Self::of(bytes) }
    }

    pub fn from_reader(reader: impl Read + Send + 'a) -> Self {
        Self::from_reader_of_len(reader, u64::MAX)
    }

    /// A short stream gets a short buffer. It is read to its end, even if `len` is wrong.
    pub fn from_reader_of_len(reader: impl Read + Send + 'a, len: u64) -> Self {
        let size = len.saturating_add(1).min(READ_SIZE as u64) as usize;
        Self { buffer: vec![0; size].into(), reader: Some(Box::new(reader)), bytes_left: len, ..Self::of(b"") }
    }

    /// How many lines have been read.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether there may be more to come than one read gives.
    pub fn may_be_long(&self) -> bool {
        self.reader.is_some() && self.buffer.len() >= READ_SIZE
    }

    /// The line that [`Self::next`] just gave.
    pub fn last(&self) -> &[u8] {
        &self.buffer[self.last..self.start]
    }

    /// The whole lines that are at hand. After [`Self::fill`] there are none only at the end.
    #[inline]
    pub fn window(&self) -> &[u8] {
        &self.buffer[self.start..self.whole]
    }

    /// Passes over the first `bytes` of the window, which hold `lines` lines.
    #[inline]
    pub fn skip(&mut self, bytes: usize, lines: u64) {
        self.last = self.start;
        self.start += bytes;
        self.number += lines;
    }

    pub fn next(&mut self) -> io::Result<Option<&[u8]>> {
        self.fill()?;
        let window = self.window();
        let len = memchr(b'\n', window).map_or(window.len(), |at| at + 1);
        self.skip(len, u64::from(len > 0));
        Ok((len > 0).then(|| self.last()))
    }

    /// Moves lines to the end of `taken`, until it has `most_bytes` or `most_lines` have moved. Gives their number.
    ///
    /// It takes only lines that end in a newline. It stops before an error, which the next read then meets again.
    pub fn take(&mut self, most_lines: u64, most_bytes: usize, taken: &mut Vec<u8>) -> u64 {
        let mut moved = 0;
        while moved < most_lines && self.fill().is_ok() {
            let window = self.window();
            let fitting = &window[..window.len().min(most_bytes - taken.len())];
            let (bytes, lines) = first_lines(fitting, most_lines - moved);
            if lines == 0 {
                break;
            }
            taken.extend_from_slice(&fitting[..bytes]);
            self.skip(bytes, lines);
            moved += lines;
        }
        moved
    }

    /// Undoes the taking of the last `lines` lines, which are `taken`.
    pub fn put_back(&mut self, taken: &[u8], lines: u64) {
        let mut buffer = [taken, &self.buffer[self.start..self.end]].concat();
        self.whole = taken.len() + self.whole - self.start;
        self.end = buffer.len();
        self.last = 0;
        self.start = 0;
        self.number -= lines;
        buffer.resize(buffer.len().max(READ_SIZE), 0);
        self.buffer = buffer.into();
    }

    #[inline]
    pub fn fill(&mut self) -> io::Result<()> {
        if self.start < self.whole { Ok(()) } else { self.refill() }
    }

    /// The bytes that come next, whether or not they are whole lines. There are fewer than `least` only at the end.
    pub fn peek_bytes(&mut self, least: usize) -> io::Result<&[u8]> {
        while self.end - self.start < least && self.reader.is_some() {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// Passes over some of those bytes.
    pub fn skip_bytes(&mut self, bytes: usize) {
        self.skip(bytes, 0);
        self.whole = self.whole.max(self.start);
    }

    fn refill(&mut self) -> io::Result<()> {
        while self.start == self.whole && self.reader.is_some() {
            if self.end - self.start > limits::LINE_BYTES {
                let line = self.number + 1;
                let limit = mebibytes(limits::LINE_BYTES as u64);
                return Err(io::Error::other(format!("line {line} is longer than the limit of {limit}")));
            }
            self.read_more()?;
        }
        Ok(())
    }

    fn read_more(&mut self) -> io::Result<()> {
        let Some(reader) = &mut self.reader else { return Ok(()) };
        let buffer = self.buffer.to_mut();
        if self.start > 0 {
            buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.whole -= self.start;
            self.last = 0;
            self.start = 0;
        }
        if self.end == buffer.len() {
            buffer.resize((self.end * 2).min(limits::LINE_BYTES + 1), 0);
        }
        let read = reader.read(&mut buffer[self.end..])?;
        // A read that stops short, just where the file was to end, spares the one that would find nothing.
        let is_last = read == 0 || (read as u64 == self.bytes_left && self.end + read < buffer.len());
        self.bytes_left = self.bytes_left.saturating_sub(read as u64);
        if is_last {
            self.whole = self.end + read;
            self.reader = None;
        } else if let Some(at) = memrchr(b'\n', &buffer[self.end..self.end + read]) {
            self.whole = self.end + at + 1;
        }
        self.end += read;
        Ok(())
    }
}

/// The bytes in the first whole lines of `text`, up to `most` of them, and their number.
fn first_lines(text: &[u8], most: u64) -> (usize, u64) {
    // Counting newlines is many times as fast as finding each.
    const BLOCK: usize = 4096;
    let mut lines = 0;
    for (place, block) in text.chunks(BLOCK).enumerate() {
        let in_block = memchr_iter(b'\n', block).count() as u64;
        if lines + in_block >= most {
            let last = memchr_iter(b'\n', block).nth((most - lines - 1) as usize).expect("it was counted");
            return (place * BLOCK + last + 1, most);
        }
        lines += in_block;
    }
    (memrchr(b'\n', text).map_or(0, |last| last + 1), lines)
}
