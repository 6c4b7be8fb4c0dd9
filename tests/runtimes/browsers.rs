//! A page sends most answers without waiting. None may be lost, or pass another.

use std::net::TcpListener;
use std::process::Command;
use std::thread;

use crate::support::{Project, Ran};

const BROWSERS: [&str; 2] = ["chromium", "firefox"];

/// Case 2,500 runs `trouble`. Most of each answer is of three-byte characters, which fill a socket soonest.
fn troubled_project(browser: &str, timeout: &str, trouble: &str) -> Project {
    let config = format!("engines: {{ web: {{ javascript: a.mjs, call: answer(n), runtimes: [{browser}] }} }}");
    let text = "€".repeat(100);
    let cases = format!("[{{ name: '{{n}}', matrix: {{ n: {{ from: 1, to: 2510 }} }}, expect: ['{text}{{n}}'] }}]");
    let project = Project::new(&config, &format!("timeout: {timeout}\ncases: {cases}"));
    let library = format!("export function answer(n) {{ if (n === 2500) {{ {trouble} }} return '{text}' + n; }}");
    project.write("a.mjs", library);
    project
}

#[test]
fn a_hang_after_many_quick_cases_fails_its_own_case() {
    for browser in BROWSERS {
        let project = troubled_project(browser, "3s", "for (;;);");
        let ran = project.run("--jobs 1").exits(1).says("timed out after 3s");
        ran.fails_on(&[&format!("s/2500 error web@{browser}")]);
    }
}

#[test]
fn a_crash_after_many_quick_cases_fails_its_own_case() {
    for browser in BROWSERS {
        // No script crashes every browser, so the case asks this test to kill its process.
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let trouble = format!("const ask = new XMLHttpRequest(); ask.open('GET', '{url}', false); ask.send();");
        let project = troubled_project(browser, "60s", &trouble);
        let mut command = project.command("run --jobs 1 --json report.json");
        let tmp = tempfile::tempdir().unwrap();
        command.env("TMPDIR", tmp.path());
        let profiles = tmp.path().to_str().unwrap().to_owned();
        thread::spawn(move || {
            let _unanswered = listener.accept().unwrap();
            Command::new("kill").arg("-KILL").args(page_processes(&profiles)).status().unwrap();
        });
        let ran = Ran::of(&mut command).exits(1).says("the page crashed");
        Ran { json: project.json("report.json"), ..ran }.fails_on(&[&format!("s/2500 error web@{browser}")]);
    }
}

/// The ids of the processes that run pages, for the browser whose profile is in the folder `profiles`.
fn page_processes(profiles: &str) -> Vec<String> {
    let listing = Command::new("ps").args(["-A", "-ww", "-o", "pgid=,pid=,args="]).output().unwrap().stdout;
    let listing = String::from_utf8_lossy(&listing);
    let column = |line: &str, at: usize| line.split_whitespace().nth(at).unwrap().to_owned();
    let group = column(listing.lines().find(|line| line.contains(profiles)).unwrap(), 0);
    let runs_pages = |line: &&str| line.contains("--type=renderer") || line.trim_end().ends_with(" tab");
    listing.lines().filter(|line| column(line, 0) == group).filter(runs_pages).map(|line| column(line, 1)).collect()
}

#[test]
fn small_and_large_answers_keep_their_order() {
    let unknown = "{ name: unknown, browser: \"chromium --headless --no-sandbox --user-agent=Unknown \
                   --user-data-dir={tmp} --disable-background-networking --disable-component-update --no-proxy-server \
                   '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' {url}\" }";
    let runtimes = format!("[node, chromium, firefox, {unknown}]");
    let config = format!("engines: {{ web: {{ javascript: a.mjs, call: answer(n), runtimes: {runtimes} }} }}");
    let project = Project::new(&config, "cases: [{ name: '{n}', matrix: { n: { from: 1, to: 300 } } }]");
    let library = "export function answer(n) {
      if (n % 45 === 0) console.error('a warning');
      if (n % 100 === 0) console.log(`${n}é`.repeat(300_000));
      return `${n}€`.repeat(n % 20 === 0 ? 20_000 : n % 7 === 0 ? 2000 : 1);
    }";
    project.write("a.mjs", library).run("--jobs 1").exits(0).says("300 cases").says("4 engines");
}
