//! Everything that is shown: tables, boards, progress.

mod analysis;
mod board;
mod checkup;
mod duel;
mod game;
mod grid;
mod live;
mod progress;
mod report;
mod solution;
mod standings;
mod stepper;

pub(crate) use self::analysis::{analysis_json, analysis_text};
pub(crate) use self::checkup::{Checkup, Spread, print_checkup};
pub(crate) use self::game::{game_text, list_grid, list_row};
pub(crate) use self::grid::{Format, Page};
pub(crate) use self::live::Live;
pub(crate) use self::progress::Progress;
pub(crate) use self::report::print_run;
pub(crate) use self::solution::{Solution, print_counts, print_solution};
pub(crate) use self::stepper::step_through;
