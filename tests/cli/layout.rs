//! Keeps the project's own shape true to its docs.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::REPOSITORY;

fn files(folder: &str, ending: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let all =
        walkdir::WalkDir::new(Path::new(REPOSITORY).join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(move |path| path.extension().is_some_and(|own| own == ending))
}

fn captured(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].into()).collect()
}

#[test]
fn no_stage_imports_from_a_later_one() {
    let page = fs::read_to_string(format!("{REPOSITORY}/docs/architecture.md")).unwrap();
    let stages = captured(r"(?m)(?:^\| |/`, )`(\w+)/\B", &page);
    assert!(stages.len() > 10, "{stages:?}");
    for (at, stage) in stages.iter().enumerate() {
        for file in files(&format!("src/{stage}"), "rs").filter(|file| !file.ends_with("tests.rs")) {
            let imports = captured(r"crate::(\w+)", &fs::read_to_string(&file).unwrap());
            assert_eq!(imports.iter().find(|import| stages[at + 1..].contains(import)), None, "{}", file.display());
        }
    }
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_every_page_is_in_the_readme() {
    let readme = Path::new(REPOSITORY).join("README.md");
    for page in files("docs", "md").chain([readme.clone()]) {
        for link in captured(r"\]\(([^):#]+)[#)]", &fs::read_to_string(&page).unwrap()) {
            assert!(page.with_file_name(&link).exists(), "{link} in {}", page.display());
        }
        let name = page.strip_prefix(REPOSITORY).unwrap().to_str().unwrap();
        assert!(page == readme || fs::read_to_string(&readme).unwrap().contains(name), "{name}");
    }
}
