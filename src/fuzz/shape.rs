//! Sorts a suite's cases by what they ask of which engines, and gives each sort its domains.

use std::collections::BTreeSet;
use std::time::Duration;

use compact_str::CompactString;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::domain::{InputDomain, fields_of, inside};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::project::EngineSet;
use crate::project::value::{Fields, Value};
use crate::suite::{Case, Entry, ExitCodes, Suite};

/// How many cases of one entry are read.
const SAMPLE: u32 = 10_000;

/// Cases with the same op, engines, settings and input names.
pub struct InputShape {
    /// The place in the suite of the first entry that has such a case.
    pub entry: usize,
    pub op: String,
    /// The engines that are compared.
    pub engines: EngineSet,
    pub written: Vec<Fields>,
    /// The size of the largest of them, as JSON.
    pub bytes: usize,
    pub domains: IndexMap<CompactString, InputDomain>,
}

/// A shape's place among those of its suite.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct ShapeId(usize);

impl ShapeId {
    pub fn at(place: usize) -> Self {
        Self(place)
    }

    pub fn place(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct FuzzInput {
    pub shape: ShapeId,
    pub fields: Fields,
}

/// An engine that is left out of an op, because it has a known failure there.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct KnownToFail {
    pub op: String,
    pub engine: String,
}

/// What the cases of one shape have in common.
#[derive(PartialEq, Eq, Hash)]
struct ShapeKey<'a> {
    op: &'a str,
    engines: EngineSet,
    timeout: Option<Duration>,
    allow_empty: bool,
    exit: &'a ExitCodes,
    /// Each input's name, and whether it is a file.
    inputs: BTreeSet<(CompactString, bool)>,
}

/// The written cases of one shape.
struct CaseGroup {
    /// The place in the suite of the first one's entry.
    entry: usize,
    op: String,
    /// Each is a map.
    inputs: Vec<Value>,
}

/// What a suite offers to fuzz, and what it doesn't.
pub struct SuiteShapes {
    pub shapes: Vec<InputShape>,
    pub known: Vec<KnownToFail>,
    /// The ops of cases that are passed over for want of a second engine.
    pub unpaired_ops: BTreeSet<String>,
}

impl SuiteShapes {
    /// An engine that has a known failure on an op is left out of that op, unless it is one of `named_engines`.
    pub fn new(plan: &Plan, suite: &Suite, named_engines: EngineSet) -> Result<Self> {
        let known_by_op = known_to_fail(plan, suite);
        let groups = group_cases(suite);
        check_overrides(suite, &groups)?;

        let mut found = Self { shapes: Vec::new(), known: Vec::new(), unpaired_ops: BTreeSet::new() };
        for group in groups {
            let op = &group.op;
            let live = suite.entries[group.entry].engines.and(plan.live);
            let known = known_by_op.get(&**op).copied().unwrap_or_default().and(live).without(named_engines);
            for engine in plan.project.names_in(known) {
                found.known.push(KnownToFail { op: op.to_string(), engine });
            }
            let compared = live.without(known);
            if compared.len() < 2 {
                found.unpaired_ops.insert(op.to_string());
            } else {
                found.shapes.push(InputShape::new(suite, group, compared));
            }
        }
        found.known.sort();
        found.known.dedup();
        found.require_work(suite)
    }

    fn require_work(self, suite: &Suite) -> Result<Self> {
        if self.shapes.is_empty() {
            let help = match self.known.first() {
                Some(KnownToFail { engine, .. }) => format!(
                    "`{engine}` is left out for a known failure; to fuzz it too, name each engine with `--engine`"
                ),
                None => "select a second engine; goldens and `expect` say nothing of a new input".into(),
            };
            return Err(Error::new(format!("no case of `{}` has two live engines to compare", suite.name)).help(help));
        }
        if self.shapes.iter().flat_map(|shape| shape.domains.values()).all(|domain| matches!(domain, InputDomain::Kept))
        {
            return Err(Error::new(format!("the cases of `{}` have no input to vary", suite.name))
                .help("give a case an `input`; the files of `files` are never changed"));
        }
        Ok(self)
    }
}

impl InputShape {
    fn new(suite: &Suite, CaseGroup { entry, op, inputs }: CaseGroup, engines: EngineSet) -> Self {
        let mut domains = fields_of("", &inputs.iter().collect::<Vec<_>>(), &suite.fuzz);
        let bytes = inputs.iter().map(|input| input.text(&suite.folder).len()).max().unwrap_or(1);
        let fields = |input| if let Value::Map(fields) = input { Some(fields) } else { None };
        let written: Vec<Fields> = inputs.into_iter().filter_map(fields).collect();
        let is_kept = |key: &str| comes_from_file(&written[0], key) || suite.entries[entry].op.reads(key);
        for (key, _) in written[0].iter().filter(|(key, _)| is_kept(key)) {
            domains[key] = InputDomain::Kept;
        }
        Self { entry, op, engines, written, bytes, domains }
    }

    /// The value of the input `key`, if the suite holds it still while it varies another.
    pub fn setting(&self, key: &str) -> Option<&Value> {
        self.domains[key].only_value().filter(|_| self.domains.values().any(|other| other.only_value().is_none()))
    }
}

fn group_cases(suite: &Suite) -> Vec<CaseGroup> {
    let mut groups: IndexMap<ShapeKey, CaseGroup> = IndexMap::new();
    for (at, entry) in suite.entries.iter().enumerate() {
        for case in sample(suite, entry) {
            let fields = fields_in(case);
            let key = ShapeKey {
                op: case.op(),
                engines: entry.engines,
                timeout: entry.timeout,
                allow_empty: entry.allow_empty,
                exit: if entry.refused.is_some() { &ExitCodes::SUCCESS } else { &entry.exit },
                inputs: fields.iter().map(|(key, value)| (key.clone(), is_file(value))).collect(),
            };
            let group =
                groups.entry(key).or_insert_with(|| CaseGroup { entry: at, op: case.op().into(), inputs: Vec::new() });
            group.inputs.push(Value::Map(fields));
        }
    }
    groups.into_values().collect()
}

pub fn fields_in(case: Case) -> Fields {
    case.input().into_iter().map(|(key, value)| (key.into(), value.into_owned())).collect()
}

fn is_file(value: &Value) -> bool {
    matches!(value, Value::Path(_))
}

/// Whether `key` is one of the inputs that `files` gave these `fields`.
pub fn comes_from_file(fields: &Fields, key: &str) -> bool {
    matches!(key, "path" | "stem") && fields.iter().any(|(_, value)| is_file(value))
}

/// Every case of a small entry. Of a large one, some at random, and the first and last: they hold its ranges' ends.
fn sample<'a>(suite: &'a Suite, entry: &'a Entry) -> impl Iterator<Item = Case<'a>> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..entry.len.min(SAMPLE)).map(move |at| {
        let offset = if entry.len <= SAMPLE {
            at
        } else {
            match at {
                0 => 0,
                1 => entry.len - 1,
                _ => rng.u32(..entry.len),
            }
        };
        Case { suite, entry, number: entry.first + offset }
    })
}

/// For each op, the engines that a known failure names on any of its cases.
fn known_to_fail<'a>(plan: &Plan, suite: &'a Suite) -> HashMap<&'a str, EngineSet> {
    let mut by_op: HashMap<&str, EngineSet> = HashMap::default();
    if plan.known.entries.is_empty() {
        return by_op;
    }
    for case in suite.cases() {
        let engines = by_op.entry(case.op()).or_default();
        *engines = engines.or(plan.known.excused(case, &case.id()));
    }
    by_op
}

/// A key of the `fuzz:` block that names no input would silently leave the inferred domain in force.
fn check_overrides(suite: &Suite, groups: &[CaseGroup]) -> Result<()> {
    if suite.fuzz.is_empty() {
        return Ok(());
    }
    let mut paths = BTreeSet::new();
    for input in groups.iter().flat_map(|group| &group.inputs) {
        add_paths("", input, &mut paths);
    }
    let Some((key, given)) = suite.fuzz.iter().find(|(key, _)| !paths.contains(key.as_str())) else { return Ok(()) };
    let error = suite.document.error(given.span, format!("no case has an input `{key}` that can be varied"));
    Err(error.nearest(key, paths.iter().map(String::as_str)))
}

fn add_paths(path: &str, value: &Value, paths: &mut BTreeSet<String>) {
    match value {
        Value::List(items) => {
            for item in items {
                add_paths(path, item, paths);
            }
        }
        Value::Map(fields) => {
            for (key, value) in fields.iter().filter(|(key, _)| !comes_from_file(fields, key)) {
                let path = inside(path, key);
                add_paths(&path, value, paths);
                paths.insert(path);
            }
        }
        _ => {}
    }
}
