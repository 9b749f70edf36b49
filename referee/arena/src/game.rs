//! One game, from launch to result.

use std::io;

use rules::protocol::{self, Briefing, Line};
use rules::text::excerpt;
use rules::{BySeat, Ending, Game, Move, Ply, Reason, Seat, Verdict};

use crate::bot::{Bot, Heard};
use crate::fault::{Fault, Owed};
use crate::os::Keepers;
use crate::{Player, Setup};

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

    /// Asks the person whose turn it is.
    fn choose(&mut self, game: &Game) -> impl Future<Output = Choice>;
}

/// The audience of a game between bots that nobody watches.
pub struct Unwatched;

impl Audience for Unwatched {
    fn moved(&mut self, _: &Game, _: &Ply) {}

    async fn choose(&mut self, _: &Game) -> Choice {
        Choice::Quit
    }
}

pub(crate) async fn play(
    keepers: &Keepers,
    setup: &Setup<'_>,
    audience: &mut impl Audience,
) -> io::Result<Option<Played>> {
    let game = Game::after(setup.rules, setup.opening.iter().copied())
        .map_err(|(number, why)| io::Error::other(format!("opening move {number}: {why}")))?;
    let briefing =
        |seat| Briefing::new(setup.rules, seat, setup.limits.time_ms, setup.seats[seat].seed);
    let mut contest = Contest {
        setup,
        game,
        moves: setup.opening.iter().copied().map(Ply::untimed).collect(),
        briefings: BySeat::from_fn(briefing),
        bots: BySeat::default(),
        faults: BySeat::default(),
        message: Vec::new(),
    };
    // One at a time, so that neither bot's start slows the other's.
    for seat in Seat::BOTH {
        contest.faults[seat] = contest.start(keepers, seat).await?.err().map(|f| (f, Owed::Ready));
    }
    let ending = contest.run(audience).await;

    let Contest { moves, bots: BySeat([first, second]), faults, .. } = contest;
    let farewell = ending.map(protocol::end).unwrap_or_default();
    let dismiss = async |bot: Option<Bot>| match bot {
        Some(bot) => bot.dismiss(keepers, farewell.as_bytes()).await,
        None => Vec::new(),
    };
    let logs = BySeat(tokio::join!(dismiss(first), dismiss(second)).into());
    let details = Seat::BOTH.into_iter().filter_map(|seat| {
        let (fault, owed) = faults[seat].as_ref()?;
        Some(fault.detail(setup.seats[seat].name, *owed, setup.limits, &logs[seat]))
    });
    let detail = details.collect::<Vec<_>>().join("\n");
    Ok(ending.map(|ending| Played { moves, verdict: Verdict::new(ending, detail), logs }))
}

struct Contest<'a> {
    setup: &'a Setup<'a>,
    game: Game,
    moves: Vec<Ply>,
    briefings: BySeat<Briefing>,
    bots: BySeat<Option<Bot>>,
    faults: BySeat<Option<(Fault, Owed)>>,
    message: Vec<u8>,
}

impl Contest<'_> {
    async fn start(&mut self, keepers: &Keepers, seat: Seat) -> io::Result<Result<(), Fault>> {
        let launch = match self.setup.seats[seat].player {
            Player::Human => return Ok(Ok(())),
            Player::Unbuilt(why) => return Ok(Err(Fault::Unbuilt(why.clone()))),
            Player::Bot(launch) => launch,
        };
        let bot = match Bot::launch(keepers, launch).await? {
            Ok(bot) => self.bots[seat].insert(bot),
            Err(why) => return Ok(Err(Fault::Unlaunched(why))),
        };
        let judge =
            |line: &str| if protocol::is_ready(line) { Heard::Answer(()) } else { Heard::Debug };
        let limits = self.setup.limits;
        let ready =
            bot.exchange(self.briefings[seat].start(), limits.startup(), limits.strict, judge);
        Ok(ready.await.map(drop))
    }

    /// Plays to the end, or until a person quits.
    async fn run(&mut self, audience: &mut impl Audience) -> Option<Ending> {
        loop {
            if let Some(ending) = self.forfeit().or_else(|| self.game.ending()) {
                return Some(ending);
            }
            let seat = self.game.mover();
            let ply = match self.ask_bot(seat).await {
                Some(Ok(ply)) => ply,
                Some(Err(fault)) => {
                    self.faults[seat] = Some((fault, Owed::Move(self.moves.len() + 1)));
                    continue;
                }
                None => match audience.choose(&self.game).await {
                    Choice::Play(played) => Ply::untimed(played),
                    Choice::Rewind(plies) => {
                        self.moves.truncate(plies.max(self.setup.opening.len()));
                        self.game.rewind(self.moves.len());
                        continue;
                    }
                    Choice::Quit => return None,
                },
            };
            self.game.play(ply.played).expect("the move was read against this position");
            audience.moved(&self.game, &ply);
            self.moves.push(ply);
        }
    }

    /// The move of the bot in `seat`; `None` if a person sits there.
    async fn ask_bot(&mut self, seat: Seat) -> Option<Result<Ply, Fault>> {
        let bot = self.bots[seat].as_mut()?;
        self.briefings[seat].write_turn(&mut self.game, &mut self.message);
        let (game, given) = (&self.game, self.setup.opening.len());
        let judge = |line: &str| match Line::judge(line, game) {
            Line::Move(reply) => Heard::Answer(Ok(reply)),
            Line::Refused(refusal) => {
                let maybe_stale = !refusal.echoed_ply && fitted_previous_turn(line, game, given);
                Heard::Answer(Err(Fault::Refused { line: excerpt(line), refusal, maybe_stale }))
            }
            Line::OtherPly => Heard::OtherPly,
            Line::Stray => Heard::Debug,
        };
        let limits = self.setup.limits;
        let heard = bot.exchange(&self.message, limits.per_move(), limits.strict, judge).await;
        Some(heard.and_then(|(reply, time)| reply.map(|r| Ply::timed(r.played, time, r.info))))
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
}

/// Whether `line` would have been a legal reply to the mover's previous turn.
fn fitted_previous_turn(line: &str, game: &Game, given: usize) -> bool {
    let previous = game.moves().len().checked_sub(2).filter(|&plies| plies >= given);
    previous
        .and_then(|plies| Game::after(game.rules(), game.moves()[..plies].iter().copied()).ok())
        .is_some_and(|earlier| matches!(Line::judge(line, &earlier), Line::Move(_)))
}
