//! Tests of the real binary, with real processes.

mod bad_input;
mod clock;
mod confinement;
mod docs;
mod entrants;
mod forfeits;
mod harness;
mod languages;
mod limits;
mod play;
mod protocol;
mod replay;
mod resume;
mod reuse;
mod saved_files;
mod terminal;
mod tournament;
