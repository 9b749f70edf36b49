//! How any game ended.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::seat::any::Seat;

const RULES: &str = "rules";

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A forfeit, or an ending of a built-in game.
    Known(crate::Reason),
    /// A rules program gave the result.
    Rules,
}

impl Reason {
    /// How the game was won, as in "with a line", or why it was drawn. A forfeit has neither.
    pub fn on_the_board(self, is_won: bool) -> Option<&'static str> {
        match self {
            Reason::Known(reason) => reason.on_the_board(),
            Reason::Rules => Some(if is_won { "by the rules" } else { "the game is over" }),
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Reason::Known(reason) => reason.serialize(serializer),
            Reason::Rules => serializer.serialize_str(RULES),
        }
    }
}

impl<'de> Deserialize<'de> for Reason {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Reason, D::Error> {
        match String::deserialize(deserializer)? {
            word if word == RULES => Ok(Reason::Rules),
            word => crate::Reason::deserialize(word.into_deserializer()).map(Reason::Known),
        }
    }
}

impl JsonSchema for Reason {
    fn schema_name() -> Cow<'static, str> {
        crate::Reason::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = crate::Reason::json_schema(generator);
        let description = "A rules program gave the result.";
        let own =
            serde_json::json!({ "description": description, "type": "string", "const": RULES });
        if let Some(all) = schema.get_mut("oneOf").and_then(|all| all.as_array_mut()) {
            all.push(own);
        }
        schema
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Who won and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Ending {
    /// Nobody after a draw, or when every seat forfeited.
    pub winner: Option<Seat>,
    /// What ended the game.
    pub reason: Reason,
}

impl Ending {
    /// An ending that scores the same in a game of two. Its reason is for showing only if it is a
    /// forfeit. A game of more players is never scored, and then only the reason has a meaning.
    pub fn scored(self) -> crate::Ending {
        let winner = self.winner.and_then(Seat::of_two);
        match self.reason {
            Reason::Known(reason) => crate::Ending { winner, reason },
            Reason::Rules => crate::Ending::decreed(winner, true),
        }
    }
}

impl From<crate::Ending> for Ending {
    fn from(crate::Ending { winner, reason }: crate::Ending) -> Ending {
        Ending { winner: winner.map(Seat::from), reason: Reason::Known(reason) }
    }
}
