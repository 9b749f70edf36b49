//! The moves that begin each pair of games: random ones, or the lines of a file.

use std::path::{Path, PathBuf};

use common::{Error, Reporter, Result, input};
use rules::any::{Game, OpeningNotation, Origin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::moves::play_typed;

const MOST_RANDOM_MOVES: usize = 64;
const FILE_LIMIT_MIB: u64 = 4;
const MOST_LINES: usize = 50_000;

/// What one place, such as the command line or a section, says about openings.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct OpeningOptions {
    /// Seeded random first moves, the same in both games of a pair
    /// [default: 2 in a match on 36 cells or more or under a rules program, else 0]
    #[arg(long, value_name = "N")]
    pub(crate) opening: Option<usize>,
    /// A file with an opening on each line, as --moves takes it; each pair of games takes the next
    #[arg(long, value_name = "FILE", conflicts_with = "opening")]
    pub(crate) openings: Option<PathBuf>,
}

impl OpeningOptions {
    pub fn file(&self) -> Option<&Path> {
        self.openings.as_deref()
    }

    /// The opening that these options ask for, if they ask for any.
    pub fn read(&self, origin: &Origin, reporter: &dyn Reporter) -> Result<Option<Opening>> {
        match (self.opening, &self.openings) {
            (Some(_), Some(_)) => Err(Error::input("there is both `opening` and `openings`")
                .remedy("keep the first for random moves, or the second for those of a file")),
            (Some(plies), None) => Ok(Some(Opening::random(check_opening(origin, plies)?))),
            (None, Some(file)) => {
                Ok(Some(Opening { opening: 0, openings: read_file(file, origin, reporter)? }))
            }
            (None, None) => Ok(None),
        }
    }
}

/// How each pair of games begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Opening {
    opening: usize,
    /// In place of random moves: the moves of each opening, with spaces between them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    openings: Vec<String>,
}

impl Opening {
    pub fn random(plies: usize) -> Opening {
        Opening { opening: plies, openings: Vec::new() }
    }

    /// The warning for a list that is too short for this many pairs.
    pub fn shortfall(&self, pairs: usize) -> Option<String> {
        let count = self.openings.len();
        (1..pairs).contains(&count).then(|| {
            format!("the openings repeat after {}", common::text::count(2 * count, "game"))
        })
    }

    /// The game after the opening of the pair at `index`. A list that runs out starts again.
    pub fn start(&self, origin: Origin, index: usize, seed: u64) -> Result<Game> {
        let Some(index) = index.checked_rem(self.openings.len()) else {
            return Ok(origin.opening(self.opening, seed)?);
        };
        play_typed(Game::new(origin)?, &self.openings[index], &format!("opening {}", index + 1))
    }
}

/// Returns `plies`, or an error if an opening of that many moves is too long for the game.
pub fn check_opening(origin: &Origin, plies: usize) -> Result<usize> {
    let longest = origin.opening(plies.min(MOST_RANDOM_MOVES), 0)?.moves().len();
    if plies > longest {
        return Err(Error::input(format!("an opening of {plies} moves is too long for {origin}"))
            .remedy(format!("give at most {longest}")));
    }
    Ok(plies)
}

/// The openings of a file in the referee's own notation, so that equal openings are equal text.
fn read_file(path: &Path, origin: &Origin, reporter: &dyn Reporter) -> Result<Vec<String>> {
    let text = input::read_text(path, FILE_LIMIT_MIB)?.replace("\r\n", "\n");
    // A spreadsheet puts quotes around a cell that has commas, and pads short rows with separators.
    let is_padding = |c: char| c.is_whitespace() || "\",;".contains(c);
    let lines = (1..).zip(text.split(['\n', '\r']).map(|line| line.trim_matches(is_padding)));
    let lines: Vec<_> =
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
    if !(1..=MOST_LINES).contains(&lines.len()) {
        return Err(Error::input(format!("the file has {} openings", lines.len()))
            .at(path.display())
            .remedy(format!("give from 1 to {MOST_LINES}, one on each line")));
    }
    let notation = OpeningNotation::of(&origin.rules, lines.iter().map(|(_, line)| *line));
    let start = Game::new(origin.clone())?;
    let read = |&(number, line): &(usize, &str)| {
        let typed =
            notation.translate(line).ok_or_else(|| Error::input("the line is not a list of moves"));
        let game = typed.and_then(|typed| play_typed(start.clone(), &typed, "the opening"));
        game.map(|game| game.listed(game.moves())).map_err(|error| {
            let error = match notation.name() {
                Some(name) => Error::input(error.cause)
                    .remedy(format!("the file was read as {name}; check that it is for {origin}")),
                None => error,
            };
            error.at(format!("{}:{number}", path.display()))
        })
    };
    let openings = lines.iter().map(read).collect::<Result<_>>()?;
    if let Some(name) = notation.name() {
        reporter.note(&format!("{} is read as {name}.", path.display()));
    }
    Ok(openings)
}
