//! What the referee asks of tasks, and what they answer.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use arena::{Launch, Player, Tier};
use clap::Parser;
use common::{Error, Result};
use entrants::{Players, RulesProgram};
use rules::any::{Record, Rules};
use rules::{BySeat, GameId, Pairing, Stage};
use serde::{Deserialize, Serialize};
use settings::{CheckOptions, GameOptions, LimitOptions, Settings};
use store::Note;
use tournaments::Fixture;

use crate::Session;
use crate::check::CheckSuite;

/// A batch has at most this many chunks, so that its folder of claims stays small.
const MOST_CLAIMS: usize = 2000;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) settings: Settings,
    /// The confinement that the players were made ready for.
    pub(super) tier: Tier,
    pub(super) players: Players,
    /// How the rules program is started, if the game has one.
    #[serde(default)]
    pub(super) rules_program: Option<Launch>,
    /// Its key is the one that released versions wrote.
    #[serde(rename = "paper")]
    pub(super) check: Option<CheckFlags>,
    /// How many rulings the log had when the batch was made. A later one may withdraw a result.
    pub(super) rulings: usize,
    pub(super) items: Vec<Item>,
    /// The paths that the bots are started with and that exist here. A node must have them too.
    pub(super) needed: BTreeSet<OsString>,
    /// The real path of the referee's cache.
    pub(super) cache: Option<OsString>,
}

impl Request {
    pub(super) fn new(session: &Session, check: Option<CheckFlags>, items: Vec<Item>) -> Request {
        let settings = session.run().settings().clone();
        let players = session.runner.players.clone();
        let (tier, rulings) = (session.workers.sandbox.tier(), session.run().summary.rulings_made);
        let mut needed: BTreeSet<OsString> =
            settings.confinement.allow_read.iter().map(OsString::from).collect();
        let rules_program =
            RulesProgram::of(&settings.rules).map(|program| program.launch().clone());
        let bots = players.values().filter_map(|(_, player)| match player {
            Player::Bot(launch) => Some(launch),
            _ => None,
        });
        for Launch { argv, dir, .. } in bots.chain(&rules_program) {
            let named =
                argv.iter().map(|word| Path::new(dir).join(word)).filter(|path| path.exists());
            needed.extend(named.map(OsString::from).chain([dir.clone()]));
        }
        let cache = entrants::cache::folder_in_use().map(OsString::from);
        Request { settings, tier, players, rules_program, check, rulings, items, needed, cache }
    }

    /// The items, in the chunks that a task claims at once.
    pub(super) fn chunks(&self) -> impl ExactSizeIterator<Item = &[Item]> + Send {
        self.items.chunks(self.items.len().div_ceil(MOST_CLAIMS).max(1))
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Item {
    Check(String),
    Game { stage: Stage, players: BySeat<String>, pair: u32, round: u32, lightning: bool },
}

/// What tells one item from all others.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Check(String),
    Game(GameId),
}

impl Item {
    pub(super) fn of(&Fixture { pairing, round, lightning }: &Fixture<'_>) -> Item {
        let Pairing { stage, players, pair } = pairing;
        Item::Game { stage, players: players.map(String::from), pair, round, lightning }
    }

    /// The game to play. For a check, the error holds the name of the entrant instead.
    pub(super) fn fixture(&self) -> Result<Fixture<'_>, &String> {
        match *self {
            Item::Check(ref name) => Err(name),
            Item::Game { stage, ref players, pair, round, lightning } => {
                let players = players.each_ref().map(String::as_str);
                Ok(Fixture { pairing: Pairing { stage, players, pair }, round, lightning })
            }
        }
    }

    pub(super) fn key(&self) -> Key {
        match self.fixture() {
            Ok(game) => Key::Game(game.pairing.id()),
            Err(name) => Key::Check(name.clone()),
        }
    }
}

/// A tournament's check, from which each task makes the same suite.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CheckFlags {
    flags: Vec<String>,
    seed: u64,
    positions: Option<PathBuf>,
    #[serde(default)]
    harness: Option<String>,
}

impl CheckFlags {
    pub(super) fn of(options: &CheckOptions) -> CheckFlags {
        let CheckOptions { game, limits, seed, positions, harness, .. } = options.clone();
        let flags = [game.flags(), limits.flags(), Vec::from_iter(limits.time_flag())].concat();
        let positions = positions.and_then(|path| path.canonicalize().ok());
        CheckFlags { flags, seed, positions, harness }
    }

    /// `rules` are the run's.
    pub(super) fn suite(&self, rules: &Rules) -> Result<CheckSuite> {
        #[derive(Parser)]
        #[command(no_binary_name = true)]
        struct Flags {
            #[command(flatten)]
            game: GameOptions,
            #[command(flatten)]
            limits: LimitOptions,
        }
        let Flags { game, limits } = Flags::try_parse_from(&self.flags).map_err(Error::host)?;
        let game = game.loaded_as(rules);
        let CheckFlags { seed, positions, harness, .. } = self.clone();
        let options =
            CheckOptions { game, limits, seed, positions, harness, is_for_students: true };
        CheckSuite::new(&options)
    }
}

/// A line of a task's results.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TaskMessage {
    /// The task has all that it needs.
    Ready {
        warning: Option<String>,
        #[serde(default)]
        clock: Option<arena::Clock>,
    },
    /// The logs are in base64.
    Played {
        record: Box<Record>,
        logs: BySeat<String>,
    },
    Checked(Note),
    /// Why the task gave up.
    Failed(String),
}
