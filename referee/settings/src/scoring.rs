//! `--scoring`, as a flag, a key and a stored setting.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tournaments::Points;

/// The points for a win, a draw and a loss: [3, 1, 0], or "3,1,0".
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a scoring, expected [3, 1, 0] or \"3,1,0\"")]
#[schemars(rename = "Scoring")]
enum Written {
    Numbers(Vec<f64>),
    Text(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Written", into = "[f64; 3]")]
#[schemars(inline)]
pub struct Scoring(pub Points);

impl Scoring {
    pub fn is_usual(&self) -> bool {
        *self == Scoring::default()
    }
}

impl FromStr for Scoring {
    type Err = String;

    fn from_str(text: &str) -> Result<Scoring, String> {
        text.parse().map(Scoring)
    }
}

impl TryFrom<Written> for Scoring {
    type Error = String;

    fn try_from(written: Written) -> Result<Scoring, String> {
        match written {
            Written::Numbers(numbers) => numbers[..].try_into().map(Scoring),
            Written::Text(text) => text.parse(),
        }
    }
}

impl From<Scoring> for [f64; 3] {
    fn from(Scoring(points): Scoring) -> [f64; 3] {
        points.into()
    }
}
