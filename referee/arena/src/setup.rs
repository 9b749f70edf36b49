//! What the arena is told about a game.

use std::ffi::OsString;
use std::time::Duration;

use rules::{BySeat, Move, Rules};
use serde::{Deserialize, Serialize};

/// How to start a program. It never goes through a shell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    /// The program's path, then its arguments.
    pub argv: Vec<OsString>,
    /// The folder that it starts in.
    pub dir: OsString,
    /// Variables to set for it.
    pub env: Vec<(OsString, OsString)>,
}

/// What makes an entrant's moves.
#[derive(Clone, Debug)]
pub enum Player {
    /// A program.
    Bot(Launch),
    /// A program that did not build, and why. It forfeits every game.
    Unbuilt(String),
    /// A person, who is asked through the [`Audience`](crate::Audience) and has no clock.
    Human,
}

/// The occupant of a seat.
#[derive(Clone, Copy, Debug)]
pub struct Contestant<'a> {
    /// What verdicts call it.
    pub name: &'a str,
    /// What makes its moves.
    pub player: &'a Player,
    /// The seed that it is sent.
    pub seed: u32,
}

/// What bots are held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The time for a move.
    pub time_ms: u32,
    /// Lateness that is forgiven, and not told to the bot.
    pub margin_ms: u32,
    /// The time from launch to `ready`.
    pub startup_ms: u32,
    /// Whether any output that is not the reply forfeits.
    pub strict: bool,
}

impl Limits {
    pub(crate) fn per_move(self) -> Duration {
        Duration::from_millis(u64::from(self.time_ms) + u64::from(self.margin_ms))
    }

    pub(crate) fn startup(self) -> Duration {
        Duration::from_millis(self.startup_ms.into())
    }
}

/// One game to play.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// The game.
    pub rules: Rules,
    /// Legal first moves that are given and not chosen.
    pub opening: &'a [Move],
    /// Who plays.
    pub seats: BySeat<Contestant<'a>>,
    /// What they are held to.
    pub limits: Limits,
}
