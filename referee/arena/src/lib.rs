//! Bot processes, their clocks, and one game from launch to result.
//!
//! A bot's fault is a result. Only a failure of the referee or its host is an error.

mod bot;
mod capture;
mod fault;
mod game;
mod job;
mod lines;
mod os;
mod setup;
mod table;

pub use game::{Audience, Choice, Played, Unwatched};
pub use job::JobFailure;
pub use os::{KEEPER_COMMAND, run_keeper};
pub use setup::{Contestant, Launch, Limits, Player, Setup};
pub use table::{Halt, Stop, Table};
