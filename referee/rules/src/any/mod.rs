//! Any game behind one interface: Connect-N for two to four, chess, or a course's own rules program.
//!
//! The types of the same names at the top of this crate hold only the built-in games. They are
//! released, and their callers may match on every variant, so no game can be added to them. The
//! types here convert from those, and hide which game they hold.

// It serves the `referee` program alone, and is no part of the public interface.
#![doc(hidden)]

mod built_in;
mod choice;
mod failure;
mod forfeit;
mod game;
pub mod gomocup;
mod misreading;
mod moves;
mod multiplayer;
mod opening;
mod opening_notation;
mod origin;
mod picture;
mod ply;
pub mod program;
mod protocol;
mod record;
mod rules;
pub mod schema;
mod state;
mod time_control;
mod verify;

pub use choice::{Impossible, Preset, Shape};
pub use failure::{Failure, Unplayed};
pub use forfeit::Forfeit;
pub use game::Game;
pub use moves::Move;
pub use multiplayer::Multiplayer;
pub use opening_notation::OpeningNotation;
pub use origin::Origin;
pub use picture::{Picture, Pictures, Square};
pub use ply::Ply;
pub use protocol::{Line, ListedTurn, MultiplayerTurn, Reply};
pub use record::Record;
pub use rules::{Options, Rules};
pub use state::Board;
pub use time_control::{Allowance, GameClock, TimeControl, Timers, time_text};

pub use crate::seat::any::{BySeat, MOST_PLAYERS, Seat};
pub use crate::verdict::any::{Ending, Reason};
