//! Ordinary accidents, none of which may end in a false pass, a hang or a lost golden.

mod build_cache;
mod builds;
mod false_passes;
mod filters;
mod goldens;
mod hollow_passes;
mod idle_settings;
mod inputs;
mod limits;
pub mod linked;
mod linked_modes;
mod outputs;
mod programs;
mod protocol;
mod records;
mod report_paths;
mod setups;
mod signals;
mod slips;
mod streams;
mod tables;
mod watching;

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Project, Ran};

const ONE_CASE: &str = "cases: [{ name: c, input: { n: 1 } }]\n";

/// The cases `1` to `count`, each with that number as `n`.
fn numbered(count: u32) -> String {
    format!("cases: [{{ name: '{{n}}', matrix: {{ n: {{ from: 1, to: {count} }} }} }}]\n")
}

/// A `serve` engine as a shell script. `answer` has `$id`, `$input` and `$n`, and `ok` prints the closing line.
fn server(answer: &str, at_the_end: &str) -> String {
    format!(
        r#"ok() {{ printf '\036%s ok\n' "$id"; }}
printf '\036ready 1\n'
while IFS= read -r request; do
  id=${{request#*:}}; id=${{id%%,*}}
  input=${{request#*'"input":'}}; input=${{input%?}}
  n=${{input#*:}}; n=${{n%?}}
  {answer}
done
{at_the_end}
"#
    )
}

/// One engine, `a`, which prints the JSON of each case's input.
fn mirror(suite: &str) -> Project {
    let project = Project::new("engines: { a: { serve: sh a.sh } }\n", suite);
    project.write("a.sh", server(r#"printf '%s\n' "$input"; ok"#, ""));
    project
}

/// The input of each case, as the engine of [`mirror`] got it.
#[track_caller]
fn inputs_in(project: &Project) -> Vec<String> {
    let ids = project.parity("list").exits(0).stdout;
    let show = |id| Ran::of(project.command("show --engine a --raw").arg(id)).exits(0).stdout.trim_end().to_owned();
    ids.lines().map(show).collect()
}

/// Runs `parity` with 1 GiB of address space, and ends it if it takes two minutes.
fn capped(project: &Project, arguments: &str) -> Ran {
    let mut command = project.command(&format!("{arguments} --jobs 2"));
    // glibc reserves address space for each thread, and never uses most of it.
    command.env("MALLOC_ARENA_MAX", "1");
    // SAFETY: both calls are safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: 1 << 30, rlim_max: 1 << 30 });
            libc::alarm(120);
            Ok(())
        })
    };
    Ran::of(&mut command)
}

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn send(target: i32, signal: i32) {
    // SAFETY: `kill` touches no memory.
    assert_eq!(unsafe { libc::kill(target, signal) }, 0);
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// How many lines an engine or a build has added to `log`.
fn count(project: &Project, log: &str) -> usize {
    std::fs::read_to_string(project.path(log)).map_or(0, |text| text.lines().count())
}

/// Waits until every process whose id is in the file `pids` has ended.
#[track_caller]
fn all_end(project: &Project) {
    assert!(count(project, "pids") > 0);
    for pid in project.read("pids").split_whitespace() {
        // Where nothing reaps orphans, one that has ended stays listed as a zombie.
        wait_until(|| {
            let state = Ran::of(Command::new("ps").args(["-o", "stat=", "-p", pid])).stdout;
            state.trim().is_empty() || state.trim().starts_with('Z')
        });
    }
}

/// The names in one of the project's folders.
fn names_in(project: &Project, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(project.path(folder)).into_iter().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
