//! The mistakes in a recorded game.

use std::time::Duration;

use bots::any::{Review, TurningPoint};
use bots::solver::Outcome;
use bots::{Analysis, Mark, Slip};
use common::text::count;
use common::{Error, Result};
use rules::any::{Game, Record, Rules, Seat};
use serde_json::json;

/// `record` must be one that replays.
pub fn analyse(record: &Record, budget: Duration) -> Result<Review> {
    check_offered(&record.rules)?;
    let analysis = || {
        let game = record.replay().expect("it was replayed before");
        bots::any::review(&game, record.opening, budget, num_cpus::get()).expect("it is offered")
    };
    bots::solver::on_deep_stack(analysis).map_err(Error::host)
}

/// Refuses a game that has no analysis.
pub fn check_offered(rules: &Rules) -> Result<()> {
    if bots::any::has_reference(rules) {
        return Ok(());
    }
    Err(Error::input(format!(
        "there is no analysis for {rules}, because no built-in bot knows how to play it well"
    ))
    .remedy("leave out --analyse"))
}

/// A mistake in words, as in "move 14 turned a draw into a loss; column 2 holds".
pub fn sentence(game: &Game, mark: &Mark) -> String {
    let notation = game.notation(&mark.better.into());
    let better =
        if notation.parse::<u8>().is_ok() { format!("column {notation}") } else { notation };
    let [before, after] = [mark.before, mark.after]
        .map(|outcome| outcome.map_or("an open game".into(), |o| format!("a {}", noun(o))));
    let change = format!("turned {before} into {after}");
    let is_known_change = mark.before.zip(mark.after).is_some_and(|(old, new)| old != new);
    let also = if is_known_change { format!(" and {change}") } else { String::new() };
    let story = match mark.slip {
        Slip::MissedWin => format!("missed a win{also}; {better} wins at once"),
        Slip::MissedBlock => format!("missed a block{also}; {better} blocks"),
        Slip::LeftKing => format!("left the king to be captured; {better} saves it"),
        Slip::LostMaterial => format!("cost two pawns' worth or more; {better} may be better"),
        Slip::ChangedOutcome if !mark.is_proven => format!("{change}; {better} may be better"),
        Slip::ChangedOutcome if before == "a win" => format!("{change}; {better} wins"),
        Slip::ChangedOutcome => format!("{change}; {better} holds"),
    };
    format!("move {} {story}", mark.number)
}

/// What there is to say of the game as a whole, besides its mistakes.
pub fn finding(
    record: &Record,
    Review { analysis, turning_point }: &Review,
    called: impl Fn(Seat) -> String,
) -> Option<String> {
    if let Some(TurningPoint { number, winner, is_opening, is_proven }) = *turning_point {
        let (winner, certainty) = (called(winner.into()), certainty(is_proven));
        let lead = match analysis.is_solvable {
            true => format!("{winner} had a won game"),
            false => format!("{winner} was ahead by two pawns' worth or more"),
        };
        return Some(match (is_opening, number) {
            (true, 0) => format!("The game was lost from the start ({certainty}): {lead}."),
            (true, _) => format!(
                "The game was lost from the opening ({certainty}): {lead} after the {} that the \
                 players were given.",
                count(number, "move")
            ),
            (false, _) => format!(
                "The turning point ({certainty}) was move {number}, after which {lead} to the end."
            ),
        });
    }
    let from = analysis.proven_from;
    let Some(outcome @ (Outcome::Win | Outcome::Loss)) = analysis.outcome_there else {
        return analysis.marks.is_empty().then(|| "No mistake was found.".into());
    };
    let mover = record.replay().ok()?.rewound(from).ok()?.mover();
    let winner =
        called(record.players.seats().find(|&seat| (seat == mover) == (outcome == Outcome::Win))?);
    let when = if from == 0 { "from the start" } else { &format!("already after move {from}") };
    Some(format!("{winner} had a won game {when} (proven)."))
}

pub fn certainty(is_proven: bool) -> &'static str {
    if is_proven { "proven" } else { "the reference's opinion" }
}

/// How far the analysis got.
pub fn reach(record: &Record, analysis: &Analysis) -> String {
    match analysis.proven_from {
        _ if !analysis.is_solvable => {
            "This game has no solver, so only a win that is one move away is certain.".into()
        }
        from if from <= record.opening => "The outcome is proven at every move.".into(),
        from => format!(
            "The outcome is not proven for move {from}. There and earlier, only what is called \
             proven is certain."
        ),
    }
}

pub fn noun(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Loss => "loss",
        Outcome::Draw => "draw",
        Outcome::Win => "win",
    }
}

pub fn to_json(game: &Game, Review { analysis, turning_point }: &Review) -> serde_json::Value {
    let fields = |mark: &Mark| {
        json!({
            "move": mark.number,
            "kind": mark.slip,
            "before": mark.before,
            "after": mark.after,
            "better": mark.better,
            "proven": mark.is_proven,
            "text": sentence(game, mark),
        })
    };
    let marks: Vec<_> = analysis.marks.iter().map(fields).collect();
    json!({ "proven_from": analysis.proven_from, "marks": marks, "turning_point": turning_point })
}
