//! A move in a built-in game.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{chess, connect};

/// A move in any game. It is legal or not only against a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Move {
    /// A stone placed in Connect-N.
    Stone(connect::Cell),
    /// A piece moved in chess.
    Piece(chess::Step),
}

impl Move {
    /// The cell of a move in Connect-N.
    pub fn cell(self) -> Option<connect::Cell> {
        if let Move::Stone(cell) = self { Some(cell) } else { None }
    }

    /// The squares of a move in chess.
    pub fn step(self) -> Option<chess::Step> {
        if let Move::Piece(step) = self { Some(step) } else { None }
    }
}
