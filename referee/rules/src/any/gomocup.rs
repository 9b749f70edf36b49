//! The Gomocup protocol, for callers that hold any game.

use super::{Game, Line, Rules};
use crate::gomocup::{self, Manager};

const ONLY_GOMOKU: &str = "an engine is refused unless it can play the game";

/// Whether an engine can play this game.
pub fn can_play(rules: &Rules) -> bool {
    rules.built_in().is_some_and(gomocup::can_play)
}

/// See [`Manager::new`].
pub fn manager(rules: &Rules, time_ms: u32, memory_bytes: u64) -> Manager {
    Manager::new(rules.built_in().expect(ONLY_GOMOKU), time_ms, memory_bytes)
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
