//! Kick, the floating-point example game. The rules are in `docs/kick.md`.

mod ball;
mod commentary;
mod input;
mod keeper;
mod play;
mod solver;
mod verdict;

use parity_runner::{Printer, Request, Result, exact};

use crate::random::SplitMix64;
use ball::STEP;
use commentary::Commentary;
use input::{Shot, read_frames, read_shot, read_zone};
use play::Play;
use verdict::Verdict;

const PENALTIES: u32 = 60;
const LONGEST_FRAME: f64 = 0.1;
/// Without it, rounding leaves a 120 Hz frame just short of its fifth step.
const SLACK: f64 = 1e-12;

/// Answers the ops `shot`, `keepers` and `frames`.
pub fn answer(request: &Request, out: &mut Printer) -> Result<()> {
    let shot = read_shot(request)?;
    let seed = request.integer("seed")?;
    let timeline = request.op() != "keepers";
    let commentary = &mut Commentary { out, timeline, steps: 0 };
    match request.op() {
        "shot" => single(shot, seed, commentary),
        "keepers" => keepers(shot, seed, read_zone(request)?, commentary),
        "frames" => frames(shot, seed, &read_frames(request)?, commentary),
        other => Err(format!("unknown op {other:?}").into()),
    }
}

/// The generator of one kick of a match.
fn generator(seed: u64, kick: u32) -> SplitMix64 {
    let mixed = SplitMix64::new(seed).next_u64() ^ u64::from(kick);
    SplitMix64::new(SplitMix64::new(mixed).next_u64())
}

fn single(shot: Shot, seed: u64, commentary: &mut Commentary) -> Result<()> {
    let mut play = Play::new(shot, generator(seed, 0), commentary)?;
    while !play.over {
        play.step()?;
    }
    Ok(play.report()?)
}

fn keepers(base: Shot, seed: u64, middle: (f64, f64), commentary: &mut Commentary) -> Result<()> {
    let mut verdicts = Vec::new();
    for kick in 0..PENALTIES {
        let mut random = generator(seed, kick);
        let aim = middle.0 + 2.6 * (random.fraction() - 0.5);
        let height = middle.1 + 0.8 * (random.fraction() - 0.5);
        let mut play = Play::new(Shot { aim, height, ..base }, random, commentary)?;
        while play.verdict.is_none() {
            play.step()?;
        }
        verdicts.extend(play.verdict);
    }
    let [saved, parried, goals] = [Verdict::Saved, Verdict::Parried, Verdict::Goal]
        .map(|kind| verdicts.iter().filter(|&&verdict| verdict == kind).count());
    let rate = exact((100 * (saved + parried)) as f64 / f64::from(PENALTIES), 1);
    writeln!(commentary.out, "save rate {rate}%: saved {saved}, parried {parried}, goals {goals}")?;
    Ok(())
}

fn frames(shot: Shot, seed: u64, cycle: &[f64], commentary: &mut Commentary) -> Result<()> {
    let mut play = Play::new(shot, generator(seed, 0), commentary)?;
    let mut steps_by_frame = Vec::new();
    let mut accumulator = 0.0;
    while !play.over {
        let frame = cycle[steps_by_frame.len() % cycle.len()];
        accumulator = LONGEST_FRAME.min(accumulator + frame);
        let mut steps = 0;
        while accumulator >= STEP - SLACK && !play.over {
            play.step()?;
            accumulator -= STEP;
            steps += 1;
        }
        steps_by_frame.push(steps);
    }
    play.report()?;
    let first: Vec<_> = steps_by_frame.iter().take(5).map(u32::to_string).collect();
    writeln!(commentary.out, "{} frames, first steps {}", steps_by_frame.len(), first.join(" "))?;
    Ok(())
}
