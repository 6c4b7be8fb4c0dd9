//! All that a kick prints: its timeline, and its trace.

use std::f64::consts::PI;
use std::fmt;
use std::io;

use parity_runner::{Printer, exact};
use serde::Serialize;

use super::ball::{Ball, Vector};
use super::keeper::Keeper;
use crate::random::SplitMix64;

pub fn point(coordinates: &[f64]) -> String {
    let parts: Vec<_> = coordinates.iter().map(|&value| exact(value, 2).to_string()).collect();
    format!("({})", parts.join(", "))
}

pub struct Commentary<'a> {
    pub out: &'a mut Printer,
    pub timeline: bool,
    /// Counts on from one kick to the next, so that a case's trace never repeats a step.
    pub steps: u32,
}

/// What a trace shows.
#[derive(Serialize)]
struct State {
    step: u32,
    x: f64,
    y: f64,
    z: f64,
    vx: f64,
    vy: f64,
    vz: f64,
    spin: f64,
    drag: f64,
    keeper_x: f64,
    keeper_z: f64,
    random: u64,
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
        self.out.step(&State {
            step: self.steps,
            x: ball.position.x,
            y: ball.position.y,
            z: ball.position.z,
            vx: ball.velocity.x,
            vy: ball.velocity.y,
            vz: ball.velocity.z,
            spin: ball.spin.z,
            drag: ball.drag,
            keeper_x: keeper.x,
            keeper_z: keeper.z,
            random: random.state,
        })
    }
}
