//! A file of the user's own positions, drawn as text.

use std::path::Path;

use bots::any::check::{self, Question};
use common::{Error, Result, did_you_mean, input};
use rules::any::{Game, Origin};
use rules::text::{excerpt, printable};
use rules::{Seat, Start};
use settings::{GameOptions, read_moves, split_moves};
use unicode_normalization::UnicodeNormalization;

const LIMIT_MIB: u64 = 4;
const MOST_POSITIONS: usize = 2000;
const KEYS: [&str; 6] = ["name", "connect", "gravity", "fen", "moves", "accept"];
const LAYOUT: &str = "draw a row to a line with X, O and . for an empty cell, or give a `moves:` \
                      line, or for chess a `fen:` line; then add a line such as `accept: 4,5`";

/// A position as far as it has been read.
#[derive(Default)]
struct Draft {
    name: Option<String>,
    connect: Option<u64>,
    gravity: Option<bool>,
    fen: Option<Start>,
    moves: Option<String>,
    rows: Vec<Vec<Option<Seat>>>,
    /// The file and line where the position starts.
    place: Option<String>,
}

/// The name, question and place of each position. `game` has the rules that a position leaves out.
pub(super) fn read(path: &Path, game: &GameOptions) -> Result<Vec<(String, Question, String)>> {
    let text = input::read_text(path, LIMIT_MIB)?.replace("\r\n", "\n");
    let (mut draft, mut positions) = (Draft::default(), Vec::new());
    for (number, whole) in (1..).zip(text.split(['\n', '\r'])) {
        let line = whole.trim();
        let place = format!("{}:{number}\n{}", path.display(), excerpt(line));
        if line.starts_with('#') || line.chars().all(is_spacing) {
            continue;
        }
        let start = draft.place.get_or_insert_with(|| place.clone()).clone();
        let Some(accepted) = draft.take_in(line).map_err(|error| error.at(&place))? else {
            continue;
        };
        let name = draft.name.take().unwrap_or(format!("position-{}", positions.len() + 1));
        let game = std::mem::take(&mut draft).game(game).map_err(|error| error.at(&start))?;
        positions.push((name, question(&game, accepted).map_err(|error| error.at(&place))?, start));
        if positions.len() > MOST_POSITIONS {
            return Err(Error::input(format!("there are more than {MOST_POSITIONS} positions"))
                .at(place)
                .remedy("split the file"));
        }
    }
    if let Some(place) = draft.place {
        return Err(Error::input("this position has no `accept:` line").at(place).remedy(LAYOUT));
    }
    if positions.is_empty() {
        return Err(Error::input("the file has no position").at(path.display()).remedy(LAYOUT));
    }
    Ok(positions)
}

/// What may stand between the cells of a row, as in the boards that the referee prints.
fn is_spacing(c: char) -> bool {
    c.is_whitespace() || "()[]|,;".contains(c)
}

impl Draft {
    /// Reads a line, and returns its moves if it is the one that ends the position.
    fn take_in<'a>(&mut self, line: &'a str) -> Result<Option<&'a str>> {
        let Some((key, value)) = line.split_once([':', '=']) else {
            return self.add_row(line).map(|()| None);
        };
        let (key, value) = (input::folded(key), value.trim());
        let wrong =
            |expected| Error::input(format!("`{key}` is `{}`", excerpt(value))).remedy(expected);
        let is_repeated = match key.as_str() {
            "accept" => return Ok(Some(value)),
            "name" if value.is_empty() => return Err(wrong("give a name, or leave the line out")),
            "name" => self.name.replace(printable(&value.nfc().collect::<String>())).is_some(),
            "connect" => {
                let length = value.parse().map_err(|_| wrong("give a whole number"))?;
                self.connect.replace(length).is_some()
            }
            "fen" => {
                let start = value.trim_matches('"').parse();
                let start = start.map_err(|why| Error::input(why).remedy("correct the FEN"))?;
                self.fen.replace(start).is_some()
            }
            "moves" => self.moves.replace(value.into()).is_some(),
            "gravity" => {
                let is_on = match value.to_lowercase().as_str() {
                    "true" | "yes" | "on" => true,
                    "false" | "no" | "off" => false,
                    _ => return Err(wrong("give true or false")),
                };
                self.gravity.replace(is_on).is_some()
            }
            _ => {
                let all = format!("the keys are {}", KEYS.join(", "));
                return Err(Error::input(format!("there is no key `{}`", excerpt(&key)))
                    .remedy(did_you_mean(&key, KEYS).unwrap_or(all)));
            }
        };
        if is_repeated {
            return Err(Error::input(format!("`{key}` is given twice"))
                .remedy("end each position with an `accept:` line"));
        }
        Ok(None)
    }

    fn add_row(&mut self, line: &str) -> Result<()> {
        let words = line.split(is_spacing).filter(|word| !word.is_empty());
        let is_column_numbers = words.zip(0..=u8::MAX).all(|(word, col)| word.parse() == Ok(col));
        if self.rows.is_empty() && is_column_numbers {
            return Ok(());
        }
        let label = self.rows.len().to_string();
        let is_label = |rest: &&str| rest.starts_with(is_spacing);
        let marks = line.strip_prefix(&label).filter(is_label).unwrap_or(line).replace('…', "...");
        let stone = |mark| match mark {
            'X' | 'x' => Ok(Some(Seat::First)),
            'O' | 'o' => Ok(Some(Seat::Second)),
            '.' | '-' | '_' | '·' => Ok(None),
            _ => Err(Error::input(format!("`{mark}` is not a cell")).remedy(LAYOUT)),
        };
        let row: Vec<_> =
            marks.chars().filter(|&c| !is_spacing(c)).map(stone).collect::<Result<_>>()?;
        if let Some(first) = self.rows.first().filter(|first| first.len() != row.len()) {
            let cause =
                format!("this row has {} cells, and the first has {}", row.len(), first.len());
            return Err(Error::input(cause)
                .remedy("draw every cell, and end each position with an `accept:` line"));
        }
        self.rows.push(row);
        Ok(())
    }

    fn game(self, options: &GameOptions) -> Result<Game> {
        let rules = options.games_to_check()?.swap_remove(0);
        let is_drawn = !self.rows.is_empty() || self.connect.is_some() || self.gravity.is_some();
        if self.fen.is_some() && !rules.can_be_set_up() {
            return Err(
                Error::input(format!("`fen` has no meaning in {rules}")).remedy("add --game chess")
            );
        } else if !is_drawn && (self.fen.is_some() || self.moves.is_some()) {
            let origin = Origin { start: self.fen, ..rules.into() };
            return read_moves(origin, &self.moves.unwrap_or_default());
        } else if !rules.can_be_drawn() {
            let key = if rules.can_be_set_up() { "fen" } else { "moves" };
            let cause = format!("a position of {rules} is a `{key}:` line, with no drawing");
            return Err(Error::input(cause).remedy(LAYOUT));
        } else if self.moves.is_some() {
            return Err(
                Error::input("this position has both a drawing and `moves`").remedy("keep one")
            );
        }
        let Some(first) = self.rows.first() else {
            return Err(Error::input("this position has no board").remedy(LAYOUT));
        };
        let options =
            options.clone().drawn((self.rows.len(), first.len()), self.connect, self.gravity);
        let rules = options.rules()?;
        check::drawn(&rules, &self.rows.concat()).map_err(|why| {
            Error::input(format!("this board cannot be played from, as {rules}: {why}"))
                .remedy("correct the board, or set `connect:` and `gravity:` above it")
        })
    }
}

fn question(game: &Game, accepted: &str) -> Result<Question> {
    let remedy =
        format!("list the right moves with spaces between them, each {}", game.typing_hint());
    let read = |word: &String| {
        game.read_typed(word).map_err(|why| {
            Error::input(format!("`{}` cannot be played: {why}", excerpt(word))).remedy(&remedy)
        })
    };
    let accepted: Vec<_> = split_moves(game, accepted).iter().map(read).collect::<Result<_>>()?;
    if accepted.is_empty() {
        return Err(Error::input("no move is accepted").remedy(remedy));
    }
    Ok(Question { accepted, ..Question::any_move(game) })
}
