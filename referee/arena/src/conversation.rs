//! What is said to a bot during one game, in its own dialect.

use rules::Seat;
use rules::any::{Game, Reply, gomocup};
use rules::gomocup::Manager;
use rules::protocol::Briefing;

use crate::Dialect;
use crate::exchange::Heard;
use crate::setup::Setup;

/// The referee's side of one game with one bot.
pub(crate) enum Conversation {
    Native(Briefing),
    Gomocup(Manager),
}

impl Conversation {
    pub(crate) fn new(setup: &Setup<'_>, seat: Seat) -> Conversation {
        let (Setup { seats, limits, .. }, rules) = (setup, setup.start.rules());
        match seats[seat].player.dialect() {
            Dialect::Native | Dialect::Once => {
                Conversation::Native(rules.briefing(seat, limits.time_ms, seats[seat].seed))
            }
            Dialect::Gomocup => {
                Conversation::Gomocup(gomocup::manager(rules, limits.time_ms, limits.memory_bytes))
            }
        }
    }

    pub(crate) fn start(&self) -> Vec<u8> {
        match self {
            Conversation::Native(briefing) => briefing.start().into(),
            Conversation::Gomocup(manager) => manager.start().into(),
        }
    }

    /// Writes the turn into `out`, and returns the judge of the lines that follow it.
    pub(crate) fn turn<'a>(
        &'a mut self,
        game: &'a mut Game,
        out: &mut Vec<u8>,
    ) -> impl FnMut(&str) -> Heard<Reply> + use<'a> {
        let mut echo = None;
        match self {
            Conversation::Native(briefing) => game.write_turn(briefing, out),
            Conversation::Gomocup(manager) => {
                let turn;
                (echo, turn) = gomocup::turn(manager, game);
                *out = turn.into();
            }
        }
        move |line| match self {
            Conversation::Native(_) => Dialect::Native.hear_move(line, game),
            Conversation::Gomocup(_)
                if echo.take_if(|echo| *echo == line.replace(' ', "")).is_some() =>
            {
                Heard::Remark
            }
            Conversation::Gomocup(manager) => {
                manager.heard(line);
                Dialect::Gomocup.hear_move(line, game)
            }
        }
    }
}
