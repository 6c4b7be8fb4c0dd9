//! The circumstances under which an engine is run again.

use std::ffi::OsString;

use super::findings::Factor;
use crate::engine::command_env::CommandEnv;
use crate::engine::step;
use crate::error::Result;
use crate::platform::{files, locale};
use crate::process::cleanup::TempFolder;
use crate::project::engine_config::EngineConfig;

/// One each side of Greenwich, both with summer time. The first needs no zone database.
pub const TIME_ZONES: [&str; 2] = ["PST8PDT", "Pacific/Chatham"];
/// It has a decimal comma, an alphabet of its own, and a dotless i.
pub const LOCALE: &str = "tr_TR.UTF-8";

/// One change to one factor.
pub struct Variation {
    pub factor: Factor,
    /// What a difference calls its lines.
    pub name: String,
    pub env: Vec<(&'static str, OsString)>,
}

/// [`LOCALE`] if the machine has it, or else any other that isn't English.
pub fn installed_locale(env: &CommandEnv) -> Option<String> {
    let listed = step::ask(env, "listing the locales", &["locale".into(), "-a".into()]).ok()?;
    let is_foreign = |name: &&str| name.contains('_') && !name.starts_with("en_") && !name.contains(' ');
    let foreign = listed.lines().filter(is_foreign).filter(|name| name.ends_with(".utf8") || name.ends_with(".UTF-8"));
    foreign.min_by_key(|name| name.split('.').next() != LOCALE.split('.').next()).map(Into::into)
}

/// A folder of locales in which [`LOCALE`] names the plain one. A program that couldn't load it would lose UTF-8 too.
pub fn stand_in_locale() -> Result<TempFolder> {
    let folder = TempFolder::new()?;
    files::link(locale::PLAIN_FOLDER.as_ref(), &folder.path().join(LOCALE))?;
    Ok(folder)
}

/// The plain rerun is last, so that an answer that follows the clock has changed there if it has anywhere.
pub fn all(locale: &str, stand_in: Option<&TempFolder>) -> Vec<Variation> {
    let mut variations = Vec::new();
    for zone in TIME_ZONES {
        variations.push(Variation {
            factor: Factor::TimeZone,
            name: format!("TZ={zone}"),
            env: vec![("TZ", zone.into())],
        });
    }
    let mut env = vec![("LANG", locale.into()), ("LC_ALL", locale.into())];
    if let Some(folder) = stand_in {
        env.push(("LOCPATH", folder.path().into()));
    }
    variations.push(Variation { factor: Factor::Locale, name: format!("LC_ALL={locale}"), env });
    variations.push(Variation { factor: Factor::Order, name: "reverse order".into(), env: Vec::new() });
    variations.push(Variation { factor: Factor::Nothing, name: "a later run".into(), env: Vec::new() });
    variations
}

/// The factors that the engine's `env` sets.
pub fn pinned(engine: &EngineConfig) -> Vec<Factor> {
    let mut pinned = Vec::new();
    if engine.env.contains_key("TZ") {
        pinned.push(Factor::TimeZone);
    }
    if engine.env.contains_key("LANG") || engine.env.contains_key("LC_ALL") {
        pinned.push(Factor::Locale);
    }
    pinned
}
