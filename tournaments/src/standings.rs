//! A whole tournament: where it stands, and which games are due.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rules::{GameId, Reason, Seat};
use serde::Serialize;

use crate::knockout::Bracket;
use crate::schedule::Scored;
use crate::scorecard::Scorecard;
use crate::tiebreak::{Ranked, Ranking};
use crate::{
    Fixture, Format, Match, Points, Rating, Results, Settled, Split, Tally, Tiebreak, Tournament,
    ratings,
};

/// A tournament as far as it has been played.
#[derive(Clone, Debug)]
pub struct Standings<'a> {
    /// The entrants in the order of their places, which are provisional while games remain.
    pub rows: Vec<Row<'a>>,
    /// The playoff's matches, round by round; none until the qualifier is over.
    pub matches: Vec<Match<'a>>,
    /// The games that can be played now. There may be none until the next round is drawn.
    pub due: Vec<Fixture<'a>>,
    /// The games that count.
    pub played: Vec<Fixture<'a>>,
    /// The games still to play, if no more lightning pairs are needed.
    pub remaining: usize,
}

/// One entrant's line of the standings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row<'a> {
    /// The final place, from 1. Staff have none.
    pub place: Option<usize>,
    /// The place after the qualifier, from 1. Staff have none.
    pub rank: Option<usize>,
    /// The entrant.
    pub name: &'a str,
    /// Its totals in the qualifier.
    #[serde(flatten)]
    pub tally: Tally,
    /// How many matches it was given for want of an opponent.
    pub byes: u32,
    /// Its group and its place there, both from 1.
    #[serde(flatten)]
    pub group: Option<InGroup>,
    /// See [`Standings::rate`].
    #[serde(flatten)]
    pub rating: Option<Rating>,
    /// What settled its rank, if it was level with others.
    pub tiebreak: Option<Settled>,
    /// Each step that narrowed that tie.
    #[serde(skip)]
    pub splits: Vec<Arc<Split<'a>>>,
    /// Its forfeits in all stages, by reason.
    pub forfeit_reasons: BTreeMap<Reason, u32>,
    /// The points that it scored in each match of the qualifier, with the opponent. The
    /// [unscored games](Tournament::unscored_games) are here too, though not in `tally`.
    #[serde(skip)]
    pub against: Vec<(&'a str, f64)>,
}

/// Where an entrant stands in a qualifier of groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct InGroup {
    /// The group, from 1.
    pub group: usize,
    /// The place within it, from 1.
    pub group_place: usize,
}

impl<'a> Row<'a> {
    /// The row of an entrant that has a place and nothing else but its totals.
    pub fn alone(place: usize, name: &'a str, tally: Tally) -> Row<'a> {
        let (place, forfeit_reasons) = (Some(place), tally.forfeit_reasons.clone());
        Row { place, rank: place, name, tally, forfeit_reasons, ..Row::default() }
    }

    /// The points that it scored against an opponent in the qualifier, if they have met.
    pub fn points_against(&self, name: &str) -> Option<f64> {
        let matches = self.against.iter().filter(|(other, _)| *other == name);
        matches.map(|&(_, points)| points).reduce(|sum, points| sum + points)
    }
}

impl Standings<'_> {
    /// Gives a rating to each entrant that has played, from the games of the qualifier.
    pub fn rate(&mut self) {
        let has_played = |row: &&mut Row<'_>| row.tally.played > 0 || !row.against.is_empty();
        let mut rated: Vec<_> = self.rows.iter_mut().filter(has_played).collect();
        rated.sort_by_key(|row| row.name);
        let index: HashMap<_, _> = rated.iter().map(|row| row.name).zip(0..).collect();
        let wins = |row: &&mut Row<'_>| {
            row.against.iter().map(|&(name, points)| (index[name], points)).collect()
        };
        let fitted = ratings::rate(&rated.iter().map(wins).collect::<Vec<_>>(), ratings::PRIOR);
        rated.into_iter().zip(fitted).for_each(|(row, rating)| row.rating = Some(rating));
    }
}

impl Tournament {
    /// Where the tournament stands after `results`.
    pub fn standings(&self, results: &Results) -> Standings<'_> {
        let scored = self.score(results, results.rounds());
        let mut rows = self.rows(&scored);
        let Scored { mut played, mut due, undrawn, .. } = scored;
        let seats: Vec<_> = (0..rows.len()).filter(|&index| rows[index].rank.is_some()).collect();
        let bracket = if due.is_empty() && undrawn == 0 {
            self.playoff
                .bracket(&seats.iter().map(|&index| rows[index].name).collect::<Vec<_>>(), results)
        } else {
            Bracket::default()
        };
        for side in bracket.matches.iter().flat_map(|played| &played.sides) {
            for (&reason, count) in &side.tally.forfeit_reasons {
                *rows[seats[side.seed - 1]].forfeit_reasons.entry(reason).or_default() += count;
            }
        }
        // The playoff reorders those who were in it, around any staff.
        let placed: Vec<_> =
            bracket.order.iter().map(|&seed| std::mem::take(&mut rows[seats[seed]])).collect();
        for ((row, &index), place) in placed.into_iter().zip(&seats).zip(1..) {
            rows[index] = Row { place: Some(place), ..row };
        }

        let begun = bracket.matches.iter().filter(|played| played.sides.len() == 2).count();
        let not_begun = self.playoff.games(seats.len()) - begun * 2 * self.playoff.pairs as usize;
        played.extend(bracket.matches.iter().flat_map(|played| &played.games));
        due.extend(bracket.due);
        Standings {
            rows,
            matches: bracket.matches,
            played,
            remaining: due.len() + undrawn + not_begun,
            due,
        }
    }

    /// Like [`Standings::rate`], but counts 1, ½ and 0 whatever the games are worth in the standings.
    #[doc(hidden)]
    pub fn rate(&self, standings: &mut Standings<'_>, results: &Results) {
        if self.points == Points::default() {
            return standings.rate();
        }
        let plain = self.clone().with_points(Points::default());
        let mut rated = plain.standings(results);
        rated.rate();
        let ratings: HashMap<_, _> = rated.rows.iter().map(|row| (row.name, row.rating)).collect();
        standings.rows.iter_mut().for_each(|row| row.rating = ratings[row.name]);
    }

    /// The games of the qualifier that have been played, and in which a seat scores no points.
    /// They are a staff bot's extra pairs, and the matches that an entrant gives to a latecomer.
    pub fn unscored_games(&self, results: &Results) -> HashSet<(GameId, Seat)> {
        let unscored = self.score(results, results.rounds()).unscored;
        unscored.into_iter().map(|(fixture, seat)| (fixture.pairing.id(), seat)).collect()
    }

    /// Everyone in the order of the qualifier, with those who met all the others last.
    fn rows<'a>(&'a self, Scored { cards, groups, .. }: &Scored<'a>) -> Vec<Row<'a>> {
        let mut tiebreaks = self.qualifier.tiebreaks.clone();
        tiebreaks
            .retain(|&step| step != Tiebreak::Buchholz || self.qualifier.format == Format::Swiss);
        let ranking = Ranking { names: &self.names, cards, tiebreaks, seed: self.seed };
        let points = |card: &Scorecard| card.tally.points;
        let (mut in_group, mut tiers) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for (members, group) in groups.iter().zip(1..) {
            for (place, (entrant, splits)) in ranking.rank(members, points).into_iter().enumerate()
            {
                in_group.insert(entrant, (InGroup { group, group_place: place + 1 }, splits));
                tiers.resize(tiers.len().max(place + 1), Vec::new());
                tiers[place].push(entrant);
            }
        }
        let per_game = |card: &Scorecard| card.tally.points / f64::from(card.tally.played.max(1));
        let mut ranked: Vec<Ranked<'a>> =
            tiers.iter().flat_map(|tier| ranking.rank(tier, per_game)).collect();
        let ungrouped = (0..cards.len()).filter(|entrant| !in_group.contains_key(entrant));
        let (apart, drawn): (Vec<_>, Vec<_>) =
            ungrouped.partition(|&entrant| self.meets_everyone(entrant));
        ranked.extend([drawn, apart].iter().flat_map(|entrants| ranking.rank(entrants, points)));

        let mut ranks = 1..;
        let named = |&(other, points): &(usize, f64)| (self.names[other].as_str(), points);
        let row = |(entrant, later): Ranked<'a>| {
            let (card, name) = (&cards[entrant], &self.names[entrant]);
            let (group, earlier) = in_group.remove(&entrant).unzip();
            let splits = [earlier.unwrap_or_default(), later].concat();
            let rank = (!self.meets_everyone(entrant) && !self.staff.contains(name))
                .then(|| ranks.next())
                .flatten();
            Row {
                place: rank,
                rank,
                name,
                tally: card.tally.clone(),
                byes: card.byes,
                group,
                rating: None,
                tiebreak: splits.last().map(|split| split.by),
                splits,
                forfeit_reasons: card.tally.forfeit_reasons.clone(),
                against: card.meetings().map(named).collect(),
            }
        };
        ranked.into_iter().map(row).collect()
    }
}
