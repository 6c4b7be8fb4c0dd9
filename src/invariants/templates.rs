//! Text with `{name}` placeholders.

use crate::project::template::Template;

/// `template`, with `value` for every name that has one.
pub(crate) fn filled(template: &str, value: impl Fn(&str) -> Option<String>) -> crate::error::Result<String> {
    let mut out = String::new();
    Template::parse(template).fill(&mut out, |name, out| {
        let Some(text) = value(name) else { return false };
        out.push_str(&text);
        true
    })?;
    Ok(out)
}

/// Doubled braces make any text plain, a value is never read as a template, and only doubled braces lose anything.
pub fn text_stays_text(text: &str) {
    let escaped = text.replace('{', "{{").replace('}', "}}");
    let around = filled(&format!("{escaped}{{x}}{escaped}"), |name| (name == "x").then(|| text.into()));
    assert_eq!(around.unwrap(), text.repeat(3));

    let echoed = filled(text, |name| Some(format!("{{{name}}}"))).unwrap();
    assert_eq!(echoed.replace(['{', '}'], ""), text.replace(['{', '}'], ""));
    assert!(echoed == text || text.contains("{{") || text.contains("}}"), "{text:?} gave {echoed:?}");
}
