//! The search for small boards with gravity, such as Connect Four's.

use rules::connect::{Board, Rules};

use super::bits::{Any, LONGEST_LINE, Shape, Usual};
use super::node::Node;
use super::table::{Key, SHORT_KEY_BITS, Tables};
use super::value::Scores;
use super::work::Worker;

const MOST_COLUMNS: usize = 9;
/// With fewer empty cells than this, a search is too short to share out.
const SHARED_FROM: i32 = 20;
/// With more empty cells, moves keep one order, so that a search follows the last one's entries.
const HISTORY_BELOW: i32 = 24;

pub(super) fn fits(rules: Rules) -> bool {
    let bits = (u32::from(rules.rows()) + 1) * u32::from(rules.cols());
    let is_small = bits <= SHORT_KEY_BITS && usize::from(rules.cols()) <= MOST_COLUMNS;
    rules.gravity() && is_small && (2..=LONGEST_LINE).contains(&rules.connect().into())
}

pub(super) fn reaches(
    board: &Board,
    target: i32,
    tables: &Tables,
    worker: &mut Worker<'_>,
) -> Option<i32> {
    let (rules, mut search) = (board.rules(), Search { tables, worker, history: [[0; 64]; 2] });
    match (rules.rows(), rules.cols(), rules.connect()) {
        _ if rules.is_exact() => search.start(Any::<true>::new(rules), board, target),
        (6, 7, 4) => search.start(Usual, board, target),
        _ => search.start(Any::<false>::new(rules), board, target),
    }
}

/// A position that a move leads to, after any forced moves.
#[derive(Clone, Copy)]
struct Child<S> {
    node: Node<S>,
    /// The number of the move's bit.
    cell: u8,
    /// Whether the side that chose the move is to move again.
    is_same_side: bool,
    rank: i16,
}

impl<S> Child<S> {
    fn target(&self, parents: i32) -> i32 {
        if self.is_same_side { parents } else { 1 - parents }
    }

    fn for_parent(&self, score: i32) -> i32 {
        if self.is_same_side { score } else { -score }
    }
}

struct Search<'a, 'w> {
    tables: &'a Tables,
    worker: &'a mut Worker<'w>,
    /// For each side and cell, how well a move there has lately done where the first move failed.
    history: [[i16; 64]; 2],
}

/// A lower bound on the score if it reaches `target`, else an upper bound. It is built a second
/// time for newer processors, which count bits in one instruction.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn search<S: Shape>(search: &mut Search, node: &Node<S>, key: Key, target: i32) -> Option<i32> {
    search.worker.visit()?;
    let table = search.tables.for_empties(node.empties());
    let (known, evident) = (table.get(key), node.evident());
    let mut scores =
        Scores { lower: known.lower.max(evident.lower), upper: known.upper.min(evident.upper) };
    if let Some(score) = scores.settle(target) {
        return Some(score);
    }
    let before = search.worker.visited;
    let score = search.try_moves(node, target, scores.lower)?;
    scores.learn(target, score);
    table.put(key, scores, search.worker.visited - before);
    Some(score)
}

impl Search<'_, '_> {
    fn start<S: Shape>(&mut self, shape: S, board: &Board, target: i32) -> Option<i32> {
        let node = Node::new(shape, shape.read(board));
        node.evident().settle(target).or_else(|| search(self, &node, node.key(), target))
    }

    /// How early to try the move on `cell`, which has led to `next`. The weights are those that
    /// searched the fewest positions in Connect Four.
    #[inline(always)]
    fn rank<S: Shape>(&self, cell: u64, next: &Node<S>) -> i16 {
        // A winning cell right above the opponent's is never reached.
        let wins = next.other_wins & !(next.own_wins << 1);
        // The rows that the side gets if both only answer each other.
        let own_rows = next.shape.tops_of_pairs() >> (next.ply & 1);
        let col = cell.trailing_zeros() / next.shape.height();
        let off_centre = (2 * col + 1).abs_diff(next.shape.cols()) as i16;
        let signs = 32 * i16::from(wins & wins >> 1 != 0)
            - 20 * i16::from(next.other_wins & cell << 1 != 0)
            - 10 * i16::from(cell & own_rows != 0);
        let history = self.history[(!next.ply & 1) as usize][cell.trailing_zeros() as usize % 64];
        let history = if next.empties() < HISTORY_BELOW { history / 16 } else { 0 };
        54 * wins.count_ones() as i16 + signs - 6 * off_centre + history
    }

    /// Follows a move and the forced moves after it. `Err` is a bound that settles `target` for it.
    #[inline(always)]
    fn follow<S: Shape>(&self, node: &Node<S>, cell: u64, target: i32) -> Result<Child<S>, i32> {
        let node = node.after(cell);
        let (rank, cell) = (self.rank(cell, &node), cell.trailing_zeros() as u8);
        let mut child = Child { node, cell, is_same_side: false, rank };
        loop {
            let own_target = child.target(target);
            if let Some(score) = child.node.evident().settle(own_target) {
                return Err(child.for_parent(score));
            }
            let moves = child.node.safe_moves();
            if moves.is_power_of_two() {
                (child.node, child.is_same_side) = (child.node.after(moves), !child.is_same_side);
                continue;
            }
            // The fewer the replies, the sooner they are all searched.
            child.rank += 12 * (i16::from(child.is_same_side) - moves.count_ones() as i16);
            return match child.node.against_answers().filter(|&most| most < own_target) {
                Some(most) => Err(child.for_parent(most)),
                None => Ok(child),
            };
        }
    }

    #[inline(always)]
    fn try_moves<S: Shape>(&mut self, node: &Node<S>, target: i32, mut best: i32) -> Option<i32> {
        let blank = Child { node: *node, cell: 0, is_same_side: false, rank: 0 };
        let (mut children, mut count) = ([blank; MOST_COLUMNS], 0);
        let mut moves = node.safe_moves();
        while moves != 0 {
            match self.follow(node, moves & moves.wrapping_neg(), target) {
                Ok(child) => (children[count], count) = (child, count + 1),
                Err(score) if score >= target => return Some(score),
                Err(score) => best = best.max(score),
            }
            moves &= moves - 1;
        }
        // All the entries are on their way from memory before the first is read.
        let mut keys = [0; MOST_COLUMNS];
        for (key, child) in keys.iter_mut().zip(&children[..count]) {
            *key = child.node.key().hash();
            self.tables.for_empties(child.node.empties()).prefetch(Key::Short(*key));
        }
        let (mut queue, mut queued) = ([0u8; 2 * MOST_COLUMNS], 0);
        for (index, child) in children[..count].iter().enumerate() {
            let known = self.tables.for_empties(child.node.empties()).get(Key::Short(keys[index]));
            match known.settle(child.target(target)).map(|score| child.for_parent(score)) {
                Some(score) if score >= target => return Some(score),
                Some(score) => best = best.max(score),
                None => {
                    let mut place = queued;
                    while place > 0 && children[usize::from(queue[place - 1])].rank < child.rank {
                        (queue[place], place) = (queue[place - 1], place - 1);
                    }
                    (queue[place], queued) = (index as u8, queued + 1);
                }
            }
        }
        let (first_pass, mut turn) = (queued, 0);
        while turn < queued && best < target {
            let (child, key) =
                (&children[usize::from(queue[turn])], keys[usize::from(queue[turn])]);
            let may_wait = (1..first_pass).contains(&turn);
            match self.worker.claim(key, node.empties() >= SHARED_FROM, may_wait) {
                Some(_claim) => {
                    let score = search(self, &child.node, Key::Short(key), child.target(target))?;
                    best = best.max(child.for_parent(score));
                }
                None => (queue[queued], queued) = (queue[turn], queued + 1),
            }
            turn += 1;
        }
        if best >= target && turn > 1 {
            for (tried, &index) in (1..).zip(&queue[..turn]) {
                let cell = usize::from(children[usize::from(index)].cell);
                let history = &mut self.history[(node.ply & 1) as usize][cell];
                *history += (if tried == turn { 1024 } else { -1024 } - *history) / 16;
            }
        }
        Some(best)
    }
}
