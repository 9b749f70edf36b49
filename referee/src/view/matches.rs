//! The result of a match between two bots, and which is the stronger.

use common::text::Table;
use common::{Result, text};
use rules::Seat;
use serde_json::json;
use store::Run;
use tournaments::{Duel, Estimate, Row, Sprt, Tally};

use super::report::{TALLY_HEADINGS, add_forfeits, run_document, tally_cells, warn_of_close_calls};
use crate::console::{self, Format};

const TOO_EARLY: &str = "It is too early to tell which is stronger";

pub(super) fn print(run: &Run, format: Format) -> Result<()> {
    let (names, settings) = (run.manifest.sides(), run.settings());
    let duel = settings.totals(names, run.results());
    let [a, _] = &duel.sides;
    let mut order = [0, 1];
    order.sort_by(|&x, &y| duel.sides[y].points.total_cmp(&duel.sides[x].points));
    let sides = order.map(|side| (names[side], &duel.sides[side]));
    let (estimate, distinct) = (duel.pairs.estimate(), run.results().distinct());
    // One pair, however often it is repeated, is one pair's worth of evidence.
    let is_repeated =
        distinct <= 2 && a.played > 4 && sides.iter().all(|(_, tally)| tally.forfeits == 0);
    let estimate = estimate.filter(|_| !is_repeated);
    let verdict = match settings.sprt() {
        _ if is_repeated => {
            Some(format!("{TOO_EARLY}: one pair was repeated, so give a longer --opening."))
        }
        Some(test) => Some(test_verdict(names, &duel, test)),
        None => estimate.map(|estimate| verdict(names, &duel, estimate)),
    };
    warn_of_close_calls(run);
    if format == Format::Json {
        let row = |((name, tally), place): ((_, &Tally), _)| Row::alone(place, name, tally.clone());
        let test = |test: Sprt| {
            let accepted =
                test.accepts(duel.pairs).map(|is_h1| if is_h1 { "elo1" } else { "elo0" });
            json!({
                "elo0": test.elo0, "elo1": test.elo1, "llr": test.ratio(duel.pairs),
                "bound": Sprt::BOUND, "accepted": accepted,
            })
        };
        return console::print_json(&json!({
            "run": run.folder.path().to_string_lossy(),
            "players": names,
            "seed": settings.seed,
            "finished": duel.remaining == 0,
            "games": a.played,
            "wins": a.wins,
            "draws": a.draws,
            "losses": a.losses,
            "as_first": duel.by_seat[Seat::First],
            "as_second": duel.by_seat[Seat::Second],
            "distinct_games": distinct,
            "pairs": duel.pairs,
            "elo": estimate.map(|estimate| estimate.elo),
            "elo_low": estimate.map(|estimate| estimate.low),
            "elo_high": estimate.map(|estimate| estimate.high),
            "stronger": estimate.and_then(stronger).map(|side| names[side]),
            "sprt": settings.sprt().map(test),
            "verdict": verdict,
            "standings": sides.into_iter().zip(1..).map(row).collect::<Vec<_>>(),
        }));
    }

    let mut document = run_document(run, a.played as usize, duel.remaining);
    document.table(tally_table("Name", [0, 1].map(|side| (names[side].into(), &duel.sides[side]))));
    let first = settings.origin().first_seat();
    let by_colour = [(first, "first"), (first.other(), "second")]
        .map(|(seat, when)| (format!("{} moving {when}", names[0]), &duel.by_seat[seat]));
    document.table(tally_table("By colour", by_colour));
    let forfeits = sides.iter().map(|(name, tally)| (*name, &tally.forfeit_reasons));
    add_forfeits(run, &mut document, forfeits);

    let [(leader, ahead), (_, behind)] = sides;
    let verb = if duel.remaining == 0 { "wins" } else { "leads" };
    let mut lines = vec![if ahead.points == behind.points {
        format!("They are level at {} each.", a.points)
    } else {
        let share = 100.0 * ahead.points / f64::from(ahead.played);
        format!("{leader} {verb} by {} to {}, a score of {share:.1}%.", ahead.points, behind.points)
    }];
    lines.push(format!("Distinct games: {distinct} of {}.", a.played));
    lines.extend(estimate.map(|estimate| {
        format!("Elo of {} against {}: {}.", names[0], names[1], figures(estimate))
    }));
    for (name, tally) in sides.iter().filter(|(_, tally)| tally.forfeits > 0) {
        let games = text::count(tally.forfeits as usize, "game");
        lines.push(format!(
            "{name} forfeited {games}, which usually means a bug: \
             fix that before you trust this result."
        ));
    }
    document.heading("Result");
    document.text(&lines.join("\n"));
    if let Some(verdict) = &verdict {
        document.heading(verdict);
    }
    console::print_document(&document, format)
}

fn tally_table(heading: &str, rows: [(String, &Tally); 2]) -> Table {
    let mut table = Table::new([heading].into_iter().chain(TALLY_HEADINGS));
    for (label, tally) in rows {
        table.push([label].into_iter().chain(tally_cells(tally)));
    }
    table
}

/// The side, A being 0, that is the stronger with 95% confidence.
fn stronger(estimate: Estimate) -> Option<usize> {
    [estimate.low > 0.0, estimate.high < 0.0].iter().position(|&is_so| is_so)
}

fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64)
}

fn figures(Estimate { elo, low, high }: Estimate) -> String {
    match (elo.is_finite(), elo > 0.0) {
        (true, _) => format!("{} (95% interval {} to {})", signed(elo), signed(low), signed(high)),
        (false, true) => format!("{} or more (95% bound; it won every game)", signed(low)),
        (false, false) => format!("{} or less (95% bound; it lost every game)", signed(high)),
    }
}

fn verdict(names: [&str; 2], duel: &Duel, estimate: Estimate) -> String {
    if let Some(side) = stronger(estimate) {
        return format!("{} is stronger than {}.", names[side], names[1 - side]);
    }
    let games = duel.sides[0].played;
    if duel.sides[0].draws == games {
        return format!("{TOO_EARLY}: every game was drawn.");
    }
    format!("{TOO_EARLY}; --games {} would halve the doubt.", 4 * games)
}

fn test_verdict([a, b]: [&str; 2], duel: &Duel, test: Sprt) -> String {
    let (elo0, elo1) = (format!("{:+}", test.elo0), format!("{:+}", test.elo1));
    let ratio = format!("LLR {:.2}, bounds ±{:.2}", test.ratio(duel.pairs), Sprt::BOUND);
    let Some(is_elo1) = test.accepts(duel.pairs) else {
        return format!("It is too early to tell between {elo0} and {elo1} Elo ({ratio}).");
    };
    let finding = match is_elo1 {
        true if test.elo0 >= 0.0 => format!("{a} is stronger than {b}"),
        true => format!("{a} is not {} Elo weaker than {b}", -test.elo0),
        false if test.elo1 > 0.0 => format!("{a} is not {} Elo stronger than {b}", test.elo1),
        false => format!("{b} is stronger than {a}"),
    };
    let (accepted, rejected) = if is_elo1 { (elo1, elo0) } else { (elo0, elo1) };
    format!("{finding}: the test accepts {accepted} Elo over {rejected} ({ratio}).")
}
