//! What `referee solve` has proved.

use bots::solver::{Bounds, Outcome, Value};
use common::text::board::side_of;
use common::text::{Document, Table};
use common::{Result, text};
use rules::any::{Game, Move};
use runner::analysis::noun;
use runner::solve::Solution;
use serde_json::json;

use crate::console::{self, Format};

fn phrase(value: Value) -> String {
    let moves = text::count(value.plies as usize, "move");
    match value.outcome {
        Outcome::Draw => "a draw".into(),
        outcome => format!("a {} in {moves}", noun(outcome)),
    }
}

pub(crate) fn print_solution(game: &Game, solution: &Solution, format: Format) -> Result<()> {
    let Solution { bounds, best, moves, positions, time, timed_out, .. } = solution;
    if format == Format::Json {
        let mut fields = json_fields(solution, *bounds);
        fields["best"] = json!(best);
        fields["timed_out"] = json!(timed_out);
        fields["positions"] = json!(positions);
        fields["seconds"] = json!(time.as_secs_f64());
        let valued = |&(ref played, bounds): &(Move, Bounds)| {
            let mut fields = json_fields(solution, bounds);
            fields["move"] = json!(played);
            fields
        };
        fields["moves"] =
            json!(moves.as_ref().map(|moves| moves.iter().map(valued).collect::<Vec<_>>()));
        return console::print_json(&fields);
    }
    if format == Format::Table {
        console::print(&(console::board(game) + "\n"))?;
    }
    let (side, value) = (side_of(game.rules(), game.mover()), words(solution, *bounds));
    let mut text = format!("For {side}, who is to move, the value is {value}.");
    if !best.is_empty() {
        let label = if *timed_out { "Proved best so far" } else { "Best" };
        text += &format!("\n{label}: {}", game.listed(best));
    }
    if *timed_out {
        text += "\nThe search stopped at --timeout.";
    }
    let mut document = Document::default();
    document.text(&text);
    let of_best = || best.iter().map(|played| (played.clone(), *bounds)).collect();
    if let Some(moves) = moves.clone().or_else(|| (format == Format::Csv).then(of_best)) {
        let mut table = Table::new(["Move", "Value"]);
        for (played, bounds) in moves {
            table.push([game.notation(&played), words(solution, bounds)]);
        }
        document.table(table);
    }
    console::print_document(&document, format)?;
    if format == Format::Csv && *timed_out {
        console::warn(&text);
    }
    console::note(&format!("Searched {positions} positions in {:.2} s.", time.as_secs_f64()));
    Ok(())
}

/// `counts` has the number of positions at each depth. It is `None` if the count timed out.
pub(crate) fn print_counts(counts: Option<&[u64]>, found: u64, format: Format) -> Result<()> {
    if format == Format::Json {
        let fields =
            json!({ "count": counts.map(|_| found), "at_least": found, "by_depth": counts });
        return console::print_json(&fields);
    }
    let mut document = Document::default();
    let Some(counts) = counts else {
        let stopped =
            format!("The count is unknown: it stopped at --timeout, after {found} positions.");
        if format == Format::Csv {
            console::warn(&stopped);
        }
        document.text(&stopped);
        return console::print_document(&document, format);
    };
    let mut table = Table::new([">Depth", ">Positions"]);
    for (depth, count) in counts.iter().enumerate() {
        table.push([depth.to_string(), count.to_string()]);
    }
    document.table(table);
    document.text(&format!("{} in all.", text::count(found as usize, "position")));
    console::print_document(&document, format)
}

fn exact(solution: &Solution, bounds: Bounds) -> Option<Value> {
    bounds.exact().filter(|_| !solution.is_weak)
}

fn json_fields(solution: &Solution, bounds: Bounds) -> serde_json::Value {
    json!({
        "outcome": bounds.outcome().map_or("unknown", noun),
        "plies": exact(solution, bounds).map(|value| value.plies),
        "score": exact(solution, bounds).map(|value| value.score),
        "at_least": bounds.at_least,
        "at_most": bounds.at_most,
    })
}

fn words(solution: &Solution, bounds: Bounds) -> String {
    match (exact(solution, bounds), bounds.outcome()) {
        (Some(value), _) => phrase(value),
        (None, Some(outcome)) if solution.is_weak => format!("a {}", noun(outcome)),
        _ => {
            let [worst, best] = [bounds.at_least, bounds.at_most].map(phrase);
            format!("unknown: at worst {worst}, at best {best}")
        }
    }
}
