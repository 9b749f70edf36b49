//! A run at one moment, as the files of data that the pages load.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use axum::body::Bytes;
use common::Result;
use entrants::Entry;
use rules::any::Record;
use rules::text::printable_lines;
use rules::{BySeat, Ending, GameId, Seat, Stage};
use serde_json::{Value, json};
use store::{Explainer, GameIndex, Run, TIME_BANDS, UpdateNote};
use tournaments::{Fixture, Row, Standings};

use crate::game::{Budget, GameData};
use crate::overview::{number_in, overview};
use crate::page::data_file;
use crate::privacy::{Mask, Privacy};

/// A game that counts in the standings.
pub(crate) struct ListedGame {
    pub(crate) id: GameId,
    /// The id that the pages show, which differs if they are anonymous.
    pub(crate) shown_id: String,
    pub(crate) stage: Stage,
    round: Option<u32>,
    /// The players, as indices of `SiteData::entrants`.
    players: BySeat<usize>,
    pub(crate) ending: Ending,
}

#[derive(serde::Serialize)]
struct Cross {
    keys: Vec<String>,
    /// For each entrant, two numbers for each match: the opponent's index and the points.
    points: Vec<Vec<f32>>,
}

pub(crate) struct SiteData {
    pub(crate) mask: Mask,
    /// The files for the front page and the cross table, which every browser asks for.
    pub(crate) overview: Bytes,
    pub(crate) cross: Bytes,
    /// Real names, in the order of the standings.
    pub(crate) entrants: Vec<String>,
    pub(crate) games: Vec<ListedGame>,
    /// Each entrant's games, as indices of `games`.
    by_entrant: Vec<Vec<usize>>,
    unscored: HashSet<(GameId, Seat)>,
    /// The title of each playoff game's match, and the game's number in it.
    in_playoff: HashMap<GameId, (String, u32)>,
    /// Why each entrant has its place, by its real name.
    explanations: HashMap<String, Vec<Arc<str>>>,
    pub(crate) is_finished: bool,
}

impl SiteData {
    pub(crate) fn of(run: &Run, privacy: &Privacy) -> SiteData {
        let (mask, tournament) = (Mask::new(privacy, &run.manifest), run.tournament());
        let mut standings =
            tournament.as_ref().map_or_else(|| standings_of_two(run), |t| run.standings(t));
        run.rate(&mut standings);
        let row_of: HashMap<_, _> = standings.rows.iter().map(|row| row.name).zip(0..).collect();
        let list = |game: &Fixture<'_>| {
            let (id, ending) = (game.pairing.id(), run.results().get(game)?.ending);
            let players = game.pairing.players.map(|name| row_of[name]);
            let (stage, shown_id) = (game.pairing.stage, mask.id(&id));
            let round = mask.round(stage, game.round);
            Some(ListedGame { id, shown_id, stage, round, players, ending })
        };
        let mut games: Vec<_> = standings.played.iter().filter_map(list).collect();
        if mask.is_anonymous() {
            // The order of play would reveal the order of the names.
            games.sort_by_cached_key(|game| (game.round, game.shown_id.clone()));
        }
        let mut by_entrant = vec![Vec::new(); row_of.len()];
        for (number, game) in games.iter().enumerate() {
            game.players.0.iter().for_each(|&entrant| by_entrant[entrant].push(number));
        }
        let against = |row: &Row<'_>| {
            let mut met = row.against.clone();
            met.sort_by_cached_key(|(name, _)| row_of[name]);
            met.iter().flat_map(|&(name, points)| [row_of[name] as f32, points as f32]).collect()
        };
        let keys = standings.rows.iter().map(|row| mask.key(row.name)).collect();
        let points = standings.rows.iter().map(against).collect();
        let cross = data_file(&Cross { keys, points }).into();
        let overview = data_file(&overview(run, &standings, &mask)).into();
        let entrants = standings.rows.iter().map(|row| row.name.into()).collect();
        let mut in_playoff = HashMap::new();
        for played in &standings.matches {
            let place = |game| (played.title.clone(), number_in(played, game));
            in_playoff.extend(played.games.iter().map(|game| (game.pairing.id(), place(game))));
        }
        let mut explainer = Explainer::new(run, &standings, |name| mask.name(name).into());
        let placed = run.entries().iter().filter(|_| tournament.is_some());
        let explanations =
            placed.map(|entry| (entry.name.clone(), explainer.place(entry))).collect();
        let (unscored, is_finished) = (run.unscored_games(), run.is_finished(&standings));
        SiteData {
            mask,
            overview,
            cross,
            entrants,
            games,
            by_entrant,
            unscored,
            in_playoff,
            explanations,
            is_finished,
        }
    }

    pub(crate) fn explanation(&self, entrant: &str) -> Vec<&str> {
        self.explanations.get(entrant).into_iter().flatten().map(|line| &**line).collect()
    }

    /// The games of the entrant in this row of the standings, each with its seat.
    pub(crate) fn games_of(&self, entrant: usize) -> impl Iterator<Item = (&ListedGame, Seat)> {
        let games = self.by_entrant[entrant].iter().map(|&number| &self.games[number]);
        games
            .map(move |game| (game, Seat::BOTH[usize::from(game.players[Seat::Second] == entrant)]))
    }

    /// The data for the page of the entrant in this row of the standings.
    pub(crate) fn entrant(&self, index: &GameIndex, entrant: usize) -> Value {
        let (mut bands, mut games) = ([0u32; TIME_BANDS], Vec::new());
        for (game, seat) in self.games_of(entrant) {
            let Some(indexed) = index.games.get(&game.id) else { continue };

            for (sum, count) in bands.iter_mut().zip(indexed.bands[seat]) {
                *sum += u32::from(count);
            }
            let is_ruled = index.run.summary.ruled.contains_key(&game.id);
            let title = self.in_playoff.get(&game.id).map(|(title, _)| title);
            // A list is under half the size of an object. `listedGames` in games.js names its items.
            games.push(json!([
                game.shown_id,
                title.map_or(json!(game.stage), |title| json!(title)),
                game.round.filter(|_| title.is_none()),
                seat == index.run.settings().origin().first_seat(),
                self.mask.name(&self.entrants[game.players[seat.other()]]),
                f64::from(game.ending.half_points(seat)) / 2.0,
                if is_ruled { json!("ruling") } else { json!(indexed.reason) },
                !is_ruled && game.ending.forfeited_by(seat),
                !self.unscored.contains(&(game.id.clone(), seat)),
                indexed.plies,
                (f64::from(indexed.slowest_ms[seat]) * 10.0).round() / 10.0,
                indexed.limit_ms[seat],
            ]));
        }
        let entry = index.run.entries().iter().find(|entry| entry.name == self.entrants[entrant]);
        let authors = entry.filter(|_| self.mask.is_private()).map(authors_of).unwrap_or_default();
        let name = &self.entrants[entrant];
        let update = |update: &UpdateNote| {
            let (before, changed) = (update.ratings.get(name), update.versions.contains_key(name));
            json!({ "at": update.at, "before": before, "changed": changed })
        };
        let updates: Value = index.run.summary.updates.iter().map(update).collect();
        let place = self.explanation(name);
        json!({
            "games": games, "bands": bands, "authors": authors, "updates": updates, "place": place,
        })
    }

    /// The ids of the games that no longer count, though no update has changed their bots. An
    /// earlier site may have shown them, so their addresses must go on working.
    pub(crate) fn uncounted<'a>(&self, index: &'a GameIndex) -> impl Iterator<Item = &'a GameId> {
        let has_some = index.games.len() > self.games.len();
        let counted: HashSet<_> = self.games.iter().filter(|_| has_some).map(|it| &it.id).collect();
        index.games.keys().filter(move |id| has_some && !counted.contains(id))
    }

    pub(crate) fn game(
        &self,
        index: &GameIndex,
        id: &GameId,
        counts: bool,
        budget: Budget,
    ) -> Result<GameData> {
        self.recorded(index, &index.record(&index.games[id])?, counts, budget)
    }

    /// The data for a record's page. `counts` is whether the game counts in the standings.
    pub(crate) fn recorded(
        &self,
        index: &GameIndex,
        record: &Record,
        counts: bool,
        budget: Budget,
    ) -> Result<GameData> {
        let mut shown = GameData::of(record, &self.mask, budget)?;
        shown.ruled = index.run.summary.ruled.get(&record.id).copied().filter(|_| counts);
        shown.counts = (!counts).then_some(false);
        let in_playoff = self.in_playoff.get(&record.id);
        shown.occasion = in_playoff.map(|(title, number)| format!("{title}, game {number}"));
        let log = |seat| index.bot_log(record, seat).map(|log| printable_lines(&log));
        shown.logs = self.mask.is_private().then(|| record.players.seats().map(log).collect());
        Ok(shown)
    }
}

fn authors_of(entry: &Entry) -> Vec<String> {
    let known = entry.submission.iter().flat_map(|submission| &submission.authors);
    let known: Vec<_> = known.map(|author| format!("{} {}", author.name, author.id)).collect();
    if known.is_empty() { entry.authors.clone() } else { known }
}

/// A game or a match, in the form of a tournament's standings.
fn standings_of_two(run: &Run) -> Standings<'_> {
    let (names, settings, results) = (run.manifest.sides(), run.settings(), run.results());
    let duel = settings.totals(names, results);
    let mut rows = Vec::from([0, 1].map(|side| {
        let tally = duel.sides[side].clone();
        let against = Vec::from_iter((tally.played > 0).then_some((names[1 - side], tally.points)));
        let place = 1 + usize::from(duel.sides[1 - side].points > tally.points);
        Row { against, ..Row::alone(place, names[side], tally) }
    }));
    rows.sort_by_key(|row| row.place);
    let played = settings.fixtures(names).filter(|game| results.get(game).is_some()).collect();
    Standings { rows, matches: Vec::new(), due: Vec::new(), played, remaining: duel.remaining }
}
