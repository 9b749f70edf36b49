//! From a bot as the user names it to a frozen, built copy that the arena can launch.
//!
//! [`EntrantsBuilder`] finds the bots and works out how each runs. [`prepare`] then builds them.

// It serves the `referee` program alone, and is no part of the public interface.
#![doc(hidden)]

mod access;
mod assemble;
mod builder;
pub mod cache;
pub mod class_folder;
mod entrant;
mod files;
mod fingerprint;
mod harness;
pub mod host_faults;
mod language;
pub mod limits;
pub mod litter;
mod prepare;
mod program;
mod rules_program;
pub mod sandbox;
mod source;
mod submission;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod toolchain;
mod workers;

pub use self::access::{SUBMISSION_MARK, instant_bot};
pub use self::builder::EntrantsBuilder;
pub use self::entrant::{Entrant, Entrants, Entry, Skipped, tidy};
pub use self::files::digest;
pub use self::fingerprint::Fingerprint;
pub use self::harness::{Harness, HarnessEntry, HarnessFile};
pub use self::language::{Language, is_source};
pub use self::prepare::{Players, prepare};
pub use self::program::instructions::BotFile;
pub use self::rules_program::RulesProgram;
pub use self::source::as_argument;
pub use self::submission::{Author, Platform, Submission};
pub use self::toolchain::{Toolchain, installed_toolchains};
pub use self::workers::{Workers, physical_cores, usual_jobs};
