//! A tournament's tables: standings, bracket, cross table and forfeits.

use serde_json::json;
use tournaments::{Decider, Match, Row, Side, Standings};

use super::grid::{Format, Grid};
use super::report::{Run, TALLY_HEADINGS, tally_cells};
use crate::console;
use crate::error::Result;

/// The width that a cross table must fit when no terminal sets one.
const PAGE_WIDTH: usize = 120;

pub(super) fn print(run: Run<'_>, standings: &Standings<'_>, format: Format) -> Result<()> {
    let Standings { rows, matches, played, remaining, due } = standings;
    // Where every game was forfeited by both sides, there are places but nobody has won.
    let champion =
        (due.is_empty() && rows.iter().any(|row| row.tally.points > 0.0)).then(|| rows[0].name);
    let skipped = &run.manifest.skipped;
    if format == Format::Json {
        return console::print_json(&json!({
            "name": run.manifest.name,
            "run": run.folder.path().to_string_lossy(),
            "seed": run.manifest.settings.seed,
            "finished": due.is_empty(),
            "games": played,
            "remaining": remaining,
            "champion": champion,
            "standings": rows,
            "playoff": matches,
            "skipped": skipped,
        }));
    }
    if format == Format::Csv && !due.is_empty() {
        console::warn(&format!(
            "the run is unfinished: {remaining} of its games are still to play"
        ));
    }

    let mut page = run.page(*played, *remaining);
    page.heading(if due.is_empty() { "Standings" } else { "Standings so far" });
    page.grid(places(rows));
    if !matches.is_empty() {
        page.text("Place comes from the playoff; rank and the counts come from the qualifier.");
        page.heading("Playoff");
        page.grid(bracket(matches));
    }
    if let Some(grid) = cross_table(rows, format) {
        page.heading("Cross table");
        page.grid(grid);
    }
    run.add_forfeits(&mut page, rows.iter().map(|row| (row.name, &row.forfeit_reasons)));
    if !skipped.is_empty() {
        page.heading("Not entered");
        let lines: Vec<_> = skipped.iter().map(|s| format!("{}: {}", s.name, s.reason)).collect();
        page.text(&lines.join("\n"));
    }
    if let Some(champion) = champion {
        page.heading(&format!("Champion: {champion}"));
    }
    page.print(format)
}

fn places(rows: &[Row<'_>]) -> Grid {
    let headings = [">Place", ">Rank", "Name"].into_iter().chain(TALLY_HEADINGS);
    let mut grid = Grid::new(headings.chain(["Tie-break"]));
    for row in rows {
        let start = [row.place.to_string(), row.rank.to_string(), row.name.into()];
        let tiebreak = row.tiebreak.map(|settled| settled.to_string()).unwrap_or_default();
        grid.push(start.into_iter().chain(tally_cells(&row.tally)).chain([tiebreak]));
    }
    grid
}

fn bracket(matches: &[Match<'_>]) -> Grid {
    let mut grid =
        Grid::new(["Match", "Higher seed", "Score", "Lower seed", "Winner", "Settled by"]);
    let seeded = |side: &Side<'_>| format!("({}) {}", side.seed, side.name);
    for played in matches {
        let (higher, lower) = (&played.sides[0], played.sides.get(1));
        let score =
            |lower: &Side<'_>| format!("{:.1} - {:.1}", higher.tally.points, lower.tally.points);
        grid.push([
            played.title.clone(),
            seeded(higher),
            lower.map(score).unwrap_or_default(),
            lower.map(seeded).unwrap_or_default(),
            played.winner.unwrap_or_default().into(),
            played.decided_by.as_ref().map(Decider::to_string).unwrap_or_default(),
        ]);
    }
    grid
}

/// The points that each row's entrant scored against each column's, if that fits the page.
fn cross_table(rows: &[Row<'_>], format: Format) -> Option<Grid> {
    let width = console::terminal_size().filter(|_| format == Format::Table);
    let width = width.map_or(PAGE_WIDTH, |(columns, _)| columns);
    if 3 * rows.len() > width {
        return None;
    }
    let mut ranked: Vec<_> = rows.iter().collect();
    ranked.sort_by_key(|row| row.rank);
    let ranks = ranked.iter().map(|row| format!(">{}", row.rank));
    let mut grid = Grid::new([">Rank".into(), "Name".into()].into_iter().chain(ranks));
    for row in &ranked {
        let cell = |other: &&Row<'_>| match row.against.iter().find(|(name, _)| *name == other.name)
        {
            Some((_, points)) => points.to_string(),
            None if other.name == row.name => "·".into(),
            None => String::new(),
        };
        grid.push(
            [row.rank.to_string(), row.name.into()].into_iter().chain(ranked.iter().map(cell)),
        );
    }
    grid.text().lines().all(|line| line.chars().count() <= width).then_some(grid)
}
