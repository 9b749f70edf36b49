//! The bots that do not search.

use rand::Rng;
use rand::seq::IndexedRandom;
use rules::connect::{Board, Cell};

pub(crate) fn random(board: &Board, rng: &mut impl Rng) -> Cell {
    *board.legal().choose(rng).expect("a turn has a legal move")
}

pub(crate) fn tactical(board: &Board, rng: &mut impl Rng) -> Cell {
    let legal = board.legal();
    let completing = |seat| legal.iter().copied().find(|&cell| board.completes_line(cell, seat));
    completing(board.mover())
        .or_else(|| completing(board.mover().other()))
        .unwrap_or_else(|| random(board, rng))
}
