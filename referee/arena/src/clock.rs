//! The fair clock: what a bot is charged for a move, from readings of its processes.
//!
//! The charge is the greater of its CPU time and the wall time less the longest that any one of
//! its threads waited for a core. Summing the waits would let a sleeping bot pass, and without the
//! CPU time a bot could make its own wait. Nothing here reads a clock or the system.

use std::collections::HashMap;
use std::time::Duration;

/// A move is stretched once it has lasted this many times its limit, and [`LEAST_STRETCH`].
const STRETCH: u32 = 10;
const LEAST_STRETCH: Duration = Duration::from_secs(2);
/// Each sleep ends in a wait for the core, so a thread that sleeps more often than this in one
/// move could stretch the move itself, on a host that is only a little busy.
const MOST_NAPS: u64 = 20;

/// A bot's processes at one moment. Every figure is a total since they started.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub(crate) processes: Vec<ProcessUse>,
    pub(crate) threads: Vec<ThreadUse>,
    /// The CPU time of processes that have ended and been waited for.
    pub(crate) reaped: Duration,
    /// Whether a thread has changed its own priority, which only an unconfined bot can.
    pub(crate) has_stepped_back: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProcessUse {
    pub(crate) pid: i32,
    pub(crate) cpu: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ThreadUse {
    pub(crate) id: i32,
    pub(crate) ran: Duration,
    /// A wait shows here only once it is over.
    pub(crate) waited: Duration,
    /// How often it has given up the core of its own accord.
    pub(crate) naps: u64,
    pub(crate) is_runnable: bool,
}

impl Sample {
    pub(crate) fn cpu(&self) -> Duration {
        self.reaped + self.processes.iter().map(|process| process.cpu).sum::<Duration>()
    }
}

/// The terms of one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub(crate) limit: Duration,
    pub(crate) margin: Duration,
    /// CPU time that the bot took while it was paused.
    pub(crate) debt: Duration,
}

impl Terms {
    /// The wall time within which a move is plainly in time.
    pub(crate) fn plain(self) -> Duration {
        (self.limit + self.margin).saturating_sub(self.debt)
    }
}

/// Where a move's time went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Account {
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    pub(crate) waited: Duration,
    pub(crate) charged: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ruling {
    InTime(Duration),
    Over(Account),
    /// The host has kept the bot from its move for so long that the game must be played again.
    Stretched,
}

/// A thread over the course of a move. Its last reading stays when it ends.
struct Track {
    first: ThreadUse,
    last: ThreadUse,
    /// The wall time of the last sample before it last ran. It may have been waiting ever since.
    maybe_waiting_since: Duration,
    /// The waits of threads that ended before it began, which it carries on from.
    inherited: Duration,
}

impl Track {
    fn waited(&self) -> Duration {
        self.inherited + self.last.waited.saturating_sub(self.first.waited)
    }
}

pub(crate) struct Clock {
    terms: Terms,
    threads: HashMap<i32, Track>,
    /// The CPU time of each process at the last sample.
    processes: HashMap<i32, Duration>,
    /// CPU time by the sum of what each process was seen to use, and by the system's own totals.
    cpu_seen: Duration,
    cpu_totals: [Duration; 2],
    /// CPU time in those that may not be this move's.
    cpu_excused: Duration,
    /// How long the referee was suspended.
    absent: Duration,
    /// How long the referee had the core.
    discount: Duration,
    sampled_at: Duration,
    has_stepped_back: bool,
}

impl Clock {
    /// The clock of a move that began `age` after `baseline` was taken.
    pub(crate) fn new(terms: Terms, baseline: &Sample, age: Duration) -> Clock {
        let track = |&first: &ThreadUse| {
            (
                first.id,
                Track {
                    first,
                    last: first,
                    maybe_waiting_since: Duration::ZERO,
                    inherited: Duration::ZERO,
                },
            )
        };
        Clock {
            terms,
            threads: baseline.threads.iter().map(track).collect(),
            processes: baseline
                .processes
                .iter()
                .map(|process| (process.pid, process.cpu))
                .collect(),
            cpu_seen: Duration::ZERO,
            cpu_totals: [baseline.cpu(); 2],
            cpu_excused: age,
            absent: Duration::ZERO,
            discount: Duration::ZERO,
            sampled_at: Duration::ZERO,
            has_stepped_back: false,
        }
    }

    /// Takes off the clock a time in which the referee was suspended. The bot may have been held
    /// up by that, or have answered long before and thought on.
    pub(crate) fn excuse(&mut self, absent: Duration) {
        self.absent += absent;
        self.cpu_excused += absent;
    }

    /// Notes time in which the referee had the core. A bot decides how long that is by what it
    /// prints, so waiting for the referee earns it nothing.
    pub(crate) fn discount(&mut self, ran: Duration) {
        self.discount += ran;
    }

    /// Takes in a sample from `wall` into the move.
    pub(crate) fn observe(&mut self, wall: Duration, sample: &Sample) {
        let now = sample.processes.iter().map(|process| (process.pid, process.cpu)).collect();
        let mut before = std::mem::replace(&mut self.processes, now);
        let used = |process: &ProcessUse| {
            process.cpu.saturating_sub(before.remove(&process.pid).unwrap_or_default())
        };
        let used: Duration = sample.processes.iter().map(used).sum();
        // A process can end without leaving its figures, so the whole interval is taken as used.
        let is_child_gone = !before.is_empty() && !sample.processes.is_empty();
        self.cpu_seen +=
            if is_child_gone { used.max(wall.saturating_sub(self.sampled_at)) } else { used };
        self.cpu_totals[1] = self.cpu_totals[1].max(sample.cpu());

        // When the whole bot has ended, it may have done so just after a long wait and its answer.
        if !sample.threads.is_empty() {
            self.threads.values_mut().for_each(|track| track.last.is_runnable = false);
        }
        let has_ended = |track: &&Track| sample.threads.iter().all(|now| now.id != track.first.id);
        let inherited =
            self.threads.values().filter(has_ended).map(Track::waited).max().unwrap_or_default();
        for &thread in &sample.threads {
            let (first, since) =
                (ThreadUse { id: thread.id, ..ThreadUse::default() }, self.sampled_at);
            let new = Track { first, last: first, maybe_waiting_since: since, inherited };
            let track = self.threads.entry(thread.id).or_insert(new);
            if thread.ran != track.last.ran || !thread.is_runnable {
                track.maybe_waiting_since = since;
            }
            track.last = thread;
        }
        self.has_stepped_back |= sample.has_stepped_back;
        self.sampled_at = wall;
    }

    /// The ruling on a move that had no answer until `wall`, and has one now if `is_answered`.
    pub(crate) fn rule(&self, wall: Duration, is_answered: bool) -> Ruling {
        let Terms { limit, margin, debt } = self.terms;
        let waiting = |track: &Track| {
            let is_pending = track.last.is_runnable && (!is_answered || self.processes.is_empty());
            let pending = if is_pending {
                wall.saturating_sub(track.maybe_waiting_since)
            } else {
                Duration::ZERO
            };
            let shown = track.waited();
            (shown + pending, shown, track.last.naps.saturating_sub(track.first.naps))
        };
        let longest = self.threads.values().map(waiting).max().filter(|_| !self.has_stepped_back);
        let (credit, shown, naps) = longest.unwrap_or_default();

        let wall = wall.saturating_sub(self.absent);
        let cpu = self
            .cpu_seen
            .max(self.cpu_totals[1] - self.cpu_totals[0])
            .saturating_sub(self.cpu_excused);
        let charged = debt + cpu.max(wall.saturating_sub(credit.saturating_sub(self.discount)));
        let account = Account { wall, cpu: debt + cpu, waited: shown, charged };
        let is_stretched = wall > LEAST_STRETCH.max((limit * STRETCH).max(limit + margin));
        if charged > limit + margin {
            Ruling::Over(account)
        } else if is_stretched && naps <= MOST_NAPS {
            Ruling::Stretched
        } else if is_stretched && !is_answered {
            Ruling::Over(Account { charged: debt + wall, ..account })
        } else {
            Ruling::InTime(charged)
        }
    }
}

#[cfg(test)]
mod tests;
