//! A running bot: its streams, its log, and whether it may use the core.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use crate::capture::Capture;
use crate::clock::{CpuDebt, Sample};
use crate::lines::Lines;
use crate::os::{self, Budget, Exit, Input, Keepers, Output, Pipes, Process};
use crate::setup::Limits;
use crate::trace::Tap;
use crate::{Dialect, Flow, Launch};

/// How long a bot has to exit after its game.
pub(crate) const GRACE: Duration = Duration::from_millis(250);
/// How long to wait for the exit status of a bot whose output has ended, and for the last of the
/// output of one that has exited. Both normally come at once.
const SETTLE: Duration = Duration::from_secs(1);
/// A baseline serves for further moves until it is this old, or a fiftieth of the limit, so fast
/// games seldom take one. A move may be charged what the bot has computed since its baseline.
const BASELINE_LASTS: Duration = Duration::from_millis(5);
/// The CPU time that a bot may take to come to rest.
const RESTING: Duration = Duration::from_millis(5);

/// The readings from which a move is measured.
pub(crate) struct Baseline {
    pub(crate) sample: Sample,
    pub(crate) taken: Instant,
    /// How long the referee's own thread had run, and waited for a core.
    pub(crate) own_times: (Duration, Duration),
}

impl Baseline {
    fn of(sample: Sample) -> Baseline {
        Baseline { sample, own_times: os::own_times(), taken: Instant::now() }
    }
}

/// What a bot leaves behind after a game.
#[derive(Default)]
pub(crate) struct Remains {
    pub(crate) log: Vec<u8>,
    /// The part of the log that is standard output from after the game was decided.
    pub(crate) late: String,
    /// Whether it was still running at the end of its grace, and so might have printed more.
    pub(crate) was_cut_off: bool,
    /// Whether it printed anything, on either stream, after the game was decided.
    pub(crate) woke: bool,
    /// See [`Bot::strays`].
    pub(crate) strays: VecDeque<String>,
}

pub(crate) struct Bot {
    pub(crate) process: Process,
    /// `None` once it is closed.
    pub(crate) input: Option<Input>,
    pub(crate) output: Output,
    pub(crate) lines: Lines,
    pub(crate) log: Capture,
    pub(crate) tap: Tap,
    /// The last few debug lines on standard output since the last message, the latest first.
    pub(crate) strays: VecDeque<String>,
    /// Whether it may be paused. One with no time limit may be in a debugger's hands.
    is_pausable: bool,
    /// How many cores it has.
    pub(crate) cores: u32,
    pub(crate) baseline: Baseline,
    pub(crate) cpu_debt: CpuDebt,
    /// Whether its last answer took long enough for its opponent to be paused.
    pub(crate) is_slow: bool,
    /// The end of its last game, if it was kept. That is sent with the start of its next.
    pub(crate) farewell: Vec<u8>,
    /// Its CPU time when it was paused, if it is.
    paused_at: Option<Duration>,
    /// Drains standard error, also while another bot thinks.
    errors: JoinHandle<()>,
}

impl Bot {
    /// Starts a bot, or says why it cannot be started.
    pub(crate) async fn launch(
        keepers: &Keepers,
        launch: &Launch,
        limits: Limits,
        cores: u32,
        log: Capture,
        tap: Tap,
    ) -> io::Result<Result<Bot, String>> {
        let launched = keepers.launch(launch, Budget::of_bot(limits.memory_bytes)).await?;
        Ok(launched.map(|(process, Pipes { input, output, errors })| {
            tap.show(Flow::Launched, process.id().to_string().as_bytes());
            if launch.own_folder().is_some() {
                log.shorten_paths(&process.dir);
            }
            let logged = tap.clone();
            let errors = tokio::spawn(
                log.clone().drain(errors, move |lines| logged.show(Flow::Logged, lines)),
            );
            let (lines, baseline) =
                (Lines::new(launch.dialect == Dialect::Gomocup), Baseline::of(process.sample()));
            Bot {
                process,
                input: Some(input),
                tap,
                strays: VecDeque::new(),
                is_pausable: limits.time.time_ms != rules::protocol::NO_LIMIT,
                output,
                lines,
                log,
                cores,
                cpu_debt: CpuDebt::new(baseline.sample.cpu()),
                baseline,
                is_slow: false,
                farewell: Vec::new(),
                paused_at: None,
                errors,
            }
        }))
    }

    /// Keeps it off the core until its next turn.
    pub(crate) fn pause(&mut self) {
        if self.paused_at.is_none() && self.is_pausable {
            self.process.pause();
            self.paused_at = Some(self.process.cpu());
        }
    }

    /// Pauses it, and waits until the watch on it has left the core too.
    pub(crate) async fn stand_aside(&mut self) {
        self.pause();
        self.process.wait_for_keeper().await;
    }

    /// Lets it finish what it was doing as it answered, for a little CPU time at most.
    pub(crate) async fn come_to_rest(&self) {
        let (started, enough) = (Instant::now(), self.process.cpu() + RESTING);
        while self.process.has_work() && self.process.cpu() < enough && started.elapsed() < SETTLE {
            sleep(Duration::from_millis(1)).await;
        }
    }

    /// Readies it for a message, and returns what it owes for computing since its last answer.
    pub(crate) fn wake(&mut self, limit: Duration) -> Duration {
        let is_fresh = self.baseline.taken.elapsed() <= BASELINE_LASTS.min(limit / 50);
        if self.paused_at.is_none() && is_fresh {
            return Duration::ZERO;
        }
        self.baseline = Baseline::of(self.process.sample());
        self.process.resume();
        // A clock that cannot see CPU time has no debts.
        let paused_at =
            self.paused_at.take().filter(|_| !matches!(self.baseline.sample, Sample::Blind));
        let debt = self.cpu_debt.collect(self.baseline.sample.cpu(), paused_at);
        if self.is_pausable { debt / self.cores } else { Duration::ZERO }
    }

    /// How it exited, now that its output has ended; `None` if it lives on.
    pub(crate) async fn exit(&mut self) -> Option<Exit> {
        timeout(SETTLE, self.process.exit()).await.ok()
    }

    /// Sends the last message, closes the input, and ends the bot after its `grace`.
    pub(crate) async fn dismiss(
        mut self,
        keepers: &Keepers,
        farewell: &[u8],
        grace: Duration,
    ) -> Remains {
        self.process.resume();
        let farewell = [&self.farewell, farewell].concat();
        let Bot { mut process, input, output, lines, log, tap, strays, mut errors, .. } = self;
        let (late, heard) = (Capture::default(), tap.clone());
        late.push(lines.rest());
        let before = log.len() + late.len();
        let mut output =
            tokio::spawn(late.clone().drain(output, move |lines| heard.show(Flow::Heard, lines)));
        let leave = async {
            if let Some(mut input) = input {
                tap.show(Flow::Sent, &farewell);
                // The bot may be gone already, and that is no fault now.
                let _ = input.write_all(&farewell).await;
            }
            process.exit().await;
        };
        let was_cut_off = timeout(grace, leave).await.is_err();
        keepers.retire(process).await;
        let _ = timeout(SETTLE, async { tokio::join!(&mut output, &mut errors) }).await;
        output.abort();
        errors.abort();
        let woke = log.len() + late.len() > before;
        let late = late.take();
        log.push(&late);
        let late = String::from_utf8_lossy(&late).into_owned();
        Remains { log: log.take(), late, was_cut_off, woke, strays }
    }
}
