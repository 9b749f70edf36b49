//! The protocol's messages as types, from which its JSON Schemas are made.
//!
//! The referee writes messages as text that it edits in place, so a test holds that text to these.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{Ending, Move, Rules, Seat};

/// A line from the referee to a bot, in protocol 1.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Message {
    /// A game begins. The bot answers `{"ready":true}`.
    Start {
        /// The protocol's version.
        protocol: u32,
        /// What holds for the whole game.
        #[serde(flatten)]
        terms: Terms,
    },
    /// The bot must move.
    Turn {
        /// What holds for the whole game.
        #[serde(flatten)]
        terms: Terms,
        /// The number of moves played.
        ply: u32,
        /// Rows from the top.
        board: Vec<Vec<Content>>,
        /// The position, in chess only.
        fen: Option<String>,
        /// Every move so far.
        moves: Vec<Move>,
        /// Any entry, sent back unchanged, is a valid reply.
        legal: Vec<Move>,
    },
    /// The game is over. There is no answer.
    End {
        /// Who won and why.
        result: Ending,
    },
}

/// What a cell of the board holds.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Content {
    /// In Connect-N: 0 if it is empty, else the player.
    Stone(u8),
    /// In chess: a FEN letter, or "." if it is empty.
    Piece(char),
}

/// What a bot is told in `start`, and again in every turn.
#[derive(Serialize, JsonSchema)]
pub struct Terms {
    /// The game that is played.
    pub rules: Rules,
    /// The bot's seat. Player 1 moves first, or in chess is White.
    pub you: Seat,
    /// The limit for each move; 2147483647 means none.
    pub time_ms: u32,
    /// Below 2^31, and different for each game and seat.
    pub seed: u32,
}

/// A line from a bot to the referee, in protocol 1. Any other line is debug output. In the game of a
/// rules program, a move is instead an entry of the turn's `legal`.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Answer {
    /// The answer to `start`.
    Ready {
        /// Always true.
        #[schemars(extend("const" = true))]
        ready: bool,
    },
    /// The answer to a turn of Connect-N.
    Stone {
        /// From the top. It may be left out under gravity.
        row: Option<u8>,
        /// From the left.
        col: u8,
        /// The turn's own `ply`.
        ply: Option<u32>,
        /// Anything; up to 1 KiB is recorded.
        info: Option<Value>,
    },
    /// The answer to a turn of chess.
    Piece {
        /// The move.
        #[serde(flatten)]
        step: crate::chess::Step,
        /// The turn's own `ply`.
        ply: Option<u32>,
        /// Anything; up to 1 KiB is recorded.
        info: Option<Value>,
    },
}
