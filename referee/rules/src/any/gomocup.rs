//! The Gomocup protocol, for callers that hold any game.

use super::{Allowance, Game, GameClock, Line, Rules, TimeControl, Timers};
use crate::any::Seat;
use crate::gomocup::{self, Manager};
use crate::protocol::NO_LIMIT;

const ONLY_GOMOKU: &str = "an engine is refused unless it can play the game";

/// Whether an engine can play this game.
pub fn can_play(rules: &Rules) -> bool {
    rules.built_in().is_some_and(gomocup::can_play)
}

/// The manager of an engine that plays under `time`.
pub fn manager(rules: &Rules, time: TimeControl, memory_bytes: u64) -> Manager {
    let first = Timers::new(time, rules).allowance(Seat::FIRST, 0);
    let game_ms = time.game_clock.map_or(0, |_| time_left_ms(time, first, rules, 0));
    Manager::with_game_time(
        rules.built_in().expect(ONLY_GOMOKU),
        first.time_ms,
        game_ms,
        memory_bytes,
    )
}

/// Sets the times that come with the next turn, in a game with a clock or a bank.
pub fn set_times(manager: &mut Manager, time: TimeControl, allowance: Allowance, game: &Game) {
    let left = time_left_ms(time, allowance, game.rules(), game.moves().len());
    manager.set_times(allowance.time_ms, left);
}

/// An engine spreads its `time_left` over the game, and the protocol has no bank. So beside a bank,
/// the time of all the moves to come counts as left too, or the engine would hardly think at all.
fn time_left_ms(time: TimeControl, allowance: Allowance, rules: &Rules, plies: usize) -> u32 {
    let later_moves = match time.game_clock {
        Some(GameClock::Bank { .. }) => rules.most_own_moves(plies).unwrap_or(0).saturating_sub(1),
        _ => 0,
    };
    allowance.limit_ms().saturating_add(time.time_ms.saturating_mul(later_moves)).min(NO_LIMIT)
}

/// The [`Manager::expected_echo`], and then the [`Manager::turn`].
pub fn turn(manager: &mut Manager, game: &Game) -> (Option<String>, String) {
    let game = game.built_in().expect(ONLY_GOMOKU);
    (manager.expected_echo(game), manager.turn(game))
}

/// Judges one line against the position that the engine was sent.
pub fn judge(line: &str, game: &Game) -> Line {
    gomocup::as_reply(line).map_or(Line::Stray, |reply| game.judge(&reply))
}
