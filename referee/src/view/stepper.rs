//! Stepping through a recorded game with the keys.

use std::io::{self, Write};
use std::time::Duration;

use arena::Stop;
use common::text::DIM;
use common::{Error, Result};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use rules::any::{Game, Record};

use super::game::{record_heading, recorded_move, recorded_out, result_text};
use crate::console;

const KEYS: &str = "←/→ step   ↑/↓ ten moves   Home/End   q quit";

/// Shows a record, which replays to `end`, starting after `ply` moves, until the user leaves.
pub(crate) fn step_through(record: &Record, end: &Game, mut ply: usize, stop: &Stop) -> Result<()> {
    let broken = |error| Error::host(format!("cannot use the terminal: {error}"));
    let screen = FullScreen::enter().map_err(broken)?;
    let last = record.moves.len();
    loop {
        screen.show(&frame(record, &end.rewound(ply)?)).map_err(broken)?;
        while !event::poll(Duration::from_millis(200)).map_err(broken)? {
            if stop.is_raised() {
                return Err(Error::interrupted());
            }
        }
        let key = match event::read().map_err(broken)? {
            Event::Key(key) if key.kind != KeyEventKind::Release => key,
            _ => continue,
        };
        ply = match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                return Err(Error::interrupted());
            }
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => break,
            KeyCode::Right | KeyCode::Enter | KeyCode::Char(' ' | 'l' | 'n') => ply + 1,
            KeyCode::Left | KeyCode::Backspace | KeyCode::Char('h' | 'p') => ply.saturating_sub(1),
            KeyCode::Down | KeyCode::PageDown | KeyCode::Char('j') => ply + 10,
            KeyCode::Up | KeyCode::PageUp | KeyCode::Char('k') => ply.saturating_sub(10),
            KeyCode::Home | KeyCode::Char('g') => 0,
            KeyCode::End | KeyCode::Char('G') => last,
            _ => ply,
        }
        .min(last);
    }
    drop(screen);
    console::print(&(record_heading(record) + &result_text(record)))
}

fn frame(record: &Record, game: &Game) -> String {
    let (ply, last) = (game.moves().len(), record.moves.len());
    let played = ply.checked_sub(1).map_or("\n".into(), |index| recorded_move(record, game, index));
    let played = played + &recorded_out(record, ply);
    let result = if ply == last { result_text(record) } else { String::new() };
    let text = format!("{}\n{}\n{played}{result}", record_heading(record), console::board(game));

    // The line of keys and the board come first where the terminal is small.
    let (width, height) = console::terminal_size().unwrap_or((usize::MAX, usize::MAX));
    let mut lines = vec![format!("Move {ply} of {last}   {DIM}{KEYS}{DIM:#}")];
    lines.extend(text.lines().map(String::from));
    let is_wide =
        |line: &String| anstream::adapter::strip_str(line).to_string().chars().count() > width;
    if lines.len() > height || lines.iter().any(is_wide) {
        lines.retain(|line| !line.is_empty());
        lines.truncate(height.saturating_sub(1));
        lines.push(format!("{DIM}Cut to fit; --logs prints it all.{DIM:#}"));
    }
    lines.join("\n")
}

/// The terminal in raw mode on its alternate screen, until this is dropped.
struct FullScreen;

impl FullScreen {
    fn enter() -> io::Result<FullScreen> {
        terminal::enable_raw_mode()?;
        let screen = FullScreen;
        execute!(io::stdout(), EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }

    fn show(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), cursor::MoveTo(0, 0), Clear(ClearType::FromCursorDown))?;
        let mut out = anstream::stdout().lock();
        out.write_all(text.trim_end().replace('\n', "\r\n").as_bytes())?;
        out.flush()
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        let _ =
            execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
