//! Bot processes, their clocks and confinement, and one game from launch to result.
//!
//! A bot's fault is a result. Only a failure of the referee or its host is an error.

mod audience;
mod bot;
mod built_in;
mod capture;
mod clock;
mod conversation;
mod denial;
mod detail;
mod dialect;
mod exchange;
mod fault;
mod game;
mod hints;
mod job;
mod lines;
mod os;
mod own_folder;
mod probe;
mod protection;
mod rules_program;
mod sandbox;
mod setup;
mod trace;
mod watch;
mod worker;

pub use audience::Unwatched;
pub use built_in::{Audience, Choice, Limits, Played, Setup, Tried};
pub use clock::Clock;
pub use dialect::Dialect;
pub use job::JobFailure;
pub use os::{
    CAN_CONFINE, available_memory, can_see_waiting, keep_if_asked, processor, reclaim, remove_tree,
};
pub use own_folder::OwnFolder;
pub use protection::Protection;
pub use sandbox::{Sandbox, Tier};
pub use setup::{Access, Contestant, Launch, Player, SCRATCH};
pub use trace::{Flow, Traced, Tracer};
pub use worker::{Halt, Stop, Table, Worker};

/// Playing any game, in the types of `rules::any`. It serves the `referee` program alone, and is no
/// part of the public interface.
#[doc(hidden)]
pub mod any {
    pub use crate::audience::{Audience, Choice};
    pub use crate::game::Played;
    pub use crate::rules_program::RulesProgram;
    pub use crate::setup::{Limits, Setup};
}
