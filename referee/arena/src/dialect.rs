//! The protocols that bots can speak, behind one face.

use rules::any::{self, Ending, Game, Line, Reply};
use rules::{gomocup, protocol};
use serde::{Deserialize, Serialize};

use crate::exchange::Heard;
use crate::fault::Fault;

/// How a bot is spoken to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    /// The referee's own protocol.
    #[default]
    Native,
    /// Its turn lines alone, each to a new process.
    Once,
    /// That of Gomocup engines.
    Gomocup,
}

impl Dialect {
    /// What a bot says when it is ready.
    pub(crate) fn ready(self) -> &'static str {
        match self {
            Dialect::Native | Dialect::Once => r#"{"ready":true}"#,
            Dialect::Gomocup => "OK",
        }
    }

    pub(crate) fn farewell(self, ending: Ending) -> String {
        match self {
            Dialect::Native => ending.message(),
            Dialect::Once => String::new(),
            Dialect::Gomocup => gomocup::END.into(),
        }
    }

    pub(crate) fn hear_ready(self, line: &str) -> Heard<()> {
        match self {
            Dialect::Native if protocol::is_ready(line) => Heard::Answer(()),
            Dialect::Gomocup if gomocup::is_ready(line) => Heard::Answer(()),
            _ => self.hear_other(line),
        }
    }

    pub(crate) fn hear_move(self, line: &str, game: &Game) -> Heard<Reply> {
        let judged = match self {
            Dialect::Native | Dialect::Once => game.judge(line),
            Dialect::Gomocup => any::gomocup::judge(line, game),
        };
        match judged {
            Line::Move(reply) => Heard::Answer(reply),
            Line::Refused(refusal) => Heard::Fault(Fault::Refused { line: line.into(), refusal }),
            Line::OtherPly => Heard::OtherPly,
            Line::Stray => self.hear_other(line),
        }
    }

    fn hear_other<T>(self, line: &str) -> Heard<T> {
        match self {
            Dialect::Gomocup if gomocup::is_refusal(line) => {
                Heard::Fault(Fault::Declined(line.into()))
            }
            Dialect::Gomocup if gomocup::is_remark(line) => Heard::Remark,
            _ => Heard::Debug,
        }
    }
}
