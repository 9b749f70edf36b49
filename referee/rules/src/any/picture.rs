//! What a rules program draws, and how a record keeps it.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use crate::Seat;

const MOST_SIDE: usize = 64;
const MOST_SQUARE_CHARS: usize = 32;
const MOST_TEXT_BYTES: usize = 8 << 10;
/// Past this, a game's further pictures are left out, so that its record can still be read.
const MOST_STORED_BYTES: usize = 8 << 20;

/// One cell of a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Square {
    /// Written as 0.
    Empty,
    /// Written as 1 or 2.
    Stone(Seat),
    /// Any other value.
    Text(Box<str>),
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Square::Empty => serializer.serialize_u8(0),
            Square::Stone(seat) => seat.serialize(serializer),
            Square::Text(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Square, D::Error> {
        let text: Box<str> = match <&RawValue>::deserialize(deserializer)?.get() {
            "0" | "0.0" => return Ok(Square::Empty),
            "1" | "1.0" => return Ok(Square::Stone(Seat::First)),
            "2" | "2.0" => return Ok(Square::Stone(Seat::Second)),
            "null" => "".into(),
            other => serde_json::from_str(other).unwrap_or_else(|_| other.into()),
        };
        if text.chars().count() > MOST_SQUARE_CHARS {
            return Err(de::Error::custom(format!(
                "a cell has over {MOST_SQUARE_CHARS} characters"
            )));
        }
        Ok(Square::Text(text))
    }
}

/// A position as a rules program draws it. With both parts, the text stands under the grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with `grid` or `text`")]
pub struct Picture {
    /// Rows from the top. They may differ in length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grid: Vec<Vec<Square>>,
    /// Lines to show as they are.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
}

impl Picture {
    pub(super) fn parse(text: &str) -> Result<Picture, String> {
        serde_json::from_str::<Picture>(text).map_err(|error| error.to_string())?.within_limits()
    }

    fn within_limits(self) -> Result<Picture, String> {
        if self.grid.len() > MOST_SIDE || self.grid.iter().any(|row| row.len() > MOST_SIDE) {
            return Err(format!("the grid has over {MOST_SIDE} rows or columns"));
        } else if self.text.len() > MOST_TEXT_BYTES {
            return Err(format!("the text is over {} KiB", MOST_TEXT_BYTES >> 10));
        }
        Ok(self)
    }

    fn squares(&self) -> impl Iterator<Item = (usize, usize, &Square)> {
        let rows = self.grid.iter().enumerate();
        rows.flat_map(|(row, squares)| {
            squares.iter().enumerate().map(move |(col, s)| (row, col, s))
        })
    }
}

/// A picture as it is stored.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Picture")]
struct Stored {
    /// Rows from the top, in which 0 is empty, 1 and 2 are stones, and a string is shown as text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Vec<serde_json::Value>>")]
    grid: Vec<Vec<Square>>,
    /// In place of `grid`: the row, column and value of each cell that differs from the last grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<(u8, u8, serde_json::Value)>>")]
    changed: Option<Vec<(usize, usize, Square)>>,
    /// Lines to show as they are.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

/// The pictures of a game: one before its first move, and one after each move.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Pictures {
    /// The list ends at the last picture that shows anything.
    #[schemars(with = "Vec<Stored>")]
    stored: Vec<Box<RawValue>>,
    #[serde(skip)]
    count: usize,
    #[serde(skip)]
    bytes: usize,
    #[serde(skip)]
    last: Picture,
}

impl Pictures {
    /// Whether nothing was drawn.
    pub fn is_empty(&self) -> bool {
        self.stored.is_empty()
    }

    pub(super) fn push(&mut self, picture: &Picture) {
        let before = std::mem::replace(&mut self.last, picture.clone());
        self.count += 1;
        if *picture == Picture::default() || self.bytes > MOST_STORED_BYTES {
            return;
        }
        let widths = |picture: &Picture| picture.grid.iter().map(Vec::len).collect::<Vec<_>>();
        let pairs = picture.squares().zip(before.squares()).filter(|(new, old)| new != old);
        let changed: Vec<_> = pairs.map(|((row, col, new), _)| (row, col, new.clone())).collect();
        // A changed cell takes about four times the room of a cell in a grid.
        let is_brief =
            widths(picture) == widths(&before) && 4 * changed.len() < picture.squares().count();
        let (grid, changed) =
            if is_brief { (Vec::new(), Some(changed)) } else { (picture.grid.clone(), None) };
        let text = |stored| serde_json::value::to_raw_value(&stored).expect("it is plain data");
        let stored = text(Stored { grid, changed, text: picture.text.clone() });
        self.bytes += stored.get().len();
        self.stored.resize_with(self.count - 1, || text(Stored::default()));
        self.stored.push(stored);
    }

    /// The picture after `plies` moves, given the one `before` it.
    pub(super) fn after(&self, plies: usize, before: &Picture) -> Result<Picture, String> {
        let Some(stored) = self.stored.get(plies) else { return Ok(Picture::default()) };
        let Stored { mut grid, changed, text } =
            serde_json::from_str(stored.get()).map_err(|error| error.to_string())?;
        if let Some(changed) = changed {
            grid = before.grid.clone();
            for (row, col, square) in changed {
                let place = grid.get_mut(row).and_then(|squares| squares.get_mut(col));
                *place.ok_or("a changed cell is outside the grid")? = square;
            }
        }
        Picture { grid, text }.within_limits()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pictures() -> impl Strategy<Value = Picture> {
        let square = prop_oneof![
            30 => Just(Square::Empty),
            1 => Just(Square::Stone(Seat::Second)),
            1 => "[12é]?".prop_map(|text| Square::Text(text.into())),
        ];
        let grid = prop_oneof![
            prop::collection::vec(prop::collection::vec(square.clone(), 4), 4),
            prop::collection::vec(prop::collection::vec(square, 0..3), 0..3),
        ];
        (grid, "a?").prop_map(|(grid, text)| Picture { grid, text })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn stored_pictures_come_back_as_they_were(drawn in prop::collection::vec(pictures(), 0..9)) {
            let mut stored = Pictures::default();
            drawn.iter().for_each(|picture| stored.push(picture));
            let read: Pictures = serde_json::from_str(&serde_json::to_string(&stored)?)?;
            let mut shown = Picture::default();
            for (plies, picture) in drawn.iter().enumerate() {
                shown = read.after(plies, &shown).unwrap();
                prop_assert_eq!(&shown, picture);
            }
        }
    }

    #[test]
    fn a_long_game_of_large_pictures_stays_within_the_limit() {
        let mut stored = Pictures::default();
        let picture = Picture { grid: Vec::new(), text: "x".repeat(MOST_TEXT_BYTES) };
        (0..2000).for_each(|_| stored.push(&picture));
        assert!(serde_json::to_string(&stored).unwrap().len() < MOST_STORED_BYTES + (16 << 10));
        assert_eq!(stored.after(1000, &picture), Ok(picture.clone()));
        assert_eq!(stored.after(1999, &picture), Ok(Picture::default()));
    }
}
