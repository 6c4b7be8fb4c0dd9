//! Catches what a linked engine prints with `println!`. It can't be told which case that was for, so it is never
//! compared, and it must not pass for having been.

use std::io::{self, PipeReader, Read};
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::Duration;

use crate::engine::fault::{Cause, Fault};
use crate::platform::pipes::wait_for_pipes;
use crate::platform::streams;
use crate::process::child;

pub const KEPT_BYTES: usize = 200;
/// An engine that hangs may hold the lock of standard output for ever.
const TIME_TO_FLUSH: Duration = Duration::from_secs(1);

static PIPE: OnceLock<PipeReader> = OnceLock::new();
/// The start of what has been printed. Whoever reads the pipe holds this.
static CAUGHT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// From now on, only `streams::stdout` reaches the real standard output.
pub fn start_catching() -> io::Result<()> {
    let _alone = CAUGHT.lock().unwrap();
    if PIPE.get().is_some() {
        return Ok(());
    }
    let (reader, writer) = child::incoming_pipe()?;
    streams::flush_stdout();
    streams::divert_stdout(&writer)?;
    let reader = PIPE.get_or_init(|| reader);
    std::thread::spawn(move || {
        while wait_for_pipes(None, Some(reader), None, Duration::from_secs(3600)).is_ok() {
            if !read_pipe(reader, &mut CAUGHT.lock().unwrap()) {
                return;
            }
        }
    });
    Ok(())
}

/// The start of what has been printed since the last call.
pub fn take() -> Vec<u8> {
    let (flushed, done) = mpsc::channel();
    std::thread::spawn(move || {
        streams::flush_stdout();
        _ = flushed.send(());
    });
    _ = done.recv_timeout(TIME_TO_FLUSH);
    let mut caught = CAUGHT.lock().unwrap();
    if let Some(reader) = PIPE.get() {
        read_pipe(reader, &mut caught);
    }
    std::mem::take(&mut caught)
}

pub fn fault(printed: &[u8]) -> Box<Fault> {
    Cause::StrayOutput { text: String::from_utf8_lossy(printed.trim_ascii_end()).into() }.into()
}

/// Reads what is there. Says whether the pipe is still open.
fn read_pipe(mut reader: &PipeReader, caught: &mut Vec<u8>) -> bool {
    if !wait_for_pipes(None, Some(reader), None, Duration::ZERO).is_ok_and(|ready| ready.stdout) {
        return true;
    }
    let mut buffer = [0; 64 << 10];
    let Ok(read) = reader.read(&mut buffer) else { return true };
    let room = KEPT_BYTES - caught.len();
    caught.extend_from_slice(&buffer[..read.min(room)]);
    read > 0
}
