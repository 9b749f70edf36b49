//! Looking across a bot's failures for one cause behind them all.

use rules::any::Move;
use rules::{Misreading, Reason};

use super::run::{CaseResult, CheckRun};
use super::suite::Case;

/// Fewer cases than this show no pattern.
const LEAST_FAILURES: usize = 3;
const LEAST_ILLEGAL: usize = 8;
/// A pattern is named only if it is less likely than this to be chance.
const COINCIDENCE: f64 = 0.01;

impl CheckRun<'_> {
    pub(super) fn causes(&self) -> Vec<String> {
        let required =
            || self.finished().filter(|(case, _)| self.suite.checks[case.check].is_required);
        let failures: Vec<_> = required().filter(|(_, result)| !result.is_right).collect();
        if failures.len() < LEAST_FAILURES {
            return Vec::new();
        }
        let is_about_time =
            failures.iter().all(|(_, result)| result.reason() == Some(Reason::Timeout));
        let is_failed =
            |check| is_about_time || failures.iter().any(|(case, _)| case.check == check);
        let cases: Vec<_> = required().filter(|(case, _)| is_failed(case.check)).collect();
        misreading(&failures).or_else(|| blamed_trait(&cases, is_about_time)).into_iter().collect()
    }
}

/// The legal move that a reply means under `mistake`.
fn meant((_, result): &(&Case, &CaseResult), mistake: Misreading) -> Option<Move> {
    result.game.reread(result.reply.as_ref()?, mistake)
}

fn misreading(failures: &[(&Case, &CaseResult)]) -> Option<String> {
    let mends_all = |&mistake: &Misreading| {
        failures.iter().all(|failure @ (case, _)| {
            meant(failure, mistake)
                .is_some_and(|meant| case.plies > 1 || case.question.accepted.contains(&meant))
        })
    };
    // A bot that has no wins or blocks yet shows the mistake only in its illegal moves.
    let illegal =
        || failures.iter().filter(|(_, result)| result.reason() == Some(Reason::IllegalMove));
    let mends_illegal = |&mistake: &Misreading| {
        illegal().count() >= LEAST_ILLEGAL
            && illegal().all(|failure| meant(failure, mistake).is_some())
    };
    let mut mistakes = Misreading::ALL.into_iter();
    let (mistake, what) = match mistakes.clone().find(mends_all) {
        Some(mistake) => (mistake, "Every wrong answer would be right"),
        None => (mistakes.find(mends_illegal)?, "Every illegal move would be legal"),
    };
    Some(format!("{what} with {mistake}, so that is very likely its mistake. {}", mistake.remedy()))
}

/// The cases that share one trait.
struct Group<'a> {
    heading: &'a str,
    phrase: &'a str,
    cases: usize,
    failures: usize,
}

/// The trait, such as the seat or the size, that best divides the failures from the rest.
fn blamed_trait(cases: &[(&Case, &CaseResult)], is_about_time: bool) -> Option<String> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (case, result) in cases {
        // The usual time limit depends on the board's size, so it is blamed only for timeouts.
        let traits = case.question.traits.iter();
        for (heading, phrase) in traits.filter(|(key, _)| (*key == "time") == is_about_time) {
            let index =
                groups.iter().position(|group| group.phrase == phrase).unwrap_or_else(|| {
                    groups.push(Group { heading, phrase, cases: 0, failures: 0 });
                    groups.len() - 1
                });
            groups[index].cases += 1;
            groups[index].failures += usize::from(!result.is_right);
        }
    }
    let division = |heading: &str| {
        let of_heading = groups.iter().filter(|group| group.heading == heading);
        let (clean, faulty): (Vec<_>, Vec<_>) = of_heading.partition(|group| group.failures == 0);
        let [spared, hit] =
            [&clean, &faulty].map(|groups| groups.iter().map(|g| g.cases).sum::<usize>());
        let failures: usize = faulty.iter().map(|group| group.failures).sum();
        // The chance that random failures would all miss the clean groups.
        let one_choice: f64 =
            (0..failures).map(|n| (hit - n) as f64 / (hit + spared - n) as f64).product();
        // A setting that a bot ignores spoils many of its positions, and not a few.
        let is_slight = ["size", "shape", "length"].contains(&heading) && 5 * failures < 2 * hit;
        let one_choice = if is_slight { 1.0 } else { one_choice };
        (one_choice * 2f64.powi((clean.len() + faulty.len()) as i32), clean, faulty)
    };
    let divisions = groups.iter().map(|group| division(group.heading));
    let (_, clean, faulty) = divisions
        .filter(|(chance, ..)| *chance < COINCIDENCE)
        .min_by(|a, b| a.0.total_cmp(&b.0))?;
    let remedy = bots::check::remedy(clean[0].heading);
    let [clean, faulty] = [clean, faulty]
        .map(|groups| groups.iter().map(|group| group.phrase).collect::<Vec<_>>().join(" and "));
    Some(format!(
        "In the checks that it fails, it is always right {clean}, and fails {faulty}. {remedy}"
    ))
}
