//! The data of the front page, which the other pages of a run use too.

use rules::{Seat, Stage};
use serde_json::{Value, json};
use settings::Schedule;
use store::{Ruling, Run};
use tournaments::{Fixture, Match, Row, Standings};

use crate::privacy::Mask;

/// A ruling on many games links to this many of them.
const GAMES_LINKED: usize = 24;

pub(crate) fn overview(run: &Run, standings: &Standings<'_>, mask: &Mask) -> Value {
    let settings = run.settings();
    let row = |row: &Row<'_>| {
        let mut fields = json!(row);
        (fields["name"], fields["key"]) = (mask.name(row.name).into(), mask.key(row.name).into());
        fields
    };
    let shown =
        run.summary.rulings.iter().filter(|r| mask.is_private() || !r.decision.is_private());
    let rulings = Ruling::in_words(shown, |name| mask.name(name).into(), |id| mask.id(id));
    let ruling = |(words, alike): (String, Vec<&Ruling>)| {
        let text = if mask.is_private() { format!("{words}: {}", alike[0].reason) } else { words };
        let games = alike.iter().filter_map(|ruling| Some(mask.id(ruling.decision.game()?)));
        let mut games: Vec<_> = games.collect();
        // The order of play would reveal the order of the names.
        games.sort_unstable();
        games.truncate(GAMES_LINKED);
        json!({ "text": text, "games": games })
    };
    let skipped = run.manifest.skipped.iter().map(|bot| format!("{}: {}", bot.name, bot.reason));
    let excluded = run.excluded().map(|(name, _, why)| format!("{name}: {why}"));
    let absent = excluded.chain(skipped).filter(|_| mask.is_private());
    let qualifier = settings.qualifier();
    let [time, playoff_time] =
        [Stage::Qualifier, Stage::Playoff].map(|stage| settings.limits_in(stage).time);
    let has_playoff = matches!(&settings.schedule, Schedule::Tournament { playoff, .. } if playoff.format.size > 1);
    let playoff_time = Some(playoff_time).filter(|_| has_playoff);
    let champion = run.champion(standings).filter(|_| qualifier.is_some());
    let matches = standings.matches.iter().map(|played| playoff_match(run, played, mask));
    json!({
        "id": run.stamp(),
        "title": if mask.is_anonymous() { "Results" } else { &run.manifest.name },
        "game": settings.origin().to_string(),
        "format": qualifier.map(|qualifier| qualifier.format.format),
        "time_ms": time.time_ms,
        "playoff_ms": playoff_time.map(|time| time.time_ms),
        "time": time.to_string(),
        "playoff_time": playoff_time.filter(|own| *own != time).map(|time| time.to_string()),
        "has_clock": time.game_clock.or(playoff_time.and_then(|own| own.game_clock)).is_some(),
        "scoring": Some(settings.scoring()).filter(|scoring| !scoring.is_usual()),
        "private": mask.is_private(),
        "finished": run.is_finished(standings),
        "played": standings.played.len(),
        "remaining": standings.remaining,
        "unchecked": run.unchecked().len(),
        "champion": champion.map(|name| mask.name(name)),
        "rows": standings.rows.iter().map(row).collect::<Value>(),
        "matches": matches.collect::<Value>(),
        "rulings": rulings.into_iter().map(ruling).collect::<Value>(),
        "absent": absent.collect::<Value>(),
    })
}

fn playoff_match(run: &Run, played: &Match<'_>, mask: &Mask) -> Value {
    let sides =
        played.sides.iter().map(|side| json!({ "name": mask.name(side.name), "seed": side.seed }));
    let game = |game: &Fixture<'_>| {
        let (id, ending) = (mask.id(&game.pairing.id()), run.results().get(game)?.ending);
        let seat =
            Seat::BOTH[usize::from(game.pairing.players[Seat::Second] == played.sides[0].name)];
        let points = [seat, seat.other()].map(|seat| f64::from(ending.half_points(seat)) / 2.0);
        let number = number_in(played, game);
        Some(json!({ "id": id, "number": number, "points": points, "lightning": game.lightning }))
    };
    json!({
        "title": played.title,
        "round": played.round,
        "sides": sides.collect::<Value>(),
        "decided_by": played.decided_by,
        "winner": played.winner.map(|name| mask.name(name)),
        "games": played.games.iter().filter_map(game).collect::<Value>(),
    })
}

/// Where a game comes in its match, from 1. A later game may have finished before it.
pub(crate) fn number_in(played: &Match<'_>, game: &Fixture<'_>) -> u32 {
    2 * game.pairing.pair - u32::from(game.pairing.players[Seat::First] == played.sides[0].name)
}
