//! One game, from launch to result.

use std::io;
use std::pin::Pin;
use std::time::Duration;

use rules::any::{self, Failure, Game, Ply, Timers};
use rules::{BySeat, Ending, Reason, Seat, Verdict};
use tokio::task::yield_now;
use tokio::time::Sleep;

use crate::audience::{Audience, Choice};
use crate::bot::{Bot, GRACE, Remains};
use crate::capture::Capture;
use crate::conversation::Conversation;
use crate::detail::Case;
use crate::exchange::{Heard, Question, Unanswered};
use crate::fault::{Fault, Owed};
use crate::os::Keepers;
use crate::setup::Setup;
use crate::trace::Tap;
use crate::{Dialect, Launch, Player};

/// A game that is over, or that was played only so far.
pub struct Played {
    /// The position that was reached.
    pub game: Game,
    /// Every move, the opening's too.
    pub moves: Vec<Ply>,
    /// How the game ended, if it did.
    pub verdict: Option<Verdict>,
    /// In a game that was cut short: the last line that was taken as a reply, legal or not.
    pub reply: Option<String>,
    /// Whether a bot ran out of time after printing an answer in the wrong form.
    pub misspoke: bool,
    /// Each bot's standard error and debug output.
    pub logs: BySeat<Vec<u8>>,
}

/// What a worker has for its games.
pub(crate) struct Equipment {
    /// Bots that are kept between games, by name.
    pub(crate) kept: Vec<(String, Bot)>,
    pub(crate) keepers: Keepers,
    pub(crate) alarm: Pin<Box<Sleep>>,
    /// How many cores each bot has.
    pub(crate) cores: u32,
}

/// Why a game has no result.
pub(crate) enum Void {
    Quit,
    Stretched,
    /// The host did this to a bot, and may not do so again.
    Spoiled(String),
    Host(io::Error),
    Rules(Failure),
}

pub(crate) async fn play(
    equipment: &mut Equipment,
    setup: &Setup<'_>,
    audience: &mut impl Audience,
) -> Result<Played, Void> {
    let mut contest = Contest {
        equipment,
        setup,
        game: setup.start.clone(),
        moves: setup.start.untimed_plies(),
        timers: timers(setup, &[]),
        conversations: BySeat::from_fn(|seat| Conversation::new(setup, seat)),
        bots: BySeat::default(),
        faults: BySeat::default(),
        message: Vec::new(),
        reply: None,
        misspoke: false,
        logs: BySeat::default(),
        taps: setup.seats.map(|contestant| Tap::new(setup.tracer, contestant.name)),
    };
    let ending = contest.run(audience).await;
    let remains = contest.release(ending.as_ref().ok().copied().flatten()).await;
    let verdict = ending?.and_then(|_| contest.verdict(&remains));
    let Contest { game, moves, reply, misspoke, .. } = contest;
    Ok(Played { game, moves, verdict, reply, misspoke, logs: remains.map(|remains| remains.log) })
}

struct Contest<'a> {
    equipment: &'a mut Equipment,
    setup: &'a Setup<'a>,
    game: Game,
    moves: Vec<Ply>,
    timers: Timers,
    conversations: BySeat<Conversation>,
    bots: BySeat<Option<Bot>>,
    faults: BySeat<Option<(Fault, Owed)>>,
    message: Vec<u8>,
    /// Kept only where the game is cut short at `plies`.
    reply: Option<String>,
    misspoke: bool,
    /// What a seat's single-move processes have printed so far.
    logs: BySeat<Capture>,
    taps: BySeat<Tap>,
}

/// The timers after the `moves` of this part of the game.
fn timers(setup: &Setup<'_>, moves: &[Ply]) -> Timers {
    Timers::new(setup.limits.time, setup.start.rules()).after(setup.earlier).after(moves)
}

/// The occupant of `seat`, and the other.
fn split<T>(BySeat([first, second]): &mut BySeat<T>, seat: Seat) -> (&mut T, &mut T) {
    if seat == Seat::First { (first, second) } else { (second, first) }
}

impl Contest<'_> {
    async fn run(&mut self, audience: &mut impl Audience) -> Result<Option<any::Ending>, Void> {
        for seat in Seat::BOTH {
            let kept = &mut self.equipment.kept;
            let index = kept.iter().position(|(name, _)| name == self.setup.seats[seat].name);
            self.bots[seat] = index.map(|index| kept.swap_remove(index).1);
        }
        // One at a time, so that neither bot's start slows the other's.
        for seat in Seat::BOTH {
            let started = match self.setup.seats[seat].player {
                Player::Human => Ok(()),
                Player::Unbuilt(why) => Err(Unanswered::Fault(Fault::Unbuilt(why.clone()))),
                Player::Bot(launch) if launch.dialect == Dialect::Once => Ok(()),
                Player::Bot(launch) => self.start(seat, launch).await.map_err(Void::Host)?,
            };
            started.or_else(|why| self.blame(seat, why, Owed::Ready))?;
        }
        loop {
            let on_the_board = || self.game.verdict().map(|verdict| verdict.any_ending());
            let ending = self.forfeit().map(any::Ending::from).or_else(on_the_board);
            if ending.is_some() || self.setup.plies == Some(self.moves.len()) {
                return Ok(ending);
            }
            let seat = self.game.mover();
            let answer = match self.setup.seats[seat].player {
                Player::Bot(launch) if launch.dialect == Dialect::Once => {
                    self.ask_once(seat, launch).await.map_err(Void::Host)?
                }
                _ => self.ask_bot(seat).await,
            };
            let ply = match answer {
                Some(Ok(ply)) => ply,
                Some(Err(why)) => {
                    self.blame(seat, why, Owed::Move(self.moves.len() + 1))?;
                    continue;
                }
                None => {
                    self.bots[seat.other()].as_mut().map(Bot::pause);
                    match audience.choose(&self.game).await {
                        Choice::Play(played) => Ply::untimed(seat, played),
                        Choice::Rewind(plies) => {
                            self.moves.truncate(plies.max(self.setup.start.moves().len()));
                            self.game = self.game.rewound(self.moves.len()).map_err(Void::Rules)?;
                            self.timers = timers(self.setup, &self.moves);
                            continue;
                        }
                        Choice::Quit => return Err(Void::Quit),
                    }
                }
            };
            // A bot that ran on while a rules program works would slow it, and be charged for that.
            let mut pause_bots = || self.bots.0.iter_mut().flatten().for_each(Bot::pause);
            let played = self.game.play_or_wait(&ply.played, &mut pause_bots);
            played.map_err(|why| Void::Rules(why.of_legal_move()))?;
            let allowance = || self.timers.allowance(seat, self.moves.len());
            audience.moved(
                &self.game,
                &ply,
                self.setup.limits.time.game_clock.map(|_| allowance()),
            );
            self.timers.charge(&ply);
            self.moves.push(ply);
        }
    }

    fn blame(&mut self, seat: Seat, why: Unanswered, owed: Owed) -> Result<(), Void> {
        let Unanswered::Fault(fault) = why else { return Err(Void::Stretched) };
        if let Some(how) = fault.host_failure(self.equipment.keepers.sandbox().tier()) {
            return Err(Void::Spoiled(format!("{} {how}", self.setup.seats[seat].name)));
        }
        self.faults[seat] = Some((fault, owed));
        Ok(())
    }

    async fn start(&mut self, seat: Seat, launch: &Launch) -> io::Result<Result<(), Unanswered>> {
        if self.greet(seat).await.is_some_and(|ready| ready.is_ok()) {
            return Ok(Ok(()));
        }
        // A kept bot that will not start again was not written for that, which is no fault.
        if let Some(kept) = self.bots[seat].take() {
            kept.dismiss(&self.equipment.keepers, b"", GRACE).await;
        }
        if let Err(why) = self.launch(seat, launch).await? {
            return Ok(Err(why));
        }
        Ok(self.greet(seat).await.unwrap_or(Ok(())))
    }

    async fn launch(&mut self, seat: Seat, launch: &Launch) -> io::Result<Result<(), Unanswered>> {
        let (log, tap) = (self.logs[seat].clone(), self.taps[seat].clone());
        let Equipment { keepers, cores, .. } = &self.equipment;
        let bot = Bot::launch(keepers, launch, self.setup.limits, *cores, log, tap).await;
        let name = self.setup.seats[seat].name;
        let bot =
            bot.map_err(|why| io::Error::new(why.kind(), format!("launching {name}: {why}")))?;
        let bot = bot.map_err(|why| Unanswered::Fault(Fault::Unlaunched(why)));
        Ok(bot.map(|bot| self.bots[seat] = Some(bot)))
    }

    /// The move of a new process, which is ended once it has moved.
    async fn ask_once(
        &mut self,
        seat: Seat,
        launch: &Launch,
    ) -> io::Result<Option<Result<Ply, Unanswered>>> {
        if let Some(opponent) = &mut self.bots[seat.other()] {
            opponent.stand_aside().await;
        }
        if let Err(why) = self.launch(seat, launch).await? {
            return Ok(Some(Err(why)));
        }
        let answer = self.ask_bot(seat).await;
        if let Some(bot) = self.bots[seat].take_if(|_| matches!(answer, Some(Ok(_)))) {
            self.logs[seat].push(&bot.dismiss(&self.equipment.keepers, b"", GRACE).await.log);
        }
        Ok(answer)
    }

    /// Waits for the bot in `seat` to be ready; `None` if there is none.
    async fn greet(&mut self, seat: Seat) -> Option<Result<(), Unanswered>> {
        let (Some(bot), opponent) = split(&mut self.bots, seat) else { return None };
        bot.tap = self.taps[seat].clone();
        let message =
            [std::mem::take(&mut bot.farewell), self.conversations[seat].start()].concat();
        let question = Question {
            message: &message,
            limit: Duration::from_millis(self.setup.limits.startup_ms.into()),
            margin: Duration::ZERO,
            is_last: false,
            strict: self.setup.limits.strict,
            opponent: opponent.as_mut(),
            alarm: self.equipment.alarm.as_mut(),
        };
        let judge = |line: &str| self.setup.seats[seat].player.dialect().hear_ready(line);
        Some(bot.exchange(question, judge).await.map(drop))
    }

    /// The move of the bot in `seat`; `None` if a person sits there.
    async fn ask_bot(&mut self, seat: Seat) -> Option<Result<Ply, Unanswered>> {
        let (Some(bot), opponent) = split(&mut self.bots, seat) else { return None };
        let dialect = self.setup.seats[seat].player.dialect();
        let allowance = self.timers.allowance(seat, self.moves.len());
        self.conversations[seat].set_times(self.setup.limits.time, allowance, &self.game);
        let mut hear = self.conversations[seat].turn(&mut self.game, &mut self.message);
        let judge = |line: &str| {
            let heard = hear(line);
            if self.setup.plies.is_some() && matches!(heard, Heard::Answer(_) | Heard::Fault(_)) {
                self.reply = Some(line.to_owned());
            }
            heard
        };
        let question = Question {
            message: &self.message,
            limit: allowance.limit,
            margin: Duration::from_millis(self.setup.limits.margin_ms.into()),
            is_last: dialect == Dialect::Once,
            strict: self.setup.limits.strict,
            opponent: opponent.as_mut(),
            alarm: self.equipment.alarm.as_mut(),
        };
        let answer = bot.exchange(question, judge).await;
        // Some engines drop commands until just after they have printed their move.
        if answer.is_ok() && dialect == Dialect::Gomocup {
            bot.come_to_rest().await;
        }
        Some(answer.map(|(reply, charged)| Ply::timed(seat, reply, charged)))
    }

    fn forfeit(&self) -> Option<Ending> {
        let reasons = self.faults.each_ref().map(|f| f.as_ref().map(|(f, owed)| f.reason(*owed)));
        match reasons.0 {
            [None, None] => None,
            [Some(reason), None] => Some(Ending { winner: Some(Seat::Second), reason }),
            [None, Some(reason)] => Some(Ending { winner: Some(Seat::First), reason }),
            [Some(_), Some(_)] => Some(Ending { winner: None, reason: Reason::NoStart }),
        }
    }

    /// Ends the bots, or keeps them for another game.
    async fn release(&mut self, ending: Option<any::Ending>) -> BySeat<Remains> {
        let dialects = self.setup.seats.map(|contestant| contestant.player.dialect());
        let farewell =
            |seat| ending.map(|ending| dialects[seat].farewell(ending)).unwrap_or_default();
        let mut remains: BySeat<Remains> = BySeat::default();
        if self.setup.reuse {
            // A fast game may never have waited: once to hear of standard error, once to drain it.
            yield_now().await;
            yield_now().await;
        }
        for seat in Seat::BOTH {
            // One that forfeited may still send a late reply, to be taken for its next move.
            let may_stay = self.setup.reuse && ending.is_some() && self.faults[seat].is_none();
            if let Some(mut bot) =
                self.bots[seat].take_if(|_| may_stay && dialects[seat] == Dialect::Native)
            {
                (remains[seat].log, bot.farewell) = (bot.log.take(), farewell(seat).into());
                self.equipment.kept.push((self.setup.seats[seat].name.into(), bot));
            }
        }
        // A bot that was only asked for a move has nothing to finish.
        let grace =
            if self.setup.plies.is_some() && ending.is_none() { Duration::ZERO } else { GRACE };
        let dismiss = async |seat, bot: Option<Bot>, remains: &mut Remains| match bot {
            Some(bot) => {
                let farewell = farewell(seat);
                *remains = bot.dismiss(&self.equipment.keepers, farewell.as_bytes(), grace).await;
            }
            None => remains.log.extend(self.logs[seat].take()),
        };
        let BySeat([first, second]) = std::mem::take(&mut self.bots);
        let (of_first, of_second) = split(&mut remains, Seat::First);
        tokio::join!(
            dismiss(Seat::First, first, of_first),
            dismiss(Seat::Second, second, of_second)
        );
        remains
    }

    fn verdict(&mut self, remains: &BySeat<Remains>) -> Option<Verdict> {
        let mut details = Vec::new();
        for seat in Seat::BOTH {
            let Some((fault, owed)) = &mut self.faults[seat] else { continue };
            let log = String::from_utf8_lossy(&remains[seat].log);
            fault.reconsider(&log, self.setup.limits);
            let case = Case {
                contestant: self.setup.seats[seat],
                owed: *owed,
                game: &self.game,
                opening: self.setup.start.moves().len(),
                limits: self.setup.limits,
                allowance: self.timers.allowance(seat, self.moves.len()),
                tier: self.equipment.keepers.sandbox().tier(),
                remains: &remains[seat],
                log: &log,
            };
            self.misspoke |= case.has_misspoken(fault);
            details.push(case.detail(fault));
        }
        self.forfeit()
            .map(|ending| Verdict::new(ending, details.join("\n")))
            .or_else(|| self.game.verdict())
    }
}
