//! What an entrant did in a run, as far as its mark depends on it.

use std::collections::{BTreeMap, HashMap};

use entrants::{Entry, Skipped, Submission};
use rules::Seat;
use store::Run;
use tournaments::{Fixture, Pairs, Score, Standings};

use super::Policy;

#[derive(Default)]
pub(super) struct Achievement {
    pub(super) is_late: bool,
    /// The score in the check, from 0 to 1.
    pub(super) check_score: Option<f64>,
    pub(super) place: Option<usize>,
    /// Its points in the qualifier, and the most that it could have had.
    pub(super) points: f64,
    pub(super) possible: f64,
    /// Whether every game of the run was forfeited by both sides, so that the places mean nothing.
    pub(super) is_void: bool,
    /// Whether it forfeited, and made no legal move in any game.
    pub(super) never_moved: bool,
    /// Its match against each staff bot that there are marks for.
    pub(super) staff_matches: Vec<StaffMatch>,
    pub(super) is_disqualified: bool,
    /// Why it took no part, or what it failed in the check.
    pub(super) note: Option<String>,
    /// The total that a ruling has set, and the reason.
    pub(super) ruled: Option<(f64, String)>,
}

#[derive(Default)]
pub(super) struct StaffMatch {
    /// The entrant's points, and then the staff bot's.
    pub(super) points: [f64; 2],
    pub(super) is_within_chance: bool,
}

/// One of an entrant's games that count, with the entrant's seat.
type Game<'a> = (&'a Fixture<'a>, Seat, Score);

impl Achievement {
    /// Each entrant that is not a staff bot.
    pub(super) fn of_entrants<'a>(
        run: &'a Run,
        standings: &Standings<'_>,
        policy: &Policy,
    ) -> Vec<(&'a Entry, Achievement)> {
        let mut games = HashMap::<_, Vec<Game<'_>>>::new();
        for game in &standings.played {
            for (seat, score) in Seat::BOTH.into_iter().zip(run.results().get(game).iter().cycle())
            {
                games.entry(game.pairing.players[seat]).or_default().push((game, seat, *score));
            }
        }
        let excluded: HashMap<_, _> =
            run.excluded().map(|(name, status, why)| (name, format!("{status}: {why}"))).collect();
        let has_result = Run::has_result(standings);
        let pairs = run.settings().qualifier().map_or(1, |qualifier| qualifier.format.pairs);
        let win = run.settings().scoring().0.win();
        let of_entrant = |entry: &'a Entry| {
            let row = standings.rows.iter().find(|row| row.name == entry.name);
            let (report, games) = (run.report(entry), games.get(&*entry.name));
            let games = games.map_or(&[][..], Vec::as_slice);
            let faults = report.filter(|report| !report.passed).map(|report| report.faults());
            let never_moved = games.iter().all(|(_, seat, score)| score.own_moves[*seat] == 0)
                && games.iter().any(|(_, seat, score)| score.ending.forfeited_by(*seat));

            let achievement = Achievement {
                check_score: report.map(|report| report.score),
                place: row.and_then(|row| row.place),
                points: row.map_or(0.0, |row| row.tally.points),
                possible: win
                    * f64::from(row.map_or(0, |row| row.tally.played + 2 * pairs * row.byes)),
                is_void: !has_result,
                never_moved,
                staff_matches: policy.beat.iter().map(|(bot, _)| staff_match(games, bot)).collect(),
                is_disqualified: run.is_disqualified(entry),
                note: excluded.get(&*entry.name).cloned().or(faults),
                ..Achievement::of_submission(run, &entry.name, entry.submission.as_ref())
            };
            (entry, achievement)
        };
        run.entries().iter().filter(|entry| !entry.staff).map(of_entrant).collect()
    }

    pub(super) fn of_skipped(run: &Run, skipped: &Skipped) -> Achievement {
        Achievement {
            note: Some(format!("not entered: {}", skipped.reason)),
            ..Achievement::of_submission(run, &skipped.name, skipped.submission.as_ref())
        }
    }

    fn of_submission(run: &Run, name: &str, submission: Option<&Submission>) -> Achievement {
        Achievement {
            is_late: submission.is_some_and(|submission| submission.late),
            ruled: run.ruled_mark(name).map(|(mark, ruling)| (mark, ruling.reason.clone())),
            ..Achievement::default()
        }
    }
}

fn staff_match(games: &[Game<'_>], bot: &str) -> StaffMatch {
    let (mut points, mut pairs) = ([0.0; 2], BTreeMap::<_, Vec<_>>::new());
    for &(Fixture { pairing, .. }, seat, score) in games {
        if pairing.players[seat.other()] == bot {
            let half_points = [seat, seat.other()].map(|seat| score.ending.half_points(seat));
            points = [0, 1].map(|side| points[side] + f64::from(half_points[side]) / 2.0);
            pairs.entry(pairing.pair).or_default().push((score, half_points[0]));
        }
    }
    let (mut seen, mut distinct) = (Vec::new(), Pairs::default());
    for pair in pairs.values().filter(|pair| pair.len() == 2) {
        // Bots with no randomness repeat their games, and a repeat is no further evidence.
        let moves = [pair[0].0.fingerprint, pair[1].0.fingerprint];
        let is_forfeited = pair.iter().all(|(score, _)| score.ending.reason.is_forfeit());
        if is_forfeited || !seen.contains(&moves) {
            distinct.0[(pair[0].1 + pair[1].1) as usize] += 1;
            seen.push(moves);
        }
    }
    let estimate = distinct.estimate();
    StaffMatch { points, is_within_chance: estimate.is_some_and(|e| e.low <= 0.0 && 0.0 <= e.high) }
}
