//! The notations of a file of openings: the referee's own, and the two of c-gomoku-cli.

use super::Rules;

/// How the lines of a file name their moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningNotation {
    /// As a person types them.
    Own,
    /// `8,-3, 6,-4`: the column and then the row, each counted from the centre of the board.
    Offsets { centre_row: i64, centre_col: i64 },
    /// `b7d6`: the column as a letter, and the row counted from 1 at the top.
    Letters,
}

impl OpeningNotation {
    /// The notation of a whole file. One move such as `1,2` could be in two notations, so a single
    /// line that can only be offsets decides for all the lines.
    pub fn of<'a>(rules: &Rules, lines: impl Iterator<Item = &'a str> + Clone) -> OpeningNotation {
        let board = rules.connect().filter(|board| !board.gravity());
        let Some(board) = board else { return OpeningNotation::Own };
        let is_offsets = |line: &str| {
            let numbers: Result<Vec<i64>, _> =
                line.split(',').map(|word| word.trim().parse()).collect();
            numbers
                .is_ok_and(|numbers| numbers.len() >= 4 || numbers.iter().any(|&number| number < 0))
        };
        if lines.clone().any(is_offsets) {
            let [centre_row, centre_col] =
                [board.rows(), board.cols()].map(|side| (side / 2).into());
            OpeningNotation::Offsets { centre_row, centre_col }
        } else if lines.clone().all(|line| line.starts_with(|c: char| c.is_ascii_alphabetic())) {
            OpeningNotation::Letters
        } else {
            OpeningNotation::Own
        }
    }

    /// What to call it in a message, unless it is the referee's own.
    pub fn name(self) -> Option<&'static str> {
        match self {
            OpeningNotation::Own => None,
            OpeningNotation::Offsets { .. } => {
                Some("c-gomoku-cli's offsets from the centre, as in `1,-2, 0,3`")
            }
            OpeningNotation::Letters => Some("c-gomoku-cli's columns and rows, as in `h8i7`"),
        }
    }

    /// A line as a person would type it; `None` if it is not in this notation.
    pub fn translate(self, line: &str) -> Option<String> {
        let cells: Option<Vec<_>> = match self {
            OpeningNotation::Own => return Some(line.into()),
            OpeningNotation::Offsets { centre_row, centre_col } => {
                let numbers: Vec<i32> =
                    line.split(',').map(|word| word.trim().parse().ok()).collect::<Option<_>>()?;
                let cell = |pair: &[i32]| {
                    Some((centre_row + i64::from(*pair.get(1)?), centre_col + i64::from(pair[0])))
                };
                numbers.chunks(2).map(cell).collect()
            }
            OpeningNotation::Letters => {
                let text = line.replace([',', ' ', '\t'], "").to_ascii_lowercase();
                let cols = text.bytes().filter(u8::is_ascii_lowercase);
                let rows = text.split(|c: char| c.is_ascii_lowercase()).skip(1);
                let cell = |(row, col): (&str, u8)| {
                    Some((i64::from(row.parse::<u32>().ok()?) - 1, (col - b'a').into()))
                };
                rows.zip(cols).map(cell).collect()
            }
        };
        Some(cells?.iter().map(|(row, col)| format!("{row},{col}")).collect::<Vec<_>>().join(" "))
    }
}
