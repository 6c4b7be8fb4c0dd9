//! Reads a request's input, and refuses what lies outside the game's domain.

use parity_runner::{Request, Result};
use serde::Deserialize;

#[derive(Clone, Copy)]
pub struct Shot {
    pub aim: f64,
    pub height: f64,
    pub pace: f64,
    pub bend: f64,
    pub distance: f64,
    pub wind: f64,
    pub keeper: f64,
}

fn within(name: &str, value: f64, low: f64, high: f64) -> Result<f64> {
    if (low..=high).contains(&value) {
        Ok(value)
    } else {
        Err(format!("{name} must be a number from {low} to {high}").into())
    }
}

pub fn read_shot(request: &Request) -> Result<Shot> {
    #[derive(Deserialize)]
    struct Input {
        aim: Option<f64>,
        height: Option<f64>,
        pace: Option<f64>,
        bend: Option<f64>,
        distance: Option<f64>,
        wind: Option<f64>,
        keeper: Option<f64>,
    }
    let input: Input = request.input()?;
    Ok(Shot {
        aim: within("aim", input.aim.unwrap_or(0.0), -8.0, 8.0)?,
        height: within("height", input.height.unwrap_or(0.8), 0.2, 4.0)?,
        pace: within("pace", input.pace.unwrap_or(28.0), 15.0, 35.0)?,
        bend: within("bend", input.bend.unwrap_or(0.0), -1.0, 1.0)?,
        distance: within("distance", input.distance.unwrap_or(11.0), 5.0, 30.0)?,
        wind: within("wind", input.wind.unwrap_or(0.0), -10.0, 10.0)?,
        keeper: within("keeper", input.keeper.unwrap_or(50.0), 0.0, 100.0)?,
    })
}

/// The middle of the input's zone, as aim and height.
pub fn read_zone(request: &Request) -> Result<(f64, f64)> {
    match request.get::<String>("zone")?.as_str() {
        "low-left" => Ok((-2.2, 0.6)),
        "high-left" => Ok((-2.2, 1.9)),
        "centre" => Ok((0.0, 1.2)),
        "low-right" => Ok((2.2, 0.6)),
        "high-right" => Ok((2.2, 1.9)),
        _ => Err("zone must be one of low-left, high-left, centre, low-right, high-right".into()),
    }
}

/// The seconds of play that each frame of a repeating cycle covers.
pub fn read_frames(request: &Request) -> Result<Vec<f64>> {
    #[derive(Deserialize)]
    struct Input {
        rates: Vec<f64>,
        playback: Option<f64>,
    }
    let Input { rates, playback } = request.input()?;
    let playback = within("playback", playback.unwrap_or(1.0), 0.1, 4.0)?;
    if rates.is_empty() {
        return Err("rates must list at least one frame rate".into());
    }
    let seconds = |rate| Ok(playback / within("a rate", rate, 1.0, 1000.0)?);
    rates.into_iter().map(seconds).collect()
}
