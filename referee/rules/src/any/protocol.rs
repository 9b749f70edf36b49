//! The messages of protocol 1, for any game.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::rules::Kind;
use super::{Ending, Game, Move, Multiplayer, Rules};
use crate::any::Seat;
use crate::protocol::{Briefing, end_line};
use crate::reply::Judged;

/// What a line from a bot that owes a move amounts to.
pub type Line = Judged<Move>;
/// A legal move from a bot, and what the bot said about it.
pub type Reply = (Move, Option<Box<RawValue>>);

impl Rules {
    /// The briefing of the bot in seat `you`.
    pub fn briefing(&self, you: Seat, time_ms: u32, seed: u32) -> Briefing {
        Briefing::of(self, you, time_ms, seed)
    }
}

impl Game {
    /// Replaces the contents of `out` with the `turn` line for the game as it stands.
    pub fn write_turn(&mut self, briefing: &Briefing, out: &mut Vec<u8>) {
        briefing.write(self.moves.len(), out, |out| self.state.write_turn(&self.moves, out));
    }

    /// Judges one line against the position that the bot was sent.
    pub fn judge(&self, line: &str) -> Line {
        Judged::of(line, self.moves.len(), |fields| self.state.read_reply(fields))
    }
}

impl Ending {
    /// The `end` line.
    pub fn message(self) -> String {
        end_line(&self)
    }
}

/// A turn of a rules program's game, as a built-in bot sees it.
#[derive(Debug, Deserialize)]
pub struct ListedTurn {
    /// The game that is played.
    pub rules: Rules,
    /// The number of moves played.
    pub ply: u32,
    /// The bot's seed for this game.
    pub seed: u32,
    /// There is at least one.
    pub legal: Vec<Map<String, Value>>,
}

impl ListedTurn {
    /// `None` for any other line.
    pub fn parse(line: &str) -> Option<ListedTurn> {
        // The search saves parsing each turn of a built-in game twice.
        let turn: ListedTurn =
            line.contains("\"options\"").then(|| serde_json::from_str(line).ok())??;
        (turn.rules.lacks_program() && !turn.legal.is_empty()).then_some(turn)
    }
}

/// A turn of Connect-N for three or four, as a built-in bot sees it.
#[derive(Debug)]
pub struct MultiplayerTurn {
    /// The game that is played.
    pub rules: Rules,
    /// An unfinished position with the bot to move.
    pub position: Multiplayer,
    /// The number of moves played.
    pub ply: u32,
    /// The bot's seed for this game.
    pub seed: u32,
}

impl MultiplayerTurn {
    /// `None` for any other line.
    pub fn parse(line: &str) -> Option<MultiplayerTurn> {
        #[derive(Deserialize)]
        struct Wire {
            rules: Rules,
            you: Seat,
            ply: u32,
            seed: u32,
            board: Vec<Vec<u8>>,
            #[serde(default)]
            out: Vec<Seat>,
        }
        let Wire { rules, you, ply, seed, board, mut out } =
            line.contains("\"players\"").then(|| serde_json::from_str(line).ok())??;
        let Kind::Multiplayer(shape) = rules.0 else { return None };
        out.retain(|&seat| seat != you);
        let position = Multiplayer::from_rows(shape, board, out, you)
            .ok()
            .filter(|_| you.index() < shape.players)?;
        Some(MultiplayerTurn { rules, position, ply, seed })
    }
}
