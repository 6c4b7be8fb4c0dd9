//! Finds a winning link for each day's Rooms board, and prints the table of the `solutions` suite:
//!
//!     cargo run --release -p example-engines --example solve > suites/solutions.csv

use example_engines::random::SplitMix64;
use example_engines::rooms::board::{Board, below};
use example_engines::rooms::game::{Game, Stroke};
use example_engines::rooms::link;

const DAYS: usize = 563;
/// How many strokes are tried before each move.
const CANDIDATES: usize = 12;

fn main() {
    let dates = (2028..).flat_map(|year| {
        (1..=12).flat_map(move |month| (1..=31).map(move |day| format!("{year}-{month:02}-{day:02}")))
    });
    println!("board,link,end");
    for (board, date) in dates.filter_map(|date| Board::deal(&date).zip(Some(date))).take(DAYS) {
        let (game, strokes) = (0..100)
            .find_map(|seed| attempt(board.clone(), SplitMix64::new(seed)))
            .unwrap_or_else(|| panic!("found no way to win {date}"));
        println!("{date},{},\"{}\"", link::write(&strokes), game.summary());
    }
}

/// Plays greedily: pauses, then makes the harmless stroke that fills most.
fn attempt(board: Board, mut random: SplitMix64) -> Option<(Game, Vec<Stroke>)> {
    let mut game = Game::new(board);
    let mut strokes = Vec::new();
    loop {
        for _ in 0..20 + below(&mut random, 60) {
            if game.over() {
                return game.won().then_some((game, strokes));
            }
            game.step(None);
        }
        let best = (0..CANDIDATES)
            .map(|_| try_stroke(game.clone(), &mut random))
            .filter(|(after, _)| after.lives == game.lives && after.filled > game.filled)
            .max_by_key(|(after, _)| after.filled);
        if let Some((after, stroke)) = best {
            game = after;
            strokes.push(stroke);
        }
    }
}

/// Makes a random stroke, and plays on until its line is built or broken.
fn try_stroke(mut game: Game, random: &mut SplitMix64) -> (Game, Stroke) {
    let stroke = Stroke {
        tick: game.tick,
        column: 1 + below(random, game.board.columns) as u8,
        row: 1 + below(random, game.board.rows) as u8,
        vertical: below(random, 2) == 1,
    };
    let mut pending = Some(stroke);
    while !game.over() && (pending.is_some() || !game.growing.is_empty()) {
        game.step(pending.take());
    }
    (game, stroke)
}
