//! Where the games of the play page are kept. A finished game is a run of its own. An unfinished
//! game has a folder in a hidden folder beside those runs, so that no command takes it for a run.

use std::path::{Path, PathBuf};

use common::{Error, Result, files, input};
use rules::any::BySeat;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::RunFolder;

const NOTE: &str = "play.json";
const LIMIT_MIB: u64 = 1;

/// The secret in a game's address. It is 32 hexadecimal digits, and so is safe as a folder's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Token(String);

impl From<u128> for Token {
    fn from(number: u128) -> Token {
        Token(format!("{number:032x}"))
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Token, Self::Error> {
        let token = u128::from_str_radix(&text, 16).map(Token::from);
        token.ok().filter(|token| token.0 == text).ok_or("a token is 32 hexadecimal digits")
    }
}

/// `play.json`: what the play page knows of a game, besides what any run has.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayNote {
    pub token: Token,
    /// The hash of the key of the browser that started the game.
    pub visitor: Option<String>,
    pub sides: BySeat<Side>,
}

/// What was chosen for one seat.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Side {
    /// The bot's [key](entrants::Entrant::key). A person has none.
    pub bot: Option<String>,
    /// The name that a person typed, if any.
    pub name: String,
    /// The name of the stones' colour, if one was chosen.
    pub colour: String,
}

impl PlayNote {
    /// A game that an earlier version of the referee recorded has no note.
    pub fn read(folder: &RunFolder) -> Result<Option<PlayNote>> {
        read_json(&folder.path().join(NOTE))
    }

    pub(crate) fn write(&self, folder: &RunFolder) -> Result<()> {
        files::replace(&folder.path().join(NOTE), &common::text::json(self))
    }
}

/// The value in a small file, if there is such a file.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let damaged = |why| Error::input(format!("the file is damaged: {why}")).at(path.display());
    let read = || serde_json::from_str(&input::read_text(path, LIMIT_MIB)?).map_err(damaged);
    path.exists().then(read).transpose()
}

#[derive(Clone)]
pub struct BrowserGames {
    /// The run folder of the first finished game. The others are numbered beside it.
    pub first: PathBuf,
}

impl BrowserGames {
    /// The folder that holds the folders of the unfinished games.
    pub fn unfinished_place(&self) -> PathBuf {
        self.first.with_file_name(format!(".{}-unfinished", input::name_of(&self.first)))
    }

    pub fn unfinished_folder(&self, token: &Token) -> RunFolder {
        RunFolder::at(&self.unfinished_place().join(&token.0))
    }

    pub fn unfinished(&self) -> Vec<RunFolder> {
        let paths = input::entries(&self.unfinished_place()).unwrap_or_default();
        paths.iter().map(|path| RunFolder::at(path)).collect()
    }

    pub fn finished(&self) -> Vec<RunFolder> {
        let first = input::name_of(&self.first);
        let is_numbering =
            |rest: &str| rest.strip_prefix('-').is_some_and(|n| n.parse::<u32>().is_ok());
        let is_ours = |path: &&PathBuf| {
            let name = input::name_of(path);
            name == first || name.strip_prefix(&first).is_some_and(is_numbering)
        };
        let place = Path::new(".").join(self.first.parent().unwrap_or(&self.first));
        let paths = input::entries(&place).unwrap_or_default();
        paths.iter().filter(is_ours).map(|path| RunFolder::at(path)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_cannot_be_a_path() {
        let good = "0123456789abcdef0123456789abcdef";
        assert!(Token::try_from(good.to_owned()).is_ok());
        let signed = good.replacen('0', "+", 1);
        for bad in ["", "..", "../runs", "abc", &good.to_uppercase(), &signed, &good.repeat(2)] {
            assert!(Token::try_from(bad.to_owned()).is_err(), "{bad}");
        }
    }
}
