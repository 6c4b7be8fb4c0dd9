//! Runs a case again with every engine on one maths library, to tell that library's last bits from a port's.

use super::inspect::InspectedCase;
use super::runner::Runner;
use crate::engine::Tracing;
use crate::engine::maths::UnreachedEngine;
use crate::error::Result;
use crate::explain::difference::Difference;
use crate::judge::outcome::EngineError;
use crate::judge::referee::Referee;
use crate::plan::SuiteWork;

/// Why engines' numbers differ.
#[derive(Debug)]
pub enum NumbersCause {
    /// On one library they agree to the last bit.
    MathsLibrary,
    /// They still differ, in these places.
    Port(Vec<Difference>),
    /// It could be either, since these can't be given the library.
    Unknown(Vec<UnreachedEngine>),
    Failed(EngineError),
}

pub(super) fn find(runner: &Runner, inspected: &InspectedCase) -> Result<NumbersCause> {
    let InspectedCase { plan, planned, case, .. } = inspected;
    let engines = inspected.printers().into_iter().collect();
    let pool = runner.bits_pool(engines)?;
    let work = SuiteWork { numbers: &[case.number], engines, ..planned.work() };
    let (answers, _) = runner.ask(&pool, work, Tracing::Off)?;
    pool.close_sessions();
    for (engine, answer) in answers.iter() {
        if let Err(fault) = answer {
            return Ok(NumbersCause::Failed(EngineError::new(plan.project.engine_name(engine), fault)));
        }
    }

    let referee = Referee::new(plan, planned.id, *case, &answers);
    let mut differences = referee.lineup(engines, &Default::default()).compare(&planned.normaliser)?.differences;
    let Some(bits) = referee.compare_bits(engines, &mut differences)? else { return Ok(NumbersCause::MathsLibrary) };
    let is_unreached = |name: &String| bits.unreached.iter().any(|unreached| unreached.engine == *name);
    // With no library in common, a difference may have grown out of last bits.
    differences.retain(|difference| !is_unreached(&difference.against) && !difference.sources.iter().all(is_unreached));
    Ok(if !differences.is_empty() {
        NumbersCause::Port(differences)
    } else if bits.has_doubt {
        NumbersCause::Unknown(bits.unreached)
    } else {
        NumbersCause::MathsLibrary
    })
}
