//! The projects and files that the rows run on.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::measure::REPOSITORY;

pub fn write(folder: &Path, name: &str, text: &str) {
    write_lines(folder, name, text, 0, |_| String::new());
}

/// `start`, then `line(1)` to `line(count)`.
pub fn write_lines(folder: &Path, name: &str, start: &str, count: u64, mut line: impl FnMut(u64) -> String) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    let mut file = BufWriter::new(File::create(folder.join(name)).unwrap());
    file.write_all(start.as_bytes()).unwrap();
    for n in 1..=count {
        writeln!(file, "{}", line(n)).unwrap();
    }
    // Otherwise the disk would be written to during the timing.
    file.into_inner().unwrap().sync_all().unwrap();
}

/// Two Node engines, `a` and `b`, that do next to nothing. `b` is wrong if `{ wrong: true }` is in the input.
pub fn light_engines(folder: &Path) {
    write(folder, "parity.yaml", "engines:\n  a: { serve: node a.mjs }\n  b: { serve: node b.mjs }\n");
    for (name, extra) in [("a", "0"), ("b", "(wrong ? 1 : 0)")] {
        let kit = format!("import {{ serve }} from \"{REPOSITORY}/adapters/kits/parity-kit.mjs\";\n");
        let op = format!(
            "serve({{ light({{ n, wrong }}, out) {{ out.line(`case ${{n}} gives ${{n * 7 % 1000 + {extra}}}`); }} }});\n"
        );
        write(folder, &format!("{name}.mjs"), &(kit + &op));
    }
}

/// The suite `light`, as a matrix of `n`, after the top-level keys in `settings`.
pub fn matrix_suite(folder: &Path, cases: u64, settings: &str) {
    let suite = format!("{settings}\ncases:\n  - name: \"n{{n}}\"\n    matrix: {{ n: {{ from: 1, to: {cases} }} }}\n");
    write(folder, "suites/light.yaml", &suite);
}

/// The same cases, each written out.
pub fn written_suite(folder: &Path, cases: u64) {
    write_lines(folder, "suites/light.yaml", "cases:\n", cases, |n| {
        format!("  - {{ name: n{n}, input: {{ n: {n} }} }}")
    });
}

/// The same cases, as the requests that an engine reads.
pub fn requests(folder: &Path, cases: u64) {
    write_lines(folder, "requests", "", cases, |n| format!("{{\"id\":{n},\"op\":\"light\",\"input\":{{\"n\":{n}}}}}"));
}

/// A line of a timeline with `x` in it. It has 70 bytes, with its newline, when `x` has 5.
pub fn timeline(n: u64, x: &str) -> String {
    format!("t={n:07} ball at ({x}, 11.{:02}, 0.{:02}) spin (4, 2, 1) state {:011}", n % 97, n % 89, n * 7919)
}
