//! What a suite's `fuzz:` block may say.

use crate::project::value::Value;
use crate::project::yaml::Pairs;

/// Each input's domain, where the one inferred from the cases won't do.
pub type Overrides = Pairs<Value>;
