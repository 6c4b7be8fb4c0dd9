//! JSON's strings: where one ends, and its one spelling.

use std::borrow::Cow;
use std::io::Write;

use memchr::memchr;

/// The end of the string whose opening quote is at `start`. `None` if it is no valid string.
pub fn end(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += text[at..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
        match text[at] {
            b'"' => return Some(at + 1),
            b'\\' => at += Escape::read(&text[at..])?.len,
            _ => return None,
        }
    }
}

/// A valid string, with only the escapes that it can't do without.
pub fn canonical(string: &[u8]) -> Cow<'_, [u8]> {
    if !string.contains(&b'\\') {
        return string.into();
    }
    let mut spelt = Vec::with_capacity(string.len());
    let mut rest = string;
    while let Some(at) = memchr(b'\\', rest) {
        spelt.extend_from_slice(&rest[..at]);
        rest = &rest[at..];
        let mut units = Vec::new();
        while let Some(escape) = Escape::read(rest) {
            units.push(escape.unit);
            rest = &rest[escape.len..];
        }
        write_units(units, &mut spelt);
    }
    spelt.extend_from_slice(rest);
    spelt.into()
}

fn write_units(units: Vec<u16>, spelt: &mut Vec<u8>) {
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(character @ ('"' | '\\' | ..' ')) => {
                let quoted = serde_json::to_vec(&character).expect("a character is JSON");
                spelt.extend_from_slice(&quoted[1..quoted.len() - 1]);
            }
            Ok(character) => spelt.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(half) => write!(spelt, "\\u{:04x}", half.unpaired_surrogate()).expect("it is memory"),
        }
    }
}

struct Escape {
    /// In UTF-16.
    unit: u16,
    len: usize,
}

impl Escape {
    /// The one that starts `text`.
    fn read(text: &[u8]) -> Option<Self> {
        let byte = match text.strip_prefix(b"\\")? {
            [same @ (b'"' | b'\\' | b'/'), ..] => *same,
            [b'b', ..] => 0x08,
            [b'f', ..] => 0x0c,
            [b'n', ..] => b'\n',
            [b'r', ..] => b'\r',
            [b't', ..] => b'\t',
            [b'u', rest @ ..] => {
                let digits = rest.get(..4).filter(|digits| digits.iter().all(u8::is_ascii_hexdigit))?;
                return Some(Self { unit: u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, len: 6 });
            }
            _ => return None,
        };
        Some(Self { unit: byte.into(), len: 2 })
    }
}
