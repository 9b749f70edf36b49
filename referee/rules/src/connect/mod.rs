//! Connect-N, on any board, with or without gravity.

mod board;
mod forcing;
mod playable;
mod rules;
mod state_text;

pub use board::{Board, Cell};
pub use rules::{Line, Rules, RulesError};
