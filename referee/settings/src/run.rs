//! The checked settings of a run, as `run.json` stores them, and the games that they call for.

use arena::any::Limits;
use common::{Error, Result};
use entrants::RulesProgram;
use entrants::sandbox::Confinement;
use rules::any::{Game, Origin, Rules};
use rules::{Pairing, Stage, Start};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tournaments::{Duel, Fixture, Format, Playoff, Qualifier, Results, Sprt, match_fixtures};

use crate::{LimitOptions, Opening, Scoring};

/// The most games that one run may hold.
const GAME_LIMIT: u32 = 10_000_000;

/// All that decides a run's games, besides its entrants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub seed: u64,
    pub rules: Rules,
    /// The hash of the rules program's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_version: Option<String>,
    /// The FEN of a set position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<Start>,
    pub limits: Limits,
    #[serde(flatten)]
    pub confinement: Confinement,
    #[serde(flatten)]
    pub schedule: Schedule,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub enum Schedule {
    Play {
        opening: usize,
    },
    Match {
        games: u32,
        #[serde(flatten)]
        opening: Opening,
        reuse: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sprt: Option<Sprt>,
    },
    Tournament {
        qualifier: StageSettings<Qualifier>,
        playoff: StageSettings<Playoff>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        check: Option<CheckSettings>,
        /// What the games of the qualifier are worth.
        #[serde(default, skip_serializing_if = "Scoring::is_usual")]
        #[schemars(!default)]
        scoring: Scoring,
    },
}

/// The check that every entrant but staff takes before a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Entrance")] // The name in the released schema.
pub struct CheckSettings {
    /// Whether only those who pass may play.
    pub required: bool,
    pub(crate) seed: u64,
    /// The hash of the organiser's own positions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) positions: Option<String>,
}

/// A stage's format, with the terms of its games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Staged")] // The name in the released schema.
pub struct StageSettings<T> {
    #[serde(flatten)]
    pub format: T,
    #[serde(flatten)]
    pub opening: Opening,
    /// The stage's own per-move limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u32>,
}

impl Settings {
    /// With no `seed`, draws one that is short enough to type and exact in any JSON reader.
    pub fn new(
        seed: Option<u64>,
        Origin { rules, start, .. }: Origin,
        limits: LimitOptions,
        schedule: Schedule,
    ) -> Settings {
        let seed = seed.unwrap_or_else(|| rand::random_range(0..1 << 31));
        let (confinement, limits) = (limits.confinement(), limits.limits(&rules));
        let rules_version = RulesProgram::of(&rules).map(|program| program.version.clone());
        Settings { seed, rules, rules_version, start, limits, confinement, schedule }
    }

    pub fn origin(&self) -> Origin {
        Origin { rules: self.rules.clone(), start: self.start, seed: 0 }
    }

    /// Where one game begins, before its opening.
    pub fn origin_of(&self, fixture: &Fixture<'_>) -> Origin {
        self.origin().for_pair(&fixture.pairing, self.seed)
    }

    /// Checks that there are enough entrants for a run, and that it will not have too many games.
    /// `staff_pairs` is the sum of the pairs that staff bots have asked for.
    pub fn check_size(&self, entrants: usize, staff_pairs: u64) -> Result<()> {
        let players = self.rules.players();
        if entrants < players {
            return Err(Error::input(format!(
                "a run needs {players} entrants or more, not {entrants}"
            )));
        } else if players > 2 && !matches!(self.schedule, Schedule::Play { .. }) {
            return Err(Error::input("matches and tournaments are for two players"));
        }
        let games = match &self.schedule {
            Schedule::Play { .. } => 1,
            Schedule::Match { games, .. } => u128::from(*games),
            Schedule::Tournament { qualifier, playoff, .. } => {
                let Qualifier { format, group_size, rounds, against, pairs, .. } =
                    &qualifier.format;
                let opponents = match format {
                    Format::RoundRobin => entrants - 1,
                    Format::Groups => group_size.unwrap_or(0).max(8).min(entrants),
                    Format::Swiss => rounds.unwrap_or(16) as usize,
                    Format::Gauntlet => 2 * against.len(),
                };
                let pairs = u128::from(*pairs) * opponents as u128;
                let others = u128::from(playoff.format.pairs) + u128::from(staff_pairs);
                entrants as u128 * (pairs + 2 * others)
            }
        };
        if games > GAME_LIMIT.into() {
            return Err(Error::input(format!("the run would have more than {GAME_LIMIT} games"))
                .remedy("play fewer pairs or games"));
        }
        Ok(())
    }

    /// Every game between A and B, in a run of `play` or `match`.
    pub fn fixtures<'a>(&self, names: [&'a str; 2]) -> impl Iterator<Item = Fixture<'a>> + use<'a> {
        let (stage, games) = match self.schedule {
            Schedule::Match { games, .. } => (Stage::Match, games),
            _ => (Stage::Play, 1),
        };
        let staged =
            move |game: Fixture<'a>| Fixture { pairing: Pairing { stage, ..game.pairing }, ..game };
        match_fixtures(names, games.div_ceil(2)).take(games as usize).map(staged)
    }

    pub fn check(&self) -> Option<&CheckSettings> {
        if let Schedule::Tournament { check, .. } = &self.schedule { check.as_ref() } else { None }
    }

    pub fn qualifier(&self) -> Option<&StageSettings<Qualifier>> {
        let Schedule::Tournament { qualifier, .. } = &self.schedule else { return None };
        Some(qualifier)
    }

    /// What the games of a qualifier are worth.
    pub fn scoring(&self) -> Scoring {
        if let Schedule::Tournament { scoring, .. } = self.schedule {
            scoring
        } else {
            Scoring::default()
        }
    }

    pub fn sprt(&self) -> Option<Sprt> {
        if let Schedule::Match { sprt, .. } = self.schedule { sprt } else { None }
    }

    /// The totals of a game or match. No game remains once a sequential test has its answer.
    pub fn totals(&self, names: [&str; 2], results: &Results) -> Duel {
        let mut duel = Duel::default();
        self.fixtures(names).for_each(|fixture| duel.add(&fixture, results));
        if self.sprt().is_some_and(|test| test.accepts(duel.pairs).is_some()) {
            duel.remaining = 0;
        }
        duel
    }

    /// The limits in a stage, outside its lightning pairs.
    pub fn limits_in(&self, stage: Stage) -> Limits {
        let time_ms = match (&self.schedule, stage) {
            (Schedule::Tournament { qualifier, .. }, Stage::Qualifier) => qualifier.time_ms,
            (Schedule::Tournament { playoff, .. }, _) => playoff.time_ms,
            _ => None,
        };
        Limits { time: self.limits.time.with_move_time(time_ms), ..self.limits }
    }

    /// One game after its opening, and its limits.
    pub fn terms(&self, fixture: &Fixture<'_>) -> Result<(Game, Limits)> {
        let mut limits = self.limits_in(fixture.pairing.stage);
        if fixture.lightning {
            limits.time = limits.time.lightning();
        }
        Ok((self.start(fixture)?, limits))
    }

    fn start(&self, fixture: &Fixture<'_>) -> Result<Game> {
        let (opening, earlier_pairs) = match (&self.schedule, fixture.pairing.stage) {
            (Schedule::Play { opening }, _) => (&Opening::random(*opening), 0),
            (Schedule::Match { opening, .. }, _) => (opening, 0),
            (Schedule::Tournament { qualifier, .. }, Stage::Qualifier) => (&qualifier.opening, 0),
            // The playoff goes on through a list that it shares, so as not to repeat the qualifier.
            (Schedule::Tournament { qualifier, playoff, .. }, _) => {
                let is_shared = playoff.opening == qualifier.opening;
                (&playoff.opening, if is_shared { qualifier.format.pairs } else { 0 })
            }
        };
        let index = (earlier_pairs + fixture.pairing.pair - 1) as usize;
        opening.start(self.origin_of(fixture), index, fixture.pairing.opening_seed(self.seed))
    }
}
