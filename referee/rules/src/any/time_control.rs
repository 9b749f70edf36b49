//! How much time a bot has for each move, under a limit for a move or for the whole game.
//!
//! What a bot has left follows from the recorded times of its moves and from nothing else, so the
//! arena, `--verify` and the pages always agree about it.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ply, Rules};
use crate::any::{BySeat, Seat};
use crate::protocol::NO_LIMIT;
use crate::record::milliseconds;

/// A clock is spread over at most this many of a bot's coming moves, as most games end early.
const MOVES_AHEAD: u32 = 20;
/// How many moves a bot is taken to have in a game whose length is not known.
const MOVES_IF_UNKNOWN: u32 = 100;
/// At most this much of a clock is held back for each move that may come, because a bot takes a
/// little longer than it means to. It is as much as the usual margin.
const MOST_RESERVE: Duration = Duration::from_millis(25);
/// A bot on a clock always has this much, since no `time_ms` is 0.
const LEAST: Duration = Duration::from_millis(1);

/// The time that bots are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct TimeControl {
    /// The time for a move. Under a clock, it is the clock's total.
    pub time_ms: u32,
    /// Time that is kept from move to move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_clock: Option<GameClock>,
}

/// Time that a bot keeps from move to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a clock has `total_ms` and `increment_ms`, or else `bank_ms`")]
pub enum GameClock {
    /// Every move is paid for from the total, and then adds the increment to it.
    Total { total_ms: u32, increment_ms: u32 },
    /// What a move takes beyond `time_ms` is paid for from the bank.
    Bank { bank_ms: u32 },
}

/// The time that a bot has for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// What it may safely spend.
    pub time_ms: u32,
    /// What it forfeits past, leaving aside the margin.
    pub limit: Duration,
    /// How much of the margin its earlier moves have used up.
    debt: Duration,
}

impl Allowance {
    /// The limit, rounded down.
    pub fn limit_ms(self) -> u32 {
        self.limit.as_millis().min(NO_LIMIT.into()) as u32
    }

    /// What is left for this move of a margin of `margin_ms`.
    pub fn margin(self, margin_ms: u32) -> Duration {
        millis(margin_ms).saturating_sub(self.debt)
    }

    /// How much of the limit a move took.
    pub fn share_used(self, ply: &Ply) -> f64 {
        ply.ms.unwrap_or(0.0) / milliseconds(self.limit)
    }
}

fn millis(ms: u32) -> Duration {
    Duration::from_millis(ms.into())
}

/// How many more moves a clock must last for, after `plies`.
fn moves_to_come(rules: &Rules, plies: usize) -> u32 {
    rules.most_own_moves(plies).unwrap_or(MOVES_IF_UNKNOWN)
}

/// What is held back for each move that may come. Over the longest game, it is half a clock at most.
fn reserve(total_ms: u32, rules: &Rules) -> Duration {
    let moves = moves_to_come(rules, 0);
    MOST_RESERVE.min(millis(total_ms) / (2 * (moves + 1)))
}

impl TimeControl {
    /// The same limit for every move.
    pub fn per_move(time_ms: u32) -> TimeControl {
        TimeControl { time_ms, game_clock: None }
    }

    /// A clock for the whole game.
    pub fn per_game(total_ms: u32, increment_ms: u32) -> TimeControl {
        let game_clock = Some(GameClock::Total { total_ms, increment_ms });
        TimeControl { time_ms: total_ms, game_clock }
    }

    /// This control with `time_ms` for a move, if that is given. It replaces a clock, and not a bank.
    #[must_use]
    pub fn with_move_time(self, time_ms: Option<u32>) -> TimeControl {
        let Some(time_ms) = time_ms else { return self };
        let game_clock = self.game_clock.filter(|clock| matches!(clock, GameClock::Bank { .. }));
        TimeControl { time_ms, game_clock }
    }

    /// A quarter of every time.
    #[must_use]
    pub fn lightning(self) -> TimeControl {
        let time_ms = (self.time_ms / 4).max(1);
        let game_clock = self.game_clock.map(|clock| match clock {
            GameClock::Total { increment_ms, .. } => {
                GameClock::Total { total_ms: time_ms, increment_ms: increment_ms / 4 }
            }
            GameClock::Bank { bank_ms } => GameClock::Bank { bank_ms: bank_ms / 4 },
        });
        TimeControl { time_ms, game_clock }
    }

    /// A clock late in a game, with a twentieth of its total but at least `least_ms`. Any other
    /// control is unchanged.
    #[must_use]
    pub fn nearly_spent(self, least_ms: u32) -> TimeControl {
        let Some(GameClock::Total { total_ms, increment_ms }) = self.game_clock else {
            return self;
        };
        let left_ms = total_ms / MOVES_AHEAD + increment_ms;
        TimeControl::per_game(left_ms.max(least_ms).min(total_ms), increment_ms)
    }

    /// The `time_ms` of the `start` message. A bot that reads no other may spend it on every move.
    pub fn at_start(self, rules: &Rules) -> u32 {
        let Some(GameClock::Total { total_ms, increment_ms }) = self.game_clock else {
            return self.time_ms;
        };
        let moves = moves_to_come(rules, 0);
        let even_share = (millis(total_ms) / (moves + 1)).saturating_sub(reserve(total_ms, rules));
        (even_share.as_millis() as u32).max(increment_ms.min(total_ms / 4 * 3)).max(1)
    }

    /// The most that a bot may take for this many moves together.
    pub fn most_for(self, moves: u32) -> Duration {
        match self.game_clock {
            None => millis(self.time_ms) * moves,
            Some(GameClock::Bank { bank_ms }) => millis(self.time_ms) * moves + millis(bank_ms),
            Some(GameClock::Total { total_ms, increment_ms }) => {
                millis(total_ms) + millis(increment_ms) * moves.saturating_sub(1)
            }
        }
    }

    /// What a bot takes for its first `moves`, if it spends this `share` of each `time_ms`.
    pub fn spent_on(self, rules: &Rules, moves: u32, share: f64) -> Duration {
        let mut timers = Timers::new(self, rules);
        let spend = |number| {
            let time = millis(timers.allowance(Seat::FIRST, 2 * number).time_ms).mul_f64(share);
            timers.spend(Seat::FIRST, time);
            time
        };
        (0..moves as usize).map(spend).sum()
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = time_text(self.time_ms);
        match self.game_clock {
            None => write!(f, "{time} a move"),
            Some(GameClock::Bank { bank_ms }) => {
                write!(f, "{time} a move with a bank of {}", time_text(bank_ms))
            }
            Some(GameClock::Total { increment_ms: 0, .. }) => write!(f, "{time} a game"),
            Some(GameClock::Total { increment_ms, .. }) => {
                write!(f, "{time} a game plus {} a move", time_text(increment_ms))
            }
        }
    }
}

/// "500 ms", or "1.5 s".
pub fn time_text(ms: u32) -> String {
    match ms {
        NO_LIMIT => "unlimited time".into(),
        ..1000 => format!("{ms} ms"),
        _ => format!("{} s", f64::from(ms) / 1000.0),
    }
}

/// What each seat has left, as a game goes on.
#[derive(Clone, Debug)]
pub struct Timers {
    control: TimeControl,
    rules: Rules,
    /// What remains of the total, or of the bank.
    left: BySeat<Duration>,
    /// How far `left` is above the truth, once a total has run out.
    debt: BySeat<Duration>,
}

impl Timers {
    /// The timers before the first move.
    pub fn new(control: TimeControl, rules: &Rules) -> Timers {
        let full = match control.game_clock {
            None => 0,
            Some(GameClock::Total { total_ms: ms, .. } | GameClock::Bank { bank_ms: ms }) => ms,
        };
        let left = BySeat::from_fn(rules.players(), |_| millis(full));
        Timers { control, rules: rules.clone(), left, debt: BySeat::blank(rules.players()) }
    }

    /// These timers after more moves.
    #[must_use]
    pub fn after<'a>(mut self, plies: impl IntoIterator<Item = &'a Ply>) -> Timers {
        plies.into_iter().for_each(|ply| self.charge(ply));
        self
    }

    /// What `seat` has for its move after `plies` moves of the game.
    pub fn allowance(&self, seat: Seat, plies: usize) -> Allowance {
        let (time_ms, left, debt) = (self.control.time_ms, self.left[seat], self.debt[seat]);
        let Some(GameClock::Total { total_ms, increment_ms }) = self.control.game_clock else {
            return Allowance { time_ms, limit: millis(time_ms) + left, debt };
        };
        let coming = moves_to_come(&self.rules, plies);
        let spare = left.saturating_sub(reserve(total_ms, &self.rules) * coming);
        let share = spare / (coming + 1).min(MOVES_AHEAD) + millis(increment_ms);
        let advised = share.min(left / 4 * 3).clamp(LEAST, millis(NO_LIMIT - 1));
        Allowance { time_ms: advised.as_millis() as u32, limit: left, debt }
    }

    /// Takes a move's time from its seat. A move that was not on the clock changes nothing.
    pub fn charge(&mut self, ply: &Ply) {
        if let Some(ms) = ply.ms {
            self.spend(ply.seat, Duration::from_micros((ms * 1000.0).round() as u64));
        }
    }

    /// Under a total, lateness is carried over as a debt. Otherwise a bot whose clock has run out
    /// could play on for ever within the margin.
    fn spend(&mut self, seat: Seat, time: Duration) {
        let (left, debt) = (&mut self.left[seat], &mut self.debt[seat]);
        match self.control.game_clock {
            Some(GameClock::Total { increment_ms, .. }) => {
                let (has, owes) = (*left + millis(increment_ms), time.saturating_add(*debt));
                *left = has.saturating_sub(owes).max(LEAST);
                *debt = owes.saturating_add(*left) - has;
            }
            _ => *left = left.saturating_sub(time.saturating_sub(millis(self.control.time_ms))),
        }
    }

    /// Each of the moves of a game, with the time that its player had for it.
    pub fn through(mut self, plies: &[Ply]) -> impl Iterator<Item = (&Ply, Allowance)> {
        plies.iter().enumerate().map(move |(index, ply)| {
            let allowance = self.allowance(ply.seat, index);
            self.charge(ply);
            (ply, allowance)
        })
    }
}
