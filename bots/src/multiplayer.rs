//! The bots that do not search, at Connect-N for three or four.
//!
//! Each function takes [`views`](rules::any::Multiplayer::views): the bot's own, and then each
//! opponent's in the order of their turns. In each view, only the mover's lines mean anything.

use rand::Rng;
use rules::connect::{Board, Cell, Line};

use crate::simple::{best_of, random};

pub(crate) fn greedy(views: &[Board], rng: &mut impl Rng) -> Cell {
    let own = &views[0];
    best_of(&own.legal(), rng, |&cell| own.longest_run(cell, own.mover()))
}

pub(crate) fn tactical(views: &[Board], rng: &mut impl Rng) -> Cell {
    win_or_block(views).unwrap_or_else(|| random(&views[0].legal(), rng))
}

/// Like `tactical`, but then plays where the most lines are still open, and not under a cell that
/// wins for the next player.
pub(crate) fn threats(views: &[Board], rng: &mut impl Rng) -> Cell {
    let is_safe = |cell: Cell| {
        let above = cell.row.checked_sub(1).filter(|_| views[0].rules().gravity());
        above.zip(views.get(1)).is_none_or(|(row, next)| !wins(next, Cell { row, ..cell }))
    };
    let worth = |cell| {
        promise(&views[0], cell) + views.iter().map(|view| promise(view, cell)).sum::<u128>()
    };
    win_or_block(views)
        .unwrap_or_else(|| best_of(&views[0].legal(), rng, |&cell| (is_safe(cell), worth(cell))))
}

/// The bot's own win, or else the block of whoever would win first.
fn win_or_block(views: &[Board]) -> Option<Cell> {
    let legal = views[0].legal();
    views.iter().find_map(|view| legal.iter().copied().find(|&cell| wins(view, cell)))
}

fn wins(view: &Board, cell: Cell) -> bool {
    view.completes_line(cell, view.mover())
}

/// The worth of the mover's open lines through `cell`. Each stone in a line triples its worth.
fn promise(view: &Board, cell: Cell) -> u128 {
    let worth = |line: Line| {
        let stones = || line.cells().filter_map(|cell| view.at(cell));
        let is_open = stones().all(|seat| seat == view.mover());
        if is_open { 3u128.pow(stones().count() as u32) } else { 0 }
    };
    view.rules().lines_through(cell).map(worth).sum()
}
