//! All that depends on the operating system.
//!
//! The referee never forks a bot itself. It asks a *keeper*: a small process of its own, which
//! confines and looks after one bot at a time and outlives the referee just long enough to end that
//! bot. So no process or scratch folder is left behind even when the referee is killed outright.

mod confine;
mod cores;
mod keeper;
mod memory;
mod process;
mod raw;
mod scratch;
mod spawn;
mod tree;
mod usage;
mod wire;

pub(crate) use confine::Layers;
pub(crate) use cores::Core;
pub use keeper::{KEEPER_COMMAND, run_keeper};
pub use memory::available_memory;
pub(crate) use process::{Input, Keepers, Output, Pipes, Process, read_now};
pub use scratch::reclaim;
pub use usage::can_see_waiting;
pub(crate) use usage::own_times;
pub(crate) use wire::{Budget, Exit};
