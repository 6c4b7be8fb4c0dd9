//! By default, a cached build is right about whatever it reads.

use std::os::unix::fs::symlink;

use fastrand::Rng;

use super::count;
use crate::support::{Project, Ran};

const CONFIG: &str = "engines:
  c:
    sources: [src/main.c]
    build: sh build.sh {out}
    exec: '{out}'
";

/// A C program that prints the number in a header. Its build is a script, and notes each time that it runs.
fn project() -> Project {
    let project = Project::new(CONFIG, "cases: [{ name: c, expect: [1] }]");
    project.write("build.sh", "echo >> builds; ${CC:-cc} $CFLAGS -DMODE=${MODE:-0} -Iinclude -o $1 src/main.c");
    project
        .write("src/main.c", "#include <stdio.h>\n#include \"k.h\"\nint main(void) { printf(\"%d\\n\", K + MODE); }");
    project.write("include/k.h", "#ifndef K\n#define K 1\n#endif").write(".gitignore", "builds\n.report.json\n.bin\n");
    project
}

fn shown(project: &Project, arguments: &str) -> Ran {
    project.parity(&format!("show s/c --engine c {arguments}"))
}

fn relink(project: &Project, name: &str, target: &str) {
    _ = std::fs::remove_file(project.path(name));
    symlink(target, project.path(name)).unwrap();
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn any_edit_rename_or_relink_gives_what_a_rebuild_gives() {
    const FOLDERS: [&str; 3] = ["include", "v1", "ignored"];
    let project = project();
    project.append(".gitignore", "ignored/\n").edit("build.sh", "-Iinclude", "-Icurrent -Iinclude");
    project.write("v1/k.h", "#define K 2").write("ignored/k.h", "#define K 3");
    relink(&project, "current", "v1");
    let mut rng = Rng::with_seed(4);
    let mut results = std::collections::HashSet::new();
    for step in 0..45 {
        let [one, other] = [(); 2].map(|()| rng.choice(FOLDERS).unwrap());
        let header = project.path(&format!("{one}/k.h"));
        match rng.u8(0..7) {
            // The same size and the same time, so that only the content tells.
            0 | 1 if header.exists() => {
                let time = header.metadata().unwrap().modified().unwrap();
                project.write(&format!("{one}/k.h"), format!("#define K {}", rng.u8(0..10)));
                std::fs::File::open(&header).unwrap().set_modified(time).unwrap();
            }
            2 => relink(&project, "current", one),
            3 => _ = std::fs::rename(&header, project.path(&format!("{other}/k.h"))),
            4 if one != other => {
                for (from, to) in [(one, "aside"), (other, one), ("aside", other)] {
                    std::fs::rename(project.path(from), project.path(to)).unwrap();
                }
            }
            // Beside the source, it is found before any other.
            5 if project.path("src/k.h").is_symlink() => std::fs::remove_file(project.path("src/k.h")).unwrap(),
            5 => relink(&project, "src/k.h", &format!("../{one}/k.h")),
            _ => _ = project.write(&format!("{one}/k.h"), format!("#define K {step}")),
        }
        let cached = shown(&project, "");
        let rebuilt = shown(&project, "--rebuild");
        assert_eq!((cached.code, &cached.stdout), (rebuilt.code, &rebuilt.stdout), "step {step}: {}", cached.stderr);
        results.insert(rebuilt.stdout);
    }
    assert!(results.len() > 5, "{results:?}");
}

#[test]
fn a_rebuild_names_its_cause_and_nothing_else_starts_one() {
    let project = project();
    project.run("").exits(0);
    project.parity("bless").exits(0);
    Ran::of(&mut project.bash("UNRELATED=1 parity run --junit junit.xml > log; rm log")).exits(0);
    project.write("suites/t.csv", "n\n1\n").write("include/k.h", project.read("include/k.h")).run("").exits(0);
    assert_eq!(count(&project, "builds"), 1);
    project.edit("include/k.h", "1", "2").run("").exits(1).says("building c, since include/k.h changed");
    project.write("src/k.h", "#define K 1").run("").exits(0).says("since src/k.h is new");
    std::fs::remove_file(project.path("src/k.h")).unwrap();
    project.run("").exits(1).says("since src/k.h is gone");
}

#[test]
fn files_that_are_old_enough_to_go_unread_still_count() {
    type Change = fn(&Project);
    let changes: [(Change, &str); 5] = [
        (
            |project| _ = project.write("include/k.h", project.read("include/k.h").replace('1', "2")),
            "include/k.h changed",
        ),
        (|project| std::fs::rename(project.path("old.h"), project.path("src/k.h")).unwrap(), "src/k.h is new"),
        (|project| std::fs::remove_file(project.path("old.h")).unwrap(), "old.h is gone"),
        (|project| _ = project.write("builds.txt", ""), "builds.txt is new"),
        (|project| _ = project.write("src/ignored.h", "2"), "src/ignored.h changed"),
    ];
    let projects = changes.map(|_| project());
    for project in &projects {
        project.write("old.h", "#define K 2").write("src/ignored.h", "1").append(".gitignore", "ignored.h\n");
        relink(project, "link", "include");
    }
    std::thread::sleep(std::time::Duration::from_millis(2100));
    for (project, (change, reason)) in projects.iter().zip(changes) {
        project.run("").exits(0);
        project.run("").exits(0).never_says("building");
        change(project);
        project.run("").says(reason);
    }
}

#[test]
fn depends_says_all_that_the_build_reads() {
    let project = project();
    project.append("parity.yaml", "    depends: []").run("").exits(0);
    project.edit("include/k.h", "1", "2").run("").exits(0).never_says("building");
    project.edit("parity.yaml", "[]", "[include]").run("").exits(1).says("since include/k.h is new");
}

#[test]
fn the_folder_of_a_source_outside_the_project_counts() {
    let project = project();
    project.write(
        "check/parity.yaml",
        CONFIG.replace("src/main.c", "../src/main.c").replace("sh build.sh", "cc -DMODE=0 {sources} -o"),
    );
    project.write("check/suites/s.yaml", project.read("suites/s.yaml")).write("src/k.h", "#define K 1");
    project.parity("run -C check").exits(0);
    project.write("src/k.h", "#define K 2").parity("run -C check").exits(1).says("since ../src/k.h changed");
}

#[test]
fn a_file_that_git_tracks_counts_whatever_ignores_it() {
    let project = project();
    Ran::of(&mut project.append(".gitignore", "*.h\n").bash("git init -q && git add -f include/k.h")).exits(0);
    project.run("").exits(0);
    project.write("other.h", "").run("").exits(0).never_says("building");
    project.edit("include/k.h", "1", "2").run("").exits(1);
}

#[test]
fn a_variable_that_steers_the_compiler_or_the_script_counts() {
    let project = project();
    project.script("ignored/cc", "exec cc -DK=3 \"$@\"").append(".gitignore", "ignored/\n");
    for (name, value) in [("CFLAGS", "-DK=2"), ("MODE", "1"), ("CC", "ignored/cc")] {
        project.run("").exits(0);
        Ran::of(project.command("run").env(name, value)).exits(1).says(&format!("the variable {name} changed"));
    }
}

#[test]
fn the_compiler_behind_a_launcher_counts() {
    let config = "engines: { c: { sources: a.rs, depends: [], build: 'rustc {out}', exec: 'cat {out}', env: { PATH: 'BIN:${PATH}' } } }";
    let project = Project::new(config, "cases: [{ name: c }]");
    project.edit("parity.yaml", "BIN", project.path("bin").to_str().unwrap()).write("a.rs", "");
    project
        .script("bin/rustup", "echo $PWD/$(cat toolchain)/$2")
        .script("bin/rustc", "exec $(rustup which rustc) \"$@\"");
    for toolchain in ["stable", "nightly"] {
        project.script(&format!("{toolchain}/rustc"), &format!("printf {toolchain} > $1"));
    }
    for toolchain in ["stable", "nightly", "stable"] {
        assert_eq!(shown(project.write("toolchain", toolchain), "").exits(0).stdout, toolchain);
    }
    shown(&project, "").never_says("building");
}

#[test]
fn a_class_that_javac_finds_by_itself_counts_and_a_jar_is_cached() {
    let config = "engines:
  c:
    sources: Main.java
    build: ['javac -d {out}.classes {sources}', 'jar cfe {out}.jar Main -C {out}.classes .']
    exec: java -jar {out}.jar";
    let project = Project::new(config, "cases: [{ name: c, expect: [1] }]");
    project.write("Main.java", "class Main { public static void main(String[] a) { System.out.println(Rule.k()); } }");
    project.write("Rule.java", "class Rule { static int k() { return 1; } }").run("").exits(0);
    project.run("").exits(0).never_says("building");
    project.edit("Rule.java", "1", "2").run("").exits(1);
}

#[test]
fn a_header_that_is_saved_during_the_build_is_built_next_time() {
    let project = project();
    project.append(
        "build.sh",
        "\n[ $(wc -l < builds) -gt 2 ] || echo \"#define K $(($(wc -l < builds) + 1))\" > include/k.h",
    );
    let printed = [(); 4].map(|()| shown(&project, "").exits(0).stdout);
    assert_eq!(printed, ["1\n", "2\n", "3\n", "3\n"]);
    assert_eq!(count(&project, "builds"), 3);
}

#[test]
fn what_the_build_leaves_in_the_project_starts_no_other() {
    let project = project();
    project.append("build.sh", "\ndate +%N > made.o");
    for k in ["1", "2"] {
        shown(project.write("include/k.h", format!("#define K {k}")), "").says("building");
        shown(&project, "").never_says("building");
    }
}

#[test]
fn python_runs_the_folder_that_a_link_leads_to_now() {
    let project = Project::new("engines: { c: { exec: python3 main.py } }", "cases: [{ name: c }]");
    project.write("main.py", "import lib.core");
    for version in ["1", "2"] {
        let module = project
            .write(&format!("v{version}/core.py"), format!("print({version})"))
            .path(&format!("v{version}/core.py"));
        std::fs::File::open(module).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    for version in ["1", "2"] {
        relink(&project, "lib", &format!("v{version}"));
        assert_eq!(shown(&project, "").exits(0).stdout.trim(), version);
    }
}

#[test]
fn packages_that_link_to_each_other_are_searched_quickly() {
    let project = project();
    for package in 1..=30 {
        project.write(&format!("packages/p{package}/node_modules/keep.ts"), "");
        for earlier in 1..package {
            relink(&project, &format!("packages/p{package}/node_modules/p{earlier}"), &format!("../../p{earlier}"));
        }
    }
    super::capped(&project, "run").exits(0);
    super::capped(project.append("parity.yaml", "    depends: ['packages/**/*.ts']"), "run").exits(0);
}

#[test]
fn a_failed_build_shows_its_errors_and_keeps_its_whole_log() {
    let project = project();
    let noise = "for n in $(seq 3000); do echo \"a.c:$n: warning: unused variable, error-prone\"; done";
    project.write("build.sh", format!("{noise}; echo 'a.c:7: error: no such type'; {noise}; echo last words; exit 1"));
    let ran = project.run("").exits(2).says("error: no such type").says("last words");
    assert!(ran.stderr.len() < 8000);
    let log = ran.stderr.split("the whole log is in ").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(std::fs::read_to_string(log).unwrap().lines().count(), 6002);
}

#[test]
fn a_build_that_asks_on_the_terminal_fails_at_once() {
    let project = project();
    project.write("build.sh", "read -r passphrase < /dev/tty");
    let on_terminal = "python3 -c 'import pty, sys; sys.exit(pty.spawn([\"parity\", \"run\"]) >> 8)'";
    Ran::of(&mut project.bash(on_terminal)).exits(2).says("a step has no terminal");
}

#[test]
fn a_read_only_checkout_builds_and_runs() {
    let project = project();
    project.edit("build.sh", "echo >> builds; ", "");
    let tmp = Project::empty();
    // Root may write anywhere, so it runs parity as another user.
    let script = r#"cp "$(command -v parity)" "$TMPDIR"; chmod -R a+rwX "$TMPDIR"; chmod -R a+rX,a-w .
[ "$(id -u)" = 0 ] && as='setpriv --reuid 65534 --regid 65534 --clear-groups env PATH=/usr/bin:/bin'
$as "$TMPDIR/parity" run && $as "$TMPDIR/parity" run; code=$?; chmod -R u+w .; exit $code"#;
    let ran = Ran::of(project.bash(script).env("TMPDIR", tmp.path(""))).exits(0);
    assert_eq!(ran.stderr.matches("building c").count(), 1);
    assert!(!project.path(".parity").exists());
}

#[test]
fn what_a_step_or_a_source_points_at_outside_the_project_counts() {
    for (build, include) in [
        ("make -s -C ../eng OUT={out}", "k.h"),
        ("cc -I ../eng/include -o {out} {sources}", "k.h"),
        ("sh -c \"cc -I../eng/include -o {out} ../eng/src/m.c\"", "k.h"),
        ("sh build.sh {out}", "k.h"),
        ("cc -o {out} {sources}", "../include/k.h"),
    ] {
        let project = Project::empty();
        let config = format!("engines: {{ c: {{ sources: [../eng/src/m.c], build: '{build}', exec: '{{out}}' }} }}");
        project.write("gate/parity.yaml", config).write("gate/suites/s.yaml", "cases: [{ name: c, expect: [1] }]");
        project.write("gate/build.sh", "cc -I../eng/include -o $1 ../eng/src/m.c");
        project.write("eng/Makefile", "all:\n\tcc -Iinclude -o $(OUT) src/m.c\n");
        project
            .write("eng/src/m.c", format!("#include <stdio.h>\n#include \"{include}\"\nint main(void) {{ puts(K); }}"));
        project.write("eng/include/k.h", "#include \"../../common/k.h\"").write("common/k.h", "#define K \"1\"");
        project.parity("run -C gate").exits(0);
        project.write("unrelated.txt", "").parity("run -C gate").exits(0).never_says("building");
        project.edit("common/k.h", "1", "2").parity("run -C gate").exits(1).says("since ../common/k.h changed");
        project.write("eng/include/k.h", "#define K \"1\"").parity("run -C gate").exits(0);
    }
}

#[test]
fn an_ignored_header_or_library_counts_unless_the_build_writes_it() {
    let project = project();
    project.edit("parity.yaml", "{out}\n", "{out} -Lmade\n").append(".gitignore", "made/\nsrc/k.h\n");
    project.append("build.sh", "\ndate +%N > made/libown.a").write("made/libown.a", "").write("made/libk.a", "1");
    project.write("src/k.h", "#define K 1").run("").exits(0);
    project.write("made/log", "").run("").exits(0).never_says("building");
    project.write("made/libk.a", "2").run("").exits(0).says("since made/libk.a changed");
    project.edit("src/k.h", "1", "2").run("").exits(1).says("since src/k.h changed");
}
