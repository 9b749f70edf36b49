//! The search for a win in which every move is a four or an open three.
//!
//! The defender is given every answer, so a win that it finds is certain.

use super::network::Ranked;
use super::search::{Forced, LONGEST_LINE, Search};
use super::shapes::Threat;

/// Where open threes are allowed too, only so many of the best threats are tried.
const WIDTH: usize = 4;

/// The first move of a win, and its score.
#[derive(Clone, Copy)]
pub(super) struct Win {
    pub(super) cell: usize,
    pub(super) score: i32,
}

impl Search<'_> {
    /// A win with at most so many open `threes`, if one is found within `nodes` positions. No move
    /// may be forced. Each threat after the first must be in line with the one before it.
    pub(super) fn win_by_threats(
        &mut self,
        ply: i32,
        threes: i32,
        nodes: u64,
    ) -> Option<Option<Win>> {
        self.attack(Attack { ply, last_node: self.nodes + nodes, threes, previous: None })
    }

    fn attack(&mut self, attack: Attack) -> Option<Option<Win>> {
        let own = self.stones.mover;
        let least =
            if attack.threes > 0 && !self.is_pressed() { Threat::Three } else { Threat::Four };
        if least == Threat::Four && !self.stones.has(own, least) {
            return Some(None);
        }
        let start = self.moves.len();
        let follows =
            |&cell: &usize| attack.previous.is_none_or(|at| self.stones.are_in_line(cell, at));
        let threats = self.stones.threats(own, least).filter(follows);
        let promising =
            threats.filter(|&cell| attack.threes > 0 || self.stones.leads_on(cell, own));
        self.moves.extend(promising.map(|cell| Ranked::new(cell, self.stones.force(cell, own))));
        if attack.threes > 0 {
            let opinion = self.network.judge(&self.stones);
            self.rank_moves(start, &opinion);
        }
        let mut found = Some(None);
        let mut width = if attack.threes > 0 { WIDTH } else { usize::MAX };
        while let (Some(None), 1.., Some(next)) = (found, width, self.take_best(start)) {
            let cell = next.cell();
            let threes = attack.threes - i32::from(self.stones.threat(cell, own) == Threat::Three);
            let next = Attack { threes, previous: Some(cell), ..attack.next() };
            found = self.after(cell, |search| search.defend(next));
            found = found.map(|win| win.map(|win| Win { cell, ..win }));
            width -= 1;
        }
        self.moves.truncate(start);
        found
    }

    /// The attacker's win, if it has one after every answer of the mover.
    fn defend(&mut self, attack: Attack) -> Option<Option<Win>> {
        self.visit()?;
        let start = self.moves.len();
        match self.forced(attack.ply) {
            Some(Forced::End(score)) => {
                return Some((score < 0).then_some(Win { cell: 0, score: -score }));
            }
            _ if self.nodes >= attack.last_node || attack.ply >= LONGEST_LINE => return Some(None),
            Some(Forced::Block(cell)) => {
                return self.after(cell, |search| search.go_on(attack.next()));
            }
            None if self.is_pressed() => self.list_moves(),
            None => return Some(None),
        }
        let opinion = self.network.judge(&self.stones);
        self.rank_moves(start, &opinion);
        let mut slowest = Some(Some(Win { cell: 0, score: super::WIN - attack.ply - 4 }));
        while let (Some(Some(win)), Some(next)) = (slowest, self.take_best(start)) {
            let found = self.after(next.cell(), |search| search.go_on(attack.next()));
            slowest = found
                .map(|other| other.map(|other| Win { score: other.score.min(win.score), ..win }));
        }
        self.moves.truncate(start);
        slowest
    }

    /// The attacker's turn after an answer, which may have been a four that it must block.
    fn go_on(&mut self, attack: Attack) -> Option<Option<Win>> {
        match self.forced(attack.ply) {
            Some(Forced::End(score)) => Some((score > 0).then_some(Win { cell: 0, score })),
            Some(Forced::Block(cell)) => self.after(cell, |search| search.defend(attack.next())),
            None => self.attack(attack),
        }
    }
}

/// How an attack stands.
#[derive(Clone, Copy)]
struct Attack {
    ply: i32,
    /// It is given up once the search has visited so many positions.
    last_node: u64,
    /// How many more open threes it may make.
    threes: i32,
    /// Its latest threat.
    previous: Option<usize>,
}

impl Attack {
    fn next(self) -> Attack {
        Attack { ply: self.ply + 1, ..self }
    }
}
