//! Where a game was won and lost.

mod chess;
mod connect;

use std::time::Duration;

use rules::{Game, Move, Position, Seat};
use serde::Serialize;

use crate::reference::DECISIVE;
use crate::solver::{NoMemory, Outcome};

/// With less time, only the mistakes that need no search are looked for.
const LEAST_SEARCH: Duration = Duration::from_millis(10);

/// A kind of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    /// The mover could have won at once.
    MissedWin,
    /// The opponent could win at once, and was not stopped.
    MissedBlock,
    /// The move made the outcome worse.
    ChangedOutcome,
    /// The king was left to be captured, and could have been saved.
    LeftKing,
    /// The move gave up two pawns' worth or more.
    LostMaterial,
}

/// A mistake in a game.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The move's number, from 1.
    pub number: usize,
    /// What kind it is.
    pub slip: Slip,
    /// What the mover had before it; `None` if that is not known.
    pub before: Option<Outcome>,
    /// What the mover had after it.
    pub after: Option<Outcome>,
    /// A better move.
    pub better: Move,
    /// If not, it is only the opinion of `reference`.
    pub is_proven: bool,
}

/// The mistakes in a game, in order.
pub struct Analysis {
    /// Each move has one at most.
    pub marks: Vec<Mark>,
    /// The outcome of every position after this many moves or more is proven.
    pub proven_from: usize,
    /// Whether the game has a solver, so that more time could prove more.
    pub is_solvable: bool,
    /// The outcome at that point for the side that is to move, if the solver got anywhere.
    pub outcome_there: Option<Outcome>,
}

/// Analyses a game's moves after the first `given`, for about `budget`.
pub fn analyse(
    game: &Game,
    given: usize,
    budget: Duration,
    threads: usize,
) -> Result<Analysis, NoMemory> {
    review(game, given, budget, threads).map(|review| review.analysis)
}

/// An analysis, with where the game was decided.
pub struct Review {
    /// The mistakes.
    pub analysis: Analysis,
    /// It is `None` unless the game was won on the board, and there was time to search.
    pub turning_point: Option<TurningPoint>,
}

/// The move after which the winner never let the game go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct TurningPoint {
    /// The move's number, from 1, or 0 for the start.
    #[serde(rename = "move")]
    pub number: usize,
    /// Who won.
    pub winner: Seat,
    /// Whether the game was won before either player chose a move.
    #[serde(rename = "opening")]
    pub is_opening: bool,
    /// If not, it is only the opinion of `reference`.
    #[serde(rename = "proven")]
    pub is_proven: bool,
}

/// Finds the mistakes and the turning point of a game's moves after the first `given`. The released
/// [`analyse`] is this without the turning point.
pub(crate) fn review(
    game: &Game,
    given: usize,
    budget: Duration,
    threads: usize,
) -> Result<Review, NoMemory> {
    let (moves, winner) = (game.moves().iter().copied(), game.ending().and_then(|end| end.winner));
    match game.origin().position() {
        Position::Connect(board) => {
            let cells: Vec<_> = moves.filter_map(Move::cell).collect();
            connect::review(board.rules(), &cells, given, winner, budget, threads)
        }
        Position::Chess(board) => {
            let steps: Vec<_> = moves.filter_map(Move::step).collect();
            Ok(chess::review(board, &steps, given, winner, budget))
        }
    }
}

/// The outcome that a score of `reference` promises, if any.
fn sure(score: i32) -> Option<Outcome> {
    (score.abs() >= DECISIVE).then_some(if score > 0 { Outcome::Win } else { Outcome::Loss })
}
