//! Finds the variables of the caller's shell that an engine's answers depend on, by taking them away.

use std::collections::BTreeSet;

use crate::engine::spec::EngineSpec;
use crate::environment;
use crate::error::Result;
use crate::platform::locale::plain_variables;
use crate::platform::system::System;

/// parity sets these itself, beside those of the locale.
const OWN: [&str; 4] = ["TZ", "NO_COLOR", "PWD", "PYTHONPYCACHEPREFIX"];
/// These choose which program runs. Without them another would, or a tool would start to build.
const KEPT: [&str; 21] = [
    "PATH",
    "PATHEXT",
    "HOME",
    "USERPROFILE",
    "SYSTEMROOT",
    "TMPDIR",
    "TEMP",
    "TMP",
    "CC",
    "CXX",
    "RUSTFLAGS",
    "JAVA_HOME",
    "CLASSPATH",
    "VIRTUAL_ENV",
    "PYTHONPATH",
    "NODE_PATH",
    "GOROOT",
    "GOPATH",
    "DOTNET_ROOT",
    "SDKROOT",
    "DEVELOPER_DIR",
];
const KEPT_PREFIXES: [&str; 6] = ["CARGO_", "RUSTUP_", "PYENV_", "CONDA_", "LD_", "DYLD_"];

/// What taking some variables away does.
#[derive(Clone, Copy, PartialEq)]
pub enum RemovalEffect {
    Nothing,
    ChangesAnswers,
    /// The engine answers no case at all.
    Breaks,
}

/// Runs the engine without some variables.
type RemoveVariables<'a> = dyn Fn(&[String]) -> Result<RemovalEffect> + 'a;

#[derive(Default)]
pub struct VariableSearch {
    /// Taking away all of one list changes an answer. It has several only if no one of them is enough.
    pub suspects: Vec<Vec<String>>,
    /// The engine doesn't run without these.
    pub needed: BTreeSet<String>,
}

/// The caller's variables that are never taken away.
pub fn kept() -> Vec<String> {
    of_caller().filter(|name| is_kept(name)).map(Into::into).collect()
}

/// Those that the engine gets from the caller, and might do without.
pub fn removable(spec: &EngineSpec) -> Vec<String> {
    let is_inherited =
        |name: &&str| spec.env.variable(name).is_some() && !is_own(name) && !spec.config.env.contains_key(*name);
    of_caller().filter(is_inherited).filter(|name| !is_kept(name)).map(Into::into).collect()
}

fn of_caller() -> impl Iterator<Item = &'static str> {
    environment::of_caller().keys().filter_map(|name| name.to_str())
}

fn is_own(name: &str) -> bool {
    OWN.contains(&name) || plain_variables(System::THIS).iter().any(|(own, _)| *own == name)
}

fn is_kept(name: &str) -> bool {
    KEPT.contains(&name) || KEPT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl VariableSearch {
    /// If none of `names` matters, this takes one run.
    pub fn among(names: &[String], remove: &RemoveVariables) -> Result<Self> {
        let mut search = Self::default();
        if !names.is_empty() {
            search.halve(names, remove)?;
        }
        // A variable that the engine needs hides what the others do together.
        if !search.needed.is_empty() && search.suspects.is_empty() {
            let others: Vec<String> = names.iter().filter(|name| !search.needed.contains(*name)).cloned().collect();
            search.suspects = Self::among(&others, remove)?.suspects;
        }
        Ok(search)
    }

    fn halve(&mut self, names: &[String], remove: &RemoveVariables) -> Result<RemovalEffect> {
        let effect = remove(names)?;
        if effect == RemovalEffect::Nothing {
            return Ok(effect);
        }
        let mut culprits = names.to_vec();
        if names.len() > 1 {
            let (first, second) = names.split_at(names.len() / 2);
            if [self.halve(first, remove)?, self.halve(second, remove)?] != [RemovalEffect::Nothing; 2] {
                return Ok(effect);
            }
            culprits = fewest_together(culprits, effect, remove)?;
        }
        match effect {
            RemovalEffect::Breaks => self.needed.extend(culprits),
            _ => self.suspects.push(culprits),
        }
        Ok(effect)
    }
}

/// For variables that stand in for each other, as `USER` and `LOGNAME` do.
fn fewest_together(mut names: Vec<String>, effect: RemovalEffect, remove: &RemoveVariables) -> Result<Vec<String>> {
    // It may have been chance, which the rounds that follow will show.
    if remove(&names)? != effect {
        return Ok(names);
    }
    for at in (0..names.len()).rev() {
        let fewer = [&names[..at], &names[at + 1..]].concat();
        if remove(&fewer)? == effect {
            names = fewer;
        }
    }
    Ok(names)
}
