//! Finding the mistake in coordinates that would explain a bot's illegal move.

use super::{Failure, Game, Move, Unplayed};
use crate::Misreading;
use crate::reply::Fields;

impl Game {
    /// The legal move that the reply `line` means, if it comes from a bot with this mistake.
    pub fn reread(&self, line: &str, mistake: Misreading) -> Option<Move> {
        self.state.reread(&Fields::parse(line)?, mistake)
    }

    /// The mistakes under which the illegal reply `line` is legal, as are the mover's earlier
    /// moves since the `opening`.
    pub fn misreadings(&self, line: &str, opening: usize) -> Result<Vec<Misreading>, Failure> {
        let mut fitting = Misreading::ALL.to_vec();
        fitting.retain(|&mistake| self.reread(line, mistake).is_some());
        if fitting.is_empty() {
            return Ok(fitting);
        }
        let mut earlier = self.rewound(opening)?;
        for played in self.moves().iter().skip(opening) {
            if earlier.mover() == self.mover() {
                let reply = earlier.reply(played);
                let rereads = |mistake| earlier.reread(&reply, mistake).is_some();
                // A reply that is only a column says nothing about rows.
                fitting
                    .retain(|&m| rereads(m) || (m != Misreading::FromOne && !reply.contains(',')));
            }
            earlier.play(played).map_err(Unplayed::of_legal_move)?;
        }
        Ok(fitting)
    }
}
