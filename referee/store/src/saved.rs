//! Records that someone has saved in a file of their own, perhaps through an editor.

use std::path::Path;

use common::{Error, Result, input};
use rules::any::Record;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::log::check_format;

const LIMIT_MIB: u64 = 32;
const REMEDY: &str = "save a game with `referee replay RUN ID --format json > game.json`";

/// The records of a file that holds one, one to a line, or a list of them.
pub(crate) fn read_saved(path: &Path) -> Result<Vec<Record>> {
    // A game's id depends on its players' names, and the referee stores those in NFC form.
    let text: String = input::read_text(path, LIMIT_MIB)?.nfc().collect();
    let mut records = Vec::new();
    for value in serde_json::Deserializer::from_str(&text).into_iter() {
        let value = value.map_err(|error| {
            let place = format!("{}:{}", path.display(), error.line());
            Error::input(format!("not valid JSON: {error}")).at(place).remedy(REMEDY)
        })?;
        for value in if let Value::Array(values) = value { values } else { vec![value] } {
            records.extend(record(lowered(value)).map_err(|error| error.at(path.display()))?);
        }
    }
    if records.is_empty() {
        return Err(Error::input("the file holds no game").at(path.display()).remedy(REMEDY));
    }
    Ok(records)
}

fn record(value: Value) -> Result<Option<Record>> {
    if value["type"].as_str().is_some_and(|kind| kind != "game") {
        return Ok(None);
    }
    check_format(value["format"].as_u64())?;
    let record = serde_path_to_error::deserialize(value);
    record.map(Some).map_err(|why| Error::input(format!("not a game record: {why}")).remedy(REMEDY))
}

/// `value` with the format's keys and keywords in lower case. What bots and rules programs
/// wrote is left alone.
fn lowered(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(lowered).collect(),
        Value::Object(members) => {
            let member = |(key, value): (String, Value)| {
                let key = key.trim().to_lowercase();
                let value = match (key.as_str(), value) {
                    ("type" | "id" | "stage" | "game" | "reason", Value::String(word)) => {
                        word.trim().to_lowercase().into()
                    }
                    ("info" | "move" | "options", own) => own,
                    (_, other) => lowered(other),
                };
                (key, value)
            };
            Value::Object(members.into_iter().map(member).collect())
        }
        other => other,
    }
}
