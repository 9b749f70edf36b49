//! `logs/`: what the bots printed. Each has one file, so a large run makes few files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use common::{Error, Result, input};
use rules::LogSpan;
use rules::any::{Record, Seat};

use crate::RunFolder;
use crate::folder::file_stem;

/// At most this many bytes are read, which is more than the arena keeps of one bot in one game.
const LONGEST: u64 = 1 << 20;

/// Adds a bot's output in one game to its file, under a heading, and says where it is.
pub(crate) fn append(
    folder: &RunFolder,
    record: &Record,
    seat: Seat,
    log: &[u8],
) -> Result<LogSpan> {
    let others = record.players.seats().filter(|&other| other != seat);
    let opponent = others.map(|other| &*record.players[other]).collect::<Vec<_>>().join(", ");
    let name = &record.players[seat];
    let file = file_stem(name) + ".log";
    let path = folder.logs().join(&file);
    input::ordinary(&path)?;
    let heading = format!("=== game {}, as player {seat} against {opponent} ===\n", record.id);
    let ending: &[u8] = if log.ends_with(b"\n") { b"" } else { b"\n" };
    let write = || -> io::Result<u64> {
        fs::create_dir_all(folder.logs())?;
        let mut out = File::options().create(true).append(true).open(&path)?;
        let start = out.metadata()?.len();
        out.write_all(&[heading.as_bytes(), log, ending].concat())?;
        Ok(start + heading.len() as u64)
    };
    Ok(LogSpan { offset: write().map_err(Error::writing(&path))?, bytes: log.len() as u64, file })
}

pub(crate) fn read_bot_log(folder: &RunFolder, span: &LogSpan) -> Result<String> {
    let path = folder.logs().join(Path::new(&span.file).file_name().unwrap_or_default());
    let mut bytes = Vec::new();
    let read = File::open(input::ordinary(&path)?).and_then(|mut file| {
        file.seek(SeekFrom::Start(span.offset))?;
        file.take(span.bytes.min(LONGEST)).read_to_end(&mut bytes)
    });
    read.map_err(Error::reading(&path))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
