//! Tells from an engine's commands and programs where it gets its locale.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use memchr::memmem;

use crate::engine::spec::EngineSpec;
use crate::platform::locale::LocaleReader;
use crate::project::command::Command;
use crate::project::engine_config::LibraryLanguage;
use crate::project::runtime::Runtime;
use crate::project::words::Words;

const SWIFT_TOOLS: [&str; 3] = ["swift", "swiftc", "xcodebuild"];
const MANAGED_TOOLS: [&str; 9] = ["java", "javac", "kotlin", "kotlinc", "gradle", "gradlew", "mvn", "mvnw", "dotnet"];
/// How a program names Foundation among its libraries, on Linux and on macOS.
const FOUNDATION_NAMES: [&str; 2] = ["libFoundation", "/Foundation.framework/"];
/// A program lists its libraries within this many bytes of its start.
const HEADER_BYTES: u64 = 4 << 20;

pub fn of(spec: &EngineSpec) -> LocaleReader {
    if let Some(library) = spec.config.library() {
        return match library.language.value {
            LibraryLanguage::JavaScript(Runtime::JavaScriptCore | Runtime::Chromium | Runtime::Firefox) => {
                LocaleReader::OwnRuntime
            }
            _ => LocaleReader::CLibrary,
        };
    }
    let commands = spec.config.commands();
    let steps = spec.config.build.iter().flat_map(|build| &build.commands);
    let arguments = steps.chain(commands.iter().copied()).flat_map(|command| &command.0);
    let words = arguments.flat_map(|argument| argument.split_whitespace());
    let programs: Vec<&str> = words.filter_map(|word| Path::new(word).file_stem()?.to_str()).collect();
    let uses = |tools: &[&str]| programs.iter().any(|program| tools.contains(program));
    let has_swift_source = spec.declared_files.iter().any(|file| file.extension().is_some_and(|end| end == "swift"));
    if uses(&SWIFT_TOOLS) || has_swift_source || commands.iter().any(|command| links_foundation(spec, command)) {
        LocaleReader::Foundation
    } else if uses(&MANAGED_TOOLS) {
        LocaleReader::OwnRuntime
    } else {
        LocaleReader::CLibrary
    }
}

fn links_foundation(spec: &EngineSpec, command: &Command) -> bool {
    let program = Words::new(&Command(command.0[..1].into())).and_then(|words| spec.env.fill(&words));
    let Ok(path) = program.and_then(|program| spec.env.find(&program[0])) else { return false };
    let mut header = Vec::new();
    _ = File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header));
    FOUNDATION_NAMES.iter().any(|name| memmem::find(&header, name.as_bytes()).is_some())
}
