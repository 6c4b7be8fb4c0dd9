//! What couldn't be varied for an engine. Nothing that is listed here is ever reported as the same.

use serde::Serialize;

use super::factor::Factor;
use super::locales::{LocaleSource, TriedLocale};
use super::variables;
use crate::engine::spec::EngineSpec;
use crate::project::engine_config::{EngineConfig, LibraryLanguage};
use crate::project::runtime::Runtime;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UnvariedReason {
    /// The engine's `env` sets it.
    Pinned,
    /// No process had two cases to reverse.
    OneCase,
    /// The C library lacks a locale, and the engine may rely on that library.
    MissingLocale,
    /// The command that opens the browser may hand the page to one that is already running.
    OtherBrowser,
    /// The engine gets no variable of the caller's that it could do without.
    NoVariables,
}

/// The reasons that are known before any case has run.
pub fn reason(factor: Factor, spec: &EngineSpec, locales: &[TriedLocale]) -> Option<UnvariedReason> {
    let lacks_a_locale = locales.iter().any(|locale| locale.source == LocaleSource::Missing);
    match factor {
        _ if is_pinned(factor, spec.config) => Some(UnvariedReason::Pinned),
        Factor::TimeZone | Factor::Locale | Factor::Variable if is_other_browser(spec.config) => {
            Some(UnvariedReason::OtherBrowser)
        }
        Factor::Locale if lacks_a_locale => Some(UnvariedReason::MissingLocale),
        Factor::Variable if variables::removable(spec).is_empty() => Some(UnvariedReason::NoVariables),
        _ => None,
    }
}

pub fn is_pinned(factor: Factor, engine: &EngineConfig) -> bool {
    match factor {
        Factor::TimeZone => engine.env.contains_key("TZ"),
        Factor::Locale => engine.env.contains_key("LANG") || engine.env.contains_key("LC_ALL"),
        Factor::Nothing | Factor::Order | Factor::Twice | Factor::Variable => false,
    }
}

fn is_other_browser(engine: &EngineConfig) -> bool {
    let language = engine.library().map(|library| &library.language.value);
    matches!(language, Some(LibraryLanguage::JavaScript(Runtime::OtherBrowser(_))))
}
