//! Games, positions, protocol messages and game records. Nothing here does I/O.
//!
//! [`Game`] plays Connect-N and chess. Only bots and the code that draws boards look inside a
//! [`Position`]. The `referee` program itself uses the module `any`, which adds rules programs.

pub mod any;
pub mod chess;
pub mod connect;
mod delegated;
mod game;
pub mod gomocup;
mod identity;
mod misreading;
mod moves;

mod origin;
mod position;
pub mod protocol;
mod record;
mod reply;
pub mod schema;
mod seat;
pub mod text;
mod verdict;

pub use game::Game;
pub use identity::{GameId, Pairing, Stage, derive_seed};
pub use misreading::Misreading;
pub use moves::Move;
pub use origin::{Origin, Start};
pub use position::{Position, Rules};
pub use record::{FORMAT, LogSpan, Ply, Record};
pub use seat::{BySeat, Seat};
pub use verdict::{Ending, IllegalMove, Reason, Verdict};
