//! The mistakes in a game of Connect-N, proven from the end back as far as time allows.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rules::connect::{Board, Cell, Rules};
use rules::{Move, Seat};

use super::{Analysis, LEAST_SEARCH, Mark, Review, Slip, TurningPoint, sure};
use crate::reference::{self, Info, Memory, book};
use crate::solver::{Control, NoMemory, Outcome, Solver};

const TABLE_BYTES: u64 = 128 << 20;
/// A position that may be the turning point gets one part in so many of the time that is left.
const TURNING_SHARE: u32 = 3;

/// What is thought of one position.
#[derive(Clone, Copy, Default)]
struct Finding {
    /// For the mover; `None` if the game is still open, as far as `reference` can see.
    outcome: Option<Outcome>,
    is_proven: bool,
    /// A move that keeps the outcome. It is looked for only where the played move may not.
    best: Option<Cell>,
}

/// A game, with a position and a finding before each move and after the last.
struct Study<'a> {
    moves: &'a [Cell],
    given: usize,
    boards: Vec<Board>,
    findings: Vec<Option<Finding>>,
}

pub(super) fn review(
    rules: Rules,
    moves: &[Cell],
    given: usize,
    winner: Option<Seat>,
    budget: Duration,
    threads: usize,
) -> Result<Review, NoMemory> {
    let started = Instant::now();
    let mut boards = vec![Board::new(rules)];
    moves.iter().enumerate().for_each(|(index, &cell)| boards.push(boards[index].after(cell)));
    let mut study = Study { moves, given, findings: vec![None; boards.len()], boards };
    let mut proven_from = moves.len();
    if budget >= LEAST_SEARCH && given < moves.len() {
        // Where the solver seldom gets far, the time is of more use to the search.
        let thirds = if reference::has_threat_search(rules) { 1 } else { 2 };
        let control = Control::until(Some(started + budget * thirds / 3));
        proven_from = study.prove(&Solver::new(rules, TABLE_BYTES, threads)?, &control, winner);
        study.judge(proven_from, started + budget);
        study.settle();
    }
    let proof = study.findings[proven_from].filter(|_| proven_from < moves.len());
    let analysis = Analysis {
        marks: (given..moves.len()).filter_map(|index| study.mark(index)).collect(),
        proven_from,
        is_solvable: true,
        outcome_there: proof.and_then(|finding| finding.outcome),
    };
    Ok(Review { analysis, turning_point: winner.and_then(|winner| study.turning_point(winner)) })
}

impl Study<'_> {
    /// What the move that was played in a position is thought to leave to its player.
    fn played(&self, index: usize) -> Option<Outcome> {
        Some(self.findings.get(index + 1).copied()??.outcome?.opposite())
    }

    /// Solves the positions from the end back, and returns the earliest that it reached.
    fn prove(&mut self, solver: &Solver, control: &Control, winner: Option<Seat>) -> usize {
        for index in (self.given..self.boards.len()).rev() {
            let (board, played) = (&self.boards[index], self.played(index));
            let solved = || {
                let outcome = solver.solve(board, true, control).outcome()?;
                match played.is_some_and(|played| played < outcome) {
                    true => Some((Some(solver.keeper(board, outcome, control)?), outcome)),
                    false => Some((None, outcome)),
                }
            };
            let found = match played {
                Some(Outcome::Win) => Some((None, Outcome::Win)),
                None if winner.is_some() => Some((None, Outcome::Loss)),
                None if board.legal().is_empty() => Some((None, Outcome::Draw)),
                _ => book::look_up(board)
                    .map(|(cell, outcome)| (Some(cell), outcome))
                    .or_else(solved),
            };
            let Some((best, outcome)) = found else { return (index + 1).min(self.moves.len()) };
            self.findings[index] = Some(Finding { outcome: Some(outcome), is_proven: true, best });
        }
        self.given
    }

    /// Asks `reference` about the positions that have no finding, from the last back.
    fn judge(&mut self, last: usize, deadline: Instant) {
        let (mut memory, mut rng) = (Memory::default(), ChaCha8Rng::seed_from_u64(0));
        // Until the first open position, the game's turning point is still being looked for.
        let mut is_decided = true;
        for index in (self.given..=last).rev() {
            if self.findings[index].is_some() {
                continue;
            }
            let (board, played) = (&self.boards[index], self.played(index));
            is_decided &= matches!(played, Some(Outcome::Win | Outcome::Loss));
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() && !is_decided {
                break;
            }
            let positions = (index + 1 - self.given) as u32;
            let share = left / if is_decided { positions.min(TURNING_SHARE) } else { positions };
            let mut ask = |board: &Board, avoid| {
                memory.choose_other_than(board, avoid, Instant::now() + share, &mut rng)
            };
            self.findings[index] = Some(match book::look_up(board) {
                Some((cell, outcome)) => {
                    Finding { outcome: Some(outcome), is_proven: true, best: Some(cell) }
                }
                None if played == Some(Outcome::Win) => {
                    let is_proven = self.findings[index + 1].is_some_and(|next| next.is_proven);
                    Finding { outcome: played, is_proven, best: None }
                }
                None => opinion(board, self.moves.get(index).copied(), played, &mut ask),
            });
        }
    }

    /// Carries a win forward along moves that keep it, where the later search did not see it.
    fn settle(&mut self) {
        for index in self.given..self.moves.len() {
            let (Some(now), Some(next)) = (self.findings[index], &mut self.findings[index + 1])
            else {
                continue;
            };
            let is_kept = now.outcome == Some(Outcome::Loss) || now.best == Some(self.moves[index]);
            if is_kept && next.outcome.is_none() {
                next.outcome = now.outcome.map(Outcome::opposite);
            }
        }
    }

    fn mark(&self, index: usize) -> Option<Mark> {
        let (played, number) = (self.moves[index], index + 1);
        let sighted = at_sight(&self.boards[index], played, number);
        let (Some(now), Some(next)) = (self.findings[index], self.findings[number]) else {
            return sighted;
        };
        let (before, after) = (now.outcome, self.played(index));
        let is_proven = now.is_proven && next.is_proven;
        if let Some(mark) = sighted {
            return Some(if is_proven { Mark { before, after, ..mark } } else { mark });
        }
        let is_worse = after.unwrap_or(Outcome::Draw) < before.unwrap_or(Outcome::Draw);
        let better = Move::Stone(now.best.filter(|&best| is_worse && best != played)?);
        Some(Mark { number, slip: Slip::ChangedOutcome, before, after, better, is_proven })
    }

    fn turning_point(&self, winner: Seat) -> Option<TurningPoint> {
        let is_won = |&index: &usize| {
            let won =
                if self.boards[index].mover() == winner { Outcome::Win } else { Outcome::Loss };
            self.findings[index].is_some_and(|finding| finding.outcome == Some(won))
        };
        let number = (self.given..self.moves.len()).rev().take_while(is_won).last()?;
        let around = &self.findings[number.saturating_sub(1).max(self.given)..=number];
        let is_proven = around.iter().all(|finding| finding.is_some_and(|found| found.is_proven));
        Some(TurningPoint { number, winner, is_opening: number == self.given, is_proven })
    }
}

/// What `reference` thinks of a position in which the move on `cell` leaves the outcome `played`.
/// `ask` gives its move in a position, other than one to avoid.
fn opinion(
    board: &Board,
    cell: Option<Cell>,
    played: Option<Outcome>,
    ask: &mut impl FnMut(&Board, Option<Cell>) -> (Cell, Info),
) -> Finding {
    let losing = cell.filter(|_| played == Some(Outcome::Loss));
    let (best, info) = ask(board, losing);
    let is_block = board.completes_line(best, board.mover().other());
    let outcome = match (info.proved(), info.verdict()) {
        (Some(proved), _) => Some(proved),
        // A move that is known to lose is given only where there is no other.
        (_, Some(_)) if losing == Some(best) => played,
        (_, Some(score)) => sure(score),
        // A forced block is played with no search, so its value is that of what follows it.
        (_, None) if cell == Some(best) => played,
        (_, None) => {
            let next = Some(board.after(best)).filter(|next| is_block && !next.legal().is_empty());
            next.and_then(|next| opinion(&next, None, None, ask).outcome).map(Outcome::opposite)
        }
    };
    Finding { outcome, is_proven: info.proved().is_some(), best: Some(best) }
}

/// A mistake that needs no search. Where no move stops every threat, none is a missed block.
fn at_sight(board: &Board, played: Cell, number: usize) -> Option<Mark> {
    let winning = |seat| {
        let legal = board.legal().into_iter();
        legal.filter(|&cell| board.completes_line(cell, seat)).collect::<Vec<_>>()
    };
    let (slip, better, before, after) =
        match (&winning(board.mover())[..], &winning(board.mover().other())[..]) {
            (wins @ [win, ..], _) if !wins.contains(&played) => {
                (Slip::MissedWin, *win, Some(Outcome::Win), None)
            }
            ([], &[block]) if block != played => {
                (Slip::MissedBlock, block, None, Some(Outcome::Loss))
            }
            _ => return None,
        };
    Some(Mark { number, slip, before, after, better: Move::Stone(better), is_proven: true })
}
