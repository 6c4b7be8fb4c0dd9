//! Leaves no process and no temporary folder behind, whichever way the runner ends.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, PoisonError, RwLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::error::Exit;

/// Something to clear away.
#[derive(Clone, PartialEq)]
pub enum Litter {
    Group(i32),
    /// Another `parity`, which is told of the signal and given time to clean up after itself.
    Runner(i32),
    Folder(PathBuf),
    File(PathBuf),
}

static LITTER: Mutex<Vec<Litter>> = Mutex::new(Vec::new());
/// Held for reading while litter is made, so that none appears unlisted during the final sweep.
static MAKING: RwLock<()> = RwLock::new(());
static ABANDONED: AtomicBool = AtomicBool::new(false);

/// Makes something with `make`, and lists the litter that it is until the [`Listed`] is dropped.
pub fn listed<T>(make: impl FnOnce() -> io::Result<(T, Litter)>) -> io::Result<(T, Listed)> {
    catch_signals();
    let _making = MAKING.read().unwrap_or_else(PoisonError::into_inner);
    let (made, litter) = make()?;
    LITTER.lock().unwrap().push(litter.clone());
    Ok((made, Listed(litter)))
}

/// Clears its litter away when dropped.
pub struct Listed(Litter);

impl Drop for Listed {
    fn drop(&mut self) {
        if !matches!(self.0, Litter::Runner(_)) {
            clear(&self.0, SIGTERM);
        }
        LITTER.lock().unwrap().retain(|litter| *litter != self.0);
    }
}

pub struct TempFolder(PathBuf, #[expect(dead_code, reason = "removes the folder when dropped")] Listed);

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        let (path, listed) = listed(|| {
            let path = tempfile::Builder::new().prefix("parity-").tempdir()?.keep();
            Ok((path.clone(), Litter::Folder(path)))
        })?;
        Ok(Self(path, listed))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

pub fn kill_group(group: i32) {
    send(-group, libc::SIGKILL);
}

fn send(target: i32, signal: i32) -> bool {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, signal) == 0 }
}

fn clear(litter: &Litter, signal: i32) {
    match litter {
        Litter::Group(group) => kill_group(*group),
        Litter::Runner(runner) => {
            let deadline = Instant::now() + Duration::from_secs(2);
            send(*runner, signal);
            while send(*runner, 0) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
        Litter::Folder(path) => _ = std::fs::remove_dir_all(path),
        Litter::File(path) => _ = std::fs::remove_file(path),
    }
}

/// Blocks for good once a signal has come, so that nothing is reported of a run that is being torn down.
pub fn hold_if_ending() {
    drop(MAKING.read());
}

pub fn catch_signals() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        let wanted = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
        let mut signals = Signals::new(wanted).expect("these signals can be caught");
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            let _no_more = MAKING.write();
            let mut litter = LITTER.lock().unwrap_or_else(PoisonError::into_inner).clone();
            litter.sort_by_key(|litter| matches!(litter, Litter::Folder(_)));
            litter.iter().for_each(|litter| clear(litter, signal));
            if ABANDONED.load(Ordering::SeqCst) {
                signal_hook::low_level::exit(Exit::Fails as i32);
            }
            _ = signal_hook::low_level::emulate_default_handler(signal);
        });
    });
}

/// True under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, `sigaction` only fills in the old one, for which zeroes are valid.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
    }
}

/// Ends the process as a failure, after the sweep. It may be called from a signal handler.
pub fn abandon() -> ! {
    ABANDONED.store(true, Ordering::SeqCst);
    send(std::process::id() as i32, SIGTERM);
    std::thread::sleep(Duration::from_secs(5));
    signal_hook::low_level::exit(Exit::Fails as i32)
}
