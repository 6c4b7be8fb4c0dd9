//! The locales that engines are tried in, and how the C library gets them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::engine::command_env::CommandEnv;
use crate::engine::step;
use crate::error::Result;
use crate::parallel;
use crate::platform::files;
use crate::platform::locale::{self, LocaleReader, follows_locale_variables};
use crate::platform::system::System;
use crate::process::cleanup::TempFolder;

/// Both have a decimal comma. Turkish has a dotless i, and Danish sorts `aa` after `z`.
const WANTED: [&str; 2] = ["tr_TR", "da_DK"];

#[derive(Serialize)]
pub struct TriedLocale {
    pub name: String,
    pub source: LocaleSource,
    /// Where the C library is to look for it.
    #[serde(skip)]
    folder: Option<PathBuf>,
    #[serde(skip)]
    _stand_in: Option<TempFolder>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LocaleSource {
    Installed,
    /// By `localedef`, from the system's sources.
    Compiled,
    /// Only programs with locale data of their own follow it.
    Missing,
}

/// The wanted locales. If the C library can have neither, there is also any other that it has and isn't English.
pub fn find(env: &CommandEnv) -> Result<Vec<TriedLocale>> {
    if !follows_locale_variables(LocaleReader::CLibrary, System::THIS) {
        let by_name = |language| TriedLocale::new(&name_of(language), LocaleSource::Missing, None);
        return Ok(WANTED.map(by_name).into());
    }
    let found = parallel::map(WANTED.into(), WANTED.len(), |language| get(env, language));
    let mut locales = found.into_iter().collect::<Result<Vec<_>>>()?;
    if locales.iter().all(|locale| locale.source == LocaleSource::Missing) {
        locales.extend(other_installed(env));
    }
    Ok(locales)
}

fn name_of(language: &str) -> String {
    format!("{language}.UTF-8")
}

fn get(env: &CommandEnv, language: &str) -> Result<TriedLocale> {
    let name = name_of(language);
    let installed = TriedLocale::new(&name, LocaleSource::Installed, None);
    if installed.is_in_effect(env) {
        return Ok(installed);
    }
    compiled(env, language, &name).map_or_else(|| stand_in(&name), Ok)
}

/// That takes a second, so the result is kept for all of the user's projects.
fn compiled(env: &CommandEnv, language: &str, name: &str) -> Option<TriedLocale> {
    let folder = files::private_temp_folder().ok()?.join("locales");
    let locale = TriedLocale::new(name, LocaleSource::Compiled, Some(&folder));
    if locale.is_in_effect(env) {
        return Some(locale);
    }
    let draft = TempFolder::new().ok()?;
    let written = draft.path().join(name);
    let arguments = ["localedef", "-i", language, "-f", "UTF-8", written.to_str()?];
    step::ask(env, "compiling a locale", &arguments.map(String::from)).ok()?;
    // Another audit may have compiled it meanwhile, and be using it.
    if !locale.is_in_effect(env) {
        fs::create_dir_all(&folder).ok()?;
        _ = fs::remove_dir_all(folder.join(name));
        _ = fs::rename(written, folder.join(name));
    }
    locale.is_in_effect(env).then_some(locale)
}

/// Makes `name` mean the plain locale. A program that couldn't load it would lose UTF-8 too.
fn stand_in(name: &str) -> Result<TriedLocale> {
    let folder = TempFolder::new()?;
    files::link(locale::PLAIN_FOLDER.as_ref(), &folder.path().join(name))?;
    let locale = TriedLocale::new(name, LocaleSource::Missing, Some(folder.path()));
    Ok(TriedLocale { _stand_in: Some(folder), ..locale })
}

fn other_installed(env: &CommandEnv) -> Option<TriedLocale> {
    let listed = step::ask(env, "listing the locales", &["locale".into(), "-a".into()]).ok()?;
    let is_foreign = |name: &&str| name.contains('_') && !name.starts_with("en_") && !name.contains(' ');
    let name = listed.lines().filter(is_foreign).find(|name| name.ends_with(".utf8") || name.ends_with(".UTF-8"))?;
    Some(TriedLocale::new(name, LocaleSource::Installed, None))
}

impl TriedLocale {
    fn new(name: &str, source: LocaleSource, folder: Option<&Path>) -> Self {
        Self { name: name.into(), source, folder: folder.map(Path::to_owned), _stand_in: None }
    }

    /// The variables that select it.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let mut variables = vec![("LANG", self.name.clone().into()), ("LC_ALL", self.name.clone().into())];
        variables.extend(self.folder.clone().map(|folder| ("LOCPATH", folder.into())));
        variables
    }

    /// Whether a C program that is given it really gets its decimal comma.
    fn is_in_effect(&self, env: &CommandEnv) -> bool {
        let mut env = env.clone();
        for (name, value) in self.variables() {
            env.set(name, value);
        }
        let answer = step::ask(&env, "trying a locale", &["locale".into(), "decimal_point".into()]);
        answer.is_ok_and(|answer| answer.trim().trim_matches('"') == ",")
    }
}
