//! The exact value of a Connect-N position.
//!
//! Inside, a value is a *score* for the mover: 0 for a draw, and otherwise more the fewer stones
//! the winner has played at the end. A score is found by asking whether it reaches one target after
//! another, since such a question prunes far more than asking for the value.

mod bits;
mod columns;
mod count;
mod general;
mod node;
mod pages;
mod table;
mod value;
mod work;

use std::sync::atomic::Ordering;
use std::thread;

use rules::connect::{Board, Cell, Rules};

pub use self::count::{Uncounted, count};
pub(crate) use self::table::MOST_PUNCTUAL_BYTES;
pub use self::table::NoMemory;
use self::table::Tables;
pub use self::value::{Bounds, Outcome, Value};
use self::value::{Scale, Scores};
pub use self::work::Control;
use self::work::{Crew, Worker};

/// A question that one thread answers within this many positions is not worth more threads.
const ALONE: u64 = 20_000;
/// Enough to follow a game on the largest board to its end.
const STACK: usize = 16 << 20;

/// A solver for one game. What it proves about one position helps it with the next.
pub struct Solver {
    rules: Rules,
    tables: Tables,
    threads: usize,
}

impl Solver {
    /// A solver whose main table takes at most `table_bytes`, or 1 MiB if that is more. A second
    /// one takes up to 2 MiB.
    pub fn new(rules: Rules, table_bytes: u64, threads: usize) -> Result<Solver, NoMemory> {
        Ok(Solver { rules, tables: Tables::new(table_bytes)?, threads })
    }

    /// The value of an unfinished position, or with `is_weak` only its outcome. The bounds differ
    /// if `control` stops the search first.
    pub fn solve(&self, board: &Board, is_weak: bool, control: &Control) -> Bounds {
        assert_eq!(board.rules(), self.rules, "the table holds another game's positions");
        let scale = Scale::of(board);
        if board.legal().iter().any(|&cell| board.completes_line(cell, board.mover())) {
            return scale.bounds(Scores::exactly(scale.win_with(1)));
        }
        let mut scores = scale.without_win_at_once();
        while scores.lower < scores.upper && !(is_weak && scores.has_outcome()) {
            let target = match columns::fits(self.rules) {
                true => scores.next_from_draw(if is_weak { i32::MAX } else { scale.quick_win() }),
                false => scores.next_from_outside(),
            };
            let Some(score) = self.reaches(board, target, control) else { break };
            scores.learn(target, score);
        }
        scale.bounds(scores)
    }

    /// The value of playing `cell`, for the side that plays it.
    pub fn solve_move(
        &self,
        board: &Board,
        cell: Cell,
        is_weak: bool,
        control: &Control,
    ) -> Bounds {
        let scale = Scale::of(board);
        match board.after(cell) {
            _ if board.completes_line(cell, board.mover()) => {
                scale.bounds(Scores::exactly(scale.win_with(1)))
            }
            next if next.legal().is_empty() => scale.bounds(Scores::exactly(0)),
            // On a large board, even a look for a win at once after every move takes seconds.
            _ if control.is_stopped() => scale.bounds(scale.without_win_at_once()),
            next => self.solve(&next, is_weak, control).before(),
        }
    }

    /// Whether playing `cell` is worth `score` or more; `None` if the search is stopped.
    pub fn keeps(&self, board: &Board, cell: Cell, score: i32, control: &Control) -> Option<bool> {
        let (scale, next) = (Scale::of(board), board.after(cell));
        let wins = |board: &Board, cell| board.completes_line(cell, board.mover());
        Some(if wins(board, cell) {
            true
        } else if next.legal().is_empty() {
            score <= 0
        } else if control.is_stopped() {
            return None;
        } else if next.legal().into_iter().any(|reply| wins(&next, reply)) {
            score <= scale.loss_with(1)
        } else {
            self.reaches(&next, 1 - score, control)? < 1 - score
        })
    }

    /// A move that keeps the position's `outcome`, which has just been proved. Every move gets a
    /// little effort before any gets more, since the table mostly holds the proof of one of them.
    pub(crate) fn keeper(
        &self,
        board: &Board,
        outcome: Outcome,
        control: &Control,
    ) -> Option<Cell> {
        let (mut cells, mut positions) = (board.legal(), 256);
        while !cells.is_empty() && !control.must_stop() {
            for cell in std::mem::take(&mut cells) {
                match self.keeps(
                    board,
                    cell,
                    outcome.least_score(),
                    &control.for_positions(positions),
                ) {
                    Some(true) => return Some(cell),
                    Some(false) => {}
                    None => cells.push(cell),
                }
            }
            positions *= 4;
        }
        None
    }

    /// A lower bound on the score if it reaches `target`, else an upper bound. The mover has no
    /// win at once.
    fn reaches(&self, board: &Board, target: i32, control: &Control) -> Option<i32> {
        let ask = |worker: &mut Worker<'_>| match columns::fits(self.rules) {
            true => columns::reaches(board, target, &self.tables, worker),
            false => general::reaches(board, target, &self.tables.large, worker),
        };
        if control.must_stop() {
            return None;
        }
        let batch = control.batch(self.rules.cells());
        let budget = if self.threads > 1 { ALONE } else { u64::MAX };
        let alone = ask(&mut Worker::new(control, None, budget, batch));
        if alone.is_some() || control.is_stopped() {
            return alone;
        }
        // All threads search the same tree, and each leaves for later what another is at work on.
        let crew = Crew::default();
        let help = || {
            ask(&mut Worker::new(control, Some(&crew), u64::MAX, batch))
                .inspect(|_| crew.is_done.store(true, Ordering::Relaxed))
        };
        thread::scope(|scope| {
            let helpers = (1..self.threads)
                .map(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, help));
            let helpers: Vec<_> = helpers.flatten().collect();
            help().or_else(|| helpers.into_iter().find_map(|helper| helper.join().ok()?))
        })
    }
}

/// Does `work` on a thread with the stack that a solver needs on a large board.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        thread
            .expect("the host can start a thread")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
