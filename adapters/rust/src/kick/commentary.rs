//! All that a kick prints: its timeline, and its trace.

use std::f64::consts::PI;
use std::fmt;
use std::io::{self, Write};

use parity_runner::exact;

use super::ball::{Ball, Vector};
use super::keeper::Keeper;
use crate::random::SplitMix64;

pub fn point(coordinates: &[f64]) -> String {
    let parts: Vec<_> = coordinates.iter().map(|&value| exact(value, 2).to_string()).collect();
    format!("({})", parts.join(", "))
}

pub struct Commentary<'a> {
    pub out: &'a mut dyn Write,
    pub timeline: bool,
    pub trace: bool,
    /// Counts on from one kick to the next, so that a case's trace never repeats a step.
    pub steps: u32,
}

impl Commentary<'_> {
    pub fn strike(&mut self, ball: &Ball, elevation: f64) -> io::Result<()> {
        if !self.timeline {
            return Ok(());
        }
        let speed = exact(ball.speed(), 1);
        let degrees = exact(elevation * 180.0 / PI, 1);
        let [x, y, z] = [ball.spin.x, ball.spin.y, ball.spin.z].map(|spin| exact(spin, 0));
        writeln!(self.out, "kick speed {speed} m/s, elevation {degrees}°, spin ({x}, {y}, {z})")?;
        self.event(ball, format_args!("strike {speed} m/s"))
    }

    pub fn event(&mut self, ball: &Ball, text: fmt::Arguments) -> io::Result<()> {
        if !self.timeline {
            return Ok(());
        }
        let Vector { x, y, z } = ball.position;
        writeln!(self.out, "  t={}  {text}  at {}", exact(ball.time(), 3), point(&[x, y, z]))
    }

    pub fn end_step(&mut self, ball: &Ball, keeper: &Keeper, random: &SplitMix64) -> io::Result<()> {
        self.steps += 1;
        if !self.trace {
            return Ok(());
        }
        let Vector { x, y, z } = ball.position;
        let Vector { x: vx, y: vy, z: vz } = ball.velocity;
        writeln!(
            self.out,
            "step={} x={x:?} y={y:?} z={z:?} vx={vx:?} vy={vy:?} vz={vz:?} \
             spin={:?} drag={:?} keeper_x={:?} keeper_z={:?} random={}",
            self.steps, ball.spin.z, ball.drag, keeper.x, keeper.z, random.state
        )
    }
}
