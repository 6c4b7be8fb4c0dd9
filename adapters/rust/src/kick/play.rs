//! One kick, a step at a time, from the resting ball to the dead one.

use std::f64::consts::TAU;
use std::{fmt, io};

use parity_runner::{Result, exact};

use super::ball::{BAR, Ball, LONGEST_FLIGHT, Launch, POST, Vector};
use super::commentary::{Commentary, point};
use super::input::Shot;
use super::keeper::{KEEPER_PLANE, Keeper};
use super::solver::solve;
use super::verdict::Verdict;
use crate::random::SplitMix64;

const REST_STEPS: u32 = 300;
const STEPS_AFTER_VERDICT: u32 = 600;
/// Here the whole ball is over the whole line.
const LINE: f64 = 0.17;
const NET: f64 = 2.0;
const BOARDS: f64 = 3.5;

pub struct Play<'a, 'out> {
    pub over: bool,
    pub verdict: Option<Verdict>,
    touch: Option<Verdict>,
    resting: u32,
    last_step: u32,
    launch: Launch,
    ball: Ball,
    keeper: Keeper,
    random: SplitMix64,
    commentary: &'a mut Commentary<'out>,
}

impl<'a, 'out> Play<'a, 'out> {
    pub fn new(shot: Shot, mut random: SplitMix64, commentary: &'a mut Commentary<'out>) -> Result<Self> {
        let gust_phase = TAU * random.fraction();
        Ok(Self {
            over: false,
            verdict: None,
            touch: None,
            resting: REST_STEPS,
            last_step: LONGEST_FLIGHT,
            launch: solve(shot, gust_phase)?,
            ball: Ball::new(shot, gust_phase),
            keeper: Keeper::new(shot.keeper),
            random,
            commentary,
        })
    }

    pub fn step(&mut self) -> io::Result<()> {
        if self.resting == 0 {
            self.advance()?;
        } else {
            self.resting -= 1;
            if self.resting == 0 {
                self.ball.strike(self.launch);
                self.commentary.strike(&self.ball, self.launch.elevation)?;
            }
        }
        self.commentary.end_step(&self.ball, &self.keeper, &self.random)
    }

    /// Prints the last line of a timeline.
    pub fn report(&mut self) -> io::Result<()> {
        let verdict = self.verdict.expect("a kick is decided before it is over");
        writeln!(self.commentary.out, "result: {verdict}")
    }

    fn advance(&mut self) -> io::Result<()> {
        let from_y = self.ball.position.y;
        let was_in_goal = self.in_goal();
        if self.verdict.is_none()
            && let Some(dive) = self.keeper.read(&self.ball, &mut self.random)
        {
            self.say(format_args!("keeper dives for {}", point(&dive)))?;
        }
        self.ball.fly();
        if let Some(impact) = self.ball.bounce() {
            self.say(format_args!("bounce {}", exact(impact, 1)))?;
        }
        self.check_frame()?;
        self.check_keeper(from_y)?;
        if from_y >= LINE && self.in_goal() != was_in_goal {
            self.stop("net")?;
        }
        let Vector { y, z, .. } = self.ball.position;
        if y >= BOARDS {
            self.stop(if z < 1.0 { "boards" } else { "crowd" })?;
        }
        if self.verdict.is_none() {
            self.check_line()?;
        }
        self.over |= self.ball.steps >= self.last_step;
        Ok(())
    }

    fn in_goal(&self) -> bool {
        let Vector { x, y, z } = self.ball.position;
        x.abs() < POST && y < NET && z < BAR
    }

    fn check_frame(&mut self) -> io::Result<()> {
        let Some(part) = self.ball.hit_frame() else {
            return Ok(());
        };
        self.touch = Some(part);
        self.say(format_args!("{part} {}", exact(self.ball.speed(), 1)))
    }

    fn check_keeper(&mut self, from_y: f64) -> io::Result<()> {
        if self.verdict.is_some() || from_y >= KEEPER_PLANE || self.ball.position.y < KEEPER_PLANE {
            return Ok(());
        }
        let (touch, gap) = self.keeper.meet(&mut self.ball, &mut self.random);
        if gap < 1.5 {
            let word = touch.map_or("beaten", Verdict::word);
            self.say(format_args!("{word} {} m from the gloves", exact(gap, 2)))?;
        }
        self.touch = touch.or(self.touch);
        self.over |= touch == Some(Verdict::Saved);
        Ok(())
    }

    fn check_line(&mut self) -> io::Result<()> {
        if self.ball.velocity.y <= 0.0 || self.ball.steps >= LONGEST_FLIGHT {
            return self.decide(self.touch.unwrap_or(Verdict::Short), "");
        }
        if self.ball.position.y < LINE {
            return Ok(());
        }
        let (Vector { x, z, .. }, _) = self.ball.crossing(LINE);
        let heading = self.launch.heading;
        let bend = x - (self.ball.shot.distance + LINE) * heading.sin() / heading.cos();
        let miss = self.touch.unwrap_or(if z >= BAR { Verdict::Over } else { Verdict::Wide });
        let verdict = if x.abs() < POST && z < BAR { Verdict::Goal } else { miss };
        self.decide(verdict, &format!(" at {} bend {}", point(&[x, z]), exact(bend, 2)))
    }

    fn decide(&mut self, verdict: Verdict, detail: &str) -> io::Result<()> {
        self.verdict = Some(verdict);
        self.last_step = (self.ball.steps + STEPS_AFTER_VERDICT).min(LONGEST_FLIGHT);
        self.say(format_args!("DECIDED {verdict}{detail}"))
    }

    fn stop(&mut self, obstacle: &str) -> io::Result<()> {
        self.over = true;
        self.say(format_args!("{obstacle} {}", exact(self.ball.speed(), 1)))
    }

    fn say(&mut self, text: fmt::Arguments) -> io::Result<()> {
        self.commentary.event(&self.ball, text)
    }
}
