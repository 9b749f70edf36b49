//! Tests of the real binary, with real processes.

mod bad_input;
mod clock;
mod confinement;
mod docs;
mod entrants;
mod forfeits;
mod gomocup;
mod harness;
mod ladder;
mod languages;
mod limits;
mod play;
mod protocol;
mod replay;
mod resume;
mod reuse;
mod saved_files;
mod solve;
mod terminal;
mod tournament;
