//! Rooms, an example puzzle in integers. `docs/rooms.md` has its rules and ops.

pub mod board;
mod fnv;
pub mod game;
pub mod link;

use parity_runner::{Printer, Request, Result};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::random::SplitMix64;
use board::{Board, TICKS_PER_SECOND};
use game::{Game, TIME_LIMIT};

const FASTEST_RATE: u32 = TICKS_PER_SECOND as u32;

/// Numbers are doubles because JavaScript can't tell `60.0` from `60`, and the ports must agree.
#[derive(Deserialize)]
struct Run {
    board: String,
    link: String,
    until: Option<f64>,
    hz: Option<f64>,
}

pub fn answer(request: &Request, out: &mut Printer) -> Result<()> {
    match request.op() {
        "board" => {
            let name: String = request.get("board")?;
            let board = deal(&name)?;
            let (large, random) = (board.large, board.random.state);
            writeln!(out, "{name} large{large} dots {} random{random}", dots(&board))?;
        }
        "game" => play(request, out, true)?,
        "replay" => play(request, out, false)?,
        "splitmix64" => {
            let mut random = SplitMix64::new(request.integer("seed")?);
            for _ in 0..5 {
                writeln!(out, "{}", random.next_u64())?;
            }
        }
        "fnv1a" => writeln!(out, "{:016x}", fnv::fnv1a(request.get::<String>("text")?.bytes()))?,
        op => return Err(format!("unknown op {op:?}").into()),
    }
    Ok(())
}

fn play(request: &Request, out: &mut Printer, with_events: bool) -> Result<()> {
    let run: Run = request.input()?;
    let name = &run.board;
    let until = whole("until", run.until, 0, TIME_LIMIT)?;
    let hz = whole("hz", run.hz, 1, FASTEST_RATE)?;
    let mut game = Game::new(deal(name)?);
    let mut strokes = match link::read(&run.link, &game.board) {
        Ok(strokes) => strokes.into_iter().peekable(),
        Err(reason) => return Ok(writeln!(out, "{name} refused: {reason}")?),
    };
    out.step(&State(&game))?;
    let running = |game: &Game| !game.over() && game.tick < until;
    let (mut frames, mut owed) = (0, 0);
    while running(&game) {
        frames += 1;
        owed += FASTEST_RATE;
        while owed >= hz && running(&game) {
            owed -= hz;
            game.step(strokes.next_if(|stroke| stroke.tick == game.tick));
            if with_events {
                for event in &game.events {
                    writeln!(out, "{name} t{} {event}", game.tick)?;
                }
            }
            out.step(&State(&game))?;
        }
    }
    if game.over() && strokes.peek().is_some() {
        return Ok(writeln!(out, "{name} refused: after the end")?);
    }
    if run.hz.is_some() {
        writeln!(out, "{name} frames{frames}")?;
    }
    Ok(writeln!(out, "{name} {}", game.summary())?)
}

fn deal(name: &str) -> Result<Board> {
    Ok(Board::deal(name).ok_or("board must be a date (YYYY-MM-DD) or study1 to study9")?)
}

/// An optional input that defaults to its highest value.
fn whole(key: &str, value: Option<f64>, lowest: u32, highest: u32) -> Result<u32> {
    let value = value.unwrap_or(highest.into());
    if value.fract() != 0.0 || value < lowest.into() || value > highest.into() {
        return Err(format!("{key} must be a whole number from {lowest} to {highest}").into());
    }
    Ok(value as u32)
}

fn dots(board: &Board) -> String {
    let dots = board.dots.iter().map(|dot| format!("({},{},{},{})", dot.x, dot.y, dot.vx, dot.vy));
    dots.collect()
}

/// What a trace shows. It is worked out only if a trace is wanted.
struct State<'a>(&'a Game);

impl Serialize for State<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(game) = self;
        let lines: Vec<_> = game.growing.iter().map(|line| format!("{}..{}", line.first, line.last)).collect();
        let mut state = serializer.serialize_map(None)?;
        state.serialize_entry("step", &game.tick)?;
        state.serialize_entry("growing", &format!("[{}]", lines.join(",")))?;
        state.serialize_entry("lives", &game.lives)?;
        state.serialize_entry("filled", &game.filled)?;
        state.serialize_entry("random", &game.board.random.state)?;
        for (n, dot) in game.board.dots.iter().enumerate() {
            for (name, value) in [("x", dot.x), ("y", dot.y), ("vx", dot.vx), ("vy", dot.vy)] {
                state.serialize_entry(&format!("{name}{n}"), &value)?;
            }
        }
        state.end()
    }
}
