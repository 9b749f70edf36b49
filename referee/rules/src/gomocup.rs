//! The Gomocup protocol, from the manager's side. Its coordinates are `X,Y`, X being the column.

use std::fmt::Write;

use crate::protocol::{Line, NO_LIMIT};
use crate::{Game, Move, Rules};

/// The last message of a game.
pub const END: &str = "END\r\n";

/// What one engine has been told of its game.
#[derive(Clone, Debug)]
pub struct Manager {
    rules: Rules,
    memory_bytes: u64,
    /// The terms, until they have been sent.
    info: String,
    /// What is left of its time for the game.
    time_left_ms: u32,
    /// The moves before the turn that it was sent last.
    told: Option<Vec<Move>>,
    /// Whether it proposed its last move, and waits to be told to play it.
    has_suggested: bool,
}

/// Whether an engine can play this game: five in a row, with free placement.
pub fn can_play(rules: Rules) -> bool {
    rules.connect().is_some_and(|rules| rules.connect() == 5 && !rules.gravity())
}

impl Manager {
    /// The manager of an engine that has `time_ms` for each move, and no limit for the game.
    pub fn new(rules: Rules, time_ms: u32, memory_bytes: u64) -> Manager {
        Manager::with_game_time(rules, time_ms, 0, memory_bytes)
    }

    /// The same, with `game_ms` for the whole game, where 0 is no limit.
    pub(crate) fn with_game_time(
        rules: Rules,
        time_ms: u32,
        game_ms: u32,
        memory_bytes: u64,
    ) -> Manager {
        let rule = rules.connect().is_some_and(|rules| rules.is_exact()).into();
        let terms = [
            ("timeout_turn", time_ms),
            ("timeout_match", game_ms),
            ("game_type", 1),
            ("rule", rule),
        ];
        let info = terms.iter().map(|(key, value)| format!("INFO {key} {value}\r\n")).collect();
        // With no limit for the game, the protocol asks for the largest number as the time left.
        Manager {
            rules,
            memory_bytes,
            info,
            time_left_ms: NO_LIMIT,
            told: None,
            has_suggested: false,
        }
    }

    /// Sets the times that come with the next turn.
    pub(crate) fn set_times(&mut self, time_ms: u32, time_left_ms: u32) {
        let _ = write!(self.info, "INFO timeout_turn {time_ms}\r\n");
        self.time_left_ms = time_left_ms;
    }

    /// The message that an engine answers with `OK`.
    ///
    /// An engine may fill all the memory that it is offered as soon as it hears of it. So it hears
    /// before its clock runs, and of only a part.
    pub fn start(&self) -> String {
        let start = match self.rules.sides() {
            (height, width) if width == height => format!("START {width}"),
            (height, width) => format!("RECTSTART {width},{height}"),
        };
        format!("INFO max_memory {}\r\n{start}\r\n", self.memory_bytes / 3)
    }

    /// The request for a move: only the opponent's last where the engine knows the rest.
    pub fn turn(&mut self, game: &Game) -> String {
        let mut text = std::mem::take(&mut self.info);
        let moves = game.moves();
        let told = self.told.replace(moves.to_vec());
        let news = told.and_then(|told| moves.strip_prefix(&told[..]));
        let _ = write!(text, "INFO time_left {}\r\n", self.time_left_ms);
        match (std::mem::take(&mut self.has_suggested), news) {
            (true, Some([own, other])) => {
                _ = write!(text, "PLAY {}\r\nTURN {}\r\n", at(own), at(other))
            }
            (false, Some([_, other])) => _ = write!(text, "TURN {}\r\n", at(other)),
            _ if moves.is_empty() => text += "BEGIN\r\n",
            // Some engines ignore whose stones these are and go by their order.
            _ => {
                text += "BOARD\r\n";
                for (index, played) in moves.iter().enumerate() {
                    let _ = write!(text, "{},{}\r\n", at(played), 1 + (moves.len() - index) % 2);
                }
                text += "DONE\r\n";
            }
        }
        text
    }

    /// Notes a line from the engine. The last before its next turn is its answer.
    pub fn heard(&mut self, line: &str) {
        self.has_suggested = command(line).0 == "SUGGEST";
    }

    /// The line with which the engine will confirm the `PLAY` of its coming turn, if that has one.
    pub fn expected_echo(&self, game: &Game) -> Option<String> {
        game.moves().iter().nth_back(1).filter(|_| self.has_suggested).map(at)
    }
}

fn at(played: &Move) -> String {
    let cell = played.cell().expect("an engine plays only Connect-N");
    format!("{},{}", cell.col, cell.row)
}

/// A line's first word in capitals, and the rest.
fn command(line: &str) -> (String, &str) {
    let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    (word.to_uppercase(), rest)
}

/// Whether a line is the answer to [`Manager::start`].
pub fn is_ready(line: &str) -> bool {
    command(line).0 == "OK"
}

/// Whether a line says that the engine cannot do what it was asked.
pub fn is_refusal(line: &str) -> bool {
    matches!(command(line).0.as_str(), "ERROR" | "UNKNOWN")
}

/// Whether a line is one that the protocol allows at any time.
pub fn is_remark(line: &str) -> bool {
    matches!(command(line).0.as_str(), "" | "MESSAGE" | "DEBUG")
}

/// Judges one line against the position that the engine was sent.
pub fn judge(line: &str, game: &Game) -> Line {
    as_reply(line).map_or(Line::Stray, |reply| Line::judge(&reply, game))
}

/// An engine's move as a reply of the referee's own protocol.
pub(crate) fn as_reply(line: &str) -> Option<String> {
    let (word, rest) = command(line);
    let place = if word == "SUGGEST" { rest } else { line };
    let numbers: Result<Vec<i64>, _> =
        place.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok([x, y]) => Some(format!(r#"{{"row":{y},"col":{x}}}"#)),
        _ => None,
    }
}
