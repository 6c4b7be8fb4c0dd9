//! Keeps the project's own shape true to its docs.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::REPOSITORY;
use source::{Files, Imports};

/// The only stages that the files beside `lib.rs` may import.
const BASE_FOLDERS: [&str; 2] = ["platform/", "process/"];

fn files(folder: &str, ending: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let all =
        walkdir::WalkDir::new(Path::new(REPOSITORY).join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(move |path| path.extension().is_some_and(|own| own == ending))
}

fn captured(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].into()).collect()
}

/// The crate's own files. The templates are text that `init` writes.
fn crate_files() -> Files {
    let root = Path::new(REPOSITORY).join("src");
    let mut found = Files::new();
    for path in files("src", "rs") {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if !name.starts_with("scaffold/templates/") {
            found.insert(name.into(), fs::read_to_string(&path).unwrap());
        }
    }
    found
}

fn made_up(files: &[(&str, &str)]) -> Files {
    files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect()
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Each import of a file in a later stage. Any stage may import the files beside `lib.rs`.
fn imports_from_later_stages(files: &Files, stages: &[String]) -> Vec<String> {
    let stage_of = |file: &str| stages.iter().position(|stage| file.starts_with(&format!("{stage}/")));
    let mut found = Vec::new();
    for (file, imported) in source::imports(files) {
        if file == "lib.rs" || file.starts_with("invariants/") {
            continue;
        }
        for other in imported {
            let is_allowed = match stage_of(file) {
                Some(stage) => stage_of(other) <= Some(stage),
                None => stage_of(other).is_none() || BASE_FOLDERS.iter().any(|folder| other.starts_with(folder)),
            };
            if !is_allowed {
                found.push(format!("{file} imports {other}"));
            }
        }
    }
    found
}

/// Each group of files that all lead to each other.
fn circles(files: &Files) -> Vec<String> {
    let imports = source::imports(files);
    let reach: Imports = imports.keys().map(|&file| (file, reachable(&imports, file))).collect();
    let mut circles = BTreeSet::new();
    for (file, reached) in &reach {
        let circle: Vec<&str> = reached.iter().copied().filter(|other| reach[other].contains(file)).collect();
        if !circle.is_empty() {
            circles.insert(circle.join(", "));
        }
    }
    circles.into_iter().collect()
}

/// The files that `start` imports, directly or through others.
fn reachable<'a>(imports: &Imports<'a>, start: &'a str) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(file) = pending.pop() {
        for &other in &imports[file] {
            if reached.insert(other) {
                pending.push(other);
            }
        }
    }
    reached
}

fn repeated_type_names(files: &Files) -> Vec<String> {
    let mut definitions: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (file, text) in files {
        for name in source::type_names(text) {
            definitions.entry(name).or_default().push(file);
        }
    }
    // Each system has its own type of the same name.
    for files in definitions.values_mut() {
        files.dedup_by_key(|file| file.replace("platform/windows/", "platform/unix/"));
    }
    definitions.retain(|_, files| files.len() > 1);
    definitions.iter().map(|(name, files)| format!("{name}: {}", files.join(", "))).collect()
}

fn platform_names_elsewhere(files: &Files) -> Vec<String> {
    let mut found = Vec::new();
    for (file, text) in files.iter().filter(|(file, _)| !file.starts_with("platform/")) {
        for name in captured(r"\b(libc|rustix|signal_hook|windows_sys|std::os|target_os|canonicalize)\b", text) {
            found.push(format!("{file} names {name}"));
        }
    }
    found
}

#[test]
fn no_stage_imports_from_a_later_one() {
    let page = fs::read_to_string(format!("{REPOSITORY}/docs/architecture.md")).unwrap();
    let first_cells = captured(r"(?m)^\| (`[^|]*)\|", &page);
    let stages = captured(r"`(\w+)/`", &first_cells.concat());
    let files = crate_files();
    for (folder, _) in files.keys().filter_map(|file| file.split_once('/')) {
        let is_listed = stages.iter().any(|stage| stage == folder);
        assert!(is_listed || folder == "invariants", "docs/architecture.md has no row for `{folder}/`");
    }
    assert_none(&imports_from_later_stages(&files, &stages));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(&circles(&crate_files()));
}

#[test]
fn no_type_name_is_defined_twice() {
    assert_none(&repeated_type_names(&crate_files()));
}

#[test]
fn only_the_platform_folder_names_the_platform() {
    assert_none(&platform_names_elsewhere(&crate_files()));
}

#[test]
fn an_import_from_a_later_stage_is_found() {
    let files = made_up(&[
        ("text.rs", "use crate::early::A;"),
        ("early/mod.rs", "use crate::{late::B, text};"),
        ("late/mod.rs", "use crate::early::A;"),
    ]);
    let found = imports_from_later_stages(&files, &["early".into(), "late".into()]);
    assert_eq!(found, ["early/mod.rs imports late/mod.rs", "text.rs imports early/mod.rs"]);
}

/// The circles when `a/mod.rs` reads `parent`, and its child imports it.
fn circles_with(parent: &str) -> Vec<String> {
    circles(&made_up(&[("a/mod.rs", parent), ("a/child.rs", "use super::Shared;"), ("b.rs", "")]))
}

#[test]
fn a_circle_is_found_however_the_import_is_written() {
    for parent in [
        "use child::Item;",
        "pub use self::child::*;",
        "use crate::a::child::Item as Other;",
        "use crate::{b::B, a::{child::{self, Item},},};",
        "use super::a::child;",
        "fn f() { child::run('\"'); }",
        "fn f<'a>(_: &'a crate::a::child::Item<'a>) {}",
        "use crate::a as own; fn f() { own::child::run::<u8>(); }",
        "#[cfg(test)] mod tests { fn f() {} } use child::Item;",
    ] {
        assert_eq!(circles_with(parent), ["a/child.rs, a/mod.rs"], "{parent}");
    }
    let three = made_up(&[("a.rs", "use crate::b::B;"), ("b.rs", "use crate::c::C;"), ("c.rs", "use crate::a::A;")]);
    assert_eq!(circles(&three), ["a.rs, b.rs, c.rs"]);
}

#[test]
fn declarations_comments_strings_and_tests_make_no_circle() {
    for parent in [
        "pub mod child;",
        "/// See [`child::Item`].",
        r##"const A: &str = "\" child::Item"; const B: &str = r#"" child::Item"#;"##,
        "use std::process::child::Item;",
        "#[cfg(test)] mod checks { fn f() {} use crate::a::child::Item; }",
    ] {
        assert_none(&circles_with(parent));
    }
    assert_none(&circles(&made_up(&[("a/mod.rs", "use tests::A;"), ("a/tests.rs", "use super::*;")])));
}

#[test]
fn a_repeated_type_name_is_found() {
    let files = made_up(&[
        ("a.rs", "pub struct A; enum B {} type Result = (); impl X for A { type Item = u8; } // struct C"),
        ("b.rs", "trait A { type Item; } fn f(_: impl X) { type B = u8; } struct C;"),
        ("error.rs", "pub type Result = ();"),
    ]);
    assert_eq!(repeated_type_names(&files), ["A: a.rs, b.rs", "B: a.rs, b.rs", "Result: a.rs, error.rs"]);
}

#[test]
fn a_platform_name_outside_its_folder_is_found() {
    for text in ["libc::kill", "use rustix;", "signal_hook::flag", "std::os::unix", "#[cfg(target_os = \"linux\")]"] {
        let found = platform_names_elsewhere(&made_up(&[("run/mod.rs", text), ("platform/mod.rs", text)]));
        assert!(matches!(&found[..], [only] if only.starts_with("run/mod.rs")), "{found:?}");
    }
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let headings = captured(r"(?m)^#+ (.*)", &fs::read_to_string(page).unwrap());
    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
    headings.iter().map(|heading| heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")).collect()
}

#[test]
fn every_link_in_the_docs_leads_to_a_heading_and_every_page_is_in_the_readme() {
    let readme = Path::new(REPOSITORY).join("README.md");
    let changelog = readme.with_file_name("CHANGELOG.md");
    let mut faults = Vec::new();
    for page in files("docs", "md").chain([readme.clone(), changelog]) {
        for link in captured(r"\]\(([^): ]+)\)", &fs::read_to_string(&page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|own| own == anchor)) {
                faults.push(format!("{link} in {}", page.display()));
            }
        }
        let name = page.strip_prefix(REPOSITORY).unwrap().to_str().unwrap();
        if name.starts_with("docs") && !fs::read_to_string(&readme).unwrap().contains(name) {
            faults.push(format!("{name} is not in the README"));
        }
    }
    assert_none(&faults);
}
