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

/// The longest run of its own through the new stone. It never looks at the opponent.
pub(crate) fn greedy(board: &Board, rng: &mut impl Rng) -> Cell {
    best_of(&board.legal(), rng, |&cell| board.longest_run(cell, board.mover()))
}

/// One of the moves with the highest value, at random.
pub(crate) fn best_of<T: Copy, V: Ord>(
    moves: &[T],
    rng: &mut impl Rng,
    value: impl FnMut(&T) -> V,
) -> T {
    let values: Vec<_> = moves.iter().map(value).collect();
    let best = values.iter().max();
    let tied: Vec<_> =
        moves.iter().zip(&values).filter(|(_, value)| Some(*value) == best).collect();
    *tied.choose(rng).expect("there is a move").0
}
