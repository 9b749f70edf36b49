//! A board that keeps, for every empty cell, what a stone of either side would make there.

use std::hint::select_unpredictable;

use rules::connect::{Board, Cell};

use super::shapes::{Pair, Shapes, Threat};
use crate::tracker::scatter;

const EMPTY: u8 = 0;
const WALL: u8 = 3;
const THREATS: usize = Threat::Five as usize + 1;
/// What tells a position from the same stones with the other side to move.
const TURN_KEY: u64 = 0x9e37_79b9_7f4a_7c15;

/// A cell's pair in each direction, in 16 bits each. A cell with a stone is idle in all four.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pairs(u64);

impl Pairs {
    #[inline(always)]
    pub(super) fn each(self) -> [Pair; 4] {
        std::array::from_fn(|direction| (self.0 >> (16 * direction)) as Pair)
    }

    #[inline(always)]
    fn is_active(self) -> bool {
        self.0 != 0
    }
}

/// Sets of 64 cells in a row.
#[derive(Clone, Copy, Default)]
struct Sets {
    /// The cells that are not idle in every direction.
    active: u64,
    /// For each side, the cells with each threat. The set for no threat means nothing.
    threats: [[u64; THREATS]; 2],
}

/// One of a cell's pairs has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    cell: u16,
    pub(super) was: Pair,
    pub(super) is: Pair,
    /// The cell's forces and all four of its pairs, before the change.
    forces: [u8; 2],
    pub(super) before: Pairs,
}

/// For each side, how many cells have each threat.
type Counts = [[i16; THREATS]; 2];

/// Cells are indices into a board with a wall around it, so that no step needs a check.
pub(super) struct Stones<'a> {
    pub(super) shapes: &'a mut Shapes,
    stride: usize,
    /// The index of the top left cell.
    corner: usize,
    /// For each cell, the bits that it has in a neighbourhood.
    marks: Vec<u8>,
    pairs: Vec<Pairs>,
    forces: Vec<[u8; 2]>,
    /// These begin at the corner.
    sets: Vec<Sets>,
    counts: Counts,
    /// The sets and the counts as they were before each stone that can be taken back.
    earlier_sets: Vec<Sets>,
    earlier_counts: Vec<Counts>,
    /// Every change since the empty board.
    pub(super) changes: Vec<Change>,
    pub(super) mover: usize,
    pub(super) key: u64,
}

impl<'a> Stones<'a> {
    pub(super) fn new(board: &Board, shapes: &'a mut Shapes) -> Stones<'a> {
        let rules = board.rules();
        let stride = usize::from(rules.cols()) + 1;
        let (corner, inside) =
            (2 * shapes.reach * (stride + 1), stride * usize::from(rules.rows()));
        let mut stones = Stones {
            shapes,
            stride,
            corner,
            marks: vec![WALL; inside + 2 * corner],
            pairs: vec![Pairs::default(); inside + 2 * corner],
            forces: vec![[0; 2]; inside + corner],
            sets: vec![Sets::default(); inside.div_ceil(64)],
            counts: [[0; THREATS]; 2],
            earlier_sets: Vec::new(),
            earlier_counts: Vec::new(),
            changes: Vec::new(),
            mover: 0,
            key: 0,
        };
        for cell in rules.all_cells() {
            let index = stones.index(cell);
            stones.marks[index] = EMPTY;
        }
        for (cell, seat) in rules.all_cells().filter_map(|cell| Some((cell, board.at(cell)?))) {
            stones.hand_to(seat as usize);
            stones.place(stones.index(cell));
        }
        stones.hand_to(board.mover() as usize);
        stones
    }

    pub(super) fn index(&self, Cell { row, col }: Cell) -> usize {
        self.corner + usize::from(row) * self.stride + usize::from(col)
    }

    pub(super) fn cell(&self, index: usize) -> Cell {
        let inside = index - self.corner;
        Cell { row: (inside / self.stride) as u8, col: (inside % self.stride) as u8 }
    }

    #[inline]
    pub(super) fn pairs(&self, cell: usize) -> [Pair; 4] {
        self.pairs[cell].each()
    }

    #[inline]
    pub(super) fn threat(&self, cell: usize, side: usize) -> Threat {
        Threat::of(self.forces[cell][side])
    }

    /// It is greater the more and the stronger the threats are.
    #[inline]
    pub(super) fn force(&self, cell: usize, side: usize) -> i32 {
        self.forces[cell][side].into()
    }

    /// Whether a four on `cell` also makes a three or another four, so that a four can follow it.
    #[inline]
    pub(super) fn leads_on(&self, cell: usize, side: usize) -> bool {
        let shapes = self.pairs(cell).map(|pair| self.shapes.pairs[usize::from(pair)][side]);
        shapes.into_iter().filter(|shape| shape.is_three_or_more()).count() > 1
    }

    #[inline]
    pub(super) fn is_active(&self, cell: usize) -> bool {
        self.pairs.get(cell).is_some_and(|pairs| pairs.is_active())
    }

    /// How many cells have just this threat.
    #[inline]
    pub(super) fn count(&self, side: usize, threat: Threat) -> i16 {
        self.counts[side][threat as usize]
    }

    #[inline]
    pub(super) fn has(&self, side: usize, threat: Threat) -> bool {
        self.count(side, threat) > 0
    }

    /// The cells on which either side would add to a line of its stones.
    #[inline]
    pub(super) fn active(&self) -> impl Iterator<Item = usize> {
        self.cells(|sets| sets.active)
    }

    /// The cells on which `side` has at least the threat `least`.
    #[inline]
    pub(super) fn threats(&self, side: usize, least: Threat) -> impl Iterator<Item = usize> {
        self.cells(move |sets| sets.at_least(side, least))
    }

    /// The moves that may answer an open three: the mover's fours, and the cells in its lines.
    #[inline]
    pub(super) fn defences(&self) -> impl Iterator<Item = usize> {
        let (own, other) = (self.mover, self.mover ^ 1);
        let dangers = move || self.threats(other, Threat::Unstoppable);
        self.cells(|sets| sets.at_least(0, Threat::Four) | sets.at_least(1, Threat::Four)).filter(
            move |&cell| {
                self.threat(cell, own) >= Threat::Four
                    || dangers().all(|danger| self.are_in_line(cell, danger))
            },
        )
    }

    #[inline]
    fn cells(&self, choose: impl Fn(&Sets) -> u64) -> impl Iterator<Item = usize> {
        let (mut sets, mut start, mut left) = (self.sets.iter(), self.corner.wrapping_sub(64), 0);
        std::iter::from_fn(move || {
            while left == 0 {
                (left, start) = (choose(sets.next()?), start.wrapping_add(64));
            }
            let cell = start + left.trailing_zeros() as usize;
            left &= left - 1;
            Some(cell)
        })
    }

    fn steps(&self) -> [usize; 4] {
        [1, self.stride, self.stride + 1, self.stride - 1]
    }

    /// Whether a stone on one cell could matter to the other. It may err towards yes.
    #[inline]
    pub(super) fn are_in_line(&self, a: usize, b: usize) -> bool {
        let apart = a.abs_diff(b) as u32;
        let fits = |step| apart <= step * self.shapes.reach as u32 && apart.is_multiple_of(step);
        self.steps().into_iter().any(|step| fits(step as u32))
    }

    /// Gives the move to `side`.
    #[inline]
    fn hand_to(&mut self, side: usize) {
        self.key ^= TURN_KEY * (self.mover ^ side) as u64;
        self.mover = side;
    }

    /// Places the mover's stone, and returns the number of changes before it.
    pub(super) fn play(&mut self, cell: usize) -> usize {
        self.earlier_sets.extend_from_slice(&self.sets);
        self.earlier_counts.push(self.counts);
        self.place(cell)
    }

    #[inline]
    fn place(&mut self, cell: usize) -> usize {
        let before = self.changes.len();
        self.marks[cell] = 1 + self.mover as u8;
        match self.shapes.reach {
            3 => self.tell_neighbours::<3>(cell),
            4 => self.tell_neighbours::<4>(cell),
            5 => self.tell_neighbours::<5>(cell),
            _ => self.tell_neighbours::<6>(cell),
        }
        self.recount(before);
        self.key ^= scatter((2 * cell + self.mover) as u64) as u64;
        self.hand_to(self.mover ^ 1);
        before
    }

    /// Takes back the stone for which [`Stones::play`] returned `before`.
    pub(super) fn undo(&mut self, cell: usize, before: usize) {
        self.hand_to(self.mover ^ 1);
        self.key ^= scatter((2 * cell + self.mover) as u64) as u64;
        self.marks[cell] = EMPTY;
        for change in self.changes[before..].iter().rev() {
            let cell = usize::from(change.cell);
            (self.pairs[cell], self.forces[cell]) = (change.before, change.forces);
        }
        let kept = self.earlier_sets.len() - self.sets.len();
        self.sets.copy_from_slice(&self.earlier_sets[kept..]);
        self.earlier_sets.truncate(kept);
        self.counts = self.earlier_counts.pop().expect("the stone was played");
        self.changes.truncate(before);
    }

    /// Most of a search's time goes here and in `recount`, so both avoid branches that are hard to
    /// predict: they write every candidate, and count only those that they keep.
    #[inline]
    fn tell_neighbours<const REACH: usize>(&mut self, cell: usize) {
        let half = (1 << (2 * REACH)) - 1;
        for (direction, step) in self.steps().into_iter().enumerate() {
            let start = cell - 2 * REACH * step;
            let marks = &self.marks[start..=start + 4 * REACH * step];
            let line: u64 = (0..=4 * REACH).map(|at| u64::from(marks[at * step]) << (2 * at)).sum();
            let mut count = self.changes.len();
            self.changes.resize(count + 2 * REACH + 1, Change::default());
            let changes = &mut self.changes[..];
            for at in 0..=2 * REACH {
                let (around, cell) = (line >> (2 * at), start + (REACH + at) * step);
                let near = around & half | around >> 2 & half << (2 * REACH);
                let is_empty = (around >> (2 * REACH)) as u8 & WALL == EMPTY;
                let is = self.shapes.pair(select_unpredictable(is_empty, near as usize, 0));
                let before = self.pairs[cell];
                let was = (before.0 >> (16 * direction)) as Pair;
                self.pairs[cell].0 ^= u64::from(was ^ is) << (16 * direction);
                changes[count] = Change { cell: cell as u16, was, is, forces: [0; 2], before };
                count += usize::from(was != is);
            }
            self.changes.truncate(count);
        }
    }

    /// Brings the forces and the sets up to date with the changes from `first` on.
    #[inline]
    fn recount(&mut self, first: usize) {
        let (mut forceful, mut count) = ([(0, [0; 2], [0; 2]); 64], 0);
        let (of_pairs, forces) = (&self.shapes.forces[..], &mut self.forces[..]);
        let (pairs, sets) = (&self.pairs[..], &mut self.sets[..]);
        for change in &mut self.changes[first..] {
            let (cell, place) = (usize::from(change.cell), usize::from(change.cell) - self.corner);
            let active = &mut sets[place / 64].active;
            *active =
                *active & !(1 << (place % 64)) | u64::from(pairs[cell].is_active()) << (place % 64);
            let [before, lost, gained] =
                [forces[cell], of_pairs[usize::from(change.was)], of_pairs[usize::from(change.is)]]
                    .map(u16::from_le_bytes);
            (change.forces, forces[cell]) = (forces[cell], (before - lost + gained).to_le_bytes());
            forceful[count % 64] = (place as u16, change.forces, forces[cell]);
            count += usize::from(lost != gained);
        }
        for &(place, before, after) in &forceful[..count] {
            for side in 0..2 {
                let [before, after] =
                    [before[side], after[side]].map(|force| Threat::of(force) as usize);
                let threats = &mut sets[usize::from(place / 64)].threats[side];
                threats[before] ^= 1 << (place % 64);
                threats[after] ^= 1 << (place % 64);
                self.counts[side][before] -= 1;
                self.counts[side][after] += 1;
            }
        }
    }
}

impl Sets {
    #[inline]
    fn at_least(&self, side: usize, least: Threat) -> u64 {
        self.threats[side][least as usize..].iter().fold(0, |all, set| all | set)
    }
}
