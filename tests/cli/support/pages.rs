//! Follows a page of the manual from the top, as a reader would.
//!
//! | In a page | What happens |
//! | --- | --- |
//! | A block with `title="suites/x.yaml"` | It is written as that file. |
//! | A `console` block | Each `$ ` command runs in bash, with `parity` on PATH. `cd` lasts. |
//! | A `yaml` block | It must load as parity.yaml or a suite, or as whole top-level keys of a suite. |
//! | `<!-- docs: in this repository -->` | What follows happens in a fresh copy of the example project. |
//! | `<!-- docs: in examples/NAME -->` | The same, for that project. |
//! | `<!-- docs: in an empty folder -->` | The same, with no project. Every page starts here. |
//! | `<!-- docs: skip, REASON -->` | The next block is left alone. |
//!
//! The lines under a command must be among those that it prints, in order. Times and the width of
//! gaps may differ, and `…` stands for any text. The command must exit as a trailing `# exit N` says;
//! without one, with 1 if it shows `Parity fails:`, 2 if it shows `error:`, and otherwise 0.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{Project, REPOSITORY, Ran};

struct Block {
    line: usize,
    /// What follows the opening fence.
    info: String,
    text: String,
}

/// Blocks that share a folder.
struct Section {
    project: fn() -> Project,
    blocks: Vec<Block>,
}

fn sections(page: &str) -> Result<Vec<Section>, String> {
    let mut sections = vec![Section { project: Project::empty, blocks: Vec::new() }];
    let (mut lines, mut skip) = (page.lines().zip(1..), false);
    while let Some((whole, line)) = lines.next() {
        let text = whole.trim_start();
        if let Some(mark) = text.strip_prefix("<!-- docs:") {
            let project = match mark.trim_end_matches("-->").trim() {
                "in this repository" => Project::examples,
                "in examples/geohash" => Project::geohash,
                "in examples/site" => || Project::example("site"),
                "in examples/sky" => || Project::example("sky"),
                "in examples/trades" => || Project::example("trades"),
                "in an empty folder" => Project::empty,
                mark if mark.starts_with("skip, ") => {
                    skip = true;
                    continue;
                }
                mark => return Err(format!("{line}: unknown mark `{mark}`")),
            };
            sections.push(Section { project, blocks: Vec::new() });
        } else if let Some(info) = text.strip_prefix("```") {
            let indent = &whole[..whole.len() - text.len()];
            let inside = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
            let text = inside.map(|text| format!("{}\n", text.strip_prefix(indent).unwrap_or(text))).collect();
            if !std::mem::take(&mut skip) {
                sections.last_mut().unwrap().blocks.push(Block { line, info: info.into(), text });
            }
        }
    }
    Ok(sections)
}

/// Gives the first thing that isn't as the page says, after its line number.
pub fn follow(page: &str) -> Result<(), String> {
    for Section { project, blocks } in sections(page)? {
        let project = project();
        let mut folder = project.path("");
        let located = |block: &Block, why| format!("{}: {why}", block.line);
        for block in &blocks {
            if let Some((_, title)) = block.info.split_once("title=\"") {
                project.write(folder.join(title.split('"').next().unwrap()).to_str().unwrap(), &block.text);
            } else if block.info == "console" {
                run_transcript(&project, &mut folder, &block.text).map_err(|why| located(block, why))?;
            }
        }
        // Last, because a suite may be shown before the table that it reads.
        for block in blocks.iter().filter(|block| block.info.starts_with("yaml")) {
            load(&project, &folder, &block.text).map_err(|why| located(block, why))?;
        }
    }
    Ok(())
}

fn run_transcript(project: &Project, folder: &mut PathBuf, transcript: &str) -> Result<(), String> {
    let steps = transcript.strip_prefix("$ ").ok_or("a console block starts with `$ `")?.replace("\\\n", " ");
    let last_folder = tempfile::NamedTempFile::new().unwrap();
    for step in steps.split("\n$ ") {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let script = format!("exec 2>&1; trap 'printf %s \"$PWD\" >\"$0\"' EXIT\n{command}");
        let ran = Ran::of(project.bash(&script).arg(last_folder.path()).current_dir(&folder));
        *folder = std::fs::read_to_string(last_folder.path()).unwrap().into();
        let code = expected_code(command, shown);
        if ran.code != Some(code) {
            return Err(format!("`{command}` exits with {:?}, not {code}:\n{}", ran.code, ran.stdout));
        }
        let mut printed = ran.stdout.lines();
        for line in shown.lines().filter(|line| !matches!(line.trim(), "" | "…")) {
            let pattern = pattern(line);
            if !printed.any(|printed| pattern.is_match(&steady(printed))) {
                return Err(format!("`{command}` doesn't print `{line}` there:\n{}", ran.stdout));
            }
        }
    }
    Ok(())
}

fn expected_code(command: &str, shown: &str) -> i32 {
    let shows = |start| shown.lines().any(|line| line.starts_with(start));
    match command.rsplit_once("# exit ") {
        Some((_, code)) => code.trim().parse().unwrap(),
        None if shows("error:") => 2,
        None => shows("Parity fails:").into(),
    }
}

/// `line` without what changes from run to run.
fn steady(line: &str) -> String {
    static TIME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\d+(\.\d+)?m?s\b").unwrap());
    TIME.replace_all(line, "TIME").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn pattern(shown: &str) -> Regex {
    let pieces: Vec<String> = steady(shown).split('…').map(|piece| regex::escape(piece.trim())).collect();
    Regex::new(&format!("^{}$", pieces.join(".*"))).unwrap()
}

fn load(project: &Project, folder: &Path, yaml: &str) -> Result<(), String> {
    const ONE_CASE: &str = "cases: [{ name: one }]\n";
    let has = |key: &str| Regex::new(&format!("(?m)^{key}")).unwrap().is_match(yaml);
    let ran = if has(r"engines:\s+[^\s\[]") && !has("cases:") {
        Project::new(yaml, ONE_CASE).parity("list")
    } else {
        let at = |name: &str| folder.join(name).display().to_string();
        if !folder.join("parity.yaml").exists() {
            project.copy("parity.yaml", &at("parity.yaml"));
        }
        project.write(&at("suites/block.yaml"), format!("{yaml}{}", if has("cases:") { "" } else { ONE_CASE }));
        Ran::of(project.command("list block").current_dir(folder))
    };
    if ran.code == Some(0) { Ok(()) } else { Err(format!("the YAML doesn't load:\n{}", ran.stderr)) }
}

pub fn check_page(name: &str) {
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join(name)).unwrap();
    if let Err(why) = follow(&page) {
        panic!("{name}:{why}");
    }
}
