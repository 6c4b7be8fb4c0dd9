//! The ways in which a kick can end.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Goal,
    Wide,
    Over,
    Post,
    Bar,
    Saved,
    Parried,
    Short,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Wide => "wide",
            Self::Over => "over",
            Self::Post => "post",
            Self::Bar => "bar",
            Self::Saved => "saved",
            Self::Parried => "parried",
            Self::Short => "short",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.word())
    }
}
