//! Refuses two engines that are built in different ways and end up as one program, which would agree with itself.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use path_clean::PathClean;

use super::steps::Build;
use super::toolchain;
use super::turns::BuildClaim;
use crate::engine::spec::EngineSpec;
use crate::error::{Error, Result};

/// Words with which a build makes its intermediate files anew.
const FRESH_STARTS: [&str; 3] = ["-B", "--always-make", "clean"];

/// For before the builds run.
pub fn refuse_shared_programs(builds: &[Build]) -> Result<()> {
    for (one, other) in different_pairs(builds) {
        let shared = match shared_product(one, other) {
            Some(file) => format!("both write and run {}", one.spec.project.name_of(file)),
            None if run_alike(one.spec, other.spec) && !runs_own_files(one.spec) => "both run the same command".into(),
            None => continue,
        };
        return Err(clash(one, other, &shared, "build each to `{out}`, and run that"));
    }
    Ok(())
}

/// For after the builds. `make` doesn't remake an object file for other flags, so the second links the first one's.
pub fn refuse_shared_objects(builds: &[Build]) -> Result<()> {
    for (one, other) in different_pairs(builds) {
        let shares_folder = one.claims.intersection(&other.claims).any(|claim| matches!(claim, BuildClaim::Folder(_)));
        let starts_afresh = other.words().any(|word| FRESH_STARTS.contains(&word));
        if shares_folder && !starts_afresh && run_alike(one.spec, other.spec) && have_same_out(one, other) {
            let help = "they may share object files; give each its own folder for those, or use `make -B`";
            return Err(clash(one, other, "they built the same bytes in one folder", help));
        }
    }
    Ok(())
}

fn clash(one: &Build, other: &Build, problem: &str, help: &str) -> Error {
    let message = format!("its build differs from that of `{}`, but {problem}", one.spec.config.name);
    other.spec.locate(other.written.span, Error::new(message).help(help))
}

fn different_pairs<'b>(builds: &'b [Build<'b>]) -> Vec<(&'b Build<'b>, &'b Build<'b>)> {
    let mut pairs = Vec::new();
    for (place, one) in builds.iter().enumerate() {
        pairs.extend(builds[place + 1..].iter().filter(|other| !build_alike(one, other)).map(|other| (one, other)));
    }
    pairs
}

fn build_alike(one: &Build, other: &Build) -> bool {
    let flags = |build: &Build| variables(build.spec, toolchain::is_only_for_builds);
    one.written.commands == other.written.commands
        && one.spec.env.folder == other.spec.env.folder
        && flags(one) == flags(other)
}

fn run_alike(one: &EngineSpec, other: &EngineSpec) -> bool {
    let stdin = |spec: &EngineSpec| spec.config.program()?.stdin.clone();
    let for_runs = |spec| variables(spec, |name| !toolchain::is_only_for_builds(name));
    !one.config.is_linked()
        && one.config.commands() == other.config.commands()
        && one.env.folder == other.env.folder
        && stdin(one) == stdin(other)
        && for_runs(one) == for_runs(other)
}

fn variables(spec: &EngineSpec, is_wanted: impl Fn(&str) -> bool) -> BTreeMap<String, Option<OsString>> {
    let names = spec.config.env.keys().filter(|name| is_wanted(name));
    names.map(|name| (name.clone(), spec.env.variable(name).cloned())).collect()
}

fn run_words<'s>(spec: &'s EngineSpec) -> impl Iterator<Item = &'s String> {
    spec.config.commands().into_iter().flat_map(|command| &command.0)
}

/// Whether it is told of files that no other engine has.
fn runs_own_files(spec: &EngineSpec) -> bool {
    let stdin = spec.config.program().and_then(|program| program.stdin.as_ref());
    let mut in_stdin = stdin.into_iter().flat_map(|stdin| stdin.settings()).flat_map(|template| template.names());
    run_words(spec).any(|word| word.contains("{out}") || word.contains("{sources}"))
        || in_stdin.any(|name| name == "out" || name == "sources")
}

fn shared_product<'b>(one: &'b Build, other: &'b Build) -> Option<&'b Path> {
    let runs = |spec: &EngineSpec, file: &Path| run_words(spec).any(|word| spec.env.folder.join(word).clean() == file);
    one.claims.intersection(&other.claims).find_map(|claim| match claim {
        BuildClaim::Product(file) if !file.is_dir() && runs(one.spec, file) && runs(other.spec, file) => {
            Some(file.as_path())
        }
        _ => None,
    })
}

fn have_same_out(one: &Build, other: &Build) -> bool {
    let content = |build: &Build| fs::read(build.out()).ok().filter(|bytes| !bytes.is_empty());
    content(one).is_some_and(|bytes| Some(bytes) == content(other))
}
