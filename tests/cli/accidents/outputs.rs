//! Every file that `outputs` names is the engine's own, and is compared.

use std::os::unix::fs::symlink;

use super::{ONE_CASE, count, names_in, numbered, send, start, wait_until};
use crate::support::Project;

/// Two engines that run their scripts with `n` as `$1` and `{tmp}` as `$2`.
fn project(outputs: &str, scripts: [&str; 2], suite: &str) -> Project {
    let engine = |name| format!("  {name}: {{ exec: 'sh {name}.sh {{n}} {{tmp}}', outputs: {outputs} }}\n");
    let project = Project::new(&format!("engines:\n{}{}", engine("a"), engine("b")), suite);
    project.write("a.sh", scripts[0]).write("b.sh", scripts[1]);
    project
}

#[test]
fn each_pattern_must_match_a_file() {
    let script = "echo 1 > $2/a.txt; echo $0 > $2/b.csv";
    for outputs in ["['{tmp}/*.txt', '{tmp}/*.cvs']", "['{tmp}/*.txt', '{tmp}/b.cvs']", "['{tmp}/*.txt', out]"] {
        project(outputs, [script; 2], ONE_CASE).run("").exits(1).fails_on(&["s/c error a,b"]).says("wrote no file");
    }
}

#[test]
fn hidden_files_are_compared() {
    let script = "mkdir -p out/.deep; echo 1 | tee $2/a > out/a; echo $0 | tee $2/.b > out/.deep/b";
    for outputs in ["'{tmp}'", "'{tmp}/'", "'{tmp}/*'", "out", "'out/**'"] {
        project(outputs, [script; 2], ONE_CASE).run("").exits(1).fails_on(&["s/c differ b"]);
    }
}

#[test]
fn empty_files_and_no_stdout_are_nothing_to_compare() {
    let project = project("'{tmp}/r.txt'", ["echo > $2/r.txt"; 2], ONE_CASE);
    project.run("").exits(1).says("printed nothing to compare");
    project.append("suites/s.yaml", "allow_empty: true").run("").exits(0);
}

#[test]
fn a_folder_that_the_program_is_never_told_of_is_refused() {
    let project = project("'{tmp}/*.txt'", ["echo 1"; 2], ONE_CASE);
    project.edit("parity.yaml", "b.sh {n} {tmp}", "b.sh {n}").run("").exits(2).says("never told").says("parity.yaml:3");
}

#[test]
fn each_op_can_have_its_own_files() {
    let config = "engines:
  a: &both
    exec: { one: 'sh w.sh {tmp}/1.txt', two: 'sh w.sh {tmp}/2.csv', none: echo none }
    outputs: { one: '{tmp}/*.txt', two: ['{tmp}/*.csv'] }
  b: *both";
    let project = Project::new(config, "cases: [{ name: a, op: one }, { name: b, op: two }, { name: c, op: none }]");
    project.write("w.sh", "echo written > $1").run("").exits(0);
    project.edit("parity.yaml", "two: ['", "tow: ['").run("").exits(2).says("op `tow`");
}

#[test]
fn no_engine_inherits_a_file_and_the_users_own_is_put_back() {
    let scripts = ["printf 'head\\nbody\\n' > out.txt", "printf 'head\\n' 1<> out.txt"];
    for outputs in ["out.txt", "'*.txt'"] {
        let project = project(outputs, scripts, &numbered(3));
        project.write("out.txt", "head\nbody\n").write("notes.txt", "mine");
        project.run("--jobs 1").exits(1).fails_on(&["s/1 differ b", "s/2 differ b", "s/3 differ b"]);
        assert_eq!([project.read("out.txt"), project.read("notes.txt")], ["head\nbody\n", "mine"]);
    }
}

#[test]
fn goldens_are_never_taken_for_outputs() {
    let project = project("'**/*.txt'", ["echo $1 > r.txt"; 2], &numbered(2));
    project.parity("bless").exits(0);
    project.run("").exits(0);
    assert_eq!(names_in(&project, "golden"), ["s.txt"]);
}

#[test]
fn the_users_file_survives_an_interrupt_and_a_kill() {
    let project = project("out.txt", ["echo $$ >> pids; [ -e go ] || exec sleep 600; echo 1 > out.txt"; 2], ONE_CASE);
    project.write("out.txt", "mine");
    for (started, signal) in [(1, libc::SIGINT), (2, libc::SIGKILL)] {
        let mut runner = start(&mut project.command("run"));
        wait_until(|| count(&project, "pids") == started);
        send(runner.id() as i32, signal);
        runner.wait().unwrap();
        assert_eq!(project.path("out.txt").exists(), signal == libc::SIGINT);
    }
    send(project.read("pids").lines().last().unwrap().parse().unwrap(), libc::SIGKILL);
    project.write("go", "").run("").exits(0);
    assert_eq!(project.read("out.txt"), "mine");
}

#[test]
fn a_file_that_a_child_finishes_after_the_program_has_ended_is_read_whole() {
    let script = "echo head > $2/r; (sleep 0.1; echo $0 >> $2/r) > /dev/null &";
    project("'{tmp}/r'", [script; 2], ONE_CASE).run("").exits(1).fails_on(&["s/c differ b"]);
}

#[test]
fn shards_that_run_at_once_take_turns_and_merge() {
    let project = project("out.txt", ["echo $1 >> $3; echo $1 > out.txt; sleep 0.005"; 2], &numbered(40));
    project.write("parity.yaml", project.read("parity.yaml").replace("{tmp}", "out.txt engine.log"));
    project.write("engine.log", "");
    let shards = [1, 2].map(|shard| start(&mut project.command(&format!("run --shard {shard}/2 --json {shard}.json"))));
    assert_eq!(shards.map(|mut shard| shard.wait().unwrap().code()), [Some(0); 2]);
    project.parity("merge 1.json 2.json").exits(0).says("40 cases");
}

#[test]
fn only_a_link_is_removed_or_set_aside_and_never_what_it_leads_to() {
    for (outputs, links) in [
        ("out", "mkdir -p out; ln -s ../assets out/assets"),
        ("'out/**/*.css'", "mkdir -p out; ln -s ../assets out/assets"),
        ("out/assets/site.css", "mkdir -p out; ln -s ../assets out/assets"),
        ("out", "ln -s assets out"),
    ] {
        let script = format!("set -e; {links}; cat assets/site.css");
        let project = project(outputs, [&script; 2], &numbered(2));
        project.write("assets/site.css", "mine").run("").exits(0);
        assert_eq!(project.read("assets/site.css"), "mine");
        assert!(!project.path("out").exists(), "{outputs}");
    }
    let project = project("out", ["set -e; ln -s ../assets out/assets; cat assets/site.css"; 2], ONE_CASE);
    project.write("assets/site.css", "mine").write("out/old", "");
    symlink("../assets", project.path("out/assets")).unwrap();
    project.run("").exits(0);
    assert_eq!(project.read("out/assets/site.css"), "mine");
}

#[test]
fn the_users_link_to_the_folder_of_the_outputs_stays_and_no_file_is_inherited_through_it() {
    for outputs in ["out", "'*/r.txt'"] {
        let project = project(outputs, ["echo 1 > out/r.txt", "echo 1"], ONE_CASE);
        project.write("far/away/r.txt", "mine");
        symlink("far/away", project.path("out")).unwrap();
        project.run("--jobs 1").exits(1).fails_on(&["s/c error b"]);
        assert_eq!(project.read("out/r.txt"), "mine");
    }
}

#[test]
fn what_the_user_saves_during_a_case_is_kept() {
    let script = "touch started; until [ -e go ]; do sleep 0.01; done; echo $1 > out.txt";
    let project = project("'*.txt'", [script; 2], &numbered(12));
    project.write("notes.txt", "old");
    std::thread::scope(|scope| {
        let run = scope.spawn(|| project.run(""));
        wait_until(|| project.path("started").exists());
        project.write("notes.txt", "edited").write("todo.txt", "new").write("go", "");
        run.join().unwrap().says("go to .parity/removed/");
    });
    assert_eq!(project.read("notes.txt"), "old");
    assert_eq!(project.read(".parity/removed/notes.txt/~1~"), "edited");
    assert_eq!(project.read(".parity/removed/todo.txt/~1~"), "new");
    assert_eq!(names_in(&project, ".parity/removed/out.txt").len(), 10);
}

#[test]
fn folders_that_a_case_made_go_and_the_users_stay() {
    for outputs in ["kept/out", "'kept/out/*/r'", "'**/r'"] {
        let project =
            project(outputs, ["set -e; mkdir kept/out kept/out/deep; echo $1 > kept/out/deep/r"; 2], &numbered(2));
        std::fs::create_dir(project.path("kept")).unwrap();
        project.run("").exits(0);
        assert_eq!(project.path("kept").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_child_with_no_stream_is_waited_for_or_fails_the_case() {
    let late = |seconds| format!("echo head > $2/r; (sleep {seconds}; echo more >> $2/r) > /dev/null 2>&1 &");
    project("'{tmp}/r'", ["echo head > $2/r", &late("0.2")], ONE_CASE).run("").exits(1).fails_on(&["s/c differ b"]);
    project("'{tmp}/r'", ["echo head > $2/r", &late("600")], ONE_CASE).run("").exits(1).says("could still write");
}

#[test]
fn allow_empty_hides_no_pattern_that_never_matches() {
    let suite = numbered(2) + "allow_empty: true";
    let project = project("'{tmp}/a.text'", ["[ $1 = 1 ] || echo $1 > $2/a.txt"; 2], &suite);
    let merged = || {
        project.parity("run --shard 1/2 --json 1.json").exits(0);
        project.parity("run --shard 2/2 --json 2.json").exits(0);
        project.parity("merge 1.json 2.json")
    };
    project.run("").exits(2).says("`{tmp}/a.text` matched no file in any case").says("parity.yaml:2");
    merged().exits(2).says("matched no file");
    project.write("parity.yaml", project.read("parity.yaml").replace("a.text", "a.txt"));
    project.run("").exits(0).never_says("matched no file");
    project.run("s/1").exits(0).says("matched no file in these cases");
    merged().exits(0);
}
