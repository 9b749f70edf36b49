//! Alpha-beta, which searches a move less deeply the less the network thinks of it.

use std::time::Instant;

use super::super::{DECISIVE, WIN};
use super::network::{Network, Opinion, Ranked};
use super::pruning::{PLY, is_hopeless, most_gain, most_loss, reduction};
use super::shapes::Threat;
use super::stones::Stones;
use super::table::{Entry, Table};

pub(super) const LONGEST_LINE: i32 = 100;
/// The most positions that the search for a win by fours may visit at the end of a line.
const FOURS_NODES: u64 = 40;

/// Every search returns `None` once its time or its positions are used up.
pub(super) struct Search<'a> {
    pub(super) stones: Stones<'a>,
    pub(super) network: &'a mut Network,
    pub(super) table: &'a mut Table,
    pub(super) deadline: Instant,
    pub(super) nodes: u64,
    pub(super) most_nodes: u64,
    /// The moves of every position on the current line.
    pub(super) moves: Vec<Ranked>,
}

/// What the fours on the board leave to the mover.
pub(super) enum Forced {
    /// The game is decided, with this score.
    End(i32),
    Block(usize),
}

impl Search<'_> {
    #[inline]
    pub(super) fn visit(&mut self) -> Option<()> {
        self.nodes += 1;
        let is_late = self.nodes.is_multiple_of(64) && Instant::now() >= self.deadline;
        (!is_late && self.nodes < self.most_nodes).then_some(())
    }

    /// Does `work` in the position after the move on `cell`.
    #[inline]
    pub(super) fn after<T>(&mut self, cell: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.stones.play(cell);
        let result = work(self);
        self.stones.undo(cell, before);
        self.network.rewind(before);
        result
    }

    #[inline]
    pub(super) fn forced(&self, ply: i32) -> Option<Forced> {
        let (own, other) = (self.stones.mover, self.stones.mover ^ 1);
        match self.stones.count(other, Threat::Five) {
            _ if self.stones.has(own, Threat::Five) => Some(Forced::End(WIN - ply - 1)),
            0 => self.stones.has(own, Threat::Unstoppable).then_some(Forced::End(WIN - ply - 3)),
            1 => self.stones.threats(other, Threat::Five).next().map(Forced::Block),
            _ => Some(Forced::End(ply + 2 - WIN)),
        }
    }

    /// Whether the mover must answer an open three.
    #[inline]
    pub(super) fn is_pressed(&self) -> bool {
        self.stones.has(self.stones.mover ^ 1, Threat::Unstoppable)
    }

    /// Adds the moves that are worth trying to the list, where no move is forced.
    pub(super) fn list_moves(&mut self) {
        let unranked = |cell| Ranked::new(cell, 0);
        if self.is_pressed() {
            self.moves.extend(self.stones.defences().map(unranked));
        } else {
            self.moves.extend(self.stones.active().map(unranked));
        }
    }

    /// Ranks the moves of the list from `start` on.
    pub(super) fn rank_moves(&mut self, start: usize, opinion: &Opinion) {
        let taste = self.network.taste(opinion, self.stones.mover);
        self.network.rank(&self.stones, &taste, &mut self.moves[start..]);
    }

    /// Removes and returns the best of the list's moves from `start` on.
    #[inline]
    pub(super) fn take_best(&mut self, start: usize) -> Option<Ranked> {
        let at = Ranked::best(&self.moves[start..])?;
        Some(self.moves.swap_remove(start + at))
    }

    /// The mover's score after a move. Unless it is the first, the move must show in a narrower
    /// search, which is `less` deep, that it could be better than `alpha`.
    pub(super) fn try_move(
        &mut self,
        cell: usize,
        depth: i32,
        less: Option<i32>,
        ply: i32,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        // Forcing lines have few branches, so they are followed further.
        let is_forcing =
            self.stones.threat(cell, self.stones.mover) >= Threat::Four || self.is_pressed();
        let depth = depth - if is_forcing { PLY / 2 } else { PLY };
        self.after(cell, |search| {
            let mut score =
                |depth, beta: i32| Some(-search.search(depth, ply + 1, -beta, -alpha)?);
            let Some(less) = less else { return score(depth, beta) };
            let mut best = score(depth - less, alpha + 1)?;
            if best > alpha && less > 0 && best < DECISIVE {
                best = score(depth, alpha + 1)?;
            }
            if best > alpha && best < beta { score(depth, beta) } else { Some(best) }
        })
    }

    /// The score for the mover.
    fn search(&mut self, depth: i32, ply: i32, alpha: i32, beta: i32) -> Option<i32> {
        self.visit()?;
        match self.forced(ply) {
            Some(Forced::End(score)) => return Some(score),
            Some(Forced::Block(cell)) => {
                let score = self.after(cell, |search| search.search(depth, ply + 1, -beta, -alpha));
                return score.map(|score| -score);
            }
            None if alpha >= WIN - ply - 5 => return Some(alpha),
            None => {}
        }
        let (key, is_narrow, is_pressed) = (self.stones.key, beta == alpha + 1, self.is_pressed());
        let is_leaf = ply >= LONGEST_LINE || depth <= if is_pressed { -PLY } else { 0 };
        let known = if is_leaf { None } else { self.table.get(key, ply) };
        let settled = known.and_then(|known| known.settle(depth, alpha, beta));
        if let Some(score) = settled.filter(|score| is_narrow || score.abs() >= DECISIVE) {
            return Some(score);
        }

        let opinion = self.network.judge(&self.stones);
        let guess = opinion.score;
        let may_prune = is_narrow && beta.abs() < DECISIVE;
        if is_leaf || may_prune && guess + most_gain(depth) <= alpha {
            let win = if guess < beta { self.win_by_threats(ply, 0, FOURS_NODES)? } else { None };
            return Some(win.map_or(guess, |win| win.score));
        }
        if may_prune && !is_pressed && guess - most_loss(depth) >= beta {
            return Some(guess.midpoint(beta));
        }

        let hint = known.map_or(0, |known| known.hint);
        // A position that no shallower search has reached is seldom on the best line.
        let depth = if hint == 0 && depth >= 4 * PLY { depth - PLY } else { depth };
        let start = self.moves.len();
        let found = self.try_moves(&opinion, hint, depth, ply, (alpha, beta));
        self.moves.truncate(start);
        let (score, best) = found?;
        let entry = Entry {
            lower: if score > alpha { score } else { -WIN },
            upper: if score < beta { score } else { WIN },
            depth,
            hint: if score > alpha { best } else { hint },
        };
        self.table.put(key, ply, entry);
        Some(score)
    }

    /// The best score and its cell. No move is left out while all that were tried lose.
    fn try_moves(
        &mut self,
        opinion: &Opinion,
        hint: usize,
        depth: i32,
        ply: i32,
        (alpha, beta): (i32, i32),
    ) -> Option<(i32, usize)> {
        let (mut best, mut place) = ((ply + 4 - WIN, 0), 0);
        if self.stones.is_active(hint) {
            (best, place) = ((self.try_move(hint, depth, None, ply, (alpha, beta))?, hint), 1);
            if best.0 >= beta {
                return Some(best);
            }
        }
        let start = self.moves.len();
        self.list_moves();
        if self.moves.len() == start && !self.is_pressed() {
            return Some((0, 0));
        }
        self.rank_moves(start, opinion);
        let mut top = None;
        while let Some(next) = self.take_best(start) {
            let behind = *top.get_or_insert(next.rank()) - next.rank();
            if best.0 > -DECISIVE && is_hopeless(depth, place, behind) {
                break;
            } else if next.cell() == hint {
                continue;
            }
            let less = (place > 0).then(|| reduction(depth, place, behind));
            let score = self.try_move(next.cell(), depth, less, ply, (alpha.max(best.0), beta))?;
            if score > best.0 {
                best = (score, next.cell());
            }
            if score >= beta {
                break;
            }
            place += 1;
        }
        Some(best)
    }
}
