//! The exact value of a position, and the moves that keep it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bots::solver::{Bounds, Control, Outcome, Solver};
use common::{Error, Result};
use rules::any::Move;
use rules::connect::{Board, Rules};

pub const DIGITS_REMEDY: &str = "write the columns from 1 with nothing between them, as in 4453";

pub struct Solution {
    pub bounds: Bounds,
    pub is_weak: bool,
    /// The moves that were proved to keep the value.
    pub best: Vec<Move>,
    /// The value of each move, if that was asked for.
    pub moves: Option<Vec<(Move, Bounds)>>,
    pub positions: u64,
    pub time: Duration,
    pub timed_out: bool,
}

/// A weak solution has only the outcome. With `all_moves`, every legal move gets a value too.
pub fn solve(
    solver: &Solver,
    board: &Board,
    is_weak: bool,
    all_moves: bool,
    control: &Arc<Control>,
) -> Solution {
    let started = Instant::now();
    let bounds = solver.solve(board, is_weak, control);
    let keeps = |cell| match (is_weak, bounds.outcome()?) {
        (false, _) => solver.keeps(board, cell, bounds.exact()?.score, control),
        (true, Outcome::Loss) => Some(true),
        (true, _) => solver.keeps(board, cell, bounds.at_least.score.signum(), control),
    };
    let best_cells = board.legal().into_iter().filter(|&cell| keeps(cell) == Some(true));
    let best: Vec<_> = best_cells.map(Move::from).collect();
    let value = |cell| match best.contains(&Move::from(cell)) {
        true => (Move::from(cell), bounds),
        false => (Move::from(cell), solver.solve_move(board, cell, is_weak, control)),
    };
    let moves = all_moves.then(|| board.legal().into_iter().map(value).collect());
    let (positions, time) = (control.positions(), started.elapsed());
    Solution { bounds, is_weak, best, moves, positions, time, timed_out: control.is_stopped() }
}

/// The position after `digits`, each of which is a column counted from 1.
pub fn read_digits(rules: Rules, digits: &str) -> Result<Board> {
    let mut board = Board::new(rules);
    for (number, digit) in (1..).zip(digits.chars()) {
        let mut legal = board.legal().into_iter();
        let cell = legal.find(|cell| Some(u32::from(cell.col) + 1) == digit.to_digit(10));
        board = board.after(cell.ok_or_else(|| {
            Error::input(format!("move {number}, `{digit}`, is not a column with room in it"))
                .remedy(DIGITS_REMEDY)
        })?);
        if board.legal().is_empty() {
            return Err(Error::input(format!("the game is over after move {number}"))
                .remedy("give an unfinished position"));
        }
    }
    Ok(board)
}
