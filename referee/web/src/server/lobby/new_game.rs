//! A page's request for a game.

use common::input::folded;
use common::{Error, Result};
use entrants::{Entry, tidy};
use rules::any::{BySeat, Ply};
use serde::Deserialize;
use settings::{GameOptions, LimitOptions, Schedule, Settings};
use store::{Manifest, Side};

use super::bots::OfferedBots;

const NAME_CHARS: usize = 40;
const LONGEST_MOVE_MS: u32 = 30_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct NewGame {
    game: GameOptions,
    players: BySeat<Side>,
    time_ms: Option<u32>,
    /// The moves to start after, as a person would type them.
    #[serde(default)]
    moves: String,
}

impl NewGame {
    /// Returns the sides, the manifest of the game's run, and the opening moves.
    pub(super) fn check(
        self,
        bots: &OfferedBots,
        limits: &LimitOptions,
    ) -> Result<(BySeat<Side>, Manifest, Vec<Ply>)> {
        // A page may ask for the server's own rules program, and never for a path.
        let players = self.players.0.len();
        let origin = match (self.game.program(), &bots.own_game) {
            (None, _) => self.game.origin_for(players)?,
            (Some(_), Some(rules)) => self.game.loaded_as(rules).origin_for(players)?,
            (Some(_), None) => return Err(Error::input("the server no longer offers that game")),
        };
        if self.time_ms.is_some_and(|ms| !(1..=LONGEST_MOVE_MS).contains(&ms)) {
            return Err(Error::input(format!("a move may take 1 to {LONGEST_MOVE_MS} ms")));
        }
        let sides = self.players.map(|Side { bot, name, colour }| Side {
            name: if bot.is_none() { clipped(name) } else { String::new() },
            colour: clipped(colour),
            bot: bot.clone(),
        });
        let mut entries = Vec::<Entry>::new();
        for seat in sides.seats() {
            let mut entry = match &sides[seat] {
                Side { bot: Some(key), .. } => {
                    let gone =
                        || Error::input("the server no longer offers the bot that you chose");
                    let bot = bots.find(key).ok_or_else(gone)?;
                    bot.check_can_play(&origin.rules).map(|()| bot.entry.clone())?
                }
                Side { name, .. } if name.is_empty() => person(format!("Player {seat}")),
                Side { name, .. } => person(name.clone()),
            };
            let is_free =
                |name: &String| entries.iter().all(|other| folded(&other.name) != folded(name));
            let numbered = (2..).map(|number| format!("{}-{number}", entry.name));
            let name = [entry.name.clone()].into_iter().chain(numbered).find(is_free);
            entry.name = name.expect("the numbers do not end");
            entries.push(entry);
        }
        let time_ms = self.time_ms.filter(|_| !limits.has_time());
        let limits = limits.clone().with_time(time_ms, &origin.rules);
        let settings = Settings::new(None, origin, limits, Schedule::Play { opening: 0 });
        let mut manifest = Manifest::among(None, settings, entries);
        let opening = manifest.start_after(&self.moves)?.untimed_plies();
        Ok((sides, manifest, opening))
    }
}

fn person(name: String) -> Entry {
    Entry { name, ..Entry::human() }
}

fn clipped(text: &str) -> String {
    let start: String = text.trim().chars().take(NAME_CHARS).collect();
    if start.is_empty() { start } else { tidy(&start) }
}
