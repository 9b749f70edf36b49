//! All that depends on the operating system.
//!
//! The referee never forks a bot itself. It asks a *keeper*: a small process of its own, which
//! looks after one bot at a time and outlives the referee just long enough to end that bot. So no
//! process or scratch folder is left behind even when the referee is killed outright.

mod keeper;
mod process;
mod tree;
mod wire;

pub use keeper::{KEEPER_COMMAND, run_keeper};
pub(crate) use process::{Input, Keepers, Output, Pipes, Process};
pub(crate) use wire::Exit;
