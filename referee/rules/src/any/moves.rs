//! A move in any game.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use crate::reply::Fields;
use crate::{chess, connect};

/// A move in any game. It is legal or not only against a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    BuiltIn(crate::Move),
    /// The compact text of a JSON object that a rules program has listed.
    Listed(Arc<str>),
}

impl Move {
    pub(super) fn listed(object: &str) -> Move {
        Move(Form::Listed(object.into()))
    }

    /// The move, if it is one of a built-in game.
    pub fn built_in(&self) -> Option<crate::Move> {
        if let Form::BuiltIn(played) = self.0 { Some(played) } else { None }
    }

    /// The move as an entry of a turn's `legal`.
    pub fn json(&self) -> Cow<'_, str> {
        match &self.0 {
            Form::BuiltIn(played) => serde_json::json!(played).to_string().into(),
            Form::Listed(text) => Cow::Borrowed(text),
        }
    }

    /// The move's `row` and `col`, if it has both.
    pub fn place(&self) -> Option<(usize, usize)> {
        let text = self.json();
        let fields = Fields::parse(&text)?;
        let [row, col] = ["row", "col"].map(|key| fields.get(key)?.get().parse().ok());
        row.zip(col)
    }
}

impl From<crate::Move> for Move {
    fn from(played: crate::Move) -> Move {
        Move(Form::BuiltIn(played))
    }
}

impl From<connect::Cell> for Move {
    fn from(cell: connect::Cell) -> Move {
        crate::Move::Stone(cell).into()
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Form::BuiltIn(played) => played.serialize(serializer),
            Form::Listed(text) => {
                let raw: &RawValue = serde_json::from_str(text).map_err(ser::Error::custom)?;
                raw.serialize(serializer)
            }
        }
    }
}

impl JsonSchema for Move {
    fn schema_name() -> Cow<'static, str> {
        crate::Move::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A move in any game. It is legal or not only against a position.",
            "anyOf": [
                generator.subschema_for::<connect::Cell>(),
                generator.subschema_for::<chess::Step>(),
                { "description": "A move that a rules program has listed.", "type": "object" },
            ],
        })
    }
}
