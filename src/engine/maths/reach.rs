//! Whether a running engine really gets its maths from the shared library.

use std::io;
use std::sync::{LazyLock, OnceLock};

use super::notes::MathsNotes;
use super::obstacle::Obstacle;
use crate::engine::fault::Fault;

/// What came of asking an engine for every maths function.
#[derive(Default)]
pub struct ProbeResult {
    /// The functions for which it gave results.
    pub answered: Vec<&'static str>,
    /// Those of them that no preload was asked for.
    pub own_functions: Vec<&'static str>,
    pub power_operator: Option<Obstacle>,
    pub mentions_webassembly: bool,
    /// What keeps all of it out of reach.
    pub obstacle: Option<Obstacle>,
    /// The first error that it reported.
    pub refusal: Option<Box<Fault>>,
    /// What ended the probe early.
    pub breakdown: Option<Box<Fault>>,
}

type LazyProbe = LazyLock<ProbeResult, Box<dyn FnOnce() -> ProbeResult + Send>>;

/// One engine, in one run. Its answers hold on to this.
pub struct MathsReach {
    notes: MathsNotes,
    /// It takes a process, and only a difference in last bits calls for it.
    probe: LazyProbe,
    /// What keeps all of the engine out of reach, once that has been seen.
    obstacle: OnceLock<Obstacle>,
    first_look: OnceLock<()>,
}

impl MathsReach {
    pub fn new(notes: MathsNotes, probe: impl FnOnce() -> ProbeResult + Send + 'static) -> Self {
        Self { notes, probe: LazyLock::new(Box::new(probe)), obstacle: OnceLock::new(), first_look: OnceLock::new() }
    }

    /// What has been seen to keep all of the engine out of reach. After the first call it reads no notes.
    pub fn known_obstacle(&self) -> Option<&Obstacle> {
        self.first_look.get_or_init(|| _ = self.look_for_obstacle());
        self.obstacle.get()
    }

    fn look_for_obstacle(&self) -> io::Result<Option<&Obstacle>> {
        if self.obstacle.get().is_none()
            && let Some(obstacle) = self.notes.obstacle()?
        {
            _ = self.obstacle.set(obstacle);
        }
        Ok(self.obstacle.get())
    }

    /// Why this engine's last bits may differ from `other`'s although its port is right.
    pub fn obstacle_beside(&self, other: &Self) -> io::Result<Option<Obstacle>> {
        if let Some(obstacle) = self.look_for_obstacle()?.or_else(|| self.probe.obstacle.as_ref()) {
            return Ok(Some(obstacle.clone()));
        }
        // No preload sees a call of a function that is the engine's own, but it sees the other port's.
        let called = other.notes.called();
        let is_own = |name: &&str| {
            self.probe.own_functions.contains(name) || (*name == "hypot" && self.notes.has_pythons_own_hypot())
        };
        let functions: Vec<String> = called.iter().copied().filter(is_own).map(Into::into).collect();
        if !functions.is_empty() {
            return Ok(Some(Obstacle::OwnFunctions { functions }));
        }
        let power_operator = self.probe.power_operator.clone().or_else(|| self.notes.power_operator());
        Ok(power_operator.filter(|_| called.contains(&"pow")))
    }

    pub fn has_called_any(&self) -> bool {
        !self.notes.called().is_empty()
    }
}
