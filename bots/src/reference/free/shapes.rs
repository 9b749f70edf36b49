//! What a stone on an empty cell would make along one direction.
//!
//! The names are those of five in a row. For other lengths, a *four* lacks one stone, a *three*
//! two, and so on. A shape is *open* if one more stone makes an open shape of the next kind, and
//! an open four has two winning cells.

use std::collections::HashMap;

use rules::connect::Rules;

const DEAD: u8 = 0;
const ONE: u8 = 1;
const OPEN_ONE: u8 = 2;
const THREE: u8 = 5;
const OPEN_THREE: u8 = 6;
const FOUR: u8 = 7;
const OPEN_FOUR: u8 = 8;
const FIVE: u8 = 9;

/// How many values each of a shape's three details has.
const GRADES: usize = 4;
/// How many numbers [`Shape::inputs`] chooses from.
pub(super) const INPUTS: usize = (FIVE as usize + 1) * 3 * GRADES;

/// What a stone would threaten in all four directions together, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    None,
    /// One open three or more.
    Three,
    Four,
    /// An open four, or two fours.
    Unstoppable,
    Five,
}

impl Threat {
    /// The threat of a cell whose shapes have this sum of forces.
    #[inline]
    pub(super) fn of(force: u8) -> Threat {
        const THREATS: [Threat; 256] = {
            let (mut threats, mut force) = ([Threat::None; 256], 0);
            while force < threats.len() {
                threats[force] = match force {
                    0 => Threat::None,
                    1..5 => Threat::Three,
                    5..10 => Threat::Four,
                    10..50 => Threat::Unstoppable,
                    _ => Threat::Five,
                };
                force += 1;
            }
            threats
        };
        THREATS[usize::from(force)]
    }
}

/// What one side would make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    kind: u8,
    /// How many of its lines lack the fewest stones, and how many lack one more.
    best_lines: u8,
    next_lines: u8,
    /// How far away the nearest stone of those lines is; 0 if they have none.
    distance: u8,
}

impl Shape {
    /// The inputs of the network that it sets.
    pub(super) fn inputs(self) -> [usize; 3] {
        // In five in a row, only the least kinds can be without a stone.
        let distance = self.distance.saturating_sub(u8::from(self.kind > OPEN_ONE));
        let details = [self.best_lines.saturating_sub(1), self.next_lines, distance];
        std::array::from_fn(|detail| {
            (usize::from(self.kind) * 3 + detail) * GRADES
                + usize::from(details[detail]).min(GRADES - 1)
        })
    }

    pub(super) fn is_three_or_more(self) -> bool {
        self.kind >= THREE
    }

    /// Four open threes have less force than a four, and four open fours less than a five.
    fn force(self) -> u8 {
        match self.kind {
            OPEN_THREE => 1,
            FOUR => 5,
            OPEN_FOUR => 10,
            FIVE => 50,
            _ => 0,
        }
    }
}

/// The number of both sides' shapes along one direction.
pub(super) type Pair = u16;
/// The pair in which neither side has a stone that a line through the cell could use.
pub(super) const IDLE: Pair = 0;

/// The pairs are numbered as they are met, so that a first move loses no time to a full table.
pub(super) struct Shapes {
    /// How many cells to each side can matter to a line.
    pub(super) reach: usize,
    /// How many of those lie past the line's end: one under exact rules, and else none.
    margin: usize,
    /// By neighbourhood: its pair plus one, or 0 until it is met.
    known: Vec<Pair>,
    numbers: HashMap<[Shape; 2], Pair>,
    /// By pair.
    pub(super) pairs: Vec<[Shape; 2]>,
    pub(super) forces: Vec<[u8; 2]>,
}

impl Shapes {
    pub(super) fn new(rules: Rules) -> Shapes {
        let margin = usize::from(rules.is_exact());
        let reach = usize::from(rules.connect()) - 1 + margin;
        Shapes {
            reach,
            margin,
            known: vec![0; 1 << (4 * reach)],
            numbers: HashMap::new(),
            pairs: vec![[Shape::default(); 2]],
            forces: vec![[0; 2]],
        }
    }

    /// The pair in a neighbourhood, which has two bits for each neighbour along a direction. The
    /// lower is for the first side's stone, and beyond the edge both are set.
    #[inline]
    pub(super) fn pair(&mut self, near: usize) -> Pair {
        self.known[near].checked_sub(1).unwrap_or_else(|| self.learn(near))
    }

    #[cold]
    fn learn(&mut self, near: usize) -> Pair {
        let [first, second] = [0, 1].map(|side| {
            (0..2 * self.reach).map(|at| (near as u32 >> (2 * at + side) & 1) << at).sum::<u32>()
        });
        let shapes = [self.shape(first & !second, second), self.shape(second & !first, first)];
        let pair = if shapes.iter().all(|shape| shape.distance == 0) {
            IDLE
        } else {
            *self.numbers.entry(shapes).or_insert_with(|| {
                self.pairs.push(shapes);
                self.forces.push(shapes.map(Shape::force));
                self.pairs.len() as Pair - 1
            })
        };
        self.known[near] = pair + 1;
        pair
    }

    fn shape(&self, own: u32, blocked: u32) -> Shape {
        // With the cell's own stone the neighbours make a line of this many less one.
        let length = self.reach - self.margin;
        let lines = (self.margin..=self.reach).map(|start| ((1 << length) - 1) << start);
        let flanks = |line: u32| (line << self.margin | line >> self.margin) & !line;
        let open = lines.filter(|&line| line & blocked == 0 && flanks(line) & own == 0);
        let gaps = |line: u32| line & !own;
        let Some(fewest) = open.clone().map(|line| gaps(line).count_ones()).min() else {
            return Shape { kind: DEAD, ..Shape::default() };
        };
        let lacking = |count| open.clone().filter(move |&line| gaps(line).count_ones() == count);
        // Two of the best lines that differ in one gap can be made into an open four together.
        let is_open =
            lacking(fewest).any(|a| lacking(fewest).any(|b| (gaps(a) ^ gaps(b)).count_ones() == 2));
        let stones = lacking(fewest).fold(0, |stones, line| stones | line & own);
        let has_stone_at = |n: &usize| stones & (1 << (self.reach - n) | 1 << (self.reach + n - 1));
        Shape {
            kind: match fewest {
                0 => FIVE,
                1..4 => FIVE - 2 * fewest as u8 + u8::from(is_open),
                _ => ONE + u8::from(is_open),
            },
            best_lines: lacking(fewest).count() as u8,
            next_lines: lacking(fewest + 1).count() as u8,
            distance: (1..=self.reach).find(|n| has_stone_at(n) != 0).unwrap_or(0) as u8,
        }
    }
}
