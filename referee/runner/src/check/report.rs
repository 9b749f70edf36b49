//! What a bot's results come to: each check passed or failed, with the evidence.

use common::text::board::{plain_board, side_of};
use rules::text::{excerpt, printable};
use settings::{SAFE_SHARE, close_call};
use store::{CheckReport, CheckResult};

use super::run::{CaseResult, CheckRun};
use super::suite::{Case, CheckKind, CheckSuite};

/// How much of what the bot printed, and how many right moves, a failure shows.
const LOG_LINES: usize = 5;
const RIGHT_MOVES: usize = 40;

impl CheckSuite {
    /// The report on a bot that cannot be run.
    pub fn not_run(&self, why: &str) -> CheckReport {
        CheckReport::new(self.checks.iter().map(|check| failed(check, why)).collect(), Vec::new())
    }
}

impl CheckRun<'_> {
    /// `bot` is the name that the report's commands use for the bot.
    pub(crate) fn report(&self, bot: &str) -> CheckReport {
        if let Some((_, first)) = self.finished().next().filter(|_| self.never_started()) {
            let why = first.forfeit.as_ref().map_or("", |verdict| &verdict.detail);
            return self.suite.not_run(why);
        }
        let check = |(index, check): (usize, &CheckKind)| {
            let counts = |(case, result): &(&Case, &CaseResult)| {
                case.check == index
                    || result.reason().and_then(|r| self.suite.check_for(r)) == Some(index)
            };
            let own: Vec<_> = self.finished().filter(counts).collect();
            let failures = || own.iter().filter(|(_, result)| !result.is_right);
            let (positions, right) = (own.len(), own.len() - failures().count());
            // The plainest failure is the easiest to learn from.
            let plainest = failures()
                .min_by_key(|(case, _)| (case.check != index, case.question.game.moves().len()));
            let detail = match plainest {
                Some((case, result)) => self.failure(case, result, bot),
                None => format!("right in {right} of {positions}"),
            };
            CheckResult { passed: right == positions, positions, right, ..failed(check, &detail) }
        };
        let mut advice = self.causes();
        let slowest = self.finished().map(|(_, result)| result.time_share).fold(0.0, f64::max);
        advice.extend((slowest > SAFE_SHARE).then(|| close_call(self.name, slowest)));
        CheckReport::new(self.suite.checks.iter().enumerate().map(check).collect(), advice)
    }

    fn failure(&self, case: &Case, result: &CaseResult, bot: &str) -> String {
        let Case { question, limits, .. } = case;
        let game = &result.game;
        let (seat, time, board) = (game.mover(), limits.time, plain_board(game));
        let (name, side, origin) = (self.name, side_of(game.rules(), seat), game.origin());
        let mut text = format!("{name} is player {seat} ({side}): {origin}, {time}.\n\n{board}\n");
        if let Some(verdict) = &result.forfeit {
            text += &format!("{}\n", verdict.detail);
        } else {
            text += &format!("It played: {}\n", game.listed(result.played.as_slice()));
        }
        if case.plies == 1 && question.accepted.len() < game.legal().len() {
            let shown = &question.accepted[..question.accepted.len().min(RIGHT_MOVES)];
            let more = if shown.len() < question.accepted.len() { " …" } else { "" };
            text += &format!("Right:     {}{more}\n", game.listed(shown));
        }
        let lines: Vec<_> = result.log.lines().filter(|_| result.forfeit.is_none()).collect();
        for (index, line) in lines[lines.len().saturating_sub(LOG_LINES)..].iter().enumerate() {
            let label = if index == 0 { "Printed:" } else { "" };
            text += &format!("{label:<10} {}\n", excerpt(line));
        }
        text + "To repeat: " + &printable(&self.suite.command(case, bot))
    }
}

fn failed(check: &CheckKind, detail: &str) -> CheckResult {
    let (name, skill, required) = (check.name.clone(), check.skill.into(), check.is_required);
    CheckResult {
        name,
        passed: false,
        detail: detail.into(),
        required,
        skill,
        positions: 0,
        right: 0,
    }
}
