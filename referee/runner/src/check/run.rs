//! One bot's run of a check suite. Each case is a new process under the usual rules.

use std::sync::OnceLock;

use arena::any::{Audience, Choice, Played, Setup};
use arena::{Contestant, Player, Tracer, Worker};
use common::Result;
use entrants::host_faults;
use rules::any::{Allowance, BySeat, Game, Move, Ply, Timers};
use rules::{Reason, Verdict, derive_seed};
use store::Note;

use super::suite::{Case, CheckSuite};
use crate::GameRunner;

/// After this many timeouts a check's other cases are left out, since each takes the whole limit.
const MOST_TIMEOUTS: usize = 3;

/// What the bot did in one case.
pub(super) struct CaseResult {
    /// The position in which it moved last, or failed to.
    pub(super) game: Game,
    pub(super) played: Option<Move>,
    /// The line with which it answered there.
    pub(super) reply: Option<String>,
    pub(super) forfeit: Option<Verdict>,
    /// Whether it answered in the wrong form.
    misspoke: bool,
    pub(super) is_right: bool,
    /// The largest share of a move's time that it took.
    pub(super) time_share: f64,
    pub(super) log: String,
}

impl CaseResult {
    /// Why the bot forfeited. In a game, an answer in the wrong form ends as a timeout. Here it is
    /// called a bad reply, because the bot was not slow.
    pub(super) fn reason(&self) -> Option<Reason> {
        let reason = self.forfeit.as_ref()?.ending().reason;
        Some(if self.misspoke && reason == Reason::Timeout { Reason::BadReply } else { reason })
    }
}

pub(crate) struct CheckRun<'a> {
    pub(super) suite: &'a CheckSuite,
    pub(super) name: &'a str,
    player: &'a Player,
    tracer: Option<&'a Tracer>,
    results: Vec<OnceLock<CaseResult>>,
}

impl<'a> CheckRun<'a> {
    pub(crate) fn new(
        suite: &'a CheckSuite,
        name: &'a str,
        player: &'a Player,
        tracer: Option<&'a Tracer>,
    ) -> CheckRun<'a> {
        let results = suite.cases.iter().map(|_| OnceLock::new()).collect();
        CheckRun { suite, name, player, tracer, results }
    }

    /// The cases that have been run, with their results.
    pub(super) fn finished(&self) -> impl Iterator<Item = (&Case, &CaseResult)> {
        let all = self.suite.cases.iter().zip(&self.results);
        all.filter_map(|(case, result)| Some((case, result.get()?)))
    }

    /// Runs one case, unless it could only repeat a slow failure. The first case must be over
    /// before any other begins.
    pub(crate) fn run_case(&self, worker: &mut Worker, index: usize) -> Result<()> {
        let case = &self.suite.cases[index];
        let is_late = |result: &CaseResult| {
            result.misspoke || matches!(result.reason(), Some(Reason::Timeout | Reason::NoStart))
        };
        let late =
            self.finished().filter(|(other, result)| other.check == case.check && is_late(result));
        if !self.never_started() && late.count() < MOST_TIMEOUTS {
            let _ = self.results[index].set(self.run(worker, case)?);
        }
        Ok(())
    }

    /// Whether the first case shows that no other could be passed.
    pub(super) fn never_started(&self) -> bool {
        let Some(first) = self.results[0].get() else { return false };
        let is_first_move =
            first.game.moves().len() == self.suite.cases[0].question.game.moves().len();
        first.reason() == Some(Reason::NoStart) || (first.misspoke && is_first_move)
    }

    fn run(&self, worker: &mut Worker, case: &Case) -> Result<CaseResult> {
        let Case { question, limits, plies, .. } = case;
        let (game, opening) = (&question.game, question.game.moves().len());
        // The seed follows from the position, so that repeating the position repeats the move.
        let seed = derive_seed(0, &["check", &game.listed(game.moves())]);
        let seats = BySeat::from_fn(2, |seat| Contestant {
            name: self.name,
            player: if seat == game.mover() { self.player } else { &Player::Human },
            seed: (seed >> 33) as u32,
        });
        let setup = Setup {
            start: game,
            earlier: &[],
            plies: Some(opening + plies),
            seats,
            limits: *limits,
            reuse: false,
            tracer: self.tracer,
        };
        let mut opponent = RandomOpponent(seed);
        let tried = host_faults::play(worker, &setup, &mut opponent)?;
        let Played { game: end, moves, verdict, reply, misspoke, logs } =
            tried.expect("the random opponent never quits");
        let forfeit = verdict.filter(|verdict| verdict.ending().reason.is_forfeit());
        let timed = Timers::new(limits.time, game.rules()).through(&moves);
        let time_share =
            timed.map(|(ply, allowance)| allowance.share_used(ply)).fold(0.0, f64::max);
        let is_right = forfeit.is_none() && question.accepted.contains(&moves[opening].played);
        let last = moves.last().filter(|ply| forfeit.is_none() && ply.seat == game.mover());
        let played = last.map(|ply| ply.played.clone());
        let shown = if played.is_some() { end.rewound(moves.len() - 1)? } else { end };

        let log: &[u8] = if is_right { &[] } else { &logs[game.mover()] };
        let log = String::from_utf8_lossy(log).into_owned();
        Ok(CaseResult { game: shown, played, reply, forfeit, misspoke, is_right, time_share, log })
    }
}

/// An opponent that plays at random.
struct RandomOpponent(u64);

impl Audience for RandomOpponent {
    fn moved(&mut self, _: &Game, _: &Ply, _: Option<Allowance>) {}

    fn restarted(&mut self) {}

    async fn choose(&mut self, game: &Game) -> Choice {
        let mut legal = game.legal();
        let random = derive_seed(self.0, &[&game.moves().len().to_string()]);
        Choice::Play(legal.swap_remove((random % legal.len() as u64) as usize))
    }
}

impl GameRunner {
    /// Gives one entrant the whole check.
    pub(crate) fn check(
        &self,
        worker: &mut Worker,
        suite: &CheckSuite,
        name: String,
    ) -> Result<Note> {
        let (version, player) = &self.players[&name];
        let check_run = CheckRun::new(suite, &name, player, None);
        (0..suite.case_count()).try_for_each(|index| check_run.run_case(worker, index))?;
        Ok(Note::Check { report: check_run.report("."), version: version.clone(), name })
    }
}
