//! A temporary project, and what came of running `parity` in it.

pub mod browser;
pub mod kit_suites;
#[cfg(unix)]
pub mod pages;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const PARITY: &str = env!("CARGO_BIN_EXE_parity");

/// The `parity` that links the example Rust engine.
pub static EXAMPLE_PARITY: LazyLock<PathBuf> = LazyLock::new(|| built("--bin=example-engines", "example-engines"));

/// The compiled library, for a test that links an engine of its own.
pub static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| built("--lib", "libparity_runner.rlib"));

fn built(target: &str, file: &str) -> PathBuf {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--workspace", target]).current_dir(REPOSITORY);
    assert!(without_cargo_settings(&mut build).status().unwrap().success());
    Path::new(PARITY).with_file_name(file)
}

/// The Rust engine of `examples/geohash`, once that project's libraries are installed.
static GEOHASH_ENGINE: LazyLock<PathBuf> = LazyLock::new(|| {
    let profile = Path::new(PARITY).parent().unwrap();
    let target = profile.parent().unwrap();
    let mut setup = Command::new(format!("{REPOSITORY}/examples/geohash/setup.sh"));
    Ran::of(without_cargo_settings(&mut setup).env("CARGO_TARGET_DIR", target)).exits(0);
    target.join("debug/geohash-parity")
});

/// Cargo tells a test about its package through variables that would make a nested cargo rebuild.
fn without_cargo_settings(command: &mut Command) -> &mut Command {
    let is_set_for_tests = |name: &String| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    std::env::vars().map(|(name, _)| name).filter(is_set_for_tests).fold(command, Command::env_remove)
}

pub struct Project {
    folder: TempDir,
    program: PathBuf,
}

impl Project {
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap(), program: PARITY.into() }
    }

    /// `config` as parity.yaml, and `suite` as the suite `s`.
    pub fn new(config: &str, suite: &str) -> Self {
        let project = Self::empty();
        project.write("parity.yaml", config).write("suites/s.yaml", suite);
        project
    }

    /// Node engines, each a name and the JavaScript that answers the op `s` from `input` through `out`.
    pub fn node(engines: &[(&str, &str)], suite: &str) -> Self {
        let config: String =
            engines.iter().map(|(name, _)| format!("  {name}: {{ serve: node {name}.mjs }}\n")).collect();
        let project = Self::new(&format!("engines:\n{config}"), suite);
        engines.iter().for_each(|(name, body)| _ = project.node_engine(name, body));
        project
    }

    /// Shell engines, each a name and the script that is run with a case's `n` as `$1`. They start far faster than Node.
    pub fn shell(engines: &[(&str, &str)], suite: &str) -> Self {
        let config: String =
            engines.iter().map(|(name, _)| format!("  {name}: {{ exec: 'sh {name}.sh {{n}}' }}\n")).collect();
        let project = Self::new(&format!("engines:\n{config}"), suite);
        engines.iter().for_each(|(name, script)| _ = project.write(&format!("{name}.sh"), script));
        project
    }

    /// A copy of this repository's own project, run by the program that links its Rust engine.
    pub fn examples() -> Self {
        let project = Self { program: EXAMPLE_PARITY.clone(), ..Self::empty() };
        for part in ["parity.yaml", "suites", "golden", "adapters/kits", "adapters/node", "adapters/swift"] {
            project.copy(part, part);
        }
        project
    }

    /// A copy of `examples/NAME`.
    pub fn example(name: &str) -> Self {
        let project = Self::empty();
        project.copy(&format!("examples/{name}"), "");
        project
    }

    /// A copy of `examples/geohash`, whose Rust engine is already built.
    #[cfg(unix)]
    pub fn geohash() -> Self {
        let engine = shlex::try_quote(GEOHASH_ENGINE.to_str().unwrap()).unwrap();
        let project = Self::empty();
        for part in ["parity.yaml", "suites"] {
            project.copy(&format!("examples/geohash/{part}"), part);
        }
        project.edit("parity.yaml", "cargo run --quiet --", &engine);
        for part in [".venv", "node_modules"] {
            std::os::unix::fs::symlink(format!("{REPOSITORY}/examples/geohash/{part}"), project.path(part)).unwrap();
        }
        project
    }

    /// Writes `NAME.mjs`, a `serve` engine whose op `s` is `body`.
    pub fn node_engine(&self, name: &str, body: &str) -> &Self {
        let kit = format!("{REPOSITORY}/adapters/kits/parity-kit.mjs");
        let source = format!(
            "import {{ serve, exact, integer, shortest }} from {kit:?};\nserve({{ s(input, out) {{ {body} }} }});\n"
        );
        self.write(&format!("{name}.mjs"), source)
    }

    /// Makes the mistake called `name` in `tests/fixtures/mistakes/GAME.json`, and gives its entry.
    pub fn plant(&self, game: &str, name: &str) -> Value {
        let mistake = mistakes(game).into_iter().find(|mistake| mistake["name"] == name).unwrap();
        let [file, find, replace] = ["file", "find", "replace"].map(|key| mistake[key].as_str().unwrap());
        self.edit(file, find, replace);
        mistake
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Copies a file or folder of the repository in.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let from = Path::new(REPOSITORY).join(from);
        for file in
            walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
        {
            let inside = Path::new(to).join(file.path().strip_prefix(&from).unwrap());
            self.write(inside.components().as_path().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the one place where `old` stands.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert_eq!(text.matches(old).count(), 1, "{old:?} in {name}");
        self.write(name, text.replace(old, new))
    }

    pub fn append(&self, name: &str, more: &str) -> &Self {
        self.write(name, self.read(name) + more)
    }

    /// `parity` with `arguments`, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(shlex::split(arguments).unwrap());
        self.as_a_user(command)
    }

    /// Bash running `script`, with `parity` on PATH.
    #[cfg(unix)]
    pub fn bash(&self, script: &str) -> Command {
        let bin = self.path(".bin");
        if fs::create_dir(&bin).is_ok() {
            std::os::unix::fs::symlink(&self.program, bin.join("parity")).unwrap();
        }
        let mut command = Command::new("bash");
        command.args(["-c", script]).env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
        self.as_a_user(command)
    }

    fn as_a_user(&self, mut command: Command) -> Command {
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        for name in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "PYTHONUNBUFFERED", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        without_cargo_settings(&mut command);
        command
    }

    pub fn parity(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// `parity run ARGUMENTS`, with its JSON report.
    pub fn run(&self, arguments: &str) -> Ran {
        let ran = self.parity(&format!("run --json .report.json {arguments}"));
        Ran { json: self.json(".report.json"), ..ran }
    }

    /// `parity audit ARGUMENTS`, with its JSON report.
    pub fn audit(&self, arguments: &str) -> Ran {
        let ran = self.parity(&format!("audit --json .audit.json {arguments}"));
        Ran { json: self.json(".audit.json"), ..ran }
    }

    /// `parity fuzz ARGUMENTS`, with its JSON report.
    pub fn fuzz(&self, arguments: &str) -> Ran {
        let ran = self.parity(&format!("fuzz --json .report.json {arguments}"));
        Ran { json: self.json(".report.json"), ..ran }
    }

    /// `parity ARGUMENTS`, and the most memory that it or any one engine took, in MiB.
    #[cfg(unix)]
    pub fn measured(&self, arguments: &str) -> (Ran, u64) {
        // A child starts out with its parent's figure, so this large process can't be the parent.
        const MEASURE: &str = "import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
open('.peak', 'w').write(str(peak >> (20 if sys.platform == 'darwin' else 10)))
sys.exit(code)";
        let ran = Ran::of(self.bash(&format!("python3 -c \"$0\" parity {arguments}")).arg(MEASURE));
        (ran, self.read(".peak").parse().unwrap())
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }
}

pub fn mistakes(game: &str) -> Vec<Value> {
    serde_json::from_slice(&fs::read(format!("{REPOSITORY}/tests/fixtures/mistakes/{game}.json")).unwrap()).unwrap()
}

pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub json: Value,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr, json: Value::Null }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        assert!(self.json.is_null() || self.json["exit"] == code, "{}", self.json);
        self
    }

    /// Finds `text` on stdout or stderr, wherever lines were wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(unwrapped(&self.all()).contains(&unwrapped(text)), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!unwrapped(&self.all()).contains(&unwrapped(text)), "{text:?} is in:\n{}", self.all());
        self
    }

    /// The arguments of each `parity` command that stands indented on a line of its own.
    pub fn suggestions(&self) -> Vec<String> {
        let all = self.all();
        let indented = all.lines().filter(|line| line.starts_with("  "));
        indented.filter_map(|line| line.trim_start().strip_prefix("parity ")).map(Into::into).collect()
    }

    #[track_caller]
    pub fn suggests(self, arguments: &str) -> Self {
        assert!(self.suggestions().iter().any(|own| own == arguments), "no `parity {arguments}` in:\n{}", self.all());
        self
    }

    pub fn cases(&self) -> &[Value] {
        self.json["cases"].as_array().unwrap()
    }

    /// Each case that didn't pass, as `ID STATUS ODD,ODD`.
    pub fn failures(&self) -> Vec<String> {
        let line = |case: &Value| {
            let odd: Vec<&str> = case["odd"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
            format!("{} {} {}", case["id"].as_str().unwrap(), case["status"].as_str().unwrap(), odd.join(","))
                .trim_end()
                .into()
        };
        self.cases().iter().filter(|case| case["status"] != "pass").map(line).collect()
    }

    #[track_caller]
    pub fn fails_on(self, failures: &[&str]) -> Self {
        assert_eq!(self.failures(), failures, "{}", self.all());
        self
    }
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
