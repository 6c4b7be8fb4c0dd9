//! Sorts a suite's cases by what they ask of which engines, and gives each sort its domains.

use std::collections::BTreeSet;

use compact_str::CompactString;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::domain::{InputDomain, fields_of, inside};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::project::EngineSet;
use crate::project::value::{Fields, Value};
use crate::suite::{Case, Entry, Suite};

/// How many cases of one entry are read.
const SAMPLE: u32 = 10_000;

/// Cases with the same op, engines, settings and input names.
pub struct Shape {
    /// The place in the suite of the first entry that has such a case.
    pub entry: usize,
    /// The engines that are compared.
    pub engines: EngineSet,
    pub written: Vec<Fields>,
    /// The size of the largest of them, as JSON.
    pub bytes: usize,
    pub domains: IndexMap<CompactString, InputDomain>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Input {
    pub shape: usize,
    pub fields: Fields,
}

/// What a suite offers to fuzz, and what it doesn't.
pub struct Survey {
    pub shapes: Vec<Shape>,
    /// Each op and engine that is left out for a known failure.
    pub excused: Vec<(String, String)>,
    /// The ops of cases that are passed over for want of a second engine.
    pub lonely: BTreeSet<String>,
}

impl Survey {
    /// An engine that has a known failure on an op is left out of that op, unless it is one of `insisted`.
    pub fn new(plan: &Plan, suite: &Suite, insisted: EngineSet) -> Result<Self> {
        let known = known_to_fail(plan, suite);
        let mut groups: IndexMap<_, (usize, Vec<Value>)> = IndexMap::new();
        for (at, entry) in suite.entries.iter().enumerate() {
            for case in sample(suite, entry) {
                let fields = fields_in(case);
                let keys: BTreeSet<_> = fields.iter().map(|(key, value)| (key.clone(), is_file(value))).collect();
                let likeness = (&entry.op, entry.engines, entry.timeout, entry.allow_empty, entry.exit, keys);
                groups.entry(likeness).or_insert((at, Vec::new())).1.push(Value::Map(fields));
            }
        }
        check_overrides(suite, groups.values().flat_map(|(_, inputs)| inputs))?;

        let mut survey = Self { shapes: Vec::new(), excused: Vec::new(), lonely: BTreeSet::new() };
        for (at, inputs) in groups.into_values() {
            let Entry { op, engines, .. } = &suite.entries[at];
            let live = engines.and(plan.live);
            let excused = known.get(&**op).copied().unwrap_or_default().and(live).without(insisted);
            survey
                .excused
                .extend(excused.iter().map(|engine| (op.to_string(), plan.project.engine_name(engine).into())));
            match live.without(excused) {
                engines if engines.len() < 2 => _ = survey.lonely.insert(op.to_string()),
                engines => survey.shapes.push(Shape::new(suite, at, engines, inputs)),
            }
        }
        survey.excused.sort();
        survey.excused.dedup();
        survey.require_work(suite)
    }

    fn require_work(self, suite: &Suite) -> Result<Self> {
        if self.shapes.is_empty() {
            let help = match self.excused.first() {
                Some((_, engine)) => {
                    format!(
                        "`{engine}` is left out for a known failure; to fuzz it too, name each engine with `--engine`"
                    )
                }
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

impl Shape {
    fn new(suite: &Suite, entry: usize, engines: EngineSet, inputs: Vec<Value>) -> Self {
        let mut domains = fields_of("", &inputs.iter().collect::<Vec<_>>(), &suite.fuzz);
        let bytes = inputs.iter().map(|input| input.text(&suite.folder).len()).max().unwrap_or(1);
        let fields = |input| if let Value::Map(fields) = input { Some(fields) } else { None };
        let written: Vec<Fields> = inputs.into_iter().filter_map(fields).collect();
        for (key, _) in written[0].iter().filter(|(key, _)| comes_from_file(&written[0], key)) {
            domains[key] = InputDomain::Kept;
        }
        Self { entry, engines, written, bytes, domains }
    }

    /// The value of the input `key`, if the suite holds it still while it varies another.
    pub fn setting(&self, key: &str) -> Option<&Value> {
        self.domains[key].only_value().filter(|_| self.domains.values().any(|other| other.only_value().is_none()))
    }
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

/// Every case of a small entry. Of a large one the first and the last, which hold the ends of its ranges, and some others.
fn sample<'a>(suite: &'a Suite, entry: &'a Entry) -> impl Iterator<Item = Case<'a>> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..entry.len.min(SAMPLE)).map(move |at| {
        let offset = match at {
            _ if entry.len <= SAMPLE => at,
            0 => 0,
            1 => entry.len - 1,
            _ => rng.u32(..entry.len),
        };
        Case { suite, entry, number: entry.first + offset }
    })
}

/// For each op, the engines that a known failure names on any of its cases.
fn known_to_fail<'a>(plan: &Plan, suite: &'a Suite) -> HashMap<&'a str, EngineSet> {
    let mut by_op: HashMap<&str, EngineSet> = HashMap::default();
    for case in suite.cases().take_while(|_| !plan.known.entries.is_empty()) {
        let engines = by_op.entry(case.op()).or_default();
        *engines = engines.or(plan.known.excused(case, &case.id()));
    }
    by_op
}

/// A key of the `fuzz:` block that names no input would silently leave the inferred domain in force.
fn check_overrides<'a>(suite: &Suite, inputs: impl Iterator<Item = &'a Value>) -> Result<()> {
    let mut paths = BTreeSet::new();
    inputs.take_while(|_| !suite.fuzz.is_empty()).for_each(|input| add_paths("", input, &mut paths));
    let Some((key, given)) = suite.fuzz.iter().find(|(key, _)| !paths.contains(key.as_str())) else { return Ok(()) };
    let error = suite.document.error(given.span, format!("no case has an input `{key}` that can be varied"));
    Err(error.nearest(key, paths.iter().map(String::as_str)))
}

fn add_paths(path: &str, value: &Value, paths: &mut BTreeSet<String>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| add_paths(path, item, paths)),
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
