//! The board of Connect-N.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use rules::any::Seat;
use rules::connect::{Cell, Rules};

use crate::text::DIM;

pub(super) fn mark_of(seat: Seat) -> (Style, &'static str) {
    let marks = [
        (AnsiColor::Yellow, "X"),
        (AnsiColor::Red, "O"),
        (AnsiColor::Cyan, "#"),
        (AnsiColor::Green, "V"),
    ];
    let (colour, mark) = marks[seat.index()];
    (colour.on_default().bold(), mark)
}

/// Draws the board. The stones of a winning line, except the last move, are in [square] brackets.
pub(super) fn draw(
    rules: Rules,
    at: impl Fn(Cell) -> Option<Seat>,
    winning: &[Cell],
    last: Option<Cell>,
) -> String {
    let numbers: String = (0..rules.cols()).map(|col| format!("{col:>2} ")).collect();
    let mut text = format!("   {DIM}{}{DIM:#}\n", numbers.trim_end());
    for row in 0..rules.rows() {
        let mut line = format!("{DIM}{row:>2}{DIM:#} ");
        for cell in (0..rules.cols()).map(|col| Cell { row, col }) {
            let wins = winning.contains(&cell);
            let [open, close] = match (Some(cell) == last, wins) {
                (true, _) => ['(', ')'],
                (_, true) => ['[', ']'],
                _ => [' ', ' '],
            };
            let (style, symbol) = match at(cell) {
                Some(seat) if wins => (mark_of(seat).0.invert(), mark_of(seat).1),
                Some(seat) => mark_of(seat),
                None => (DIM, "."),
            };
            let _ = write!(line, "{open}{style}{symbol}{style:#}{close}");
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
