//! The stones that a position must have, and the cells that it must leave empty.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rules::connect::Rules;

use crate::tracker::{DIRECTIONS, step};

/// Where on the board a line lies.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// As far as it can go toward the bottom or else the top, and the right or else the left.
    Corner(bool, bool),
    Anywhere,
}

impl Place {
    pub(super) const CORNERS: [Place; 4] = [
        Place::Corner(false, false),
        Place::Corner(true, true),
        Place::Corner(false, true),
        Place::Corner(true, false),
    ];
}

/// Which cell of a line is empty.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    First,
    Inside,
    Last,
    /// One inside a line that is a cell longer than it need be.
    Joint,
    /// Both ends of such a line.
    BothEnds,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) direction: (isize, isize),
    pub(super) place: Place,
    pub(super) gap: Gap,
}

impl Shape {
    pub(super) fn any(rng: &mut impl Rng) -> Shape {
        let gap = [Gap::First, Gap::Inside, Gap::Last][rng.random_range(0..3)];
        Shape { direction: DIRECTIONS[rng.random_range(0..4)], place: Place::Anywhere, gap }
    }
}

/// Stones that a careless bot takes for a line.
#[derive(Clone, Copy)]
pub(super) enum Decoy {
    /// Both ends of one row, as negative indices join them.
    SameRow,
    /// The end of a row and the start of the next, as a flat list joins them.
    NextRow,
    /// A line whose gap has no stone beneath it.
    InTheAir,
}

/// What a plan says of one cell. Sides are 0 and 1.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Free,
    Stone(usize),
    Empty,
}

pub(super) struct Plan {
    rules: Rules,
    pub(super) uses: Vec<Use>,
    /// The stones that are played last, with their sides, so that no threat has long been ignored.
    pub(super) keys: Vec<(usize, usize)>,
    /// The playable cells that must win, with their sides. No others may.
    pub(super) gaps: Vec<(usize, usize)>,
    /// The playable cells that would make a line too long.
    pub(super) lures: Vec<usize>,
}

impl Plan {
    pub(super) fn new(rules: Rules) -> Plan {
        let uses = vec![Use::Free; rules.cells()];
        Plan { rules, uses, keys: Vec::new(), gaps: Vec::new(), lures: Vec::new() }
    }

    /// The plan with a line that `side` is about to complete; `None` if it does not fit.
    pub(super) fn line(mut self, side: usize, shape: Shape, rng: &mut impl Rng) -> Option<Plan> {
        let Shape { direction, place, mut gap } = shape;
        let connect = isize::from(self.rules.connect());
        let length = connect + isize::from(matches!(gap, Gap::Joint | Gap::BothEnds));
        let is_stack = self.rules.gravity() && direction == (1, 0);
        if is_stack && length == connect {
            gap = Gap::First;
        }
        let gaps = match gap {
            Gap::First => vec![0],
            Gap::Last => vec![length - 1],
            Gap::BothEnds => vec![0, length - 1],
            Gap::Inside => vec![between(1, length - 2, rng)?],
            Gap::Joint => vec![between(2, length - 3, rng)?],
        };
        let start = self.start(direction, length, place, rng)?;
        let rules = self.rules;
        let cell = |along| step(rules, start, direction, along);
        let stones: Vec<_> = (0..length).filter(|along| !gaps.contains(along)).collect();
        for &along in &stones {
            self.set(cell(along)?, Use::Stone(side))?;
        }
        for &along in &gaps {
            self.set(cell(along)?, Use::Empty)?;
            self.gaps.push((cell(along)?, side));
        }
        // With a gap at one end, the cell past the other end would win too.
        let beyond = match gap {
            Gap::First => cell(length),
            Gap::Last => cell(-1),
            _ => None,
        };
        beyond.map_or(Some(()), |beyond| self.set(beyond, Use::Stone(side ^ 1)))?;
        let key = if is_stack || gap == Gap::Joint { gaps[0] + 1 } else { *stones.choose(rng)? };
        let key = (cell(key)?, side);
        self.keys.extend((!self.keys.contains(&key)).then_some(key));
        Some(self)
    }

    /// The plan with a line that `side` could make a stone too long. If it `crosses`, that stone
    /// is also the one that completes the plan's first line.
    pub(super) fn overline(
        mut self,
        side: usize,
        crosses: bool,
        rng: &mut impl Rng,
    ) -> Option<Plan> {
        let (rules, length) = (self.rules, isize::from(self.rules.connect()) + 1);
        let (direction, gap) = (*DIRECTIONS.choose(rng)?, between(1, length - 2, rng)?);
        let lure = if crosses {
            self.gaps.first()?.0
        } else {
            let start = self.start(direction, length, Place::Anywhere, rng)?;
            let lure = step(rules, start, direction, gap)?;
            self.set(lure, Use::Empty)?;
            lure
        };
        for along in (0..length).filter(|&along| along != gap) {
            self.set(step(rules, lure, direction, along - gap)?, Use::Stone(side))?;
        }
        self.lures.push(lure);
        Some(self)
    }

    pub(super) fn decoy(mut self, side: usize, decoy: Decoy, rng: &mut impl Rng) -> Option<Plan> {
        let [rows, cols, connect] =
            [self.rules.rows(), self.rules.cols(), self.rules.connect()].map(usize::from);
        let is_in_the_air = matches!(decoy, Decoy::InTheAir);
        if rows < 2 || connect < 3 || cols <= connect || (is_in_the_air && !self.rules.gravity()) {
            return None;
        }
        let row = if self.rules.gravity() { rows - 1 } else { rng.random_range(1..rows) };
        let first = row * cols;
        let (near, far) = (1..connect - connect / 2, cols - connect / 2..cols);
        let stones: Vec<_> = match decoy {
            Decoy::SameRow => near.chain(far).map(|col| first + col).collect(),
            Decoy::NextRow => near
                .chain(far.map(|col| col.wrapping_sub(cols)))
                .map(|col| first.wrapping_add(col))
                .collect(),
            Decoy::InTheAir => (1..connect).map(|col| first - cols + col).collect(),
        };
        stones.into_iter().try_for_each(|cell| self.set(cell, Use::Stone(side)))?;
        if is_in_the_air {
            self.set(first - cols + connect, Use::Stone(side ^ 1))?;
        }
        self.set(first, Use::Empty)?;
        Some(self)
    }

    fn set(&mut self, cell: usize, wanted: Use) -> Option<()> {
        let before = std::mem::replace(&mut self.uses[cell], wanted);
        (before == Use::Free || (before == wanted && wanted != Use::Empty)).then_some(())
    }

    /// The first cell of a line.
    fn start(
        &self,
        (down, right): (isize, isize),
        length: isize,
        place: Place,
        rng: &mut impl Rng,
    ) -> Option<usize> {
        let (rows, cols) = (isize::from(self.rules.rows()), isize::from(self.rules.cols()));
        let (reach, last_row) = (right * (length - 1), rows - 1 - down * (length - 1));
        let (first_col, last_col) = ((-reach).max(0), cols - 1 - reach.max(0));
        let anywhere = (between(0, last_row, rng)?, between(first_col, last_col, rng)?);
        let (row, col) = match place {
            Place::Anywhere => anywhere,
            Place::Corner(is_low, is_right) => {
                (if is_low { last_row } else { 0 }, if is_right { last_col } else { first_col })
            }
        };
        Some((row * cols + col) as usize)
    }
}

fn between(least: isize, most: isize, rng: &mut impl Rng) -> Option<isize> {
    (least <= most).then(|| rng.random_range(least as i64..=most as i64) as isize)
}
