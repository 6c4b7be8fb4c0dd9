//! Points out settings with which a pass may prove nothing. Each of these can be meant, so none changes the verdict.

use indexmap::IndexMap;

use crate::notice;
use crate::plan::{Plan, PlannedSuite, is_slip_for};
use crate::project::engine_config::{EngineConfig, StdinKind};
use crate::project::value::Fields;
use crate::project::{EngineSet, Project};
use crate::suite::{Entry, Suite};

pub fn mention_in_engines(project: &Project, engines: EngineSet) {
    mention_twins(project, engines);
    for engine in engines.iter() {
        mention_path_on_stdin(project, project.engine(engine));
    }
}

fn mention_path_on_stdin(project: &Project, engine: &EngineConfig) {
    let program = engine.program().filter(|program| engine.is_exec() && program.stdin_kind == StdinKind::Text);
    let Some(stdin) = program.and_then(|program| program.stdin.as_ref()) else { return };
    if stdin.settings().iter().any(|template| template.lone_name() == Some("path")) {
        notice::say(&format!(
            "`stdin` ({}) gives `{}` the file's name; for what the file holds, use `stdin_file`",
            project.document.place(stdin.span),
            engine.name
        ));
    }
}

/// Names each of `engines` that is an earlier one under another name.
fn mention_twins(project: &Project, engines: EngineSet) {
    // A linked program tells its engines apart by name.
    let configs = Vec::from_iter(engines.iter().map(|engine| project.engine(engine)).filter(|one| !one.is_linked()));
    for (place, later) in configs.iter().enumerate() {
        if let Some(earlier) = configs[..place].iter().find(|earlier| earlier.is_same_program_as(later)) {
            let place = project.document.place(later.span);
            notice::say(&format!(
                "`{}` runs the same program as `{}` ({place}), so that program is compared with itself",
                later.name, earlier.name
            ));
        }
    }
}

pub fn mention_in_suites(plan: &Plan) {
    for planned in &plan.suites {
        mention_own_records(plan, planned);
        mention_slips_for_defaults(plan, &planned.suite);
    }
}

/// Names a golden that a port has recorded, if the reference isn't there to confirm it.
fn mention_own_records(plan: &Plan, planned: &PlannedSuite) {
    let (Some(golden), Some(reference)) = (&planned.golden, plan.absent_reference(planned)) else { return };
    let ports = plan.project.names_in(planned.engines);
    let mut recorders = (0..golden.len()).map(|place| &*golden.record(place).1.origin.engine);
    if let Some(port) = recorders.find(|recorder| ports.iter().any(|port| port == recorder)) {
        notice::say(&format!(
            "{} has records from `{port}`, which don't show what the reference `{reference}` prints",
            golden.name
        ));
    }
}

/// Names an input that only one case has, in place of a default with a like name. Only an engine that is sent every
/// input leaves that in doubt.
fn mention_slips_for_defaults(plan: &Plan, suite: &Suite) {
    let with_commands = plan.project.engines_where(|engine| engine.program().is_some() || engine.library().is_some());
    if suite.defaults.is_empty() || plan.live.without(with_commands).is_empty() {
        return;
    }
    let has = |fields: &Fields, name: &str| fields.iter().any(|(key, _)| key == name);
    let mut only_entries: IndexMap<&str, Option<&Entry>> = IndexMap::new();
    for entry in &suite.entries {
        for (key, _) in &entry.input {
            only_entries.entry(key).and_modify(|only| *only = None).or_insert(Some(entry));
        }
    }
    for (key, entry) in only_entries {
        let is_numbered = key.ends_with(|last: char| last.is_ascii_digit());
        let Some(entry) = entry.filter(|_| !is_numbered && !has(&suite.defaults, key)) else { continue };
        let mut defaults = suite.defaults.iter().map(|(default, _)| default);
        if let Some(default) = defaults.find(|default| is_slip_for(key, default) && !has(&entry.input, default)) {
            let place = suite.document.place(entry.span);
            notice::say(&format!("only the case at {place} has the input `{key}`; did you mean `{default}`?"));
        }
    }
}
