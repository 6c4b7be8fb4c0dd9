//! What a case asked, and its sources' lines side by side. `diff` and the page show it, and it changes no status.

use serde::{Deserialize, Serialize};

use crate::explain::align::Alignment;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inspection {
    pub op: String,
    /// Each as `key=JSON`, printable.
    pub input: Vec<String>,
    /// The baseline, and the sources that agree with it.
    pub agreeing: Vec<String>,
    /// Each as `ENGINE: MESSAGE`, printable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refusals: Vec<String>,
    /// One for each of the outcome's differences; `None` if it isn't in lines, or they weren't read.
    pub alignments: Vec<Option<Alignment>>,
    /// Whether two of the engines that printed can be asked for a trace.
    pub is_traceable: bool,
}
