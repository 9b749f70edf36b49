//! The bots that do not search.

use rand::Rng;
use rand::seq::IndexedRandom;
use rules::chess::{self, Step};
use rules::connect::{Board, Cell};
use rules::{Move, Position};

use crate::material;
use crate::tracker::is_overline;

pub(crate) fn random<T: Copy>(legal: &[T], rng: &mut impl Rng) -> T {
    *legal.choose(rng).expect("a turn has a legal move")
}

pub(crate) fn tactical(position: &Position, rng: &mut impl Rng) -> Move {
    match position {
        Position::Connect(board) => Move::Stone(win_or_block(board, rng)),
        Position::Chess(board) => Move::Piece(take_or_save_king(board, rng)),
    }
}

fn win_or_block(board: &Board, rng: &mut impl Rng) -> Cell {
    let legal = board.legal();
    let completing = |seat| legal.iter().copied().find(|&cell| board.completes_line(cell, seat));
    completing(board.mover())
        .or_else(|| completing(board.mover().other()))
        .unwrap_or_else(|| random(&legal, rng))
}

fn take_or_save_king(board: &chess::Board, rng: &mut impl Rng) -> Step {
    best_of(&board.legal(), rng, |&step| {
        (board.king(!board.mover()) == Some(step.to), !board.after(step).is_exposed(board.mover()))
    })
}

/// Its longest run that is not too long, or its largest capture. It never looks at the reply.
pub(crate) fn greedy(position: &Position, rng: &mut impl Rng) -> Move {
    match position {
        Position::Connect(board) => Move::Stone(best_of(&board.legal(), rng, |&cell| {
            let runs = board.runs(cell, board.mover()).into_iter();
            runs.filter(|&run| !is_overline(board.rules(), run)).max()
        })),
        Position::Chess(board) => {
            Move::Piece(best_of(&board.legal(), rng, |&step| material::taken(board, step)))
        }
    }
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
