//! Tests of the real binary, with real processes.

mod bad_input;
mod docs;
mod entrants;
mod forfeits;
mod harness;
mod languages;
mod play;
mod protocol;
mod replay;
mod resume;
mod saved_files;
mod terminal;
mod tournament;
