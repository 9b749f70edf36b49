//! A position on a small board with gravity, and what is known of it with no search.

use super::bits::Shape;
use super::table::Key;
use super::value::{Scale, Scores};

/// Later than this, a position's mirror image is seldom reached.
const MIRRORED_UNTIL: i32 = 12;

/// A position in which the mover has no win at once.
#[derive(Clone, Copy)]
pub(super) struct Node<S> {
    pub(super) shape: S,
    own: u64,
    taken: u64,
    /// The empty cells that would win for the mover, and for its opponent.
    pub(super) own_wins: u64,
    pub(super) other_wins: u64,
    pub(super) ply: i32,
}

impl<S: Shape> Node<S> {
    pub(super) fn new(shape: S, (own, taken): (u64, u64)) -> Self {
        let [own_wins, other_wins] = [own, own ^ taken].map(|stones| shape.wins(stones) & !taken);
        Node { shape, own, taken, own_wins, other_wins, ply: taken.count_ones() as i32 }
    }

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale { cells: (self.shape.rows() * self.shape.cols()) as i32, ply: self.ply }
    }

    #[inline(always)]
    pub(super) fn empties(&self) -> i32 {
        self.scale().cells - self.ply
    }

    #[inline(always)]
    fn playable(&self) -> u64 {
        (self.taken + self.shape.feet()) & self.shape.all()
    }

    /// The moves after which the opponent has no win at once.
    #[inline(always)]
    pub(super) fn safe_moves(&self) -> u64 {
        let moves = match self.playable() & self.other_wins {
            0 => self.playable(),
            blocks if blocks.is_power_of_two() => blocks,
            _ => 0,
        };
        moves & !(self.other_wins >> 1)
    }

    #[inline(always)]
    pub(super) fn after(&self, cell: u64) -> Self {
        let (shape, taken, ply) = (self.shape, self.taken | cell, self.ply + 1);
        let (own_wins, other_wins) =
            (self.other_wins & !cell, shape.wins(self.own | cell) & !taken);
        Node { shape, own: self.own ^ self.taken, taken, own_wins, other_wins, ply }
    }

    #[inline(always)]
    pub(super) fn key(&self) -> Key {
        // The carry of this sum marks the height of each column.
        let bits = (self.own & self.shape.relevant(self.own, self.taken)) + self.taken;
        let is_early = self.ply < MIRRORED_UNTIL;
        Key::short(if is_early { bits.min(self.shape.mirrored(bits)) } else { bits })
    }

    /// What is plain from the next two moves.
    #[inline(always)]
    pub(super) fn evident(&self) -> Scores {
        let scale = self.scale();
        match self.safe_moves() {
            0 => Scores::exactly(scale.loss_with(1)),
            _ => Scores { lower: scale.loss_with(2), upper: scale.win_with(2) },
        }
    }

    /// The most that the mover can get against an opponent who only answers: with the cell above,
    /// or, in a column with an odd number of empty cells, with another such column. It is
    /// `None` if the mover may win against that.
    #[inline(always)]
    pub(super) fn against_answers(&self) -> Option<i32> {
        let shape = self.shape;
        let (empty, tops) = (shape.all() & !self.taken, shape.tops_of_pairs());
        let mut odd = self.playable() & tops;
        let mut answers = tops & empty & !odd;
        if self.empties() % 2 == 1 {
            // An odd column needs no partner if answering in it wins before its top is reached.
            let threats = self.other_wins & !tops & shape.over(odd);
            if S::IS_EXACT || threats == 0 {
                return None;
            }
            let column = shape.column(threats.trailing_zeros() / shape.height());
            (odd, answers) = (odd & !column, answers & !column | column & empty & !tops);
        }
        // Under exact rules the answers may spoil the opponent's own lines, so it is sure of none.
        let unreached = if S::IS_EXACT { 0 } else { shape.over(self.other_wins & answers) };
        if may_win(shape, self.own | empty & !(answers | unreached | odd), odd) {
            None
        } else if !S::IS_EXACT && shape.has_line(self.own ^ self.taken | answers) {
            Some(self.scale().loss_with((self.empties() - unreached.count_ones() as i32) / 2))
        } else {
            Some(0)
        }
    }
}

/// Whether `stones` make a line with one cell of each pair of `partners`, paired from the left.
#[inline(always)]
fn may_win<S: Shape>(shape: S, stones: u64, partners: u64) -> bool {
    if shape.has_line(stones) {
        return true;
    }
    let lowest = |cells: u64| cells & cells.wrapping_neg();
    let a = lowest(partners);
    let b = lowest(partners ^ a);
    let c = lowest(partners ^ a ^ b);
    let d = lowest(partners ^ a ^ b ^ c);
    // Any further pairs are granted whole.
    let mut may_win = false;
    for answers in [a | c, a | d, b | c, b | d] {
        may_win |= shape.has_line(stones | partners ^ answers);
    }
    may_win
}
