//! A run's results, rulings and checks. The moves are left out, so that any run fits in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rules::any::Record;
use rules::{Ending, GameId, Reason, Seat};
use settings::SAFE_SHARE;
use tournaments::{Fixture, Results, Score};

use crate::{CheckReport, Decision, Manifest, Note, Ruling, UpdateNote};

/// Several examples of each kind of forfeit are kept, because a ruling may withdraw one.
const EXAMPLES: usize = 4;

/// One forfeit that stands for all of a bot's forfeits for one reason.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Example {
    /// Whether the opponent forfeited too, so that the detail is about both.
    is_shared: bool,
    pub id: GameId,
    pub detail: String,
}

#[derive(Default)]
pub struct LogSummary {
    pub results: Results,
    pub rulings: Vec<Ruling>,
    pub updates: Vec<UpdateNote>,
    /// The entrants that were added to the draw, or whose earlier version's results went into it.
    pub changed_since_draw: BTreeSet<String>,
    /// How many rulings the log has. Unlike `rulings`, this includes those about former versions
    /// of entrants, so an update does not change it.
    pub rulings_made: usize,
    /// Each game that a ruling has had played again, with how many rulings came before that one.
    replays: HashMap<GameId, usize>,
    /// The results that were set by a ruling.
    pub ruled: HashMap<GameId, Ending>,
    /// The report on each entrant's check, by the entrant's name and version.
    pub(crate) checks: HashMap<(String, String), CheckReport>,
    /// The largest share of a move's time that each bot took, where that is close to all of it.
    pub close_calls: BTreeMap<String, f64>,
    /// Each kind of processor that has played, with one host that has it.
    pub processors: BTreeMap<String, String>,
    examples: BTreeMap<(String, Reason), BTreeSet<Example>>,
}

impl LogSummary {
    pub(crate) fn add(&mut self, record: &Record) {
        self.withdraw(&record.id);
        self.results.insert(record.id.clone(), Score::from(record));
        if let Some(processor) = &record.processor
            && !self.processors.contains_key(processor)
        {
            self.processors.insert(processor.clone(), record.host.clone().unwrap_or_default());
        }
        for (ply, allowance) in record.allowances() {
            let share = allowance.share_used(ply);
            if share > SAFE_SHARE {
                let name = record.players[ply.seat].clone();
                let most = self.close_calls.entry(name).or_default();
                *most = share.max(*most);
            }
        }
        let ending = record.result.ending();
        for seat in Seat::BOTH.into_iter().filter(|&seat| ending.forfeited_by(seat)) {
            let (id, detail) = (record.id.clone(), record.result.detail.clone());
            // The first in sorted order are kept, so the order of play does not affect the choice.
            let kept =
                self.examples.entry((record.players[seat].clone(), ending.reason)).or_default();
            kept.insert(Example { is_shared: ending.winner.is_none(), id, detail });
            if kept.len() > EXAMPLES {
                kept.pop_last();
            }
        }
    }

    pub(crate) fn note(&mut self, note: Note, manifest: &Manifest) {
        let ruling = match note {
            Note::Pairing(round) => {
                match (round.round, self.results.rounds().first()) {
                    (0, _) => self.changed_since_draw.clear(),
                    // Groups take latecomers by being noted again.
                    (1, Some(before)) => {
                        let before: BTreeSet<_> = before.groups.iter().flatten().collect();
                        let late = round.groups.iter().flatten().filter(|e| !before.contains(e));
                        self.changed_since_draw.extend(late.cloned());
                    }
                    _ => {}
                }
                return self.results.draw(round);
            }
            Note::LatePairing(round) => {
                let late = round.groups.iter().filter_map(|group| group.first());
                self.changed_since_draw.extend(late.cloned());
                return self.results.add_to_round(round);
            }
            Note::Update(update) => return self.add_update(update),
            Note::Check { name, version, report } => {
                return drop(self.checks.insert((name, version), report));
            }
            Note::Ruling(ruling) => ruling,
        };
        let earlier = self.rulings_made;
        self.rulings_made += 1;
        match &ruling.decision {
            Decision::Result { game, .. } | Decision::Replay { game }
                if manifest.has_replaced(&game.players.0, &game.versions.0) =>
            {
                return;
            }
            Decision::Replay { game } => {
                self.withdraw(&game.id);
                self.replays.insert(game.id.clone(), earlier);
            }
            &Decision::Result { ref game, winner, draw } => {
                if let Some(score) = self.withdraw(&game.id) {
                    let ending = Ending::decreed(winner, draw);
                    self.results.insert(game.id.clone(), Score { ending, ..score });
                    self.ruled.insert(game.id.clone(), ending);
                }
            }
            Decision::Disqualify { .. } | Decision::Reinstate { .. } | Decision::Mark { .. } => {}
        }
        self.rulings.push(ruling);
    }

    fn add_update(&mut self, update: UpdateNote) {
        let drawn = self.results.rounds().get(1).into_iter().flat_map(|round| &round.groups);
        let changed = drawn.flatten().filter(|&name| update.versions.contains_key(name));
        self.changed_since_draw.extend(changed.cloned());
        // A referee that is killed before it has written `run.json` makes the same update again.
        let is_repeated =
            |last: &UpdateNote| last.versions == update.versions && last.removed == update.removed;
        if !self.updates.last().is_some_and(is_repeated) {
            self.updates.push(update);
        }
    }

    fn withdraw(&mut self, id: &GameId) -> Option<Score> {
        let score = self.results.remove(id)?;
        self.ruled.remove(id);
        self.examples.values_mut().for_each(|kept| kept.retain(|example| example.id != *id));
        Some(score)
    }

    /// The games that the rulings after the first `count` have ordered to be played again.
    pub fn replays_since(&self, count: usize) -> impl Iterator<Item = &GameId> {
        self.replays.iter().filter(move |(_, earlier)| **earlier >= count).map(|(id, _)| id)
    }

    /// Whether a record's game has a result, though that may not count at present.
    pub(crate) fn has_result(&self, record: &Record) -> bool {
        let pairing = record.pairing();
        self.results.get(&Fixture { pairing, round: record.round, lightning: false }).is_some()
    }

    pub fn example(&self, name: &str, reason: Reason) -> Option<&Example> {
        self.examples.get(&(name.to_owned(), reason))?.first()
    }
}
