//! One engine of a new project: its lines of `parity.yaml`, and its files.

use super::kotlin_library::KOTLIN_FILES;
use super::language::{Language, LanguageStarter};
use super::library::UserLibrary;
use super::new_file::NewFile;

pub const JAVASCRIPT_ENGINE: &str = "js";

pub struct NewEngine {
    pub name: &'static str,
    pub settings: Vec<String>,
    pub files: Vec<NewFile>,
    /// What the user must do before it runs their own code.
    pub to_edit: Option<String>,
}

impl NewEngine {
    pub fn starter(language: Language) -> Self {
        let LanguageStarter { name, tool, version_argument, settings, files } = language.starter();
        let mut settings: Vec<String> = settings.iter().map(|line| line.to_string()).collect();
        if !settings.iter().any(|line| line.starts_with("version:")) {
            settings.push(format!("version: {tool} {version_argument}"));
        }
        let files = files.iter().map(|(file, text)| NewFile::new(format!("adapters/{name}/{file}"), *text)).collect();
        Self { name, settings, files, to_edit: None }
    }

    /// The starter, which is compiled together with the library.
    pub fn kotlin(library: &UserLibrary) -> Self {
        let mut engine = Self::starter(Language::Kotlin);
        let files = quoted(&format!("{}/{KOTLIN_FILES}", library.name()));
        for line in &mut engine.settings {
            *line = line.replace("sources: [", &format!("sources: [{files}, "));
        }
        engine.to_edit = Some(format!("in adapters/kotlin/Engine.kt, add an op that calls {}", library.name()));
        engine
    }

    pub fn javascript(library: &UserLibrary) -> Self {
        let call = format!("Promise.reject(Error(\"{}\"))", no_call_yet(JAVASCRIPT_ENGINE));
        Self::one_line(JAVASCRIPT_ENGINE, format!("javascript: {}", quoted(&library.name())), &call, library)
    }

    pub fn python(library: &UserLibrary) -> Self {
        let call = format!("exec(\"raise Exception('{}')\")", no_call_yet("python"));
        Self::one_line("python", format!("python: {}", quoted(&library.name())), &call, library)
    }

    /// Only the user knows what to call, so `call` fails every case until they have said.
    fn one_line(name: &'static str, first_line: String, call: &str, library: &UserLibrary) -> Self {
        let settings = vec![
            first_line,
            "# Replace this with a call of your library. Each input is a variable, as in: shot(aim, seed)".into(),
            format!("call: {call}"),
        ];
        let to_edit = format!("in parity.yaml, make the `call` of {name} a call of {}", library.name());
        Self { name, settings, files: Vec::new(), to_edit: Some(to_edit) }
    }
}

fn no_call_yet(engine: &str) -> String {
    format!("edit parity.yaml, and make the `call` of {engine} a call of your library")
}

/// A path or a glob as YAML, in quotes if it needs them.
pub fn quoted(path: &str) -> String {
    let is_plain = path.starts_with(|c: char| c.is_alphanumeric() || c == '.')
        && path.chars().all(|c| c.is_alphanumeric() || "_-./*".contains(c));
    if is_plain { path.into() } else { serde_json::Value::from(path).to_string() }
}
