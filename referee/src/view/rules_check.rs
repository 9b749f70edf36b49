//! The report on a rules program.

use common::Result;
use common::text::{self, Document};
use runner::check::RulesReport;

use super::CheckFormat;
use crate::console::{self, Format};

pub(crate) fn print_rules_check(report: &RulesReport, format: CheckFormat) -> Result<()> {
    let format = match format {
        CheckFormat::Json | CheckFormat::Gradescope => return console::print_json(report),
        CheckFormat::Markdown => Format::Markdown,
        CheckFormat::Table | CheckFormat::Csv => Format::Table,
    };
    let mut document = Document::default();
    match &report.fault {
        Some(fault) => {
            document.verbatim(fault);
            document
                .heading(&format!("Failed, after {}.", text::count(report.games, "random game")));
        }
        None => {
            document.text(&findings(report).join("\n"));
            document.heading("Passed.");
        }
    }
    console::print_document(&document, format)
}

fn findings(report: &RulesReport) -> Vec<String> {
    let RulesReport { game, draws, answer_ms, repeated, moves: [least, median, most], .. } = report;
    let (games, [first, second]) = (text::count(report.games, "random game"), report.wins.0);
    let mut lines = vec![
        format!(
            "{games} of {game} ended. Player 1 won {first} and player 2 won {second}, with {}.",
            text::count(*draws, "draw")
        ),
        format!("They had {least} to {most} moves, and the median is {median}."),
    ];
    if report.extra_turns > 0 {
        lines.push(format!(
            "A player moved twice in a row {}.",
            text::count(report.extra_turns, "time")
        ));
    }
    lines.push(format!("A new process gave the same answers to {repeated} requests. The median answer took {answer_ms:.2} ms."));
    lines.push(match report.win_positions {
        0 => "No position was found in which a bot must take a win, so bots have no `win` check."
            .into(),
        count => format!("Bots are asked to take a win in {}.", text::count(count, "position")),
    });
    if !report.has_pictures {
        lines.push("There is no `picture`, so people and replays will see only the moves.".into());
    }
    lines
}
