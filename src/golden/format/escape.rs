//! Any bytes as one line of a golden: visible UTF-8 that doesn't end in white space.

use std::io::{self, ErrorKind, Write};

use crate::text::is_invisible;

pub fn escape(text: &[u8], out: &mut impl Write) -> io::Result<()> {
    let without_last_space = text.strip_suffix(b" ").unwrap_or(text);
    for chunk in without_last_space.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some((at, character)) = rest.char_indices().find(|&(_, character)| needs_escape(character)) {
            let end = at + character.len_utf8();
            out.write_all(&rest.as_bytes()[..at])?;
            match character {
                '\\' | '\t' | '\r' => write!(out, "{}", character.escape_default())?,
                _ => write_hex(&rest.as_bytes()[at..end], out)?,
            }
            rest = &rest[end..];
        }
        out.write_all(rest.as_bytes())?;
        write_hex(chunk.invalid(), out)?;
    }
    write_hex(&text[without_last_space.len()..], out)
}

fn needs_escape(character: char) -> bool {
    match character {
        '\\' => true,
        ' '..='~' => false,
        _ => is_invisible(character),
    }
}

fn write_hex(bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    for byte in bytes {
        write!(out, "\\x{byte:02x}")?;
    }
    Ok(())
}

pub fn unescape(mut text: &[u8], out: &mut impl Write) -> io::Result<()> {
    while let Some(at) = memchr::memchr(b'\\', text) {
        let escape = &text[at + 1..];
        let byte = match *escape {
            [b'\\', ..] => b'\\',
            [b't', ..] => b'\t',
            [b'r', ..] => b'\r',
            [b'x', high, low, ..] => hex_digit(high)? * 16 + hex_digit(low)?,
            _ => return Err(ErrorKind::InvalidData.into()),
        };
        out.write_all(&text[..at])?;
        out.write_all(&[byte])?;
        text = if escape[0] == b'x' { &escape[3..] } else { &escape[1..] };
    }
    out.write_all(text)
}

fn hex_digit(byte: u8) -> io::Result<u8> {
    let digit = char::from(byte).to_digit(16).ok_or(ErrorKind::InvalidData)?;
    Ok(digit as u8)
}
