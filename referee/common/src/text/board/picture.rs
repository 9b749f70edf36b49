//! The picture that a rules program has drawn.

use std::fmt::Write;

use anstyle::Style;
use rules::any::{Game, Move, Picture, Square};
use rules::text::{printable, printable_lines};

use super::connect::mark_of;
use crate::text::DIM;

/// Draws the grid as a board of Connect-N is drawn, with columns as wide as the widest cell. Its
/// rows and columns are numbered only if the moves name them.
pub(super) fn draw(Picture { grid, text }: &Picture, game: &Game) -> String {
    let last = game.moves().last().and_then(Move::place);
    let is_numbered = game.moves().iter().chain(&game.legal()).any(|any| any.place().is_some());
    let symbol = |square: &Square| match square {
        Square::Empty => (DIM, ".".into()),
        &Square::Stone(seat) => (mark_of(seat.into()).0, mark_of(seat.into()).1.into()),
        Square::Text(text) => (Style::new(), printable(text)),
    };
    let width =
        grid.iter().flatten().map(|square| symbol(square).1.chars().count()).fold(1, usize::max);
    let cols = grid.iter().map(Vec::len).max().unwrap_or(0);
    let numbers: String = (0..cols).map(|col| format!("{col:>0$} ", width + 1)).collect();
    let mut lines = Vec::from_iter(
        (cols > 0 && is_numbered).then(|| format!("   {DIM}{}{DIM:#}", numbers.trim_end())),
    );
    for (row, squares) in grid.iter().enumerate() {
        let mut line = if is_numbered { format!("{DIM}{row:>2}{DIM:#} ") } else { String::new() };
        for (col, (style, symbol)) in squares.iter().map(symbol).enumerate() {
            let [open, close] = if last == Some((row, col)) { ['(', ')'] } else { [' ', ' '] };
            let _ = write!(line, "{open}{style}{symbol:>width$}{style:#}{close}");
        }
        lines.push(line.trim_end().into());
    }
    lines.extend((!text.is_empty()).then(|| printable_lines(text)));
    lines.into_iter().map(|line| line + "\n").collect()
}
