//! Commands that a user can paste into a shell.

use crate::text::shell_command;

/// The options that a suggested command needs in order to mean the same project, engines and input.
#[derive(Clone, Default)]
pub struct Flags(Vec<Flag>);

#[derive(Clone)]
struct Flag {
    name: String,
    value: Option<String>,
}

impl Flags {
    /// These, and an option that has no value.
    pub fn with_switch(&self, name: &str) -> Self {
        self.with(Flag { name: name.into(), value: None })
    }

    /// These, and an option with its value.
    pub fn with_option(&self, name: &str, value: &str) -> Self {
        self.with(Flag { name: name.into(), value: Some(value.into()) })
    }

    /// These, and an option that is repeated for each of `values`.
    pub fn with_each(&self, name: &str, values: &[String]) -> Self {
        let added = values.iter().map(|value| Flag { name: name.into(), value: Some(value.clone()) });
        Self(self.0.iter().cloned().chain(added).collect())
    }

    /// These, for a command that doesn't have the option `name`.
    pub fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|flag| flag.name != name).cloned().collect())
    }

    fn with(&self, flag: Flag) -> Self {
        let mut flags = self.0.clone();
        flags.push(flag);
        Self(flags)
    }

    /// These, for a command that needs every engine.
    pub fn for_all_engines(&self) -> Self {
        self.without("--engine").without("--without")
    }

    fn for_subcommand(&self, subcommand: &str) -> Self {
        let takes_bits = ["run", "diff", "fuzz"].contains(&subcommand);
        Self(self.0.iter().filter(|flag| takes_bits || flag.name != "--bits").cloned().collect())
    }

    fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for Flag { name, value } in &self.0 {
            match value {
                Some(value) if value.starts_with('-') => words.push(format!("{name}={value}")),
                Some(value) => words.extend([name.clone(), value.clone()]),
                None => words.push(name.clone()),
            }
        }
        words
    }

    /// Only the options, quoted and printable.
    pub fn text(&self) -> String {
        shell_command(self.words().iter().map(String::as_str))
    }

    /// `parity SUBCOMMAND ARGUMENTS FLAGS`, quoted and printable.
    pub fn command(&self, subcommand: &str, arguments: &[&str]) -> String {
        let own_words = self.for_subcommand(subcommand).words();
        let flags = own_words.iter().map(String::as_str);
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
