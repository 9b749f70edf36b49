//! What a run is played under: as flags and files give it, and as it is checked and stored.

// It serves the `referee` program alone, and is no part of the public interface.
#![doc(hidden)]

mod check;
mod file;
mod game;
mod game_name;
mod grades;
mod limits;
mod moves;
mod opening;
mod run;
mod scoring;
mod sections;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod time;

pub use self::check::{CheckOptions, MatchOptions};
pub use self::file::{FILE_NAME as TOURNAMENT_FILE, TournamentFile};
pub use self::game::GameOptions;
pub use self::game_name::{GameName, find_program, game_option};
pub use self::grades::{GradeOptions, Marks, Penalty};
pub use self::limits::{LimitOptions, Memory, USUAL_MARGIN_MS};
pub use self::moves::{read_moves, split_moves};
pub use self::opening::{Opening, OpeningOptions, check_opening};
pub use self::run::{CheckSettings, Schedule, Settings, StageSettings};
pub use self::scoring::Scoring;
pub use self::time::{Millis, SAFE_SHARE, TimeLimit, close_call, time_flag};
