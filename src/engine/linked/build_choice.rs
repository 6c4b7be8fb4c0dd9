//! Tells whether a `linked` command selects code that the build of a test may not have.
//!
//! A profile, such as `--release`, doesn't count: a test is meant to check its own.

use std::sync::LazyLock;

use regex::Regex;

use crate::engine::spec::EngineSpec;
use crate::project::engine_config::EngineKind;
use crate::project::words::Words;

const OPTIONS: &str = r"--(features|all-features|no-default-features|target|config)(=|$)|-[qrv]*[FZ]|\+\w";
const VARIABLES: &str = r"(\w*RUSTFLAGS|RUSTC|RUSTUP_TOOLCHAIN|CARGO_BUILD_(TARGET|RUSTC))(=|$)";

pub fn selects_other_code(spec: &EngineSpec) -> bool {
    let EngineKind::Linked(command) = &spec.config.kind else { return false };
    let filled = Words::new(command).and_then(|words| spec.env.fill(&words));
    filled.as_ref().unwrap_or(&command.0).iter().chain(spec.config.env.keys()).any(|text| has_choice(text))
}

/// `text` is an argument, which may be a whole script for `sh -c`, or the name of a variable.
fn has_choice(text: &str) -> bool {
    static CHOICE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("^({OPTIONS}|{VARIABLES})")).expect("a valid pattern"));
    text.split_whitespace().any(|word| CHOICE.is_match(word))
}

#[cfg(test)]
mod tests {
    use super::has_choice;

    #[test]
    fn features_targets_flags_and_toolchains_are_choices_and_profiles_and_paths_are_not() {
        let choices = "--features --features=a -F -Fa -qF --all-features --no-default-features --target --target=a \
                       --config +nightly RUSTFLAGS RUSTFLAGS=-Ca CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET";
        for word in choices.split(' ') {
            assert!(has_choice(word) && has_choice(&format!("cargo run {word} --")), "{word}");
        }
        assert!(!has_choice("cargo run --release -q --profile x --target-dir t --manifest-path F/Cargo.toml --"));
        assert!(!has_choice("CARGO_TARGET_DIR CARGO_BUILD_TARGET_DIR RUSTC_WRAPPER RUST_LOG"));
    }
}
