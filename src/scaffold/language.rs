//! The languages that `init` can write an engine in.

use clap::ValueEnum;

const NO_OTHER_FILES: [&str; 2] =
    ["# The build reads no other file. Without this line, a change to any file builds it again.", "depends: []"];

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Language {
    #[value(aliases = ["javascript", "js"])]
    Node,
    #[value(alias = "py")]
    Python,
    Rust,
    Swift,
}

/// All that `init` knows of a language.
pub struct Starter {
    /// The engine's name, and its folder's.
    pub name: &'static str,
    /// The program that has to be installed.
    pub tool: &'static str,
    /// The engine's lines of `parity.yaml`, but for `version`.
    pub(super) settings: &'static [&'static str],
    /// Each file's name and text.
    pub(super) files: &'static [(&'static str, &'static str)],
}

impl Language {
    pub fn installed() -> Vec<Self> {
        Self::value_variants().iter().copied().filter(|language| language.is_installed()).collect()
    }

    /// Being on PATH isn't enough: rustup, pyenv and macOS put stand-ins there.
    pub fn is_installed(self) -> bool {
        duct::cmd!(self.starter().tool, "--version").stdin_null().stdout_null().stderr_null().run().is_ok()
    }

    pub fn starter(self) -> Starter {
        match self {
            Self::Node => Starter {
                name: "node",
                tool: "node",
                settings: &["serve: node adapters/node/engine.mjs"],
                files: &[
                    ("engine.mjs", include_str!("templates/engine.mjs")),
                    ("parity-kit.mjs", include_str!("../../adapters/kits/parity-kit.mjs")),
                ],
            },
            Self::Python => Starter {
                name: "python",
                tool: "python3",
                settings: &["serve: python3 adapters/python/engine.py"],
                files: &[
                    ("engine.py", include_str!("templates/engine.py")),
                    ("parity_kit.py", include_str!("../../adapters/kits/parity_kit.py")),
                ],
            },
            Self::Rust => Starter {
                name: "rust",
                tool: "rustc",
                settings: &[
                    "sources: [adapters/rust/**/*.rs]",
                    NO_OTHER_FILES[0],
                    NO_OTHER_FILES[1],
                    "build: rustc --edition 2021 -O -o {out} adapters/rust/main.rs",
                    "# An ordinary program, run once per case, with a command for each op.",
                    "exec:",
                    "  savings: \"{out} {start} {rate} {years}\"",
                    "trace:",
                    "  savings: \"{out} {start} {rate} {years} --trace\"",
                ],
                files: &[("main.rs", include_str!("templates/main.rs"))],
            },
            Self::Swift => Starter {
                name: "swift",
                tool: "swiftc",
                settings: &[
                    "sources: [adapters/swift/**/*.swift]",
                    NO_OTHER_FILES[0],
                    NO_OTHER_FILES[1],
                    "# Add -O once the suites take longer than the build.",
                    "build: swiftc -wmo -o {out} {sources}",
                    "serve: \"{out}\"",
                ],
                files: &[
                    ("main.swift", include_str!("templates/main.swift")),
                    ("ParityKit.swift", include_str!("../../adapters/kits/ParityKit.swift")),
                ],
            },
        }
    }
}
