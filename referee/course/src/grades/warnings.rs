//! What an instructor should know before the marks of a run are handed out.

use std::collections::{BTreeMap, BTreeSet};

use common::{input, text};
use entrants::{Entry, Submission};
use store::{Decision, Ruling, Run};
use tournaments::Standings;

use super::{Grade, Policy};

/// The largest share of forfeited games that causes no warning.
const USUAL_FORFEITS: f64 = 0.25;

pub fn warnings(
    run: &Run,
    standings: &Standings<'_>,
    policy: &Policy,
    grades: &[Grade],
) -> Vec<String> {
    let mut warnings = Vec::new();
    if run.settings().check().is_none() {
        let others = if policy.by_score.is_some() { "from the games" } else { "the bonuses" };
        warnings
            .push(format!("the tournament file has no [check], so the marks are only {others}"));
    }
    warnings.extend(many_forfeits(run, standings));
    warnings.extend(kept_draw(run));
    warnings.extend(unearned(run, grades));
    warnings.extend(disqualified_with_marks(run, policy, grades));
    warnings.extend(policy.beat.iter().filter_map(|(bot, _)| within_chance(bot, grades)));
    let newer = imported_since(run);
    if !newer.is_empty() {
        warnings.push(format!(
            "these have been imported or edited since the run, so run \
             `referee tournament --update` first: {}",
            newer.join(", ")
        ));
    }
    warnings.extend(run.summary.rulings.iter().filter_map(|ruling| outdated(run, ruling)));
    let entries = standings.rows.iter().filter_map(|row| run.entrant(row.name).ok());
    warnings.extend(entries.filter_map(|entry| run.left_out_of_draw(entry)));
    warnings
}

/// A ruling is about an entrant's name, so it does not follow students from one entrant to another.
fn outdated(run: &Run, ruling: &Ruling) -> Option<String> {
    match &ruling.decision {
        Decision::Disqualify { name } if run.entries().iter().all(|entry| entry.name != *name) => {
            Some(format!(
                "{name} was disqualified and is no longer an entrant; \
                 the ruling does not follow its authors to another"
            ))
        }
        Decision::Mark { name, authors, .. } => {
            let (mark, _) =
                run.ruled_mark(name).filter(|(_, latest)| std::ptr::eq(*latest, ruling))?;
            let change = match run.manifest.authors_of(name) {
                None => "it is no longer an entrant, so nobody gets that mark",
                Some(now) if now != *authors => {
                    "its authors have changed, and the present ones get it"
                }
                Some(_) => return None,
            };
            Some(format!(
                "a ruling gave {name} the mark {mark}, but {change}\n\
                 rule again on the entrants that you mean, or withdraw it with the mark `none`"
            ))
        }
        _ => None,
    }
}

fn kept_draw(run: &Run) -> Option<String> {
    let changed = run.summary.changed_since_draw.iter().filter(|name| run.entrant(name).is_ok());
    let count = Some(changed.count()).filter(|&count| count > 0)?;
    Some(format!(
        "{} changed or joined after the draw, so the draw is less fair than a new one\n\
         for final marks, draw again with `referee tournament --pair-again`",
        text::count(count, "entrant")
    ))
}

/// It is about the entrants whose marks neither the policy nor a ruling has dealt with.
fn disqualified_with_marks(run: &Run, policy: &Policy, grades: &[Grade]) -> Option<String> {
    let keeps_marks = |entry: &&Entry| {
        run.is_disqualified(entry)
            && run.ruled_mark(&entry.name).is_none()
            && grades.iter().any(|grade| grade.entrant == entry.name && grade.total > 0.0)
    };
    let names: Vec<_> = run.entries().iter().filter(keeps_marks).map(|e| &*e.name).collect();
    (policy.disqualified.is_none() && !names.is_empty()).then(|| {
        format!(
            "these are disqualified, and keep their marks for the check: {}\n\
             give --disqualified 0, or set a total: referee rule {} mark NAME N --reason TEXT",
            names.join(", "),
            text::quoted(run.folder.path())
        )
    })
}

fn unearned(run: &Run, grades: &[Grade]) -> Option<String> {
    let names: BTreeSet<_> = grades.iter().filter(|g| g.is_unearned).map(|g| &*g.entrant).collect();
    (!names.is_empty()).then(|| {
        format!(
            "these never made a legal move, and still have marks from the games: {}\n\
             to set a total: referee rule {} mark NAME N --reason TEXT",
            Vec::from_iter(names).join(", "),
            text::quoted(run.folder.path())
        )
    })
}

fn within_chance(bot: &String, grades: &[Grade]) -> Option<String> {
    let unsure = grades.iter().filter(|grade| grade.within_chance.contains(bot));
    let entrants: BTreeSet<_> = unsure.map(|grade| &grade.entrant).collect();
    (!entrants.is_empty()).then(|| {
        format!(
            "against {bot}, the results of {} are within chance, as their notes say\n\
             for more games, raise `pairs` in its [[bots]] section, \
             and run `referee tournament --update`",
            text::count(entrants.len(), "entrant")
        )
    })
}

/// A class usually has a few broken bots. If there are many forfeits, the fault probably lies with
/// the host, the limits or the harness.
fn many_forfeits(run: &Run, standings: &Standings<'_>) -> Option<String> {
    let mut reasons = BTreeMap::<_, usize>::new();
    for game in &standings.played {
        let reason = run.results().get(game)?.ending.reason;
        if reason.is_forfeit() && !run.summary.ruled.contains_key(&game.pairing.id()) {
            *reasons.entry(reason).or_default() += 1;
        }
    }
    let (forfeited, played) = (reasons.values().sum::<usize>(), standings.played.len());
    let reasons: Vec<_> =
        reasons.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    let folder = text::quoted(run.folder.path());
    (forfeited as f64 > USUAL_FORFEITS * played as f64).then(|| {
        format!(
            "{forfeited} of the {played} games were forfeited ({}), which is unusually many\n\
             see why before you hand out these marks: referee standings {folder}\n\
             if the bots were not at fault: referee rule {folder} replay --forfeits --reason TEXT\n\
             and then repeat the `referee tournament` command",
            reasons.join(", ")
        )
    })
}

/// The submissions in the tournament's folder that are new or have changed since the run.
fn imported_since(run: &Run) -> Vec<String> {
    let entered = run.entries().iter().map(|entry| &entry.submission);
    let skipped = run.manifest.skipped.iter().map(|skipped| &skipped.submission);
    let known: Vec<_> = entered.chain(skipped).flatten().collect();
    let folders = run.manifest.submissions.iter().flat_map(|class| input::entries(class)).flatten();
    let submissions = folders.filter_map(|folder| Some((Submission::read(&folder).ok()??, folder)));
    let newer = submissions.filter(|(submission, _)| !known.contains(&submission));
    newer.map(|(_, folder)| input::name_of(&folder)).collect()
}
