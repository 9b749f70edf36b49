//! A board that keeps, for every empty cell, what a stone of either side would make there.

use rules::connect::Board;

use super::patterns::{Patterns, Prospect, THREATS, Threat};
use crate::tracker::scatter;

/// How far from every stone a move is still worth a look.
const NEAR: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub(super) is_empty: bool,
    /// Its neighbourhood in each direction.
    near: [u32; 4],
    shapes: [u16; 2],
    /// Kept up only while it is empty.
    pub(super) prospects: [Prospect; 2],
}

/// The rows and columns that hold every cell worth a look, the ends included.
#[derive(Clone, Copy)]
pub(super) struct Area([usize; 4]);

/// Cells are indices into a board with a border, so that no step needs a check.
pub(super) struct Stones<'a> {
    patterns: &'a mut Patterns,
    rows: usize,
    cols: usize,
    stride: usize,
    area: Area,
    pub(super) spots: Vec<Spot>,
    pub(super) mover: usize,
    pub(super) key: u64,
    /// For each side, how many empty cells have each threat, and their worth.
    threats: [[i32; THREATS]; 2],
    pub(super) worth: [i32; 2],
}

impl<'a> Stones<'a> {
    pub(super) fn new(board: &Board, patterns: &'a mut Patterns) -> Stones<'a> {
        let (rules, reach) = (board.rules(), patterns.reach);
        let (rows, cols) = (usize::from(rules.rows()), usize::from(rules.cols()));
        let stride = cols + 2 * reach;
        let spots = vec![Spot::default(); stride * (rows + 2 * reach)];
        let area = Area([rows / 2, rows / 2, cols / 2, cols / 2]);
        let mover = board.mover() as usize;
        let mut stones = Stones {
            patterns,
            rows,
            cols,
            stride,
            area,
            spots,
            mover,
            key: 0,
            threats: [[0; THREATS]; 2],
            worth: [0; 2],
        };

        let (first, second) = (1, 1 << (2 * reach));
        let mut marks = vec![first | second; stones.spots.len()];
        let cells: Vec<_> = rules
            .all_cells()
            .map(|c| (stones.at(c.row.into(), c.col.into()), board.at(c)))
            .collect();
        for &(cell, owner) in &cells {
            marks[cell] = owner.map_or(0, |seat| [first, second][seat as usize]);
        }
        for (cell, owner) in cells {
            for (direction, step) in stones.steps().into_iter().enumerate() {
                let both = |n: usize| {
                    marks[cell - n * step] << (reach - n)
                        | marks[cell + n * step] << (reach + n - 1)
                };
                stones.spots[cell].near[direction] = (1..=reach).map(both).sum();
            }
            match owner {
                Some(seat) => {
                    stones.key ^= scatter((2 * cell + seat as usize) as u64) as u64;
                    stones.widen(cell);
                }
                None => stones.vacate(cell),
            }
        }
        stones
    }

    fn steps(&self) -> [usize; 4] {
        [1, self.stride, self.stride + 1, self.stride - 1]
    }

    fn at(&self, row: usize, col: usize) -> usize {
        (row + self.patterns.reach) * self.stride + col + self.patterns.reach
    }

    fn place_of(&self, cell: usize) -> (usize, usize) {
        (cell / self.stride - self.patterns.reach, cell % self.stride - self.patterns.reach)
    }

    /// A cell's place in reading order.
    pub(super) fn index(&self, cell: usize) -> usize {
        let (row, col) = self.place_of(cell);
        row * self.cols + col
    }

    fn widen(&mut self, cell: usize) {
        let (row, col) = self.place_of(cell);
        let Area([top, bottom, left, right]) = self.area;
        let (low, high) = (
            |at: usize| at.saturating_sub(NEAR),
            |at: usize, size: usize| (at + NEAR).min(size - 1),
        );
        self.area = Area([
            top.min(low(row)),
            bottom.max(high(row, self.rows)),
            left.min(low(col)),
            right.max(high(col, self.cols)),
        ]);
    }

    /// Calls `visit` for each empty cell near the stones.
    #[inline]
    pub(super) fn each_empty(&self, mut visit: impl FnMut(usize, &Spot)) {
        let Area([top, bottom, left, right]) = self.area;
        for row in top..=bottom {
            let start = self.at(row, left);
            for (cell, spot) in (start..).zip(&self.spots[start..=start + right - left]) {
                if spot.is_empty {
                    visit(cell, spot);
                }
            }
        }
    }

    /// The cells within a line's reach of `cell`.
    pub(super) fn around(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let reach = self.patterns.reach;
        self.steps()
            .into_iter()
            .flat_map(move |step| (1..=reach).flat_map(move |n| [cell - n * step, cell + n * step]))
    }

    #[inline]
    pub(super) fn threat(&self, cell: usize, side: usize) -> Threat {
        if self.spots[cell].is_empty {
            self.spots[cell].prospects[side].threat
        } else {
            Threat::None
        }
    }

    #[inline]
    pub(super) fn count(&self, side: usize, threat: Threat) -> i32 {
        self.threats[side][threat as usize]
    }

    /// Places the mover's stone, and returns what [`Stones::undo`] needs.
    pub(super) fn play(&mut self, cell: usize) -> Area {
        let area = self.area;
        self.spots[cell].is_empty = false;
        for side in 0..2 {
            self.tally(side, self.spots[cell].prospects[side], -1);
        }
        self.toggle(cell);
        self.widen(cell);
        self.mover ^= 1;
        area
    }

    pub(super) fn undo(&mut self, cell: usize, area: Area) {
        self.mover ^= 1;
        self.toggle(cell);
        self.vacate(cell);
        self.area = area;
    }

    fn vacate(&mut self, cell: usize) {
        let shapes = self.spots[cell].near.map(|near| self.patterns.shapes(near));
        for side in 0..2 {
            let packed = shapes.iter().rev().fold(0, |packed, both| packed << 4 | both[side]);
            let prospect = self.patterns.prospect(packed);
            (self.spots[cell].shapes[side], self.spots[cell].prospects[side]) = (packed, prospect);
            self.tally(side, prospect, 1);
        }
        self.spots[cell].is_empty = true;
    }

    #[inline]
    fn tally(&mut self, side: usize, prospect: Prospect, sign: i32) {
        self.threats[side][prospect.threat as usize] += sign;
        self.worth[side] += sign * i32::from(prospect.worth);
    }

    /// Adds the mover's stone on `cell` to its neighbours' neighbourhoods, or takes it out.
    fn toggle(&mut self, cell: usize) {
        let reach = self.patterns.reach;
        let mark = 1 << (2 * reach * self.mover);
        self.key ^= scatter((2 * cell + self.mover) as u64) as u64;
        for (direction, step) in self.steps().into_iter().enumerate() {
            for n in 1..=reach {
                self.tell(cell + n * step, direction, mark << (reach - n));
                self.tell(cell - n * step, direction, mark << (reach + n - 1));
            }
        }
    }

    #[inline]
    fn tell(&mut self, cell: usize, direction: usize, bit: u32) {
        let spot = &mut self.spots[cell];
        spot.near[direction] ^= bit;
        if !spot.is_empty {
            return;
        }
        let shapes = self.patterns.shapes(spot.near[direction]);
        for (side, shape) in shapes.into_iter().enumerate() {
            let packed = spot.shapes[side] & !(15 << (4 * direction)) | shape << (4 * direction);
            let (was, is) = (spot.prospects[side], self.patterns.prospect(packed));
            (spot.shapes[side], spot.prospects[side]) = (packed, is);
            self.threats[side][was.threat as usize] -= 1;
            self.threats[side][is.threat as usize] += 1;
            self.worth[side] += i32::from(is.worth - was.worth);
        }
    }
}
