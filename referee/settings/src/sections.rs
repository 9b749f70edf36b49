//! The keys of a tournament file.

use std::num::NonZeroU16;

use common::input::{Strings, Word};
use schemars::JsonSchema;
use serde::Deserialize;
use tournaments::{Format, Tiebreak};

use crate::{GameOptions, GradeOptions, LimitOptions, Scoring, TimeLimit};

/// A tournament file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Tournament")]
pub(crate) struct Contents {
    pub(crate) name: Option<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) folder: Option<String>,
    /// The staff's folder to lay over each bot that is a file or a folder; or kaggle, once or gomocup.
    pub(crate) harness: Option<String>,
    pub(crate) game: GameOptions,
    pub(crate) limits: LimitOptions,
    pub(crate) bots: Vec<BotSection>,
    pub(crate) qualifier: QualifierSection,
    pub(crate) playoff: PlayoffSection,
    pub(crate) check: Option<CheckSection>,
    /// The marking policy. Only `grades` reads it, so changing it never affects a run.
    pub(crate) grades: Option<GradeOptions>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [[bots]] section with `run`, and perhaps `name`")]
pub(crate) struct BotSection {
    pub(crate) name: Option<String>,
    pub(crate) run: Strings,
    /// It plays without taking a place or a prize.
    #[serde(default)]
    pub(crate) staff: bool,
    /// How many pairs a staff bot plays against each entrant. Those beyond the qualifier's `pairs`
    /// score no points.
    pub(crate) pairs: Option<Pairs>,
    /// False for a bot that speaks the protocol by itself, where the file names a harness.
    pub(crate) harness: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [qualifier] section")]
pub(crate) struct QualifierSection {
    pub(crate) format: Option<Word<Format>>,
    pub(crate) pairs: Option<Pairs>,
    pub(crate) tiebreaks: Option<Vec<Word<Tiebreak>>>,
    pub(crate) scoring: Option<Scoring>,
    /// With `format = "groups"`.
    pub(crate) group_size: Option<usize>,
    /// With `format = "swiss"`.
    pub(crate) rounds: Option<u32>,
    /// With `format = "gauntlet"`: the names of the bots that everyone meets.
    pub(crate) against: Option<Strings>,
    pub(crate) opening: Option<usize>,
    /// A file with an opening on each line.
    pub(crate) openings: Option<String>,
    pub(crate) time: Option<TimeLimit>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [playoff] section")]
pub(crate) struct PlayoffSection {
    pub(crate) size: Option<usize>,
    pub(crate) pairs: Option<Pairs>,
    pub(crate) third_place: Option<bool>,
    pub(crate) opening: Option<usize>,
    /// A file with an opening on each line.
    pub(crate) openings: Option<String>,
    pub(crate) time: Option<TimeLimit>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [check] section")]
pub(crate) struct CheckSection {
    /// Whether only those who pass may play. It is true unless set.
    pub(crate) required: Option<bool>,
    /// The seed of the positions.
    #[serde(default)]
    pub(crate) seed: u64,
    /// A file of your own positions.
    pub(crate) positions: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
#[schemars(inline, extend("minimum" = 1, "maximum" = 65535))]
pub(crate) struct Pairs(pub(crate) NonZeroU16);

impl TryFrom<i64> for Pairs {
    type Error = String;

    fn try_from(pairs: i64) -> Result<Pairs, String> {
        let fitting = u16::try_from(pairs).ok().and_then(NonZeroU16::new);
        fitting.map(Pairs).ok_or(format!("a match cannot have {pairs} pairs, expected 1 to 65535"))
    }
}
