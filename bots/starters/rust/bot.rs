//! Your bot. Change `choose_move`, and leave protocol.rs as it is.

#[macro_use]
mod protocol;

use std::time::Duration;

use protocol::{Board, Move};

/// Returns the `(row, col)` to play.
///
/// ```text
/// board.cells[row][col]    0 if empty, else board.me or board.opponent; row 0 is the top
/// board.rows, board.cols   the size of the board
/// board.connect            how many in a row win
/// board.exact              whether a longer line does not win
/// board.players            2, 3 or 4; the opponent is then the next in order
/// board.gravity            whether stones fall to the last row
/// board.legal              every (row, col) that you may play
/// board.random(n)          a number below n, the same when a game is repeated
/// time_left()              the time left for this move; stop with a fifth to spare
/// board.total_time_left()  all the time left, with any clock or bank
/// ```
fn choose_move(board: &mut Board, time_left: &dyn Fn() -> Duration) -> Move {
    println!("{} moves to choose from, {:.2?} left", board.legal.len(), time_left());
    let index = board.random(board.legal.len());
    board.legal[index]
}

fn main() -> std::io::Result<()> {
    protocol::run(choose_move)
}
