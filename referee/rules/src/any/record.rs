//! The record of any finished game: a line of `games.jsonl`.

use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::ply::PlyFields;
use super::{Allowance, Forfeit, GameClock, Origin, Pictures, Ply, Rules, TimeControl, Timers};
use crate::any::{BySeat, Seat};
use crate::{GameId, LogSpan, Pairing, Stage, Start, Verdict, derive_seed};

/// Everything about one finished game.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "game", remote = "Self")]
#[schemars(rename = "game")]
pub struct Record<P = Ply> {
    /// The version of the format.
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
    /// The time for a move. Under a clock, it is the clock's total.
    pub time_ms: u32,
    /// Time that was kept from move to move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_clock: Option<GameClock>,
    /// The lateness that was forgiven.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin_ms: Option<u32>,
    /// How many of the first moves were given and not chosen.
    pub opening: usize,
    /// Every move that was played.
    pub moves: Vec<P>,
    /// What a rules program drew before the first move, and after each move.
    #[serde(default, skip_serializing_if = "Pictures::is_empty")]
    pub pictures: Pictures,
    /// Among three or four players: the forfeits, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub out: Vec<Forfeit>,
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

fn no_logs(logs: &BySeat<Option<LogSpan>>) -> bool {
    logs.0.iter().all(Option::is_none)
}

/// A [`Record`] with the fields of another record, except for those that are given.
macro_rules! record {
    ($other:ident with $($given:ident),+) => {
        Record {
            $($given,)+
            format: $other.format,
            id: $other.id,
            stage: $other.stage,
            round: $other.round,
            pair: $other.pair,
            start: $other.start,
            players: $other.players.into(),
            versions: $other.versions.into(),
            seed: $other.seed,
            seeds: $other.seeds.into(),
            time_ms: $other.time_ms,
            margin_ms: $other.margin_ms,
            opening: $other.opening,
            result: $other.result,
            host: $other.host,
            processor: $other.processor,
            logs: $other.logs.into(),
        }
    };
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Record::serialize(self, serializer)
    }
}

/// What a move's fields mean depends on `rules`, which may come after the moves.
impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Record, D::Error> {
        let mut raw = Record::<PlyFields>::deserialize(deserializer)?;
        if raw.logs.0.is_empty() {
            raw.logs = BySeat::blank(raw.rules.players());
        }
        raw.check_seats().map_err(de::Error::custom)?;
        let origin = Origin { rules: raw.rules, start: raw.start, seed: 0 };
        let moves = raw.moves.into_iter().enumerate().map(|(index, ply)| ply.read(&origin, index));
        let moves = moves.collect::<Result<_, _>>().map_err(de::Error::custom)?;
        let (rules, pictures, game_clock, out) =
            (origin.rules, raw.pictures, raw.game_clock, raw.out);
        Ok(record!(raw with rules, moves, pictures, game_clock, out))
    }
}

impl<P> Record<P> {
    /// Checks that each list has one item for each player, and that no other seat is named.
    fn check_seats(&self) -> Result<(), String> {
        let count = self.rules.players();
        let lists = [
            ("players", self.players.0.len()),
            ("versions", self.versions.0.len()),
            ("seeds", self.seeds.0.len()),
            ("logs", self.logs.0.len()),
        ];
        if let Some((key, length)) = lists.into_iter().find(|&(_, length)| length != count) {
            return Err(format!("`{key}` has {length} items, and the game has {count} players"));
        } else if count == 2 && !self.out.is_empty() {
            return Err("`out` has no meaning in a game of two".into());
        }
        let out = self.out.iter().map(|forfeit| forfeit.seat);
        let mut named = out
            .chain(self.result.any_ending().winner)
            .chain(self.result.forfeited().iter().copied());
        match named.find(|seat| seat.index() >= count) {
            Some(seat) => Err(format!("a game of {count} players has no seat {seat}")),
            None => Ok(()),
        }
    }
}

impl From<crate::Record> for Record {
    fn from(record: crate::Record) -> Record {
        let origin = record.origin();
        let ply = |(index, crate::Ply { played, ms, info })| Ply {
            seat: origin.seat_of(index).into(),
            names_seat: false,
            played: crate::Move::into(played),
            ms,
            info,
        };
        let moves = record.moves.into_iter().enumerate().map(ply).collect();
        let (rules, (pictures, game_clock, out)) = (record.rules.into(), Default::default());
        record!(record with rules, moves, pictures, game_clock, out)
    }
}

impl Record {
    /// Who met whom. The first two players alone decide the id of a game of more.
    pub fn pairing(&self) -> Pairing<'_> {
        let players = self.players.first_two().map(String::as_str);
        Pairing { stage: self.stage, players, pair: self.pair.unwrap_or(1) }
    }

    /// Where the game began.
    pub fn origin(&self) -> Origin {
        let origin = Origin { rules: self.rules.clone(), start: self.start, seed: 0 };
        origin.for_pair(&self.pairing(), self.seed)
    }

    /// The time that the bots were given.
    pub fn time(&self) -> TimeControl {
        TimeControl { time_ms: self.time_ms, game_clock: self.game_clock }
    }

    /// Each move, with the time that its player had for it.
    pub fn allowances(&self) -> impl Iterator<Item = (&Ply, Allowance)> {
        Timers::new(self.time(), &self.rules).through(&self.moves)
    }

    /// The evidence of every forfeit, or else what a rules program said of its result.
    pub fn detail(&self) -> String {
        if self.out.is_empty() { self.result.detail.clone() } else { Forfeit::details(&self.out) }
    }

    /// How many moves `seat` chose for itself.
    pub fn own_moves(&self, seat: crate::Seat) -> u32 {
        self.moves.iter().skip(self.opening).filter(|ply| ply.seat == seat).count() as u32
    }

    /// A number that two games share when they have the same moves. It is not for storing.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.moves.iter().for_each(|ply| ply.played.hash(&mut hasher));
        hasher.finish()
    }
}

impl GameId {
    /// The seeds sent to this many bots. Those of the first two are [`GameId::seeds`].
    #[doc(hidden)]
    pub fn seeds_for(&self, players: usize, run_seed: u64) -> BySeat<u32> {
        let two = self.seeds(run_seed);
        let further = |seat: Seat| {
            (derive_seed(run_seed, &["seats", self.as_str(), &seat.to_string()]) >> 33) as u32
        };
        BySeat::from_fn(players, |seat| {
            seat.of_two().map_or_else(|| further(seat), |seat| two[seat])
        })
    }
}
