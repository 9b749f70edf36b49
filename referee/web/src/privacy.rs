//! What the pages may show, and what they call entrants and games.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use common::input::folded;
use rules::any::Record;
use rules::{GameId, Stage, derive_seed};
use store::{Aliases, Manifest};

use crate::Nicknames;

#[derive(Clone, PartialEq)]
pub enum Privacy {
    /// For staff: the pages also show logs, authors and the evidence of forfeits.
    Private,
    Public,
    /// The pages show no student's name, and nothing that a bot wrote.
    Anonymous(Arc<Nicknames>),
}

pub(crate) struct Mask {
    is_private: bool,
    /// `None` unless the pages are anonymous.
    aliases: Option<Aliases>,
    /// What anonymous pages call each entrant, and the key for it in links. The key comes from the
    /// numbered alias, so that a new nickname breaks no link.
    called: HashMap<String, (String, String)>,
}

impl Mask {
    pub(crate) fn new(privacy: &Privacy, manifest: &Manifest) -> Mask {
        let mut mask = Mask::with(privacy, || manifest.aliases());
        let Privacy::Anonymous(nicknames) = privacy else { return mask };
        let mut taken: HashSet<_> = mask.called.values().map(|(alias, _)| folded(alias)).collect();
        let (staff, students): (Vec<_>, Vec<_>) = manifest.entrants.iter().partition(|e| e.staff);
        let staff = staff.into_iter().map(|entry| (&entry.name, &*entry.name));
        let mut chosen: Vec<_> =
            students.into_iter().filter_map(|e| Some((&e.name, nicknames.of(e)?))).collect();
        // A later entrant has a higher number, and so cannot take an earlier one's nickname.
        chosen.sort_by_key(|(name, _)| mask.called.get(*name).map(|(a, _)| (a.len(), a.clone())));
        for (name, own) in staff.chain(chosen) {
            let Some((shown, _)) = mask.called.get_mut(name) else { continue };
            *shown =
                if taken.insert(folded(own)) { own.into() } else { format!("{own} ({shown})") };
        }
        mask
    }

    /// For a game that has no run.
    pub(crate) fn of_game(privacy: &Privacy, record: &Record) -> Mask {
        let players = record.players.0.iter().zip(&record.versions.0);
        let players = players.map(|(name, version)| (name.as_str(), version.as_str()));
        Mask::with(privacy, || Aliases::new(record.seed, players))
    }

    fn with(privacy: &Privacy, aliases: impl FnOnce() -> Aliases) -> Mask {
        let aliases = matches!(privacy, Privacy::Anonymous(_)).then(aliases);
        let all = aliases.iter().flat_map(Aliases::all);
        let called =
            all.map(|(name, alias)| (name.clone(), (alias.clone(), key(&alias)))).collect();
        Mask { is_private: *privacy == Privacy::Private, aliases, called }
    }

    pub(crate) fn is_private(&self) -> bool {
        self.is_private
    }

    pub(crate) fn is_anonymous(&self) -> bool {
        self.aliases.is_some()
    }

    pub(crate) fn name<'a>(&'a self, name: &'a str) -> &'a str {
        match self.called.get(name) {
            Some((shown, _)) => shown,
            None if self.is_anonymous() => "A former entrant",
            None => name,
        }
    }

    /// What stands for an entrant in links and in the names of files.
    pub(crate) fn key(&self, name: &str) -> String {
        self.called.get(name).map_or_else(|| key(self.name(name)), |(_, key)| key.clone())
    }

    /// Anonymous pages hide a qualifier's rounds, because those reveal the order of the names.
    pub(crate) fn round(&self, stage: Stage, round: u32) -> Option<u32> {
        (!self.is_anonymous() || stage != Stage::Qualifier).then_some(round)
    }

    pub(crate) fn id(&self, id: &GameId) -> String {
        self.aliases.as_ref().map_or_else(|| id.to_string(), |aliases| aliases.game(id))
    }
}

fn key(name: &str) -> String {
    format!("{:012x}", derive_seed(0, &[name]) >> 16)
}
