//! The result of a match between two bots.

use rules::Seat;
use serde_json::json;
use tournaments::{Row, Tally};

use super::grid::{Format, Grid};
use super::report::{Run, TALLY_HEADINGS, tally_cells};
use crate::console;
use crate::error::Result;

pub(super) fn print(run: Run<'_>, format: Format) -> Result<()> {
    let names = run.manifest.sides();
    let mut tallies = [Tally::default(), Tally::default()];
    let mut remaining = 0;
    for fixture in run.manifest.settings.fixtures(names) {
        let Some(score) = run.ledger.results.get(&fixture) else {
            remaining += 1;
            continue;
        };
        for seat in Seat::BOTH {
            tallies[usize::from(fixture.pairing.players[seat] == names[1])].add(score, seat);
        }
    }
    let [a, b] = &tallies;
    let mut order = [0, 1];
    order.sort_by(|&x, &y| tallies[y].points.total_cmp(&tallies[x].points));
    let sides = order.map(|side| (names[side], &tallies[side]));

    if format == Format::Json {
        let row = |((name, tally), place): ((_, &Tally), _)| Row {
            place,
            rank: place,
            name,
            tally: tally.clone(),
            tiebreak: None,
            forfeit_reasons: tally.forfeit_reasons.clone(),
            against: Vec::new(),
        };
        return console::print_json(&json!({
            "run": run.folder.path().to_string_lossy(),
            "players": names,
            "seed": run.manifest.settings.seed,
            "finished": remaining == 0,
            "games": a.played,
            "wins": a.wins,
            "draws": a.draws,
            "losses": a.losses,
            "standings": sides.into_iter().zip(1..).map(row).collect::<Vec<_>>(),
        }));
    }

    let mut page = run.page(a.played as usize, remaining);
    let mut grid = Grid::new(["Name"].into_iter().chain(TALLY_HEADINGS));
    for (name, tally) in names.into_iter().zip(&tallies) {
        grid.push([name.to_owned()].into_iter().chain(tally_cells(tally)));
    }
    page.grid(grid);
    let [(leader, ahead), (_, behind)] = sides;
    let verb = if remaining == 0 { "wins" } else { "leads" };
    page.text(&if a.points == b.points {
        format!("They are level at {} each.", a.points)
    } else {
        let share = 100.0 * ahead.points / f64::from(ahead.played);
        format!("{leader} {verb} by {} to {}, a score of {share:.1}%.", ahead.points, behind.points)
    });
    run.add_forfeits(&mut page, sides.iter().map(|(name, tally)| (*name, &tally.forfeit_reasons)));
    page.print(format)
}
