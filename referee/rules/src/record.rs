//! The record of one finished game of Connect-N or chess: a line of `games.jsonl`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{BySeat, GameId, Move, Origin, Rules, Seat, Stage, Start, Verdict, chess, connect};

/// The version of the record format and of `run.json`.
pub const FORMAT: u32 = 1;

/// Everything about one finished game.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "game")]
pub struct Record {
    /// See [`FORMAT`].
    pub format: u32,
    /// The game's name in its run.
    pub id: GameId,
    /// The stage of the run.
    pub stage: Stage,
    /// The round within the stage, from 1.
    pub round: u32,
    /// Which colour-swapped pair between these players the game is part of, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<u32>,
    /// The game that was played.
    pub rules: Rules,
    /// The FEN of a chess game from a set position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// The players' names.
    pub players: BySeat<String>,
    /// The hashes of the players' files.
    pub versions: BySeat<String>,
    /// The run's seed.
    pub seed: u64,
    /// The seeds sent to the bots.
    pub seeds: BySeat<u32>,
    /// The per-move limit.
    pub time_ms: u32,
    /// The lateness that was forgiven.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin_ms: Option<u32>,
    /// How many of the first moves were given and not chosen.
    pub opening: usize,
    /// Every move that was played.
    pub moves: Vec<Ply>,
    /// How the game ended.
    pub result: Verdict,
    /// The machine that played it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// What that machine's processor is called.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub processor: Option<String>,
    /// Where each bot's output is kept, if it printed any.
    #[serde(default, skip_serializing_if = "no_logs")]
    pub logs: BySeat<Option<LogSpan>>,
}

pub(crate) fn no_logs(logs: &BySeat<Option<LogSpan>>) -> bool {
    logs.0.iter().all(Option::is_none)
}

impl Record {
    /// Where the game began.
    pub fn origin(&self) -> Origin {
        Origin { rules: self.rules, start: self.start }
    }

    /// The seat that played the move at `index`.
    pub fn seat_of(&self, index: usize) -> Seat {
        self.origin().seat_of(index)
    }

    /// How many moves `seat` chose for itself.
    pub fn own_moves(&self, seat: Seat) -> u32 {
        (self.opening..self.moves.len()).filter(|&index| self.seat_of(index) == seat).count() as u32
    }

    /// A number that two games share when they have the same moves. It is not for storing.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.moves.iter().for_each(|ply| ply.played.hash(&mut hasher));
        hasher.finish()
    }
}

/// One game's part of a bot's log file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LogSpan {
    /// The file's name within `logs/`.
    pub file: String,
    /// Where the part starts, in bytes.
    pub offset: u64,
    /// Its length.
    pub bytes: u64,
}

/// One move of a record.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "PlyFields")]
pub struct Ply {
    /// The move.
    #[serde(flatten)]
    pub played: Move,
    /// The time charged. A move that was given or made by a person has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    /// What the bot said about the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<Box<RawValue>>,
}

impl Ply {
    /// A move that was not on the clock.
    pub fn untimed(played: Move) -> Ply {
        Ply { played, ms: None, info: None }
    }

    /// A bot's move. Its time is kept to the microsecond.
    pub fn timed(played: Move, charged: Duration, info: Option<Box<RawValue>>) -> Ply {
        Ply { played, ms: Some(milliseconds(charged)), info }
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub(crate) fn read_step(from: &str, to: &str) -> Result<Move, &'static str> {
    chess::Step::named(from, to).map(Move::Piece).ok_or("a square is a1 to h8")
}

/// Reading through `flatten` would buffer every move of a log, so each game's fields are listed.
#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "a move")]
#[schemars(inline, description = "A move, with the time charged and what the bot said")]
struct PlyFields {
    row: Option<u8>,
    col: Option<u8>,
    from: Option<String>,
    to: Option<String>,
    ms: Option<f64>,
    info: Option<Box<RawValue>>,
}

impl TryFrom<PlyFields> for Ply {
    type Error = &'static str;

    fn try_from(fields: PlyFields) -> Result<Ply, Self::Error> {
        let played = match (fields.row.zip(fields.col), fields.from.zip(fields.to)) {
            (Some((row, col)), None) => Move::Stone(connect::Cell { row, col }),
            (None, Some((from, to))) => read_step(&from, &to)?,
            _ => return Err("a move needs `row` and `col`, or else `from` and `to`"),
        };
        Ok(Ply { played, ms: fields.ms, info: fields.info })
    }
}
