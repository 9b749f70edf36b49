//! Running a rules program. It is confined as a bot is, and it has no clock but its own limit.
//!
//! Each thread that asks has a process of its own, which lasts from game to game. A worker's
//! process therefore shares the worker's core.

mod process;

use std::cell::RefCell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rules::any::program::{NoAnswer, Program};

use self::process::RulesProcess;
use crate::{Launch, Sandbox, Stop, Tracer};

static COUNT: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// This thread's process, and the number of the program that it runs.
    static RUNNING: RefCell<Option<(u64, RulesProcess)>> = const { RefCell::new(None) };
}

/// A rules program that is ready to be launched.
#[derive(Debug)]
pub struct RulesProgram {
    number: u64,
    /// How it is started.
    pub launch: Launch,
    sandbox: Sandbox,
    stop: Stop,
    tracer: Option<Tracer>,
}

impl RulesProgram {
    /// The resident memory that each of its processes may use.
    pub const MEMORY_BYTES: u64 = 1 << 30;

    /// A program whose answers are no longer waited for once `stop` is raised.
    pub fn new(launch: Launch, sandbox: Sandbox, stop: Stop, tracer: Option<Tracer>) -> Self {
        RulesProgram { number: COUNT.fetch_add(1, Relaxed), launch, sandbox, stop, tracer }
    }

    fn take_process(&self) -> Option<RulesProcess> {
        let own =
            RUNNING.try_with(|running| running.borrow_mut().take_if(|(n, _)| *n == self.number));
        own.ok().flatten().map(|(_, process)| process)
    }
}

impl Program for RulesProgram {
    fn ask(&self, request: &str, on_delay: &mut dyn FnMut()) -> Result<String, NoAnswer> {
        let start = || {
            on_delay();
            RulesProcess::start(
                self.launch.clone(),
                self.sandbox,
                self.tracer.as_ref(),
                Self::MEMORY_BYTES,
            )
        };
        let mut process = self.take_process().map_or_else(start, Ok)?;
        let answer = process.ask(request, &self.stop, on_delay)?;
        RUNNING.set(Some((self.number, process)));
        Ok(answer)
    }
}

impl Drop for RulesProgram {
    /// The main thread may exit without dropping its locals.
    fn drop(&mut self) {
        self.take_process();
    }
}
