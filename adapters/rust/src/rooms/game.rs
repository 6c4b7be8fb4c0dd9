//! One game, a tick at a time.

use super::board::{Board, Cell, TICKS_PER_SECOND, below};
use super::fnv::fnv1a;

pub const TIME_LIMIT: u32 = 60 * TICKS_PER_SECOND as u32;

#[derive(Clone, Copy)]
pub struct Stroke {
    pub tick: u32,
    pub column: u8,
    pub row: u8,
    pub vertical: bool,
}

/// A growing line: every `stride`th cell from `first` to `last`.
#[derive(Clone, Copy)]
pub struct Line {
    pub first: usize,
    pub last: usize,
    pub stride: usize,
}

impl Line {
    fn cells(self) -> impl Iterator<Item = usize> {
        (self.first..=self.last).step_by(self.stride)
    }

    fn holds(self, cell: usize) -> bool {
        (self.first..=self.last).contains(&cell) && (cell - self.first).is_multiple_of(self.stride)
    }
}

#[derive(Clone)]
pub struct Game {
    pub board: Board,
    pub growing: Vec<Line>,
    pub tick: u32,
    pub lives: usize,
    pub filled: usize,
    pub built: usize,
    /// How many rooms were filled with each colour.
    pub colours: [usize; 3],
    /// What happened in the last tick.
    pub events: Vec<String>,
}

impl Game {
    pub fn new(board: Board) -> Self {
        Self {
            lives: board.dots.len() + 2,
            board,
            growing: Vec::new(),
            tick: 0,
            filled: 0,
            built: 0,
            colours: [0; 3],
            events: Vec::new(),
        }
    }

    pub fn won(&self) -> bool {
        self.lives > 0 && 4 * self.filled >= 3 * self.board.columns * self.board.rows
    }

    pub fn over(&self) -> bool {
        self.lives == 0 || self.tick == TIME_LIMIT || self.won()
    }

    pub fn step(&mut self, stroke: Option<Stroke>) {
        self.events.clear();
        if let Some(stroke) = stroke {
            self.start_line(stroke);
        }
        self.tick += 1;
        self.board.move_dots();
        let built = self.built;
        let mut growing = std::mem::take(&mut self.growing);
        growing.retain_mut(|line| self.advance(line));
        if self.built > built {
            self.fill_rooms();
            growing.retain(|line| self.board.cells[line.first] == Cell::Growing);
        }
        self.growing = growing;
    }

    fn start_line(&mut self, Stroke { column, row, vertical, .. }: Stroke) {
        let cell = usize::from(row) * self.board.width() + usize::from(column);
        if self.board.cells[cell] != Cell::Open {
            self.events.push(format!("ignored {column},{row}"));
            return;
        }
        self.board.cells[cell] = Cell::Growing;
        let stride = if vertical { self.board.width() } else { 1 };
        self.growing.push(Line { first: cell, last: cell, stride });
    }

    /// Returns whether the line is still growing.
    fn advance(&mut self, line: &mut Line) -> bool {
        let stopped = self.tick.is_multiple_of(2) && !self.grow(line);
        let board = &self.board;
        if board.dots.iter().any(|dot| board.covers(dot.x, dot.y, |cell| line.holds(cell))) {
            self.paint(*line, Cell::Open);
            self.lives = self.lives.saturating_sub(1);
            self.events.push(format!("hit lives{}", self.lives));
            return false;
        }
        if stopped {
            self.paint(*line, Cell::Solid);
            let length = line.cells().count();
            self.filled += length;
            self.built += 1;
            self.events.push(format!("wall cells{length}"));
        }
        !stopped
    }

    /// Returns whether either end moved.
    fn grow(&mut self, line: &mut Line) -> bool {
        let mut grew = false;
        for cell in [line.first - line.stride, line.last + line.stride] {
            if self.board.cells[cell] == Cell::Open {
                self.board.cells[cell] = Cell::Growing;
                line.first = line.first.min(cell);
                line.last = line.last.max(cell);
                grew = true;
            }
        }
        grew
    }

    fn paint(&mut self, line: Line, state: Cell) {
        for cell in line.cells() {
            self.board.cells[cell] = state;
        }
    }

    fn fill_rooms(&mut self) {
        for size in self.board.fill_empty_rooms() {
            let colour = below(&mut self.board.random, self.colours.len());
            self.colours[colour] += 1;
            self.filled += size;
            self.events.push(format!("room cells{size} colour{colour}"));
        }
    }

    /// A hash of all that decides the future.
    pub fn fingerprint(&self) -> u64 {
        let dots = self.board.dots.iter().flat_map(|dot| [dot.x, dot.y, dot.vx, dot.vy]);
        let lines = self.growing.iter().flat_map(|line| [line.first, line.last, line.stride]);
        let words = dots.chain(lines.map(|n| n as i32)).chain([self.lives as i32, self.tick as i32]);
        let bytes = words.flat_map(i32::to_be_bytes).chain(self.board.random.state.to_be_bytes());
        fnv1a(bytes.chain(self.board.cells.iter().map(|&cell| cell as u8)))
    }

    /// The last line of a game, after the board's name.
    pub fn summary(&self) -> String {
        let Self { tick, filled, built, lives, colours, .. } = self;
        let result = match (self.won(), self.over()) {
            (true, _) => "won",
            (false, true) => "lost",
            (false, false) => "unfinished",
        };
        let centiseconds = tick * 100 / TICKS_PER_SECOND as u32;
        format!(
            "end {result} t{tick} filled{filled} lines{built} lives{lives} cs{centiseconds} {} \
             colours{colours:?} large{}",
            self.fingerprint(),
            self.board.large
        )
    }
}
