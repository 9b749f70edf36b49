//! Bot processes, their clocks and confinement, and one game from launch to result.
//!
//! A bot's fault is a result. Only a failure of the referee or its host is an error.

mod bot;
mod capture;
mod clock;
mod denial;
mod detail;
mod dialect;
mod exchange;
mod fault;
mod game;
mod job;
mod lines;
mod os;
mod sandbox;
mod setup;
mod table;

pub use dialect::Dialect;
pub use game::{Audience, Choice, Played, Unwatched};
pub use job::JobFailure;
pub use os::{KEEPER_COMMAND, available_memory, can_see_waiting, reclaim, run_keeper};
pub use sandbox::{Protection, Sandbox, Tier};
pub use setup::{Access, Contestant, Launch, Limits, Player, SCRATCH, Setup};
pub use table::{Halt, Stop, Table};
