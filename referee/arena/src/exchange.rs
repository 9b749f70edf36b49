//! The exchange of one message for one answer, on the clock.

use std::io;
use std::pin::Pin;
use std::time::Duration;

use rules::text::excerpt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, Sleep};

use crate::Flow;
use crate::bot::Bot;
use crate::clock::Terms;
use crate::fault::{Fault, Silence, Stray};
use crate::lines::Overlong;
use crate::os::{self, Exit, Input};
use crate::watch::{Timing, Watch};

/// How many debug lines are kept to explain a missing answer.
const STRAYS: usize = 8;

/// What a line amounts to, in the eyes of whoever waits for an answer.
pub(crate) enum Heard<T> {
    Answer(T),
    /// An answer that forfeits.
    Fault(Fault),
    /// Output that the protocol provides for.
    Remark,
    /// Debug output that would have been the answer to another turn.
    OtherPly,
    Debug,
}

/// Why there is no answer.
pub(crate) enum Unanswered {
    Fault(Fault),
    /// The host is to blame.
    Stretched,
}

/// A message for a bot, and the terms of its answer.
pub(crate) struct Question<'a> {
    pub(crate) message: &'a [u8],
    pub(crate) limit: Duration,
    pub(crate) margin: Duration,
    pub(crate) strict: bool,
    /// Whether the input closes after the message.
    pub(crate) is_last: bool,
    /// The bot that must not use the core meanwhile.
    pub(crate) opponent: Option<&'a mut Bot>,
    /// Shared by a worker's exchanges, because setting a timer for each would slow fast games.
    pub(crate) alarm: Pin<&'a mut Sleep>,
}

impl Bot {
    /// Sends the message and reads until `judge` hears the answer, which comes with its charge.
    ///
    /// One clock covers writing and reading, and the two go on together: a turn may be larger than
    /// the pipe, and the bot may print before it reads.
    pub(crate) async fn exchange<T>(
        &mut self,
        question: Question<'_>,
        mut judge: impl FnMut(&str) -> Heard<T>,
    ) -> Result<(T, Duration), Unanswered> {
        let Question {
            message: mut unsent,
            limit,
            margin,
            strict,
            is_last,
            mut opponent,
            mut alarm,
        } = question;
        self.tap.show(Flow::Sent, unsent);
        self.strays.clear();
        // Between two fast bots, the pause waits until a move has lasted.
        let was_slow = std::mem::take(&mut self.is_slow);
        if let Some(opponent) = opponent.take_if(|opponent| was_slow || opponent.is_slow) {
            opponent.stand_aside().await;
        }
        let terms = Terms { limit, margin, debt: self.wake(limit), cores: self.cores };
        let mut watch = Watch::start(terms, self);
        let (mut answer, mut stray) = (None, None);
        loop {
            if alarm.is_elapsed() || alarm.deadline() > watch.beat {
                alarm.as_mut().reset(watch.beat);
            }
            let is_listening = answer.is_none() && !self.lines.closed;
            tokio::select! {
                biased;
                sent = write(&mut self.input, unsent), if !unsent.is_empty() => {
                    // A bot that has closed its input may still have its answer in the pipe.
                    unsent = sent.map_or(&[][..], |count| &unsent[count..]);
                    self.input.take_if(|_| is_last && unsent.is_empty());
                    // A fast bot takes the core as it is woken, so it has often answered by now.
                    if !was_slow && is_listening && !self.tap.is_on() {
                        os::read_now(&self.output, self.lines.room());
                    }
                }
                read = self.output.read_buf(self.lines.room()), if is_listening => {
                    self.lines.closed = !matches!(read, Ok(1..));
                }
                () = &mut alarm => {}
            }
            let now = Instant::now();
            let is_beat = now >= watch.beat;
            if is_beat {
                if let Some(opponent) = opponent.take() {
                    watch.aside(|| opponent.pause());
                }
                self.is_slow = true;
                // The runtime may not have heard yet of an answer that is in the pipe by now.
                os::read_now(&self.output, self.lines.room());
            }
            if answer.is_none() {
                answer =
                    self.next_answer(&mut judge, strict, &mut stray).map_err(Unanswered::Fault)?;
            }
            let is_answered = answer.is_some() && unsent.is_empty();
            let timing = if let Some(charge) = watch.brief_charge(now).filter(|_| is_answered) {
                self.cpu_debt.pay((charge - terms.debt) * terms.cores);
                Timing::InTime(charge)
            } else if answer.is_none() && self.lines.closed {
                return Err(Unanswered::Fault(Fault::Gone(self.exit().await)));
            } else if is_answered || is_beat {
                watch.look(self, now, is_answered).await
            } else {
                continue;
            };
            match (timing, answer.take_if(|_| is_answered)) {
                (Timing::InTime(charged), Some(answer)) => return Ok((answer, charged)),
                (Timing::InTime(_), None) => {}
                (Timing::Stretched, _) => return Err(Unanswered::Stretched),
                // A child of the bot's may have kept its output open.
                (Timing::Over(_), _) if self.process.has_lost_keeper() => {
                    return Err(Unanswered::Fault(Fault::Gone(Some(Exit::Unknown))));
                }
                (Timing::Over(account), _) => {
                    let account = Box::new(account);
                    let silence = self.silence(is_answered, unsent);
                    return Err(Unanswered::Fault(Fault::Overdue { account, silence, stray }));
                }
            }
        }
    }

    /// Goes through the lines that have been read, as far as the answer.
    fn next_answer<T>(
        &mut self,
        mut judge: impl FnMut(&str) -> Heard<T>,
        strict: bool,
        stray: &mut Option<Stray>,
    ) -> Result<Option<T>, Fault> {
        while let Some(line) = self.lines.next().map_err(|Overlong| Fault::Overlong)? {
            self.tap.show(Flow::Heard, line.as_bytes());
            let other_ply = match judge(&line) {
                Heard::Answer(answer) => return Ok(Some(answer)),
                Heard::Fault(fault) => return Err(fault),
                // The second half of a CRLF.
                Heard::Remark if line.is_empty() => continue,
                Heard::Remark => None,
                Heard::OtherPly => Some(true),
                Heard::Debug => Some(false),
            };
            self.log.push(line.as_bytes());
            self.log.push(b"\n");
            if let Some(other_ply) = other_ply.filter(|_| strict || !line.trim().is_empty()) {
                self.strays.truncate(STRAYS - 1);
                self.strays.push_front(line.to_string());
                *stray = Some(Stray { line: line.into_owned(), other_ply });
            }
            if let Some(stray) = stray.take_if(|_| strict) {
                return Err(Fault::Stray(stray));
            }
        }
        Ok(None)
    }

    fn silence(&self, is_answered: bool, unsent: &[u8]) -> Silence {
        if is_answered {
            Silence::Late
        } else if !unsent.is_empty() {
            Silence::NotReading
        } else if self.lines.rest().is_empty() {
            Silence::Total
        } else {
            Silence::Unfinished(excerpt(&String::from_utf8_lossy(self.lines.rest())))
        }
    }
}

async fn write(input: &mut Option<Input>, bytes: &[u8]) -> io::Result<usize> {
    input.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes).await
}
