//! What steers a build apart from its files: variables, and the compilers that its commands come down to.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf, is_separator};

use super::record::Settings;
use crate::engine::command_env::CommandEnv;
use crate::engine::step;
use crate::platform::files::{FileStamp, real_compiler_query};
use crate::platform::paths::RealPath;

/// A step such as `make` or `sh build.sh` could run any of these.
pub const COMPILERS: [&str; 18] = [
    "cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran", "rustc", "swiftc", "go", "javac", "kotlinc", "dotnet",
    "zig", "emcc", "ghc", "tsc", "cl",
];

/// Programs of a step that never run a compiler.
const FILE_TOOLS: [&str; 8] = ["ar", "chmod", "cp", "jar", "mkdir", "mv", "rm", "strip"];

/// Variables that name a compiler or a linker.
const COMPILER_VARIABLES: [&str; 8] = ["CC", "CXX", "CPP", "FC", "LD", "AR", "RUSTC", "RUSTC_WRAPPER"];
const OTHER_VARIABLES: [&str; 23] = [
    "CL",
    "CLASSPATH",
    "COMPILER_PATH",
    "CPATH",
    "DEVELOPER_DIR",
    "GCC_EXEC_PREFIX",
    "GO386",
    "GOAMD64",
    "GOARCH",
    "GOARM",
    "GOARM64",
    "GOEXPERIMENT",
    "GOOS",
    "GOROOT",
    "GOTOOLCHAIN",
    "INCLUDE",
    "JAVA_HOME",
    "LDLIBS",
    "LIB",
    "LIBRARY_PATH",
    "LIBS",
    "SDKROOT",
    "TOOLCHAINS",
];
const VARIABLE_STARTS: [&str; 8] =
    ["CARGO_BUILD_", "CARGO_PROFILE_", "CGO_", "CMAKE_", "PKG_CONFIG_", "RUSTC_", "SWIFT_", "ZIG_"];
const VARIABLE_ENDS: [&str; 5] = ["FLAGS", "_DEPLOYMENT_TARGET", "_INCLUDE_PATH", "_OPTIONS", "_OPTS"];

/// Version managers that put stand-ins in a folder `NAME/shims`, and answer `NAME which PROGRAM`.
const VERSION_MANAGERS: [&str; 7] = ["asdf", "goenv", "jenv", "mise", "nodenv", "pyenv", "rbenv"];

pub fn add(settings: &mut Settings, name: String, value: impl std::fmt::Debug) {
    settings.insert(name, hash(value));
}

pub fn hash(value: impl std::fmt::Debug) -> String {
    blake3::hash(format!("{value:?}").as_bytes()).to_hex()[..32].into()
}

/// Adds the variables that compilers obey, and those that `scripts` read.
pub fn add_variables(settings: &mut Settings, env: &CommandEnv, scripts: &str) {
    for (name, value) in env.variables() {
        let name = name.to_string_lossy();
        if steers_compilers(&name) || is_read_in(scripts, &name) {
            add(settings, format!("the variable {name}"), value);
        }
    }
}

/// Whether a program that has been built is unlikely to read the variable.
pub fn is_only_for_builds(name: &str) -> bool {
    COMPILER_VARIABLES.contains(&name) || name.ends_with("FLAGS")
}

fn steers_compilers(name: &str) -> bool {
    COMPILER_VARIABLES.contains(&name)
        || OTHER_VARIABLES.contains(&name)
        || VARIABLE_STARTS.iter().any(|start| name.starts_with(start))
        || VARIABLE_ENDS.iter().any(|end| name.ends_with(end))
}

/// As `$NAME`, `${NAME}` or `$(NAME)`, or as `"NAME"` or `env.NAME` in a script of another language.
fn is_read_in(scripts: &str, name: &str) -> bool {
    const OPENINGS: [&str; 6] = ["$", "${", "$(", "\"", "'", "env."];
    // The shell sets these anew for itself.
    if matches!(name, "_" | "OLDPWD" | "SHLVL") {
        return false;
    }
    scripts.match_indices(name).any(|(at, _)| {
        let goes_on = scripts[at + name.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        !goes_on && OPENINGS.iter().any(|opening| scripts[..at].ends_with(opening))
    })
}

/// Adds the program of each step. If any could run a compiler, adds all that it could run.
pub fn add_compilers(settings: &mut Settings, env: &CommandEnv, programs: &[&str]) {
    let mut programs = programs.to_vec();
    if programs.iter().any(|program| !COMPILERS.contains(program) && !FILE_TOOLS.contains(program)) {
        programs.extend(COMPILERS);
        let chosen = COMPILER_VARIABLES.iter().filter_map(|name| env.variable(name)?.to_str());
        programs.extend(chosen.flat_map(str::split_whitespace));
    }
    for program in programs {
        // A wrapper such as ccache runs the next of its name on PATH.
        let mut paths = env.find_all(program);
        paths.extend(paths.first().and_then(|first| real_program(env, first)));
        // A program in the project is one of the build's files, where its content counts and not its stamp.
        if paths.is_empty() || (program.contains(is_separator) && Path::new(program).is_relative()) {
            continue;
        }
        let mut identities: Vec<_> = paths.iter().map(|path| (path.real_path().ok(), FileStamp::at(path))).collect();
        identities.dedup();
        add(settings, format!("the program {program}"), identities);
    }
}

/// The program that a launcher, such as rustup's or Xcode's, stands for in this folder.
fn real_program(env: &CommandEnv, launcher: &Path) -> Option<PathBuf> {
    let name = launcher.file_name()?.to_str()?.trim_end_matches(EXE_SUFFIX);
    let folder = launcher.parent()?;
    let rustup = folder.join(format!("rustup{EXE_SUFFIX}"));
    let query = if matches!(name, "rustc" | "cargo") && rustup.exists() {
        [rustup.to_str()?, "which"]
    } else if folder.ends_with("shims") {
        let owner = folder.parent()?.file_name().and_then(OsStr::to_str)?.trim_start_matches('.');
        [*VERSION_MANAGERS.iter().find(|manager| **manager == owner)?, "which"]
    } else {
        real_compiler_query(launcher)?
    };
    let printed = step::ask(env, "finding the compiler", &[query[0].into(), query[1].into(), name.into()]).ok()?;
    printed.lines().last().map(PathBuf::from)
}
