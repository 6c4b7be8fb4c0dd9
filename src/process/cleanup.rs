//! Leaves no process and no temporary file behind, whichever way parity ends.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::error::Exit;
use crate::platform::paths::RealPath;
use crate::platform::processes::{self, GRACE, ProcessTree};
use crate::platform::signals;

/// How long another `parity` gets to stop its own engines.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(3 * GRACE.as_secs());
const FORGET_ORPHANS_EVERY: Duration = Duration::from_secs(1);

/// Something that an interrupt has to clean up.
#[derive(Clone)]
pub enum Resource {
    Processes(ProcessTree),
    /// Another `parity`, which cleans up after itself.
    OtherParity(u32),
    /// A change to files. The function undoes it, and is also called when the [`Registration`] is dropped.
    Files(Arc<dyn Fn() + Send + Sync>),
}

static RESOURCES: Mutex<BTreeMap<u64, Resource>> = Mutex::new(BTreeMap::new());
/// Held for reading while a resource is made, so that whoever holds it for writing sees every one.
static CREATING: RwLock<()> = RwLock::new(());
static ABANDONED: AtomicBool = AtomicBool::new(false);

fn resources() -> MutexGuard<'static, BTreeMap<u64, Resource>> {
    RESOURCES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn trees() -> Vec<ProcessTree> {
    let tree = |resource: &Resource| match resource {
        Resource::Processes(tree) => Some(tree.clone()),
        _ => None,
    };
    resources().values().filter_map(tree).collect()
}

/// While it lives, an interrupt cleans its resource up.
pub struct Registration(u64);

/// Calls `create`, and registers the resource that it made. No interrupt comes between the two.
pub fn register<T>(create: impl FnOnce() -> io::Result<(T, Resource)>) -> io::Result<(T, Registration)> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    catch_interrupts();
    let _creating = CREATING.read().unwrap_or_else(PoisonError::into_inner);
    let (created, resource) = create()?;
    let key = NEXT.fetch_add(1, Ordering::Relaxed);
    resources().insert(key, resource);
    Ok((created, Registration(key)))
}

impl Drop for Registration {
    fn drop(&mut self) {
        let _creating = CREATING.read().unwrap_or_else(PoisonError::into_inner);
        let resource = resources().remove(&self.0);
        if let Some(Resource::Files(undo)) = resource {
            undo();
        }
    }
}

/// A folder that is removed when this is dropped.
pub struct TempFolder {
    path: PathBuf,
    _registration: Registration,
}

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        let (path, _registration) = register(|| {
            // With no link in it, a program prints the same path whether or not it resolves links.
            let parent = std::env::temp_dir().real_path()?;
            let path = tempfile::Builder::new().prefix("parity-").tempdir_in(parent)?.keep();
            let to_remove = path.clone();
            Ok((path, Resource::Files(Arc::new(move || _ = std::fs::remove_dir_all(&to_remove)))))
        })?;
        Ok(Self { path, _registration })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Stops every child that is left, and the daemons that any of them started.
pub fn stop_all_children() {
    processes::stop_children(&trees());
}

pub fn has_running_children() -> bool {
    processes::has_running_children(&trees())
}

/// Keeps adopted orphans from filling the system's table of processes during a long run.
pub fn forget_ended_orphans() {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let Ok(mut last) = LAST.try_lock() else { return };
    if last.get_or_insert_with(Instant::now).elapsed() > FORGET_ORPHANS_EVERY {
        let _no_new_child = CREATING.write();
        processes::forget_ended_orphans(&trees());
        *last = Some(Instant::now());
    }
}

/// Blocks for good once an interrupt has come, so that nothing is reported of a run that is being stopped.
pub fn wait_if_interrupted() {
    drop(CREATING.read());
}

pub fn catch_interrupts() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        signals::on_interrupt(|interrupt| {
            let _nothing_new = CREATING.write();
            clean_up_everything();
            if ABANDONED.load(Ordering::SeqCst) {
                signals::exit_at_once(Exit::Fails as i32);
            }
            interrupt.obey();
        });
    });
}

/// Processes go first, or they could write the files again.
fn clean_up_everything() {
    let all: Vec<Resource> = resources().values().cloned().collect();
    for resource in &all {
        if let Resource::OtherParity(process) = resource {
            processes::ask_to_end(*process, TIME_TO_CLEAN_UP);
        }
    }
    stop_all_children();
    for resource in all.iter().rev() {
        if let Resource::Files(undo) = resource {
            undo();
        }
    }
}

/// Cleans up, and ends the process as a failure. A signal handler may call it.
pub fn abandon() -> ! {
    ABANDONED.store(true, Ordering::SeqCst);
    signals::interrupt_self();
    std::thread::sleep(TIME_TO_CLEAN_UP);
    signals::exit_at_once(Exit::Fails as i32)
}
