//! The choice of game, as flags and as `[game]`.

use rules::connect::{self, RulesError};
use rules::{Game, Move, Rules};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::input::Word;

const LONGEST_OPENING: usize = 64;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Preset {
    #[serde(alias = "connectn")]
    ConnectN,
    #[serde(alias = "connect-4")]
    Connect4,
    Gomoku,
    #[serde(alias = "tic-tac-toe")]
    Tictactoe,
}

#[derive(Clone, Copy, Debug, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Game")]
#[serde(deny_unknown_fields, expecting = "a [game] section")]
pub(crate) struct GameOptions {
    /// connect-n (9x9, five in a row), connect4, gomoku or tictactoe [default: connect-n]
    #[arg(long = "game", value_name = "GAME")]
    preset: Option<Word<Preset>>,
    /// Rows and columns of a square board, 1 to 64
    #[arg(long, value_name = "M")]
    size: Option<u64>,
    /// Rows of the board
    #[arg(long, value_name = "R")]
    rows: Option<u64>,
    /// Columns of the board
    #[arg(long, value_name = "C")]
    cols: Option<u64>,
    /// Length of a winning line
    #[arg(long, value_name = "N")]
    connect: Option<u64>,
    /// Stones fall to the last row
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_name = "BOOL", hide_possible_values = true)]
    gravity: Option<bool>,
    /// Only in a file: `solve` has the other flags and not this one.
    #[arg(skip)]
    pub(super) opening: Option<usize>,
}

/// An impossible board, and the keys of `[game]` that may have made it so.
pub(crate) struct Impossible {
    pub(crate) error: Error,
    pub(crate) keys: &'static [&'static str],
}

impl From<Impossible> for Error {
    fn from(impossible: Impossible) -> Error {
        impossible.error
    }
}

impl GameOptions {
    /// These options, with `file`'s where they are silent. A preset replaces the file's whole
    /// board, and a size both its sides.
    pub(super) fn over(self, file: GameOptions) -> GameOptions {
        let opening = file.opening;
        if self.preset.is_some() {
            return GameOptions { opening, ..self };
        }
        GameOptions {
            preset: file.preset,
            size: file.size,
            rows: self.rows.or(self.size).or(file.rows),
            cols: self.cols.or(self.size).or(file.cols),
            connect: self.connect.or(file.connect),
            gravity: self.gravity.or(file.gravity),
            opening,
        }
    }

    /// These options, adjusting Connect Four unless they name a game.
    pub(crate) fn or_connect4(self) -> GameOptions {
        GameOptions { preset: self.preset.or(Some(Word(Preset::Connect4))), ..self }
    }

    pub(crate) fn rules(self) -> Result<Rules, Impossible> {
        let (rows, cols, line, gravity) = match self.preset.map_or(Preset::ConnectN, |p| p.0) {
            Preset::ConnectN => (9, 9, 5, false),
            Preset::Connect4 => (6, 7, 4, true),
            Preset::Gomoku => (15, 15, 5, false),
            Preset::Tictactoe => (3, 3, 3, false),
        };
        let rules = connect::Rules::new(
            self.rows.or(self.size).unwrap_or(rows),
            self.cols.or(self.size).unwrap_or(cols),
            self.connect.unwrap_or(line),
            self.gravity.unwrap_or(gravity),
        );
        rules.map(Rules::Connect).map_err(|why| {
            let (keys, remedy): (&[_], _) = match why {
                RulesError::Rows(_) => {
                    (&["game.rows", "game.size"], "change `rows` or `size`".into())
                }
                RulesError::Cols(_) => {
                    (&["game.cols", "game.size"], "change `cols` or `size`".into())
                }
                RulesError::Connect { side, .. } => (
                    &["game.connect", "game.size", "game.rows", "game.cols"],
                    format!(
                        "set `connect` (--connect) between 1 and {side}, or use a larger board"
                    ),
                ),
            };
            Impossible { error: Error::input(why).remedy(remedy), keys }
        })
    }
}

/// `plies`, if games can be given so many first moves.
pub(crate) fn check_opening(rules: Rules, plies: usize) -> Result<usize> {
    let longest = rules.opening(plies.min(LONGEST_OPENING), 0).len();
    if plies > longest {
        return Err(Error::input(format!("an opening of {plies} moves is too long for {rules}"))
            .remedy(format!("give at most {longest}")));
    }
    Ok(plies)
}

/// The moves of `--moves`, which must leave the game unfinished.
pub(crate) fn read_moves(rules: Rules, text: &str) -> Result<Vec<Move>> {
    let mut game = Game::new(rules);
    let remedy = format!("give legal moves with spaces between them, each {}", game.typing_hint());
    for (number, word) in (1..).zip(text.replace(", ", ",").split_whitespace()) {
        game.read_typed(word).and_then(|played| game.play(played)).map_err(|why| {
            Error::input(format!("move {number} of --moves cannot be played: {why}"))
                .remedy(&remedy)
        })?;
    }
    if game.ending().is_some() {
        return Err(
            Error::input("the game is over after --moves").remedy("leave out the last move")
        );
    }
    Ok(game.moves().to_vec())
}
