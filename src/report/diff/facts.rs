//! What a case asked, and which sources agree on it.

use indexmap::IndexSet;
use serde::Serialize;

use crate::judge::inspection::Inspection;
use crate::judge::outcome::Outcome;
use crate::text::printable;

#[derive(Serialize)]
pub struct CaseFact {
    pub label: &'static str,
    /// It is printable.
    pub text: String,
}

pub fn facts(outcome: &Outcome, Inspection { op, input, agreeing, refusals, .. }: &Inspection) -> Vec<CaseFact> {
    let mut facts = Vec::new();
    facts.push(CaseFact { label: "op", text: op.clone() });
    facts.push(CaseFact { label: "input", text: input.join(" ") });
    facts.extend(refusals.iter().map(|refusal| CaseFact { label: "refused", text: refusal.clone() }));
    if agreeing.len() > 1 {
        facts.push(CaseFact { label: "agree", text: agreeing.join(", ") });
    }
    let groups: IndexSet<&[String]> = outcome.differences.iter().map(|difference| &difference.sources[..]).collect();
    for sources in groups {
        let label = if sources.len() == 1 { "differs" } else { "differ" };
        facts.push(CaseFact { label, text: printable(sources.join(", ")) });
    }
    // A source that agrees with no other is named as what the others differ from.
    if let [only] = &agreeing[..]
        && outcome.differences.iter().any(|difference| difference.against == *only)
    {
        facts.push(CaseFact { label: "from", text: only.clone() });
    }
    let failed: Vec<&str> = outcome.errors.iter().map(|error| &*error.engine).collect();
    facts.push(CaseFact { label: "failed", text: printable(failed.join(", ")) });
    facts.retain(|fact| !fact.text.is_empty());
    facts
}
