//! Why some of an engine's maths is out of parity's reach.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// Displayed, it is a clause about the engine: "it runs Java, which ...".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Obstacle {
    /// The operating system has no way to preload a library.
    NoPreloading,
    NoCompiler {
        error: String,
    },
    IgnoresPreload,
    Browser,
    /// Java, WebAssembly, or a program that a script starts.
    Runs {
        program: String,
    },
    /// Its language computes these by itself.
    OwnFunctions {
        functions: Vec<String>,
    },
    JavaScriptWithoutPreload,
    /// JavaScript's `**`.
    PowerOperator {
        place: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnreachedEngine {
    pub engine: String,
    /// Whether another part of it is within reach.
    pub partly: bool,
    /// The obstacle in words.
    pub reason: String,
}

impl Obstacle {
    pub fn webassembly() -> Self {
        Self::Runs { program: "WebAssembly".into() }
    }

    pub fn of_engine(&self, engine: &str) -> UnreachedEngine {
        let partly = matches!(self, Self::OwnFunctions { .. } | Self::PowerOperator { .. });
        UnreachedEngine { engine: engine.into(), partly, reason: self.to_string() }
    }
}

impl Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoPreloading => formatter.write_str("this operating system can't preload a library into it"),
            Self::NoCompiler { error } => write!(formatter, "a native engine needs a C compiler: {error}"),
            Self::IgnoresPreload => {
                formatter.write_str("it ignores a preloaded library, as a static or protected program does")
            }
            Self::Browser => formatter.write_str("it runs in a browser"),
            Self::Runs { program } => {
                write!(formatter, "it runs {program}, which takes no maths from a preloaded library")
            }
            Self::OwnFunctions { functions } => write!(formatter, "it has its own {}", functions.join(", ")),
            Self::JavaScriptWithoutPreload => formatter.write_str(
                "it runs JavaScript without the module in NODE_OPTIONS or BUN_OPTIONS; Deno also needs `--allow-all`",
            ),
            Self::PowerOperator { place } => {
                write!(formatter, "Node computes the `**` at {place} by itself; `Math.pow` can be reached")
            }
        }
    }
}
