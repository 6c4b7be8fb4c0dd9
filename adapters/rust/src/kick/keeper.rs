//! The keeper: a pair of gloves that moves in a plane just in front of the goal line.

use std::f64::consts::TAU;

use super::ball::{Ball, GRAVITY, STEP, Vector};
use super::verdict::Verdict;
use crate::random::SplitMix64;

pub const KEEPER_PLANE: f64 = -0.1;

pub struct Keeper {
    pub x: f64,
    pub z: f64,
    skill: f64,
    /// How far the keeper misreads the ball, across and up; drawn as the dive starts.
    error: Option<(f64, f64)>,
}

impl Keeper {
    pub fn new(rating: f64) -> Self {
        Self { x: 0.0, z: 1.0, skill: rating / 100.0, error: None }
    }

    /// Moves toward where the ball seems to be going, and returns that place as the dive starts.
    pub fn read(&mut self, ball: &Ball, random: &mut SplitMix64) -> Option<[f64; 2]> {
        let skill = self.skill;
        let reacted = ball.time() >= 0.28 - 0.12 * skill;
        if !reacted || ball.position.y >= KEEPER_PLANE || ball.velocity.y <= 0.0 {
            return None;
        }
        let starts = self.error.is_none();
        let (error_x, error_z) = *self.error.get_or_insert_with(|| reading_error(skill, random));
        let (seen, ahead) = ball.crossing(KEEPER_PLANE);
        let drop = 0.5 * GRAVITY * ahead * ahead;
        let x = (seen.x + error_x).clamp(-3.4, 3.4);
        let z = (seen.z - drop + error_z).clamp(0.3, 2.2);
        let (dx, dz) = (x - self.x, z - self.z);
        let gap = (dx * dx + dz * dz).sqrt();
        let stride = (4.0 + 3.0 * skill) * STEP;
        let share = if gap > stride { stride / gap } else { 1.0 };
        self.x += dx * share;
        self.z += dz * share;
        starts.then_some([x, z])
    }

    /// Plays a ball that has just reached the keeper's plane. Returns the touch and the gap.
    pub fn meet(&self, ball: &mut Ball, random: &mut SplitMix64) -> (Option<Verdict>, f64) {
        let (dx, dz) = (ball.position.x - self.x, ball.position.z - self.z);
        let gap = (dx * dx + dz * dz).sqrt();
        if gap >= 0.7 {
            return (None, gap);
        }
        if gap < 0.35 && ball.speed() < 18.0 + 10.0 * self.skill {
            ball.velocity = Vector::default();
            return (Some(Verdict::Saved), gap);
        }
        let speed = ball.speed() * (0.2 + 0.3 * random.fraction());
        let turn = 0.3 + 1.5 * random.fraction();
        let climb = 0.8 * random.fraction();
        let sideways = if dx < 0.0 { -speed } else { speed };
        ball.velocity = Vector { x: sideways * turn.sin(), y: -speed * turn.cos(), z: speed * climb };
        (Some(Verdict::Parried), gap)
    }
}

/// Two normal deviates, by Box-Muller.
fn reading_error(skill: f64, random: &mut SplitMix64) -> (f64, f64) {
    let spread = 0.25 + 0.45 * (1.0 - skill).powf(1.5);
    let size = spread * (-2.0 * (1.0 - random.fraction()).ln()).sqrt();
    let angle = TAU * random.fraction();
    (size * angle.cos(), 0.5 * size * angle.sin())
}
