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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HintKind {
    BrokenJson,
    DecimalComma,
    Float32,
    Hour,
    Invisible,
    JsonLayout,
    KeptSign,
    LastBits,
    LastDigit,
    Nan,
    NearZero,
    OffByOne,
    #[serde(rename = "precision-53")]
    Precision53,
    Reordered,
    Saturated,
    Shifted,
    Sign,
    Signed,
    Spelling,
    Swapped,
    ThirdSource,
    Wrapped,
}

impl Hint {
    pub fn new(kind: HintKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

impl HintKind {
    /// Whether lines that differ for another reason show it now and then.
    pub fn may_be_chance(self) -> bool {
        match self {
            Self::Hour
            | Self::LastDigit
            | Self::OffByOne
            | Self::Reordered
            | Self::Shifted
            | Self::Sign
            | Self::Signed
            | Self::Swapped => true,
            Self::BrokenJson
            | Self::DecimalComma
            | Self::Float32
            | Self::Invisible
            | Self::JsonLayout
            | Self::KeptSign
            | Self::LastBits
            | Self::Nan
            | Self::NearZero
            | Self::Precision53
            | Self::Saturated
            | Self::Spelling
            | Self::ThirdSource
            | Self::Wrapped => false,
        }
    }
}

impl Display for HintKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
