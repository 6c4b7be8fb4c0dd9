//! The languages that `init` can write an engine in.

use clap::ValueEnum;

use crate::platform::programs;

const NO_OTHER_FILES: [&str; 2] =
    ["# The build reads no other file. Without this line, a change to any file builds it again.", "depends: []"];

pub(super) const SWIFT_KIT: &str = include_str!("../../adapters/kits/ParityKit.swift");
const JVM_KIT: &str = include_str!("../../adapters/kits/ParityKit.java");

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Language {
    #[value(aliases = ["javascript", "js"])]
    Node,
    #[value(alias = "py")]
    Python,
    Rust,
    Swift,
    #[value(alias = "jvm")]
    Java,
    Kotlin,
    #[value(alias = "golang")]
    Go,
    #[value(name = "csharp", aliases = ["c#", "cs", "dotnet"])]
    CSharp,
}

/// All that `init` knows of a language.
pub struct LanguageStarter {
    /// The engine's name, and its folder's.
    pub name: &'static str,
    /// The program that has to be installed.
    pub tool: &'static str,
    /// What makes that program print its version.
    pub(super) version_argument: &'static str,
    /// The engine's lines of `parity.yaml`, with `version` only if it isn't the tool's.
    pub(super) settings: &'static [&'static str],
    /// Each file's name and text.
    pub(super) files: &'static [(&'static str, &'static str)],
}

impl Language {
    /// Those of the first four that are installed. Only if none is, those of the others.
    pub fn installed() -> Vec<Self> {
        let installed = |group: [Self; 4]| Vec::from_iter(group.into_iter().filter(|language| language.is_installed()));
        let usual = installed([Self::Node, Self::Python, Self::Rust, Self::Swift]);
        if usual.is_empty() { installed([Self::Java, Self::Kotlin, Self::Go, Self::CSharp]) } else { usual }
    }

    /// Being on PATH isn't enough: rustup, pyenv and macOS put stand-ins there.
    pub fn is_installed(self) -> bool {
        let LanguageStarter { tool, version_argument, .. } = self.starter();
        let found = programs::find_all(tool, std::env::var_os("PATH").as_ref(), ".".as_ref());
        found.first().is_some_and(|program| {
            duct::cmd!(program, version_argument).stdin_null().stdout_null().stderr_null().run().is_ok()
        })
    }

    pub fn starter(self) -> LanguageStarter {
        match self {
            Self::Node => LanguageStarter {
                name: "node",
                tool: "node",
                version_argument: "--version",
                settings: &["serve: node adapters/node/engine.mjs"],
                files: &[
                    ("engine.mjs", include_str!("templates/engine.mjs")),
                    ("parity-kit.mjs", include_str!("../../adapters/kits/parity-kit.mjs")),
                ],
            },
            Self::Python => LanguageStarter {
                name: "python",
                tool: "python3",
                version_argument: "--version",
                settings: &["serve: python3 adapters/python/engine.py"],
                files: &[
                    ("engine.py", include_str!("templates/engine.py")),
                    ("parity_kit.py", include_str!("../../adapters/kits/parity_kit.py")),
                ],
            },
            Self::Rust => LanguageStarter {
                name: "rust",
                tool: "rustc",
                version_argument: "--version",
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
            Self::Swift => LanguageStarter {
                name: "swift",
                tool: "swiftc",
                version_argument: "--version",
                settings: &[
                    "sources: [adapters/swift/**/*.swift]",
                    NO_OTHER_FILES[0],
                    NO_OTHER_FILES[1],
                    "# Add -O once the suites take longer than the build.",
                    "build: swiftc -wmo -o {out} {sources}",
                    "serve: \"{out}\"",
                ],
                files: &[("main.swift", include_str!("templates/main.swift")), ("ParityKit.swift", SWIFT_KIT)],
            },
            Self::Java => LanguageStarter {
                name: "java",
                tool: "javac",
                version_argument: "--version",
                settings: &[
                    "sources: [adapters/java/**/*.java]",
                    NO_OTHER_FILES[0],
                    NO_OTHER_FILES[1],
                    "build: javac -encoding UTF-8 -d {out} {sources}",
                    "serve: java -cp {out} Engine",
                ],
                files: &[("Engine.java", include_str!("templates/Engine.java")), ("ParityKit.java", JVM_KIT)],
            },
            Self::Kotlin => LanguageStarter {
                name: "kotlin",
                tool: "kotlinc",
                version_argument: "-version",
                settings: &[
                    "sources: [adapters/kotlin/**/*.kt, adapters/kotlin/ParityKit.java]",
                    NO_OTHER_FILES[0],
                    NO_OTHER_FILES[1],
                    "build:",
                    "  - kotlinc -include-runtime -d {out}.jar {sources}",
                    "  - javac -d {out} adapters/kotlin/ParityKit.java",
                    "  - jar --update --file {out}.jar -C {out} .",
                    "serve: java -cp {out}.jar EngineKt",
                    "# Not kotlinc's, which takes seconds to print. A new kotlinc builds it again even so.",
                    "version: java --version",
                ],
                files: &[("Engine.kt", include_str!("templates/Engine.kt")), ("ParityKit.java", JVM_KIT)],
            },
            Self::Go => LanguageStarter {
                name: "go",
                tool: "go",
                version_argument: "version",
                settings: &[
                    "sources: [adapters/go/*.go]",
                    "# All that it could import. Add any file that it embeds.",
                    "depends: [\"**/{*.go,go.mod,go.sum,go.work}\"]",
                    "build: go build -o {out} {sources}",
                    "serve: \"{out}\"",
                ],
                files: &[
                    ("main.go", include_str!("templates/main.go")),
                    ("parity_kit.go", include_str!("../../adapters/kits/parity_kit.go")),
                ],
            },
            Self::CSharp => LanguageStarter {
                name: "csharp",
                tool: "dotnet",
                version_argument: "--version",
                settings: &[
                    "sources: [adapters/csharp/**/*.cs, adapters/csharp/Engine.csproj]",
                    "# The build reads no other file. Delete this line once the engine refers to a project of yours.",
                    NO_OTHER_FILES[1],
                    "build: dotnet build adapters/csharp -c Release -o {out}",
                    "  --artifacts-path {out}.work --disable-build-servers",
                    "serve: dotnet {out}/Engine.dll",
                ],
                files: &[
                    ("Engine.cs", include_str!("templates/Engine.cs")),
                    ("Engine.csproj", include_str!("templates/Engine.csproj")),
                    ("ParityKit.cs", include_str!("../../adapters/kits/ParityKit.cs")),
                ],
            },
        }
    }
}
