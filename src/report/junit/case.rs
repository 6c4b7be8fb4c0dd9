//! One `<testcase>`, and its XML.

use std::fmt::Write;
use std::ops::Range;
use std::time::Duration;

use crate::text::printable;

#[derive(Clone, Copy, PartialEq)]
pub enum TestResultKind {
    Passed,
    Skipped,
    Failure,
    Error,
}

impl TestResultKind {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Skipped, Self::Failure, Self::Error];

    pub fn fails(self) -> bool {
        matches!(self, Self::Failure | Self::Error)
    }

    fn tag(self) -> Option<&'static str> {
        match self {
            Self::Passed => None,
            Self::Skipped => Some("skipped"),
            Self::Failure => Some("failure"),
            Self::Error => Some("error"),
        }
    }
}

pub struct TestCase<'a> {
    pub name: &'a str,
    pub line: u32,
    pub time: Duration,
    pub kind: TestResultKind,
    /// Why it didn't pass, in one line and in full.
    pub message: String,
    pub details: String,
}

/// What the cases of a suite share, escaped.
pub struct TestPlace {
    pub class: String,
    pub file: String,
}

pub struct TestXml {
    pub text: String,
    /// The part of `text` that can be left out.
    pub details: Range<usize>,
}

impl<'a> TestCase<'a> {
    /// One that stands for no line of a suite, and has nothing to say.
    pub fn new(name: &'a str, kind: TestResultKind) -> Self {
        Self { name, line: 1, time: Duration::ZERO, kind, message: String::new(), details: String::new() }
    }

    pub fn xml(&self, TestPlace { class, file }: &TestPlace) -> TestXml {
        let name = escape(&printable(self.name));
        let time = seconds(self.time);
        let line = self.line;
        let mut text =
            format!(r#"    <testcase classname="{class}" name="{name}" time="{time}" file="{file}" line="{line}""#);
        let Some(tag) = self.kind.tag() else {
            text += "/>\n";
            return TestXml { text, details: 0..0 };
        };
        _ = write!(text, r#"><{tag} message="{}">"#, escape(&self.message));
        let start = text.len();
        text += &escape(&self.details);
        let details = start..text.len();
        _ = writeln!(text, "</{tag}></testcase>");
        TestXml { text, details }
    }
}

pub fn seconds(time: Duration) -> String {
    format!("{}.{:03}", time.as_secs(), time.subsec_millis())
}

/// Any `text` as the text or an attribute of an element.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&apos;"),
            '\n' => escaped.push('\n'),
            // XML has no way to write most of these, not even by number.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push_str(&printable(character.to_string())),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_text_is_escaped_to_what_xml_allows() {
        let escaped = super::escape("]]> <a b='\"'>&\n\0\x1b\r\u{ffff}é");
        assert_eq!(escaped, "]]&gt; &lt;a b=&apos;&quot;&apos;&gt;&amp;\n\\x00\\x1b\\r\\u{ffff}é");
    }
}
