//! Names an engine by its place in `parity.yaml`, and holds sets and maps of engines.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EngineId(u8);

impl EngineId {
    /// The engine at `place`, counted from 0.
    pub fn at(place: usize) -> Self {
        Self(place as u8)
    }

    pub fn place(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EngineSet(u64);

impl EngineSet {
    pub fn only(engine: EngineId) -> Self {
        Self(1 << engine.0)
    }

    pub fn contains(self, engine: EngineId) -> bool {
        self.0 >> engine.0 & 1 == 1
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

    pub fn iter(self) -> impl Iterator<Item = EngineId> {
        let end = (u64::BITS - self.0.leading_zeros()) as u8;
        (0..end).map(EngineId).filter(move |&engine| self.contains(engine))
    }
}

impl FromIterator<EngineId> for EngineSet {
    fn from_iter<I: IntoIterator<Item = EngineId>>(engines: I) -> Self {
        engines.into_iter().map(Self::only).fold(Self::default(), Self::or)
    }
}

/// Their union.
impl FromIterator<EngineSet> for EngineSet {
    fn from_iter<I: IntoIterator<Item = EngineSet>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), Self::or)
    }
}

/// A value for each of some engines.
#[derive(Clone, Debug)]
pub struct ByEngine<T>(Vec<Option<T>>);

impl<T> Default for ByEngine<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByEngine<T> {
    pub fn get(&self, engine: EngineId) -> Option<&T> {
        self.0.get(engine.place())?.as_ref()
    }

    pub fn insert(&mut self, engine: EngineId, value: T) {
        if self.0.len() <= engine.place() {
            self.0.resize_with(engine.place() + 1, || None);
        }
        self.0[engine.place()] = Some(value);
    }

    pub fn remove(&mut self, engine: EngineId) -> Option<T> {
        self.0.get_mut(engine.place())?.take()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = (EngineId, &T)> {
        self.0.iter().enumerate().filter_map(|(place, value)| Some((EngineId::at(place), value.as_ref()?)))
    }

    /// The engines that have a value.
    pub fn engines(&self) -> EngineSet {
        self.iter().map(|(engine, _)| engine).collect()
    }
}

impl<T> std::ops::Index<EngineId> for ByEngine<T> {
    type Output = T;

    fn index(&self, engine: EngineId) -> &T {
        self.get(engine).expect("this engine has a value")
    }
}

impl<T> FromIterator<(EngineId, T)> for ByEngine<T> {
    fn from_iter<I: IntoIterator<Item = (EngineId, T)>>(pairs: I) -> Self {
        let mut map = Self::default();
        for (engine, value) in pairs {
            map.insert(engine, value);
        }
        map
    }
}
