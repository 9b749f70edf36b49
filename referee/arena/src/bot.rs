//! A running bot, and the exchange of one message for one answer.

use std::io;
use std::time::Duration;

use rules::text::excerpt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};

use crate::Launch;
use crate::capture::Capture;
use crate::fault::{Fault, Silence, Stray};
use crate::lines::{Lines, Overlong};
use crate::os::{Input, Keepers, Output, Pipes, Process};

/// How long a bot has to exit after its game.
const GRACE: Duration = Duration::from_millis(250);
/// How long to wait for the exit status of a bot whose output has ended, and for the last of the
/// output of one that has exited. Both normally come at once.
const SETTLE: Duration = Duration::from_secs(1);

/// What a line amounts to, in the eyes of whoever waits for an answer.
pub(crate) enum Heard<T> {
    Answer(T),
    /// Debug output that would have been the answer to another turn.
    OtherPly,
    Debug,
}

pub(crate) struct Bot {
    process: Process,
    input: Input,
    output: Output,
    lines: Lines,
    log: Capture,
    /// Drains standard error, also while the other bot thinks.
    errors: JoinHandle<()>,
}

impl Bot {
    /// Starts a bot, or says why it cannot be started.
    pub(crate) async fn launch(
        keepers: &Keepers,
        launch: &Launch,
    ) -> io::Result<Result<Bot, String>> {
        Ok(keepers.launch(launch).await?.map(|(process, Pipes { input, output, errors })| {
            let log = Capture::default();
            let errors = tokio::spawn(log.clone().drain(errors));
            Bot { process, input, output, lines: Lines::default(), log, errors }
        }))
    }

    /// Sends `message` and reads until `judge` hears the answer, which is returned with its time.
    ///
    /// One deadline covers writing and reading, and the two go on together: a turn may be larger
    /// than the pipe, and the bot may print before it reads.
    pub(crate) async fn exchange<T>(
        &mut self,
        message: &[u8],
        limit: Duration,
        strict: bool,
        judge: impl Fn(&str) -> Heard<T>,
    ) -> Result<(T, Duration), Fault> {
        let started = Instant::now();
        let deadline = started + limit;
        let mut timer = std::pin::pin!(sleep_until(deadline));
        let mut unsent = message;
        let mut answer = None;
        let mut stray = None;
        loop {
            tokio::select! {
                biased;
                sent = self.input.write(unsent), if !unsent.is_empty() => {
                    // A bot that has closed its input may still have its answer in the pipe.
                    unsent = sent.map_or(&[][..], |count| &unsent[count..]);
                }
                read = self.output.read_buf(self.lines.room()), if answer.is_none() && !self.lines.closed => {
                    self.lines.closed = !matches!(read, Ok(1..));
                }
                () = &mut timer => {}
            }
            let now = Instant::now();
            while answer.is_none() {
                let Some(line) = self.lines.next().map_err(|Overlong| Fault::Overlong)? else {
                    break;
                };
                let other_ply = match judge(&line) {
                    Heard::Answer(heard) => {
                        answer = Some(heard);
                        break;
                    }
                    Heard::OtherPly => true,
                    Heard::Debug => false,
                };
                self.log.push(line.as_bytes());
                self.log.push(b"\n");
                if strict || !line.trim().is_empty() {
                    stray = Some(Stray { line: line.into_owned(), other_ply });
                }
                if let Some(stray) = stray.take_if(|_| strict) {
                    return Err(Fault::Stray(stray));
                }
            }
            if now >= deadline {
                let silence = if !unsent.is_empty() {
                    Silence::NotReading
                } else if answer.is_some() {
                    Silence::Late(now - started)
                } else if self.lines.rest().is_empty() {
                    Silence::Total
                } else {
                    Silence::Unfinished(excerpt(&String::from_utf8_lossy(self.lines.rest())))
                };
                return Err(Fault::Overdue { silence, stray });
            }
            if let Some(answer) = answer.take_if(|_| unsent.is_empty()) {
                return Ok((answer, now - started));
            }
            if answer.is_none() && self.lines.closed {
                return Err(Fault::Gone(timeout(SETTLE, self.process.exit()).await.ok()));
            }
        }
    }

    /// Sends the last message, closes the input, ends the bot after its grace, and returns its log.
    pub(crate) async fn dismiss(self, keepers: &Keepers, farewell: &[u8]) -> Vec<u8> {
        let Bot { mut process, mut input, output, lines, log, mut errors } = self;
        log.push(lines.rest());
        let mut output = tokio::spawn(log.clone().drain(output));
        let leave = async {
            // The bot may be gone already, and that is no fault now.
            let _ = input.write_all(farewell).await;
            drop(input);
            process.exit().await;
        };
        let _ = timeout(GRACE, leave).await;
        keepers.retire(process).await;
        let _ = timeout(SETTLE, async { tokio::join!(&mut output, &mut errors) }).await;
        output.abort();
        errors.abort();
        log.take()
    }
}
