//! From what an organiser asks for to a decision that fits the run.

use common::{Error, Reporter, Result, input, text};
use rules::{BySeat, Seat};

use crate::notes::RuledGame;
use crate::run::Exclusion;
use crate::{Decision, GameIndex, Run};

pub fn disqualify(run: &Run, name: &str) -> Result<Decision> {
    let entry = run.entrant(name)?;
    if let Some(Exclusion::Disqualified(why)) = run.exclusion(entry) {
        return Err(Error::input(format!("{} is disqualified already: {why}", entry.name)));
    }
    Ok(Decision::Disqualify { name: entry.name.clone() })
}

pub fn reinstate(run: &Run, name: &str) -> Result<Decision> {
    let entry = run.entrant(name)?;
    if run.exclusion(entry).is_none() {
        return Err(Error::input(format!("{} is in the tournament already", entry.name)));
    }
    Ok(Decision::Reinstate { name: entry.name.clone() })
}

/// A submission that could not enter can be given a mark too.
pub fn mark(run: &Run, name: &str, mark: Option<f64>) -> Result<Decision> {
    let entered = run.entries().iter().filter(|entry| !entry.staff).map(|entry| &*entry.name);
    let skipped = run.manifest.skipped.iter().map(|skipped| &*skipped.name);
    // A ruling can be withdrawn after its entrant has gone.
    let ruled = run.summary.rulings.iter().filter(|ruling| ruling.decision.is_private());
    let ruled = ruled.flat_map(|ruling| ruling.decision.names()).filter(|_| mark.is_none());
    let name = input::one_of(name, entered.chain(skipped).chain(ruled.map(String::as_str)))?;
    if mark.is_none() && run.ruled_mark(name).is_none() {
        return Err(Error::input(format!("no ruling has set the mark of {name}")));
    }
    let authors = run.manifest.authors_of(name).unwrap_or_default();
    Ok(Decision::Mark { name: name.into(), mark, authors })
}

/// With no `winner` and no `draw`, both lose.
pub fn result(run: &Run, id: &str, winner: Option<&str>, draw: bool) -> Result<Decision> {
    let game = game(run, id)?;
    let seat_of = |name: &str| {
        let is_named = |&seat: &Seat| input::folded(&game.players[seat]) == input::folded(name);
        Seat::BOTH.into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!("{name} did not play in game {}", game.id))
                .remedy(format!("name {}", game.players.0.join(" or ")))
        })
    };
    Ok(Decision::Result { winner: winner.map(seat_of).transpose()?, draw, game })
}

pub fn replay(run: &Run, id: &str) -> Result<Decision> {
    Ok(Decision::Replay { game: game(run, id)? })
}

/// Decisions to replay each game that all of `bots` played in, or only those that were `forfeits`.
/// Games that do not count at present are included, since they may count later. For example, a
/// playoff's games do not count while its qualifier is open again.
pub fn replay_all(
    run: &Run,
    bots: &[String],
    forfeits: bool,
    reporter: &dyn Reporter,
) -> Result<Vec<Decision>> {
    let entrants = bots.iter().map(|name| run.entrant(name)).collect::<Result<Vec<_>>>()?;
    let (mut replays, mut ruled) = (Vec::new(), 0);
    GameIndex::under(&run.manifest, &run.folder)?.each_record(|_, record| {
        let is_chosen = entrants.iter().all(|entry| record.players.0.contains(&entry.name))
            && (!forfeits || record.result.ending().reason.is_forfeit());
        if is_chosen && run.summary.ruled.contains_key(&record.id) {
            ruled += 1;
        } else if is_chosen && run.summary.has_result(&record) {
            let [players, versions] =
                [record.players, record.versions].map(|all| all.first_two().map(String::clone));
            replays.push(Decision::Replay { game: RuledGame { id: record.id, players, versions } });
        }
        Ok(())
    })?;
    if ruled > 0 {
        let games = text::count(ruled, "game");
        reporter.warn(&format!(
            "this leaves out {games} whose result was set by a ruling; \
             to have one played again, give its id"
        ));
    }
    if replays.is_empty() {
        let folder = text::quoted(run.folder.path());
        return Err(Error::input("there is no game of that kind to play again")
            .remedy(format!("to list the games: referee replay {folder}")));
    }
    Ok(replays)
}

/// The one game that counts and whose id begins with `start`.
fn game(run: &Run, start: &str) -> Result<RuledGame> {
    let tournament = run.require_tournament()?;
    let (start, mut games) = (input::folded(start), tournament.standings(run.results()).played);
    games.retain(|game| game.pairing.id().as_str().starts_with(&start));
    let [game] = games[..] else {
        let which = if games.is_empty() { "no game that counts has" } else { "several games have" };
        let folder = text::quoted(run.folder.path());
        return Err(Error::input(format!("{which} an id that starts `{start}`"))
            .remedy(format!("to list an entrant's: referee standings {folder} --explain NAME")));
    };
    let (id, players) = (game.pairing.id(), game.pairing.players.map(String::from));
    let version = |seat: Seat| run.entrant(&players[seat]).map(|entry| entry.version.clone());
    let versions = BySeat([version(Seat::First)?, version(Seat::Second)?]);
    Ok(RuledGame { id, players, versions })
}
