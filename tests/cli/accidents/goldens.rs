//! No accident loses a golden, or changes what it says.

use std::os::unix::process::CommandExt;
use std::time::Instant;

use super::{ONE_CASE, names_in, numbered, send, start};
use crate::support::{Project, Ran};

/// One engine, which prints the file `out`.
fn project(suite: &str, out: impl AsRef<[u8]>) -> Project {
    let project =
        Project::new("engines: { a: { exec: cat out, stdin: '{n}' } }", &format!("defaults: {{ n: 0 }}\n{suite}"));
    project.write("out", out);
    project
}

/// The project of `tests/fixtures/golden-v1`, whose golden is never recorded again.
fn version_1() -> Project {
    let project = Project::empty();
    project.copy("tests/fixtures/golden-v1", "");
    project
}

#[test]
fn a_golden_of_format_version_1_still_passes_and_still_bites() {
    let project = version_1();
    let golden = project.read("golden/all.txt");
    project.run("").exits(0).says("9 cases");
    project.run("--engine plain").exits(0);
    project.parity("bless").exits(0);
    assert_eq!(project.read("golden/all.txt"), golden);
    project.append("suites/board.txt", "#").edit("plain.sh", "-5.59", "-5.57");
    project.run("--engine plain").exits(1).fails_on(&["all/ties differ plain", "all/board stale"]);
}

#[test]
fn git_and_editors_cannot_change_what_a_golden_says() {
    let project = version_1();
    let golden = project.read("golden/all.txt");
    let stripped: String = golden.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    for saved in [golden.replace('\n', "\r\n"), format!("\u{feff}{stripped}"), golden.trim_end().into()] {
        project.write("golden/all.txt", saved).run("").exits(0).says("9 cases");
    }
}

#[test]
fn output_that_looks_like_the_format_is_only_output() {
    let lines =
        "parity golden 2\ncase d\ninput 0000000000000000 numbers plain\n<<<<<<< ours\n=======\n# x\n| \n+\n\\\n";
    let project = project(ONE_CASE, lines);
    project.parity("bless").exits(0);
    project.run("").exits(0);
    project.edit("out", "# x\n", "").run("").exits(1).fails_on(&["s/c differ a"]);
}

#[test]
fn a_damaged_golden_is_named_by_line_and_never_overwritten() {
    let project = project(ONE_CASE, "1\n");
    project.parity("bless").exits(0);
    let golden = project.read("golden/s.txt");
    let (record, end) = (&golden[golden.find("case c").unwrap()..], golden.lines().count());
    for (damaged, line, message) in [
        (golden.replace("| 1\n", "<<<<<<< ours\n| 1\n=======\n| 2\n>>>>>>> theirs\n"), end, "merge conflict marker"),
        (format!("{golden}{record}"), end + 1, "the record `c` is repeated"),
        (golden.replace("golden 1", "golden 3"), 1, "format version 3"),
        (golden.replace("| 1", "1"), end, "can't have this line"),
        (format!("{golden}case d\n"), end + 1, "ends in the middle of a record"),
        ("Notes of my own.\n".into(), 1, "starts with `parity golden 1`"),
        (String::new(), 1, "the golden is empty"),
    ] {
        project.write("golden/s.txt", &damaged).write("out", "2\n");
        for command in ["run", "bless", "bless --from a --prune"] {
            project.parity(command).exits(2).says(message).says(&format!("golden/s.txt:{line}"));
        }
        assert_eq!(project.read("golden/s.txt"), damaged);
    }
}

#[test]
fn any_case_name_is_recorded_inside_the_golden_folder() {
    let names = [
        " a b ",
        "../../up",
        "/root",
        "a/b",
        "日本語",
        "é",
        "e\u{301}",
        "A",
        "a",
        "# x",
        "x\\ty",
        "*",
        "=======",
        "-x",
    ];
    let cases: String = names.iter().map(|name| format!("- name: {}\n", serde_json::json!(name))).collect();
    let project = project(&format!("cases:\n{cases}"), "1\n");
    project.write("suites/deep/er ... .yml", ONE_CASE).parity("bless").exits(0);
    assert_eq!(project.run("").exits(0).cases().len(), names.len() + 1);
    assert_eq!(names_in(&project, ""), [".parity", ".report.json", "golden", "out", "parity.yaml", "suites"]);
    assert_eq!(names_in(&project, "golden"), ["deep", "s.txt"]);
    project.write("suites/s.yaml", r#"cases: [{ name: "a\nb" }]"#).parity("bless").exits(2).says("control character");
}

#[test]
fn suites_that_would_share_a_golden_are_refused() {
    for twin in ["suites/s.yml", "suites/S.yml"] {
        project(ONE_CASE, "1\n")
            .write(twin, ONE_CASE)
            .parity("bless")
            .exits(2)
            .says("differ only by letter case or ending");
    }
}

#[test]
fn a_narrow_bless_keeps_every_other_record() {
    let project = project(&numbered(3), "1\n");
    project.write("suites/gone.yaml", ONE_CASE).write("suites/manual.yaml", format!("manual: true\n{ONE_CASE}"));
    project.write("golden/notes.txt", "Not a golden.").parity("bless s gone manual").exits(0);
    std::fs::remove_file(project.path("suites/gone.yaml")).unwrap();
    project.write("suites/s.yaml", numbered(2)).write("out", "2\n").parity("bless s/1 --prune").exits(0);
    let ran = project.run("").exits(1).fails_on(&["s/2 differ a"]);
    assert_eq!(ran.json["orphans"], serde_json::json!(["gone/c", "s/3"]));
    project.parity("bless --prune").exits(0);
    assert_eq!(names_in(&project, "golden"), ["manual.txt", "notes.txt", "s.txt"]);
    project.run("").exits(0);
}

/// A project in which `bless` would replace one large golden by another, and those two.
fn about_to_change() -> (Project, String, String) {
    let text = |mark: &str| format!("{}\n", mark.repeat(99)).repeat(400);
    let project = project(&numbered(4), "");
    let [new, old] = ["n", "o"].map(|mark| {
        project.write("out", text(mark)).parity("bless").exits(0);
        project.read("golden/s.txt")
    });
    project.write("out", text("n"));
    (project, old, new)
}

#[test]
#[ignore = "slow: `scripts/test.sh -- --ignored` runs it"]
fn bless_killed_at_any_moment_leaves_the_old_golden_or_the_new() {
    let (project, old, new) = about_to_change();
    let started = Instant::now();
    project.parity("bless").exits(0);
    let (mut reach, mut random, mut seen) = (started.elapsed(), fastrand::Rng::with_seed(5), [0, 0]);
    for _ in 0..200 {
        let mut bless = start(project.write("golden/s.txt", &old).command("bless").process_group(0));
        std::thread::sleep(reach.mul_f64(0.5 + random.f64()));
        bless.kill().unwrap();
        bless.wait().unwrap();
        let golden = project.read("golden/s.txt");
        assert!(golden == old || golden == new, "a golden of {} bytes", golden.len());
        seen[usize::from(golden == new)] += 1;
        // Keeps the kills around the moment of writing, however busy the machine is.
        reach = reach.mul_f64(if golden == new { 0.9 } else { 1.1 });
    }
    assert!(seen[0] > 0 && seen[1] > 0, "{seen:?}");
    project.write("golden/s.txt", &old).parity("bless").exits(0);
    assert_eq!((project.read("golden/s.txt"), names_in(&project, "golden")), (new, vec!["s.txt".into()]));
}

#[test]
fn bless_interrupted_while_it_writes_leaves_no_draft() {
    let project = project(ONE_CASE, "\t\n1\n".repeat(200_000));
    let mut bless = start(&mut project.command("bless"));
    super::wait_until(|| !names_in(&project, "golden").is_empty());
    send(bless.id() as i32, libc::SIGINT);
    bless.wait().unwrap();
    assert!(names_in(&project, "golden").iter().all(|name| name == "s.txt"));
}

#[test]
fn a_full_disk_leaves_the_old_golden() {
    let (project, old, _) = about_to_change();
    bless_with_room_for(150_000, &project).exits(2).says("can't write golden/s.txt");
    assert_eq!((project.read("golden/s.txt"), names_in(&project, "golden")), (old, vec!["s.txt".into()]));
}

#[test]
fn output_that_a_full_disk_cut_short_is_not_recorded() {
    let project = project(&format!("{ONE_CASE}compare: {{ rules: [{{ match: x, ignore: true }}] }}"), "");
    project.write("out", format!("first\n{}last\n", "x\n".repeat(1_000_000)));
    project.edit("parity.yaml", "cat out", "sh -c 'cat out; true'");
    bless_with_room_for(1 << 16, &project).exits(1).says("File too large");
    assert!(!project.path("golden").exists());
}

/// Runs `bless` where a write that would take any file past `bytes` fails.
fn bless_with_room_for(bytes: libc::rlim_t, project: &Project) -> Ran {
    let mut command = project.command("bless");
    // SAFETY: both calls are safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes });
            Ok(())
        })
    };
    Ran::of(&mut command)
}

#[test]
fn several_blesses_at_once_lose_no_record() {
    let project = project(&numbered(12), "1\n");
    let blesses: Vec<_> = (1..=12).map(|n| start(&mut project.command(&format!("bless s/{n}")))).collect();
    assert!(blesses.into_iter().all(|mut bless| bless.wait().unwrap().success()));
    project.run("").exits(0).says("12 cases");
}
