//! The program that runs is always the one that the sources describe.

use std::fs::File;

use super::ONE_CASE;
use super::{count, start, wait_until};
use crate::support::{Project, Ran};

/// An engine that prints what `compiler`, given its source and `{out}`, has made.
fn project(compiler: &str) -> Project {
    let config = "engines:\n  a:\n    sources: src/*\n    build: ./cc {sources} {out}\n    exec: cat {out}\n";
    let project = Project::new(config, "cases: [{ name: c }]");
    project.script("cc", &format!("echo >> builds\n{compiler}")).write("src/main", "A");
    project
}

#[track_caller]
fn prints(project: &Project, text: &str, builds: usize) {
    assert_eq!(project.parity("show s/c --engine a --raw").exits(0).stdout, text);
    assert_eq!(count(project, "builds"), builds);
}

#[test]
fn going_back_to_a_branch_rebuilds_what_is_outside_out() {
    let project = project("cp $1 library; touch $2");
    project.edit("parity.yaml", "cat {out}", "cat library");
    prints(&project, "A", 1);
    prints(&project, "A", 1);
    prints(project.write("src/main", "B"), "B", 2);
    prints(project.write("src/main", "A"), "A", 3);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_built() {
    let project = project("cp $1 $2");
    let time = project.path("src/main").metadata().unwrap().modified().unwrap();
    prints(&project, "A", 1);
    File::open(project.write("src/main", "B").path("src/main")).unwrap().set_modified(time).unwrap();
    prints(&project, "B", 2);
}

#[test]
fn a_source_edited_during_the_build_is_built_again() {
    let project = project("cp $1 $2; [ -e edited ] || { touch edited; printf B > $1; }");
    prints(&project, "B", 2);
    prints(project.write("src/main", "A"), "A", 3);
}

#[test]
fn a_source_edited_and_put_back_during_the_build_is_not_cached() {
    let project = project("[ -e edited ] || { touch edited; sleep 0.05; printf B > $1; }; cp $1 $2; printf A > $1");
    project.parity("show s/c --engine a").exits(0);
    prints(&project, "A", 2);
}

#[test]
fn a_product_that_differs_with_every_build_is_no_edit() {
    let project = project("cp $1 $2; echo >> $3");
    project.edit("parity.yaml", "{sources} {out}", "{sources} {out} build.log");
    assert_eq!(project.parity("show s/c --engine a --raw").exits(0).stdout, "A");
    project.script("cc", "cp $1 $2; echo >> $1").parity("show s/c --engine a").exits(2).says("its own `sources`");
}

#[test]
fn a_new_compiler_is_used_even_behind_a_wrapper() {
    let project = project("exit 1");
    project.append("parity.yaml", "    version: cat version\n").write("real", "printf 1 > $1").write("version", "1");
    let path = format!("    env: {{ PATH: '{}:${{PATH}}' }}\n", project.path("bin").display());
    project
        .edit("parity.yaml", "./cc", "cc")
        .append("parity.yaml", &path)
        .script("bin/cc", "echo >> builds; sh real $2");
    prints(&project, "1", 1);
    prints(project.write("real", "printf 2 > $1").write("version", "2"), "2", 2);
    prints(project.script("bin/cc", "echo >> builds; printf 3 > $2"), "3", 3);
}

#[test]
fn a_failed_build_leaves_nothing_to_reuse() {
    let project = project("cp $1 $2; [ ! -e broken ] || { echo half > $2; echo no such type; exit 1; }");
    prints(&project, "A", 1);
    project.write("broken", "").parity("show s/c --engine a --rebuild").exits(2).says("no such type");
    project.parity("show s/c --engine a").exits(2).says("the build failed");
    std::fs::remove_file(project.path("broken")).unwrap();
    prints(&project, "A", 4);
}

#[test]
fn runs_that_start_together_share_one_build_and_run_side_by_side() {
    let project = project("sleep 0.3; cp $1 $2");
    project
        .edit("parity.yaml", "cat {out}", "sh meet.sh {out}\n    depends: []")
        .write("suites/s.yaml", "cases: [{ name: c, expect: A }]");
    project.write("meet.sh", "echo >> met; until [ $(wc -l < met) -ge 3 ]; do sleep 0.02; done; cat $1; echo");
    let runs = [(); 3].map(|()| start(&mut project.command("run")));
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 3]);
    assert_eq!(count(&project, "builds"), 1);
}

#[test]
fn a_build_waits_for_a_run_that_uses_the_old_program() {
    let project = project("cp $1 $2");
    project.edit("parity.yaml", "cat {out}", "sh wait.sh {out}");
    project.write("wait.sh", "touch started; until [ -e go ]; do sleep 0.02; done; cat $1");
    std::thread::scope(|scope| {
        let first = scope.spawn(|| project.parity("show s/c --engine a --raw").exits(0).stdout);
        wait_until(|| project.path("started").exists());
        let mut command = project.write("src/main", "B").command("show s/c --engine a --raw");
        command.stderr(File::create(project.path("notices")).unwrap());
        let second = scope.spawn(move || Ran::of(&mut command).exits(0).stdout);
        wait_until(|| project.read("notices").contains("waiting for another parity"));
        project.write("go", "");
        assert_eq!([first, second].map(|run| run.join().unwrap()), ["A", "B"]);
    });
}

#[test]
fn python_runs_an_edit_that_keeps_the_size_and_the_time() {
    let project = Project::new("engines: { a: { exec: python3 main.py } }", "cases: [{ name: c }]");
    project.write("main.py", "import rules");
    for value in ["1", "2", "3"] {
        let module = project.write("rules.py", format!("print({value})")).path("rules.py");
        File::open(module).unwrap().set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
        assert_eq!(project.parity("show s/c --engine a").exits(0).stdout.trim(), value);
    }
}

#[test]
fn engines_whose_builds_would_share_a_folder_are_refused() {
    let project = Project::new("engines: { swift: { exec: pwd }, Swift: { exec: pwd } }", "cases: [{ name: c }]");
    project.run("").exits(2).says("differ only by letter case");
}

#[test]
fn asking_swift_for_its_version_leaves_no_temporary_folder() {
    let project = Project::new("engines: { a: { exec: echo 1, version: swiftc --version } }", ONE_CASE);
    std::fs::create_dir(project.path("tmp")).unwrap();
    crate::support::Ran::of(project.command("bless").env("TMPDIR", project.path("tmp"))).exits(0);
    assert!(project.read("golden/s.txt").contains("Swift version"));
    assert_eq!(project.path("tmp").read_dir().unwrap().count(), 0);
}

/// Two engines, each with its `build` and its `exec`.
fn pair([a, b]: [(&str, &str); 2]) -> Project {
    let engine = |name, (build, exec)| format!("  {name}: {{ build: '{build}', exec: '{exec}' }}\n");
    Project::new(&format!("engines:\n{}{}", engine("a", a), engine("b", b)), "cases: [{ name: c }]")
}

#[test]
fn different_builds_that_end_in_one_program_are_refused() {
    let run = |engines| pair(engines).write("one", "1").write("two", "2").run("");
    run([("sh -c \"cat one > prog\"", "cat prog"), ("sh -c \"cat two > prog\"", "cat prog")])
        .exits(2)
        .says("both run the same command")
        .says("parity.yaml:3");
    run([("cp one prog", "cat prog"), ("cp two prog", "head prog")]).exits(2).says("both write and run prog");
    run([("cp one prog", "cat prog"), ("cp one prog", "head prog")]).exits(0);
    run([("cp one {out}", "cat {out}"), ("cp two {out}", "cat {out}")]).exits(1);
}

#[test]
fn builds_that_link_one_object_file_are_refused() {
    let project = pair([("make -s OUT={out} K=1", "cat {out}"), ("make -s OUT={out} K=2", "cat {out}")]);
    project.write("Makefile", "$(OUT): m.o\n\tcp m.o $@\nm.o:\n\techo $(K) > $@\n");
    project.run("").exits(2).says("may share object files");
    project.write("parity.yaml", project.read("parity.yaml").replace("-s", "-s -B"));
    project.run("").exits(1).fails_on(&["s/c differ b"]);
}

#[test]
fn builds_take_turns_with_one_job_or_one_makefile_and_else_run_side_by_side() {
    let logged = "echo start >> log; sleep 0.3; echo end >> log";
    for (builds, jobs) in [(["sh a.sh", "sh b.sh"], 1), (["make a", "make b"], 2), (["sh a.sh 1", "sh a.sh 2"], 2)] {
        let project = pair([(builds[0], "echo 1"), (builds[1], "expr 1")]);
        project.write("a.sh", logged).write("b.sh", logged).write("Makefile", format!("a b:\n\t{logged}\n"));
        project.run(&format!("--jobs {jobs}")).exits(0);
        assert_eq!(project.read("log"), "start\nend\nstart\nend\n", "{builds:?}");
    }
    let meet = "echo >> met; for n in $(seq 1000); do [ $(wc -l < met) = 2 ] && exit; sleep 0.02; done; exit 1";
    let project = pair([("sh a.sh", "echo 1"), ("sh b.sh", "expr 1")]);
    project.write("a.sh", meet).write("b.sh", meet).run("--jobs 2").exits(0);
}
