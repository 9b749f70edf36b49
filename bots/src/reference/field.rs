//! A board that keeps count of the stones in every possible winning line.

use rules::connect::Board;

use crate::tracker::DIRECTIONS;

/// What a cell is worth to a side that would win by playing there. No sum of lesser lines reaches it.
pub(super) const WINS: i32 = 1 << 20;

/// Each side's stones in a line, and just past its ends.
#[derive(Clone, Copy, Default)]
struct Line {
    stones: [u8; 2],
    flanks: [u8; 2],
}

/// Cells are indices in reading order, and sides are 0 and 1.
pub(super) struct Field {
    rows: i32,
    cols: i32,
    connect: i32,
    gravity: bool,
    /// How far past a line's end a stone matters to it: one cell under exact rules, and else none.
    margin: i32,
    mover: usize,
    taken: Vec<bool>,
    /// The line that starts at a cell, for each direction.
    lines: Vec<[Line; 4]>,
    /// What a line with this many stones of one side and none of the other is worth.
    worth: Vec<i32>,
    /// For each side, the worth of all its lines through each cell.
    promise: Vec<[i32; 2]>,
    /// For each side, the worth of all its lines.
    total: [i32; 2],
}

impl Field {
    pub(super) fn new(board: &Board) -> Field {
        let rules = board.rules();
        let connect = i32::from(rules.connect());
        let worth = (0..=connect).map(|stones| match connect - stones {
            1 => WINS,
            _ if stones == 0 => 0,
            2 => 64,
            3 => 12,
            4 => 2,
            _ => 1,
        });
        let mut field = Field {
            rows: rules.rows().into(),
            cols: rules.cols().into(),
            connect,
            gravity: rules.gravity(),
            margin: rules.is_exact().into(),
            mover: board.mover() as usize,
            taken: vec![false; rules.cells()],
            lines: vec![[Line::default(); 4]; rules.cells()],
            worth: worth.collect(),
            promise: vec![[0; 2]; rules.cells()],
            total: [0; 2],
        };
        // With connect 1, the empty lines are already one stone from winning.
        field.promise.fill([field.worth[0]; 2]);
        for (index, cell) in rules.all_cells().enumerate() {
            if let Some(seat) = board.at(cell) {
                field.change(index, seat as usize, 1);
            }
        }
        field
    }

    pub(super) fn has_gravity(&self) -> bool {
        self.gravity
    }

    pub(super) fn play(&mut self, cell: usize) {
        self.change(cell, self.mover, 1);
        self.mover ^= 1;
    }

    pub(super) fn undo(&mut self, cell: usize) {
        self.mover ^= 1;
        self.change(cell, self.mover, -1);
    }

    /// The legal cells.
    pub(super) fn moves(&self) -> impl Iterator<Item = usize> {
        let cols = self.cols as usize;
        let supported = move |cell: usize| self.taken.get(cell + cols).is_none_or(|&below| below);
        (0..self.taken.len()).filter(move |&c| !self.taken[c] && (!self.gravity || supported(c)))
    }

    /// What a cell is worth to the mover and to its opponent.
    pub(super) fn promise(&self, cell: usize) -> (i32, i32) {
        (self.promise[cell][self.mover], self.promise[cell][self.mover ^ 1])
    }

    /// How far a cell is from the middle of the board.
    pub(super) fn remoteness(&self, cell: usize) -> i32 {
        let (row, col) = (cell as i32 / self.cols, cell as i32 % self.cols);
        (2 * row + 1 - self.rows).abs() + (2 * col + 1 - self.cols).abs()
    }

    /// A guess at the position's value for the mover, who gets some credit for the move in hand.
    pub(super) fn estimate(&self) -> i32 {
        self.total[self.mover] * 5 / 4 - self.total[self.mover ^ 1]
    }

    fn change(&mut self, cell: usize, side: usize, stones: i8) {
        /// A threat that cannot be played yet is good, but no win.
        const THREAT: i32 = 256;
        self.taken[cell] = stones > 0;
        let (row, col) = (cell as i32 / self.cols, cell as i32 % self.cols);
        for (direction, (down, right)) in
            DIRECTIONS.map(|(down, right)| (down as i32, right as i32)).into_iter().enumerate()
        {
            let room = |sign: i32| {
                let along = |at: i32, size: i32, step: i32| match step * sign {
                    0 => i32::MAX,
                    1 => size - 1 - at,
                    _ => at,
                };
                let reach = self.connect - 1 + self.margin;
                along(row, self.rows, down).min(along(col, self.cols, right)).min(reach)
            };
            let stride = down * self.cols + right;
            for back in (self.connect - 1 - room(1))..=room(-1) {
                let start = cell as i32 - back * stride;
                let line = &mut self.lines[start as usize][direction];
                let before = *line;
                let is_inside = (0..self.connect).contains(&back);
                let counts = if is_inside { &mut line.stones } else { &mut line.flanks };
                counts[side] = counts[side].wrapping_add_signed(stones);
                let after = *line;
                for owner in 0..2 {
                    let worth = |line: Line| match line.stones[owner ^ 1] | line.flanks[owner] {
                        0 => self.worth[usize::from(line.stones[owner])],
                        _ => 0,
                    };
                    let (was, is) = (worth(before), worth(after));
                    if was != is {
                        self.total[owner] += is.min(THREAT) - was.min(THREAT);
                        for step in 0..self.connect {
                            self.promise[(start + step * stride) as usize][owner] += is - was;
                        }
                    }
                }
            }
        }
    }
}
