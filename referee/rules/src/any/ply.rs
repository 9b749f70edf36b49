//! One move of a record, in any game.

use std::borrow::Cow;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use super::program::compact;
use super::{Game, Move, Origin};
use crate::any::Seat;
use crate::record::{milliseconds, read_step};
use crate::{Rules, connect};

/// One move of a record.
#[derive(Clone, Debug)]
pub struct Ply {
    /// Who played it.
    pub seat: Seat,
    /// The move.
    pub played: Move,
    /// The time charged. A move that was given or made by a person has none.
    pub ms: Option<f64>,
    /// What the bot said about the move.
    pub info: Option<Box<RawValue>>,
    /// Whether a stone is written with its seat, as it is among three or four players.
    pub(super) names_seat: bool,
}

impl Ply {
    /// A move of the mover of `game` that was not on the clock.
    pub fn untimed(game: &Game, played: Move) -> Ply {
        Ply {
            seat: game.mover(),
            played,
            ms: None,
            info: None,
            names_seat: game.rules().players() > 2,
        }
    }

    /// A move of the bot that is to move in `game`. Its time is kept to the microsecond.
    pub fn timed(game: &Game, (played, info): super::Reply, charged: Duration) -> Ply {
        Ply { ms: Some(milliseconds(charged)), info, ..Ply::untimed(game, played) }
    }

    /// Reads the JSON of the move at `index` of a game.
    pub fn parse(json: &[u8], origin: &Origin, index: usize) -> Result<Ply, String> {
        serde_json::from_slice::<PlyFields>(json)
            .map_err(|why| why.to_string())?
            .read(origin, index)
    }

    /// The ply, if it is one of a built-in game.
    pub fn built_in(&self) -> Option<crate::Ply> {
        Some(crate::Ply { played: self.played.built_in()?, ms: self.ms, info: self.info.clone() })
    }
}

impl Game {
    /// The moves so far, none of which was on the clock.
    pub fn untimed_plies(&self) -> Vec<Ply> {
        let ply = |(&seat, played): (_, &Move)| Ply { seat, ..Ply::untimed(self, played.clone()) };
        self.seats().iter().zip(self.moves()).map(ply).collect()
    }
}

impl Serialize for Ply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Listed<'a> {
            seat: Seat,
            r#move: &'a Move,
            #[serde(skip_serializing_if = "Option::is_none")]
            ms: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            info: &'a Option<Box<RawValue>>,
        }
        #[derive(Serialize)]
        struct Seated {
            seat: Seat,
            #[serde(flatten)]
            ply: crate::Ply,
        }
        let &Ply { seat, ref played, ms, ref info, names_seat } = self;
        match self.built_in() {
            Some(ply) if names_seat => Seated { seat, ply }.serialize(serializer),
            Some(ply) => ply.serialize(serializer),
            None => Listed { seat, r#move: played, ms, info }.serialize(serializer),
        }
    }
}

impl JsonSchema for Ply {
    fn schema_name() -> Cow<'static, str> {
        "Ply".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        PlyFields::json_schema(generator)
    }
}

/// A move, with the time charged and what the bot said. It has `row` and `col` in Connect-N, `from`
/// and `to` in chess, and `seat` and `move` under a rules program. Among three or four players it
/// has `seat` too.
#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "a move")]
pub(super) struct PlyFields {
    // Reading through `flatten` would buffer every move of a log, so each game's fields are listed.
    row: Option<u8>,
    col: Option<u8>,
    from: Option<String>,
    to: Option<String>,
    seat: Option<Seat>,
    r#move: Option<Box<RawValue>>,
    ms: Option<f64>,
    info: Option<Box<RawValue>>,
}

impl PlyFields {
    /// The ply at `index` of a game from `origin`, whose rules say which fields a move has.
    pub(super) fn read(self, origin: &Origin, index: usize) -> Result<Ply, String> {
        let cell = self.row.zip(self.col).map(|(row, col)| Ok(connect::Cell { row, col }.into()));
        let step = self.from.zip(self.to).map(|(from, to)| read_step(&from, &to).map(Move::from));
        let names_seat = origin.rules.players() > 2;
        // The move of another built-in game is read too, so that a replay reports it as illegal.
        let (played, needed) = match origin.rules.for_two() {
            Some(_) if names_seat => (cell, "a move needs `seat`, `row` and `col`"),
            Some(Rules::Connect(_)) => (cell.or(step), "a move needs `row` and `col`"),
            Some(Rules::Chess) => (step.or(cell), "a move needs `from` and `to`"),
            None => {
                let object = self.r#move.filter(|text| text.get().starts_with('{'));
                let played = object.map(|object| Ok(Move::listed(&compact(object.get()))));
                (played, "a move needs `seat` and `move`")
            }
        };
        let seat = origin.built_in().map(|origin| origin.seat_of(index).into()).or(self.seat);
        let seat = seat.filter(|seat| seat.index() < origin.rules.players());
        match (seat, played.unwrap_or(Err(needed))) {
            (Some(seat), Ok(played)) => {
                Ok(Ply { seat, played, ms: self.ms, info: self.info, names_seat })
            }
            (_, played) => Err(format!("moves[{index}]: {}", played.err().unwrap_or(needed))),
        }
    }
}
