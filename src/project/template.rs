//! Text with `{name}` placeholders.

#[cfg(test)]
mod tests;

use super::value::{Value, reads_input};
use crate::error::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Template(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    /// A `loose` one, such as `{first name}` or awk's `{print $1}`, is plain text unless an input has that name.
    Placeholder {
        name: String,
        loose: bool,
    },
    /// Stands for no text. It notes a name in doubled braces, as in `{{n}}`, which may have been meant as a placeholder.
    Doubled(String),
}

impl From<String> for Template {
    fn from(text: String) -> Self {
        Self::parse(&text)
    }
}

impl Template {
    /// `{{` and `}}` are braces. So are braces that hold no name, so that JSON needs no doubling.
    pub fn parse(text: &str) -> Self {
        let mut template = Self::default();
        let mut rest = text;
        let mut open = 0_usize;
        while let Some(at) = rest.find(['{', '}']) {
            template.push_text(&rest[..at]);
            rest = &rest[at..];
            let brace = &rest[..1];
            let taken = if rest.starts_with("{{") || (open == 0 && rest.starts_with("}}")) {
                // `${{NAME}}` is how a shell's own variable is written.
                let follows_dollar = text[..text.len() - rest.len()].ends_with('$');
                if let Some(name) = doubled_name_at(rest).filter(|_| !follows_dollar) {
                    template.0.push(Piece::Doubled(name.into()));
                }
                template.push_text(brace);
                2
            } else if let Some(name) = name_at(rest) {
                template.0.push(Piece::Placeholder { name: name.into(), loose: !is_word(name) });
                name.len() + 2
            } else {
                open = if brace == "{" { open + 1 } else { open.saturating_sub(1) };
                template.push_text(brace);
                1
            };
            rest = &rest[taken..];
        }
        template.push_text(rest);
        template.0.shrink_to_fit();
        template
    }

    /// Adds text in which braces mean nothing.
    pub fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.0.push(Piece::Text(text.into())),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The name of the placeholder that is the whole template.
    pub fn lone_name(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Piece::Placeholder { name, .. }] => Some(name),
            _ => None,
        }
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.0.last(), Some(Piece::Text(text)) if text.ends_with('\n'))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Piece::Placeholder { name, .. } => Some(name.as_str()),
            Piece::Text(_) | Piece::Doubled(_) => None,
        })
    }

    /// Whether a placeholder reads the input `key`, or a part of it.
    pub fn reads(&self, key: &str) -> bool {
        self.names().any(|name| reads_input(name, key))
    }

    /// Those of its [`Self::names`] that are plain text where no input has them.
    pub fn loose_names(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| !is_word(name))
    }

    /// The names that stand in doubled braces.
    pub fn doubled_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Piece::Doubled(name) => Some(name.as_str()),
            Piece::Text(_) | Piece::Placeholder { .. } => None,
        })
    }

    /// Appends the text to `out`. `write` appends a name's value, and says whether there is one.
    pub fn fill(&self, out: &mut String, mut write: impl FnMut(&str, &mut String) -> bool) -> Result<()> {
        for part in &self.0 {
            match part {
                Piece::Text(text) => out.push_str(text),
                Piece::Doubled(_) => {}
                Piece::Placeholder { name, .. } if write(name, out) => {}
                Piece::Placeholder { name, loose: true } => out.extend(["{", name, "}"]),
                Piece::Placeholder { name, .. } => {
                    return Err(Error::new(format!("the placeholder `{{{name}}}` has no input of that name"))
                        .help(format!("give the case an input `{name}`, or write `{{{{{name}}}}}` for plain braces")));
                }
            }
        }
        Ok(())
    }
}

/// What stands between the brace that starts `text` and the next one, if it could be a name.
fn name_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let end = inside.find(['{', '}', '"'])?;
    (end > 0 && inside[end..].starts_with('}')).then(|| &inside[..end])
}

/// The name in the `{{name}}` or `{{ name }}` that starts `text`.
fn doubled_name_at(text: &str) -> Option<&str> {
    let name = name_at(text.strip_prefix('{')?)?;
    text[name.len() + 2..].starts_with("}}").then(|| name.trim())
}

pub fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

impl TryFrom<Value> for Template {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Self, String> {
        value.scalar_text().map(Self::from)
    }
}

super::yaml::schema!(Template, "Template", |_| schemars::json_schema!({ "type": ["string", "number"] }));
