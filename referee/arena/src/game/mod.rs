//! One game, from launch to result.

mod ending;

use std::io;
use std::pin::Pin;
use std::time::Duration;

use rules::Verdict;
use rules::any::{self, BySeat, Failure, Game, Ply, Seat, Timers};
use tokio::time::Sleep;

use crate::audience::{Audience, Choice};
use crate::bot::{Bot, GRACE};
use crate::capture::Capture;
use crate::conversation::Conversation;
use crate::exchange::{Heard, Question, Unanswered};
use crate::fault::{Fault, Owed};
use crate::os::Keepers;
use crate::setup::Setup;
use crate::trace::Tap;
use crate::{Dialect, Launch, Player};

/// Room for so many moves saves most games from copying their list as it grows.
const USUAL_MOVES: usize = 64;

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
    let players = setup.start.rules().players();
    let mut contest = Contest {
        equipment,
        setup,
        game: setup.start.clone(),
        moves: setup.start.untimed_plies(),
        timers: timers(setup, &[]),
        conversations: BySeat::from_fn(players, |seat| Conversation::new(setup, seat)),
        bots: BySeat::blank(players),
        faults: Vec::new(),
        message: Vec::new(),
        reply: None,
        misspoke: false,
        logs: BySeat::blank(players),
        taps: setup.seats.map(|contestant| Tap::new(setup.tracer, contestant.name)),
    };
    contest.moves.reserve(USUAL_MOVES);
    let ending = contest.run(audience).await;
    let remains = contest.release(ending.as_ref().ok().copied().flatten()).await;
    ending?;
    contest.judge_faults(&remains);
    let Contest { game, moves, reply, misspoke, .. } = contest;
    let logs = remains.0.into_iter().map(|remains| remains.log).collect();
    Ok(Played { verdict: game.verdict(), game, moves, reply, misspoke, logs })
}

struct Contest<'a> {
    equipment: &'a mut Equipment,
    setup: &'a Setup<'a>,
    game: Game,
    moves: Vec<Ply>,
    timers: Timers,
    conversations: BySeat<Conversation>,
    bots: BySeat<Option<Bot>>,
    /// The faults that are not yet forfeits of `game`, since their evidence is still to be collected.
    faults: Vec<(Seat, Fault, Owed)>,
    message: Vec<u8>,
    /// Kept only where the game is cut short at `plies`.
    reply: Option<String>,
    misspoke: bool,
    /// What a seat's ended processes have printed so far.
    logs: BySeat<Capture>,
    taps: BySeat<Tap>,
}

/// The timers after the `moves` of this part of the game.
fn timers(setup: &Setup<'_>, moves: &[Ply]) -> Timers {
    Timers::new(setup.limits.time, setup.start.rules()).after(setup.earlier).after(moves)
}

/// The bot in `seat`, and the one other bot that may be running. Among three or four players, the
/// rest are paused first.
async fn split(bots: &mut BySeat<Option<Bot>>, seat: Seat) -> Option<(&mut Bot, Option<&mut Bot>)> {
    let (before, [own, after @ ..]) = bots.0.split_at_mut(seat.index()) else { return None };
    let (own, mut others) = (own.as_mut()?, after.iter_mut().chain(before).flatten());
    let last_mover = others.next_back();
    for other in others {
        other.stand_aside().await;
    }
    Some((own, last_mover))
}

impl Contest<'_> {
    async fn run(&mut self, audience: &mut impl Audience) -> Result<Option<any::Ending>, Void> {
        let is_out = |seat| self.setup.start.forfeits().iter().any(|forfeit| forfeit.seat == seat);
        let seats: Vec<_> = self.bots.seats().filter(|&seat| !is_out(seat)).collect();
        for &seat in &seats {
            let kept = &mut self.equipment.kept;
            let index = kept.iter().position(|(name, _)| name == self.setup.seats[seat].name);
            self.bots[seat] = index.map(|index| kept.swap_remove(index).1);
        }
        // One at a time, so that no bot's start slows another's.
        for seat in seats {
            let started = match self.setup.seats[seat].player {
                Player::Human => Ok(()),
                Player::Unbuilt(why) => Err(Unanswered::Fault(Fault::Unbuilt(why.clone()))),
                Player::Bot(launch) if launch.dialect == Dialect::Once => Ok(()),
                Player::Bot(launch) => self.start(seat, launch).await.map_err(Void::Host)?,
            };
            started.or_else(|why| self.blame(seat, why, Owed::Ready))?;
        }
        loop {
            let ending = self.ending();
            if ending.is_some() || self.setup.plies == Some(self.moves.len()) {
                return Ok(ending);
            } else if !self.faults.is_empty() {
                self.put_out().await;
                audience.forfeited(&self.game);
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
                    self.bots.0.iter_mut().flatten().for_each(Bot::pause);
                    match audience.choose(&self.game).await {
                        Choice::Play(played) => Ply::untimed(&self.game, played),
                        Choice::Rewind(plies) => {
                            let last_forfeit =
                                self.game.forfeits().last().map_or(0, |last| last.ply);
                            self.moves.truncate(
                                plies.max(self.setup.start.moves().len()).max(last_forfeit),
                            );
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
        self.faults.push((seat, fault, owed));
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
        for opponent in self.bots.0.iter_mut().flatten() {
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
        let (bot, opponent) = split(&mut self.bots, seat).await?;
        bot.tap = self.taps[seat].clone();
        let message =
            [std::mem::take(&mut bot.farewell), self.conversations[seat].start()].concat();
        let question = Question {
            message: &message,
            limit: Duration::from_millis(self.setup.limits.startup_ms.into()),
            margin: Duration::ZERO,
            is_last: false,
            strict: self.setup.limits.strict,
            opponent,
            alarm: self.equipment.alarm.as_mut(),
        };
        let judge = |line: &str| self.setup.seats[seat].player.dialect().hear_ready(line);
        Some(bot.exchange(question, judge).await.map(drop))
    }

    /// The move of the bot in `seat`; `None` if a person sits there.
    async fn ask_bot(&mut self, seat: Seat) -> Option<Result<Ply, Unanswered>> {
        let (bot, opponent) = split(&mut self.bots, seat).await?;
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
            margin: allowance.margin(self.setup.limits.margin_ms),
            is_last: dialect == Dialect::Once,
            strict: self.setup.limits.strict,
            opponent,
            alarm: self.equipment.alarm.as_mut(),
        };
        let answer = bot.exchange(question, judge).await;
        drop(hear);
        // Some engines drop commands until just after they have printed their move.
        if answer.is_ok() && dialect == Dialect::Gomocup {
            bot.come_to_rest().await;
        }
        Some(answer.map(|(reply, charged)| Ply::timed(&self.game, reply, charged)))
    }
}
