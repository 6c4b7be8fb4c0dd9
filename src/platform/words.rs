//! How a command's words are written: in `parity.yaml`, and in the user's shell.

use std::borrow::Cow;

use super::system::System;

/// `line`, for splitting as a POSIX shell would.
///
/// On Windows a backslash separates folders. It escapes only a quote, white space, or one of a shell's operators.
/// It stays before `${NAME}`, which is filled in whatever comes before it.
pub fn with_posix_backslashes(line: &str, system: System) -> Cow<'_, str> {
    if system != System::Windows {
        return line.into();
    }
    let mut written = String::new();
    let mut characters = line.chars();
    let mut quote = None;
    while let Some(character) = characters.next() {
        written.push(character);
        match (quote, character) {
            (None | Some('"'), '\\') if starts_with_escapable(characters.as_str()) => written.extend(characters.next()),
            (None | Some('"'), '\\') => written.push('\\'),
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            _ => {}
        }
    }
    written.into()
}

fn starts_with_escapable(text: &str) -> bool {
    let is_variable = text.starts_with("${") && !text.starts_with("${{");
    !is_variable && text.starts_with(|next: char| next.is_whitespace() || "\"'$`;&|<>".contains(next))
}

/// The path in `text` that became `word`, if it has backslashes and they don't separate folders on `system`.
pub fn path_with_backslashes<'a>(word: &str, text: &'a str, system: System) -> Option<&'a str> {
    let bare = |path: &str| path.replace('\\', "");
    let mut paths = text.split(|c: char| c.is_whitespace() || "\"',[]{}".contains(c));
    paths.find(|path| system != System::Windows && path.contains('\\') && bare(path) == bare(word))
}

/// `word` as it has to be typed in the system's shell.
pub fn quoted(word: &str, system: System) -> Cow<'_, str> {
    match system {
        System::Linux | System::MacOs => shlex::try_quote(word).unwrap_or(word.into()),
        System::Windows => quoted_for_windows(word),
    }
}

/// cmd.exe, PowerShell and Git Bash read most words alike in double quotes. The rest are written for PowerShell.
fn quoted_for_windows(word: &str) -> Cow<'_, str> {
    const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    const READ_IN_DOUBLE_QUOTES: [char; 8] = ['"', '“', '”', '„', '$', '`', '%', '!'];
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:+".contains(c)) {
        return word.into();
    }
    if !word.contains(READ_IN_DOUBLE_QUOTES) && !word.ends_with('\\') {
        return format!("\"{word}\"").into();
    }
    let mut text = String::from('\'');
    for character in word.chars() {
        text.push(character);
        if SINGLE_QUOTES.contains(&character) {
            text.push(character);
        }
    }
    (text + "'").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str, system: System) -> Vec<String> {
        shlex::split(&with_posix_backslashes(line, system)).unwrap()
    }

    #[test]
    fn on_windows_a_backslash_stays_unless_it_escapes_something() {
        for (line, words) in [
            (r".\build\new.exe {tmp}\{name}", vec![r".\build\new.exe", r"{tmp}\{name}"]),
            (r#""C:\Program Files\x.exe" \\server\share"#, vec![r"C:\Program Files\x.exe", r"\\server\share"]),
            (r#"a\${B:-c}\d "e\${F}""#, vec![r"a\${B:-c}\d", r"e\${F}"]),
            (r"a 'C:\out\' b\", vec!["a", r"C:\out\", r"b\"]),
            (r#"a\ b "it's \"c\d\" \$x" \;"#, vec!["a b", r#"it's "c\d" $x"#, ";"]),
        ] {
            assert_eq!(split(line, System::Windows), words);
        }
        assert_eq!(split(r"a\b c\\d", System::Linux), ["ab", r"c\d"]);
    }

    #[test]
    fn a_word_for_windows_is_in_double_quotes_unless_a_shell_would_read_it_there() {
        for (word, typed) in [
            ("kicks/wide-left", "kicks/wide-left"),
            ("s/it's a&b", "\"s/it's a&b\""),
            ("n=1,2", "\"n=1,2\""),
            (r"..\game", r#""..\game""#),
            ("s/$(x) it's ’", "'s/$(x) it''s ’’'"),
            ("s/%PATH%", "'s/%PATH%'"),
        ] {
            assert_eq!(quoted(word, System::Windows), typed);
        }
    }
}
