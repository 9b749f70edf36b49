//! How a game ended.

pub(crate) mod any;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Seat;
use crate::seat::any::Seat as AnySeat;

/// Why a game ended.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The winner completed a line.
    Line,
    /// The board filled up with no line.
    FullBoard,
    /// The winner captured the king.
    KingCaptured,
    /// The game reached its longest with no winner.
    MoveLimit,
    /// The mover had no move.
    NoMoves,
    /// A move was charged more than the limit plus the margin.
    Timeout,
    /// A reply was well formed, but not a legal move.
    IllegalMove,
    /// A reply could not be read as a move.
    BadReply,
    /// A bot exited or closed its output while it owed a move.
    Crash,
    /// A bot did not build, launch or say `ready`.
    NoStart,
    /// A bot went over its memory limit.
    Memory,
}

impl Reason {
    /// Whether a bot's fault ended the game, as opposed to the board.
    pub fn is_forfeit(self) -> bool {
        self.on_the_board().is_none()
    }

    /// How the game was won, as in "with a line", or why it was drawn. A forfeit has neither.
    pub fn on_the_board(self) -> Option<&'static str> {
        match self {
            Reason::Line => Some("with a line"),
            Reason::KingCaptured => Some("by capturing the king"),
            Reason::FullBoard => Some("the board is full"),
            Reason::MoveLimit => Some("the limit on moves is reached"),
            Reason::NoMoves => Some("the side to move has no move"),
            _ => None,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Who won and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ending {
    /// Nobody after a draw, or when both seats forfeited.
    pub winner: Option<Seat>,
    /// What ended the game.
    pub reason: Reason,
}

impl Ending {
    /// An ending that scores as an organiser has ruled. With no winner and no draw, both lose.
    pub fn decreed(winner: Option<Seat>, is_draw: bool) -> Ending {
        let reason = match (winner, is_draw) {
            (Some(_), _) => Reason::Line,
            (None, true) => Reason::FullBoard,
            (None, false) => Reason::NoStart,
        };
        Ending { winner, reason }
    }

    /// Whether the point was shared. A game that both seats forfeited is no draw.
    pub fn is_draw(self) -> bool {
        self.winner.is_none() && !self.reason.is_forfeit()
    }

    /// Whether `seat` lost by its own fault.
    pub fn forfeited_by(self, seat: Seat) -> bool {
        self.reason.is_forfeit() && self.winner != Some(seat)
    }

    /// The score of `seat`, doubled so that it is whole: 2, 1 or 0.
    pub fn half_points(self, seat: Seat) -> u32 {
        if self.winner == Some(seat) { 2 } else { u32::from(self.is_draw()) }
    }
}

/// An ending with its evidence: the `result` of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    winner: Option<AnySeat>,
    reason: any::Reason,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) forfeited: Vec<AnySeat>,
    /// What a bot that forfeited sent or failed to send, and at which move. Or else what a rules
    /// program said of its result.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
}

impl Verdict {
    /// The verdict for `ending`, which also fixes the seats that forfeited.
    pub fn new(ending: Ending, detail: String) -> Verdict {
        let forfeited = Seat::BOTH.into_iter().filter(|&seat| ending.forfeited_by(seat));
        let forfeited: Vec<_> = forfeited.map(AnySeat::from).collect();
        Verdict::among(ending.winner.map(AnySeat::from), ending.reason, &forfeited, detail)
    }

    /// The verdict in a game of any number of players.
    pub(crate) fn among(
        winner: Option<AnySeat>,
        reason: Reason,
        forfeited: &[AnySeat],
        detail: String,
    ) -> Verdict {
        let mut forfeited = forfeited.to_vec();
        forfeited.sort_unstable();
        Verdict { winner, reason: any::Reason::Known(reason), forfeited, detail }
    }

    pub(crate) fn of_program(winner: Option<Seat>, detail: String) -> Verdict {
        Verdict {
            winner: winner.map(AnySeat::from),
            reason: any::Reason::Rules,
            forfeited: Vec::new(),
            detail,
        }
    }

    /// Who won and why. The result of a rules program has the reason of [`Ending::decreed`].
    pub fn ending(&self) -> Ending {
        self.any_ending().scored()
    }

    /// The seats that forfeited, in order.
    #[doc(hidden)]
    pub fn forfeited(&self) -> &[AnySeat] {
        &self.forfeited
    }

    /// Who won and why, as it is recorded and shown.
    #[doc(hidden)]
    pub fn any_ending(&self) -> any::Ending {
        any::Ending { winner: self.winner, reason: self.reason }
    }
}

/// Why a move cannot be played, as a clause: "row 0, col 2 is taken".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalMove(pub(crate) String);
