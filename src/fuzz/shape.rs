//! Sorts a suite's cases by what they ask of which engines, and gives each sort its domains.

use std::collections::BTreeSet;
use std::time::Duration;

use compact_str::CompactString;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::domain::{FieldDomains, InputDomain, values_by_key};
use super::overrides::{BoundUse, OverrideLookup};
use crate::error::{Error, Result};
use crate::plan::{Plan, reaches_an_engine};
use crate::project::value::{Fields, Value};
use crate::project::{EngineSet, Project};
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
    pub domains: FieldDomains,
    /// Whether every engine gets its inputs in a command or on stdin, and none as JSON.
    pub is_sent_as_text: bool,
    /// Whether an engine starts a process per input, so that each try is costly.
    pub has_exec_engine: bool,
}

/// A shape's place among those of its suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(usize);

impl ShapeId {
    pub fn at(place: usize) -> Self {
        Self(place)
    }

    pub fn place(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
#[derive(Default)]
pub struct SuiteShapes {
    pub shapes: Vec<InputShape>,
    pub known: Vec<KnownToFail>,
    /// The ops of cases that are passed over for want of a second engine.
    pub unpaired_ops: BTreeSet<String>,
    pub bound_uses: BTreeSet<BoundUse>,
}

impl SuiteShapes {
    /// An engine that has a known failure on an op is left out of that op, unless it is one of `named_engines`.
    pub fn new(plan: &Plan, suite: &Suite, named_engines: EngineSet) -> Result<Self> {
        let known_by_op = known_to_fail(plan, suite);
        let lookup = OverrideLookup::new(suite);

        let mut found = Self::default();
        for group in group_cases(suite) {
            let op = &group.op;
            let live = suite.entries[group.entry].engines.and(plan.live);
            let known = known_by_op.get(&**op).copied().unwrap_or_default().and(live).without(named_engines);
            for engine in plan.project.names_in(known) {
                found.known.push(KnownToFail { op: op.to_string(), engine });
            }
            let shape = InputShape::new(plan.project, suite, &lookup, group, live.without(known));
            if shape.engines.len() < 2 {
                found.unpaired_ops.insert(shape.op);
            } else {
                found.shapes.push(shape);
            }
        }
        found.bound_uses = lookup.require_all_used()?;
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
        if !self.shapes.iter().flat_map(|shape| shape.domains.values()).any(InputDomain::is_varied) {
            return Err(Error::new(format!("the cases of `{}` have no input to vary", suite.name))
                .help("give a case an `input`; the files of `files` are never changed"));
        }
        Ok(self)
    }
}

impl InputShape {
    fn new(project: &Project, suite: &Suite, lookup: &OverrideLookup, group: CaseGroup, engines: EngineSet) -> Self {
        let CaseGroup { entry, op, inputs } = group;
        let fields = |input: &Value| if let Value::Map(fields) = input { Some(fields.clone()) } else { None };
        let written: Vec<Fields> = inputs.iter().filter_map(fields).collect();
        let mut domains = FieldDomains::new();
        for (key, values) in values_by_key(inputs.iter()) {
            let mut domain = InputDomain::Kept;
            if !comes_from_file(&written[0], key) {
                domain = InputDomain::new(&lookup.input(key), &values);
                if suite.entries[entry].op.reads(key) {
                    domain = InputDomain::Kept;
                } else if !reaches_an_engine(project, &suite.entries[entry], key) {
                    domain = InputDomain::Unread;
                }
            }
            domains.insert(key.clone(), domain);
        }
        let is_sent_as_text = engines.iter().all(|engine| project.engine(engine).program().is_some());
        let has_exec_engine = engines.iter().any(|engine| project.engine(engine).is_exec());
        Self { entry, op, engines, written, domains, is_sent_as_text, has_exec_engine }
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
