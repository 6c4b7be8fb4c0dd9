//! The whole output of the main messages, each pinned in a file of `snapshots/`.
//! After a change of wording, `SNAPSHOTS=overwrite cargo test --test cli messages::` writes them again.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use snapbox::Data;

use crate::support::{Project, REPOSITORY, Ran};
use crate::traces::tracing;

const ECHO: &str = "echo $1";
const SQUARE: &str = "echo $(($1 * $1))";
const ONE: &str = "cases: [{ name: one, input: { n: 1 } }]\n";

/// Commands and what they printed, as a terminal would show them.
struct Transcript<'a> {
    project: &'a Project,
    text: String,
}

impl<'a> Transcript<'a> {
    fn of(project: &'a Project) -> Self {
        Self { project, text: String::new() }
    }

    /// Runs `parity ARGUMENTS`, which must exit with `code`.
    #[track_caller]
    fn parity(&mut self, arguments: &str, code: i32) -> Ran {
        let ran = self.project.parity(arguments).exits(code);
        self.add(&format!("parity {arguments}  # exit {code}"), &ran.all());
        ran
    }

    /// Runs the last command that `earlier` suggested.
    #[track_caller]
    fn follow(&mut self, earlier: &Ran, code: i32) -> Ran {
        self.parity(earlier.suggestions().last().expect("a suggested command"), code)
    }

    fn cat(&mut self, name: &str) {
        self.add(&format!("cat {name}"), &self.project.read(name));
    }

    fn add(&mut self, command: &str, output: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += &format!("$ {command}\n{}", without_times(output));
    }

    #[track_caller]
    fn matches(self, name: &str) {
        let root = self.project.path("").canonicalize().unwrap();
        let text = self.text.replace(root.to_str().unwrap(), "[PROJECT]");
        let file = Path::new(REPOSITORY).join(format!("tests/cli/snapshots/{name}.txt"));
        snapbox::assert_data_eq!(text, Data::read_from(&file, None).raw());
    }
}

/// Times also set the widths of the summary's columns, so those are left two spaces apart.
fn without_times(output: &str) -> String {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(, |  |\| |time=")\d+(ms|\.\ds|\.\d{3})\b"#).unwrap());
    static PADDING: LazyLock<Regex> = LazyLock::new(|| Regex::new(" {2,}").unwrap());
    let mut text = String::new();
    for line in output.split_inclusive('\n') {
        let timeless = TIME.replace_all(line, "$1[TIME]");
        let is_heading = line.starts_with("suite ") && line.contains(" failed ");
        if is_heading || (timeless != line && !line.contains('<')) {
            text += &PADDING.replace_all(&timeless, "  ");
        } else {
            text += &timeless;
        }
    }
    text
}

fn cases(numbers: &str) -> String {
    format!("cases: [{{ name: 'n{{n}}', matrix: {{ n: [{numbers}] }} }}]\n")
}

/// Engines `a` and `b` that agree, and their golden.
fn blessed(numbers: &str) -> Project {
    let project = Project::shell(&[("a", ECHO), ("b", ECHO)], &cases(numbers));
    project.parity("bless").exits(0);
    project
}

#[test]
fn a_green_run() {
    let project = Project::shell(&[("a", "echo $1; echo {0.125:.2}"), ("b", "echo $1; echo 0.13")], &cases("1, 2"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 0);
    transcript.parity("diff s/n1", 0);
    transcript.parity("show s/n1 --engine a", 0);
    transcript.matches("green");
}

#[test]
fn differences_in_groups() {
    let b = "case $1 in 1) echo speed 1.5;; 2|3) echo speed $1,5;; 12) exit 3;; *) echo stopped;; esac";
    let engines = [("a", "echo speed $1.5"), ("b", b), ("c", "echo speed $1.5 | sed 's/ 1\\./ 7./'")];
    let project = Project::shell(&engines, &cases("2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 1);
    transcript.parity("run --without c --fail-fast", 1);
    transcript.matches("differ");
}

#[test]
fn errors_with_stderr() {
    let b = "case $1 in 1|2) echo \"no level $1\" >&2; exit $1;; 3) kill -9 $$;; *) echo $1;; esac";
    let project = Project::shell(&[("a", ECHO), ("b", b)], &cases("1, 2, 3, 4"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 1);
    transcript.parity("diff s/n1", 1);
    transcript.parity("show s/n1 --engine b", 1);
    transcript.matches("error");
}

#[test]
fn a_timeout() {
    let project =
        Project::shell(&[("a", "sleep 60")], "timeout: 1s\ncases: [{ name: one, input: { n: 1 }, expect: [1] }]");
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 1);
    transcript.matches("timeout");
}

#[test]
fn skipped_cases() {
    let project = Project::shell(&[("a", "kill -9 $$"), ("b", ECHO)], &cases("1, 2, 3, 4, 5, 6, 7, 8, 9"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("run --jobs 1", 1);
    transcript.matches("skipped");
}

#[test]
fn a_stale_input() {
    let project = Project::shell(&[("a", ECHO), ("b", ECHO)], ONE);
    project.parity("bless").exits(0);
    project.edit("suites/s.yaml", "n: 1", "n: 2");
    let mut transcript = Transcript::of(&project);
    let ran = transcript.parity("run", 1);
    transcript.follow(&ran, 0);
    transcript.matches("stale-input");
}

#[test]
fn stale_rules() {
    let suite = format!("{ONE}compare: {{ rules: [{{ round: 2 }}] }}");
    let project = Project::shell(&[("a", "echo 0.123456"), ("b", "echo 0.123456")], &suite);
    project.parity("bless").exits(0);
    project.edit("suites/s.yaml", "round: 2", "round: 4");
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 1);
    transcript.matches("stale-rules");
}

#[test]
fn unrecorded_cases() {
    let project = blessed("1");
    project.write("suites/s.yaml", cases("1, 2, 3"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 1);
    transcript.parity("diff s/n2", 1);
    transcript.matches("unrecorded");
}

#[test]
fn orphans() {
    let project = blessed("1, 2, 3");
    project.write("suites/s.yaml", cases("1"));
    let mut transcript = Transcript::of(&project);
    let ran = transcript.parity("run --without b", 1);
    transcript.follow(&ran, 0);
    project.write("golden/gone.txt", project.read("golden/s.txt"));
    let ran = transcript.parity("run", 1);
    transcript.follow(&ran, 0);
    transcript.matches("orphans");
}

#[test]
fn a_change_that_every_engine_has_made() {
    let project = blessed("1, 2");
    project.write("a.sh", SQUARE).write("b.sh", SQUARE);
    let mut transcript = Transcript::of(&project);
    let ran = transcript.parity("run", 1);
    transcript.parity("diff s/n2", 1);
    transcript.follow(&ran, 0);
    transcript.matches("changed");
}

#[test]
fn a_known_failure_and_then_a_fixed_one() {
    let suite = cases("1, 2, 3") + "known_failures: [{ case: 'n[23]', engine: c, reason: squares }]";
    let project = Project::shell(&[("a", ECHO), ("b", ECHO), ("c", SQUARE)], &suite);
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 0);
    project.write("c.sh", ECHO);
    transcript.parity("run", 1);
    transcript.matches("known");
}

#[test]
fn another_input() {
    let project = Project::shell(&[("a", ECHO), ("b", "echo $(($1 % 5))")], ONE);
    project.parity("bless").exits(0);
    let mut transcript = Transcript::of(&project);
    transcript.parity("diff s/one --set n=2", 0);
    let ran = transcript.parity("run --set n=7", 1);
    transcript.follow(&ran, 1);
    transcript.matches("set");
}

#[test]
fn diff_without_traces() {
    let right = "echo x; echo cell 1204 up";
    let project =
        Project::shell(&[("a", right), ("b", "echo x; echo cell 1294 up"), ("c", right), ("d", "echo y")], ONE);
    let mut transcript = Transcript::of(&project);
    transcript.parity("diff s/one", 1);
    transcript.matches("diff");
}

#[test]
fn diff_with_traces() {
    let a = "echo step=1 x=0.3; echo step=2 x=0.3; echo step=3 x=0.3; echo hit {0.3:.1}; echo step=4 x=0.3";
    let b =
        "echo step=1 x=0.3; echo step=2 x=0.30000000000000004; echo step=3 x=0.4; echo hit {0.5:.1}; echo step=4 x=0.5";
    let project = tracing(&[("a", a), ("b", b)], ONE);
    let mut transcript = Transcript::of(&project);
    transcript.parity("diff s/one", 1);
    transcript.matches("diff-traces");
}

#[test]
fn bless_adds_changes_renames_and_prunes() {
    let project = Project::shell(&[("a", ECHO)], &cases("1, 2, 3"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("bless", 0);
    project.write("suites/s.yaml", cases("1, 2, 4, 5")).write("a.sh", SQUARE);
    let ran = transcript.parity("bless", 0);
    transcript.follow(&ran, 0);
    project.edit("suites/s.yaml", "n{n}", "m{n}");
    transcript.parity("bless", 0);
    transcript.parity("bless", 0);
    transcript.matches("bless");
}

#[test]
fn bless_refuses() {
    let project = Project::shell(&[("a", ECHO), ("b", SQUARE)], &cases("1, 2"));
    project.append("parity.yaml", "reference: b\n");
    let mut transcript = Transcript::of(&project);
    let ran = transcript.parity("bless s --prune", 1);
    transcript.follow(&ran, 0);
    transcript.matches("bless-refused");
}

#[test]
fn options_come_before_a_name_that_looks_like_one() {
    let project = Project::shell(&[("a", ECHO), ("b", SQUARE)], ONE);
    project.write("suites/-t.yaml", cases("2"));
    let mut transcript = Transcript::of(&project);
    let ran = transcript.parity("bless --prune -- -t", 1);
    transcript.follow(&ran, 0);
    transcript.matches("leading-dash");
}

#[test]
fn compare() {
    let project = Project::empty();
    project.write("a.txt", "speed 28.3\n").write("b.txt", "speed 28,3\n").write("c.txt", "speed 28.3\n");
    let mut transcript = Transcript::of(&project);
    transcript.parity("compare a.txt c.txt", 0);
    transcript.parity("compare a.txt b.txt c.txt", 1);
    transcript.matches("compare");
}

#[test]
fn merge() {
    let project = Project::shell(&[("a", ECHO), ("b", SQUARE)], &cases("0, 1, 2"));
    project.parity("run --shard 2/2 --json 2.json").exits(1);
    let mut transcript = Transcript::of(&project);
    transcript.parity("run --shard 1/2 --json 1.json", 0);
    transcript.parity("merge 1.json 2.json", 1);
    transcript.parity("merge 1.json", 2);
    transcript.matches("merge");
}

#[test]
fn junit_annotations_and_the_step_summary() {
    let project = blessed("1, 2, 3, 4");
    project.write("suites/s.yaml", cases("1, 2, 3")).write("b.sh", format!("[ $1 != 3 ] && {SQUARE}"));
    let mut command = project.command("run --junit junit.xml");
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("summary.md"));
    let ran = Ran::of(command.env_remove("GITHUB_WORKSPACE")).exits(1);
    let mut transcript = Transcript::of(&project);
    transcript.add("GITHUB_ACTIONS=true parity run --junit junit.xml  # exit 1", &ran.all());
    transcript.cat("junit.xml");
    transcript.cat("summary.md");
    transcript.matches("ci");
}

#[test]
fn a_slip_in_yaml() {
    let project = Project::shell(&[("a", ECHO), ("b", ECHO)], "cases:\n  - { name: one, inptu: { n: 1 } }\n");
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 2);
    project.write("suites/s.yaml", ONE);
    let ran = transcript.parity("run --engine a", 2);
    transcript.follow(&ran, 0);
    transcript.matches("slip");
}

#[test]
fn init_and_new() {
    let project = Project::empty();
    let mut transcript = Transcript::of(&project);
    transcript.parity("run", 2);
    transcript.parity("init node python", 0);
    transcript.parity("new rates", 0);
    transcript.matches("init");
}

#[test]
fn audit_ties() {
    let a = "echo {1.0:.2} {0.125:.2}; echo {2.6750004:.2}";
    let b = "echo {1.0000000000000007:.2} {0.125:.2}; echo {2.6750004:.2}";
    let project = Project::shell(&[("a", a), ("b", b)], ONE);
    let mut transcript = Transcript::of(&project);
    transcript.parity("audit ties", 0);
    project.write("b.sh", "exit 3");
    transcript.parity("audit ties", 1);
    transcript.matches("audit-ties");
}

#[test]
fn audit_nudge() {
    let engines = [("a", "out.line(`${Math.sin(input.n) > 0.9092974}`)"), ("b", "out.line('true')")];
    let project = Project::node(&engines, &cases("2"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("audit nudge", 0);
    transcript.matches("audit-nudge");
}

#[test]
fn audit_libm() {
    let project = Project::node(&[("a", ""), ("b", "")], ONE);
    project.write("b.cjs", "Math.asin = () => NaN;").edit("parity.yaml", "node b.mjs", "node -r ./b.cjs b.mjs");
    project.append("parity.yaml", "  c: { exec: echo }\n");
    let mut transcript = Transcript::of(&project);
    transcript.parity("audit libm sin asin --count 1000", 0);
    transcript.matches("audit-libm");
}

#[test]
fn audit_repeat() {
    let project = Project::shell(&[("a", ECHO), ("b", "[ $TZ = UTC ] && echo day 1 || echo day 31")], &cases("1, 2"));
    let mut transcript = Transcript::of(&project);
    transcript.parity("audit repeat", 1);
    transcript.matches("audit-repeat");
}

#[test]
fn fuzz() {
    let suite = "cases:\n  - { name: low, input: { n: 0 } }\n  - { name: high, input: { n: 20 } }\n";
    let project = Project::shell(&[("a", ECHO), ("b", ECHO)], suite);
    let mut transcript = Transcript::of(&project);
    transcript.parity("fuzz s --seed 1 --cases 30", 0);
    project.write("b.sh", "[ $1 -ge 7 ] && [ $1 -le 15 ] && echo other || echo $1");
    let ran = transcript.parity("fuzz s --seed 1", 1);
    transcript.follow(&ran, 1);
    project.write("suites/s.yaml", suite).write("b.sh", "[ $1 -ge 21 ] && echo other || echo $1");
    transcript.parity("fuzz s --seed 1", 1);
    transcript.matches("fuzz");
}
