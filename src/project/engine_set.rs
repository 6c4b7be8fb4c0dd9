//! A set of a project's engines, by number.

use super::Project;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EngineSet(u64);

impl EngineSet {
    pub fn all(project: &Project) -> Self {
        (0..project.config.engines.len()).collect()
    }

    pub fn contains(self, engine: usize) -> bool {
        self.0 >> engine & 1 == 1
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..(u64::BITS - self.0.leading_zeros()) as usize).filter(move |&engine| self.contains(engine))
    }
}

impl FromIterator<usize> for EngineSet {
    fn from_iter<I: IntoIterator<Item = usize>>(engines: I) -> Self {
        Self(engines.into_iter().fold(0, |set, engine| set | 1 << engine))
    }
}
