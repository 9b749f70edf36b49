//! Why one entrant has its place: the answer to an appeal.

use std::collections::HashMap;

use common::Result;
use common::input::folded;
use common::text::{Document, Table};
use entrants::{Entry, Skipped};
use rules::any::Record;
use rules::{Ending, Seat};
use serde_json::{Value, json};
use store::{Explainer, GameIndex, Run, matches_of};
use tournaments::{Fixture, Standings};

use super::standings::{add_rulings, add_table, bracket, places};
use crate::console::{self, Format};

/// One of the entrant's games.
struct Game {
    record: Record,
    seat: Seat,
    /// How the game is scored, or `None` if it counts for nobody.
    ending: Option<Ending>,
    is_ruled: bool,
    /// Whether the entrant scores in it, if it counts.
    scores: bool,
}

impl Game {
    fn opponent(&self) -> &str {
        &self.record.players[self.seat.other()]
    }

    fn result(&self) -> &'static str {
        match self.ending.map(|ending| ending.half_points(self.seat)) {
            None => "does not count",
            Some(2) => "win",
            Some(1) => "draw",
            Some(_) => "loss",
        }
    }

    fn reason(&self) -> String {
        let played = self.record.result.any_ending().reason;
        if self.is_ruled { format!("ruling (was {played})") } else { played.to_string() }
    }
}

pub(crate) fn print_explanation(run: &Run, name: &str, format: Format) -> Result<()> {
    let tournament = run.require_tournament()?;
    let mut standings = run.standings(&tournament);
    run.rate(&mut standings);
    let skipped = run.manifest.skipped.iter().find(|skipped| folded(&skipped.name) == folded(name));
    let (name, story) = match (run.entrant(name), skipped) {
        (Ok(entry), _) => (&entry.name, story(run, &standings, entry)),
        (Err(_), Some(Skipped { name, reason, .. })) => {
            (name, vec![format!("{name} was not entered: {reason}")])
        }
        (Err(error), None) => return Err(error),
    };
    let row = standings.rows.iter().find(|row| row.name == name);
    let games = games(run, &standings, name)?;
    let rulings =
        || run.summary.rulings.iter().filter(|ruling| ruling.decision.names().contains(name));
    if format == Format::Json {
        let game = |game: &Game| {
            let Record { id, stage, round, moves, result, .. } = &game.record;
            json!({
                "id": id, "stage": stage, "round": round, "seat": game.seat,
                "opponent": game.opponent(), "result": game.result(), "reason": game.reason(),
                "moves": moves.len(), "detail": result.detail,
                "scores": game.scores && game.ending.is_some(),
            })
        };
        return console::print_json(&json!({
            "name": name, "standing": row, "explanation": story,
            "games": games.iter().map(game).collect::<Value>(),
            "rulings": rulings().collect::<Vec<_>>(),
        }));
    }

    let mut document = Document::default();
    let mut table =
        Table::new(["Id", "Stage", ">Round", "Moving", "Opponent", "Result", "Reason", ">Moves"]);
    for game @ Game { record, seat, .. } in &games {
        let moving = if *seat == record.origin().first_seat() { "first" } else { "second" };
        table.push([
            record.id.to_string(),
            record.stage.to_string(),
            record.round.to_string(),
            moving.into(),
            game.opponent().into(),
            game.result().to_owned() + if game.scores { "" } else { " (no points)" },
            game.reason(),
            record.moves.len().to_string(),
        ]);
    }
    add_table(&mut document, &format!("The games of {name}"), table);
    let forfeits = games.iter().filter(|game| game.record.result.ending().forfeited_by(game.seat));
    let forfeits: Vec<_> =
        forfeits.map(|game| format!("{}: {}", game.record.id, game.record.result.detail)).collect();
    if !forfeits.is_empty() {
        document.heading("Its forfeits");
        document.verbatim(&forfeits.join("\n"));
    }
    add_table(&mut document, "Playoff", bracket(matches_of(&standings, name)));
    add_rulings(&mut document, rulings());
    document.heading("Its place");
    if let Some(row) = row {
        document.table(places(std::slice::from_ref(row)));
    }
    document.text(&story.join("\n"));
    console::print_document(&document, format)
}

fn games(run: &Run, standings: &Standings<'_>, name: &str) -> Result<Vec<Game>> {
    let own = standings.played.iter().filter(|game| game.pairing.players.0.contains(&name));
    let counting: HashMap<_, &Fixture<'_>> = own.map(|game| (game.pairing.id(), game)).collect();
    let (mut games, unscored) = (Vec::new(), run.unscored_games());
    GameIndex::under(&run.manifest, &run.folder)?.each_record(|_, mut record| {
        if let Some(seat) = Seat::BOTH.into_iter().find(|&seat| record.players[seat] == name) {
            let fixture = counting.get(&record.id);
            record.round = fixture.map_or(record.round, |fixture| fixture.round);
            let ending =
                fixture.and_then(|fixture| run.results().get(fixture)).map(|score| score.ending);
            let is_ruled = run.summary.ruled.contains_key(&record.id);
            let scores = !unscored.contains(&(record.id.clone(), seat));
            games.push(Game { record, seat, ending, is_ruled, scores });
        }
        Ok(())
    })?;
    games.sort_by_cached_key(|Game { record, seat, .. }| {
        (record.stage, record.round, record.players[seat.other()].clone(), record.pair, *seat as u8)
    });
    Ok(games)
}

fn story(run: &Run, standings: &Standings<'_>, entry: &Entry) -> Vec<String> {
    let mut lines = Vec::new();
    if !run.is_finished(standings) {
        lines.push("The run is unfinished, so this is provisional.".into());
    }
    if let Some(report) = run.report(entry) {
        let outcome = if report.passed { "it passed".into() } else { report.faults() };
        let (score, file) = (100.0 * report.score, run.report_file(&entry.name));
        let file = file.display();
        lines.push(format!("In the check {outcome}, with a score of {score:.0}%; see {file}."));
    }
    let place = Explainer::new(run, standings, str::to_owned).place(entry);
    lines.extend(place.iter().map(ToString::to_string));
    lines
}
