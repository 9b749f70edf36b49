//! What every layer of the referee uses: errors, files, text, signals and a way to report progress.

// It serves the `referee` program alone, and is no part of the public interface.
#![doc(hidden)]

mod error;
pub mod files;
pub mod input;
mod reporter;
pub mod run_files;
pub mod signals;
pub mod text;

pub use self::error::{Error, Result, did_you_mean};
pub use self::reporter::{Progress, Reporter, Silent};
