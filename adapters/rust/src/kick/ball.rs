//! The ball: its flight through the air, and its rebounds from the grass and the frame.

use super::input::Shot;
use super::verdict::Verdict;

pub const STEP: f64 = 1.0 / 600.0;
pub const GRAVITY: f64 = 9.81;
pub const RADIUS: f64 = 0.11;
/// The axes of the posts and of the bar.
pub const POST: f64 = 3.72;
pub const BAR: f64 = 2.5;
/// No ball stays in play for more steps than this.
pub const LONGEST_FLIGHT: u32 = 2400;

/// The air's density times the ball's cross-section, over twice its mass.
const AIR: f64 = 0.053;
const LIFT: f64 = 0.005;
const TOPSPIN: f64 = 4.5;
const SPIN_KEPT: f64 = 0.9997;
/// The ball's radius plus the frame's.
const FRAME_CONTACT: f64 = 0.17;

#[derive(Clone, Copy)]
pub struct Launch {
    pub heading: f64,
    pub elevation: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Vector {
    fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    fn add_scaled(&mut self, other: Self, scale: f64) {
        self.x += other.x * scale;
        self.y += other.y * scale;
        self.z += other.z * scale;
    }
}

pub struct Ball {
    pub position: Vector,
    pub velocity: Vector,
    pub spin: Vector,
    /// The share of its speed that the ball was losing each second, at the latest step.
    pub drag: f64,
    /// Steps since the strike.
    pub steps: u32,
    pub shot: Shot,
    gust_phase: f64,
    drag_coefficient: f64,
}

impl Ball {
    pub fn new(shot: Shot, gust_phase: f64) -> Self {
        Self {
            position: Vector { x: 0.0, y: -shot.distance, z: RADIUS },
            velocity: Vector::default(),
            spin: Vector::default(),
            drag: 0.0,
            steps: 0,
            shot,
            gust_phase,
            drag_coefficient: 0.25 * (shot.pace / 25.0).powf(-0.2),
        }
    }

    pub fn time(&self) -> f64 {
        f64::from(self.steps) * STEP
    }

    pub fn speed(&self) -> f64 {
        self.velocity.dot(self.velocity).sqrt()
    }

    pub fn strike(&mut self, Launch { heading, elevation }: Launch) {
        let level = self.shot.pace * elevation.cos();
        self.velocity =
            Vector { x: level * heading.sin(), y: level * heading.cos(), z: self.shot.pace * elevation.sin() };
        self.spin = Vector {
            x: -TOPSPIN * heading.cos(),
            y: TOPSPIN * heading.sin(),
            z: -6.0 * (self.shot.bend * 10.0).round(),
        };
    }

    pub fn fly(&mut self) {
        let (wind, spin) = (self.shot.wind, self.spin);
        let mut air = self.velocity;
        if wind != 0.0 {
            air.x -= wind * (1.0 + 0.5 * (7.0 * self.time() + self.gust_phase).sin());
        }
        let drag = AIR * self.drag_coefficient * air.dot(air).sqrt();
        let acceleration = Vector {
            x: LIFT * (spin.y * air.z - spin.z * air.y) - drag * air.x,
            y: LIFT * (spin.z * air.x - spin.x * air.z) - drag * air.y,
            z: LIFT * (spin.x * air.y - spin.y * air.x) - drag * air.z - GRAVITY,
        };
        self.velocity.add_scaled(acceleration, STEP);
        self.position.add_scaled(self.velocity, STEP);
        self.spin.x *= SPIN_KEPT;
        self.spin.y *= SPIN_KEPT;
        self.spin.z *= SPIN_KEPT;
        self.drag = drag;
        self.steps += 1;
    }

    /// Returns the downward speed of a bounce; a ball that only rolls has none.
    pub fn bounce(&mut self) -> Option<f64> {
        if self.position.z >= RADIUS || self.velocity.z >= 0.0 {
            return None;
        }
        let impact = -self.velocity.z;
        self.position.z = RADIUS;
        self.velocity.z = 0.6 * impact;
        if impact < 1.0 {
            return None;
        }
        self.velocity.x *= 0.8;
        self.velocity.y *= 0.8;
        Some(impact)
    }

    /// Rebounds from the nearest point of the frame, and returns the part that was hit.
    pub fn hit_frame(&mut self) -> Option<Verdict> {
        let Vector { x, y, z } = self.position;
        let (part, nearest_x, nearest_z) = if x.abs() - POST > z - BAR {
            (Verdict::Post, POST.copysign(x), z.min(BAR))
        } else {
            (Verdict::Bar, x.clamp(-POST, POST), BAR)
        };
        let gap = Vector { x: x - nearest_x, y, z: z - nearest_z };
        let approach = self.velocity.dot(gap);
        if gap.dot(gap) >= FRAME_CONTACT * FRAME_CONTACT || approach >= 0.0 {
            return None;
        }
        self.velocity.add_scaled(gap, -1.7 * approach / gap.dot(gap));
        Some(part)
    }

    /// Where the ball's present line of flight meets the plane at `y`, and how many seconds ahead.
    pub fn crossing(&self, y: f64) -> (Vector, f64) {
        let ahead = (y - self.position.y) / self.velocity.y;
        let mut place = self.position;
        place.add_scaled(self.velocity, ahead);
        (place, ahead)
    }
}
