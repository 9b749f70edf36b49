//! One game, from launch to result.

use std::io;
use std::pin::Pin;
use std::time::Duration;

use rules::{BySeat, Ending, Game, Move, Ply, Reason, Seat, Verdict};
use tokio::task::yield_now;
use tokio::time::Sleep;

use crate::bot::{Bot, Remains};
use crate::detail::Case;
use crate::dialect::Talk;
use crate::exchange::{Question, Unanswered};
use crate::fault::{Fault, Owed};
use crate::os::Keepers;
use crate::{Dialect, Launch, Player, Setup};

/// A finished game.
#[derive(Debug)]
pub struct Played {
    /// Every move, the opening's too.
    pub moves: Vec<Ply>,
    /// How it ended.
    pub verdict: Verdict,
    /// Each bot's standard error and debug output.
    pub logs: BySeat<Vec<u8>>,
}

/// What a person does on their turn.
#[derive(Clone, Copy, Debug)]
pub enum Choice {
    /// Plays a legal move.
    Play(Move),
    /// Goes back to the position after this many moves.
    Rewind(usize),
    /// Abandons the game.
    Quit,
}

/// Whoever watches a game, and speaks for the people who play in it.
pub trait Audience {
    /// Called between moves, when no clock is running.
    fn moved(&mut self, game: &Game, ply: &Ply);

    /// Called when the host has stretched a move, and the game starts again.
    fn restarted(&mut self);

    /// Asks the person whose turn it is.
    fn choose(&mut self, game: &Game) -> impl Future<Output = Choice>;
}

/// The audience of a game between bots that nobody watches.
pub struct Unwatched;

impl Audience for Unwatched {
    fn moved(&mut self, _: &Game, _: &Ply) {}

    fn restarted(&mut self) {}

    async fn choose(&mut self, _: &Game) -> Choice {
        Choice::Quit
    }
}

/// What a table has for its games.
pub(crate) struct Equipment {
    /// Bots that are kept between games, by name.
    pub(crate) kept: Vec<(String, Bot)>,
    pub(crate) keepers: Keepers,
    pub(crate) alarm: Pin<Box<Sleep>>,
}

/// Why a game has no result.
pub(crate) enum Void {
    Quit,
    Stretched,
    Host(io::Error),
}

pub(crate) async fn play(
    equipment: &mut Equipment,
    setup: &Setup<'_>,
    audience: &mut impl Audience,
) -> Result<Played, Void> {
    let game =
        Game::after(setup.rules, setup.opening.iter().copied()).map_err(|(number, why)| {
            Void::Host(io::Error::other(format!("opening move {number}: {why}")))
        })?;
    let mut contest = Contest {
        equipment,
        setup,
        game,
        moves: setup.opening.iter().copied().map(Ply::untimed).collect(),
        talks: BySeat::from_fn(|seat| Talk::new(setup, seat)),
        bots: BySeat::default(),
        faults: BySeat::default(),
        message: Vec::new(),
    };
    let ending = contest.run(audience).await;
    let remains = contest.release(ending.as_ref().ok().copied()).await;
    let verdict = contest.verdict(ending?, &remains);
    Ok(Played { moves: contest.moves, verdict, logs: remains.map(|remains| remains.log) })
}

struct Contest<'a> {
    equipment: &'a mut Equipment,
    setup: &'a Setup<'a>,
    game: Game,
    moves: Vec<Ply>,
    talks: BySeat<Talk>,
    bots: BySeat<Option<Bot>>,
    faults: BySeat<Option<(Fault, Owed)>>,
    message: Vec<u8>,
}

/// The occupant of `seat`, and the other.
fn split<T>(BySeat([first, second]): &mut BySeat<T>, seat: Seat) -> (&mut T, &mut T) {
    if seat == Seat::First { (first, second) } else { (second, first) }
}

impl Contest<'_> {
    async fn run(&mut self, audience: &mut impl Audience) -> Result<Ending, Void> {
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
                Player::Bot(launch) => self.start(seat, launch).await.map_err(Void::Host)?,
            };
            started.or_else(|why| self.blame(seat, why, Owed::Ready))?;
        }
        loop {
            if let Some(ending) = self.forfeit().or_else(|| self.game.ending()) {
                return Ok(ending);
            }
            let seat = self.game.mover();
            let ply = match self.ask_bot(seat).await {
                Some(Ok(ply)) => ply,
                Some(Err(why)) => {
                    self.blame(seat, why, Owed::Move(self.moves.len() + 1))?;
                    continue;
                }
                None => {
                    self.bots[seat.other()].as_mut().map(Bot::pause);
                    match audience.choose(&self.game).await {
                        Choice::Play(played) => Ply::untimed(played),
                        Choice::Rewind(plies) => {
                            self.moves.truncate(plies.max(self.setup.opening.len()));
                            self.game.rewind(self.moves.len());
                            continue;
                        }
                        Choice::Quit => return Err(Void::Quit),
                    }
                }
            };
            self.game.play(ply.played).expect("the move was read against this position");
            audience.moved(&self.game, &ply);
            self.moves.push(ply);
        }
    }

    fn blame(&mut self, seat: Seat, why: Unanswered, owed: Owed) -> Result<(), Void> {
        let Unanswered::Fault(fault) = why else { return Err(Void::Stretched) };
        self.faults[seat] = Some((fault, owed));
        Ok(())
    }

    async fn start(&mut self, seat: Seat, launch: &Launch) -> io::Result<Result<(), Unanswered>> {
        if self.greet(seat).await.is_some_and(|ready| ready.is_ok()) {
            return Ok(Ok(()));
        }
        // A kept bot that will not start again was not written for that, which is no fault.
        if let Some(kept) = self.bots[seat].take() {
            kept.dismiss(&self.equipment.keepers, b"").await;
        }
        match Bot::launch(&self.equipment.keepers, launch, self.setup.limits).await? {
            Ok(bot) => self.bots[seat] = Some(bot),
            Err(why) => return Ok(Err(Unanswered::Fault(Fault::Unlaunched(why)))),
        }
        Ok(self.greet(seat).await.unwrap_or(Ok(())))
    }

    /// Waits for the bot in `seat` to be ready; `None` if there is none.
    async fn greet(&mut self, seat: Seat) -> Option<Result<(), Unanswered>> {
        let (Some(bot), opponent) = split(&mut self.bots, seat) else { return None };
        let message = [std::mem::take(&mut bot.farewell), self.talks[seat].start()].concat();
        let question = Question {
            message: &message,
            limit: Duration::from_millis(self.setup.limits.startup_ms.into()),
            margin: Duration::ZERO,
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
        let judge = self.talks[seat].turn(&mut self.game, &mut self.message);
        let question = Question {
            message: &self.message,
            limit: Duration::from_millis(self.setup.limits.time_ms.into()),
            margin: Duration::from_millis(self.setup.limits.margin_ms.into()),
            strict: self.setup.limits.strict,
            opponent: opponent.as_mut(),
            alarm: self.equipment.alarm.as_mut(),
        };
        let answer = bot.exchange(question, judge).await;
        // Some engines drop commands until just after they have printed their move.
        if answer.is_ok() && self.setup.seats[seat].player.dialect() == Dialect::Gomocup {
            bot.come_to_rest().await;
        }
        Some(answer.map(|(reply, charged)| Ply::timed(reply.played, charged, reply.info)))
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
    async fn release(&mut self, ending: Option<Ending>) -> BySeat<Remains> {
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
        let dismiss = async |seat, bot: Option<Bot>, remains: &mut Remains| {
            if let Some(bot) = bot {
                *remains = bot.dismiss(&self.equipment.keepers, farewell(seat).as_bytes()).await;
            }
        };
        let BySeat([first, second]) = std::mem::take(&mut self.bots);
        let (of_first, of_second) = split(&mut remains, Seat::First);
        tokio::join!(
            dismiss(Seat::First, first, of_first),
            dismiss(Seat::Second, second, of_second)
        );
        remains
    }

    fn verdict(&mut self, ending: Ending, remains: &BySeat<Remains>) -> Verdict {
        let mut details = Vec::new();
        for seat in Seat::BOTH {
            let Some((fault, owed)) = &mut self.faults[seat] else { continue };
            let log = String::from_utf8_lossy(&remains[seat].log);
            fault.reconsider(&log, self.setup.limits);
            let case = Case {
                contestant: self.setup.seats[seat],
                owed: *owed,
                game: &self.game,
                opening: self.setup.opening.len(),
                limits: self.setup.limits,
                tier: self.equipment.keepers.sandbox().tier(),
                remains: &remains[seat],
                log: &log,
            };
            details.push(case.detail(fault));
        }
        Verdict::new(self.forfeit().unwrap_or(ending), details.join("\n"))
    }
}
