//! The mistakes in a game of chess. Only those about a king that can be taken at once are proven.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rules::chess::{Board, Step};
use rules::{Move, Position, Seat};

use super::{Analysis, LEAST_SEARCH, Mark, Review, Slip, TurningPoint, sure};
use crate::reference::{Level, Memory};
use crate::solver::Outcome;

/// The least loss that is marked, and the score past which more or less no longer matters.
const BLUNDER: i32 = 200;
const ROUT: i32 = 1000;

pub(super) fn review(
    start: Board,
    moves: &[Step],
    given: usize,
    winner: Option<Seat>,
    budget: Duration,
) -> Review {
    let started = Instant::now();
    let mut boards = vec![start];
    moves.iter().enumerate().for_each(|(index, &step)| boards.push(boards[index].after(step)));
    let (mut memory, mut rng) = (Memory::default(), ChaCha8Rng::seed_from_u64(0));
    let mut judge = |index: usize| {
        let left = budget.checked_sub(started.elapsed()).filter(|_| budget >= LEAST_SEARCH)?;
        let board = Some(boards[index]).filter(|board| board.ending().is_none())?;
        let deadline = Instant::now() + left / (index + 1 - given) as u32;
        let (better, info) = memory.choose(&Position::Chess(board), Level::TOP, deadline, &mut rng);
        Some((better, info.verdict()?))
    };
    let (mut marks, mut later) =
        (Vec::new(), (given <= moves.len()).then(|| judge(moves.len())).flatten());
    let mut ahead_from = moves.len();
    for index in (given..moves.len()).rev() {
        let (own, number) = (judge(index), index + 1);
        // The winner made the last move.
        let sign = if (moves.len() - number).is_multiple_of(2) { 1 } else { -1 };
        if ahead_from == number && own.is_some_and(|(_, score)| sign * score >= BLUNDER) {
            ahead_from = index;
        }
        let opinion = own.zip(later).and_then(|((better, before), (_, after))| {
            let is_worse =
                sure(-after).unwrap_or(Outcome::Draw) < sure(before).unwrap_or(Outcome::Draw);
            let loss = before.clamp(-ROUT, ROUT) - (-after).clamp(-ROUT, ROUT);
            let slip = if is_worse { Slip::ChangedOutcome } else { Slip::LostMaterial };
            let mark = Mark {
                number,
                slip,
                before: sure(before),
                after: sure(-after),
                better,
                is_proven: false,
            };
            ((loss >= BLUNDER || is_worse) && better != Move::Piece(moves[index])).then_some(mark)
        });
        marks.extend(at_sight(&boards[index], moves[index], number).or(opinion));
        later = own;
    }
    marks.reverse();
    let turning_point = winner.filter(|_| ahead_from < moves.len()).map(|winner| TurningPoint {
        number: ahead_from,
        winner,
        is_opening: ahead_from == given,
        is_proven: false,
    });
    let analysis =
        Analysis { marks, proven_from: moves.len(), is_solvable: false, outcome_there: None };
    Review { analysis, turning_point }
}

fn at_sight(board: &Board, played: Step, number: usize) -> Option<Mark> {
    let (mover, legal) = (board.mover(), board.legal());
    let wins = |step: &Step| board.king(!mover) == Some(step.to);
    let loses = |step: &Step| board.after(*step).can_force(!mover, 1);
    let (slip, better, before, after) = match legal.iter().copied().find(wins) {
        Some(win) if !wins(&played) => (Slip::MissedWin, win, Some(Outcome::Win), None),
        None if loses(&played) => (
            Slip::LeftKing,
            legal.into_iter().find(|step| !loses(step))?,
            None,
            Some(Outcome::Loss),
        ),
        _ => return None,
    };
    Some(Mark { number, slip, before, after, better: Move::Piece(better), is_proven: true })
}
