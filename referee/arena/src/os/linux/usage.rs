//! Reading from `/proc` how long a bot has computed, and how long it has waited for a core.

use std::fs::File;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity};
use rustix::time::{ClockId, clock_gettime};

use super::tree::{self, Member};
use super::{cgroup, raw};
use crate::clock::{Clock, ProcessUse, Processes, ThreadUse};

static CAN_SAMPLE: LazyLock<bool> = LazyLock::new(|| {
    let has_figures =
        tree::read("/proc/thread-self/schedstat").contains(|c| ('1'..='9').contains(&c));
    // A search of every process at every sample would take more of the core than the bot gets.
    has_figures && *tree::LISTS_CHILDREN
});

pub(crate) fn best_clock() -> Clock {
    match (cgroup::is_available(), *CAN_SAMPLE) {
        (true, _) => Clock::Cgroup,
        (false, true) => Clock::Sampled,
        (false, false) => Clock::Wall,
    }
}

/// Whether this host shows what the fair clock needs. Where it does not, bots are charged wall time.
pub fn can_see_waiting() -> bool {
    best_clock() > Clock::Wall
}

/// How long the calling thread has run in its life.
pub(crate) fn thread_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// How long the calling thread has run in its life, and how long it has waited for a core.
pub(crate) fn own_times() -> (Duration, Duration) {
    thread_local! {
        /// Opening it costs several times as much as reading it.
        static FIGURES: Option<File> = File::open("/proc/thread-self/schedstat").ok();
    }
    let text = FIGURES.with(|file| cgroup::reread(file.as_ref()?)).unwrap_or_default();
    (thread_cpu(), parse_times(&text).unwrap_or_default().1)
}

/// How long a hypervisor has kept the calling thread's cores from this machine, on average.
pub(crate) fn stolen() -> Duration {
    /// The file is slow to make on a large host, and most of those are not virtual.
    static IS_STOLEN_FROM: LazyLock<bool> =
        LazyLock::new(|| stolen_ticks().iter().any(|&(_, ticks)| ticks > 0));
    let Some(own) = IS_STOLEN_FROM.then(|| sched_getaffinity(None).ok()).flatten() else {
        return Duration::ZERO;
    };
    let of_own = stolen_ticks().into_iter().filter(|&(core, _)| own.is_set(core));
    from_ticks(of_own.map(|(_, ticks)| ticks).sum()) / own.count()
}

/// For each core, the eighth figure of its line in `/proc/stat`.
fn stolen_ticks() -> Vec<(usize, u64)> {
    let of_core = |line: &str| {
        let mut words = line.strip_prefix("cpu")?.split(' ');
        let core = words.next()?.parse().ok().filter(|&core| core < CpuSet::MAX_CPU)?;
        Some((core, words.nth(7)?.parse().ok()?))
    };
    tree::read("/proc/stat").lines().filter_map(of_core).collect()
}

fn from_ticks(ticks: u64) -> Duration {
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// The figures of a keeper's descendants. Those of their threads are the slow part to read.
pub(super) fn sample(keeper: i32, with_threads: bool) -> Processes {
    // A process that is waited for meanwhile must not count twice, so each parent is read first.
    let mut sample = Processes { reaped: reaped_cpu(keeper), ..Processes::default() };
    for Member { pid, threads } in tree::descendants(keeper) {
        let Some(cpu) = raw::cpu_time(pid) else { continue };
        sample.processes.push(ProcessUse { pid, cpu });
        sample.reaped += reaped_cpu(pid);
        if with_threads {
            sample.threads.extend(threads.into_iter().filter_map(|id| thread_use(pid, id)));
        }
    }
    sample
}

fn thread_use(pid: i32, id: i32) -> Option<ThreadUse> {
    let folder = format!("/proc/{pid}/task/{id}");
    let stat = tree::read(&format!("{folder}/stat"));
    let (ran, waited) = times(&folder)?;
    Some(ThreadUse { id, ran, waited, is_runnable: tree::stat_fields(&stat).next()? == "R" })
}

fn times(thread_folder: &str) -> Option<(Duration, Duration)> {
    parse_times(&tree::read(&format!("{thread_folder}/schedstat")))
}

fn parse_times(text: &str) -> Option<(Duration, Duration)> {
    let mut times = text.split(' ').map(|nanos| nanos.parse().ok().map(Duration::from_nanos));
    times.next()?.zip(times.next()?)
}

/// The CPU time of the children that a process has waited for: fields 16 and 17 of its `stat`.
fn reaped_cpu(pid: i32) -> Duration {
    let stat = tree::read(&format!("/proc/{pid}/stat"));
    let fields = tree::stat_fields(&stat).skip(13).take(2);
    from_ticks(fields.filter_map(|ticks| ticks.parse::<u64>().ok()).sum())
}
