//! Results on standard output; progress, warnings and errors on standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anstyle::AnsiColor;
use common::text::{self, Document, Table, json};
use common::{Error, Result};
use rules::any::Game;
use rules::text::printable_lines;
use serde::Serialize;

/// Prints a result. Its styles are dropped where they are not wanted.
///
/// A reader that has gone, such as `head`, is no error: a game in progress is still recorded.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(|error| Error::host(format!("cannot print the result: {error}"))),
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(json(value) + "\n"))
}

/// Prints styled text on standard error. A failure is ignored, as there is nowhere to report it.
pub(crate) fn aside(text: &str) {
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

pub(crate) fn note(text: &str) {
    aside(&(printable_lines(text) + "\n"));
}

pub(crate) fn warn(text: &str) {
    aside(&labelled(AnsiColor::Yellow, "warning", text));
}

pub(crate) fn report(error: &Error) {
    let mut text = match error.is_interrupted() {
        true => "Interrupted.\n".into(),
        false => labelled(AnsiColor::Red, "error", &error.cause),
    };
    if let Some(place) = &error.place {
        text += &labelled(AnsiColor::Blue, "   at", place);
    }
    if let Some(remedy) = &error.remedy {
        text += &labelled(AnsiColor::Cyan, " help", remedy);
    }
    aside(&text);
}

fn labelled(colour: AnsiColor, label: &str, text: &str) -> String {
    let style = colour.on_default().bold();
    let text = printable_lines(text).replace('\n', &format!("\n{}", " ".repeat(label.len() + 2)));
    format!("{style}{label}:{style:#} {text}\n")
}

/// The columns and rows of the terminal that results go to, if they go to one.
pub(crate) fn terminal_size() -> Option<(usize, usize)> {
    let (columns, rows) = io::stdout().is_terminal().then(crossterm::terminal::size)?.ok()?;
    (columns > 0).then_some((columns.into(), rows.into()))
}

/// Like [`terminal_size`], but only where styles and cursor movements reach the terminal.
pub(crate) fn styled_terminal_size() -> Option<(usize, usize)> {
    let is_styled = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    terminal_size().filter(|_| is_styled)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

pub(crate) fn print_document(document: &Document, format: Format) -> Result<()> {
    print(&match format {
        Format::Csv => document.csv(),
        Format::Markdown => document.markdown(),
        Format::Table | Format::Json => document.terminal(),
    })
}

/// Prints a document that holds only `table`.
pub(crate) fn print_table(table: Table, format: Format) -> Result<()> {
    let mut document = Document::default();
    document.table(table);
    print_document(&document, format)
}

/// A position, with chess figures if the terminal can show them.
pub(crate) fn board(game: &Game) -> String {
    text::board::draw(game, styled_terminal_size().is_some())
}
