//! Tells dependence on earlier cases from chance.

use std::time::{Duration, Instant};

use super::names;
use super::probe::{Probe, Prober, Unfinished};
use crate::judge::order::{Dependence, OrderFinding};
use crate::parallel;
use crate::project::EngineSet;
use crate::suite::Case;

/// How often the case must pass alone, and fail after the others. A coin does both once in 4,096 tries.
const ROUNDS: usize = 6;

/// The case has passed alone, and has failed after `earlier`.
pub fn confirm(prober: &Prober, earlier: &[Case], time: Duration) -> OrderFinding {
    let dependence = |engines| Dependence {
        engines: prober.plan.project.names_in(engines),
        after: names::of(earlier),
        cases: earlier.len() as u64,
    };
    match engines_that_depend(prober, earlier, Instant::now() + time) {
        Ok(Some(engines)) => OrderFinding::Depends(dependence(engines)),
        Ok(None) => OrderFinding::Chance,
        Err(Unfinished) => OrderFinding::Unconfirmed(dependence(EngineSet::default())),
    }
}

/// `None` if the case ever fails alone, or passes after `earlier`.
fn engines_that_depend(prober: &Prober, earlier: &[Case], deadline: Instant) -> Result<Option<EngineSet>, Unfinished> {
    let repeat =
        |earlier: &[Case]| parallel::map(vec![(); ROUNDS], prober.runner.jobs, |()| prober.after(earlier, deadline));
    let alone = repeat(&[]);
    if alone.iter().flatten().any(Probe::fails) {
        return Ok(None);
    }
    let after = repeat(earlier);
    if !after.iter().flatten().all(Probe::fails) {
        return Ok(None);
    }
    let alone = alone.into_iter().collect::<Result<Vec<_>, _>>()?;
    let after = after.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(Some(prober.changed_engines(&alone[0], &after[0])))
}
