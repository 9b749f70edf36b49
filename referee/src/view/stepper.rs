//! Stepping through a recorded game with the keys.

use std::io::{self, Write};
use std::time::Duration;

use ansi::{measure_text_width, truncate_str};
use arena::Stop;
use bots::any::Review;
use common::text::DIM;
use common::{Error, Result};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use rules::any::{Game, Record};
use runner::analysis::{analyse, check_offered};

use super::analysis::{analysis_text, finding_line, mark_line};
use super::game::{record_heading, recorded_move, recorded_out, result_text};
use crate::console;

const KEYS: &str = "←/→ step   ↑/↓ ten moves   Home/End";

/// Shows a record, which replays to `end`, starting after `ply` moves, until the user leaves.
/// The game is analysed for `budget` when the user first asks for a mistake.
pub(crate) fn step_through(
    record: &Record,
    end: &Game,
    mut ply: usize,
    budget: Duration,
    stop: &Stop,
) -> Result<()> {
    let broken = |error| Error::host(format!("cannot use the terminal: {error}"));
    let screen = FullScreen::enter().map_err(broken)?;
    let (last, mut review) = (record.moves.len(), None);
    loop {
        let game = end.rewound(ply)?;
        let said = review.as_ref().map(|review| remarks(record, &game, review));
        screen.show(&frame(record, &game, &said.unwrap_or_default())).map_err(broken)?;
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
            KeyCode::Char('m' | 'M') if check_offered(&record.rules).is_ok() => {
                if review.is_none() {
                    screen.show(&frame(record, &game, "\nAnalysing...")).map_err(broken)?;
                    review = Some(analyse(record, budget)?);
                }
                review.as_ref().and_then(|review| next_mistake(review, ply)).unwrap_or(ply)
            }
            _ => ply,
        }
        .min(last);
    }
    drop(screen);
    let analysis = review.map(|review| analysis_text(record, end, &review)).unwrap_or_default();
    console::print(&(record_heading(record) + &result_text(record) + &analysis))
}

/// The number of the first marked move after `ply`, or else of the first of all.
fn next_mistake(review: &Review, ply: usize) -> Option<usize> {
    let mut numbers = review.analysis.marks.iter().map(|mark| mark.number);
    numbers.clone().find(|&number| number > ply).or(numbers.next())
}

/// What the analysis says of the latest move, and of the whole game.
fn remarks(record: &Record, game: &Game, review: &Review) -> String {
    let mark = review.analysis.marks.iter().find(|mark| mark.number == game.moves().len());
    let line = mark.map(|mark| mark_line(record, game, mark)).unwrap_or_default();
    format!("{line}\n{}", finding_line(record, review))
}

fn frame(record: &Record, game: &Game, remarks: &str) -> String {
    let (width, height) = console::terminal_size().unwrap_or((usize::MAX, usize::MAX));
    let (ply, last) = (game.moves().len(), record.moves.len());
    let played = ply.checked_sub(1).map_or("\n".into(), |index| recorded_move(record, game, index));
    let played = played + &recorded_out(record, ply);
    let result = if ply == last { result_text(record) } else { String::new() };
    let remarks = textwrap::fill(remarks, width);
    let (heading, board) = (record_heading(record), console::board(game));
    let text = format!("{heading}\n{board}\n{played}{result}{remarks}");

    // The line of keys and the board come first where the terminal is small.
    let mistakes = if check_offered(&record.rules).is_ok() { "m next mistake   " } else { "" };
    let mut lines = vec![format!("Move {ply} of {last}   {DIM}q quit   {mistakes}{KEYS}{DIM:#}")];
    lines.extend(text.lines().map(String::from));
    if lines.len() > height || lines.iter().any(|line| measure_text_width(line) > width) {
        lines.retain(|line| !line.is_empty());
        lines.truncate(height.saturating_sub(1));
        let flag = if remarks.is_empty() { "--logs" } else { "--analyse" };
        lines.push(format!("{DIM}Cut to fit; {flag} prints it all.{DIM:#}"));
    }
    lines.iter().map(|line| truncate_str(line, width, "") + "\n").map(String::from).collect()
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
