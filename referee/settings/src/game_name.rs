//! What `--game` and `--option` are given.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use common::input::{self, Word};
use common::{Error, Result, did_you_mean};
use rules::any::Preset;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Clone, Debug)]
pub enum GameName {
    Preset(Preset),
    /// The path of a rules program.
    Program(PathBuf),
}

/// A preset's name wins over a file's.
impl FromStr for GameName {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<GameName, Infallible> {
        Ok(text
            .parse()
            .map_or_else(|_| GameName::Program(text.into()), |Word(p)| GameName::Preset(p)))
    }
}

/// In a file this is `preset`, and a rules program has a key of its own.
impl<'de> Deserialize<'de> for GameName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<GameName, D::Error> {
        Word::deserialize(deserializer).map(|Word(preset)| GameName::Preset(preset))
    }
}

impl GameName {
    /// The name as `--game` takes it.
    pub fn argument(&self) -> String {
        match self {
            GameName::Preset(preset) => preset.name(),
            GameName::Program(path) => match path.to_string_lossy() {
                text if text.parse::<Word<Preset>>().is_ok() => format!("./{text}"),
                text => text.into(),
            },
        }
    }
}

/// The file or folder that a user means by `path`.
pub fn find_program(path: &Path) -> Result<PathBuf> {
    let text = path.to_string_lossy();
    input::find(Path::new(""), &text).ok_or_else(|| {
        let presets = Preset::ALL.map(Preset::name);
        let error = Error::input(format!("there is no game or rules program called `{text}`"));
        did_you_mean(&text, &presets).into_iter().fold(error, Error::remedy).remedy(format!(
            "a game is the file or folder of a rules program, or one of: {}",
            presets.join(", ")
        ))
    })
}

/// Reads `KEY=VALUE`. A value that is not JSON is a string.
pub fn game_option(text: &str) -> Result<(String, Value), String> {
    let parts = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
    let (key, value) =
        parts.filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE, as in size=6")?;
    let json = match value.to_lowercase().as_str() {
        "true" => Ok(true.into()),
        "false" => Ok(false.into()),
        _ => serde_json::from_str(value),
    };
    Ok((key.into(), json.unwrap_or_else(|_| value.into())))
}

/// The text from which [`game_option`] reads this option.
pub(crate) fn option_text((key, value): (&String, &Value)) -> String {
    let bare = value.as_str().map(|text| format!("{key}={text}"));
    let reads_back = |text: &String| game_option(text).is_ok_and(|(_, read)| read == *value);
    bare.filter(reads_back).unwrap_or_else(|| format!("{key}={value}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_option_is_json_or_else_a_string_and_is_written_so_that_it_reads_back() {
        for (text, value) in [
            ("size=6", json!(6)),
            (" size = 6 ", json!(6)),
            ("size=\"6\"", json!("6")),
            ("size=True", json!(true)),
            ("size=[1, 2]", json!([1, 2])),
            ("size=hex(board_size=5)", json!("hex(board_size=5)")),
            ("size=", json!("")),
        ] {
            let option = ("size".to_owned(), value);
            assert_eq!(game_option(text).as_ref(), Ok(&option));
            assert_eq!(game_option(&option_text((&option.0, &option.1))), Ok(option));
        }
        assert!(game_option("size").is_err() && game_option("=6").is_err());
    }
}
