//! A player who is put out of a game by a fault of their own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Seat;
use crate::{Reason, Verdict};

/// A player's forfeit. Among three or four, the others play on, and the player's stones stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Forfeit {
    /// Who is out.
    pub seat: Seat,
    /// How many moves had been played.
    pub ply: usize,
    /// What kind of fault it was.
    pub reason: Reason,
    /// What the bot sent or failed to send.
    #[serde(default)]
    pub detail: String,
}

impl Forfeit {
    /// The result of a game of this many `players`, if the `forfeits` leave at most one of them.
    pub fn verdict(forfeits: &[Forfeit], players: usize) -> Option<Verdict> {
        let last = forfeits.last().filter(|_| forfeits.len() + 1 >= players)?;
        let out: Vec<_> = forfeits.iter().map(|forfeit| forfeit.seat).collect();
        let winner = Seat::all(players).find(|seat| !out.contains(seat));
        // All the players can forfeit only if none of them starts.
        let reason = if winner.is_some() { last.reason } else { Reason::NoStart };
        Some(Verdict::among(winner, reason, &out, Forfeit::details(forfeits)))
    }

    /// The evidence of each forfeit, on lines of its own.
    pub fn details(forfeits: &[Forfeit]) -> String {
        forfeits.iter().map(|forfeit| &*forfeit.detail).collect::<Vec<_>>().join("\n")
    }
}
