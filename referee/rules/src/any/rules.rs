//! Which game is played.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::multiplayer::MultiplayerRules;
use super::program::Program;
use super::{Impossible, MOST_PLAYERS};
use crate::connect;
use crate::text::excerpt;

/// The per-move limit in a rules program's game, when none is given.
const USUAL_TIME: Duration = Duration::from_secs(2);

/// What the user has chosen for a rules program, which alone knows what it means.
pub type Options = BTreeMap<String, Value>;

/// Which game is played, as bots and records are told it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Rules(pub(super) Kind);

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum Kind {
    BuiltIn(crate::Rules),
    Multiplayer(MultiplayerRules),
    Program(ProgramRules),
}

/// The game of a rules program.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct ProgramRules {
    /// The name of the program's file or folder.
    pub(super) game: String,
    /// What the user has chosen. A built-in game never has this key.
    pub(super) options: Options,
    /// Rules that were read from a file have none, so reading a run never executes anything.
    #[serde(skip)]
    pub(super) program: Option<Arc<dyn Program>>,
}

impl PartialEq for ProgramRules {
    fn eq(&self, other: &ProgramRules) -> bool {
        self.is_same_game(other) && self.options == other.options
    }
}

impl ProgramRules {
    fn is_same_game(&self, other: &ProgramRules) -> bool {
        self.game.to_lowercase() == other.game.to_lowercase()
    }
}

impl From<crate::Rules> for Rules {
    fn from(rules: crate::Rules) -> Rules {
        Rules(Kind::BuiltIn(rules))
    }
}

impl Rules {
    /// The game of the rules program called `game`. It cannot be played until it has the program.
    pub fn named(game: String, options: Options) -> Rules {
        Rules(Kind::Program(ProgramRules { game, options, program: None }))
    }

    /// These rules, with the `program` to ask. A built-in game asks none.
    #[must_use]
    pub fn with_program(mut self, program: Option<Arc<dyn Program>>) -> Rules {
        if let Kind::Program(rules) = &mut self.0 {
            rules.program = program;
        }
        self
    }

    /// What [`Rules::with_program`] gave them.
    pub fn program(&self) -> Option<&Arc<dyn Program>> {
        if let Kind::Program(rules) = &self.0 { rules.program.as_ref() } else { None }
    }

    /// Whether moves can be neither played nor judged, for want of the rules program.
    pub fn lacks_program(&self) -> bool {
        matches!(&self.0, Kind::Program(rules) if rules.program.is_none())
    }

    /// The same game for this many players.
    pub fn for_players(self, players: usize) -> Result<Rules, Impossible> {
        let refuse = |cause, remedy: &str| {
            Err(Impossible { cause, remedy: remedy.into(), keys: Vec::new() })
        };
        match (players, self.connect()) {
            _ if players == self.players() => Ok(self),
            (2, Some(board)) => Ok(crate::Rules::Connect(board).into()),
            (3..=MOST_PLAYERS, Some(board)) => {
                Ok(Rules(Kind::Multiplayer(MultiplayerRules { board, players })))
            }
            (3..=MOST_PLAYERS, None) => refuse(
                format!("{self} is for two players"),
                "name two, or choose a game of Connect-N",
            ),
            _ => refuse(
                format!("a game has 2 to {MOST_PLAYERS} players, not {players}"),
                "name one for each seat",
            ),
        }
    }

    /// How many players the game has.
    pub fn players(&self) -> usize {
        if let Kind::Multiplayer(rules) = self.0 { rules.players } else { 2 }
    }

    /// The built-in game of two on the same board, unless this is the game of a rules program.
    pub(super) fn for_two(&self) -> Option<crate::Rules> {
        match self.0 {
            Kind::Multiplayer(rules) => Some(crate::Rules::Connect(rules.board)),
            _ => self.built_in(),
        }
    }

    /// The rules, if they are those of a built-in game of two.
    pub fn built_in(&self) -> Option<crate::Rules> {
        if let Kind::BuiltIn(rules) = self.0 { Some(rules) } else { None }
    }

    /// The board, if the game is Connect-N.
    pub(super) fn connect(&self) -> Option<connect::Rules> {
        self.for_two()?.connect()
    }

    /// Whether both are one game, perhaps on different boards or with different options.
    pub fn is_same_kind(&self, other: &Rules) -> bool {
        match (&self.0, &other.0) {
            (Kind::Program(one), Kind::Program(other)) => one.is_same_game(other),
            _ => self
                .for_two()
                .zip(other.for_two())
                .is_some_and(|(one, other)| one.is_same_kind(other)),
        }
    }

    /// The per-move limit when none is given.
    pub fn default_time(&self) -> Duration {
        self.for_two().map_or(USUAL_TIME, crate::Rules::default_time)
    }

    /// The most moves that the mover can still have after `plies`, if the game's length is known.
    pub(super) fn most_own_moves(&self, plies: usize) -> Option<u32> {
        let (longest, _) = self.for_two()?.longest_and_usual_game();
        // Among more players too, since all but two of them may forfeit.
        Some(longest.saturating_sub(plies).div_ceil(2) as u32)
    }

    /// Whether a game can begin from a [`Start`](crate::Start).
    pub fn can_be_set_up(&self) -> bool {
        self.built_in().is_some_and(crate::Rules::can_be_set_up)
    }

    /// Whether a position can be given as a drawing with X and O.
    pub fn can_be_drawn(&self) -> bool {
        self.connect().is_some()
    }

    /// Whether a move is a column, down which a stone falls.
    pub fn has_gravity(&self) -> bool {
        self.connect().is_some_and(|rules| rules.gravity())
    }

    /// What to change when most games are drawn.
    pub fn remedy_for_draws(&self) -> &'static str {
        let usual =
            "start from uneven positions (a longer --opening), or change the game's options";
        self.for_two().map_or(usual, crate::Rules::remedy_for_draws)
    }

    /// What to tell a bot that has gone past the edge of the board.
    pub fn remedy_for_range(&self) -> String {
        let usual = || {
            format!(
                "This game is {self}. If the bot has sizes of its own, take them from the turn."
            )
        };
        self.for_two().map_or_else(usual, crate::Rules::remedy_for_range)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        // The name does not tell the kind, because a course may call its own game "chess".
        let fields = Value::deserialize(deserializer)?;
        if fields.get("options").is_some() {
            return serde_json::from_value(fields)
                .map(Kind::Program)
                .map(Rules)
                .map_err(de::Error::custom);
        }
        let players =
            fields.get("players").map_or(Ok(2), usize::deserialize).map_err(de::Error::custom)?;
        let rules: crate::Rules = serde_json::from_value(fields).map_err(de::Error::custom)?;
        Rules::from(rules).for_players(players).map_err(|why| de::Error::custom(why.cause))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ProgramRules { game, options, .. } = match &self.0 {
            Kind::BuiltIn(rules) => return rules.fmt(f),
            Kind::Multiplayer(rules) => {
                return write!(f, "{} for {} players", rules.board, rules.players);
            }
            Kind::Program(rules) => rules,
        };
        let option = |(key, value): (&String, &Value)| match value {
            Value::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        };
        match options.iter().map(option).collect::<Vec<_>>().join(", ").as_str() {
            "" => f.write_str(&excerpt(game)),
            options => write!(f, "{} ({})", excerpt(game), excerpt(options)),
        }
    }
}
