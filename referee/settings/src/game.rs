//! The choice of game, as flags and as `[game]`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena::Tracer;
use common::{Error, Reporter, Result, input};
use entrants::RulesProgram;
use rules::Start;
use rules::any::{self, Options, Origin, Preset, Rules, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::LimitOptions;
use crate::game_name::{GameName, find_program, game_option, option_text};

/// Every message to a bot and every record repeats the options.
const MOST_OPTION_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[command(next_help_heading = "Game")]
#[serde(deny_unknown_fields, expecting = "a [game] section")]
pub struct GameOptions {
    /// connect-n (9x9, five in a row), connect4, gomoku, tictactoe, chess, or the file or folder of
    /// a rules program [default: connect-n]
    #[arg(long = "game", value_name = "GAME")]
    #[serde(rename = "preset")]
    #[schemars(with = "Option<Preset>", description = "A built-in game [default: connect-n]")]
    game: Option<GameName>,
    /// In place of `preset`: the file or folder of a rules program
    #[arg(skip)]
    rules: Option<PathBuf>,
    /// An option for the rules program, such as size=6; it can be given more than once
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = game_option)]
    #[serde(default, deserialize_with = "options")]
    #[schemars(!default, with = "Option<Options>", description = "What the rules program is given as `options`")]
    options: Vec<(String, Value)>,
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
    /// Only a line of exactly that length wins, as in standard gomoku
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_name = "BOOL", hide_possible_values = true)]
    exact: Option<bool>,
    // It is here so that whoever tries it is told where more players can play.
    #[arg(long, hide = true)]
    #[schemars(skip)]
    players: Option<usize>,
    /// Start chess from this position; its castling and en passant fields are ignored
    #[arg(long)]
    fen: Option<Start>,
    // Only in a file: `solve` has the other flags and not these two.
    /// Seeded random first moves in every game
    #[arg(skip)]
    pub(crate) opening: Option<usize>,
    /// A file with an opening on each line
    #[arg(skip)]
    pub(crate) openings: Option<String>,
    /// The rules with their program, once [`GameOptions::load`] has built it.
    #[arg(skip)]
    #[serde(skip)]
    loaded: Option<Rules>,
}

fn options<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Value)>, D::Error> {
    Options::deserialize(deserializer).map(Vec::from_iter)
}

/// An impossible game, and the keys of `[game]` that may have made it so.
pub struct Impossible {
    pub error: Error,
    pub keys: Vec<&'static str>,
}

impl From<any::Impossible> for Impossible {
    fn from(any::Impossible { cause, remedy, keys }: any::Impossible) -> Impossible {
        Impossible { error: Error::input(cause).remedy(remedy), keys }
    }
}

impl From<Impossible> for Error {
    fn from(impossible: Impossible) -> Error {
        impossible.error
    }
}

impl GameOptions {
    /// The options that name `game` and change nothing about it.
    pub fn named(game: Option<GameName>) -> GameOptions {
        GameOptions { game, ..GameOptions::default() }
    }

    pub fn with_options(self, options: Vec<(String, Value)>) -> GameOptions {
        GameOptions { options, ..self }
    }

    /// These options, with the path of any rules program changed.
    pub fn moved(self, change: impl FnOnce(&Path) -> PathBuf) -> GameOptions {
        match (&self.rules, self.program()) {
            (Some(path), _) => GameOptions { rules: Some(change(path)), ..self },
            (None, Some(path)) => {
                GameOptions { game: Some(GameName::Program(change(path))), ..self }
            }
            (None, None) => self,
        }
    }

    /// These options for someone who has a copy of the rules program in their own folder.
    pub fn for_students(self) -> GameOptions {
        self.moved(|path| input::name_of(&path.canonicalize().unwrap_or(path.into())).into())
    }

    /// Fills in from `file` whatever these options do not set. `--game` replaces the file's whole
    /// board, and `--size` replaces both its rows and its columns.
    pub(crate) fn over(self, file: GameOptions) -> GameOptions {
        if self.game.is_some() {
            return self;
        }
        GameOptions {
            options: [file.options, self.options].concat(),
            rows: self.rows.or(self.size).or(file.rows),
            cols: self.cols.or(self.size).or(file.cols),
            connect: self.connect.or(file.connect),
            gravity: self.gravity.or(file.gravity),
            exact: self.exact.or(file.exact),
            fen: self.fen.or(file.fen),
            players: self.players.or(file.players),
            ..file
        }
    }

    /// These options, with Connect Four as the game unless they name another.
    pub fn or_connect4(self) -> GameOptions {
        GameOptions { game: self.game.or(Some(GameName::Preset(Preset::Connect4))), ..self }
    }

    /// These options, overridden by the size and any rules of a board that the user has drawn.
    pub fn drawn(
        self,
        (rows, cols): (usize, usize),
        connect: Option<u64>,
        gravity: Option<bool>,
    ) -> GameOptions {
        let (rows, cols) = (Some(rows as u64), Some(cols as u64));
        let (connect, gravity) = (connect.or(self.connect), gravity.or(self.gravity));
        GameOptions { rows, cols, connect, gravity, ..self }
    }

    /// The options that ask for just `origin`, which is one of the games that these options allow.
    pub fn narrowed_to(&self, origin: &Origin) -> GameOptions {
        let Some((preset, shape)) = origin.as_preset() else { return self.clone() };
        let Shape { size, rows, cols, connect, gravity, exact, fen, .. } = shape;
        let named = GameOptions::named(preset.map(GameName::Preset));
        GameOptions { size, rows, cols, connect, gravity, exact, fen, ..named }
    }

    /// Builds the rules program, if one is named. Without this its game cannot be played.
    pub fn load(
        self,
        limits: &LimitOptions,
        tracer: Option<Tracer>,
        reporter: &'static dyn Reporter,
    ) -> Result<GameOptions> {
        let Some(path) = self.program() else { return Ok(self) };
        let rules = self.rules()?;
        let program =
            RulesProgram::prepare(&find_program(path)?, &limits.confinement(), tracer, reporter)?;
        Ok(self.loaded_as(&rules.with_program(Some(Arc::new(program)))))
    }

    /// These options, with the program that `rules` have loaded already.
    pub fn loaded_as(self, rules: &Rules) -> GameOptions {
        GameOptions { loaded: rules.program().map(|_| rules.clone()), ..self }
    }

    /// The path of the rules program, as it was given.
    pub fn program(&self) -> Option<&Path> {
        match &self.game {
            Some(GameName::Program(path)) => Some(path),
            _ => self.rules.as_deref(),
        }
    }

    pub fn name(&self) -> Option<GameName> {
        self.rules.clone().map(GameName::Program).or(self.game.clone())
    }

    pub fn shape(&self) -> Shape {
        let &GameOptions { size, rows, cols, connect, gravity, exact, fen, .. } = self;
        Shape {
            size,
            rows,
            cols,
            connect,
            gravity,
            exact,
            fen,
            options: self.options.iter().cloned().collect(),
        }
    }

    /// Whether these options set up a position.
    pub fn has_start(&self) -> bool {
        self.fen.is_some()
    }

    /// The flags that ask for these options.
    pub fn flags(&self) -> Vec<String> {
        let shape = self.shape();
        let name = self.name().map(|name| format!("--game={}", name.argument()));
        let keys = shape.keys().map(|(key, value)| match value {
            Value::String(text) => format!("--{key}={text}"),
            other => format!("--{key}={other}"),
        });
        let options =
            shape.options.iter().map(|option| format!("--option={}", option_text(option)));
        name.into_iter().chain(keys).chain(options).collect()
    }

    pub fn origin(&self) -> Result<Origin, Impossible> {
        let at = |key| move |error| Impossible { error, keys: vec![key] };
        if self.players.is_some_and(|players| players != 2) {
            let error =
                Error::input("matches, tournaments, checks and the solver are for two players");
            return Err(at("players")(
                error.remedy("for three or four, name them all: referee play A B C"),
            ));
        } else if let Some(rules) = &self.loaded {
            return Ok(rules.clone().into());
        } else if self.game.is_some() && self.rules.is_some() {
            let error = Error::input("the game has both `preset` and `rules`").remedy("keep one");
            return Err(at("preset")(error));
        } else if common::text::json(&self.options).len() > MOST_OPTION_BYTES {
            let error =
                Error::input(format!("the options are over {} KiB", MOST_OPTION_BYTES >> 10));
            return Err(at("options")(
                error.remedy("keep large data in the rules program's folder"),
            ));
        }
        Ok(match self.name() {
            Some(GameName::Program(path)) => {
                let name = find_program(&path).and_then(|path| RulesProgram::name_of(&path));
                self.shape().of_program(name.map_err(at("rules"))?)?
            }
            Some(GameName::Preset(preset)) => self.shape().of_preset(Some(preset))?,
            None => self.shape().of_preset(None)?,
        })
    }

    /// The game for this many players, in a single game.
    pub fn origin_for(self, players: usize) -> Result<Origin, Impossible> {
        if let Some(asked) = self.players.filter(|&asked| asked != players) {
            let error =
                Error::input(format!("--players is {asked}, and {players} players are named"));
            return Err(Impossible {
                error: error.remedy("leave it out, and name each player"),
                keys: Vec::new(),
            });
        }
        let origin = GameOptions { players: None, ..self }.origin()?;
        Ok(Origin { rules: origin.rules.for_players(players)?, ..origin })
    }

    pub fn rules(&self) -> Result<Rules, Impossible> {
        self.origin().map(|origin| origin.rules)
    }

    /// The games that a check is set on: several sizes and lengths, unless these options fix them.
    pub fn games_to_check(&self) -> Result<Vec<Rules>, Impossible> {
        let games = if self.name().is_none() { self.shape().games_to_check() } else { Vec::new() };
        if games.is_empty() { Ok(vec![self.rules()?]) } else { Ok(games) }
    }
}
