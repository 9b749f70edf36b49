//! What a stone on an empty cell would make, along one direction and in all four together.
//!
//! The names are those of five in a row. For other lengths, a *four* lacks one stone, a *three*
//! two, and so on. A shape is *open* if one more stone makes an open shape of the next kind, and
//! an open four has two winning cells.

use rules::connect::Rules;

const DEAD: u8 = 0;
const ONE: u8 = 1;
const OPEN_ONE: u8 = 2;
const OPEN_TWO: u8 = 4;
const THREE: u8 = 5;
const OPEN_THREE: u8 = 6;
const FOUR: u8 = 7;
const OPEN_FOUR: u8 = 8;
const FIVE: u8 = 9;

/// By shape, what a cell adds to a position, and how much that makes it worth trying.
const WORTH: [i32; 10] = [0, 0, 1, 3, 10, 13, 60, 65, 240, 300];
const URGENCY: [i32; 10] = [0, 1, 2, 5, 14, 16, 60, 45, 600, 2000];

/// What a stone would threaten, the least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    Three,
    TwoThrees,
    Four,
    FourAndThree,
    /// An open four, or two fours.
    Unstoppable,
    Five,
}

pub(super) const THREATS: usize = Threat::Five as usize + 1;

/// A cell's four shapes for one side, taken together.
#[derive(Clone, Copy, Default)]
pub(super) struct Prospect {
    pub(super) threat: Threat,
    is_known: bool,
    pub(super) worth: i16,
    pub(super) urgency: i16,
}

/// Both tables are filled in as they are used, so that a first move loses no time to them.
pub(super) struct Patterns {
    /// How many cells to each side can matter to a line.
    pub(super) reach: usize,
    /// How many of those lie past the line's end: one under exact rules, and else none.
    margin: usize,
    /// By neighbourhood: both sides' shapes, each plus one, in four bits each.
    shapes: Vec<u8>,
    /// By four shapes, in four bits each.
    prospects: Vec<Prospect>,
}

impl Patterns {
    pub(super) fn new(rules: Rules) -> Patterns {
        let margin = usize::from(rules.is_exact());
        let reach = usize::from(rules.connect()) - 1 + margin;
        Patterns {
            reach,
            margin,
            shapes: vec![0; 1 << (4 * reach)],
            prospects: vec![Prospect::default(); 0x999a],
        }
    }

    /// Both sides' shapes in a neighbourhood: a bit for each neighbour along a direction that has
    /// the first side's stone, then as many for the second's. Beyond the edge both are set.
    #[inline]
    pub(super) fn shapes(&mut self, near: u32) -> [u16; 2] {
        let mut both = self.shapes[near as usize];
        if both == 0 {
            both = self.learn(near);
        }
        [u16::from(both & 15) - 1, u16::from(both >> 4) - 1]
    }

    #[cold]
    fn learn(&mut self, near: u32) -> u8 {
        let width = 2 * self.reach;
        let [first, second] = [near & ((1 << width) - 1), near >> width];
        let both = (self.shape(first & !second, second) + 1)
            | (self.shape(second & !first, first) + 1) << 4;
        self.shapes[near as usize] = both;
        both
    }

    fn shape(&self, own: u32, blocked: u32) -> u8 {
        // With the cell's own stone the neighbours make a line of this many less one.
        let length = self.reach - self.margin;
        let lines = (self.margin..=self.reach).map(|start| ((1 << length) - 1) << start);
        let flanks = |line: u32| (line << self.margin | line >> self.margin) & !line;
        let open = lines.filter(|&line| line & blocked == 0 && flanks(line) & own == 0);
        let gaps: Vec<u32> = open.map(|line| line & !own).collect();
        let Some(fewest) = gaps.iter().map(|gaps| gaps.count_ones()).min() else { return DEAD };
        // Two of the nearest lines that differ in one gap can be made into an open four together.
        let nearest = || gaps.iter().filter(|gaps| gaps.count_ones() == fewest);
        let is_open = nearest().any(|a| nearest().any(|b| (a ^ b).count_ones() == 2));
        match fewest {
            0 => FIVE,
            1..4 => FIVE - 2 * fewest as u8 + u8::from(is_open),
            _ if is_open => OPEN_ONE,
            _ => ONE,
        }
    }

    #[inline]
    pub(super) fn prospect(&mut self, shapes: u16) -> Prospect {
        let known = &mut self.prospects[usize::from(shapes)];
        if !known.is_known {
            *known = combine(shapes);
        }
        *known
    }
}

#[cold]
fn combine(shapes: u16) -> Prospect {
    let mut shapes = [0, 4, 8, 12].map(|shift| (shapes >> shift & 15) as u8);
    shapes.sort_unstable();
    let (threat, bonus) = match (shapes[3], shapes[2]) {
        (FIVE, _) => (Threat::Five, 0),
        (OPEN_FOUR, _) | (FOUR, FOUR) => (Threat::Unstoppable, 100),
        (FOUR, OPEN_THREE) => (Threat::FourAndThree, 160),
        (FOUR, OPEN_TWO | THREE) => (Threat::Four, 25),
        (FOUR, _) => (Threat::Four, 0),
        (OPEN_THREE, OPEN_THREE) => (Threat::TwoThrees, 120),
        (OPEN_THREE, OPEN_TWO | THREE) => (Threat::Three, 25),
        (OPEN_THREE, _) => (Threat::Three, 0),
        (OPEN_TWO | THREE, OPEN_TWO | THREE) => (Threat::None, 10),
        _ => (Threat::None, 0),
    };
    let sum = |table: [i32; 10]| shapes.iter().map(|&shape| table[usize::from(shape)]).sum::<i32>();
    Prospect {
        threat,
        is_known: true,
        worth: (sum(WORTH) + bonus) as i16,
        urgency: (sum(URGENCY) + 2 * bonus) as i16,
    }
}
