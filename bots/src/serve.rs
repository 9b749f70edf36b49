//! The bot's side of the protocol.

use std::io::{self, BufRead, Write};
use std::time::Instant;

use rules::any::{ListedTurn, MultiplayerTurn, Rules};
use rules::protocol::{Request, Turn};
use serde::Deserialize;

use crate::reference::Memory;
use crate::{Builtin, any};

/// The time in reserve is spread over this many moves.
const RESERVE_MOVES: u32 = 20;

/// Why a built-in stopped before its input ended.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// A line was not a message of the protocol.
    #[error("line {line} of the input is not a message of protocol 1: {cause}")]
    BadMessage {
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The bot cannot play the game that it was sent.
    #[error("it cannot play {0}")]
    WrongGame(rules::Rules, &'static str),
    /// The input or the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Plays as `bot` until the input ends.
pub fn serve(bot: &Builtin, input: impl BufRead, mut output: impl Write) -> Result<(), ServeError> {
    let mut memory = Memory::default();
    for (line, bytes) in (1..).zip(input.split(b'\n')) {
        let bytes = bytes?;
        let received = Instant::now();
        let text = String::from_utf8_lossy(&bytes);
        if text.trim().is_empty() {
            continue;
        }
        let bad = |cause| ServeError::BadMessage { line, cause };
        let check = |rules: &Rules| match any::objection(bot, rules) {
            Some(remedy) => Err(bad(format!("`{bot}` cannot play {rules}; {remedy}"))),
            None => Ok(()),
        };
        let reply = match (ListedTurn::parse(&text), MultiplayerTurn::parse(&text)) {
            (Some(turn), _) => check(&turn.rules).map(|()| serde_json::to_vec(&bot.pick(&turn)))?,
            (_, Some(turn)) => {
                check(&turn.rules).map(|()| serde_json::to_vec(&bot.answer_multiplayer(&turn)))?
            }
            _ => match Request::parse(&text).map_err(bad)? {
                Request::Start => Ok(br#"{"ready":true}"#.to_vec()),
                Request::Turn(turn) => match bot.objection(turn.rules) {
                    Some(remedy) => return Err(ServeError::WrongGame(turn.rules, remedy)),
                    None => {
                        let turn = Turn { time_ms: time_to_plan_with(&turn, &text), ..turn };
                        serde_json::to_vec(&bot.answer(&turn, received, &mut memory))
                    }
                },
                Request::Other => continue,
            },
        };
        let mut reply = reply.map_err(io::Error::from)?;
        reply.push(b'\n');
        output.write_all(&reply)?;
        output.flush()?;
    }
    Ok(())
}

/// A search stops well short of its time. So under a clock or a bank, a built-in adds a share of
/// the time that it has in reserve, which would otherwise go unused.
fn time_to_plan_with(turn: &Turn, line: &str) -> u32 {
    #[derive(Deserialize)]
    struct Clock {
        time_left_ms: u32,
    }
    // The search saves parsing each turn twice where there is no clock.
    let clock =
        line.contains("\"time_left_ms\"").then(|| serde_json::from_str(line).ok()).flatten();
    let reserve =
        clock.map_or(0, |Clock { time_left_ms }| time_left_ms.saturating_sub(turn.time_ms));
    turn.time_ms + reserve / RESERVE_MOVES
}
