//! The search for small boards with gravity, such as Connect Four's.

use rules::connect::{Board, Rules};

use super::bits::{Any, LONGEST_LINE, Shape, Usual};
use super::table::{Key, SHORT_KEY_BITS, Table};
use super::value::{Scale, Scores};
use super::work::Worker;

const MOST_COLUMNS: usize = 9;
/// Later than this, a position's mirror image is seldom reached.
const MIRRORED_UNTIL: i32 = 12;
/// With fewer empty cells than this, a search is too short to share out.
const SHARED_FROM: i32 = 20;

pub(super) fn fits(rules: Rules) -> bool {
    let bits = (u32::from(rules.rows()) + 1) * u32::from(rules.cols());
    let is_small = bits <= SHORT_KEY_BITS && usize::from(rules.cols()) <= MOST_COLUMNS;
    rules.gravity() && is_small && (2..=LONGEST_LINE).contains(&rules.connect().into())
}

pub(super) fn reaches(
    board: &Board,
    target: i32,
    table: &Table,
    worker: &mut Worker<'_>,
) -> Option<i32> {
    let rules = board.rules();
    match (rules.rows(), rules.cols(), rules.connect()) {
        _ if rules.is_exact() => {
            Search { shape: Any::<true>::new(rules), table, worker }.start(board, target)
        }
        (6, 7, 4) => Search { shape: Usual, table, worker }.start(board, target),
        _ => Search { shape: Any::<false>::new(rules), table, worker }.start(board, target),
    }
}

/// A position in which the mover has no win at once.
#[derive(Clone, Copy, Default)]
struct Node {
    own: u64,
    taken: u64,
    /// The empty cells that would win for the mover, and for its opponent.
    own_wins: u64,
    other_wins: u64,
    ply: i32,
}

/// A position that a move leads to, after any forced moves.
#[derive(Clone, Copy)]
struct Child {
    node: Node,
    key: Key,
    /// Whether the side that chose the move is to move again.
    is_same_side: bool,
    rank: i32,
}

impl Child {
    fn target(&self, parents: i32) -> i32 {
        if self.is_same_side { parents } else { 1 - parents }
    }

    fn for_parent(&self, score: i32) -> i32 {
        if self.is_same_side { score } else { -score }
    }
}

struct Search<'a, 'w, S> {
    shape: S,
    table: &'a Table,
    worker: &'a mut Worker<'w>,
}

impl<S: Shape> Search<'_, '_, S> {
    fn start(&mut self, board: &Board, target: i32) -> Option<i32> {
        let (own, taken) = self.shape.read(board);
        let [own_wins, other_wins] =
            [own, own ^ taken].map(|stones| self.shape.wins(stones) & !taken);
        let node = Node { own, taken, own_wins, other_wins, ply: taken.count_ones() as i32 };
        self.evident(&node).settle(target).or_else(|| self.search(&node, self.key(&node), target))
    }

    #[inline]
    fn scale(&self, node: &Node) -> Scale {
        Scale { cells: (self.shape.rows() * self.shape.cols()) as i32, ply: node.ply }
    }

    #[inline]
    fn playable(&self, node: &Node) -> u64 {
        (node.taken + self.shape.feet()) & self.shape.all()
    }

    /// The moves after which the opponent has no win at once.
    #[inline]
    fn safe_moves(&self, node: &Node) -> u64 {
        let playable = self.playable(node);
        let moves = match playable & node.other_wins {
            0 => playable,
            blocks if blocks.is_power_of_two() => blocks,
            _ => 0,
        };
        moves & !(node.other_wins >> 1)
    }

    #[inline]
    fn after(&self, node: &Node, cell: u64) -> Node {
        let taken = node.taken | cell;
        let (own_wins, other_wins) =
            (node.other_wins & !cell, self.shape.wins(node.own | cell) & !taken);
        Node { own: node.own ^ node.taken, taken, own_wins, other_wins, ply: node.ply + 1 }
    }

    #[inline]
    fn key(&self, node: &Node) -> Key {
        // The carry of this sum marks the height of each column.
        let bits = (node.own & self.shape.relevant(node.own, node.taken)) + node.taken;
        Key::short(if node.ply < MIRRORED_UNTIL {
            bits.min(self.shape.mirrored(bits))
        } else {
            bits
        })
    }

    /// What is plain without any search.
    #[inline]
    fn evident(&self, node: &Node) -> Scores {
        let scale = self.scale(node);
        match self.safe_moves(node) {
            0 => Scores::exactly(scale.loss_with(1)),
            _ => Scores { lower: scale.loss_with(2), upper: scale.win_with(2) },
        }
    }

    /// The most that the mover can get against an opponent who only answers: with the cell above,
    /// or, in a column with an odd number of empty cells, with another such column.
    #[inline]
    fn against_answers(&self, node: &Node) -> Option<i32> {
        let (shape, scale) = (self.shape, self.scale(node));
        if (scale.cells - node.ply) % 2 == 1 {
            return None;
        }
        let odd = self.playable(node) & shape.tops_of_pairs();
        let answers = shape.tops_of_pairs() & !node.taken & !odd;
        // Under exact rules the answers may spoil the opponent's own lines, so it is sure of none.
        let unreached = if S::IS_EXACT { 0 } else { shape.over(node.other_wins & answers) };
        let most = node.own | shape.all() & !(node.taken | answers | unreached);
        let may_win = match odd.count_ones() {
            // The mover gets just one of the two.
            2 => {
                shape.has_line(most ^ (odd & (odd - 1)))
                    || shape.has_line(most ^ (odd & odd.wrapping_neg()))
            }
            _ => shape.has_line(most),
        };
        if may_win {
            None
        } else if !S::IS_EXACT && shape.has_line(node.own ^ node.taken | answers) {
            Some(scale.loss_with((scale.cells - node.ply - unreached.count_ones() as i32) / 2))
        } else {
            Some(0)
        }
    }

    /// How early to try the move on `cell`, which has led to `next`. The weights are those that
    /// searched the fewest positions in Connect Four.
    #[inline]
    fn rank(&self, cell: u64, col: u32, next: &Node) -> i32 {
        // A winning cell right above the opponent's is never reached.
        let wins = next.other_wins & !(next.own_wins << 1);
        // The rows that the side gets if both only answer each other.
        let own_rows = self.shape.tops_of_pairs() >> (next.ply & 1);
        let off_centre = (2 * col as i32 + 1 - self.shape.cols() as i32).abs();
        let signs =
            [(wins & wins >> 1, 16), (next.other_wins & cell << 1, -10), (cell & own_rows, -3)];
        let signs: i32 = signs.iter().map(|&(cells, weight)| weight * i32::from(cells != 0)).sum();
        28 * wins.count_ones() as i32 + signs - 2 * off_centre
    }

    /// Follows a move and the forced moves after it. `Err` is a bound that settles `target` for it.
    #[inline]
    fn follow(&self, node: &Node, cell: u64, col: u32, target: i32) -> Result<Child, i32> {
        let next = self.after(node, cell);
        let mut child = Child {
            node: next,
            key: Key::Short(0),
            is_same_side: false,
            rank: self.rank(cell, col, &next),
        };
        loop {
            let own_target = child.target(target);
            if let Some(score) = self.evident(&child.node).settle(own_target) {
                return Err(child.for_parent(score));
            }
            let moves = self.safe_moves(&child.node);
            if moves.is_power_of_two() {
                (child.node, child.is_same_side) =
                    (self.after(&child.node, moves), !child.is_same_side);
                continue;
            }
            return match self.against_answers(&child.node).filter(|&most| most < own_target) {
                Some(most) => Err(child.for_parent(most)),
                None => Ok(Child { key: self.key(&child.node), ..child }),
            };
        }
    }

    fn search(&mut self, node: &Node, key: Key, target: i32) -> Option<i32> {
        self.worker.visit()?;
        let (known, evident) = (self.table.get(key), self.evident(node));
        let mut scores =
            Scores { lower: known.lower.max(evident.lower), upper: known.upper.min(evident.upper) };
        if let Some(score) = scores.settle(target) {
            return Some(score);
        }
        let before = self.worker.visited;
        let score = self.try_moves(node, target, scores.lower)?;
        scores.learn(target, score);
        self.table.put(key, scores, self.worker.visited - before);
        Some(score)
    }

    #[inline]
    fn try_moves(&mut self, node: &Node, target: i32, mut best: i32) -> Option<i32> {
        let blank =
            Child { node: Node::default(), key: Key::Short(0), is_same_side: false, rank: 0 };
        let (mut children, mut count) = ([blank; MOST_COLUMNS], 0);
        let moves = self.safe_moves(node);
        for col in 0..self.shape.cols() {
            let cell = moves & self.shape.column(col);
            if cell == 0 {
                continue;
            }
            match self.follow(node, cell, col, target) {
                Ok(child) => {
                    self.table.prefetch(child.key);
                    (children[count], count) = (child, count + 1);
                }
                Err(score) if score >= target => return Some(score),
                Err(score) => best = best.max(score),
            }
        }
        let (mut queue, mut queued) = ([0; 2 * MOST_COLUMNS], 0);
        for (index, child) in children[..count].iter().enumerate() {
            match self
                .table
                .get(child.key)
                .settle(child.target(target))
                .map(|score| child.for_parent(score))
            {
                Some(score) if score >= target => return Some(score),
                Some(score) => best = best.max(score),
                None => {
                    let mut place = queued;
                    while place > 0 && children[queue[place - 1]].rank < child.rank {
                        (queue[place], place) = (queue[place - 1], place - 1);
                    }
                    (queue[place], queued) = (index, queued + 1);
                }
            }
        }
        let is_large = self.scale(node).cells - node.ply >= SHARED_FROM;
        let (first_pass, mut turn) = (queued, 0);
        while turn < queued && best < target {
            let child = &children[queue[turn]];
            match self.worker.claim(child.key.hash(), is_large, (1..first_pass).contains(&turn)) {
                Some(_claim) => {
                    best = best.max(child.for_parent(self.search(
                        &child.node,
                        child.key,
                        child.target(target),
                    )?))
                }
                None => (queue[queued], queued) = (queue[turn], queued + 1),
            }
            turn += 1;
        }
        Some(best)
    }
}
