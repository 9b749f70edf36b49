//! Stopping a search, and sharing one among threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

const CLAIMS: usize = 1 << 12;

/// When a search must stop, and how far it has come. By default it never stops.
#[derive(Debug, Default)]
pub struct Control {
    deadline: Option<Instant>,
    most_positions: Option<u64>,
    is_stopped: AtomicBool,
    positions: AtomicU64,
}

impl Control {
    /// Stops every search at `deadline`.
    pub fn until(deadline: Option<Instant>) -> Control {
        Control { deadline, ..Control::default() }
    }

    /// A control for a part of this one's work, which also stops after about so many `positions`.
    pub(crate) fn for_positions(&self, positions: u64) -> Control {
        Control { most_positions: Some(positions), ..Control::until(self.deadline) }
    }

    /// Whether a search has been cut short.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub(super) fn must_stop(&self) -> bool {
        let is_over = self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.most_positions.is_some_and(|most| self.positions() >= most);
        if is_over {
            self.is_stopped.store(true, Relaxed);
        }
        is_over
    }

    /// How many positions a search may visit before it asks whether it must stop. A position takes
    /// longer on a board of more `cells`, and far longer while the table's pages are new.
    pub(super) fn batch(&self, cells: usize) -> u64 {
        (if self.deadline.is_some() { 1024 } else { 8192 }) / cells as u64
    }

    /// The positions visited so far.
    pub fn positions(&self) -> u64 {
        self.positions.load(Relaxed)
    }

    pub(super) fn add(&self, positions: u64) {
        self.positions.fetch_add(positions, Relaxed);
    }
}

/// Threads at work on one question.
pub(super) struct Crew {
    pub(super) is_done: AtomicBool,
    /// The positions being searched. A wrong entry costs time, and never changes an answer.
    claims: Vec<AtomicU64>,
}

impl Default for Crew {
    fn default() -> Crew {
        Crew {
            is_done: AtomicBool::new(false),
            claims: (0..CLAIMS).map(|_| AtomicU64::new(0)).collect(),
        }
    }
}

pub(super) struct Worker<'a> {
    control: &'a Control,
    crew: Option<&'a Crew>,
    budget: u64,
    /// How many positions it visits between looks at the clock and the others: a power of two.
    batch: u64,
    pub(super) visited: u64,
}

/// Tells the crew that a position is being searched, until it is dropped.
pub(super) struct Claim<'a>(Option<&'a AtomicU64>);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, Relaxed));
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        control: &'a Control,
        crew: Option<&'a Crew>,
        budget: u64,
        batch: u64,
    ) -> Worker<'a> {
        Worker { control, crew, budget, batch: batch.next_power_of_two(), visited: 0 }
    }

    /// Counts a position; `None` if the search must be given up.
    #[inline]
    pub(super) fn visit(&mut self) -> Option<()> {
        self.visited += 1;
        if self.visited & (self.batch - 1) != 0 {
            return Some(());
        }
        self.control.add(self.batch);
        let is_done = self.crew.is_some_and(|crew| crew.is_done.load(Relaxed));
        (!is_done && !self.control.must_stop() && self.visited < self.budget).then_some(())
    }

    /// Claims the position with this hash; `None` if another thread has it and it `may_wait`.
    #[inline]
    pub(super) fn claim(&self, hash: u64, is_large: bool, may_wait: bool) -> Option<Claim<'a>> {
        let Some(crew) = self.crew.filter(|_| is_large) else { return Some(Claim(None)) };
        let slot = &crew.claims[(hash >> (64 - CLAIMS.ilog2())) as usize];
        match slot.load(Relaxed) {
            held if held == hash && may_wait => None,
            0 => {
                slot.store(hash, Relaxed);
                Some(Claim(Some(slot)))
            }
            _ => Some(Claim(None)),
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.control.add(self.visited % self.batch);
    }
}
