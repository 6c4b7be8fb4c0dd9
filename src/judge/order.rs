//! What is known of a case that has failed, and that passes alone in new processes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum OrderFinding {
    /// It passes alone every time, and fails after some other cases every time.
    Depends(Dependence),
    /// It has passed alone and failed after some other cases, but there was no time to rule out chance.
    Unconfirmed(Dependence),
    /// It had no search of its own. The case `like`, which fails in the same way, depends on earlier cases.
    Suspected { like: String },
    /// With the same cases before it, it has both passed and failed.
    Chance,
    /// Nothing made it fail again.
    NotRepeated,
    /// There was no time to find out more.
    OutOfTime,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependence {
    /// Those whose answer the earlier cases change. They are known once that is confirmed.
    pub engines: Vec<String>,
    /// The earlier cases in their order, as `--after` takes them.
    pub after: Vec<String>,
    /// How many they are, since an item of `after` may be a range.
    pub cases: u64,
}

impl OrderFinding {
    /// The cases after which it has failed.
    pub fn dependence(&self) -> Option<&Dependence> {
        match self {
            Self::Depends(dependence) | Self::Unconfirmed(dependence) => Some(dependence),
            _ => None,
        }
    }
}
