//! The opening book of Connect Four: proven moves for the positions that take long to solve.

#[cfg(feature = "tools")]
pub(crate) mod maker;

use std::collections::HashMap;
use std::sync::LazyLock;

use rules::connect::{Board, Cell, Rules};

use crate::solver::Outcome;

const ROWS: u8 = 6;
const COLS: u8 = 7;
/// As the book spells them, in the order of [`Outcome`].
const OUTCOMES: [(&str, Outcome); 3] =
    [("loss", Outcome::Loss), ("draw", Outcome::Draw), ("win", Outcome::Win)];

/// Each column's stones from the bottom up, as the bits after a leading 1.
type Columns = [u8; COLS as usize];

/// For each position and its mirror image, a column to play and the mover's outcome.
static BOOK: LazyLock<HashMap<Columns, (u8, Outcome)>> = LazyLock::new(|| {
    let lines = include_str!("connect4.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.map(|line| entry(line).expect("the book's maker wrote it"));
    let both = |(columns, col, outcome)| {
        [(mirrored(columns), (COLS - 1 - col, outcome)), (columns, (col, outcome))]
    };
    entries.flat_map(both).collect()
});

fn rules() -> Rules {
    Rules::new(ROWS.into(), COLS.into(), 4, true).expect("that board is allowed")
}

/// A move that keeps the mover's outcome, and that outcome, if the book has the position.
pub(crate) fn look_up(board: &Board) -> Option<(Cell, Outcome)> {
    let &(col, outcome) = (board.rules() == rules()).then(|| BOOK.get(&columns(board)))??;
    Some((board.legal().into_iter().find(|cell| cell.col == col)?, outcome))
}

/// A line has the columns that were played, with the book's own move last, and then the outcome.
fn entry(line: &str) -> Option<(Columns, u8, Outcome)> {
    let (moves, word) = line.split_once(' ')?;
    let (col, before) = moves.as_bytes().split_last()?;
    let mut columns = [1; _];
    for (ply, digit) in (0..).zip(before) {
        let column = columns.get_mut(usize::from(digit - b'1'))?;
        *column = *column << 1 | ply & 1;
    }
    Some((columns, col - b'1', OUTCOMES.into_iter().find(|&(name, _)| name == word)?.1))
}

fn columns(board: &Board) -> Columns {
    std::array::from_fn(|col| {
        let stones = (0..ROWS).rev().map_while(|row| board.at(Cell { row, col: col as u8 }));
        stones.fold(1, |column, seat| column << 1 | seat as u8)
    })
}

fn mirrored(mut columns: Columns) -> Columns {
    columns.reverse();
    columns
}
