//! Why one entrant has its place, in sentences that the terminal and the pages share.

use std::collections::HashMap;
use std::sync::Arc;

use common::text;
use entrants::Entry;
use tournaments::{Decider, Match, Row, Settled, Split, Standings, Tiebreak};

use crate::Run;

pub struct Explainer<'a, F> {
    run: &'a Run,
    standings: &'a Standings<'a>,
    called: F,
    /// The sentence about each tie. It is shared, since a whole class may be in one tie.
    ties: HashMap<*const Split<'a>, Arc<str>>,
}

impl<'a, F: Fn(&str) -> String> Explainer<'a, F> {
    /// `called` gives the name to use for an entrant.
    pub fn new(run: &'a Run, standings: &'a Standings<'a>, called: F) -> Self {
        Explainer { run, standings, called, ties: HashMap::new() }
    }

    /// The steps from an entrant's results to its place, with a sentence for each.
    pub fn place(&mut self, entry: &Entry) -> Vec<Arc<str>> {
        let Explainer { run, standings, called, ties } = self;
        let name = called(&entry.name);
        let Some(row) = standings.rows.iter().find(|row| row.name == entry.name) else {
            let own = run.excluded().filter(|(excluded, ..)| *excluded == entry.name);
            let line = |(_, status, why)| format!("{name} has no place ({status}): {why}").into();
            return own.map(line).collect();
        };
        let mut lines: Vec<_> = points(run, row, &name).into_iter().map(Arc::from).collect();
        if run.is_left_out_of_draw(entry) {
            lines.push("It came after the draw, and has not been added to it.".into());
        }
        for split in &row.splits {
            let words = ties.entry(Arc::as_ptr(split)).or_insert_with(|| tie(split, called).into());
            lines.push(Arc::clone(words));
        }
        let matches: Vec<_> = matches_of(standings, &entry.name).collect();
        for played in matches.iter().filter(|m| m.decided_by == Some(Decider::FewestMoves)) {
            let values = played.sides.iter().map(|side| (side.name, Some(-side.tally.swiftness())));
            let split = Split { by: Settled::By(Tiebreak::FewestMoves), values: values.collect() };
            lines.push(format!("{}: {}", played.title, tie(&split, called)).into());
        }
        let outcome = match row.rank.zip(row.place) {
            None => "As a staff bot, it takes no place.".into(),
            Some((rank, place)) if !matches.is_empty() => format!(
                "That made it rank {rank}, and the playoff gave it place {place}. \
                 Those who leave the playoff together are placed by rank."
            ),
            Some((rank, _)) if row.splits.is_empty() => {
                format!("Nobody was level with it, and it has rank and place {rank}.")
            }
            Some((rank, _)) => format!("That gave it rank and place {rank}."),
        };
        lines.push(outcome.into());
        lines
    }
}

fn points(run: &Run, row: &Row<'_>, name: &str) -> Vec<String> {
    let mut source = text::count(row.tally.played as usize, "game");
    if row.byes > 0 {
        source += &format!(" and {}", text::count(row.byes as usize, "bye"));
    }
    let points = row.tally.points;
    let scoring = run.settings().scoring();
    let worth = if scoring.is_usual() { String::new() } else { format!(", at {}", scoring.0) };
    let mut lines = vec![format!("{name} scored {points} from {source} in the qualifier{worth}.")];
    if run.summary.changed_since_draw.contains(row.name) {
        lines.push("It changed or joined after the draw, and the draw was kept.".into());
    }
    lines.extend(row.group.map(|group| {
        format!(
            "It was number {} in group {}. \
                 Those with that place in each group are ordered by points a game.",
            group.group_place, group.group
        )
    }));
    lines
}

/// The playoff matches that an entrant is in.
pub fn matches_of<'a>(
    standings: &'a Standings<'a>,
    name: &str,
) -> impl Iterator<Item = &'a Match<'a>> {
    standings.matches.iter().filter(move |played| played.sides.iter().any(|side| side.name == name))
}

fn tie(split: &Split<'_>, called: &impl Fn(&str) -> String) -> String {
    let measure = match split.by {
        Settled::By(Tiebreak::HeadToHead) => "points in their games with each other",
        Settled::By(Tiebreak::Buchholz) => "the sum of their opponents' points",
        Settled::By(Tiebreak::FewestMoves) => {
            "the mean number of own moves in games won; fewer is better"
        }
        Settled::By(Tiebreak::SonnebornBerger) => {
            "the points scored, each times the opponent's total"
        }
        Settled::Lot => "drawn from the run's seed, since no tie-break told them apart",
    };
    let mut values: Vec<_> =
        split.values.iter().map(|&(name, value)| (called(name), value)).collect();
    if split.by != Settled::Lot {
        // The order of those who are still level must not reveal the order of their real names.
        values
            .chunk_by_mut(|a, b| a.1 == b.1)
            .for_each(|level| level.sort_by(|a, b| a.0.cmp(&b.0)));
    }
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    let value = |(name, value): (String, Option<f64>)| match value {
        // Without brackets, `Entrant 7` and its 12 would run together.
        Some(value) if name.ends_with(char::is_numeric) => format!("{name} ({})", rounded(value)),
        Some(value) => format!("{name} {}", rounded(value)),
        None if split.by == Settled::Lot => name,
        None => format!("{name} (no win)"),
    };
    let values: Vec<_> = values.into_iter().map(value).collect();
    let (count, by, values) = (values.len(), split.by, values.join(", "));
    format!("{count} were level, and were ordered by {by} ({measure}): {values}.")
}
