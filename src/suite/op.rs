//! What an entry's cases ask the engines to do.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::error::Result;
use crate::project::template::Template;

#[derive(Clone, Debug)]
pub enum Op {
    Fixed(Arc<str>),
    /// It has placeholders, so each case has its own.
    ByCase {
        template: Template,
        /// Each op once.
        names: Vec<Arc<str>>,
        /// For each case, the place of its op in `names`.
        places: Vec<u32>,
    },
}

impl Op {
    /// One with placeholders has no ops until it is [`Self::filled`].
    pub fn parse(text: &str) -> Self {
        let template = Template::parse(text);
        if template.names().next().is_none() {
            return Self::Fixed(text.into());
        }
        Self::ByCase { template, names: Vec::new(), places: Vec::new() }
    }

    /// `ops` has the op of each case, in order.
    pub fn filled(template: &Template, ops: impl Iterator<Item = Result<String>>) -> Result<Self> {
        let mut names = IndexSet::new();
        let mut places = Vec::new();
        for op in ops {
            let (place, _) = names.insert_full(op?);
            places.push(place as u32);
        }
        Ok(Self::ByCase { template: template.clone(), names: names.into_iter().map(Arc::from).collect(), places })
    }

    pub fn template(&self) -> Option<&Template> {
        match self {
            Self::Fixed(_) => None,
            Self::ByCase { template, .. } => Some(template),
        }
    }

    /// Whether it depends on the input `key`.
    pub fn reads(&self, key: &str) -> bool {
        self.template().is_some_and(|template| template.reads(key))
    }

    /// Each op that any of the cases has.
    pub fn names(&self) -> &[Arc<str>] {
        match self {
            Self::Fixed(name) => std::slice::from_ref(name),
            Self::ByCase { names, .. } => names,
        }
    }

    /// `offset` is the case's place in its entry.
    pub fn of_case(&self, offset: u32) -> &str {
        match self {
            Self::Fixed(name) => name,
            Self::ByCase { names, places, .. } => &names[places[offset as usize] as usize],
        }
    }
}
