//! Judging a record again from what it holds.

use super::program::ProgramState;
use super::{Ending, Failure, Forfeit, Game, Record, Unplayed};
use crate::Reason;
use crate::any::Seat;
use crate::record::milliseconds;

impl Record {
    /// The game at its end, or what is wrong with its moves. No rules program is asked, so the
    /// moves of its game are taken on trust.
    pub fn replay(&self) -> Result<Game, String> {
        if self.start.is_some() && !self.rules.can_be_set_up() {
            return Err(format!("`start` has no meaning in {}", self.rules));
        }
        self.replay_part(self.moves.len(), &self.out)
    }

    /// The game after its first `plies` moves, and these of its forfeits.
    fn replay_part(&self, plies: usize, forfeits: &[Forfeit]) -> Result<Game, String> {
        let start = match self.rules.for_two() {
            Some(_) => Game::new(self.origin()).map_err(|why| why.to_string())?,
            None => {
                let state = ProgramState::recorded(self).map_err(|why| why.to_string())?;
                Game::from_state(self.origin(), state)
            }
        };
        start
            .with_forfeits(forfeits)
            .after(self.moves.iter().take(plies).map(|ply| &ply.played))
            .map_err(illegal)
    }

    /// Checks that the moves are legal and in time, and that they lead to the recorded result.
    ///
    /// What a bot did to forfeit is not in its moves, so a forfeit is only checked for being possible.
    pub fn verify(&self) -> Result<(), String> {
        let game = self.replay()?;
        self.verify_forfeits()?;
        self.verify_seats(&game)?;
        self.verify_result(&game)?;
        self.verify_times()?;
        self.verify_identity()
    }

    /// Like [`Record::verify`], but the record's rules program, if it has been given one, judges the
    /// moves too. The outer error is a failure of that program.
    pub fn verify_by_program(&self) -> Result<Result<(), String>, Failure> {
        if self.rules.program().is_none() {
            return Ok(self.verify());
        }
        let game = match Game::new(self.origin())?.after(self.moves.iter().map(|ply| &ply.played)) {
            Err((_, Unplayed::Failed(failure))) => return Err(failure),
            game => game.map_err(illegal),
        };
        Ok(game.and_then(|game| {
            self.verify_seats(&game)?;
            self.verify_result(&game)?;
            self.verify()
        }))
    }

    fn verify_seats(&self, game: &Game) -> Result<(), String> {
        let mut seats = (1..).zip(&self.moves).zip(game.seats());
        match seats.find(|((_, ply), seat)| ply.seat != **seat) {
            Some(((number, _), seat)) => Err(format!("move {number} was player {seat}'s to make")),
            None => Ok(()),
        }
    }

    /// A player forfeits on their turn, or else as their bot starts. The play page starts the bots
    /// again whenever it takes a game up, so that may be at any move.
    fn verify_forfeits(&self) -> Result<(), String> {
        let mut earliest = self.opening;
        for (index, &Forfeit { seat, ply, reason, .. }) in self.out.iter().enumerate() {
            let game = self.replay_part(ply, &self.out[..index])?;
            let may_be_at_start =
                matches!(reason, Reason::NoStart | Reason::BadReply | Reason::Memory);
            let is_possible = reason.is_forfeit()
                && (earliest..=self.moves.len()).contains(&ply)
                && game.forfeits().iter().all(|earlier| earlier.seat != seat)
                && game.state.verdict().is_none()
                && (may_be_at_start || (seat == game.mover() && !game.is_over()));
            if !is_possible {
                return Err(format!(
                    "player {seat} cannot have forfeited ({reason}) after {ply} moves"
                ));
            }
            earliest = ply;
        }
        Ok(())
    }

    fn verify_result(&self, game: &Game) -> Result<(), String> {
        let (shown, recorded, is_of_two) =
            (self.result.any_ending(), self.result.ending(), self.rules.players() == 2);
        let has_forfeited = |seat: Seat| match seat.of_two().filter(|_| is_of_two) {
            Some(seat) => recorded.forfeited_by(seat),
            None => self.out.iter().any(|forfeit| forfeit.seat == seat),
        };
        if self
            .players
            .seats()
            .any(|seat| self.result.forfeited.contains(&seat) != has_forfeited(seat))
        {
            return Err(format!("`forfeited` does not go with {}", describe(shown)));
        }
        let truth = match game.verdict().map(|verdict| verdict.any_ending()) {
            Some(ending) if ending == shown => return Ok(()),
            Some(ending) => format!("the moves end in {}", describe(ending)),
            None if !recorded.reason.is_forfeit() || !is_of_two => {
                "the moves leave the game unfinished".into()
            }
            None => {
                let begun = self.moves.len() > self.opening;
                let by_mover = shown.winner.is_some_and(|winner| winner != game.mover());
                match recorded.reason {
                    Reason::NoStart if begun => "moves were played".into(),
                    Reason::NoStart | Reason::BadReply | Reason::Memory if !begun => return Ok(()),
                    _ if by_mover => return Ok(()),
                    _ => format!("it was player {}'s turn", game.mover()),
                }
            }
        };
        Err(format!("the result is {}, but {truth}", describe(shown)))
    }

    fn verify_times(&self) -> Result<(), String> {
        if self.opening > self.moves.len() {
            return Err(format!("the opening of {} is longer than the game", self.opening));
        }
        let Some(margin) = self.margin_ms else { return Ok(()) };
        for (number, (ply, allowance)) in (1..).zip(self.allowances()) {
            let allowed = milliseconds(allowance.limit + allowance.margin(margin));
            if let Some(ms) = ply.ms.filter(|ms| !(0.0..=allowed).contains(ms)) {
                return Err(format!("move {number} was charged {ms} ms, of {allowed} ms allowed"));
            }
        }
        Ok(())
    }

    fn verify_identity(&self) -> Result<(), String> {
        if self.pair.is_none() {
            return Ok(());
        } else if self.pairing().id() != self.id {
            return Err("the id is not that of these players in this stage and pair".into());
        }
        if self.id.seeds_for(self.rules.players(), self.seed) != self.seeds {
            return Err("the bots' seeds do not follow from the id and the run's seed".into());
        }
        Ok(())
    }
}

fn describe(ending: Ending) -> String {
    match ending.winner {
        Some(seat) => format!("a win for player {seat} ({})", ending.reason),
        None if ending.scored().is_draw() => format!("a draw ({})", ending.reason),
        None => format!("a loss for both ({})", ending.reason),
    }
}

fn illegal((number, why): (usize, Unplayed)) -> String {
    format!("move {number} is illegal: {why}")
}
