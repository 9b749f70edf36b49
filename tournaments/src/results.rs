//! What standings need to know of the games played: a few bytes for each.

use std::collections::{BTreeMap, HashMap, HashSet};

use rules::{BySeat, Ending, GameId, Reason, Record, Seat, any};
use serde::{Deserialize, Serialize};

use crate::{Fixture, Points};

/// The outcome of one game.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// Who won and why.
    pub ending: Ending,
    /// How many moves each seat chose.
    pub own_moves: BySeat<u32>,
    /// Equal for games with the same moves.
    pub fingerprint: u64,
}

impl From<&Record> for Score {
    fn from(record: &Record) -> Score {
        Score {
            ending: record.result.ending(),
            own_moves: BySeat::from_fn(|seat| record.own_moves(seat)),
            fingerprint: record.fingerprint(),
        }
    }
}

#[doc(hidden)]
impl From<&any::Record> for Score {
    fn from(record: &any::Record) -> Score {
        let own_moves = BySeat::from_fn(|seat| record.own_moves(seat));
        Score { ending: record.result.ending(), own_moves, fingerprint: record.fingerprint() }
    }
}

/// Who was drawn to meet whom. It is recorded, so that no later ruling changes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// Its number, from 1. Groups are drawn once, as round 1. Round 0 withdraws all that was drawn.
    pub round: u32,
    /// Those in each list all meet. In a Swiss a list has two, or one who has a bye, and an
    /// entrant scores only in the first list that it is in.
    pub groups: Vec<Vec<String>>,
}

impl Round {
    pub(crate) fn entrants(&self) -> HashSet<&String> {
        self.groups.iter().flatten().collect()
    }
}

/// The games played so far, by id, and the rounds drawn.
#[derive(Debug, Default)]
pub struct Results {
    scores: HashMap<GameId, Score>,
    rounds: Vec<Round>,
}

impl Results {
    /// Counts a game, in place of any earlier one with its id, which is returned.
    pub fn insert(&mut self, id: GameId, score: Score) -> Option<Score> {
        self.scores.insert(id, score)
    }

    /// Stops counting a game, and returns its outcome if it had been played.
    pub fn remove(&mut self, id: &GameId) -> Option<Score> {
        self.scores.remove(id)
    }

    /// Notes a draw, in place of any earlier one of its round or of a later round.
    pub fn draw(&mut self, round: Round) {
        self.rounds.retain(|earlier| earlier.round < round.round);
        self.rounds.extend((round.round > 0).then_some(round));
    }

    /// Adds the lists of `late` to the round of that number, and leaves the later rounds alone.
    pub fn add_to_round(&mut self, late: Round) {
        if let Some(round) = self.rounds.iter_mut().find(|round| round.round == late.round) {
            round.groups.extend(late.groups);
        }
    }

    /// The rounds that have been drawn, in order.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.scores.len()
    }

    /// Whether no game has been played.
    pub fn is_empty(&self) -> bool {
        self.scores.is_empty()
    }

    /// The outcome of a fixture, if it has been played.
    pub fn get(&self, fixture: &Fixture<'_>) -> Option<Score> {
        self.scores.get(&fixture.pairing.id()).copied()
    }

    /// The number of different sequences of moves.
    pub fn distinct(&self) -> usize {
        self.scores.values().map(|score| score.fingerprint).collect::<HashSet<_>>().len()
    }

    /// How well the games that were played out tell their players apart.
    pub fn variety(&self) -> Variety {
        let played_out = || self.scores.values().filter(|score| !score.ending.reason.is_forfeit());
        Variety {
            played_out: played_out().count(),
            draws: played_out().filter(|score| score.ending.is_draw()).count(),
            distinct: played_out().map(|score| score.fingerprint).collect::<HashSet<_>>().len(),
        }
    }
}

/// Counts over the games that ended on the board.
#[derive(Clone, Copy, Debug)]
pub struct Variety {
    /// All such games.
    pub played_out: usize,
    /// Those that were drawn.
    pub draws: usize,
    /// The different sequences of moves among them.
    pub distinct: usize,
}

/// One player's totals over some games.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    /// Games finished.
    pub played: u32,
    /// Games won, by forfeit too.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost, by forfeit too.
    pub losses: u32,
    /// Games lost by the player's own fault.
    pub forfeits: u32,
    /// One for a win and a half for a draw, unless the tournament scores otherwise.
    pub points: f64,
    /// The forfeits, by reason.
    #[serde(skip)]
    pub forfeit_reasons: BTreeMap<Reason, u32>,
    #[serde(skip)]
    moves_in_wins: u64,
}

impl Tally {
    /// Adds a game in which the player had `seat`.
    pub fn add(&mut self, score: Score, seat: Seat) {
        self.add_worth(Points::default(), score, seat);
    }

    pub(crate) fn add_worth(&mut self, points: Points, score: Score, seat: Seat) {
        let ending = score.ending;
        self.played += 1;
        self.points += points.of(ending, seat);
        if ending.winner == Some(seat) {
            self.wins += 1;
            self.moves_in_wins += u64::from(score.own_moves[seat]);
        } else if ending.is_draw() {
            self.draws += 1;
        } else {
            self.losses += 1;
        }
        if ending.forfeited_by(seat) {
            self.forfeits += 1;
            *self.forfeit_reasons.entry(ending.reason).or_default() += 1;
        }
    }

    /// The mean number of own moves in games won, negated so that more is better.
    ///
    /// Division rounds correctly, so equal means are equal numbers.
    pub fn swiftness(&self) -> f64 {
        match self.wins {
            0 => f64::NEG_INFINITY,
            wins => -(self.moves_in_wins as f64) / f64::from(wins),
        }
    }
}
