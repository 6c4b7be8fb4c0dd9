//! The files that a page may read: parity's loader, and what is in the project.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::platform::paths::RealPath;

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const PAGE: &str = r#"<!doctype html>
<meta charset="utf-8">
<title>parity</title>
<link rel="icon" href="data:,">
<script type="module" src="loader/main.mjs"></script>
<body></body>
"#;

pub struct Site {
    /// The project's folder, without links.
    pub root: PathBuf,
    /// Each file of the loader, by name. The page starts `main.mjs`.
    pub loader: Vec<(&'static str, String)>,
}

pub struct ServedFile {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Site {
    /// `address` is what follows the token.
    pub fn file(&self, address: &str) -> Option<ServedFile> {
        if address.is_empty() {
            return Some(ServedFile { media_type: "text/html; charset=utf-8", bytes: PAGE.into() });
        }
        if let Some(wanted) = address.strip_prefix("loader/") {
            let (_, text) = self.loader.iter().find(|(name, _)| *name == wanted)?;
            return Some(ServedFile { media_type: JAVASCRIPT, bytes: text.clone().into() });
        }
        let name = percent_decode_str(address.strip_prefix("project/")?).decode_utf8().ok()?;
        let name = Path::new(&*name);
        if !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        let path = self.root.join(name).real_path().ok()?;
        if !path.starts_with(&self.root) || !path.is_file() {
            return None;
        }
        Some(ServedFile { media_type: media_type(name), bytes: std::fs::read(path).ok()? })
    }
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|ending| ending.to_str()) {
        Some("js" | "mjs" | "cjs") | None => JAVASCRIPT,
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        Some(_) => "text/plain; charset=utf-8",
    }
}
