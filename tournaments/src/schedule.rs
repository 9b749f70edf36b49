//! Who meets whom in the qualifier, and which of those games have been played.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rules::{Seat, Stage, derive_seed};

use crate::groups::{self, round_robin};
use crate::scorecard::Scorecard;
use crate::{Fixture, Format, Results, Round, Tournament, swiss};

/// The qualifier as far as it has been played. Entrants are indices into the sorted names.
#[derive(Default)]
pub(crate) struct Scored<'a> {
    pub(crate) cards: Vec<Scorecard>,
    pub(crate) played: Vec<Fixture<'a>>,
    pub(crate) due: Vec<Fixture<'a>>,
    /// The games of `played` in which a seat scores no points.
    pub(crate) unscored: Vec<(Fixture<'a>, Seat)>,
    /// The groups, if that is the format and they have been drawn.
    pub(crate) groups: Vec<Vec<usize>>,
    /// The games of the rounds that are still to be drawn.
    pub(crate) undrawn: usize,
}

/// One match of the qualifier.
#[derive(Clone, Copy)]
struct Meeting {
    round: u32,
    two: [usize; 2],
    /// Whether each of the two scores in it.
    scores: [bool; 2],
}

impl Meeting {
    fn new(round: u32, two: [usize; 2]) -> Meeting {
        Meeting { round, two, scores: [true; 2] }
    }
}

impl Tournament {
    /// Whether an entrant meets all the others whatever the draw, so that its points do not
    /// compare with theirs.
    pub(crate) fn meets_everyone(&self, entrant: usize) -> bool {
        match self.qualifier.format {
            Format::RoundRobin => false,
            Format::Groups | Format::Swiss => self.staff.contains(&self.names[entrant]),
            Format::Gauntlet => self.qualifier.against.contains(&self.names[entrant]),
        }
    }

    /// The entrants who are drawn, in the order of a lot.
    pub(crate) fn field(&self) -> Vec<usize> {
        let mut field: Vec<_> =
            (0..self.names.len()).filter(|&e| !self.meets_everyone(e)).collect();
        field
            .sort_by_cached_key(|&entrant| derive_seed(self.seed, &["draw", &self.names[entrant]]));
        field
    }

    /// How many rounds a Swiss has. The field of its first round decides that.
    fn rounds(&self, drawn: &[Round], field: usize) -> u32 {
        let first = drawn.first().map_or(field, |round| round.entrants().len());
        self.qualifier.rounds.unwrap_or(swiss::usual_rounds(first))
    }

    /// The round to draw now, if there is one and no game comes before it. If groups take
    /// latecomers, it is their one round again, with the latecomers in it.
    pub fn next_round(&self, results: &Results) -> Option<Round> {
        let drawn = results.rounds();
        if let Some((round, late)) = self.missed_rounds(drawn).next() {
            return (self.qualifier.format == Format::Groups).then(|| self.regroup(round, &late));
        }
        let (scored, field) = (self.score(results, drawn), self.field());
        let round = drawn.len() as u32 + 1;
        let groups = match self.qualifier.format {
            _ if scored.undrawn == 0 || (round > 1 && !scored.due.is_empty()) => return None,
            Format::Groups => groups::deal(&field, self.qualifier.group_size),
            _ => {
                // The first round is by lot alone, however many matches against staff are over.
                let cards = if round == 1 {
                    vec![Scorecard::default(); self.names.len()]
                } else {
                    scored.cards
                };
                let chance = derive_seed(self.seed, &["swiss", &round.to_string()]);
                swiss::pair(&field, &cards, self.rounds(drawn, field.len()), chance)
            }
        };
        Some(Round { round, groups: self.named(groups) })
    }

    pub(crate) fn named(&self, groups: Vec<Vec<usize>>) -> Vec<Vec<String>> {
        let named = |group: Vec<usize>| group.into_iter().map(|e| self.names[e].clone()).collect();
        groups.into_iter().map(named).collect()
    }

    /// The qualifier's standing, counting only the rounds that are in `drawn`.
    pub(crate) fn score<'a>(&'a self, results: &Results, drawn: &[Round]) -> Scored<'a> {
        let (count, field) = (self.names.len(), self.field());
        let mut scored = Scored { cards: vec![Scorecard::default(); count], ..Scored::default() };
        let games_a_match = 2 * self.qualifier.pairs as usize;
        let games_among = |size: usize| size * size.saturating_sub(1) / 2 * games_a_match;
        for opponent in (0..count).filter(|&entrant| self.meets_everyone(entrant)) {
            for &entrant in &field {
                self.meet(&mut scored, results, Meeting::new(1, [entrant, opponent]), 0);
            }
        }
        match (self.qualifier.format, drawn.first()) {
            (Format::Gauntlet, _) => {}
            (Format::RoundRobin, _) => {
                for (round, two) in round_robin(count) {
                    self.meet(&mut scored, results, Meeting::new(round, two), 0);
                }
            }
            (Format::Groups, None) => {
                let groups = groups::deal(&field, self.qualifier.group_size);
                scored.undrawn = groups.iter().map(|group| games_among(group.len())).sum();
            }
            (Format::Groups, Some(draw)) => {
                for group in draw.groups.iter().map(|group| self.present(group)) {
                    for (round, two) in round_robin(group.len()) {
                        let meeting = Meeting::new(round, two.map(|place| group[place]));
                        self.meet(&mut scored, results, meeting, 0);
                    }
                    scored.groups.push(group);
                }
                if let Some((_, late)) = self.missed_rounds(drawn).next() {
                    let games = |round: &Round| -> usize {
                        round.groups.iter().map(|g| games_among(self.present(g).len())).sum()
                    };
                    scored.undrawn = games(&self.regroup(draw, &late)) - games(draw);
                }
            }
            (Format::Swiss, _) => {
                self.score_swiss(&mut scored, results, drawn);
                let left = (self.rounds(drawn, field.len()) as usize).saturating_sub(drawn.len());
                let missed: usize = self.missed_rounds(drawn).map(|(_, late)| late.len()).sum();
                scored.undrawn = (left * (field.len() / 2) + missed) * games_a_match;
            }
        }
        scored
    }

    /// The members of a group who have not left since it was drawn.
    pub(crate) fn present(&self, group: &[String]) -> Vec<usize> {
        let indices = group.iter().filter_map(|name| self.names.binary_search(name).ok());
        indices.filter(|&entrant| !self.meets_everyone(entrant)).collect()
    }

    fn score_swiss<'a>(&'a self, scored: &mut Scored<'a>, results: &Results, drawn: &[Round]) {
        let mut meetings = HashMap::new();
        for &Round { round, ref groups } in drawn {
            let mut is_free = vec![true; self.names.len()];
            let mut scores = |entrant: usize| std::mem::take(&mut is_free[entrant]);
            for group in groups {
                match self.present(group)[..] {
                    [a, b] => {
                        let earlier = meetings.entry([a.min(b), a.max(b)]).or_insert(0);
                        let meeting =
                            Meeting { round, two: [a, b], scores: [scores(a), scores(b)] };
                        self.meet(scored, results, meeting, *earlier);
                        *earlier += 1;
                    }
                    [alone] if scores(alone) => {
                        scored.cards[alone].byes += 1;
                        scored.cards[alone].tally.points +=
                            2.0 * f64::from(self.qualifier.pairs) * self.points.win();
                    }
                    _ => {}
                }
            }
        }
    }

    /// Scores a match between two who have had `earlier` ones, with any extra pairs.
    fn meet<'a>(
        &'a self,
        scored: &mut Scored<'a>,
        results: &Results,
        meeting: Meeting,
        earlier: u32,
    ) {
        let pairs = self.qualifier.pairs;
        self.score_pairs(scored, results, meeting, earlier * pairs + 1..=(earlier + 1) * pairs);
        let is_staff = meeting.two.map(|entrant| self.staff.contains(&self.names[entrant]));
        let staff = (is_staff[0] != is_staff[1]).then(|| meeting.two[usize::from(is_staff[1])]);
        if let Some(&all) = staff.and_then(|staff| self.staff_pairs.get(&self.names[staff])) {
            let extra = Meeting { scores: [false; 2], ..meeting };
            self.score_pairs(scored, results, extra, pairs + 1..=all);
        }
    }

    fn score_pairs<'a>(
        &'a self,
        Scored { cards, played, due, unscored, .. }: &mut Scored<'a>,
        results: &Results,
        Meeting { round, two, scores }: Meeting,
        pairs: RangeInclusive<u32>,
    ) {
        let players = two.map(|entrant| self.names[entrant].as_str());
        let (mut points, games) = ([0.0; 2], played.len());
        for pair in pairs.map(|pair| Fixture::pair(Stage::Qualifier, round, players, pair)) {
            for (fixture, seat) in pair.into_iter().zip(Seat::BOTH) {
                let Some(score) = results.get(&fixture) else {
                    due.push(fixture);
                    continue;
                };
                for (side, seat) in [seat, seat.other()].into_iter().enumerate() {
                    points[side] += self.points.of(score.ending, seat);
                    match scores[side] {
                        true => cards[two[side]].tally.add_worth(self.points, score, seat),
                        false => unscored.push((fixture, seat)),
                    }
                }
                played.push(fixture);
            }
        }
        for side in (0..2).filter(|_| played.len() > games) {
            let card = &mut cards[two[side]];
            let matches = if scores[side] { &mut card.against } else { &mut card.unscored };
            matches.push((two[1 - side], points[side]));
        }
    }
}
