//! Commands that a user can paste into a shell.

use crate::text::shell_command;

/// The options that a suggested command needs in order to mean the same project, engines and input.
#[derive(Clone, Default)]
pub struct Flags(Vec<String>);

impl Flags {
    /// These, and an option that has no value.
    pub fn with_switch(&self, name: &str) -> Self {
        let mut words = self.0.clone();
        words.push(name.into());
        Self(words)
    }

    /// These, and an option with its value.
    pub fn with_option(&self, name: &str, value: &str) -> Self {
        if value.starts_with('-') {
            self.with_switch(&format!("{name}={value}"))
        } else {
            self.with_switch(name).with_switch(value)
        }
    }

    /// Only the options, quoted and printable.
    pub fn text(&self) -> String {
        shell_command(self.0.iter().map(String::as_str))
    }

    /// `parity SUBCOMMAND ARGUMENTS FLAGS`, quoted and printable.
    pub fn command(&self, subcommand: &str, arguments: &[&str]) -> String {
        let flags = self.0.iter().map(String::as_str);
        let mut words = vec!["parity"];
        words.extend(subcommand.split(' '));
        // An argument that looks like an option has to follow `--`, and no option can come after that.
        if arguments.iter().any(|argument| argument.starts_with('-')) {
            words.extend(flags);
            words.push("--");
            words.extend(arguments);
        } else {
            words.extend(arguments);
            words.extend(flags);
        }
        shell_command(words)
    }
}
