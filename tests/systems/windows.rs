//! What only Windows needs.

use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::processes::{is_daemon_running, parity_path, with_daemon};
use crate::support::{Project, Ran};

const PRINT_ARGUMENTS: &str = "for (const word of process.argv.slice(2)) console.log(word)";

fn printing(command: &str, suite: &str) -> Project {
    let project = Project::new(&format!("engines:\n  a:\n    exec: {command}\n"), suite);
    project.write("tools/new.js", PRINT_ARGUMENTS);
    project.write("gradlew", "#!/bin/sh\nexit 1\n").write("gradlew.bat", "@node \"%~dp0tools\\new.js\" %*\r\n");
    project
}

#[test]
fn a_command_may_hold_backslashes() {
    let suite = r"cases: [{ name: a, input: { n: 1 }, expect: ['C:\a b\c', 'levels\1', '\\server\share'] }]";
    printing(r#"node .\tools\new.js "C:\a b\c" levels\{n} \\server\share"#, suite).run("").exits(0);
}

#[test]
fn a_backslash_stays_before_a_variable() {
    printing(r"node .\${NO_SUCH:-tools}\new.js a", "cases: [{ name: a, expect: [a] }]").run("").exits(0);
}

#[test]
fn a_batch_file_is_found_however_it_is_named() {
    for program in ["gradlew", "./gradlew", r".\gradlew", "gradlew.bat"] {
        printing(&format!("{program} run"), "cases: [{ name: a, expect: [run] }]").run("").exits(0);
    }
}

#[test]
fn npm_is_found() {
    // Wine's cmd.exe echoes the comment at the top of npm.cmd.
    let suite = "compare: { rules: [{ match: '^\\r$|>::', ignore: true }] }\ncases: [{ name: a, expect: [said] }]";
    let project = printing("npm run --silent say", suite);
    project.write("package.json", r#"{ "scripts": { "say": "node tools/new.js said" } }"#);
    project.append("parity.yaml", "    env: { npm_config_update_notifier: 'false' }").run("").exits(0);
}

#[test]
fn text_stays_text_through_a_batch_file() {
    let texts = r#"['a b', 'a&echo>made', 'a|b', '^', '(é)', '!OS!', 'C:\out\', 'say "a & b"']"#;
    let suite = format!("cases: [{{ name: 'is {{text}}', matrix: {{ text: {texts} }}, expect: ['{{text}}'] }}]");
    let project = printing("gradlew {text}", &suite);
    project.run("").fails_on(&[]).exits(0);
    assert!(!project.path("made").exists());
    for (text, character) in [(r"a\nb", r"`\n`"), ("%OS%", "`%`")] {
        project
            .write("suites/s.yaml", format!(r#"cases: [{{ name: a, input: {{ text: "{text}" }}, refused: true }}]"#));
        project.parity("run").exits(2).says("`gradlew` is a batch file").says(character).says("parity.yaml:3");
    }
}

#[test]
fn a_build_may_write_out_with_or_without_exe() {
    for name in ["{out}", "{out}.exe"] {
        let build = format!("[[node, copy.js, {:?}, '{name}']]", parity_path());
        let config = format!("engines: {{ a: {{ sources: [copy.js], build: {build}, exec: '{{out}} --version' }} }}");
        let suite = format!("cases: [{{ name: a, expect: [parity {}] }}]", env!("CARGO_PKG_VERSION"));
        let project = Project::new(&config, &suite);
        project.write("copy.js", "require('fs').copyFileSync(process.argv[2], process.argv[3])").run("").exits(0);
    }
}

#[test]
fn a_variable_is_the_same_in_any_letter_case() {
    let project = printing("node env.js ${oS}", "cases: [{ name: a, expect: ['Windows_NT Asia/Tokyo undefined'] }]");
    project.write("env.js", "console.log(process.argv[2], process.env.TZ, process.env.NO_COLOR)");
    project.append("parity.yaml", "    env: { tz: Asia/Tokyo, no_color: null }").run("").exits(0);
}

#[test]
fn programs_get_plain_paths_and_tmp_reads_the_same_however_it_is_spelt() {
    let project = printing("node tmp.js {tmp}", r#"cases: [{ name: a, expect: ['{tmp} {tmp} "{tmp}" false'] }]"#);
    let script = r"const tmp = process.argv[2];
        console.log(tmp, tmp.replaceAll('\\', '/'), JSON.stringify(tmp), (tmp + process.cwd()).includes('?'));";
    project.write("tmp.js", script).run("").exits(0);
}

#[test]
fn a_crash_is_no_refusal() {
    let project = printing("node -e process.exit(0xC0000005)", "cases: [{ name: a, refused: true }]");
    project.run("").exits(1).says("was killed by an access violation (0xC0000005)");
}

#[test]
fn a_suggested_command_is_quoted_for_windows() {
    let project = printing("node -p 1", "cases: [{ name: a & b, expect: [2] }]");
    project.run("").exits(1).says(r#"parity diff "s/a & b""#);
}

#[test]
fn a_golden_that_another_program_holds_open_is_left_whole() {
    const OTHERS_MAY_ONLY_READ: u32 = 1;
    let project = printing("node -p 1", "cases: [{ name: a }]");
    project.parity("bless").exits(0);
    let golden = project.read("golden/s.txt");
    let held = std::fs::File::options().read(true).share_mode(OTHERS_MAY_ONLY_READ).open(project.path("golden/s.txt"));
    project.edit("parity.yaml", "-p 1", "-p 2").parity("bless").exits(2).says("can't write golden/s.txt");
    drop(held.unwrap());
    assert_eq!(project.read("golden/s.txt"), golden);
}

fn wait_for_daemon(project: &Project) {
    let has_started = |_| {
        std::thread::sleep(Duration::from_millis(50));
        project.path("beats").exists()
    };
    assert!((0..600).any(has_started));
}

#[test]
fn engines_end_with_a_parity_that_is_killed() {
    let config = "engines: { a: { exec: node a.js } }";
    let project = with_daemon(config, "cases: [{ name: a, expect: [1] }]", "setTimeout(() => {}, 30000)");
    let mut parity = project.command("run").stdout(Stdio::null()).spawn().unwrap();
    wait_for_daemon(&project);
    parity.kill().unwrap();
    parity.wait().unwrap();
    assert!((0..5).any(|_| !is_daemon_running(&project)));
}

#[test]
fn ctrl_c_stops_the_engines_and_puts_files_back() {
    // It has a console of its own, so that the Ctrl-C reaches only itself and parity.
    const PRESS_CTRL_C: &str = "import ctypes, os, signal, subprocess, sys, time
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
parity = subprocess.Popen([sys.argv[1], 'run'])
while parity.poll() is None and not os.path.exists('beats'): time.sleep(0.05)
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
print(hex(parity.wait(20)))";
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let config = "engines: { a: { exec: node a.js, outputs: mine.txt } }";
    let project = with_daemon(config, "cases: [{ name: a, expect: [1] }]", "setTimeout(() => {}, 30000)");
    project.write("mine.txt", "mine");
    let mut python = Command::new("python");
    python.args(["-c", PRESS_CTRL_C]).arg(parity_path()).current_dir(project.path("")).creation_flags(CREATE_NO_WINDOW);
    Ran::of(&mut python).exits(0).says("0xc000013a");
    assert!(!is_daemon_running(&project));
    assert_eq!(project.read("mine.txt"), "mine");
}

fn calling_sine() -> Project {
    let config = "engines:
  node: { javascript: a.js, call: 'exact(Math.sin(x), 3)' }
  python: { python: a.py, call: 'exact(sin(x), 3)' }";
    let project = Project::new(config, "cases: [{ name: a, input: { x: 0.5 } }]");
    project.write("a.js", "").write("a.py", "from math import sin");
    project
}

#[test]
fn bits_says_that_it_reaches_no_engine_and_still_finds_a_material_difference() {
    let project = calling_sine();
    let ran = project.run("--bits").exits(0);
    ran.says("for node, which can't be reached")
        .says("for python, which can't be reached")
        .says("this operating system can't preload");
    project.edit("parity.yaml", "Math.sin(x)", "Math.sin(x) + 1e-5").run("--bits").exits(1);
}

#[test]
fn the_audits_say_what_they_cannot_reach_or_vary() {
    let project = calling_sine();
    let ran = project.audit("nudge").exits(0).says("python can't be reached, so it wasn't nudged");
    assert_eq!(ran.json["suites"][0]["engine"], "node", "{}", ran.json);
    project.audit("libm --count 100").exits(0);
    let ran = project.audit("repeat --engine node").exits(0).says("this machine's own settings");
    assert_eq!(ran.json["engines"][0]["not_varied"]["locale"], "system_settings");
}
