//! A TOML file that remembers where each key stands, so that errors can point at it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rules::text::excerpt;
use schemars::JsonSchema;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::read_text;
use crate::{Error, Result, did_you_mean};

/// The most bytes that a key may have, counting the names of the sections that it is in.
const KEY_LIMIT: usize = 255;
/// The keys of this section are a rules program's own, so they keep their spelling.
const VERBATIM: &str = "game.options";

pub struct TomlFile {
    pub path: PathBuf,
    text: String,
    /// Offsets in the text, by keys such as `game.size` and `bots.0.run`.
    keys: HashMap<String, usize>,
}

impl TomlFile {
    pub const LIMIT_MIB: u64 = 4;

    /// Reads a file whose keys may be in any letter case, with `-` or `_` between words.
    pub fn read<T: DeserializeOwned>(path: &Path) -> Result<(T, TomlFile)> {
        TomlFile::parse(path, &read_text(path, TomlFile::LIMIT_MIB)?)
    }

    /// Like [`TomlFile::read`], for text that is in memory. Errors name `path` as their place.
    pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<(T, TomlFile)> {
        let mut file = TomlFile { path: path.to_owned(), text: text.into(), keys: HashMap::new() };
        let mut table = DeTable::parse(text).map_err(|error| file.syntax_error(&error))?;
        file.index(table.get_mut(), "")?;
        let value = T::deserialize(toml::de::Deserializer::from(table));
        Ok((value.map_err(|error| file.content_error(&error))?, file))
    }

    /// Places `error` at the first of `keys` that the file has.
    pub fn blame(&self, keys: &[&str], error: Error) -> Error {
        error.at(self.place(keys.iter().find_map(|&key| self.keys.get(key).copied())))
    }

    fn index(&mut self, table: &mut DeTable<'_>, prefix: &str) -> Result<()> {
        for (key, mut value) in std::mem::take(table) {
            let name = key.get_ref().trim().to_lowercase().replace(['-', ' '], "_");
            let full = format!("{prefix}{name}");
            let start = key.span().start;
            if full.len() > KEY_LIMIT {
                return Err(Error::input(format!("a key is longer than {KEY_LIMIT} bytes"))
                    .at(self.place(Some(start)))
                    .remedy("remove it, since no setting has such a name"));
            }
            if let Some(other) = self.keys.insert(full.clone(), start) {
                return Err(Error::input(format!("`{name}` is given twice, in two spellings"))
                    .at(self.place(Some(start.max(other))))
                    .remedy(format!("spell it `{name}`, and set it once")));
            }
            match value.get_mut() {
                DeValue::Table(_) if full == VERBATIM => {}
                DeValue::Table(inner) => self.index(inner, &format!("{full}."))?,
                DeValue::Array(items) => {
                    for (number, item) in items.iter_mut().enumerate() {
                        if let DeValue::Table(inner) = item.get_mut() {
                            self.index(inner, &format!("{full}.{number}."))?;
                        }
                    }
                }
                _ => {}
            }
            table.insert(Spanned::new(key.span(), name.into()), value);
        }
        Ok(())
    }

    fn line_at(&self, offset: usize) -> (usize, &str) {
        let index = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        (index + 1, self.text.lines().nth(index).unwrap_or_default())
    }

    fn place(&self, offset: Option<usize>) -> String {
        let path = self.path.display();
        match offset.map(|offset| self.line_at(offset)) {
            Some((number, line)) => format!("{path}:{number}\n{}", excerpt(line.trim())),
            None => path.to_string(),
        }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map(|span| span.start);
        let line = offset.map_or("", |offset| self.line_at(offset).1);
        let remedy = if line.contains(['“', '”', '‘', '’']) {
            "replace the curly quotes with straight ones"
        } else if line.contains('\u{a0}') {
            "replace the no-break space with a plain one"
        } else if line.contains('\r') {
            "save the file with LF or CRLF line endings"
        } else if line.contains('\\') {
            "write paths with / or in 'single quotes'"
        } else if error.message().contains("duplicate") {
            "set each key and [section] once"
        } else {
            "write `key = value`, with text in \"quotes\" and true or false in lower case"
        };
        let cause = format!("not valid TOML: {}", error.message());
        Error::input(cause).at(self.place(offset)).remedy(remedy)
    }

    fn content_error(&self, error: &toml::de::Error) -> Error {
        let message = error.message();
        let place = self.place(error.span().map(|span| span.start));
        let (cause, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
        let cause = cause.replace("field `", "key `").replace("variant `", "value `");
        let mut error = Error::input(&cause).at(place);
        let unknown = cause.strip_prefix("unknown ").and_then(|rest| rest.split('`').nth(1));
        let known = expected.split('`').skip(1).step_by(2);
        if let Some(guess) = unknown.and_then(|word| did_you_mean(word, known)) {
            error = error.remedy(guess);
        }
        match expected {
            "" if cause.starts_with("missing") => error.remedy("add it"),
            "" => error,
            "u16" | "u32" | "u64" | "usize" => error.remedy("give a whole number, from 0 up"),
            "a boolean" => error.remedy("give true or false, without quotes"),
            "a sequence" => error.remedy("give a [list], or repeat a section as in [[bots]]"),
            _ => error.remedy(format!("expected {expected}")),
        }
    }
}

/// A keyword such as `round-robin`, in any letter case and with any separator.
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(transparent)]
pub struct Word<T>(pub T);

impl<T: DeserializeOwned> FromStr for Word<T> {
    type Err = de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = text.trim().to_lowercase().replace(['_', ' '], "-");
        T::deserialize(plain.into_deserializer()).map(Word)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A value that may be written as one string or as a list of them.
#[derive(Clone, Debug, serde::Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this must be a string or a list of strings")]
pub enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Strings {
    pub fn into_list(self) -> Vec<String> {
        match self {
            Strings::One(one) => vec![one],
            Strings::Many(many) => many,
        }
    }
}

/// Reads a value that may be written with or without quotes.
pub fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let value = toml::Value::deserialize(deserializer)?;
    Ok(value.as_str().map_or(value.to_string(), String::from))
}
