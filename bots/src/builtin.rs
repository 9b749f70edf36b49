//! The list of built-in bots.

use std::time::Instant;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rules::protocol::Turn;
use rules::{Move, Position};
use serde::Serialize;

use crate::{reference, simple};

/// A bot that comes with the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Builtin {
    /// Plays the first legal move.
    First,
    /// Plays any legal move.
    Random,
    /// Wins, else blocks, else plays at random.
    Tactical,
    /// Searches for as long as its clock allows.
    Reference,
}

/// A built-in was named with an option that it does not have.
#[derive(Debug, thiserror::Error)]
#[error("the built-in bot `{0}` takes no options")]
pub struct OptionError(&'static str);

/// A built-in's answer to a turn.
#[derive(Serialize)]
pub(crate) struct Answer {
    #[serde(flatten)]
    played: Move,
    ply: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    info: Option<reference::Info>,
}

impl Builtin {
    /// Every built-in, weakest first.
    pub const ALL: &[Builtin] =
        &[Builtin::First, Builtin::Random, Builtin::Tactical, Builtin::Reference];

    /// The built-in that `text` names, in any letter case; `None` if it names none.
    pub fn parse(text: &str) -> Option<Result<Builtin, OptionError>> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        let bot = *Builtin::ALL.iter().find(|bot| bot.name().eq_ignore_ascii_case(name.trim()))?;
        Some(if options.is_empty() { Ok(bot) } else { Err(OptionError(bot.name())) })
    }

    /// What users call it.
    pub fn name(self) -> &'static str {
        match self {
            Builtin::First => "first",
            Builtin::Random => "random",
            Builtin::Tactical => "tactical",
            Builtin::Reference => "reference",
        }
    }

    /// How it plays, in a line.
    pub fn summary(self) -> &'static str {
        match self {
            Builtin::First => "the first legal move",
            Builtin::Random => "any legal move",
            Builtin::Tactical => "wins if it can, else blocks, else plays at random",
            Builtin::Reference => "iterative-deepening alpha-beta that keeps to its clock",
        }
    }

    pub(crate) fn answer(self, turn: &Turn, received: Instant) -> Answer {
        let Position::Connect(board) = &turn.position;
        // Seeded afresh for each turn, so that a move depends on nothing but its message.
        let mut rng = ChaCha8Rng::seed_from_u64(u64::from(turn.seed) << 32 | u64::from(turn.ply));
        let (cell, info) = match self {
            Builtin::First => (board.legal()[0], None),
            Builtin::Random => (simple::random(board, &mut rng), None),
            Builtin::Tactical => (simple::tactical(board, &mut rng), None),
            Builtin::Reference => {
                let (cell, info) = reference::choose(board, received, turn.time_ms, &mut rng);
                (cell, Some(info))
            }
        };
        Answer { played: Move::Stone(cell), ply: turn.ply, info }
    }
}
