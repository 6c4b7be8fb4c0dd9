//! Reads just enough Rust to tell what a file imports, and which types it defines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

/// Each file's text, by its path under `src/`.
pub type Files = BTreeMap<String, String>;

/// For each file, the files that it imports.
pub type Imports<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// The parts of a path such as `crate::plan::Plan`.
type Segments<'a> = Vec<&'a str>;

/// Comments, strings and characters match too, but outside the group `token`.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"//[^\n]*",
        r"/\*.*?\*/",
        r###"b?r##".*?"##"###,
        r##"b?r#".*?"#"##,
        r#"b?r"[^"]*""#,
        r#"b?"(?:\\.|[^"\\])*""#,
        r"b?'(?:\\.[^']*|[^'\\])'",
        r"(?<token>\w+|::|\S)",
    ];
    Regex::new(&format!("(?s){}", patterns.join("|"))).unwrap()
});

fn tokens(text: &str) -> Vec<&str> {
    TOKEN.captures_iter(text).filter_map(|found| Some(found.name("token")?.as_str())).collect()
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// The structs, enums, traits and type aliases in `text`. Associated types are left out.
pub fn type_names(text: &str) -> Vec<&str> {
    let tokens = tokens(text);
    let mut names = Vec::new();
    // For each open brace, whether it belongs to an `impl` or a `trait`.
    let mut blocks = Vec::new();
    let mut item_start = 0;
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" => {
                let head = &tokens[item_start..at];
                blocks.push((head.contains(&"impl") || head.contains(&"trait")) && !head.contains(&"fn"));
            }
            "}" => _ = blocks.pop(),
            "type" if blocks.last() == Some(&true) => {}
            "struct" | "enum" | "trait" | "type" if is_word(tokens[at + 1]) => names.push(tokens[at + 1]),
            _ => {}
        }
        if matches!(token, "{" | "}" | ";") {
            item_start = at + 1;
        }
    }
    names
}

/// A path imports the deepest module file along it. So a `pub use` imports the file that its item comes from, and a
/// bare `mod` imports nothing. Tests are left out.
pub fn imports(files: &Files) -> Imports<'_> {
    let modules: BTreeMap<Segments, &str> =
        files.keys().map(|file| (module_of(file), &**file)).filter(|(module, _)| !module.contains(&"tests")).collect();
    let mut imports = Imports::new();
    for (module, &file) in &modules {
        let paths = paths_in(&without_test_modules(&tokens(&files[file])));
        let mut imported = BTreeSet::new();
        for path in &paths.all {
            let mut path = paths.absolute(path, module);
            while !modules.contains_key(&path) && path.pop().is_some() {}
            if let Some(&other) = modules.get(&path)
                && other != file
            {
                imported.insert(other);
            }
        }
        imports.insert(file, imported);
    }
    imports
}

fn module_of(file: &str) -> Segments<'_> {
    file.trim_end_matches(".rs").split('/').filter(|part| !matches!(*part, "mod" | "lib")).collect()
}

fn without_test_modules<'a>(mut rest: &[&'a str]) -> Vec<&'a str> {
    const TEST_MODULE: [&str; 8] = ["#", "[", "cfg", "(", "test", ")", "]", "mod"];
    let mut kept = Vec::new();
    while let Some(&first) = rest.first() {
        if rest.starts_with(&TEST_MODULE) {
            rest = after_item(rest);
        } else {
            kept.push(first);
            rest = &rest[1..];
        }
    }
    kept
}

fn after_item<'t, 'a>(tokens: &'t [&'a str]) -> &'t [&'a str] {
    let mut depth = 0;
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && matches!(token, "}" | ";") {
            return &tokens[at + 1..];
        }
    }
    &[]
}

/// The paths in one file, as they are written.
#[derive(Default)]
struct Paths<'a> {
    all: Vec<Segments<'a>>,
    /// What each name that a `use` brings in stands for.
    used: BTreeMap<&'a str, Segments<'a>>,
}

fn paths_in<'a>(mut rest: &[&'a str]) -> Paths<'a> {
    let mut paths = Paths::default();
    loop {
        match rest {
            [] => return paths,
            ["use", first, ..] if is_word(first) => {
                rest = &rest[1..];
                paths.read_use_tree(&mut rest, Vec::new());
            }
            // `pub(in crate::x)` only says who may see an item.
            ["pub", "(", "in", ..] => rest = &rest[rest.iter().position(|&token| token == ")").unwrap()..],
            [first, "::", ..] if is_word(first) => paths.all.push(read_segments(&mut rest)),
            _ => rest = &rest[1..],
        }
    }
}

/// Takes `a::b::c` off the front of `rest`, with a `::` that follows it.
fn read_segments<'a>(rest: &mut &[&'a str]) -> Segments<'a> {
    let mut segments = Vec::new();
    while let Some(&word) = rest.first().filter(|token| is_word(token)) {
        segments.push(word);
        *rest = &rest[1..];
        let Some(after) = rest.strip_prefix(&["::"]) else { break };
        *rest = after;
    }
    segments
}

impl<'a> Paths<'a> {
    fn read_use_tree(&mut self, rest: &mut &[&'a str], mut path: Segments<'a>) {
        path.extend(read_segments(rest));
        if rest[0] == "{" {
            while rest[0] != "}" {
                // Past the brace or the comma.
                *rest = &rest[1..];
                if rest[0] != "}" {
                    self.read_use_tree(rest, path.clone());
                }
            }
            *rest = &rest[1..];
            return;
        }
        if path.last() == Some(&"self") {
            path.pop();
        }
        match **rest {
            ["*", ..] => *rest = &rest[1..],
            ["as", name, ..] => {
                self.used.insert(name, path.clone());
                *rest = &rest[2..];
            }
            _ => _ = self.used.insert(path[path.len() - 1], path.clone()),
        }
        self.all.push(path);
    }

    /// `path` from the crate's root. One that leads out of the crate is taken for a child of `module`.
    fn absolute(&self, path: &[&'a str], module: &[&'a str]) -> Segments<'a> {
        let start = self.used.get(path[0]).map_or(&path[..1], Vec::as_slice);
        let mut absolute = module.to_vec();
        for &segment in start.iter().chain(&path[1..]) {
            match segment {
                "crate" => absolute.clear(),
                "super" => _ = absolute.pop(),
                "self" => {}
                _ => absolute.push(segment),
            }
        }
        absolute
    }
}
