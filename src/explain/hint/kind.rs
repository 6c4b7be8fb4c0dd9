//! What a hint is, and the kinds that there are.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// The likely cause of a difference, printed as `hint[KIND]: text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub kind: HintKind,
    /// The cause and the usual fix.
    pub text: String,
}

/// Reports give it a short, stable name, such as `last-digit`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HintKind {
    BrokenJson,
    DecimalComma,
    Float32,
    Invisible,
    KeptSign,
    LastBits,
    LastDigit,
    OffByOne,
    #[serde(rename = "precision-53")]
    Precision53,
    Reordered,
    Shifted,
    Sign,
    Signed,
    Spelling,
}

impl Hint {
    pub fn new(kind: HintKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

impl Display for HintKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
