//! The circumstances under which an engine is run again.

use std::ffi::OsString;

use super::factor::Factor;
use super::locales::TriedLocale;
use crate::engine::command_env::CommandEnv;

/// One each side of Greenwich, both with summer time. The first needs no zone database.
pub const TIME_ZONES: [&str; 2] = ["PST8PDT", "Pacific/Chatham"];

/// One change to one factor.
pub struct Variation {
    pub factor: Factor,
    /// What a difference calls its lines.
    pub name: String,
    set: Vec<(&'static str, OsString)>,
    pub unset: Vec<String>,
}

impl Variation {
    fn new(factor: Factor, name: impl Into<String>) -> Self {
        Self { factor, name: name.into(), set: Vec::new(), unset: Vec::new() }
    }

    pub fn plain() -> Self {
        Self::new(Factor::Nothing, "a later run")
    }

    pub fn without(variables: &[String]) -> Self {
        Self { unset: variables.into(), ..Self::new(Factor::Variable, format!("without {}", variables.join(", "))) }
    }

    pub fn applied_to(&self, env: &CommandEnv) -> CommandEnv {
        let mut env = env.clone();
        for (name, value) in &self.set {
            env.set(name, value);
        }
        for name in &self.unset {
            env.unset(name);
        }
        env
    }
}

/// Those that every engine gets.
///
/// The plain rerun is last, so that an answer that follows the clock has changed there if it has anywhere.
pub fn all(locales: &[TriedLocale]) -> Vec<Variation> {
    let mut variations = Vec::new();
    for zone in TIME_ZONES {
        let set = vec![("TZ", zone.into())];
        variations.push(Variation { set, ..Variation::new(Factor::TimeZone, format!("TZ={zone}")) });
    }
    for locale in locales {
        let set = locale.variables();
        variations.push(Variation { set, ..Variation::new(Factor::Locale, format!("LC_ALL={}", locale.name)) });
    }
    variations.push(Variation::new(Factor::Order, "reverse order"));
    variations.push(Variation::new(Factor::Twice, "twice in a row"));
    variations.push(Variation::plain());
    variations
}
