//! Stones on a board.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::Rules;
use super::rules::DIRECTIONS;
use crate::{Ending, IllegalMove, Reason, Seat};

/// A place on the board. Both count from 0, and row 0 is the top row as printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct Cell {
    /// From the top.
    pub row: u8,
    /// From the left.
    pub col: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, col {}", self.row, self.col)
    }
}

/// A Connect-N position.
#[derive(Clone, Debug)]
pub struct Board {
    rules: Rules,
    cells: Vec<Option<Seat>>,
    empty: usize,
    mover: Seat,
    /// The stone that completed a line.
    winning_stone: Option<Cell>,
}

impl Board {
    /// An empty board.
    pub fn new(rules: Rules) -> Board {
        let empty = rules.cells();
        Board { rules, cells: vec![None; empty], empty, mover: Seat::First, winning_stone: None }
    }

    /// The board of a turn message, which has a move to make.
    pub(crate) fn from_rows(rules: Rules, rows: &[Vec<u8>], mover: Seat) -> Result<Board, String> {
        let (height, width) = (usize::from(rules.rows()), usize::from(rules.cols()));
        if rows.len() != height || rows.iter().any(|row| row.len() != width) {
            return Err(format!("the board is not {height}x{width}"));
        }
        let stone = |&number: &u8| (number != 0).then(|| Seat::try_from(number)).transpose();
        let cells: Vec<_> = rows.iter().flatten().map(stone).collect::<Result<_, _>>()?;
        let empty = cells.iter().filter(|cell| cell.is_none()).count();
        let board = Board { rules, cells, empty, mover, winning_stone: None };
        if board.legal().is_empty() { Err("the board is full".into()) } else { Ok(board) }
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Seat {
        self.mover
    }

    /// The stone on a cell of this board.
    pub fn at(&self, cell: Cell) -> Option<Seat> {
        self.cells[self.rules.index(cell)]
    }

    /// The cells that can be played: in reading order, or by column under gravity.
    pub fn legal(&self) -> Vec<Cell> {
        if self.winning_stone.is_some() {
            Vec::new()
        } else if self.rules.gravity() {
            (0..self.rules.cols()).filter_map(|col| self.landing(col)).collect()
        } else {
            self.rules.all_cells().filter(|&cell| self.at(cell).is_none()).collect()
        }
    }

    /// Whether a stone of `seat` on `cell` would be part of a winning line.
    pub fn completes_line(&self, cell: Cell, seat: Seat) -> bool {
        DIRECTIONS.into_iter().any(|step| self.wins_along(cell, seat, step))
    }

    /// The longest unbroken run that a stone of `seat` on `cell` would be part of.
    pub fn longest_run(&self, cell: Cell, seat: Seat) -> usize {
        self.runs(cell, seat).into_iter().fold(1, usize::max)
    }

    /// The length of the unbroken run that a stone of `seat` on `cell` would be part of: across,
    /// down, and on each diagonal.
    pub fn runs(&self, cell: Cell, seat: Seat) -> [usize; 4] {
        DIRECTIONS.map(|step| self.neighbours(cell, seat, step).count() + 1)
    }

    /// The board after the mover plays `cell`, which must be legal.
    #[must_use]
    pub fn after(&self, cell: Cell) -> Board {
        let mut next = self.clone();
        next.place(cell);
        next
    }

    /// The stones of every line that the winning move completed; none if nobody has won.
    pub fn winning_cells(&self) -> Vec<Cell> {
        let Some(stone) = self.winning_stone else { return Vec::new() };
        let seat = self.mover.other();
        let lines = DIRECTIONS.into_iter().filter(|&step| self.wins_along(stone, seat, step));
        lines.flat_map(|step| self.neighbours(stone, seat, step)).chain([stone]).collect()
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        if self.winning_stone.is_some() {
            Some(Ending { winner: Some(self.mover.other()), reason: Reason::Line })
        } else {
            (self.empty == 0).then_some(Ending { winner: None, reason: Reason::FullBoard })
        }
    }

    /// The legal cell that these numbers name. Only under gravity may the row be left out.
    pub(crate) fn locate(&self, row: Option<i64>, col: i64) -> Result<Cell, IllegalMove> {
        let within = |number: i64, count: u8, what: &str| {
            u8::try_from(number).ok().filter(|&n| n < count).ok_or_else(|| {
                IllegalMove(format!("that is off the board, whose {what} are 0 to {}", count - 1))
            })
        };
        let row = row.map(|row| within(row, self.rules.rows(), "rows")).transpose()?;
        let col = within(col, self.rules.cols(), "columns")?;
        if let Some(row) = row.filter(|_| !self.rules.gravity()) {
            let cell = Cell { row, col };
            let taken = self.at(cell).is_some();
            return if taken { Err(IllegalMove(format!("{cell} is taken"))) } else { Ok(cell) };
        }
        let cell = self.landing(col).ok_or_else(|| IllegalMove(format!("column {col} is full")))?;
        match row {
            Some(row) if row != cell.row => Err(IllegalMove(format!(
                "a stone in column {col} lands on row {}, not row {row} (row 0 is the top)",
                cell.row
            ))),
            _ => Ok(cell),
        }
    }

    /// Puts the mover's stone on a legal cell.
    pub(crate) fn place(&mut self, cell: Cell) {
        self.winning_stone = self.completes_line(cell, self.mover).then_some(cell);
        self.cells[self.rules.index(cell)] = Some(self.mover);
        self.empty -= 1;
        self.mover = self.mover.other();
    }

    /// Takes back the last stone placed.
    pub(crate) fn lift(&mut self, cell: Cell) {
        self.winning_stone = None;
        self.cells[self.rules.index(cell)] = None;
        self.empty += 1;
        self.mover = self.mover.other();
    }

    fn landing(&self, col: u8) -> Option<Cell> {
        let mut upward = (0..self.rules.rows()).rev().map(|row| Cell { row, col });
        upward.find(|&cell| self.at(cell).is_none())
    }

    fn wins_along(&self, cell: Cell, seat: Seat, step: (i32, i32)) -> bool {
        self.rules.is_winning_run(self.neighbours(cell, seat, step).count() + 1)
    }

    /// The unbroken stones of `seat` on both sides of `cell` along one direction.
    fn neighbours(&self, cell: Cell, seat: Seat, step: (i32, i32)) -> impl Iterator<Item = Cell> {
        let side = move |sign: i32| {
            (1..)
                .map_while(move |count| self.rules.step(cell, step, sign * count))
                .take_while(move |&next| self.at(next) == Some(seat))
        };
        side(1).chain(side(-1))
    }
}
