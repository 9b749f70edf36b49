//! The shape of a Connect-N game.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cell;

const MAX_SIDE: u64 = 64;

/// Across, down, and the two diagonals, as steps of row and column.
pub(crate) const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A board's size, the length of a winning line, and whether stones fall. Always playable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Unchecked")]
#[schemars(inline)]
pub struct Rules {
    rows: u8,
    cols: u8,
    connect: u8,
    gravity: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exact: bool,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct Unchecked {
    #[schemars(range(min = 1, max = MAX_SIDE))]
    rows: u64,
    #[schemars(range(min = 1, max = MAX_SIDE))]
    cols: u64,
    #[schemars(range(min = 1, max = MAX_SIDE))]
    connect: u64,
    gravity: bool,
    /// Whether a longer line does not win.
    #[serde(default)]
    exact: bool,
}

impl TryFrom<Unchecked> for Rules {
    type Error = RulesError;

    fn try_from(raw: Unchecked) -> Result<Rules, RulesError> {
        Rules::new(raw.rows, raw.cols, raw.connect, raw.gravity)
            .map(|rules| rules.with_exact(raw.exact))
    }
}

/// Why a board is impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    /// The number of rows is out of range.
    #[error("a board has 1 to {MAX_SIDE} rows, not {0}")]
    Rows(u64),
    /// The number of columns is out of range.
    #[error("a board has 1 to {MAX_SIDE} columns, not {0}")]
    Cols(u64),
    /// No line of this length fits.
    #[error("a line of {connect} is impossible on a board whose longer side is {side}")]
    Connect {
        /// The length asked for.
        connect: u64,
        /// The longest that fits.
        side: u64,
    },
}

impl Rules {
    /// Checks that the sides are 1 to 64 and that a line of `connect` fits.
    pub fn new(rows: u64, cols: u64, connect: u64, gravity: bool) -> Result<Rules, RulesError> {
        let side = rows.max(cols);
        if !(1..=MAX_SIDE).contains(&rows) {
            Err(RulesError::Rows(rows))
        } else if !(1..=MAX_SIDE).contains(&cols) {
            Err(RulesError::Cols(cols))
        } else if !(1..=side).contains(&connect) {
            Err(RulesError::Connect { connect, side })
        } else {
            let [rows, cols, connect] = [rows, cols, connect].map(|number| number as u8);
            Ok(Rules { rows, cols, connect, gravity, exact: false })
        }
    }

    /// These rules, in which a line that is too long does not win if `exact` is true.
    #[must_use]
    pub fn with_exact(self, exact: bool) -> Rules {
        Rules { exact, ..self }
    }

    /// Whether only a line of exactly the winning length wins.
    pub fn is_exact(self) -> bool {
        self.exact
    }

    /// Whether an unbroken run of this many stones wins.
    pub fn is_winning_run(self, stones: usize) -> bool {
        let wanted = usize::from(self.connect);
        stones == wanted || (stones > wanted && !self.exact)
    }

    /// The number of rows.
    pub fn rows(self) -> u8 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> u8 {
        self.cols
    }

    /// The length of a winning line.
    pub fn connect(self) -> u8 {
        self.connect
    }

    /// Whether stones fall toward the last row.
    pub fn gravity(self) -> bool {
        self.gravity
    }

    /// The number of cells.
    pub fn cells(self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    /// A cell's place in reading order.
    pub fn index(self, cell: Cell) -> usize {
        usize::from(cell.row) * usize::from(self.cols) + usize::from(cell.col)
    }

    /// Every cell, in reading order.
    pub fn all_cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Cell { row, col }))
    }

    /// Every line of the winning length that passes through `cell`.
    pub fn lines_through(self, cell: Cell) -> impl Iterator<Item = Line> {
        let length = i32::from(self.connect);
        DIRECTIONS.into_iter().flat_map(move |step| {
            (0..length).filter_map(move |back| {
                let start = self.step(cell, step, -back)?;
                self.step(start, step, length - 1)?;
                Some(Line { start, step, length })
            })
        })
    }

    /// The cells just past the ends of `line`, where a stone of its owner would make it too long.
    /// There are none unless the rules are exact.
    pub(crate) fn flanks(self, line: Line) -> impl Iterator<Item = Cell> {
        let counts = self.exact.then_some([-1, line.length]).into_iter().flatten();
        counts.filter_map(move |count| self.step(line.start, line.step, count))
    }

    /// The cell `count` steps from `cell`, if it is on the board.
    pub(crate) fn step(self, cell: Cell, (down, right): (i32, i32), count: i32) -> Option<Cell> {
        let row = u8::try_from(i32::from(cell.row) + down * count).ok()?;
        let col = u8::try_from(i32::from(cell.col) + right * count).ok()?;
        (row < self.rows && col < self.cols).then_some(Cell { row, col })
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gravity = if self.gravity { " with gravity" } else { "" };
        let exactly = if self.exact { "exactly " } else { "" };
        write!(f, "connect {exactly}{} on {}x{}{gravity}", self.connect, self.rows, self.cols)
    }
}

/// Cells in a row, column or diagonal that win when one seat holds them all. Under exact rules,
/// that seat must not also hold a cell just past either end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    start: Cell,
    step: (i32, i32),
    length: i32,
}

impl Line {
    /// The line's cells, from its start.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.length).map(move |count| Cell {
            row: (i32::from(self.start.row) + self.step.0 * count) as u8,
            col: (i32::from(self.start.col) + self.step.1 * count) as u8,
        })
    }
}
