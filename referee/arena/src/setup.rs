//! What the arena is told about a game.

use std::ffi::OsString;

use rules::any::{BySeat, Game, Ply, TimeControl};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Dialect, Tracer};

/// Stands for the path of the scratch folder in a program's arguments.
pub const SCRATCH: &str = "{referee-scratch}";

/// How to start a program. It never goes through a shell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The program's path, then its arguments.
    pub argv: Vec<OsString>,
    /// The folder that it starts in.
    pub dir: OsString,
    /// Its whole environment, except for `HOME` and `TMPDIR`.
    pub env: Vec<(OsString, OsString)>,
    /// What it can reach when it is confined.
    pub access: Access,
    /// How it is spoken to.
    pub dialect: Dialect,
}

/// The absolute paths that a confined program can reach, besides its scratch folder and a few
/// devices. One that does not exist is passed over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Access {
    /// Files and whole folders to read and run.
    pub read: Vec<OsString>,
    /// Folders of which only the names can be seen.
    pub list: Vec<OsString>,
    /// Whole folders to change.
    pub write: Vec<OsString>,
}

/// What makes an entrant's moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Player {
    /// A program.
    Bot(Launch),
    /// A program that did not build, and why. It forfeits every game.
    Unbuilt(String),
    /// A person, who is asked through the [`Audience`](crate::Audience) and has no clock.
    Human,
}

impl Player {
    pub(crate) fn dialect(&self) -> Dialect {
        if let Player::Bot(launch) = self { launch.dialect } else { Dialect::Native }
    }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Limits {
    /// The time for moves.
    #[serde(flatten)]
    pub time: TimeControl,
    /// Lateness that is forgiven, and not told to the bot.
    pub margin_ms: u32,
    /// The time from launch to `ready`.
    pub startup_ms: u32,
    /// The resident memory of all a bot's processes together.
    pub memory_bytes: u64,
    /// Whether any output that is not the reply forfeits.
    pub strict: bool,
}

/// One game to play.
pub struct Setup<'a> {
    /// The game after its opening, whose moves are given and not chosen.
    pub start: &'a Game,
    /// The moves of `start`, if the game is being taken up again. Their times count against the clocks.
    pub earlier: &'a [Ply],
    /// Who plays.
    pub seats: BySeat<Contestant<'a>>,
    /// What they are held to.
    pub limits: Limits,
    /// How many moves to stop at, the opening's included, if the game is not to be played out.
    pub plies: Option<usize>,
    /// Whether a bot's process is kept for its next game on this worker, unless it forfeits.
    pub reuse: bool,
    /// Who is shown every line to and from the bots.
    pub tracer: Option<&'a Tracer>,
}
