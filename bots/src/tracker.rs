//! A board that can take moves back, and counts what each side lacks in every possible winning line.
//!
//! A line is *open* to a side until the opponent has a stone in it or, under exact rules, the side
//! itself has a stone on one of its *flanks*, the cells just past its ends.

use std::sync::Arc;

use rules::connect::{Board, Cell, Rules};

/// Across, down and the two diagonals.
pub(crate) const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// What each stone that closes a line adds to the stones that it lacks. No line is so long.
const CLOSED: u16 = 128;

/// The winning lines of a board, as a first cell and a stride, and those through each cell.
struct Geometry {
    lines: Vec<(usize, usize)>,
    through: Vec<Vec<u32>>,
    /// The lines that each cell is a flank of. It is empty unless the rules are exact.
    flanked: Vec<Vec<u32>>,
}

impl Geometry {
    fn new(rules: Rules) -> Geometry {
        let (cols, length) = (usize::from(rules.cols()), usize::from(rules.connect()));
        let (mut lines, mut through) = (Vec::new(), vec![Vec::new(); rules.cells()]);
        let mut flanked = if rules.is_exact() { through.clone() } else { Vec::new() };
        for start in 0..rules.cells() {
            let fits =
                |&direction: &_| step(rules, start, direction, length as isize - 1).is_some();
            for (down, right) in DIRECTIONS.into_iter().filter(fits) {
                let stride = (down * cols as isize + right) as usize;
                let line = lines.len() as u32;
                (0..length).for_each(|along| through[start + along * stride].push(line));
                if rules.is_exact() {
                    let flanks =
                        [-1, length as isize].map(|n| step(rules, start, (down, right), n));
                    flanks.into_iter().flatten().for_each(|flank| flanked[flank].push(line));
                }
                lines.push((start, stride));
            }
        }
        Geometry { lines, through, flanked }
    }

    fn flanked_by(&self, cell: usize) -> &[u32] {
        self.flanked.get(cell).map_or(&[], Vec::as_slice)
    }
}

/// Cells are indices in reading order, and sides are 0 and 1.
#[derive(Clone)]
pub(crate) struct Tracker {
    pub(crate) rules: Rules,
    pub(crate) mover: usize,
    /// The number of stones.
    pub(crate) ply: usize,
    /// Equal for equal positions, and otherwise as good as random.
    pub(crate) key: u128,
    owners: Vec<Option<u8>>,
    /// For each line and side. It is `CLOSED` or more unless the line is open to that side.
    lacking: Vec<[u16; 2]>,
    geometry: Arc<Geometry>,
}

impl Tracker {
    pub(crate) fn new(board: &Board) -> Tracker {
        let rules = board.rules();
        let (owners, geometry) = (vec![None; rules.cells()], Arc::new(Geometry::new(rules)));
        let lacking = vec![[rules.connect().into(); 2]; geometry.lines.len()];
        let mut tracker = Tracker { rules, mover: 0, ply: 0, key: 0, owners, lacking, geometry };
        for cell in rules.all_cells() {
            if let Some(seat) = board.at(cell) {
                tracker.mover = seat as usize;
                tracker.play(rules.index(cell));
            }
        }
        Tracker { mover: board.mover() as usize, ..tracker }
    }

    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell { row: (index / self.cols()) as u8, col: (index % self.cols()) as u8 }
    }

    fn cols(&self) -> usize {
        self.rules.cols().into()
    }

    pub(crate) fn empties(&self) -> usize {
        self.owners.len() - self.ply
    }

    pub(crate) fn owner(&self, cell: usize) -> Option<usize> {
        self.owners[cell].map(usize::from)
    }

    pub(crate) fn is_playable(&self, cell: usize) -> bool {
        let is_held_up = || self.owners.get(cell + self.cols()).is_none_or(Option::is_some);
        self.owners[cell].is_none() && (!self.rules.gravity() || is_held_up())
    }

    /// The cell that a stone on `cell` makes playable, under gravity.
    pub(crate) fn above(&self, cell: usize) -> Option<usize> {
        cell.checked_sub(self.cols()).filter(|_| self.rules.gravity())
    }

    /// In the protocol's order.
    pub(crate) fn legal(&self) -> Vec<usize> {
        let mut cells: Vec<_> = (0..self.owners.len()).filter(|&c| self.is_playable(c)).collect();
        if self.rules.gravity() {
            cells.sort_unstable_by_key(|cell| cell % self.cols());
        }
        cells
    }

    /// Places the mover's stone, and says whether that wins.
    pub(crate) fn play(&mut self, cell: usize) -> bool {
        let (own, mut wins) = (self.mover & 1, false);
        for &line in &self.geometry.through[cell] {
            let lacking = &mut self.lacking[line as usize];
            lacking[own] -= 1;
            lacking[own ^ 1] += CLOSED;
            wins |= lacking[own] == 0;
        }
        for &line in self.geometry.flanked_by(cell) {
            self.lacking[line as usize][own] += CLOSED;
        }
        self.owners[cell] = Some(self.mover as u8);
        self.key ^= scatter((2 * cell + self.mover) as u64);
        (self.mover, self.ply) = (self.mover ^ 1, self.ply + 1);
        wins
    }

    pub(crate) fn undo(&mut self, cell: usize) {
        (self.mover, self.ply) = (self.mover ^ 1, self.ply - 1);
        self.key ^= scatter((2 * cell + self.mover) as u64);
        self.owners[cell] = None;
        let own = self.mover & 1;
        for &line in &self.geometry.through[cell] {
            let lacking = &mut self.lacking[line as usize];
            lacking[own] += 1;
            lacking[own ^ 1] -= CLOSED;
        }
        for &line in self.geometry.flanked_by(cell) {
            self.lacking[line as usize][own] -= CLOSED;
        }
    }

    /// How many stones `side` lacks in a line; `None` if it can no longer complete it.
    fn missing(&self, line: usize, side: usize) -> Option<u8> {
        let lacking = self.lacking[line][side];
        (lacking < CLOSED).then_some(lacking as u8)
    }

    /// Every line that `side` can still complete, with the number of stones that it lacks.
    pub(crate) fn open_lines(&self, side: usize) -> impl Iterator<Item = (usize, u8)> {
        (0..self.lacking.len()).filter_map(move |line| Some((line, self.missing(line, side)?)))
    }

    /// The number of stones that `side` lacks in each of its open lines through `cell`.
    pub(crate) fn lacking_through(&self, cell: usize, side: usize) -> impl Iterator<Item = u8> {
        self.geometry.through[cell]
            .iter()
            .filter_map(move |&line| self.missing(line as usize, side))
    }

    /// Whether `cell` is a flank of a line that is open to either side.
    pub(crate) fn is_flank(&self, cell: usize) -> bool {
        let is_open = |&line: &u32| (0..2).any(|side| self.missing(line as usize, side).is_some());
        self.geometry.flanked_by(cell).iter().any(is_open)
    }

    /// The cells that would win for `side` because of a stone of its own on the empty `cell`.
    pub(crate) fn wins_made_by(&self, cell: usize, side: usize) -> impl Iterator<Item = usize> {
        let lines = self.geometry.through[cell].iter().map(|&line| line as usize);
        let lines = lines.filter(move |&line| self.missing(line, side) == Some(2));
        lines.flat_map(|line| self.gaps(line)).filter(move |&gap| gap != cell)
    }

    pub(crate) fn wins_at(&self, cell: usize, side: usize) -> bool {
        self.lacking_through(cell, side).any(|missing| missing == 1)
    }

    /// The empty cells of a line.
    pub(crate) fn gaps(&self, line: usize) -> impl Iterator<Item = usize> {
        let (start, stride) = self.geometry.lines[line];
        let cells = (0..usize::from(self.rules.connect())).map(move |along| start + along * stride);
        cells.filter(|&cell| self.owners[cell].is_none())
    }

    /// How much a stone on `cell` adds to the mover's open lines and takes from its opponent's.
    pub(crate) fn promise(&self, cell: usize) -> i32 {
        let worth = |side| {
            self.lacking_through(cell, side)
                .map(|missing| 1 + (4096 >> (2 * missing.min(7))))
                .sum::<i32>()
        };
        5 * worth(self.mover) + 4 * worth(self.mover ^ 1)
    }
}

/// The cell `count` steps from `cell`, if it is on the board.
pub(crate) fn step(
    rules: Rules,
    cell: usize,
    (down, right): (isize, isize),
    count: isize,
) -> Option<usize> {
    let (rows, cols) = (usize::from(rules.rows()), usize::from(rules.cols()));
    let row = (cell / cols).checked_add_signed(down * count).filter(|&row| row < rows)?;
    let col = (cell % cols).checked_add_signed(right * count).filter(|&col| col < cols)?;
    Some(row * cols + col)
}

/// Whether an unbroken run of this many stones is too long ever to win.
pub(crate) fn is_overline(rules: Rules, stones: usize) -> bool {
    stones > rules.connect().into() && !rules.is_winning_run(stones)
}

/// 128 bits that look unrelated to those for any other number.
pub(crate) fn scatter(number: u64) -> u128 {
    let stir =
        |bits: u128| (bits ^ (bits >> 64)).wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645);
    stir(stir(stir(u128::from(number) + 1)))
}
