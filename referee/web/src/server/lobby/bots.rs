//! The bots that the play page offers.

use std::collections::HashSet;
use std::path::PathBuf;

use arena::{Player, Sandbox, Stop};
use bots::Builtin;
use common::{Reporter, Result};
use entrants::{Entrant, Entrants, Entry, Harness, Workers};
use rules::any::{Preset, Rules, Shape};
use serde_json::{Value, json};
use settings::Settings;
use store::RunFolder;

/// These levels are offered between the other built-in bots and `reference`.
const LEVELS: [&str; 2] = ["reference:level=3", "reference:level=6"];

pub(super) struct OfferedBots {
    /// The bots as they were when the server started.
    entrants: Entrants,
    /// What no bot may read. A path may not exist yet.
    private: Vec<PathBuf>,
    /// The rules program that the server was given, with its options.
    pub(super) own_game: Option<Rules>,
    pub(super) sandbox: Sandbox,
    pub(super) reporter: &'static dyn Reporter,
}

impl OfferedBots {
    /// Builds the bots, so that the first game need not wait for that.
    pub(super) fn new(
        given: &[String],
        harness: Harness,
        workers: &Workers,
        private: Vec<PathBuf>,
    ) -> Result<OfferedBots> {
        let mut built_in: Vec<_> = Builtin::ALL.iter().map(|listing| listing.name).collect();
        built_in.splice(built_in.len() - 1..built_in.len() - 1, LEVELS);
        let names: Vec<_> = given.iter().map(String::as_str).chain(built_in).collect();
        let mut entrants = Entrants::named(&names, harness, workers.reporter)?.bots_only()?;
        let mut keys = HashSet::new();
        entrants.entered.retain(|bot| keys.insert(bot.key()));
        let (sandbox, reporter) = (workers.sandbox, workers.reporter);
        let bots = OfferedBots { entrants, private, own_game: None, sandbox, reporter };
        entrants::prepare(&bots.entrants, bots.real_private(), workers).map(|_| bots)
    }

    fn real_private(&self) -> Vec<PathBuf> {
        let real = self.private.iter().flat_map(|path| path.canonicalize());
        real.chain(RunFolder::usual_place()).collect()
    }

    pub(super) fn list(&self) -> Value {
        let listed = |bot: &Entrant| json!({ "key": bot.key(), "name": bot.entry.name });
        self.entrants.entered.iter().map(listed).collect()
    }

    /// Each game, with the keys of the bots that cannot play it. The `featured` one is first.
    pub(super) fn presets(&self, featured: Option<&Rules>) -> Value {
        let preset = |(name, rules): (String, Rules)| {
            // The user can change a preset's board, so only built-in bots are marked as unable.
            let objection = |bot: &Entrant| {
                bots::any::objection(&Builtin::parse(&bot.entry.run)?.ok()?, &rules)
            };
            let unable = self.entrants.entered.iter().filter(|bot| objection(bot).is_some());
            let unable: Value = unable.map(Entrant::key).collect();
            // Whether a bot can have several opponents does not depend on the board.
            let for_more = rules.clone().for_players(3).ok();
            let cannot =
                |bot: &&Entrant| for_more.as_ref().is_none_or(|it| bot.check_can_play(it).is_err());
            let among_more: Value =
                self.entrants.entered.iter().filter(cannot).map(Entrant::key).collect();
            json!({ "name": name, "rules": rules, "unable": unable, "unableAmongMore": among_more })
        };
        let built_in = |preset: Preset| {
            Some((preset.name(), Shape::default().of_preset(Some(preset)).ok()?.rules))
        };
        let own = self.own_game.iter().map(|rules| (rules.to_string(), rules.clone()));
        let mut presets: Vec<_> = own.chain(Preset::ALL.into_iter().filter_map(built_in)).collect();
        presets.sort_by_key(|(_, rules)| Some(rules) != featured);
        presets.into_iter().map(preset).collect()
    }

    pub(super) fn find(&self, key: &str) -> Option<&Entrant> {
        self.entrants.entered.iter().find(|bot| bot.key() == key)
    }

    /// The entry and the player of a bot as its files are now. The cache holds the build of a
    /// version that has been built before.
    pub(super) fn build(
        &self,
        bot: &Entrant,
        settings: &Settings,
        stop: &Stop,
    ) -> Result<(Entry, Player)> {
        let alone = self.entrants.inspect_again(bot)?;
        alone.check_can_play(&settings.rules)?;
        let Settings { limits, confinement, .. } = settings;
        let (place, memory) = ((self.sandbox, stop.clone()), limits.memory_bytes);
        let workers = Workers::in_sandbox(place, Some(1), memory, confinement, self.reporter)?;
        let players = entrants::prepare(&alone, self.real_private(), &workers)?;
        let entry = alone.entered[0].entry.clone();
        let (_, player) = players[&entry.name].clone();
        Ok((entry, player))
    }
}
