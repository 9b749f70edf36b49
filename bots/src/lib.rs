//! The built-in players, which speak the same protocol as any other bot, and the solver.

mod analysis;
pub mod any;
mod builtin;
pub mod check;
pub mod harnesses;
mod material;
mod multiplayer;
mod negamax;
mod options;
mod reference;
mod serve;
mod simple;
pub mod solver;
pub mod starters;
mod threats;
mod tracker;

pub use analysis::{Analysis, Mark, Slip, analyse};
pub use builtin::{Builtin, Listing};
/// Another name for [`check`].
pub use check as exam;
pub use options::OptionError;
pub use serve::{ServeError, serve};

/// What makes the weights and the opening book of `reference`. It is no part of the public interface.
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod tools {
    pub use crate::reference::book::maker::make_book;
    pub use crate::reference::tuner::{Tuner, use_weights};
}
