//! Finding moves that lead to a drawn board.

use std::cmp::Reverse;
use std::collections::HashSet;

use rules::connect::{Cell, Rules};
use rules::{Game, Move, Seat};

use crate::tracker::{DIRECTIONS, step};

/// How many ways of taking stones off are tried before a board is given up.
const PATIENCE: usize = 200_000;
const UNREACHED: &str = "no game in which X and O take turns was found to reach it";

/// A game that ends with these stones, given in reading order; or why there is none.
pub fn moves_to(rules: Rules, stones: &[Option<Seat>]) -> Result<Game, String> {
    let of = |seat| rules.all_cells().filter(move |&cell| stones[rules.index(cell)] == Some(seat));
    let [first, second] = Seat::BOTH.map(|seat| of(seat).count());
    if first != second && first != second + 1 {
        return Err(format!(
            "it has {first} X and {second} O, and X moves first, so it has as many as O or one more"
        ));
    }
    let cells = if rules.gravity() {
        stacked(rules, stones)?
    } else {
        let [first, second] = Seat::BOTH.map(|seat| placed(rules, of(seat).collect()));
        let mut replies = second.ok_or(UNREACHED)?.into_iter();
        first
            .ok_or(UNREACHED)?
            .into_iter()
            .flat_map(|cell| [Some(cell), replies.next()])
            .flatten()
            .collect()
    };
    let game = Game::after(rules::Rules::Connect(rules), cells.into_iter().map(Move::Stone));
    game.ok().filter(|game| game.ending().is_none()).ok_or("its game is over already".into())
}

/// Whether taking the stone off `cell` cuts a line that is too long down to one that wins, so that
/// the stone cannot have been the last. `is_own` says which places in reading order its side holds.
fn leaves_line(rules: Rules, cell: Cell, is_own: impl Fn(usize) -> bool) -> bool {
    let run = |direction, sign: isize| {
        let along = (1..).map_while(|n| step(rules, rules.index(cell), direction, sign * n));
        along.take_while(|&index| is_own(index)).count()
    };
    let mut runs = DIRECTIONS.into_iter().flat_map(|way| [-1, 1].map(|sign| run(way, sign)));
    rules.is_exact() && runs.any(|run| rules.is_winning_run(run))
}

/// An order in which one side could have placed its stones, as near to the given one as may be.
fn placed(rules: Rules, mut left: Vec<Cell>) -> Option<Vec<Cell>> {
    let (mut is_own, mut taken) = (vec![false; rules.cells()], Vec::new());
    left.iter().for_each(|&cell| is_own[rules.index(cell)] = true);
    while !left.is_empty() {
        let last = left.iter().rposition(|&cell| !leaves_line(rules, cell, |at| is_own[at]))?;
        is_own[rules.index(left[last])] = false;
        taken.push(left.remove(last));
    }
    taken.reverse();
    Some(taken)
}

/// An order in which the sides could have dropped the stones by turns.
fn stacked(rules: Rules, stones: &[Option<Seat>]) -> Result<Vec<Cell>, String> {
    let at = |cell| stones[rules.index(cell)];
    let hangs = |&cell: &Cell| {
        at(cell).is_some()
            && cell.row + 1 < rules.rows()
            && at(Cell { row: cell.row + 1, ..cell }).is_none()
    };
    if let Some(cell) = rules.all_cells().find(hangs) {
        return Err(format!("the stone at {cell} has nothing beneath it"));
    }
    let height =
        |col| (0..rules.rows()).filter(|&row| at(Cell { row, col }).is_some()).count() as u8;
    let mut heights: Vec<_> = (0..rules.cols()).map(height).collect();
    let total = stones.iter().flatten().count();
    // Stones are taken off from the top, the tallest column first, with the choices left at each step.
    let choices = |heights: &[u8], left: usize| {
        let tops = (0..).zip(heights).filter(|&(_, &height)| height > 0);
        let tops = tops.map(|(col, height)| Cell { row: rules.rows() - height, col });
        let seat = Some(Seat::BOTH[(left + 1) % 2]);
        let is_own = |index: usize| {
            let (row, col) = (index / heights.len(), index % heights.len());
            stones[index] == seat && row >= usize::from(rules.rows() - heights[col])
        };
        let mut tops: Vec<_> =
            tops.filter(|&top| at(top) == seat && !leaves_line(rules, top, is_own)).collect();
        tops.sort_by_key(|top| Reverse(top.row));
        tops
    };
    let (mut taken, mut open, mut seen) =
        (Vec::new(), vec![choices(&heights, total)], HashSet::new());
    while taken.len() < total && seen.len() < PATIENCE {
        if let Some(cell) = open.last_mut().and_then(Vec::pop) {
            heights[usize::from(cell.col)] -= 1;
            taken.push(cell);
            let is_new = seen.insert(heights.clone());
            open.push(if is_new { choices(&heights, total - taken.len()) } else { Vec::new() });
        } else {
            let Some(cell): Option<Cell> = taken.pop() else { break };
            heights[usize::from(cell.col)] += 1;
            open.pop();
        }
    }
    taken.reverse();
    (taken.len() == total).then_some(taken).ok_or(UNREACHED.into())
}
