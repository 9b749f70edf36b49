//! Plays the games that are due, and gives bots the check.
//!
//! A [`Session`] holds a run and its bots. [`tournament::play`] decides what is due, and hands it
//! to an [`Executor`], which is [`Local`] or [`Slurm`].

// It serves the `referee` program alone, and is no part of the public interface.
#![doc(hidden)]

pub mod analysis;
pub mod check;
pub mod doctor;
mod executor;
pub mod forecast;
mod game_runner;
mod local;
pub mod matches;
mod session;
mod slurm;
pub mod solve;
pub mod tournament;

pub use self::executor::Executor;
pub use self::game_runner::{GamePlan, GameRunner};
pub use self::local::Local;
pub use self::session::Session;
pub use self::slurm::{Slurm, SlurmOptions, run_task};
