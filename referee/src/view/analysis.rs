//! The mistakes in a game, in words.

use bots::{Analysis, Mark};
use common::text::BOLD;
use rules::any::{Game, Record};
use runner::analysis::{finding, reach, sentence};

use super::game::recorded_player;

/// The line about one mistake.
fn mark_line(record: &Record, game: &Game, mark: &Mark) -> String {
    let mover = recorded_player(record, record.moves[mark.number - 1].seat);
    let certainty = if mark.is_proven { "proven" } else { "the reference's opinion" };
    format!("{mover}: {} ({certainty})\n", sentence(game, mark))
}

pub(crate) fn analysis_text(record: &Record, game: &Game, analysis: &Analysis) -> String {
    let lines: String = analysis.marks.iter().map(|mark| mark_line(record, game, mark)).collect();
    let finding = finding(record, analysis, |seat| recorded_player(record, seat));
    let finding = finding.map_or(String::new(), |finding| finding + "\n");
    let may_prove_more = analysis.is_solvable && analysis.proven_from > record.opening;
    let advice = if may_prove_more { " A longer --budget may prove more." } else { "" };
    format!("\n{BOLD}Analysis{BOLD:#}\n{finding}{lines}{}{advice}\n", reach(record, analysis))
}
