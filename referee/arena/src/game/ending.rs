//! Ending a game, or one player's part in it: the bots are let go, and their faults are judged.

use std::time::Duration;

use futures_util::future::join_all;
use rules::any::{self, BySeat, Forfeit, Seat};
use tokio::task::yield_now;

use super::Contest;
use crate::Dialect;
use crate::bot::{Bot, GRACE, Remains};
use crate::detail::Case;
use crate::fault::{Fault, Owed};

impl Contest<'_> {
    /// How the game has ended, if it has, counting the faults that are not yet judged.
    pub(super) fn ending(&self) -> Option<any::Ending> {
        let forfeit = |(seat, fault, owed): &(Seat, Fault, Owed)| Forfeit {
            seat: *seat,
            ply: self.moves.len(),
            reason: fault.reason(*owed),
            detail: String::new(),
        };
        let forfeits: Vec<_> =
            self.game.forfeits().iter().cloned().chain(self.faults.iter().map(forfeit)).collect();
        let verdict = Forfeit::verdict(&forfeits, self.game.rules().players());
        verdict.or_else(|| self.game.verdict()).map(|verdict| verdict.any_ending())
    }

    /// Ends the bots that are at fault in a game that goes on without them. It has no result yet,
    /// so they are sent no `end`.
    pub(super) async fn put_out(&mut self) {
        self.bots.0.iter_mut().flatten().for_each(Bot::pause);
        let mut remains: BySeat<Remains> = BySeat::blank(self.game.rules().players());
        for &(seat, ..) in &self.faults {
            if let Some(bot) = self.bots[seat].take() {
                remains[seat] = bot.dismiss(&self.equipment.keepers, b"", GRACE).await;
                self.logs[seat].push(&remains[seat].log);
            }
        }
        self.judge_faults(&remains);
    }

    /// Ends the bots, or keeps them for another game.
    pub(super) async fn release(&mut self, ending: Option<any::Ending>) -> BySeat<Remains> {
        let dialects = self.setup.seats.map(|contestant| contestant.player.dialect());
        let farewell =
            |seat| ending.map(|ending| dialects[seat].farewell(ending)).unwrap_or_default();
        let mut remains: BySeat<Remains> = BySeat::blank(self.game.rules().players());
        if self.setup.reuse {
            // A fast game may never have waited: once to hear of standard error, once to drain it.
            yield_now().await;
            yield_now().await;
        }
        for seat in self.bots.seats() {
            // One that forfeited may still send a late reply, to be taken for its next move.
            let may_stay = self.setup.reuse
                && ending.is_some()
                && self.faults.iter().all(|(at_fault, ..)| *at_fault != seat);
            if let Some(mut bot) =
                self.bots[seat].take_if(|_| may_stay && dialects[seat] == Dialect::Native)
            {
                (remains[seat].log, bot.farewell) = (bot.log.take(), farewell(seat).into());
                self.equipment.kept.push((self.setup.seats[seat].name.into(), bot));
            }
        }
        // A bot that was only asked for a move has nothing to finish.
        let grace =
            if self.setup.plies.is_some() && ending.is_none() { Duration::ZERO } else { GRACE };
        let bots = std::mem::take(&mut self.bots);
        let dismiss = async |((seat, bot), remains): ((Seat, Option<Bot>), &mut Remains)| match bot
        {
            Some(bot) => {
                let farewell = farewell(seat);
                *remains = bot.dismiss(&self.equipment.keepers, farewell.as_bytes(), grace).await;
            }
            None => remains.log.extend(self.logs[seat].take()),
        };
        join_all(bots.seats().zip(bots.0).zip(&mut remains.0).map(dismiss)).await;
        remains
    }

    /// Makes each fault a forfeit, with the evidence that its bot has left.
    pub(super) fn judge_faults(&mut self, remains: &BySeat<Remains>) {
        let mut forfeits = Vec::new();
        for (seat, mut fault, owed) in std::mem::take(&mut self.faults) {
            let log = String::from_utf8_lossy(&remains[seat].log);
            fault.reconsider(&log, self.setup.limits);
            let case = Case {
                contestant: self.setup.seats[seat],
                owed,
                game: &self.game,
                opening: self.setup.start.moves().len(),
                limits: self.setup.limits,
                allowance: self.timers.allowance(seat, self.moves.len()),
                tier: self.equipment.keepers.sandbox().tier(),
                remains: &remains[seat],
                log: &log,
            };
            self.misspoke |= case.has_misspoken(&fault);
            let (reason, detail) = (fault.reason(owed), case.detail(&fault));
            forfeits.push(Forfeit { seat, ply: self.moves.len(), reason, detail });
        }
        forfeits.into_iter().for_each(|forfeit| self.game.forfeit(forfeit));
    }
}
