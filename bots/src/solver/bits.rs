//! A board with gravity as two sets of bits.
//!
//! Each column has a bit for each row from the bottom up, and one more that stays empty, so that a
//! shift is a step in a direction and no line runs from one column's top to the next one's foot.

use rules::connect::{Board, Cell, Rules};

/// The size of a board. The usual one is a constant, which makes every shift and mask one too.
pub(super) trait Shape: Copy {
    /// Whether a line that is too long does not win.
    const IS_EXACT: bool;

    fn rows(self) -> u32;
    fn cols(self) -> u32;
    fn connect(self) -> u32;
    /// The foot of each column.
    fn feet(self) -> u64;

    #[inline(always)]
    fn height(self) -> u32 {
        self.rows() + 1
    }

    #[inline(always)]
    fn all(self) -> u64 {
        self.feet() * ((1 << self.rows()) - 1)
    }

    #[inline(always)]
    fn column(self, col: u32) -> u64 {
        ((1 << self.rows()) - 1) << (col * self.height())
    }

    /// Across and the two diagonals.
    #[inline(always)]
    fn sideways(self) -> [u32; 3] {
        [self.height(), self.height() - 1, self.height() + 1]
    }

    /// The cells, empty or not, that would complete a line of `stones`.
    #[inline(always)]
    fn wins(self, stones: u64) -> u64 {
        let length = self.connect();
        let mut wins = !0;
        for along in 1..length {
            wins &= stones << along;
        }
        if Self::IS_EXACT {
            wins &= !(stones << length);
        }
        for step in self.sideways() {
            // The cells that have so many stones in a row before them, and then after them.
            let mut before = [!0; LONGEST_LINE];
            for count in 1..length {
                before[count as usize] =
                    before[count as usize - 1] & stones.unbounded_shl(step * count);
            }
            let mut after = !0;
            for count in 0..length {
                let mut line = before[(length - 1 - count) as usize] & after;
                let next = stones.unbounded_shr(step * (count + 1));
                if Self::IS_EXACT {
                    line &= !(next | stones.unbounded_shl(step * (length - count)));
                }
                (wins, after) = (wins | line, after & next);
            }
        }
        wins & self.all()
    }

    /// Whether `stones` fill a line, even one that is too long.
    #[inline(always)]
    fn has_line(self, stones: u64) -> bool {
        let ([across, down, up], mut starts) = (self.sideways(), 0);
        for step in [1, across, down, up] {
            let mut run = stones;
            for along in 1..self.connect() {
                run &= stones.unbounded_shr(step * along);
            }
            starts |= run;
        }
        starts != 0
    }

    /// In each column, the cells above the lowest of `cells`.
    #[inline(always)]
    fn over(self, cells: u64) -> u64 {
        let capped = cells | self.feet() << self.rows();
        !(capped ^ (capped - self.feet())) & self.all()
    }

    /// The top cell of each column, and every second one below it.
    #[inline(always)]
    fn tops_of_pairs(self) -> u64 {
        self.feet() * (0xaaaa_aaaa_aaaa_aaaa >> (64 - self.rows()))
    }

    /// The stones whose colour can still matter. Seen from an empty cell, those are a run of one
    /// colour and the stone that ends it, as far as a line reaches, or a line that is too long.
    #[inline(always)]
    fn relevant(self, own: u64, taken: u64) -> u64 {
        let (empty, other) = (self.all() ^ taken, own ^ taken);
        let mut relevant = 0;
        let mut look = |down: u32, up: u32| {
            let shift = |cells: u64| cells >> down << up;
            let first = shift(empty);
            let (mut own_run, mut other_run) = (first, first);
            relevant |= first;
            for _ in 2..self.connect() + u32::from(Self::IS_EXACT) {
                (own_run, other_run) = (shift(own_run & own), shift(other_run & other));
                relevant |= own_run | other_run;
            }
        };
        look(1, 0);
        for step in self.sideways() {
            look(step, 0);
            look(0, step);
        }
        relevant
    }

    fn mirrored(self, bits: u64) -> u64 {
        let moved = |col| {
            (bits >> (col * self.height()) & ((1 << self.height()) - 1))
                << ((self.cols() - 1 - col) * self.height())
        };
        (0..self.cols()).map(moved).sum()
    }

    /// The mover's stones, and all the stones.
    fn read(self, board: &Board) -> (u64, u64) {
        let bit = |Cell { row, col }| {
            1 << (u32::from(col) * self.height() + self.rows() - 1 - u32::from(row))
        };
        let cells = |test: &dyn Fn(Cell) -> bool| {
            board.rules().all_cells().filter(|&c| test(c)).map(bit).sum::<u64>()
        };
        (
            cells(&|cell| board.at(cell) == Some(board.mover())),
            cells(&|cell| board.at(cell).is_some()),
        )
    }
}

pub(super) const LONGEST_LINE: usize = 8;

/// Connect Four.
#[derive(Clone, Copy)]
pub(super) struct Usual;

impl Shape for Usual {
    const IS_EXACT: bool = false;

    fn rows(self) -> u32 {
        6
    }

    fn cols(self) -> u32 {
        7
    }

    fn connect(self) -> u32 {
        4
    }

    fn feet(self) -> u64 {
        0x0408_1020_4081
    }
}

#[derive(Clone, Copy)]
pub(super) struct Any<const IS_EXACT: bool> {
    rules: Rules,
    feet: u64,
}

impl<const IS_EXACT: bool> Any<IS_EXACT> {
    pub(super) fn new(rules: Rules) -> Self {
        Any { rules, feet: (0..rules.cols()).map(|col| 1 << (col * (rules.rows() + 1))).sum() }
    }
}

impl<const IS_EXACT: bool> Shape for Any<IS_EXACT> {
    const IS_EXACT: bool = IS_EXACT;

    fn rows(self) -> u32 {
        self.rules.rows().into()
    }

    fn cols(self) -> u32 {
        self.rules.cols().into()
    }

    fn connect(self) -> u32 {
        self.rules.connect().into()
    }

    fn feet(self) -> u64 {
        self.feet
    }
}
