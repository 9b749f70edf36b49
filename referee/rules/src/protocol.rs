//! The messages of protocol 1: written by the referee, and read by the built-in bots.

use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use crate::reply::{LINE_LIMIT, Line, Refusal, Reply, is_ready};
use crate::seat::any;
use crate::{Ending, Game, Position, Rules, Seat, chess, connect};

const VERSION: u32 = 1;
/// The `time_ms` that means no limit.
pub const NO_LIMIT: u32 = i32::MAX as u32;

/// What one bot is told about its game, in `start` and again in every turn.
#[derive(Clone, Debug)]
pub struct Briefing {
    start: String,
    turn_head: String,
    turn_tail: String,
    seed: u32,
}

impl Briefing {
    /// The briefing of the bot in seat `you`.
    pub fn new(rules: Rules, you: Seat, time_ms: u32, seed: u32) -> Briefing {
        Briefing::of(&rules, you.into(), time_ms, seed)
    }

    pub(crate) fn of(rules: &impl Serialize, you: any::Seat, time_ms: u32, seed: u32) -> Briefing {
        let who = format!(r#""rules":{},"you":{you}"#, json(rules));
        let terms = format!(r#""time_ms":{time_ms},"seed":{seed}"#);
        Briefing {
            start: format!("{{\"type\":\"start\",\"protocol\":{VERSION},{who},{terms}}}\n"),
            turn_head: format!(r#"{{"type":"turn",{who},"ply":"#),
            turn_tail: format!(",{terms},"),
            seed,
        }
    }

    /// Sets the times that the coming turns carry, in a game with a clock or a bank.
    #[doc(hidden)]
    pub fn set_times(&mut self, time_ms: u32, time_left_ms: u32) {
        let times = format!(r#""time_ms":{time_ms},"time_left_ms":{time_left_ms}"#);
        self.turn_tail = format!(r#",{times},"seed":{},"#, self.seed);
    }

    /// The `start` line.
    pub fn start(&self) -> &[u8] {
        self.start.as_bytes()
    }

    /// Replaces the contents of `out` with the `turn` line for the game as it stands.
    pub fn write_turn(&self, game: &mut Game, out: &mut Vec<u8>) {
        self.write(game.moves().len(), out, |out| game.write_state(out));
    }

    /// The same, for the turn after `plies` moves. `state` appends the game's own fields.
    pub(crate) fn write(&self, plies: usize, out: &mut Vec<u8>, state: impl FnOnce(&mut Vec<u8>)) {
        out.clear();
        out.extend_from_slice(self.turn_head.as_bytes());
        write!(out, "{plies}").expect("a Vec takes any write");
        out.extend_from_slice(self.turn_tail.as_bytes());
        state(out);
        out.extend_from_slice(b"}\n");
    }
}

/// The `end` line.
pub fn end(ending: Ending) -> String {
    end_line(&ending)
}

pub(crate) fn end_line(ending: &impl Serialize) -> String {
    format!("{{\"type\":\"end\",\"result\":{}}}\n", json(ending))
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the protocol's types are plain data")
}

/// A line from the referee, as a bot sees it.
#[derive(Debug)]
pub enum Request {
    /// A game begins, and the bot must say that it is ready.
    Start,
    /// The bot must move.
    Turn(Turn),
    /// A message that needs no answer.
    Other,
}

/// A request for a move.
#[derive(Debug)]
pub struct Turn {
    /// The game that is played.
    pub rules: Rules,
    /// An unfinished position with the bot to move.
    pub position: Position,
    /// The number of moves played.
    pub ply: u32,
    /// The time allowed.
    pub time_ms: u32,
    /// The bot's seed for this game.
    pub seed: u32,
}

impl Request {
    /// Reads one line, or says what is wrong with it.
    pub fn parse(line: &str) -> Result<Request, String> {
        #[derive(Deserialize)]
        struct Envelope {
            #[serde(rename = "type", default)]
            kind: String,
        }
        match from_json::<Envelope>(line)?.kind.as_str() {
            "start" => Ok(Request::Start),
            "turn" => Turn::parse(line).map(Request::Turn),
            _ => Ok(Request::Other),
        }
    }
}

impl Turn {
    fn parse(line: &str) -> Result<Turn, String> {
        #[derive(Deserialize)]
        struct Wire<'a> {
            rules: Rules,
            you: Seat,
            ply: u32,
            time_ms: u32,
            seed: u32,
            #[serde(borrow)]
            board: &'a RawValue,
            fen: Option<String>,
        }
        let Wire { rules, you, ply, time_ms, seed, board, fen } = from_json(line)?;
        let position = match rules {
            Rules::Connect(shape) => {
                let rows: Vec<Vec<u8>> = from_json(board.get())?;
                Position::Connect(connect::Board::from_rows(shape, &rows, you)?)
            }
            Rules::Chess => {
                Position::Chess(chess::Board::from_fen(&fen.ok_or("`fen` is missing")?, ply)?)
            }
        };
        Ok(Turn { rules, position, ply, time_ms, seed })
    }
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}
