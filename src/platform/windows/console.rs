//! Writes UTF-8 to a console, which would read plain bytes in its own code page.

use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::AsRawHandle;
use std::ptr::null;

use windows_sys::Win32::System::Console::{
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, SetConsoleMode, WriteConsoleW,
};

use super::handles::check;

/// A console refuses a long write.
const PIECE_BYTES: usize = 8 << 10;

pub struct ConsoleWriter {
    console: File,
    /// The start of a character whose other bytes are still to come.
    held: Vec<u8>,
}

impl ConsoleWriter {
    /// Makes the console obey styles. Gives `stream` back if it is no console.
    pub fn new(stream: File) -> Result<Self, File> {
        let mut mode = 0;
        // SAFETY: the handle is open.
        unsafe {
            if GetConsoleMode(stream.as_raw_handle(), &mut mode) == 0 {
                return Err(stream);
            }
            SetConsoleMode(stream.as_raw_handle(), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
        Ok(Self { console: stream, held: Vec::new() })
    }

    fn write_text(&self, text: &str) -> io::Result<()> {
        let units: Vec<u16> = text.encode_utf16().collect();
        let mut rest = &units[..];
        while !rest.is_empty() {
            let console = self.console.as_raw_handle();
            let mut written = 0;
            // SAFETY: the handle is open, and the length of the text is given.
            check(unsafe { WriteConsoleW(console, rest.as_ptr(), rest.len() as u32, &mut written, null()) })?;
            rest = &rest[written as usize..];
        }
        Ok(())
    }
}

impl Write for ConsoleWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        let mut text = std::mem::take(&mut self.held);
        text.extend_from_slice(piece);
        let unfinished = text.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        self.held = text.split_off(text.len() - unfinished);
        self.write_text(&String::from_utf8_lossy(&text))?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
