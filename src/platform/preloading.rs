//! How a library is put ahead of all others in another program.

use super::system::System;

pub struct Preloading {
    /// The loader reads the library's path from it.
    pub variable: &'static str,
    /// What `cc` needs, beyond the options for any shared library.
    pub compiler_options: &'static [&'static str],
}

impl Preloading {
    pub fn on(system: System) -> Option<Self> {
        match system {
            System::Linux => Some(Self { variable: "LD_PRELOAD", compiler_options: &["-ldl"] }),
            // dyld kills a program if the library lacks its architecture. Apple's own programs are arm64e, and those
            // under Rosetta x86-64.
            System::MacOs => Some(Self {
                variable: "DYLD_INSERT_LIBRARIES",
                compiler_options: &["-arch", "arm64", "-arch", "arm64e", "-arch", "x86_64"],
            }),
            System::Windows => None,
        }
    }
}
