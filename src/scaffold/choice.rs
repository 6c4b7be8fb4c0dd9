//! Chooses the engines of a new project, from what the user asks for and from what the folder holds.

use std::path::{Path, PathBuf};

use super::language::Language;
use super::library::UserLibrary;
use super::new_engine::JAVASCRIPT_ENGINE;
use crate::error::{Error, Result};

/// In the order in which one becomes the reference.
const LIBRARY_LANGUAGES: [Language; 4] = [Language::Swift, Language::Kotlin, Language::Node, Language::Python];

pub enum EngineChoice {
    Starter(Language),
    Library(UserLibrary),
}

pub struct EngineChoices {
    /// The first is the reference.
    pub engines: Vec<EngineChoice>,
    /// Files that were passed over, since any of them could be the library.
    pub unclear: Vec<String>,
}

impl EngineChoice {
    /// The engine's name. A JavaScript library may run in other runtimes than Node.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Library(UserLibrary { language: Language::Node, .. }) => JAVASCRIPT_ENGINE,
            _ => self.language().starter().name,
        }
    }

    pub fn language(&self) -> Language {
        match self {
            Self::Starter(language) => *language,
            Self::Library(library) => library.language,
        }
    }
}

/// With `named` libraries, no other is looked for.
pub fn choose(root: &Path, asked: &[Language], named: &[PathBuf]) -> Result<EngineChoices> {
    let mut libraries = named_libraries(root, named)?;
    let mut unclear = Vec::new();
    if named.is_empty() {
        for &language in if asked.is_empty() { &LIBRARY_LANGUAGES } else { asked } {
            match UserLibrary::candidates(root, language).as_slice() {
                [only] => libraries.push(only.clone()),
                others => unclear.extend(others.iter().map(UserLibrary::name)),
            }
        }
    }
    let mut engines = Vec::new();
    for &language in asked {
        engines.push(match libraries.iter().position(|library| library.language == language) {
            Some(at) => EngineChoice::Library(libraries.remove(at)),
            None => EngineChoice::Starter(language),
        });
    }
    engines.extend(libraries.into_iter().map(EngineChoice::Library));
    if engines.is_empty() {
        engines = installed_starters(&unclear)?;
    }
    Ok(EngineChoices { engines, unclear })
}

fn named_libraries(root: &Path, paths: &[PathBuf]) -> Result<Vec<UserLibrary>> {
    let mut libraries: Vec<UserLibrary> = Vec::new();
    for path in paths {
        let library = UserLibrary::named(root, path)?;
        if let Some(other) = libraries.iter().find(|other| other.language == library.language) {
            return Err(Error::new(format!("{} and {} are in one language", other.name(), library.name()))
                .help("name one, and then copy its engine in parity.yaml for the other"));
        }
        libraries.push(library);
    }
    Ok(libraries)
}

fn installed_starters(unclear: &[String]) -> Result<Vec<EngineChoice>> {
    if let Some(first) = unclear.first() {
        let first = shlex::try_quote(first).expect("a file's name holds no NUL");
        return Err(Error::new(format!("can't tell which is your library: {}", unclear.join(", ")))
            .help("for a starter, name its languages; to attach a library, name it, as in")
            .parity_command(&format!("init --library {first}")));
    }
    let languages = Language::installed();
    if languages.is_empty() {
        return Err(Error::new("found none of Node, Python, Rust, Swift, Java, Kotlin, Go and C#")
            .help("install one, or name the languages, as in")
            .parity_command("init node python"));
    }
    Ok(languages.into_iter().map(EngineChoice::Starter).collect())
}
