//! The mistakes in a game, in words.

use bots::Mark;
use bots::any::Review;
use common::text::BOLD;
use rules::any::{Game, Record};
use runner::analysis::{certainty, finding, reach, sentence};

use super::game::recorded_player;

/// The line about one mistake.
pub(super) fn mark_line(record: &Record, game: &Game, mark: &Mark) -> String {
    let mover = recorded_player(record, record.moves[mark.number - 1].seat);
    format!("{mover}: {} ({})\n", sentence(game, mark), certainty(mark.is_proven))
}

/// The line about the game as a whole, if there is one.
pub(super) fn finding_line(record: &Record, review: &Review) -> String {
    let finding = finding(record, review, |seat| recorded_player(record, seat));
    finding.map_or(String::new(), |finding| finding + "\n")
}

pub(crate) fn analysis_text(record: &Record, game: &Game, review: &Review) -> String {
    let (analysis, finding) = (&review.analysis, finding_line(record, review));
    let lines: String = analysis.marks.iter().map(|mark| mark_line(record, game, mark)).collect();
    let may_prove_more = analysis.is_solvable && analysis.proven_from > record.opening;
    let advice = if may_prove_more { " A longer --budget may prove more." } else { "" };
    format!("\n{BOLD}Analysis{BOLD:#}\n{finding}{lines}{}{advice}\n", reach(record, analysis))
}
