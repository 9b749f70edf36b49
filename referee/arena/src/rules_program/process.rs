//! One process of a rules program. A thread of its own does its I/O, so that it can be asked by a
//! plain call, from inside or outside a worker's runtime.

use std::fmt::Display;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rules::any::program::{NoAnswer, quoted};
use rules::text::excerpt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::runtime::Builder;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use crate::capture::Capture;
use crate::lines::{Lines, Overlong};
use crate::os::{self, Budget, Input, Keepers, Output, Pipes};
use crate::trace::Tap;
use crate::{Flow, Launch, Sandbox, Stop, Tracer, denial};

/// How long an answer may take. The first also waits for the program to start.
const LIMIT: Duration = Duration::from_secs(10);
const FIRST_LIMIT: Duration = Duration::from_secs(30);
/// An answer that takes longer than this is delayed.
const AT_ONCE: Duration = Duration::from_millis(1);
/// The limit is counted in these steps, so that a suspended referee does not use it up.
const STEP: Duration = Duration::from_millis(100);
/// How long to wait for the exit status, and for the last of the output. Both normally come at once.
const SETTLE: Duration = Duration::from_secs(1);
const LAST_LINES: usize = 30;

/// An answer, or how the program failed and what it had printed.
type Answer = Result<String, Fault>;

struct Fault {
    /// `None` if the program was ended because nobody waited for it any longer.
    how: Option<String>,
    evidence: String,
}

/// Dropping it ends the process, and waits for that.
pub(super) struct RulesProcess {
    requests: Option<UnboundedSender<String>>,
    answers: mpsc::Receiver<Answer>,
    thread: Option<JoinHandle<()>>,
    limit: Duration,
}

fn unlaunched(why: impl Display) -> String {
    format!("could not be launched: {why}")
}

impl RulesProcess {
    pub(super) fn start(
        launch: Launch,
        sandbox: Sandbox,
        tracer: Option<&Tracer>,
        memory_bytes: u64,
    ) -> Result<RulesProcess, NoAnswer> {
        let ((requests, inbox), (outbox, answers)) = (unbounded_channel(), mpsc::channel());
        let tap = Tap::new(tracer, "rules");
        let run = move || {
            let served = Builder::new_current_thread().enable_all().build().and_then(|runtime| {
                runtime.block_on(serve(&launch, sandbox, memory_bytes, tap, inbox, &outbox))
            });
            let failed = |why| Fault { how: Some(unlaunched(why)), evidence: String::new() };
            let _ = outbox.send(Err(served.unwrap_or_else(failed)));
        };
        let thread = thread::Builder::new().spawn(run);
        let thread = Some(thread.map_err(|why| NoAnswer::Failed(unlaunched(why)))?);
        Ok(RulesProcess { requests: Some(requests), answers, thread, limit: FIRST_LIMIT })
    }

    /// After an error the process is of no further use.
    pub(super) fn ask(
        &mut self,
        request: &str,
        stop: &Stop,
        on_delay: &mut dyn FnMut(),
    ) -> Result<String, NoAnswer> {
        let limit = std::mem::replace(&mut self.limit, LIMIT);
        // If the thread has ended, it has left the reason among the answers.
        let _ = self.requests.as_ref().map(|requests| requests.send(format!("{request}\n")));
        let mut answer = self.answers.recv_timeout(AT_ONCE);
        if answer.is_err() {
            on_delay();
        }
        let mut waited = Duration::ZERO;
        while matches!(answer, Err(RecvTimeoutError::Timeout)) && !stop.is_raised() {
            (answer, waited) = (self.answers.recv_timeout(STEP), waited + STEP);
            self.requests.take_if(|_| answer.is_err() && waited >= limit);
        }
        let late = || format!("did not answer within {} s", limit.as_secs());
        match answer {
            Ok(Ok(line)) if self.requests.is_some() => Ok(line),
            _ if stop.is_raised() => Err(NoAnswer::Interrupted),
            Ok(Err(Fault { how, evidence })) => {
                Err(NoAnswer::Failed(how.unwrap_or_else(late) + &evidence))
            }
            _ => Err(NoAnswer::Failed(late())),
        }
    }
}

impl Drop for RulesProcess {
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Runs the program until it fails, or until `inbox` is closed.
async fn serve(
    launch: &Launch,
    sandbox: Sandbox,
    memory_bytes: u64,
    tap: Tap,
    mut inbox: UnboundedReceiver<String>,
    outbox: &mpsc::Sender<Answer>,
) -> io::Result<Fault> {
    let keepers = Keepers::new(sandbox);
    let launched = keepers.launch(launch, Budget::of_bot(memory_bytes)).await?;
    let (mut process, Pipes { input, output, errors }) = launched.map_err(io::Error::other)?;
    let (log, logged) = (Capture::default(), tap.clone());
    if launch.own_folder().is_some() {
        log.shorten_paths(&process.dir);
    }
    let errors =
        tokio::spawn(log.clone().drain(errors, move |lines| logged.show(Flow::Logged, lines)));
    let mut streams = Streams { input, output, lines: Lines::new(false) };
    let how = loop {
        let Some(request) = inbox.recv().await else { break None };
        tap.show(Flow::Sent, request.as_bytes());
        let answer = tokio::select! {
            biased;
            answer = streams.exchange(request.as_bytes()) => answer,
            _ = inbox.recv() => break None,
        };
        match answer {
            Ok(Some(line)) => {
                tap.show(Flow::Heard, line.as_bytes());
                let _ = outbox.send(Ok(line));
            }
            Ok(None) => {
                let exit = timeout(SETTLE, process.exit()).await;
                break Some(exit.map_or("closed its output".into(), |exit| exit.to_string()));
            }
            Err(how) => break Some(how),
        }
    };
    keepers.retire(process).await;
    let _ = timeout(SETTLE, errors).await;
    let log = String::from_utf8_lossy(&log.take()).into_owned();
    let evidence =
        last_lines(&log).into_iter().chain(denial::explain(sandbox.tier(), launch, &log));
    Ok(Fault { how, evidence: evidence.map(|part| format!("\n{part}")).collect() })
}

fn last_lines(log: &str) -> Option<String> {
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = lines[lines.len().saturating_sub(LAST_LINES)..].iter();
    let shown: String =
        last.map(|line| format!("\n{}", quoted(&line.replace('\t', "    ")))).collect();
    (!lines.is_empty()).then(|| format!("Its last output:{shown}"))
}

struct Streams {
    input: Input,
    output: Output,
    lines: Lines,
}

impl Streams {
    /// The line that answers `unsent`; `None` if the output has ended.
    async fn exchange(&mut self, mut unsent: &[u8]) -> Result<Option<String>, String> {
        // A line that comes late would be taken for the answer to this request.
        os::read_now(&self.output, self.lines.room());
        self.refuse_extra_line(|| "before it was asked".into())?;
        loop {
            tokio::select! {
                biased;
                sent = self.input.write(unsent), if !unsent.is_empty() => {
                    unsent = sent.map_or(&[][..], |count| &unsent[count..]);
                }
                read = self.output.read_buf(self.lines.room()) => {
                    self.lines.closed = !matches!(read, Ok(1..));
                }
            }
            while let Some(line) =
                self.lines.next().map_err(|Overlong| "printed a line of over 1 MiB")?
            {
                if !line.trim().is_empty() {
                    let line = line.into_owned();
                    self.refuse_extra_line(|| format!("after `{}`", excerpt(&line)))?;
                    return Ok(Some(line));
                }
            }
            if self.lines.closed {
                return Ok(None);
            }
        }
    }

    fn refuse_extra_line(&self, when: impl Fn() -> String) -> Result<(), String> {
        let rest = String::from_utf8_lossy(self.lines.rest());
        let Some(extra) = rest.lines().find(|line| !line.trim().is_empty()) else { return Ok(()) };
        Err(format!(
            "printed `{}` {}; it must answer each request with one line, and debug output \
             goes to standard error",
            excerpt(extra),
            when()
        ))
    }
}
