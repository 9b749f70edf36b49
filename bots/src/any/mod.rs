//! What this crate offers for any game. Only the built-in games have strong bots, analysis and a
//! solver, so each function says when a game has none.

// It serves the `referee` program alone, and is no part of the public interface.
#![doc(hidden)]

pub mod check;
pub mod openings;
pub mod starters;

use std::time::Duration;

use rules::any::{Game, Move, Rules};
use rules::connect::Board;

pub use crate::analysis::{Review, TurningPoint};
use crate::solver::NoMemory;
use crate::{Builtin, analysis};

/// What to use instead, if `bot` cannot play a game.
pub fn objection(bot: &Builtin, rules: &Rules) -> Option<&'static str> {
    match rules.built_in() {
        Some(rules) => bot.objection(rules),
        None if rules.players() > 2 => bot.objection_to_multiplayer(),
        None => bot.objection_to_programs(),
    }
}

/// Whether the game has a strong built-in bot, and so has hints and analysis.
pub fn has_reference(rules: &Rules) -> bool {
    rules.built_in().is_some()
}

/// See [`Builtin::suggest`].
pub fn suggest(game: &Game, time_ms: u32) -> Option<Move> {
    game.built_in().map(|game| Builtin::suggest(game, time_ms).into())
}

/// Like [`crate::analyse`].
pub fn review(
    game: &Game,
    given: usize,
    budget: Duration,
    threads: usize,
) -> Option<Result<Review, NoMemory>> {
    game.built_in().map(|game| analysis::review(game, given, budget, threads))
}

/// Whether the game has a solver.
pub fn has_solver(rules: &Rules) -> bool {
    rules.built_in().and_then(rules::Rules::connect).is_some()
}

/// The position as the solver takes it, if the game has a solver.
pub fn solver_board(game: &Game) -> Option<&Board> {
    game.built_in()?.position().connect()
}
