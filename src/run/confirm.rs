//! Runs a stage's cases while the engines' `version` commands confirm their cached builds.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::thread;

use crate::engine::AskOptions;
use crate::engine::launch::BuiltEngines;
use crate::error::Result;

/// How many results may wait for the confirmation before the engines have to.
const MOST_WAITING: usize = 10_000;

/// Takes results in order, until it breaks.
pub type Receive<'a, T> = &'a mut dyn FnMut(T) -> Result<ControlFlow<()>>;

/// Calls `run`, and passes its results on to `receive` once the builds are confirmed.
///
/// If they aren't, it cancels `options` and gives `None`, and `receive` has got nothing. A result that `is_urgent` is
/// passed on as soon as may be, and not with the next.
pub fn while_confirming<T, R>(
    built: &BuiltEngines,
    options: &AskOptions,
    is_urgent: impl Fn(&T) -> bool,
    receive: Receive<T>,
    run: impl FnOnce(Receive<T>) -> Result<R>,
) -> Result<Option<R>> {
    let confirmed: OnceLock<Result<bool>> = OnceLock::new();
    let mut waiting = Vec::new();
    let mut release = |waiting: &mut Vec<T>| {
        if !confirmed.wait().clone()? {
            return Ok(ControlFlow::Break(()));
        }
        for result in waiting.drain(..) {
            if receive(result)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    let ran = thread::scope(|scope| {
        scope.spawn(|| {
            if !matches!(confirmed.get_or_init(|| built.confirm_versions()), Ok(true)) {
                options.cancel();
            }
        });
        run(&mut |result| {
            let may_wait = confirmed.get().is_none() && !is_urgent(&result) && waiting.len() < MOST_WAITING;
            waiting.push(result);
            if may_wait { Ok(ControlFlow::Continue(())) } else { release(&mut waiting) }
        })
    });
    if !confirmed.wait().clone()? {
        return Ok(None);
    }
    let ran = ran?;
    _ = release(&mut waiting)?;
    Ok(Some(ran))
}
