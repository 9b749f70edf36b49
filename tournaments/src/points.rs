//! What a win, a draw and a loss are worth in the qualifier.

use std::fmt;
use std::str::FromStr;

use rules::{Ending, Seat};

const MOST: f64 = 1000.0;

/// The points for each result. They are whole or halves, so that sums are exact and ties are real.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points {
    win: f64,
    draw: f64,
    loss: f64,
}

impl Default for Points {
    fn default() -> Points {
        Points { win: 1.0, draw: 0.5, loss: 0.0 }
    }
}

impl Points {
    /// What a win is worth.
    pub fn win(self) -> f64 {
        self.win
    }

    /// What `seat` scores in a game. A forfeit is a loss.
    pub fn of(self, ending: Ending, seat: Seat) -> f64 {
        [self.loss, self.draw, self.win][ending.half_points(seat) as usize]
    }
}

impl From<Points> for [f64; 3] {
    fn from(Points { win, draw, loss }: Points) -> [f64; 3] {
        [win, draw, loss]
    }
}

impl TryFrom<&[f64]> for Points {
    type Error = String;

    fn try_from(numbers: &[f64]) -> Result<Points, String> {
        let &[win, draw, loss] = numbers else {
            return Err("expected the points for a win, a draw and a loss, as in 3,1,0".into());
        };
        let is_allowed =
            |points: &f64| (0.0..=MOST).contains(points) && (2.0 * points).fract() == 0.0;
        if let Some(wrong) = numbers.iter().find(|points| !is_allowed(points)) {
            Err(format!(
                "a result cannot be worth {wrong}, expected whole or half points from 0 to {MOST}"
            ))
        } else if win < draw || draw < loss || win == loss {
            Err("expected the win first and the loss last, and a win to be worth more, as in 3,1,0"
                .into())
        } else {
            Ok(Points { win, draw: draw.abs(), loss: loss.abs() })
        }
    }
}

impl FromStr for Points {
    type Err = String;

    /// Reads `3,1,0`. Spaces, semicolons, slashes or dashes may stand between the numbers.
    fn from_str(text: &str) -> Result<Points, String> {
        let separators: &[char] =
            if text.contains([',', ';', '/', ' ']) { &[',', ';', '/', ' '] } else { &['-'] };
        let words = text.split(separators).filter(|word| !word.is_empty());
        let numbers: Result<Vec<f64>, _> = words.map(str::parse).collect();
        numbers.unwrap_or_default()[..].try_into()
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Points { win, draw, loss } = self;
        write!(f, "{win} for a win, {draw} for a draw and {loss} for a loss")
    }
}
