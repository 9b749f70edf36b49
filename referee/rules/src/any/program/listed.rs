//! A rules program's legal moves, and finding the one that a bot or a person means.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::answer::compact;
use crate::any::Move;
use crate::reply::{Fields, Refusal};
use crate::text::{excerpt, printable};
use crate::{IllegalMove, Misreading};

/// What a bot may add to a move in its reply.
pub(super) const OWN_KEYS: [&str; 2] = ["ply", "info"];
/// How many legal moves are shown beside an illegal one.
const EXAMPLES: usize = 5;

type Object = Map<String, Value>;

#[derive(Default)]
pub(super) struct Legal {
    pub(super) moves: Vec<Move>,
    /// Every key that one of them has.
    pub(super) keys: BTreeSet<String>,
}

impl Legal {
    /// The legal move that equals the JSON object `text`, whatever the order of its keys.
    pub(super) fn find(&self, text: &str) -> Result<&Move, IllegalMove> {
        let by_value = || self.by_value(&serde_json::from_str(text).ok()?);
        let found = self.moves.iter().find(|legal| legal.json() == text).or_else(by_value);
        found.ok_or_else(|| self.refusal(&excerpt(text), |legal| excerpt(&legal.json())))
    }

    fn by_value(&self, wanted: &Object) -> Option<&Move> {
        self.moves.iter().find(|legal| is_same_object(&object(legal), wanted))
    }

    fn refusal(&self, sent: &str, show: impl Fn(&Move) -> String) -> IllegalMove {
        let shown: Vec<_> = self.moves.iter().take(EXAMPLES).map(show).collect();
        IllegalMove(match (self.moves.len(), shown.join(" ")) {
            (0, _) => "the game is already over".into(),
            (1, only) => format!("{sent} is not legal; the only legal move is {only}"),
            (..=EXAMPLES, all) => format!("{sent} is not legal; the legal moves are {all}"),
            (count, some) => format!("{sent} is not legal; the {count} legal moves begin {some}"),
        })
    }

    pub(super) fn read_reply(&self, fields: &Fields<'_>) -> Option<Result<Move, Refusal>> {
        fields.iter().find(|(key, _)| self.keys.contains(*key))?;
        let found = self.find(&move_in(fields)).cloned().map_err(|IllegalMove(why)| {
            let is_unknown = |key: &&str| !self.keys.contains(*key) && !OWN_KEYS.contains(key);
            match fields.iter().map(|(key, _)| key).find(is_unknown).map(excerpt) {
                Some(key) => format!(r#"{why}. None has "{key}"; other data belongs in "info""#),
                None => why,
            }
        });
        Some(found.map_err(|why| IllegalMove(why).into()))
    }

    pub(super) fn reread(&self, fields: &Fields<'_>, mistake: Misreading) -> Option<Move> {
        let (row, col) = (fields.whole("row").ok()?, fields.whole("col").ok()?);
        let (row, col) = match mistake {
            Misreading::Swapped => (col, row),
            Misreading::FromOne => (row.saturating_sub(1), col.saturating_sub(1)),
            Misreading::UpsideDown | Misreading::RanksReversed => return None,
        };
        let mut meant: Object = serde_json::from_str(&move_in(fields)).ok()?;
        meant.extend([("row".into(), row.into()), ("col".into(), col.into())]);
        self.by_value(&meant).cloned()
    }

    /// A person may type a move's JSON, its notation, or only its values: `2` for `take=2`.
    pub(super) fn read_typed(&self, text: &str) -> Result<Move, IllegalMove> {
        if text.trim_start().starts_with('{') {
            return self.find(text).cloned();
        }
        // A cell is always its row and then its column, whichever key the program puts first.
        let values = |played: &Move| match object(played) {
            members if members.len() == 2 && played.place().is_some() => notation(played),
            members => members.values().map(plain).collect::<Vec<_>>().join(","),
        };
        let typed = [one_word(text), text.split_whitespace().collect::<Vec<_>>().join(",")];
        for form in [notation, values] {
            for fold in [str::to_owned, str::to_lowercase] {
                let typed = typed.each_ref().map(|text| fold(text));
                let is_meant = |legal: &&Move| typed.contains(&fold(&one_word(&form(legal))));
                let mut meant = self.moves.iter().filter(is_meant);
                if let Some(first) = meant.next().filter(|first| meant.all(|other| other == *first))
                {
                    return Ok(first.clone());
                }
            }
        }
        Err(self.refusal(&format!("`{}`", excerpt(text)), |legal| one_word(&notation(legal))))
    }
}

/// A reply without the keys that are the bot's own, as compact JSON.
fn move_in(fields: &Fields<'_>) -> String {
    let members = fields.iter().filter(|(key, _)| !OWN_KEYS.contains(key));
    let members: Vec<_> =
        members.map(|(key, value)| format!("{}:{value}", Value::from(key))).collect();
    compact(&format!("{{{}}}", members.join(",")))
}

fn object(played: &Move) -> Object {
    serde_json::from_str(&played.json()).unwrap_or_default()
}

fn is_same_object(one: &Object, other: &Object) -> bool {
    let is_shared = |(key, value)| other.get::<String>(key).is_some_and(|own| is_same(value, own));
    !one.is_empty() && one.len() == other.len() && one.iter().all(is_shared)
}

/// Like `==`, but `2.0` is `2`, since many languages have one type for both.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(one), Value::Object(other)) if !one.is_empty() => is_same_object(one, other),
        _ => one == other,
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// `2,3` for a row and a column, `pass` for `{"pass":true}`, and otherwise as in `from=a1,to=b2`.
pub(super) fn notation(played: &Move) -> String {
    let members = object(played);
    if let Some((row, col)) = played.place().filter(|_| members.len() == 2) {
        return format!("{row},{col}");
    }
    let member = |(key, value): (&String, &Value)| match value {
        Value::Bool(true) => key.clone(),
        _ => format!("{key}={}", plain(value)),
    };
    printable(&members.iter().map(member).collect::<Vec<_>>().join(","))
}

/// `text` without the characters that stand between the moves of a list.
pub(in crate::any) fn one_word(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == ';', "").trim_matches(',').into()
}
