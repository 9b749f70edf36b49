//! A game shown as it is played, and the dialogue with any person who plays in it.

use std::io::{self, BufRead, IsTerminal, Read};

use arena::any::{Audience, Choice};
use common::Result;
use rules::any::{Allowance, BySeat, Game, Move, Ply, Record};
use rules::text::printable;
use settings::Settings;
use tokio::sync::mpsc;

use super::game::{heading, move_line, out_lines, player, result_text};
use crate::console;

/// A typed line is cut after this many bytes.
const LONGEST_LINE: u64 = 4096;

pub(crate) struct LiveView<'a> {
    players: BySeat<&'a str>,
    screen: Screen,
    /// What is typed, if a person plays.
    keyboard: Option<mpsc::Receiver<String>>,
    /// The number of moves before each move that a person made.
    undo_points: Vec<usize>,
    /// How many players are known to be out.
    out: usize,
    /// How many lines of a board lie below the last move's line, to be drawn over.
    drawn: usize,
    /// Whether the bots' lines are printed between the moves, so that no board can be drawn over.
    is_traced: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Output,
    /// Standard output is kept for JSON.
    Aside,
    None,
}

impl<'a> LiveView<'a> {
    pub(crate) fn new(
        players: BySeat<&'a str>,
        has_human: bool,
        is_json: bool,
        is_traced: bool,
    ) -> Self {
        let screen = match (is_json, has_human) {
            (false, _) => Screen::Output,
            (true, true) => Screen::Aside,
            (true, false) => Screen::None,
        };
        let keyboard = has_human.then(keyboard);
        LiveView { players, screen, keyboard, undo_points: Vec::new(), out: 0, drawn: 0, is_traced }
    }

    pub(crate) fn begin(&mut self, settings: &Settings, start: &Game) -> Result<()> {
        let mut text = heading(&self.players, start.origin(), settings.limits.time);
        if !start.moves().is_empty() {
            text += &format!("Opening: {}\n", start.listed(start.moves()));
        }
        self.show(&text)
    }

    pub(crate) fn end(&mut self, record: &Record) -> Result<()> {
        let board = record.replay().map(|game| console::board(&game)).unwrap_or_default();
        let out =
            out_lines(&record.rules, &self.players, record.out.get(self.out..).unwrap_or_default());
        self.show(&format!("{out}\n{board}\n{}", result_text(record)))
    }

    fn show(&mut self, text: &str) -> Result<()> {
        let text = match std::mem::take(&mut self.drawn) {
            0 => text.to_owned(),
            lines => format!("\x1b[{lines}F\x1b[J{text}"),
        };
        match self.screen {
            Screen::Output => return console::print(&text),
            Screen::Aside => console::aside(&text),
            Screen::None => {}
        }
        Ok(())
    }

    /// A failure to print must not stop the game, so it is left for [`LiveView::end`] to report.
    fn tell(&mut self, text: &str) {
        let _ = self.show(text);
    }
}

impl Audience for LiveView<'_> {
    fn moved(&mut self, game: &Game, ply: &Ply, allowance: Option<Allowance>) {
        let mover = player(game.rules(), &self.players, ply.seat);
        self.tell(&move_line(game, game.moves().len(), &mover, ply, false, allowance));
        let can_redraw =
            self.screen == Screen::Output && self.keyboard.is_none() && !self.is_traced;
        if let Some((width, height)) = console::styled_terminal_size().filter(|_| can_redraw) {
            let board = format!("\n{}", console::board(game));
            let plain = anstream::adapter::strip_str(&board).to_string();
            let lines = plain.lines().count();
            if lines < height && plain.lines().all(|line| line.chars().count() < width) {
                self.tell(&board);
                self.drawn = lines;
            }
        }
    }

    fn forfeited(&mut self, game: &Game) {
        let news = &game.forfeits()[std::mem::replace(&mut self.out, game.forfeits().len())..];
        self.undo_points.clear();
        self.tell(&out_lines(game.rules(), &self.players, news));
    }

    fn restarted(&mut self) {
        self.out = 0;
        self.undo_points.clear();
        self.tell("The host was too busy for a fair game, so it starts again.\n");
    }

    async fn choose(&mut self, game: &Game) -> Choice {
        let mut menu = game.menu();
        // Beside a move such as `pit=0`, a number of the menu's own would be mistaken for its value.
        let is_number = |played| {
            game.notation(played)
                .split_once('=')
                .is_some_and(|(_, value)| value.parse::<i64>().is_ok())
        };
        let is_numbered = !menu.iter().any(is_number);
        self.tell(&format!("\n{}\n{}", console::board(game), menu_text(game, &menu, is_numbered)));
        menu.retain(|_| is_numbered);
        let hint = if menu.is_empty() { game.typing_hint() } else { "a move's number".into() };
        loop {
            let mover = player(game.rules(), &self.players, game.mover());
            self.tell(&format!("{mover}, type {hint}, undo or quit: "));
            let Some(keyboard) = &mut self.keyboard else { return Choice::Quit };
            let line = keyboard.recv().await;
            if line.is_none() || !io::stdin().is_terminal() {
                self.tell(&format!("{}\n", printable(line.as_deref().unwrap_or_default())));
            }
            let typed = line.as_deref().unwrap_or("quit");
            match typed.to_lowercase().as_str() {
                "" => {}
                "q" | "quit" | "exit" => return Choice::Quit,
                "u" | "undo" => match self.undo_points.pop() {
                    Some(plies) => return Choice::Rewind(plies),
                    None if self.out > 0 => {
                        self.tell("A move from before a forfeit cannot be taken back.\n")
                    }
                    None => self.tell("There is no move to take back.\n"),
                },
                _ => match read_choice(game, &menu, typed) {
                    Ok(played) => {
                        self.undo_points.push(game.moves().len());
                        return Choice::Play(played);
                    }
                    Err(why) => self.tell(&format!("Try again: {why}.\n")),
                },
            }
        }
    }
}

/// The moves of a menu, in columns that fit 80 characters.
fn menu_text(game: &Game, menu: &[Move], is_numbered: bool) -> String {
    let entry = |(number, played)| match is_numbered {
        true => format!("[{number}] {}", game.notation(played)),
        false => game.notation(played),
    };
    let entries: Vec<_> = (1..).zip(menu).map(entry).collect();
    let width = entries.iter().map(|entry| entry.chars().count() + 2).max().unwrap_or(1);
    let line = |entries: &[String]| {
        let line: String = entries.iter().map(|entry| format!("{entry:width$}")).collect();
        format!("{}\n", line.trim_end())
    };
    entries.chunks((80 / width).max(1)).map(line).collect()
}

/// Where there is a menu, a number alone is always one of its numbers.
fn read_choice(game: &Game, menu: &[Move], typed: &str) -> Result<Move, String> {
    match typed.trim_matches(['[', ']']).parse::<usize>() {
        Ok(number) if !menu.is_empty() => {
            let chosen = number.checked_sub(1).and_then(|index| menu.get(index)).cloned();
            chosen.ok_or_else(|| format!("the moves are numbered from 1 to {}", menu.len()))
        }
        _ => game.read_typed(typed).map_err(|why| why.to_string()),
    }
}

/// Reads on a thread of its own, so that Ctrl-C and the opponent's output are still attended to.
fn keyboard() -> mpsc::Receiver<String> {
    let (lines, keyboard) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while let Ok(1..) = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line) {
            let text = encoding_rs::UTF_8.decode(&line).0.trim().to_owned();
            if lines.blocking_send(text).is_err() {
                return;
            }
            line.clear();
        }
    });
    keyboard
}
