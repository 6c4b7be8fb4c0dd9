//! Finds a `${NAME}` in an `sh -c` script that is meant for the shell. parity would fill it in first.

use std::sync::LazyLock;

use regex::Regex;

use super::command::Command;
use crate::error::{Error, Result};

const SHELLS: [&str; 6] = ["sh", "ash", "bash", "dash", "ksh", "zsh"];

pub fn refuse_shell_variables(command: &Command) -> Result<()> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{(?<inside>(?<name>[A-Za-z0-9_]+)(:-[^}]*)?)\}").expect("a valid pattern"));
    let Some(script) = script_of(command).filter(|script| script.contains("${")) else { return Ok(()) };
    for variable in VARIABLE.captures_iter(script) {
        let name = &variable["name"];
        let is_argument = name.starts_with(|c: char| c.is_ascii_digit());
        let start = variable.get(0).expect("the whole match").start();
        if is_argument || end_of_first_assignment(script, name).is_some_and(|end| end <= start) {
            let written = &variable[0];
            let message = format!("`{name}` is the script's own variable, but parity would fill in `{written}` first");
            return Err(
                Error::new(message).help(format!("to leave it to the shell, write `${{{{{}}}}}`", &variable["inside"]))
            );
        }
    }
    Ok(())
}

fn script_of(Command(words): &Command) -> Option<&String> {
    let is_shell = |word: &String| SHELLS.contains(&word.rsplit('/').next().unwrap_or(word));
    let announces_script = |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    let mut from_option = words.iter().skip_while(|word| !is_shell(word)).skip_while(|word| !announces_script(word));
    from_option.find(|word| !word.starts_with('-'))
}

/// The end counts, since in `CC=${CC:-cc}` the variable is still the caller's.
fn end_of_first_assignment(script: &str, name: &str) -> Option<usize> {
    const COMMAND_START: &str = r"(^|[;&|(){\n]|\b(if|while|then|do|else|export|local|readonly|declare)\s)\s*";
    const VALUE: &str = r#"("[^"]*"|'[^']*'|\$\([^)]*\)|[^\s;&|"'])*"#;
    let assignment = format!(r"{name}\+?={VALUE}|for\s+{name}\b|read\s([^;&|<\n]*\s)?{name}\b");
    let pattern = Regex::new(&format!(r"{COMMAND_START}(\w+={VALUE}\s+)*?({assignment})")).expect("a valid pattern");
    pattern.find(script).map(|found| found.end())
}
