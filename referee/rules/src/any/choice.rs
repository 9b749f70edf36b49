//! From what a user names and sets to a game, and back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Options, Origin, Rules};
use crate::Start;
use crate::connect::{self, RulesError};

/// The rows, columns and line length of the check's boards. They vary so as to isolate a fault.
const CHECKED_BOARDS: [(u64, u64, u64); 7] =
    [(9, 9, 5), (9, 9, 4), (7, 7, 5), (12, 12, 5), (6, 10, 4), (10, 6, 5), (9, 9, 6)];

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    #[serde(alias = "connectn")]
    ConnectN,
    #[serde(alias = "connect-4")]
    Connect4,
    Gomoku,
    #[serde(alias = "tic-tac-toe")]
    Tictactoe,
    Chess,
}

impl Preset {
    /// In the order in which they are offered.
    pub const ALL: [Preset; 5] =
        [Preset::Connect4, Preset::ConnectN, Preset::Gomoku, Preset::Tictactoe, Preset::Chess];

    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}

/// What the user has set about a game, besides its name. Each field is a flag and a key.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub size: Option<u64>,
    pub rows: Option<u64>,
    pub cols: Option<u64>,
    pub connect: Option<u64>,
    pub gravity: Option<bool>,
    pub exact: Option<bool>,
    pub fen: Option<Start>,
    pub options: Options,
}

/// Why there is no such game.
#[derive(Debug)]
pub struct Impossible {
    pub cause: String,
    pub remedy: String,
    /// The fields of the [`Shape`] that may have made it so, the likeliest first.
    pub keys: Vec<&'static str>,
}

impl Shape {
    /// The built-in game of this shape.
    pub fn of_preset(&self, preset: Option<Preset>) -> Result<Origin, Impossible> {
        if !self.options.is_empty() {
            let cause = "`options` (--option) are for a rules program".into();
            let remedy = "name the program with --game PATH, or leave them out".into();
            return Err(Impossible { cause, remedy, keys: vec!["options"] });
        }
        let (rows, cols, line, gravity) = match preset.unwrap_or(Preset::ConnectN) {
            Preset::ConnectN => (9, 9, 5, false),
            Preset::Connect4 => (6, 7, 4, true),
            Preset::Gomoku => (15, 15, 5, false),
            Preset::Tictactoe => (3, 3, 3, false),
            Preset::Chess => {
                let remedy = |_| "leave it out; --fen sets up another position".into();
                self.refuse(|key| key != "fen", "chess", remedy)?;
                return Ok(crate::Origin { rules: crate::Rules::Chess, start: self.fen }.into());
            }
        };
        let remedy = |_| "add --game chess, or give a position with --moves".into();
        self.refuse(|key| key == "fen", "Connect-N", remedy)?;
        let rows = self.rows.or(self.size).unwrap_or(rows);
        let cols = self.cols.or(self.size).unwrap_or(cols);
        let (line, gravity) = (self.connect.unwrap_or(line), self.gravity.unwrap_or(gravity));
        let rules = connect::Rules::new(rows, cols, line, gravity).map_err(impossible_board)?;
        let rules = rules.with_exact(self.exact.unwrap_or(false));
        Ok(Rules::from(crate::Rules::Connect(rules)).into())
    }

    /// The game of the rules program called `name`.
    pub fn of_program(&self, name: String) -> Result<Origin, Impossible> {
        let remedy = |key| format!("if the program has such an option, give --option {key}=VALUE");
        self.refuse(|_| true, "the game of a rules program", remedy)?;
        Ok(Rules::named(name, self.options.clone()).into())
    }

    /// Refuses the first key that is set and `is_foreign` to the `game`.
    fn refuse(
        &self,
        is_foreign: fn(&str) -> bool,
        game: &str,
        remedy: fn(&'static str) -> String,
    ) -> Result<(), Impossible> {
        let Some((key, _)) = self.keys().find(|(key, _)| is_foreign(key)) else { return Ok(()) };
        let cause = format!("`{key}` (--{key}) has no meaning in {game}");
        Err(Impossible { cause, remedy: remedy(key), keys: vec![key] })
    }

    /// Each key that is set, with its value. The `options` are not among them.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, serde_json::Value)> + use<> {
        let Shape { size, rows, cols, connect, gravity, exact, fen, .. } = self;
        let values = serde_json::json!([size, rows, cols, connect, gravity, exact, fen]);
        let values = values.as_array().cloned().unwrap_or_default();
        let keys = ["size", "rows", "cols", "connect", "gravity", "exact", "fen"];
        keys.into_iter().zip(values).filter(|(_, value)| !value.is_null())
    }

    /// The games that a check is set on when no game is named: Connect-N in several sizes and
    /// lengths, unless this shape fixes them.
    pub fn games_to_check(&self) -> Vec<Rules> {
        let has_size = self.size.or(self.rows).or(self.cols).is_some();
        let mut games = Vec::new();
        for (rows, cols, line) in CHECKED_BOARDS {
            let (rows, cols) =
                if has_size { (self.rows, self.cols) } else { (Some(rows), Some(cols)) };
            let shape = Shape { rows, cols, connect: self.connect.or(Some(line)), ..self.clone() };
            let rules = shape.of_preset(None).map(|origin| origin.rules);
            games.extend(rules.ok().filter(|rules| !games.contains(rules)));
        }
        games
    }
}

impl Origin {
    /// The preset and the shape that ask for just this game. Only a built-in game of two has them.
    pub fn as_preset(&self) -> Option<(Option<Preset>, Shape)> {
        let Some(rules) = self.rules.built_in()?.connect() else {
            return Some((Some(Preset::Chess), Shape { fen: self.start, ..Shape::default() }));
        };
        let [rows, cols, connect] =
            [rules.rows(), rules.cols(), rules.connect()].map(|n| Some(n.into()));
        let [gravity, exact] =
            [rules.gravity(), rules.is_exact()].map(|is_on| is_on.then_some(true));
        Some((None, Shape { rows, cols, connect, gravity, exact, ..Shape::default() }))
    }
}

fn impossible_board(why: RulesError) -> Impossible {
    let (keys, remedy) = match why {
        RulesError::Rows(_) => (vec!["rows", "size"], "change `rows` or `size`".into()),
        RulesError::Cols(_) => (vec!["cols", "size"], "change `cols` or `size`".into()),
        RulesError::Connect { side, .. } => (
            vec!["connect", "size", "rows", "cols"],
            format!("set `connect` (--connect) between 1 and {side}, or use a larger board"),
        ),
    };
    Impossible { cause: why.to_string(), remedy, keys }
}
