//! The names under which the system knows its locales.

/// The plain UTF-8 locale that engines get.
pub const PLAIN: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// Where glibc keeps that locale.
pub const PLAIN_FOLDER: &str = "/usr/lib/locale/C.utf8";
