//! The built-in players. They speak the same protocol as any other bot.

mod builtin;
mod reference;
mod serve;
mod simple;

pub use builtin::{Builtin, OptionError};
pub use serve::{ServeError, serve};
