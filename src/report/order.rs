//! In words, why a case that has failed passes alone.

use crate::judge::order::{Dependence, OrderFinding};
use crate::judge::outcome::Outcome;
use crate::text::{counted, printable};

/// How many items of a sequence are named. The command that follows has them all.
const NAMED: usize = 4;

/// It is printable.
pub fn reason(outcome: &Outcome) -> Option<String> {
    Some(printable(match outcome.order.as_deref()? {
        OrderFinding::Depends(dependence) => dependence_text(dependence),
        OrderFinding::Unconfirmed(dependence) => format!(
            "it may depend on earlier cases: it passed alone, and failed after {} in one process, but there was no \
             time to rule out chance",
            earlier_cases(dependence)
        ),
        OrderFinding::Suspected { like } => {
            format!("it may depend on earlier cases: {like} does, and fails in the same way")
        }
        OrderFinding::Chance => {
            "it fails by chance: run again in the same way, it passes at some times and fails at others".into()
        }
        OrderFinding::NotRepeated => "it passed when it was run again, and nothing made it fail a second time: it may \
                                      fail by chance, or through something outside the process, such as a file"
            .into(),
        OrderFinding::OutOfTime if outcome.status.fails() => {
            "it passed when it was run again alone, and there was no time to find out why".into()
        }
        OrderFinding::OutOfTime => "it passes alone, but it has failed among other cases, and there was no time to \
                                    find out if they are why; `parity audit repeat` checks that with no time limit"
            .into(),
    }))
}

fn earlier_cases(Dependence { after, cases, .. }: &Dependence) -> String {
    let named = if after.len() > NAMED { format!("{}, …", after[..NAMED].join(", ")) } else { after.join(", ") };
    if *cases == 1 { named } else { format!("{} ({named})", counted(*cases, "case")) }
}

fn dependence_text(dependence: &Dependence) -> String {
    let earlier = earlier_cases(dependence);
    let mut text = format!("it depends on earlier cases: it passes alone, and fails after {earlier} in one process.");
    if !dependence.engines.is_empty() {
        let engines = dependence.engines.join(" and ");
        text +=
            &format!(" Look in {engines} for state that outlives a case, such as a counter, a cache or a generator.");
    }
    text
}
