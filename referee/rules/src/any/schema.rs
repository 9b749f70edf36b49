//! The messages of any game as types, from which their JSON Schema is made.

use schemars::JsonSchema;
use serde_json::{Map, Value};

use super::multiplayer::MultiplayerRules;
use super::rules::ProgramRules;
use crate::Seat;
use crate::connect::Cell;

/// A line from the referee to a bot, in protocol 1.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Message {
    #[serde(flatten)]
    of_game: GameMessage,
    /// In a turn, under a clock or a bank: the time past which the bot forfeits.
    time_left_ms: Option<u32>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum GameMessage {
    /// In Connect-N or chess.
    BuiltIn(crate::schema::Message),
    /// In Connect-N for three or four.
    Multiplayer(MultiplayerMessage),
    /// In the game of a rules program.
    Program(ProgramMessage),
}

/// A line from the referee to a bot, in Connect-N for three or four.
#[derive(JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum MultiplayerMessage {
    /// A game begins. The bot answers `{"ready":true}`.
    Start {
        /// The protocol's version.
        protocol: u32,
        #[serde(flatten)]
        terms: MultiplayerTerms,
    },
    /// The bot must move.
    Turn {
        #[serde(flatten)]
        terms: MultiplayerTerms,
        /// The number of moves played.
        ply: u32,
        /// Rows from the top, with 0 for an empty cell and otherwise the player.
        board: Vec<Vec<u8>>,
        /// Every move so far.
        moves: Vec<Cell>,
        /// Any entry, sent back unchanged, is a valid reply.
        legal: Vec<Cell>,
        /// The players who have forfeited, if any have.
        out: Option<Vec<super::Seat>>,
    },
    /// The game is over. There is no answer.
    End { result: super::Ending },
}

/// What a bot is told in `start`, and again in every turn.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct MultiplayerTerms {
    rules: MultiplayerRules,
    you: super::Seat,
    time_ms: u32,
    seed: u32,
}

/// A line from the referee to a bot, in the game of a rules program.
#[derive(JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ProgramMessage {
    /// A game begins. The bot answers `{"ready":true}`.
    Start {
        /// The protocol's version.
        protocol: u32,
        #[serde(flatten)]
        terms: ProgramTerms,
    },
    /// The bot must move. The turn also has the fields of the program's `view`.
    Turn {
        #[serde(flatten)]
        terms: ProgramTerms,
        /// The number of moves played.
        ply: u32,
        /// Every move so far.
        moves: Vec<Map<String, Value>>,
        /// The reply is one of these, to which it may add `ply` and `info`.
        legal: Vec<Map<String, Value>>,
    },
    /// The program has given a result. There is no answer.
    End { result: ProgramEnding },
}

/// What a bot is told in `start`, and again in every turn.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct ProgramTerms {
    rules: ProgramRules,
    you: Seat,
    time_ms: u32,
    seed: u32,
}

/// Who won by the rules.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct ProgramEnding {
    winner: Option<Seat>,
    #[schemars(extend("const" = "rules"))]
    reason: String,
}
