//! Talks to the referee. You need not change this file.

#![allow(dead_code, unused_macros)]

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

// Answers keep the real output to themselves, so that printing cannot disturb them.
macro_rules! print { ($($all:tt)*) => { eprint!($($all)*) } }
macro_rules! println { ($($all:tt)*) => { eprintln!($($all)*) } }

/// A row and a column, both from 0.
pub type Move = (usize, usize);

/// The position in which you are to move.
#[derive(Clone, Debug)]
pub struct Board {
    pub rows: usize,
    pub cols: usize,
    pub connect: usize,
    pub gravity: bool,
    pub exact: bool,
    pub players: u8,
    pub me: u8,
    pub opponent: u8,
    pub cells: Vec<Vec<u8>>,
    pub legal: Vec<Move>,
    /// Every move so far.
    pub moves: Vec<Move>,
    state: u64,
    deadline: Instant,
}

impl Board {
    fn of(turn: &str, received: Instant) -> Board {
        let (rows, cols) = (number(turn, "rows"), number(turn, "cols"));
        let (me, players) = (number(turn, "you") as u8, number(turn, "players").max(2) as u8);
        let (legal, moves) = (moves(turn, "legal"), moves(turn, "moves"));
        let mut stones = after(turn, "board").bytes().filter(u8::is_ascii_digit).map(|d| d - b'0');
        let total_ms = number(turn, "time_left_ms").max(number(turn, "time_ms"));
        Board {
            rows,
            cols,
            connect: number(turn, "connect"),
            gravity: turn.contains(r#""gravity":true"#),
            exact: turn.contains(r#""exact":true"#),
            players,
            me,
            opponent: me % players + 1,
            cells: (0..rows).map(|_| stones.by_ref().take(cols).collect()).collect(),
            state: (number(turn, "seed") as u64) << 16 | moves.len() as u64,
            deadline: received + Duration::from_millis(total_ms as u64),
            legal,
            moves,
        }
    }

    /// The time until you lose on time, counting a clock or a bank.
    pub fn total_time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// A number from 0 to `count - 1`.
    pub fn random(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % count
    }
}

fn after<'a>(json: &'a str, key: &str) -> &'a str {
    json.split_once(&format!("\"{key}\":")).map_or("", |(_, rest)| rest)
}

fn number(json: &str, key: &str) -> usize {
    let digits = after(json, key).bytes().take_while(u8::is_ascii_digit);
    digits.fold(0, |value, digit| 10 * value + usize::from(digit - b'0'))
}

fn moves(json: &str, key: &str) -> Vec<Move> {
    let list = after(json, key).split(']').next().unwrap_or("");
    list.split('{').skip(1).map(|entry| (number(entry, "row"), number(entry, "col"))).collect()
}

/// Answers the referee until it has no more to ask.
pub fn run(
    mut choose_move: impl FnMut(&mut Board, &dyn Fn() -> Duration) -> Move,
) -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let (line, received) = (line?, Instant::now());
        if line.contains(r#""type":"start""#) {
            if !line.contains(r#""game":"connect-n""#) {
                eprintln!("This bot plays Connect-N. For chess: referee new --game chess");
                std::process::exit(1);
            }
            writeln!(io::stdout(), r#"{{"ready":true}}"#)?;
        } else if line.contains(r#""type":"turn""#) {
            let limit = Duration::from_millis(number(&line, "time_ms") as u64);
            let time_left = || limit.saturating_sub(received.elapsed());
            let (row, col) = choose_move(&mut Board::of(&line, received), &time_left);
            let ply = number(&line, "ply");
            writeln!(io::stdout(), r#"{{"row":{row},"col":{col},"ply":{ply}}}"#)?;
        }
    }
    Ok(())
}
