//! Finds the user's own code, which `init` starts from.

use std::fs;
use std::path::{Path, PathBuf};

use super::kotlin_library;
use super::language::Language;
use crate::error::{Error, Result};

pub const SWIFT_MANIFEST: &str = "Package.swift";
/// Folders that hold no library of the user's. Hidden ones don't either.
const OTHER_FOLDERS: [&str; 13] = [
    "adapters",
    "buildSrc",
    "node_modules",
    "vendor",
    "target",
    "venv",
    "docs",
    "examples",
    "scripts",
    "tools",
    "test",
    "tests",
    "benches",
];
/// Where a library with no telling name is looked for.
const SOURCE_FOLDERS: [&str; 5] = ["", "src", "lib", "js", "web"];
/// Files that belong to a tool, by their name without its ending.
const TOOL_FILES: [&str; 9] =
    ["setup", "conftest", "noxfile", "manage", "gulpfile", "Gruntfile", "test", "tests", "__main__"];
const TOOL_SUFFIXES: [&str; 6] = [".config", ".conf", ".test", ".spec", ".min", "_test"];

/// A Swift package's manifest, a folder of Kotlin, or the file that a JavaScript or Python library is loaded from.
#[derive(Clone)]
pub struct UserLibrary {
    pub language: Language,
    /// From the project's folder.
    pub file: PathBuf,
}

impl UserLibrary {
    /// The library that the user has named.
    pub fn named(root: &Path, path: &Path) -> Result<Self> {
        // The project's folder may not exist yet, so `..` can't be left to the system.
        let whole = path_clean::clean(root.join(path));
        let inside = [SWIFT_MANIFEST, "__init__.py"].map(|name| whole.join(name));
        let file = inside.into_iter().find(|file| file.is_file()).unwrap_or(whole);
        if !file.exists() {
            return Err(Error::new(format!("there is no {} in {}", path.display(), root.display()))
                .help("give its path from the folder that the project is written in"));
        }
        let is_kotlin = file.is_dir() && !kotlin_library::files_in(&file).is_empty();
        let language = language_of(&file).or(is_kotlin.then_some(Language::Kotlin)).ok_or_else(|| {
            Error::new(format!("{} is no library that `init` can attach", path.display()))
                .help("name a Package.swift, a folder of Kotlin, or a file that ends in .js, .mjs, .cjs or .py")
        })?;
        Ok(Self { language, file: pathdiff::diff_paths(&file, path_clean::clean(root)).unwrap_or(file) })
    }

    /// The likeliest libraries in `language`. If there are several, nothing tells them apart.
    pub fn candidates(root: &Path, language: Language) -> Vec<Self> {
        let ranks = match language {
            Language::Swift => vec![vec![SWIFT_MANIFEST.into()], in_each_folder(root, "", &[SWIFT_MANIFEST])],
            Language::Node => {
                let names = ["engine.js", "engine.mjs", "engine.cjs"];
                let indexes = ["index.js", "index.mjs", "index.cjs", "src/index.js"].map(PathBuf::from);
                vec![
                    Vec::from_iter(package_entry(root)),
                    names.map(PathBuf::from).into(),
                    in_each_folder(root, "", &names),
                    indexes.into(),
                    loose_files(root),
                ]
            }
            Language::Python => {
                let packages = ["", "src"].map(|folder| in_each_folder(root, folder, &["__init__.py"]));
                vec![
                    vec!["engine.py".into()],
                    packages.concat(),
                    in_each_folder(root, "", &["engine.py"]),
                    loose_files(root),
                ]
            }
            Language::Kotlin => {
                let folders = kotlin_library::source_folders(root, may_hold_a_library);
                return folders.into_iter().map(|file| Self { language, file }).collect();
            }
            _ => Vec::new(),
        };
        let found = ranks.into_iter().map(|files| {
            let files = files.into_iter().filter(|file| language_of(file) == Some(language));
            Vec::from_iter(files.filter(|file| root.join(file).is_file()).map(|file| Self { language, file }))
        });
        found.into_iter().find(|libraries| !libraries.is_empty()).unwrap_or_default()
    }

    /// Its path as parity.yaml has it.
    pub fn name(&self) -> String {
        self.file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

fn language_of(file: &Path) -> Option<Language> {
    match file.extension()?.to_str()? {
        "js" | "mjs" | "cjs" => Some(Language::Node),
        "py" => Some(Language::Python),
        _ => file.ends_with(SWIFT_MANIFEST).then_some(Language::Swift),
    }
}

/// What `folder` holds, in order, without what is hidden.
fn entries(root: &Path, folder: &str) -> Vec<PathBuf> {
    let names = fs::read_dir(root.join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let shown = names.filter(|name| !name.to_string_lossy().starts_with('.'));
    let mut paths: Vec<PathBuf> = shown.map(|name| Path::new(folder).join(name)).collect();
    paths.sort();
    paths
}

fn in_each_folder(root: &Path, parent: &str, names: &[&str]) -> Vec<PathBuf> {
    let mut folders = entries(root, parent);
    folders.retain(|folder| may_hold_a_library(folder));
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
}

fn may_hold_a_library(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && !OTHER_FOLDERS.contains(&&*name)
}

fn loose_files(root: &Path) -> Vec<PathBuf> {
    SOURCE_FOLDERS.iter().flat_map(|folder| entries(root, folder)).filter(|file| !belongs_to_a_tool(file)).collect()
}

fn belongs_to_a_tool(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    TOOL_FILES.contains(&&*stem)
        || stem.starts_with("test_")
        || TOOL_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix))
}

/// The file that package.json names as the package's own.
fn package_entry(root: &Path) -> Option<PathBuf> {
    let package: serde_json::Value = serde_json::from_slice(&fs::read(root.join("package.json")).ok()?).ok()?;
    let mut exported = &package["exports"];
    while let Some(inner) = [".", "import", "default", "require"].iter().find_map(|key| exported.get(key)) {
        exported = inner;
    }
    let names = [exported, &package["main"], &package["module"]].into_iter().filter_map(|name| name.as_str());
    let files = names.flat_map(|name| ["", ".js", "/index.js"].map(|ending| format!("{name}{ending}")));
    files.map(path_clean::clean).find(|file| root.join(file).is_file())
}
