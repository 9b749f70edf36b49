//! A tournament's tables: standings, bracket, cross table and forfeits.

use common::Result;
use common::text::{Document, Table};
use rules::GameId;
use serde_json::{Value, json};
use store::{Ruling, Run};
use tournaments::{Match, Row, Side, Standings};

use super::report::{TALLY_HEADINGS, add_forfeits, run_document, tally_cells};
use crate::console::{self, Format};

/// The width that a cross table must fit when no terminal sets one.
const USUAL_WIDTH: usize = 120;
const UNSCORED: &str = "A staff bot's extra pairs, and a match that is given to a latecomer, score \
    no points. The ratings and the cross table include them.";

pub(super) fn print(run: &Run, mut standings: Standings<'_>, format: Format) -> Result<()> {
    run.rate(&mut standings);
    let Standings { rows, matches, played, remaining, .. } = &standings;
    let (is_finished, champion) = (run.is_finished(&standings), run.champion(&standings));
    if format == Format::Json {
        let excluded =
            |(name, status, reason)| json!({ "name": name, "status": status, "reason": reason });
        let check = |entry| {
            let report = run.report(entry)?;
            let file = run.report_file(&entry.name);
            Some(json!({
                "name": entry.name, "passed": report.passed, "score": report.score,
                "report": file.to_string_lossy(),
            }))
        };
        return console::print_json(&json!({
            "name": run.manifest.name,
            "run": run.folder.path().to_string_lossy(),
            "seed": run.settings().seed,
            "finished": is_finished,
            "games": played.len(),
            "remaining": remaining,
            "champion": champion,
            "standings": rows,
            "playoff": matches,
            "skipped": run.manifest.skipped,
            "excluded": run.excluded().map(excluded).collect::<Value>(),
            "checks": run.entries().iter().filter_map(check).collect::<Value>(),
            "rulings": run.summary.rulings,
        }));
    }
    if format == Format::Csv && !is_finished {
        console::warn(&format!(
            "the run is unfinished: {remaining} of its games are still to play"
        ));
    }

    let mut document = run_document(run, played.len(), *remaining);
    document.heading(if is_finished { "Standings" } else { "Standings so far" });
    document.table(places(rows));
    let has_playoff = !matches.is_empty();
    let has_staff = rows.iter().any(|row| row.place.is_none());
    let scoring = run.settings().scoring();
    let worth =
        format!("The qualifier scores {}. The ratings count a draw as half a win.", scoring.0);
    let notes = [
        (!scoring.is_usual(), worth.as_str()),
        (has_playoff, "Place comes from the playoff; rank and the counts come from the qualifier."),
        (has_staff, "Staff bots take no place."),
        (has_byes(rows), "Points include a won match for each bye."),
        (has_groups(rows), "Rank goes by place in the group, then by points a game."),
        (!run.unscored_games().is_empty(), UNSCORED),
    ];
    let notes: Vec<_> =
        notes.iter().filter_map(|&(applies, note)| applies.then_some(note)).collect();
    if !notes.is_empty() {
        document.text(&notes.join("\n"));
    }
    add_table(&mut document, "Playoff", bracket(matches.iter()));
    if let Some(table) = cross_table(rows, format) {
        add_table(&mut document, "Cross table", table);
    }
    add_forfeits(run, &mut document, rows.iter().map(|row| (row.name, &row.forfeit_reasons)));
    add_absentees(run, &mut document);
    add_rulings(&mut document, run.summary.rulings.iter().filter(|r| !r.decision.is_private()));
    if let Some(champion) = champion {
        document.heading(&format!("Champion: {champion}"));
    }
    console::print_document(&document, format)
}

fn add_absentees(run: &Run, document: &mut Document) {
    let mut table = Table::new(["Name", ">Score", "Reason", "Report"]);
    for entry in run.entries() {
        if let Some(report) = run.report(entry).filter(|report| !report.passed) {
            let file = run.report_file(&entry.name).display().to_string();
            let score = format!("{:.0}%", 100.0 * report.score);
            table.push([entry.name.clone(), score, report.faults(), file]);
        }
    }
    let is_required = run.settings().check().is_some_and(|check| check.required);
    let heading =
        if is_required { "Failed the check, which is required" } else { "Failed the check" };
    add_table(document, heading, table);
    let skipped = run.manifest.skipped.iter().map(|bot| format!("{}: {}", bot.name, bot.reason));
    let replaced = run.manifest.former.keys().map(|name| match run.entrant(name) {
        Ok(_) => format!("{name}: only the games of its latest version count"),
        Err(_) => format!("{name}: it was removed, and its games count for nobody"),
    });
    add_lines(document, "Not entered", skipped.collect());
    add_lines(document, "Updates", replaced.collect());
}

/// Adds a table under a heading, unless the table is empty.
pub(super) fn add_table(document: &mut Document, heading: &str, table: Table) {
    if !table.is_empty() {
        document.heading(heading);
        document.table(table);
    }
}

/// Adds lines under a heading, unless there are none.
fn add_lines(document: &mut Document, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        document.heading(heading);
        document.text(&lines.join("\n"));
    }
}

pub(super) fn add_rulings<'a>(document: &mut Document, rulings: impl Iterator<Item = &'a Ruling>) {
    let line = |(words, alike): (String, Vec<&Ruling>)| {
        let ruling = alike[0];
        let day = ruling.at.split('T').next().unwrap_or_default();
        rules::text::printable(&format!("{day}  {words}: {}", ruling.reason))
    };
    let rulings = Ruling::in_words(rulings, str::to_owned, GameId::to_string);
    add_lines(document, "Rulings", rulings.into_iter().map(line).collect());
}

fn has_groups(rows: &[Row<'_>]) -> bool {
    rows.iter().any(|row| row.group.is_some())
}

fn has_byes(rows: &[Row<'_>]) -> bool {
    rows.iter().any(|row| row.byes > 0)
}

/// The text of a value, or an empty cell if there is no value.
fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(super) fn places(rows: &[Row<'_>]) -> Table {
    let (has_groups, has_byes) = (has_groups(rows), has_byes(rows));
    let mut headings = vec![">Place", ">Rank", "Name"];
    headings.extend(TALLY_HEADINGS);
    headings.extend(["Tie-break", ">Elo", ">±"]);
    if has_groups {
        headings.extend([">Group", ">In group"]);
    }
    headings.extend(has_byes.then_some(">Byes"));
    let mut table = Table::new(headings);
    for row in rows {
        let place = row.place.map_or("staff".into(), |place| place.to_string());
        let mut cells = vec![place, cell(row.rank), row.name.into()];
        cells.extend(tally_cells(&row.tally));
        cells.push(cell(row.tiebreak));
        cells.push(cell(row.rating.map(|rating| rating.elo.round() as i64)));
        cells.push(cell(row.rating.map(|rating| format!("{:.0}", rating.elo_high - rating.elo))));
        if has_groups {
            cells.push(cell(row.group.map(|group| group.group)));
            cells.push(cell(row.group.map(|group| group.group_place)));
        }
        cells.extend(has_byes.then(|| row.byes.to_string()));
        table.push(cells);
    }
    table
}

pub(super) fn bracket<'a>(matches: impl Iterator<Item = &'a Match<'a>>) -> Table {
    let mut table =
        Table::new(["Match", "Higher seed", "Score", "Lower seed", "Winner", "Settled by"]);
    let seeded = |side: &Side<'_>| format!("({}) {}", side.seed, side.name);
    for played in matches {
        let (higher, lower) = (&played.sides[0], played.sides.get(1));
        let score =
            |lower: &Side<'_>| format!("{:.1} - {:.1}", higher.tally.points, lower.tally.points);
        table.push([
            played.title.clone(),
            seeded(higher),
            cell(lower.map(score)),
            cell(lower.map(seeded)),
            cell(played.winner),
            cell(played.decided_by.as_ref()),
        ]);
    }
    table
}

/// The points that each row's entrant scored against each column's, if that fits the width.
fn cross_table(rows: &[Row<'_>], format: Format) -> Option<Table> {
    let width = console::terminal_size().filter(|_| format == Format::Table);
    let width = width.map_or(USUAL_WIDTH, |(columns, _)| columns);
    if 3 * rows.len() > width || rows.is_empty() {
        return None;
    }
    let mut ranked: Vec<_> = rows.iter().collect();
    ranked.sort_by_key(|row| (row.rank.is_none(), row.rank));
    let mut staff = (1..).map(|number| format!("S{number}"));
    let label = |row: &&Row<'_>| row.rank.map(|rank| rank.to_string()).or_else(|| staff.next());
    let labels: Vec<_> = ranked.iter().filter_map(label).collect();
    let columns = labels.iter().map(|label| format!(">{label}"));
    let mut table = Table::new([">Rank".into(), "Name".into()].into_iter().chain(columns));
    for (row, label) in ranked.iter().zip(labels) {
        let points = |other: &&Row<'_>| match row.points_against(other.name) {
            Some(points) => points.to_string(),
            None if other.name == row.name => "·".into(),
            None => String::new(),
        };
        table.push([label, row.name.into()].into_iter().chain(ranked.iter().map(points)));
    }
    table.text().lines().all(|line| line.chars().count() <= width).then_some(table)
}
