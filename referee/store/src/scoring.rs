//! How each recorded game is scored today, after rulings, updates and new draws.

use std::collections::{BTreeMap, HashSet};

use rules::any::Record;
use rules::{Ending, GameId, Reason, Seat, Stage, any};
use schemars::JsonSchema;
use serde::Serialize;
use tournaments::{Standings, Tally, Tournament};

use crate::Run;

/// What has become of a game since it was played.
#[derive(Clone, Copy)]
pub enum Scoring {
    AsPlayed,
    /// A ruling has set its result.
    Ruled(Ending),
    /// It is to be played again, or its players no longer meet.
    Uncounted,
}

impl Scoring {
    /// "a draw" and the like, if a ruling has set the result.
    pub fn ruled_result(self, players: &any::BySeat<String>) -> Option<String> {
        let Scoring::Ruled(ending) = self else { return None };
        Some(match ending.winner {
            Some(seat) => format!("a win for {}", players[seat]),
            None if ending.is_draw() => "a draw".into(),
            None => "a loss for both".into(),
        })
    }
}

/// A game's record, with how it is scored unless that is as it was played.
#[derive(Serialize, JsonSchema)]
pub struct ScoredRecord<'a> {
    #[serde(flatten)]
    record: &'a Record,
    /// False for a game that the standings leave out, and otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<bool>,
    /// The result that a ruling has set.
    #[serde(skip_serializing_if = "Option::is_none")]
    ruling: Option<RuledResult>,
}

/// With no winner and no draw, it is a loss for both.
#[derive(Serialize, JsonSchema)]
struct RuledResult {
    winner: Option<Seat>,
    draw: bool,
}

impl ScoredRecord<'_> {
    pub fn new(record: &Record, scoring: Scoring) -> ScoredRecord<'_> {
        let counts = matches!(scoring, Scoring::Uncounted).then_some(false);
        let ruling = match scoring {
            Scoring::Ruled(end) => Some(RuledResult { winner: end.winner, draw: end.is_draw() }),
            Scoring::AsPlayed | Scoring::Uncounted => None,
        };
        ScoredRecord { record, counts, ruling }
    }
}

impl Run {
    /// The standings of `tournament`. A ruling that both players lose is stored as two forfeits,
    /// since an [`Ending`] has no other way to say it. This takes those off the forfeit counts.
    pub fn standings<'a>(&self, tournament: &'a Tournament) -> Standings<'a> {
        let mut standings = tournament.standings(self.results());
        if self.summary.ruled.is_empty() {
            return standings;
        }
        let unscored = self.unscored_games();
        for game in &standings.played {
            let ruled = self.summary.ruled.get(&game.pairing.id());
            let Some(ending) = ruled.filter(|ending| ending.forfeited_by(Seat::First)) else {
                continue;
            };
            let scores = |&seat: &Seat| !unscored.contains(&(game.pairing.id(), seat));
            let names =
                Seat::BOTH.into_iter().filter(scores).map(|seat| game.pairing.players[seat]);
            let names: Vec<_> = names.collect();
            for row in standings.rows.iter_mut().filter(|row| names.contains(&row.name)) {
                take_one(&mut row.forfeit_reasons, ending.reason);
                if game.pairing.stage == Stage::Qualifier {
                    take_forfeit(&mut row.tally, ending.reason);
                }
            }
            let matches = standings.matches.iter_mut().filter(|played| played.games.contains(game));
            for side in matches.flat_map(|played| &mut played.sides) {
                take_forfeit(&mut side.tally, ending.reason);
            }
        }
        standings
    }

    /// The games of the qualifier in which a seat scores no points.
    pub fn unscored_games(&self) -> HashSet<(GameId, Seat)> {
        let may_have_some =
            !self.manifest.staff_pairs.is_empty() || !self.summary.updates.is_empty();
        let tournament = self.tournament().filter(|_| may_have_some);
        tournament.map(|tournament| tournament.unscored_games(self.results())).unwrap_or_default()
    }

    /// A function that says how the latest game with an id is scored.
    pub(crate) fn scoring(&self) -> impl Fn(&GameId) -> Scoring {
        let counting: Option<HashSet<_>> = self.tournament().map(|tournament| {
            self.standings(&tournament).played.iter().map(|game| game.pairing.id()).collect()
        });
        move |id| match self.summary.ruled.get(id) {
            _ if counting.as_ref().is_some_and(|ids| !ids.contains(id)) => Scoring::Uncounted,
            Some(&ending) => Scoring::Ruled(ending),
            None => Scoring::AsPlayed,
        }
    }
}

fn take_forfeit(tally: &mut Tally, reason: Reason) {
    tally.forfeits -= 1;
    take_one(&mut tally.forfeit_reasons, reason);
}

fn take_one(counts: &mut BTreeMap<Reason, u32>, reason: Reason) {
    counts.entry(reason).and_modify(|count| *count -= 1);
    counts.retain(|_, count| *count > 0);
}
