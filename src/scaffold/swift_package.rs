//! A Swift engine that is a package of its own, and imports the user's.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::Value;

use super::language::SWIFT_KIT;
use super::library::UserLibrary;
use super::new_engine::{NewEngine, quoted};
use super::new_file::NewFile;
use crate::error::{Error, ErrorContext, Result};
use crate::platform::paths::RealPath;

const PINS_FILE: &str = "Package.resolved";
const STARTER_INSTEAD: &str = "for a starter that doesn't import it, run `parity init -C FOLDER`";
/// The oldest macOS that the kit compiles for.
const OLDEST_MACOS: u32 = 11;

/// What `swift package dump-package` prints.
#[derive(Deserialize)]
struct SwiftManifest {
    name: String,
    products: Vec<SwiftProduct>,
    targets: Vec<SwiftTarget>,
    dependencies: Vec<Value>,
    platforms: Option<Vec<SwiftPlatform>>,
}

#[derive(Deserialize)]
struct SwiftProduct {
    name: String,
    targets: Vec<String>,
    #[serde(rename = "type")]
    kind: Value,
}

#[derive(Deserialize)]
struct SwiftTarget {
    name: String,
    path: Option<String>,
    sources: Option<Vec<String>>,
    exclude: Vec<String>,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SwiftPlatform {
    platform_name: String,
    version: String,
}

pub fn engine(root: &Path, library: &UserLibrary) -> Result<NewEngine> {
    let manifest_name = library.name();
    let package = library.file.parent().expect("a file has a folder");
    let package_folder = path_clean::clean(root.join(package));
    let manifest = SwiftManifest::read(&package_folder, &manifest_name)?;
    let products = manifest.libraries();
    if products.is_empty() {
        let example = "products: [.library(name: \"NAME\", targets: [\"TARGET\"])]";
        return Err(Error::new(format!(
            "{manifest_name} has no library among its `products`, so nothing can import it"
        ))
        .help(format!("add `{example}` to it; or, {STARTER_INSTEAD}")));
    }

    // SwiftPM tells packages apart by the names of their folders.
    let is_called_swift =
        package_folder.real_path()?.file_name().is_some_and(|name| name.eq_ignore_ascii_case("swift"));
    let folder = if is_called_swift { "adapters/swift-engine" } else { "adapters/swift" };
    let engine_folder = path_clean::clean(root.join(folder));
    if let Some(target) = manifest.targets.iter().find(|target| target.compiles(&package_folder, &engine_folder)) {
        let message = format!("the target {} of {manifest_name} would compile {folder} as its own code", target.name);
        return Err(Error::new(message).help("add `exclude: [\"adapters\"]` to that target, or list its `sources`"));
    }
    let path_to_package = path_clean::clean(Path::new("../..").join(package));
    let starter = include_str!("templates/main.swift").replacen("\n\n", &format!("\n\n{}\n", manifest.imports()), 1);
    let mut files = vec![
        NewFile::new(format!("{folder}/Package.swift"), manifest.engine_manifest(&path_to_package)),
        NewFile::new(format!("{folder}/main.swift"), starter),
        NewFile::new(format!("{folder}/ParityKit.swift"), SWIFT_KIT),
    ];
    // SwiftPM reads only the pins of the package that it is asked to build.
    if let Ok(pins) = fs::read_to_string(package_folder.join(PINS_FILE)) {
        files.push(NewFile::new(format!("{folder}/{PINS_FILE}"), pins));
    }

    let mut settings = vec![format!("sources: [{folder}/*.swift, {}]", quoted(&manifest_name))];
    if manifest.reads_only_sources(&package_folder) {
        let prefix = manifest_name.trim_end_matches("Package.swift");
        let globs = ["Package*.swift", "Sources/**"].map(|glob| quoted(&format!("{prefix}{glob}")));
        settings.push("# All else that the build reads. Add to it if the package gains a local dependency.".into());
        settings.push(format!("depends: [{}]", globs.join(", ")));
    }
    settings.extend([
        "# With -enable-testing, the engine can call what isn't public.".into(),
        format!(
            "build: swift build -c release -Xswiftc -enable-testing --package-path {folder} --scratch-path {{out}}"
        ),
        "serve: \"{out}/release/ParityEngine\"".into(),
        "version: swiftc --version".into(),
    ]);
    let to_edit =
        format!("in {folder}/main.swift, add an op that calls {}; the starter only imports it", manifest.name);
    Ok(NewEngine { name: "swift", settings, files, to_edit: Some(to_edit) })
}

impl SwiftTarget {
    /// From the package's folder.
    fn folder(&self) -> PathBuf {
        path_clean::clean(self.path.as_ref().map_or(Path::new("Sources").join(&self.name), PathBuf::from))
    }

    /// Whether the Swift files in `folder` would be among its sources.
    fn compiles(&self, package: &Path, folder: &Path) -> bool {
        let own = package.join(self.folder());
        let holds = |part: &str| folder.starts_with(path_clean::clean(own.join(part)));
        let is_listed = match &self.sources {
            Some(sources) => sources.iter().any(|source| holds(source)),
            None => holds("."),
        };
        is_listed && !self.exclude.iter().any(|excluded| holds(excluded))
    }
}

impl SwiftManifest {
    fn read(package: &Path, name: &str) -> Result<Self> {
        // Otherwise SwiftPM would leave a .build folder in the package.
        let scratch = tempfile::tempdir()?;
        let dump = duct::cmd!("swift", "package", "--scratch-path", scratch.path(), "dump-package");
        let ran = dump.dir(package).stdin_null().stdout_capture().stderr_capture().unchecked().run();
        let output = ran.map_err(|error| {
            Error::new(format!("can't run `swift` to read {name}: {error}"))
                .help(format!("install Swift with its package manager; or, {STARTER_INSTEAD}"))
        })?;
        if !output.status.success() {
            let printed = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(format!("SwiftPM can't read {name}:\n{}", printed.trim_end())));
        }
        serde_json::from_slice(&output.stdout).context(|| format!("can't read what SwiftPM says of {name}"))
    }

    /// Without those that only repeat another's targets, such as a dynamic twin.
    fn libraries(&self) -> Vec<&SwiftProduct> {
        let mut libraries: Vec<&SwiftProduct> = Vec::new();
        for product in self.products.iter().filter(|product| product.kind.get("library").is_some()) {
            let is_new = |target| !libraries.iter().any(|library| library.targets.contains(target));
            if product.targets.iter().any(is_new) {
                libraries.push(product);
            }
        }
        libraries
    }

    fn imports(&self) -> String {
        let names: IndexSet<&String> = self.libraries().into_iter().flat_map(|library| &library.targets).collect();
        let import = |name: &String| {
            let is_prebuilt = self.targets.iter().any(|target| target.name == *name && target.kind != "regular");
            let module = name.replace(|c: char| !c.is_alphanumeric(), "_");
            format!("{}import {module}\n", if is_prebuilt { "" } else { "@testable " })
        };
        names.into_iter().map(import).collect()
    }

    fn reads_only_sources(&self, package: &Path) -> bool {
        let is_in_sources =
            |target: &SwiftTarget| target.folder().starts_with("Sources") && package.join(target.folder()).is_dir();
        self.dependencies.is_empty() && self.targets.iter().all(|target| target.kind == "test" || is_in_sources(target))
    }

    /// The engine can't be for an older macOS than the package is.
    fn macos(&self) -> String {
        let own = self.platforms.iter().flatten().find(|platform| platform.platform_name == "macos");
        let major = |version: &&String| version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        let newer = own.map(|platform| &platform.version).filter(|version| major(version) >= Some(OLDEST_MACOS));
        newer.cloned().unwrap_or(format!("{OLDEST_MACOS}.0"))
    }

    fn engine_manifest(&self, path_to_package: &Path) -> String {
        let name = Value::from(self.name.as_str());
        let path = Value::from(path_to_package.to_string_lossy());
        let macos = self.macos();
        let product = |library: &SwiftProduct| {
            format!("        .product(name: {}, package: {name}),\n", Value::from(library.name.as_str()))
        };
        let products: String = self.libraries().into_iter().map(product).collect();
        format!(
            r#"// swift-tools-version:5.7

import PackageDescription

let package = Package(
  name: "ParityEngine",
  platforms: [.macOS("{macos}")],
  dependencies: [.package(name: {name}, path: {path})],
  targets: [
    .executableTarget(
      name: "ParityEngine",
      dependencies: [
{products}      ],
      path: "."
    )
  ]
)
"#
        )
    }
}
