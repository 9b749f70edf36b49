//! `run.json`: the settings in force and the entrants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use arena::{Clock, Tier};
use common::{Error, Result, input, text};
use entrants::{Entrants, Entry, HarnessEntry, Skipped, tidy};
use rules::any::{BySeat, Game};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use settings::{Opening, Schedule, Settings, read_moves};
use tournaments::Fixture;

use crate::log::check_format;
use crate::{Aliases, RunFolder};

const LIMIT_MIB: u64 = 64;

/// The settings in force in a run, and its entrants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Manifest {
    format: u32,
    /// The version of the referee that last wrote it.
    referee: String,
    pub name: String,
    pub settings: Settings,
    /// The weakest confinement under which it has been played.
    pub(crate) tier: Tier,
    /// The weakest clock by which it has been played, once it has been.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) clock: Option<Clock>,
    /// In a game or match, A and then B.
    pub entrants: Vec<Entry>,
    #[serde(default)]
    pub skipped: Vec<Skipped>,
    /// The harness of the entrants that are files or folders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    harness: Option<HarnessEntry>,
    /// The folder whose submissions entered a tournament.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submissions: Option<PathBuf>,
    /// The tournament file, from the run's own folder. `grades` reads its `[grades]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<PathBuf>,
    /// The versions of each entrant that an update has replaced or removed. Their games do not count.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub former: BTreeMap<String, Vec<String>>,
    /// How many pairs these staff bots play against each entrant.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub staff_pairs: BTreeMap<String, u32>,
    /// What anonymous pages call the entrants. It is stored once an update has changed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    aliases: Option<Aliases>,
}

impl Manifest {
    /// A run is called after its entrants unless it has a `name`.
    pub fn new(name: Option<String>, settings: Settings, entrants: &Entrants) -> Manifest {
        let entries = entrants.entered.iter().map(|entrant| entrant.entry.clone()).collect();
        Manifest {
            skipped: entrants.skipped.clone(),
            harness: entrants.harness.entry(),
            ..Manifest::among(name, settings, entries)
        }
    }

    pub fn among(name: Option<String>, settings: Settings, entrants: Vec<Entry>) -> Manifest {
        let names = || entrants.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>();
        Manifest {
            format: rules::FORMAT,
            referee: env!("CARGO_PKG_VERSION").into(),
            name: name.unwrap_or_else(|| names().join(" against ")),
            settings,
            tier: Tier::None,
            clock: None,
            entrants,
            skipped: Vec::new(),
            harness: None,
            submissions: None,
            file: None,
            former: BTreeMap::new(),
            staff_pairs: BTreeMap::new(),
            aliases: None,
        }
    }

    pub fn read(folder: &RunFolder) -> Result<Manifest> {
        let path = folder.manifest();
        let text = input::read_text(&path, LIMIT_MIB)?;
        let damaged = |cause: String, line: usize| {
            Error::input(format!("the run's settings are damaged: {cause}"))
                .at(format!("{}:{line}", path.display()))
                .remedy("restore the file from a copy, or start another run with --fresh or --out")
        };
        let unreadable = |error: serde_json::Error| damaged(error.to_string(), error.line());
        let format = serde_json::from_str::<Value>(&text).map_err(unreadable)?["format"].as_u64();
        check_format(format).map_err(|error| error.at(path.display()))?;
        let manifest: Manifest = serde_json::from_str(&text).map_err(unreadable)?;
        manifest.check_size().map_err(|e| damaged(e.cause, 1))?;
        Ok(manifest)
    }

    /// Checks that there are enough entrants, and that the run will not have too many games.
    pub fn check_size(&self) -> Result<()> {
        let staff_pairs = self.staff_pairs.values().copied().map(u64::from).sum();
        self.settings.check_size(self.entrants.len(), staff_pairs)
    }

    /// Replaces the file in one step, so that it is never seen half written.
    pub(crate) fn write(&self, folder: &RunFolder) -> Result<()> {
        let text = serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n";
        common::files::replace(&folder.manifest(), &text)
    }

    /// A and B, in a game or match.
    pub fn sides(&self) -> [&str; 2] {
        [0, 1].map(|side| self.entrants[side].name.as_str())
    }

    /// The players of a run of `play`, in their seats.
    pub fn players(&self) -> BySeat<&str> {
        BySeat::from_fn(self.settings.rules.players(), |seat| {
            self.entrants[seat.index()].name.as_str()
        })
    }

    /// Refuses a game of three or four, for a command that shows standings.
    pub fn require_two_players(&self) -> Result<()> {
        if self.has_standings() {
            return Ok(());
        }
        let players = self.settings.rules.players();
        Err(Error::input(format!("the run is a game of {players} players, and standings are for games of two"))
            .remedy("`referee replay RUN ID` shows the game, and `referee report RUN ID --out game.html` makes a page of it"))
    }

    pub(crate) fn has_standings(&self) -> bool {
        self.settings.rules.players() == 2
    }

    /// The one game of a run of `play`.
    pub fn only_fixture(&self) -> Fixture<'_> {
        self.settings.fixtures(self.sides()).next().expect("there is one game")
    }

    /// Makes `moves`, as a person types them, the opening of a run of `play`, and returns its game.
    pub fn start_after(&mut self, moves: &str) -> Result<Game> {
        let start = read_moves(self.settings.origin_of(&self.only_fixture()), moves)?;
        Ok(self.note_start(start))
    }

    /// Makes the first pair's `opening` that of a run of `play`, and returns its game.
    pub fn start_with(&mut self, opening: &Opening) -> Result<Game> {
        let fixture = self.only_fixture();
        let seed = fixture.pairing.opening_seed(self.settings.seed);
        let start = opening.start(self.settings.origin_of(&fixture), 0, seed)?;
        Ok(self.note_start(start))
    }

    fn note_start(&mut self, start: Game) -> Game {
        self.settings.schedule = Schedule::Play { opening: start.moves().len() };
        start
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        self.entrants.iter().find(|entry| entry.name == name)
    }

    /// The id, email or name of each author of an entrant or a skipped submission, if there is one.
    pub fn authors_of(&self, name: &str) -> Option<BTreeSet<String>> {
        let skipped = || self.skipped.iter().find(|it| it.name == name).map(|it| &it.submission);
        let submission = self.entry(name).map(|entry| &entry.submission).or_else(skipped)?;
        let authors = submission.iter().flat_map(|submission| &submission.authors);
        Some(authors.map(|author| author.key().into()).collect())
    }

    /// Whether an update has replaced either of a game's bots.
    pub(crate) fn has_replaced(&self, players: &[String], versions: &[String]) -> bool {
        let mut bots = players.iter().zip(versions);
        bots.any(|(name, version)| self.former.get(name).is_some_and(|old| old.contains(version)))
    }

    pub fn aliases(&self) -> Aliases {
        let entrants = self.entrants.iter().map(|entry| (&*entry.name, &*entry.version));
        self.aliases.clone().unwrap_or_else(|| Aliases::new(self.settings.seed, entrants))
    }

    /// Keeps the aliases and the former versions of `stored`, and adds the versions that this
    /// manifest replaces.
    pub(crate) fn inherit_from(&mut self, stored: &Manifest) {
        if stored.aliases.is_some() || !self.changed_entrants(stored).is_empty() {
            let mut aliases = stored.aliases();
            self.renamed_since(stored).for_each(|(old, new)| aliases.rename(old, new));
            self.aliases = Some(aliases.with(self.entrants.iter().map(|entry| &*entry.name)));
        }
        self.former = stored.former.clone();
        for entry in &stored.entrants {
            self.former.entry(entry.name.clone()).or_default().push(entry.version.clone());
        }
        for Entry { name, version, .. } in &self.entrants {
            self.former.entry(name.clone()).or_default().retain(|old| old != version);
        }
        self.former.retain(|_, versions| !versions.is_empty());
    }

    /// The old and the new name of each entrant that has the same authors under another name.
    fn renamed_since<'a>(
        &'a self,
        stored: &'a Manifest,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let only_in = |one: &'a Manifest, other: &'a Manifest| {
            let names = one.entrants.iter().map(|entry| &*entry.name);
            let names = names.filter(|name| other.entry(name).is_none());
            names.filter_map(|name| {
                Some((one.authors_of(name).filter(|all| !all.is_empty())?, name))
            })
        };
        let new: BTreeMap<_, _> = only_in(self, stored).collect();
        only_in(stored, self).filter_map(move |(authors, old)| Some((old, *new.get(&authors)?)))
    }

    /// The settings that would make games differ from those under `stored`.
    pub(crate) fn changed_settings(&self, stored: &Manifest) -> Vec<String> {
        let (before, now) = (flat(&stored.settings), flat(&self.settings));
        if before["command"] != now["command"] {
            return vec![format!("it holds a run of `referee {}`", before["command"])];
        }
        let describe = |key: &String| {
            let [before, now] =
                [&before, &now].map(|flat| flat.get(key).map_or("not set", String::as_str));
            match key.as_str() {
                "rules_version" => "the files of the rules program have changed".into(),
                _ if key.ends_with("openings") => format!("the list of {key} has changed"),
                _ => format!("{key} was {before}, and is now {now}"),
            }
        };
        changed_keys(&before, &now).map(describe).collect()
    }

    /// The submission of an earlier `entry`, if that submission can no longer enter.
    fn now_skipped(&self, entry: &Entry) -> Option<&Skipped> {
        self.skipped.iter().find(|skipped| skipped.name == tidy(&entry.run))
    }

    /// Whether an entrant of the `stored` run is now a submission that cannot enter.
    pub(crate) fn skips_an_entrant_of(&self, stored: &Manifest) -> bool {
        stored.entrants.iter().any(|entry| self.now_skipped(entry).is_some())
    }

    pub(crate) fn changed_entrants(&self, stored: &Manifest) -> Vec<String> {
        let [before, now] = [stored, self].map(|manifest| {
            let pairs = |entry: &Entry| manifest.staff_pairs.get(&entry.name).copied();
            manifest.entrants.iter().map(|e| (&e.name, (&e.version, e.staff, pairs(e)))).collect()
        });
        let of_harness = self.changed_harness(stored);
        let (mut changes, mut by_harness) = (Vec::new(), 0);
        for name in changed_keys(&before, &now) {
            match (stored.entry(name), self.entry(name)) {
                (None, _) => changes.push(format!("{name} is new")),
                (Some(before), None) => changes.push(match self.now_skipped(before) {
                    Some(skipped) => format!("{name} can no longer enter: {}", skipped.reason),
                    None => format!("{name} is gone"),
                }),
                (Some(before), Some(now)) if before.version == now.version => {
                    let key = if before.staff == now.staff { "pairs" } else { "staff" };
                    changes.push(format!("`{key}` of {name} has changed"));
                }
                _ if of_harness.is_some() => by_harness += 1,
                _ => changes.push(format!("the files or the command of {name} have changed")),
            }
        }
        // The harness is part of each version, so it is named once for all of them.
        if let Some(change) = of_harness.filter(|_| by_harness > 0) {
            let affected = text::count(by_harness, "entrant");
            changes.insert(0, format!("{change}, which changes {affected}"));
        }
        changes
    }

    fn changed_harness(&self, stored: &Manifest) -> Option<String> {
        match (&stored.harness, &self.harness) {
            (Some(before), Some(now)) if before.version != now.version => {
                Some(format!("the harness {} has changed", now.name))
            }
            (None, Some(now)) => Some(format!("the harness {} is new", now.name)),
            (Some(before), None) => Some(format!("the harness {} is no longer named", before.name)),
            _ => None,
        }
    }
}

/// The keys whose values differ, and then the keys that are new.
fn changed_keys<'a, K: Ord, V: PartialEq>(
    before: &'a BTreeMap<K, V>,
    now: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = &'a K> {
    let keys = before.keys().chain(now.keys().filter(|key| !before.contains_key(key)));
    keys.filter(|key| before.get(key) != now.get(key))
}

/// Every setting, under a key such as `limits.time_ms`.
fn flat(settings: &Settings) -> BTreeMap<String, String> {
    let mut flat = BTreeMap::new();
    let mut open = vec![(String::new(), serde_json::json!(settings))];
    while let Some((key, value)) = open.pop() {
        match value {
            Value::Object(members) => {
                let dot = if key.is_empty() { "" } else { "." };
                open.extend(members.into_iter().map(|(k, v)| (format!("{key}{dot}{k}"), v)));
            }
            Value::String(text) => _ = flat.insert(key, text),
            other => _ = flat.insert(key, other.to_string()),
        }
    }
    flat
}
