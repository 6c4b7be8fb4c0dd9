//! Text with `{name}` placeholders.

#[cfg(test)]
mod tests;

use crate::error::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Template(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    /// A `loose` one, such as `{first name}` or awk's `{print $1}`, is plain text unless an input has that name.
    Placeholder {
        name: String,
        loose: bool,
    },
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
        let (mut rest, mut open) = (text, 0_usize);
        while let Some(at) = rest.find(['{', '}']) {
            template.push_text(&rest[..at]);
            rest = &rest[at..];
            let brace = &rest[..1];
            let taken = if rest.starts_with("{{") || (open == 0 && rest.starts_with("}}")) {
                template.push_text(brace);
                2
            } else if let Some(name) = name_at(rest) {
                template.0.push(Part::Placeholder { name: name.into(), loose: !is_word(name) });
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
            Some(Part::Text(last)) => last.push_str(text),
            _ => self.0.push(Part::Text(text.into())),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The name of the placeholder that is the whole template.
    pub fn lone_name(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Part::Placeholder { name, .. }] => Some(name),
            _ => None,
        }
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.0.last(), Some(Part::Text(text)) if text.ends_with('\n'))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Placeholder { name, .. } => Some(name.as_str()),
            Part::Text(_) => None,
        })
    }

    /// Appends the text to `out`. `write` appends a name's value, and says whether there is one.
    pub fn fill(&self, out: &mut String, mut write: impl FnMut(&str, &mut String) -> bool) -> Result<()> {
        for part in &self.0 {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Placeholder { name, .. } if write(name, out) => {}
                Part::Placeholder { name, loose: true } => out.extend(["{", name, "}"]),
                Part::Placeholder { name, .. } => {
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

fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

super::yaml::schema!(Template, "Template", |_| schemars::json_schema!({ "type": ["string", "number"] }));
