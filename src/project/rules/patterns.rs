//! The patterns in a rule: regular expressions, what replaces their matches, and globs of files.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use regex::bytes::Regex;
use serde::Deserialize;

use crate::project::yaml::schema;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the pattern is empty; one that starts with `#` needs quotes".into());
        }
        Regex::new(&text).map(Self).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or("").trim_start_matches("error: ");
            format!("bad regular expression: {cause}")
        })
    }
}

schema!(Pattern, "Pattern", |_| schemars::json_schema!({ "type": "string" }));

/// A rule's `with`.
#[derive(Clone, Debug)]
pub struct ReplaceWith {
    pub written: String,
    pub pieces: Vec<WithPiece>,
}

#[derive(Clone, Debug)]
pub enum WithPiece {
    Text(String),
    /// A capture group, by its number.
    Group(usize),
}

impl ReplaceWith {
    /// A group that doesn't exist, such as `$1x`, is refused: as empty text it would erase what was to be kept.
    pub(super) fn new(written: String, pattern: &Regex) -> Result<Self, String> {
        if written.contains('\n') {
            return Err("`with` can't hold a newline".into());
        }
        let references = regex::Regex::new(r"\$(?:\$|\{([^}]*)\}|([0-9A-Za-z_]+))").expect("a valid pattern");
        let mut pieces = Vec::new();
        let mut done = 0;
        for reference in references.captures_iter(&written) {
            pieces.push(WithPiece::Text(written[done..reference.get_match().start()].into()));
            pieces.push(match reference.get(1).or(reference.get(2)) {
                Some(group) => WithPiece::Group(group_number(group.as_str(), pattern)?),
                None => WithPiece::Text("$".into()),
            });
            done = reference.get_match().end();
        }
        pieces.push(WithPiece::Text(written[done..].into()));
        Ok(Self { written, pieces })
    }

    pub fn has_groups(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, WithPiece::Group(_)))
    }
}

fn group_number(group: &str, pattern: &Regex) -> Result<usize, String> {
    let numbered = group.parse().ok().filter(|&number| number < pattern.captures_len());
    let named = || pattern.capture_names().position(|name| name == Some(group));
    numbered.or_else(named).ok_or_else(|| {
        format!("`replace` has no group `{group}`; write `${{1}}x` for a group before text, `$$` for `$`")
    })
}

/// A rule's `file`. A glob matches the end of a path, and a folder stands for every file in it.
#[derive(Clone, Debug)]
pub struct FileGlobs {
    pub written: Vec<String>,
    set: GlobSet,
}

impl FileGlobs {
    pub(super) fn new(written: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for pattern in &written {
            let path = pattern.trim_start_matches("{tmp}/").trim_start_matches("./").trim_end_matches('/');
            for glob in [format!("**/{path}"), format!("**/{path}/**")] {
                let built = GlobBuilder::new(&glob).literal_separator(true).build();
                set.add(built.map_err(|error| format!("`{pattern}` is no glob: {}", error.kind()))?);
            }
        }
        Ok(Self { set: set.build().map_err(|error| error.to_string())?, written })
    }

    pub fn matches(&self, path: &str) -> bool {
        self.set.is_match(path)
    }
}
