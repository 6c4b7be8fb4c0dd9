//! The things that an answer should not depend on.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    /// The answer varies by itself.
    Nothing,
    Order,
    TimeZone,
    Locale,
    /// Whether the same case has just run.
    Twice,
    /// One of the caller's shell.
    Variable,
}

impl Factor {
    pub const ALL: [Self; 6] = [Self::Nothing, Self::Order, Self::TimeZone, Self::Locale, Self::Twice, Self::Variable];
}
