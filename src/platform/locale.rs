//! The locale that engines get: UTF-8, with text sorted by code point and numbers not grouped.

use super::system::System;

/// Where glibc keeps that locale.
pub const PLAIN_FOLDER: &str = "/usr/lib/locale/C.utf8";

/// The variables that ask for it.
pub fn plain_variables(system: System) -> &'static [(&'static str, &'static str)] {
    match system {
        System::Linux => &[("LANG", "C.UTF-8"), ("LC_ALL", "C.UTF-8")],
        // Before macOS 15 there is no `C.UTF-8`. `LC_CTYPE` brings the encoding, and leaves sorting and numbers alone.
        System::MacOs => &[("LANG", "C"), ("LC_CTYPE", "en_US.UTF-8")],
        // Tools that come from Unix, such as Git's, read the first two. Python would use the machine's code page.
        System::Windows => &[("LANG", "C.UTF-8"), ("LC_ALL", "C.UTF-8"), ("PYTHONUTF8", "1")],
    }
}

/// Whether our value for the variable `ours` would override the user's for the variable `theirs`.
pub fn overrides(ours: &str, theirs: &str) -> bool {
    match ours {
        "LC_ALL" => theirs == "LANG" || theirs.starts_with("LC_"),
        _ => ours.starts_with("LC_") && theirs == "LANG",
    }
}

/// The code from which an engine gets its locale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LocaleReader {
    /// The C library, or one that reads the same variables, as Node's does.
    CLibrary,
    /// Swift's. It has the Mac's own settings, and a fixed locale elsewhere.
    Foundation,
    /// Java, .NET, a browser or JavaScriptCore. They ask a Mac for its own settings.
    OwnRuntime,
}

/// Whether `LC_ALL` is sure to set the locale that `reader` gives.
pub fn follows_locale_variables(reader: LocaleReader, system: System) -> bool {
    match reader {
        LocaleReader::CLibrary => system != System::Windows,
        LocaleReader::Foundation => false,
        LocaleReader::OwnRuntime => system == System::Linux,
    }
}

/// Whether `TZ` is sure to set a program's time zone. On Windows, Java, .NET and Go ignore it.
pub fn follows_time_zone_variable(system: System) -> bool {
    system != System::Windows
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The locale of `category`, by POSIX's order, once the user has set `theirs`.
    fn locale_of(category: &str, system: System, theirs: &[(&'static str, &'static str)]) -> &'static str {
        let is_kept = |(ours, _): &&(&str, &str)| !theirs.iter().any(|(name, _)| overrides(ours, name));
        let variables: Vec<_> = theirs.iter().chain(plain_variables(system).iter().filter(is_kept)).collect();
        let value = |wanted: &str| variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value);
        ["LC_ALL", category, "LANG"].into_iter().find_map(value).unwrap()
    }

    #[test]
    fn every_system_sorts_and_groups_as_c_does_and_reads_utf8() {
        for system in [System::Linux, System::MacOs, System::Windows] {
            for category in ["LC_COLLATE", "LC_NUMERIC", "LC_MONETARY", "LC_TIME", "LC_MESSAGES"] {
                assert_eq!(locale_of(category, system, &[]).split('.').next(), Some("C"), "{system:?} {category}");
            }
            assert!(locale_of("LC_CTYPE", system, &[]).ends_with(".UTF-8"), "{system:?}");
        }
    }

    #[test]
    fn the_users_own_choice_wins_and_leaves_the_encoding() {
        for system in [System::Linux, System::MacOs, System::Windows] {
            assert_eq!(locale_of("LC_CTYPE", system, &[("LANG", "tr_TR.UTF-8")]), "tr_TR.UTF-8");
            let numbers = [("LC_NUMERIC", "de_DE.UTF-8")];
            assert_eq!(locale_of("LC_NUMERIC", system, &numbers), "de_DE.UTF-8");
            assert!(locale_of("LC_CTYPE", system, &numbers).ends_with(".UTF-8"), "{system:?}");
        }
    }
}
