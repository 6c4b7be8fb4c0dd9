//! The grid and its dots, dealt from the board's name.

use super::fnv::fnv1a;
use crate::random::SplitMix64;

pub const TICKS_PER_SECOND: i32 = 120;
const CELL: i32 = 1024;
/// From a dot's centre to its side. Under half a cell, so its corners find every cell it covers.
const REACH: i32 = 400;
const SLOWEST: i32 = 6 * CELL;
const SPEED_RANGE: i32 = 8 * CELL;

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Open,
    Growing,
    Solid,
}

/// A position in units, and a velocity in units a second.
#[derive(Clone, Copy)]
pub struct Dot {
    pub x: i32,
    pub y: i32,
    pub vx: i32,
    pub vy: i32,
}

#[derive(Clone)]
pub struct Board {
    pub large: bool,
    pub columns: usize,
    pub rows: usize,
    /// Row by row, with a solid rim, so that no step leaves the grid.
    pub cells: Vec<Cell>,
    pub dots: Vec<Dot>,
    pub random: SplitMix64,
}

impl Board {
    /// The board of a date or a study; `None` for any other name.
    pub fn deal(name: &str) -> Option<Self> {
        if !is_board_name(name) {
            return None;
        }
        let mut random = SplitMix64::new(fnv1a(name.bytes()));
        let large = below(&mut random, 2) == 0;
        let (columns, rows) = if large { (48, 36) } else { (32, 24) };
        let dots = (0..2 + below(&mut random, 4))
            .map(|_| Dot {
                x: place(&mut random, columns),
                y: place(&mut random, rows),
                vx: velocity(&mut random),
                vy: velocity(&mut random),
            })
            .collect();
        let mut cells = vec![Cell::Solid; (columns + 2) * (rows + 2)];
        for row in cells.chunks_mut(columns + 2).skip(1).take(rows) {
            row[1..=columns].fill(Cell::Open);
        }
        Some(Self { large, columns, rows, cells, dots, random })
    }

    /// The distance in `cells` from one row to the next.
    pub fn width(&self) -> usize {
        self.columns + 2
    }

    pub fn cell_at(&self, x: i32, y: i32) -> usize {
        (y / CELL) as usize * self.width() + (x / CELL) as usize
    }

    /// Whether a dot centred here covers a cell that passes the test.
    pub fn covers(&self, x: i32, y: i32, test: impl Fn(usize) -> bool) -> bool {
        test(self.cell_at(x - REACH, y - REACH))
            || test(self.cell_at(x + REACH, y - REACH))
            || test(self.cell_at(x - REACH, y + REACH))
            || test(self.cell_at(x + REACH, y + REACH))
    }

    pub fn move_dots(&mut self) {
        for index in 0..self.dots.len() {
            let mut dot = self.dots[index];
            let solid = |cell: usize| self.cells[cell] == Cell::Solid;
            let x = dot.x + dot.vx / TICKS_PER_SECOND;
            if self.covers(x, dot.y, solid) {
                dot.vx = -dot.vx;
            } else {
                dot.x = x;
            }
            let y = dot.y + dot.vy / TICKS_PER_SECOND;
            if self.covers(dot.x, y, solid) {
                dot.vy = -dot.vy;
            } else {
                dot.y = y;
            }
            self.dots[index] = dot;
        }
    }

    /// Fills each room that has no dot, in reading order, and returns their sizes.
    pub fn fill_empty_rooms(&mut self) -> Vec<usize> {
        let mut seen: Vec<bool> = self.cells.iter().map(|&cell| cell == Cell::Solid).collect();
        for dot in &self.dots {
            self.flood(self.cell_at(dot.x, dot.y), &mut seen);
        }
        let mut sizes = Vec::new();
        for start in 0..seen.len() {
            if !seen[start] {
                let room = self.flood(start, &mut seen);
                for &cell in &room {
                    self.cells[cell] = Cell::Solid;
                }
                sizes.push(room.len());
            }
        }
        sizes
    }

    /// Marks `start` and the unseen cells that can be reached from it, and returns them.
    fn flood(&self, start: usize, seen: &mut [bool]) -> Vec<usize> {
        seen[start] = true;
        let mut room = vec![start];
        let mut next = 0;
        while let Some(&cell) = room.get(next) {
            for neighbour in [cell - 1, cell + 1, cell - self.width(), cell + self.width()] {
                if !seen[neighbour] {
                    seen[neighbour] = true;
                    room.push(neighbour);
                }
            }
            next += 1;
        }
        room
    }
}

/// One draw, reduced to `0..bound`.
pub fn below(random: &mut SplitMix64, bound: usize) -> usize {
    (random.next_u64() % bound as u64) as usize
}

fn place(random: &mut SplitMix64, cells: usize) -> i32 {
    (1 + below(random, cells) as i32) * CELL + CELL / 2
}

fn velocity(random: &mut SplitMix64) -> i32 {
    let offset = below(random, 2 * SPEED_RANGE as usize) as i32 - SPEED_RANGE;
    if offset < 0 { offset - SLOWEST } else { offset + SLOWEST }
}

fn is_board_name(name: &str) -> bool {
    match name.as_bytes() {
        [b's', b't', b'u', b'd', b'y', b'1'..=b'9'] => true,
        [year @ .., b'-', m0, m1, b'-', d0, d1] if year.len() == 4 => {
            match (number(year), number(&[*m0, *m1]), number(&[*d0, *d1])) {
                (Some(year), Some(month), Some(day)) => (1..=days_in(year, month)).contains(&day),
                _ => false,
            }
        }
        _ => false,
    }
}

fn number(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |sum, &digit| Some(sum * 10 + char::from(digit).to_digit(10)?))
}

fn days_in(year: u32, month: u32) -> u32 {
    let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u32::from(leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    }
}
