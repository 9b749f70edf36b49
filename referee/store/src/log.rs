//! `games.jsonl`: read a line at a time, and only ever appended to.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use common::{Error, Result, input};
use rules::FORMAT;
use rules::any::Record;
use serde::Deserialize;

use crate::{Note, RunFolder};

/// This is well over the longest record, which is 4,096 moves with 1 KiB of `info` each.
const LINE_LIMIT_MIB: u64 = 16;
/// A killed referee loses no game. A power cut loses at most those since the last sync.
const SYNC_EVERY: Duration = Duration::from_secs(1);

/// A place in the log, between two lines.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Position {
    pub(crate) offset: u64,
    /// Whether the line before this place is complete except for its newline.
    lacks_newline: bool,
    /// How many lines come before this place.
    pub(crate) lines: usize,
}

pub(crate) enum LogLine {
    Game(Box<Record>),
    Note(Note),
}

pub(crate) struct LogReader {
    path: PathBuf,
    /// `None` if the run has no log yet.
    file: Option<BufReader<File>>,
    /// Where the lines that have been read end.
    pub(crate) end: Position,
}

impl LogReader {
    pub(crate) fn open(folder: &RunFolder, from: Position) -> Result<LogReader> {
        let path = folder.games();
        let opened = File::open(input::ordinary(&path)?)
            .and_then(|mut file| file.seek(SeekFrom::Start(from.offset)).map(|_| file));
        let file = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(BufReader::new(opened.map_err(Error::reading(&path))?)),
        };
        Ok(LogReader { path, file, end: from })
    }

    /// The next line, and where it starts. A last line that was cut short is an unfinished game,
    /// and is left unread.
    pub(crate) fn next(&mut self) -> Result<Option<(Position, LogLine)>> {
        let Some(file) = &mut self.file else { return Ok(None) };
        loop {
            let (start, mut bytes) = (self.end, Vec::new());
            let read = file.take(LINE_LIMIT_MIB << 20).read_until(b'\n', &mut bytes);
            let length = read.map_err(Error::reading(&self.path))? as u64;
            let is_last = !bytes.ends_with(b"\n") && length < LINE_LIMIT_MIB << 20;
            let lines = start.lines + 1;
            let line = match parse(&bytes) {
                Ok(line) if length > 0 => line,
                Err(error) if !is_last => {
                    return Err(error.at(format!("{}:{lines}", self.path.display())));
                }
                _ => return Ok(None),
            };
            self.end = Position { offset: start.offset + length, lacks_newline: is_last, lines };
            if let Some(line) = line {
                return Ok(Some((start, line)));
            }
        }
    }
}

/// `None` if the line is empty or of an unknown type.
fn parse(line: &[u8]) -> Result<Option<LogLine>> {
    #[derive(Deserialize)]
    struct Envelope {
        #[serde(rename = "type")]
        kind: String,
        format: Option<u64>,
    }
    let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii();
    let damaged = |error: serde_json::Error| {
        let cause = error.to_string().replace("at line 1 column", "at column");
        Error::input(format!("a line of the log is damaged: {cause}"))
            .remedy("restore the line from a copy, or delete it and its game will be played again")
    };
    // Most lines are games that the referee wrote, and this test saves parsing those twice.
    if !line.starts_with(br#"{"type":"game","format":1,"#) {
        if line.is_empty() {
            return Ok(None);
        }
        match serde_json::from_slice(line).map_err(damaged)? {
            Envelope { kind, format: Some(1) } if Note::TYPES.contains(&kind.as_str()) => {
                return Ok(Some(LogLine::Note(serde_json::from_slice(line).map_err(damaged)?)));
            }
            Envelope { kind, .. } if !kind.eq_ignore_ascii_case("game") => return Ok(None),
            Envelope { format, .. } => check_format(format)?,
        }
    }
    serde_json::from_slice(line).map(|record| Some(LogLine::Game(record))).map_err(damaged)
}

pub(crate) struct LogWriter {
    path: PathBuf,
    file: File,
    synced: Instant,
}

impl LogWriter {
    /// Opens the log at the `end` that a reader found, dropping any torn line after it.
    pub(crate) fn open(folder: &RunFolder, end: Position) -> Result<LogWriter> {
        let path = folder.games();
        let open = || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            if file.metadata()?.len() > end.offset {
                // On Windows a file that is open for appending cannot be cut.
                File::options().write(true).open(&path)?.set_len(end.offset)?;
            }
            file.write_all(if end.lacks_newline { b"\n" } else { b"" })?;
            Ok(file)
        };
        let file = open().map_err(Error::writing(&path))?;
        Ok(LogWriter { path, file, synced: Instant::now() })
    }

    /// This syncs at once, so that a note is on the disk before any game that depends on it.
    pub(crate) fn append_notes(&mut self, notes: &[Note]) -> Result<()> {
        let line = |note: &Note| {
            let mut fields = serde_json::json!(note);
            fields["format"] = FORMAT.into();
            format!("{fields}\n")
        };
        let lines: String = notes.iter().map(line).collect();
        self.file.write_all(lines.as_bytes()).map_err(Error::writing(&self.path))?;
        self.sync()
    }

    pub(crate) fn append(&mut self, record: &Record) -> Result<()> {
        let mut line = serde_json::to_vec(record).expect("a record is plain data");
        line.push(b'\n');
        self.file.write_all(&line).map_err(Error::writing(&self.path))?;
        if self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(crate) fn sync(&mut self) -> Result<()> {
        self.file.sync_data().map_err(Error::writing(&self.path))?;
        self.synced = Instant::now();
        Ok(())
    }
}

/// Refuses a record or a manifest that a newer referee wrote.
pub(crate) fn check_format(format: Option<u64>) -> Result<()> {
    let Some(format) = format.filter(|&format| format > FORMAT.into()) else { return Ok(()) };
    let cause = format!("this is format {format}, and this referee reads format {FORMAT}");
    Err(Error::input(cause).remedy("install a newer referee"))
}
