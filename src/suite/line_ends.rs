//! Reads an input file as another checkout would have it. Git's `autocrlf` rewrites the line ends of text files.

use std::io::{self, BufRead, BufReader, Read, Write};

#[derive(Clone, Copy, PartialEq)]
pub enum LineEnds {
    AsOnDisk,
    Lf,
    CrLf,
}

impl LineEnds {
    pub fn copy(self, file: impl Read, out: &mut impl Write) -> io::Result<()> {
        let line_end: &[u8] = match self {
            Self::AsOnDisk => return io::copy(&mut BufReader::with_capacity(64 << 10, file), out).map(drop),
            Self::Lf => b"\n",
            Self::CrLf => b"\r\n",
        };
        let mut reader = BufReader::new(file);
        // Git takes a file with a NUL near its start for binary, and leaves it alone.
        if reader.fill_buf()?.contains(&0) {
            return io::copy(&mut reader, out).map(drop);
        }
        let mut out = io::BufWriter::new(out);
        let mut holds_return = false;
        while let ahead @ &[byte, ..] = reader.fill_buf()? {
            // A line's end is taken byte by byte, and the text up to it at once.
            let length = memchr::memchr2(b'\r', b'\n', ahead).unwrap_or(ahead.len()).max(1);
            if holds_return && byte != b'\n' {
                out.write_all(b"\r")?;
            }
            holds_return = byte == b'\r';
            match byte {
                b'\r' => {}
                b'\n' => out.write_all(line_end)?,
                _ => out.write_all(&ahead[..length])?,
            }
            reader.consume(length);
        }
        if holds_return {
            out.write_all(b"\r")?;
        }
        out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_as(line_ends: LineEnds, text: &str) -> String {
        let mut out = Vec::new();
        line_ends.copy(text.as_bytes(), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn only_the_line_ends_of_text_change() {
        let text = "a\r\nb\n\r\r\nc\rd\r";
        assert_eq!(read_as(LineEnds::AsOnDisk, text), text);
        assert_eq!(read_as(LineEnds::Lf, text), "a\nb\n\r\nc\rd\r");
        assert_eq!(read_as(LineEnds::CrLf, text), "a\r\nb\r\n\r\r\nc\rd\r");
        assert_eq!(read_as(LineEnds::Lf, "\0\r\n"), "\0\r\n");
    }
}
