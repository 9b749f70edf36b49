//! Everything that is shown: tables, boards, progress.

mod analysis;
mod check;
mod doctor;
mod explanation;
mod forecast;
mod game;
mod import;
mod live;
mod matches;
mod progress;
mod report;
mod rules_check;
mod solution;
mod standings;
mod stepper;
mod trace;

pub(crate) use self::analysis::analysis_text;
pub(crate) use self::check::{CheckFormat, print_check};
pub(crate) use self::doctor::print_host_report;
pub(crate) use self::explanation::print_explanation;
pub(crate) use self::forecast::print_forecast;
pub(crate) use self::game::{game_text, list_row, list_table, scoring_text};
pub(crate) use self::import::print_import;
pub(crate) use self::live::LiveView;
pub(crate) use self::progress::{Bar, Terminal};
pub(crate) use self::report::{print_run, print_session, warn_of_close_calls};
pub(crate) use self::rules_check::print_rules_check;
pub(crate) use self::solution::{print_counts, print_solution};
pub(crate) use self::stepper::step_through;
pub(crate) use self::trace::tracer;
