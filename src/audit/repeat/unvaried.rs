//! What couldn't be varied for an engine. Nothing that is listed here is ever reported as the same.

use serde::Serialize;

use super::factor::Factor;
use super::locales::{LocaleSource, TriedLocale};
use super::{locale_reader, variables};
use crate::engine::spec::EngineSpec;
use crate::platform::locale::{LocaleReader, follows_locale_variables, follows_time_zone_variable};
use crate::platform::system::System;
use crate::project::engine_config::{EngineConfig, LibraryLanguage};
use crate::project::runtime::Runtime;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UnvariedReason {
    /// The engine's `env` sets it.
    Pinned,
    /// No process had two cases to reverse.
    OneCase,
    /// The engine uses Swift's Foundation, which ignores the locale's variables.
    Foundation,
    /// The engine may take it from the machine's own settings, and ignore the variable.
    SystemSettings,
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
    if let Some(reason) = ignored_variable(factor, || locale_reader::of(spec), System::THIS) {
        return Some(reason);
    }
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

/// A variable that the engine ignores neither varies a factor nor pins it.
fn ignored_variable(factor: Factor, reader: impl Fn() -> LocaleReader, system: System) -> Option<UnvariedReason> {
    match factor {
        Factor::TimeZone if !follows_time_zone_variable(system) => Some(UnvariedReason::SystemSettings),
        Factor::Locale => match reader() {
            reader if follows_locale_variables(reader, system) => None,
            LocaleReader::Foundation => Some(UnvariedReason::Foundation),
            _ => Some(UnvariedReason::SystemSettings),
        },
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_says_which_engines_ignore_the_variables() {
        const FOUNDATION: Option<UnvariedReason> = Some(UnvariedReason::Foundation);
        const SETTINGS: Option<UnvariedReason> = Some(UnvariedReason::SystemSettings);
        let readers = [LocaleReader::CLibrary, LocaleReader::OwnRuntime, LocaleReader::Foundation];
        for (system, locale, time_zone) in [
            (System::Linux, [None, None, FOUNDATION], None),
            (System::MacOs, [None, SETTINGS, FOUNDATION], None),
            (System::Windows, [SETTINGS, SETTINGS, FOUNDATION], SETTINGS),
        ] {
            let reasons = |factor| readers.map(|reader| ignored_variable(factor, || reader, system));
            assert_eq!(reasons(Factor::Locale), locale, "{system:?}");
            assert_eq!(reasons(Factor::TimeZone), [time_zone; 3], "{system:?}");
        }
    }
}
