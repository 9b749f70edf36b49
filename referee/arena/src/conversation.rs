//! What is said to a bot during one game, in its own dialect.

use rules::any::{Allowance, Game, Reply, Seat, TimeControl, gomocup};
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
            Dialect::Native | Dialect::Once => Conversation::Native(rules.briefing(
                seat,
                limits.time.at_start(rules),
                seats[seat].seed,
            )),
            Dialect::Gomocup => {
                Conversation::Gomocup(gomocup::manager(rules, limits.time, limits.memory_bytes))
            }
        }
    }

    pub(crate) fn start(&self) -> Vec<u8> {
        match self {
            Conversation::Native(briefing) => briefing.start().into(),
            Conversation::Gomocup(manager) => manager.start().into(),
        }
    }

    /// Sets the times that the next turn carries, if they change from move to move.
    pub(crate) fn set_times(&mut self, time: TimeControl, allowance: Allowance, game: &Game) {
        match self {
            _ if time.game_clock.is_none() => {}
            Conversation::Native(briefing) => {
                briefing.set_times(allowance.time_ms, allowance.limit_ms())
            }
            Conversation::Gomocup(manager) => gomocup::set_times(manager, time, allowance, game),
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
