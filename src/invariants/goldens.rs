//! The golden format, and what is recorded in it.

use std::io::Write;

use super::{NORMALISERS, assert_same, bytes_of, compared, compared_files};
use crate::compare::files::SourceFiles;
use crate::golden::format::{FormatVersion, Writer, parse};
use crate::golden::{Facts, RecordOrigin, record};
use crate::output::Output;
use crate::output::transcript::{Transcript, TranscriptWriter};

/// Any name and any lines are read back as they were, whatever git and editors do to the file.
pub fn bytes_survive(bytes: &[u8]) {
    let name = format!("n{}", String::from_utf8_lossy(&bytes[..bytes.len().min(40)]));
    let mut with_file = TranscriptWriter::default();
    with_file.write_all(bytes).unwrap();
    with_file.start_file(&name).unwrap();
    with_file.write_all(bytes).unwrap();
    let records = [(&*name, &with_file.finish().unwrap()), (" last", &Output::Memory(b"end\n".into()).into())];
    let facts = Facts { input_hash: bytes.len() as u64, exact: bytes.len() % 2 == 1, rules: "0a1b2c3d".into() };
    let origin = |name: &str| RecordOrigin { engine: "a".into(), platform: format!(" on {name}") };
    let mut writer = Writer::new(Vec::new(), FormatVersion::WithFiles).unwrap();
    for (name, lines) in records {
        writer.record(name, &facts, &origin(name), lines).unwrap();
    }
    let file = String::from_utf8(writer.into_inner()).unwrap();
    let stripped = file.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    for file in [file.replace('\n', "\r\n"), file.replace('\n', " \t\n"), format!("\u{feff}{stripped}"), file] {
        let golden = parse("golden", Output::Memory(file.into())).unwrap();
        assert_eq!(golden.records.len(), records.len());
        for ((name, record), (written_name, lines)) in golden.records.iter().zip(records) {
            assert_eq!((name.as_str(), &*record.origin, &record.facts), (written_name, &origin(written_name), &facts));
            let read = golden.lines_of(record).unwrap();
            assert_same(&bytes_of(&read.text), &bytes_of(&lines.text), bytes);
            assert_eq!(read.files, lines.files);
        }
    }
}

/// Any file is refused with its line, or else all its records can be read.
pub fn a_file_is_read_or_refused(file: &[u8]) {
    match parse("golden.txt", Output::Memory(file.into())) {
        Ok(golden) => {
            for record in golden.records.values() {
                golden.lines_of(record).unwrap();
            }
        }
        Err(error) => assert!(error.to_string().contains("golden.txt:"), "{error}"),
    }
}

/// Under any rules, outputs that agree go on agreeing once the first one's record joins them, and so does it alone.
pub fn what_is_blessed_passes(outputs: &[&[u8]]) {
    for (number, normaliser) in NORMALISERS.iter().enumerate() {
        if compared(outputs, normaliser).is_none_or(|comparison| !comparison.divergences.is_empty()) {
            continue;
        }
        let printed: Vec<Transcript> = outputs.iter().map(|bytes| Output::Memory(bytes.to_vec()).into()).collect();
        let Ok((facts, lines)) = record::of(&Vec::from_iter(&printed), 0, normaliser) else { continue };
        for engines in [&printed[..], &printed[..1]] {
            let mut sources: Vec<_> = engines.iter().map(|output| SourceFiles::of_engine("engine", output)).collect();
            sources.push(facts.source(&lines, "engine", normaliser));
            assert!(
                compared_files(&sources, normaliser).divergences.is_empty(),
                "normaliser {number} recorded `{}` from {:?}",
                bytes_of(&lines.text).escape_ascii(),
                Vec::from_iter(outputs.iter().map(|bytes| String::from_utf8_lossy(bytes))),
            );
        }
    }
}
