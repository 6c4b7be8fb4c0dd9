//! Finds the launch that takes a shot to its aim.

use parity_runner::Result;

use super::ball::{Ball, GRAVITY, LONGEST_FLIGHT, Launch, RADIUS};
use super::input::Shot;

const TOLERANCE: f64 = 0.04;
const ATTEMPTS: u32 = 20;

/// Aims a parabola at a mark, flies the real ball, and moves the mark by the miss.
pub fn solve(shot: Shot, gust_phase: f64) -> Result<Launch> {
    let mut across = shot.aim;
    let mut rise = shot.height - RADIUS;
    for _ in 0..ATTEMPTS {
        let range = (across * across + shot.distance * shot.distance).sqrt();
        // A slower parabola stands in for drag, so that most first attempts land.
        let pace_squared = shot.pace * shot.pace * (-0.011 * range).exp();
        let slant = (range * range + rise * rise).sqrt();
        let sine = (GRAVITY * range * range / pace_squared + rise) / slant;
        if sine.abs() >= 1.0 {
            break;
        }
        let launch =
            Launch { heading: across.atan2(shot.distance), elevation: (sine.asin() + (rise / range).atan()) / 2.0 };
        let mut ball = Ball::new(shot, gust_phase);
        ball.strike(launch);
        while ball.position.y < 0.0 && ball.steps < LONGEST_FLIGHT {
            ball.fly();
        }
        if ball.position.y < 0.0 {
            break;
        }
        let (landing, _) = ball.crossing(0.0);
        let (miss_x, miss_z) = (shot.aim - landing.x, shot.height - landing.z);
        if miss_x * miss_x + miss_z * miss_z < TOLERANCE * TOLERANCE {
            return Ok(launch);
        }
        across += miss_x;
        rise += miss_z;
    }
    Err("the aim is out of reach at this pace".into())
}
