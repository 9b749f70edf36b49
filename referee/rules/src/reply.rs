//! Reading a bot's lines: which are replies, and what move each holds.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::text::excerpt;
use crate::{Game, IllegalMove, Move, Reason};

/// The longest line that a bot may print, in bytes.
pub const LINE_LIMIT: usize = 1 << 20;
/// The most `info` that is recorded for one move, in bytes.
const INFO_LIMIT: usize = 1 << 10;

/// What a line from a bot that owes a move amounts to.
#[derive(Debug)]
pub enum Line {
    /// The reply, with a legal move.
    Move(Reply),
    /// The reply, which forfeits the game.
    Refused(Refusal),
    /// Would be the reply, but its `ply` is another turn's.
    OtherPly,
    /// Debug output.
    Stray,
}

/// A legal move from a bot.
#[derive(Debug)]
pub struct Reply {
    /// The move.
    pub played: Move,
    /// What the bot said about it, cut to size.
    pub info: Option<Box<RawValue>>,
}

/// Why a reply forfeits.
#[derive(Debug)]
pub struct Refusal {
    /// `bad-reply` or `illegal-move`.
    pub reason: Reason,
    /// The fault, as a clause.
    pub why: String,
    /// Whether the reply named the turn that it answers.
    pub echoed_ply: bool,
}

impl Refusal {
    pub(crate) fn malformed(why: String) -> Refusal {
        Refusal { reason: Reason::BadReply, why, echoed_ply: false }
    }
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Refusal {
        Refusal { reason: Reason::IllegalMove, why: illegal.0, echoed_ply: false }
    }
}

impl Line {
    /// Judges one line against the position that the bot was sent.
    pub fn judge(line: &str, game: &Game) -> Line {
        let read = |fields: &Fields<'_>| game.position().get().read_reply(fields);
        match Judged::of(line, game.moves().len(), read) {
            Judged::Move((played, info)) => Line::Move(Reply { played, info }),
            Judged::Refused(refusal) => Line::Refused(refusal),
            Judged::OtherPly => Line::OtherPly,
            Judged::Stray => Line::Stray,
        }
    }
}

/// A [`Line`] of a game whose moves are `M`.
#[derive(Debug)]
pub enum Judged<M> {
    /// The reply, with a legal move and its `info`.
    Move((M, Option<Box<RawValue>>)),
    /// The reply, which forfeits the game.
    Refused(Refusal),
    /// Would be the reply, but its `ply` is another turn's.
    OtherPly,
    /// Debug output.
    Stray,
}

impl<M> Judged<M> {
    /// Judges a line that follows the turn after `plies` moves. `read` finds the move in it.
    pub(crate) fn of(
        line: &str,
        plies: usize,
        read: impl FnOnce(&Fields<'_>) -> Option<Result<M, Refusal>>,
    ) -> Judged<M> {
        let Some(fields) = Fields::parse(line) else { return Judged::Stray };
        let Some(reply) = read(&fields) else { return Judged::Stray };
        let ply = fields.get("ply").filter(|ply| ply.get() != "null");
        if ply.is_some_and(|ply| whole_number(ply) != Some(plies as i64)) {
            return Judged::OtherPly;
        }
        match reply {
            Ok(played) => Judged::Move((played, fields.get("info").and_then(cut_info))),
            Err(refusal) => Judged::Refused(Refusal { echoed_ply: ply.is_some(), ..refusal }),
        }
    }
}

/// Whether a line is the answer to `start`.
pub fn is_ready(line: &str) -> bool {
    Fields::parse(line).is_some_and(|fields| fields.get("ready").is_some_and(|v| v.get() == "true"))
}

/// The members of a JSON object, their values unparsed so that no number or depth is too large.
pub(crate) struct Fields<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Fields<'a> {
    pub(crate) fn parse(line: &'a str) -> Option<Fields<'a>> {
        // Most debug output is turned away here, without the cost of making an error.
        line.trim_start().starts_with('{').then(|| serde_json::from_str(line).ok())?
    }

    /// Of a repeated key the last counts, as in Python and JavaScript.
    pub(crate) fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|&(_, value)| value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(name, value)| (&**name, *value))
    }

    pub(crate) fn required(&self, key: &str) -> Result<&'a RawValue, Refusal> {
        self.get(key).ok_or_else(|| Refusal::malformed(format!("\"{key}\" is missing")))
    }

    /// The whole number under `key`. One too large for an `i64` saturates.
    pub(crate) fn whole(&self, key: &str) -> Result<i64, Refusal> {
        let value = self.required(key)?;
        whole_number(value).ok_or_else(|| {
            Refusal::malformed(format!("\"{key}\" is {}, not a whole number", excerpt(value.get())))
        })
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
        struct Members;

        impl<'de> Visitor<'de> for Members {
            type Value = Fields<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields<'de>, A::Error> {
                let mut members = Vec::new();
                while let Some((Key(key), value)) = map.next_entry()? {
                    members.push((key, value));
                }
                Ok(Fields(members))
            }
        }
        deserializer.deserialize_map(Members)
    }
}

/// Reads `3`, `3.0` and `"3"` alike.
fn whole_number(value: &RawValue) -> Option<i64> {
    let text = value.get().trim_matches('"').trim();
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    // Rust reads "inf" and "nan" as numbers too; JSON does not.
    let number: f64 = text.ends_with(|c: char| c.is_ascii_digit()).then(|| text.parse().ok())??;
    (number.trunc() == number).then_some(number as i64)
}

/// `info` as it is recorded: compact JSON, or the start of its text where it is too long or is
/// something that a JSON reader might refuse.
fn cut_info(info: &RawValue) -> Option<Box<RawValue>> {
    let text = info.get();
    // Spaces and escapes can make up most of a value that fits once it is written compactly.
    if text.len() <= 8 * INFO_LIMIT
        && let Ok(value) = serde_json::from_str::<Value>(text)
        && depth(&value) <= 32
    {
        let compact = serde_json::value::to_raw_value(&value).ok()?;
        if compact.get().len() <= INFO_LIMIT {
            return (!value.is_null()).then_some(compact);
        }
    }
    let mut room = INFO_LIMIT - "\"…\"".len();
    let fits = |c: &char| {
        let escaped = c.len_utf8() + usize::from(matches!(c, '"' | '\\' | '\t' | '\r'));
        room.checked_sub(escaped).map(|left| room = left).is_some()
    };
    let start: String = text.chars().take_while(fits).chain(['…']).collect();
    serde_json::value::to_raw_value(&start).ok()
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
