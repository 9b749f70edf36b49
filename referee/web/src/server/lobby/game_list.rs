//! The list of the play page's games, which comes from their folders.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use common::input::name_of;
use rules::any::{BySeat, Ending};
use rules::derive_seed;
use serde::Serialize;
use store::{BrowserGames, GameIndex, Manifest, PlayNote, RunFolder, Token, UnfinishedGame};

use super::lock;
use super::replay::only_record;

#[derive(Clone, Serialize)]
pub(super) struct ListedGame {
    token: Token,
    players: BySeat<String>,
    title: String,
    plies: usize,
    /// An unfinished game has none.
    result: Option<Ending>,
    /// When the last move was written, in milliseconds since 1970.
    at: u128,
    #[serde(skip)]
    pub(super) note: PlayNote,
    #[serde(skip)]
    pub(super) folder: RunFolder,
}

/// The time and the length of the file that holds a game's moves.
type Stamp = (SystemTime, u64);

pub(super) struct GameList {
    folders: BrowserGames,
    /// What each folder held when it was last read.
    known: Mutex<HashMap<PathBuf, (Stamp, ListedGame)>>,
}

impl GameList {
    pub(super) fn new(folders: BrowserGames) -> GameList {
        GameList { folders, known: Mutex::default() }
    }

    /// The games, the latest first. A folder that cannot be read is left out.
    pub(super) fn read(&self) -> Vec<ListedGame> {
        let mut known = lock(&self.known);
        let mut before = std::mem::take(&mut *known);
        let mut add = |file: PathBuf, folder, read: fn(RunFolder) -> Option<ListedGame>| {
            let data = file.metadata().ok()?;
            let stamp = (data.modified().ok()?, data.len());
            let same = before.remove(&file).filter(|(old, _)| *old == stamp);
            let mut game = same.map(|(_, game)| game).or_else(|| read(folder))?;
            game.at = stamp.0.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
            known.insert(file, (stamp, game))
        };
        for folder in self.folders.unfinished() {
            add(UnfinishedGame::moves_file(&folder), folder, ListedGame::unfinished);
        }
        for folder in self.folders.finished() {
            add(folder.games(), folder, ListedGame::finished);
        }
        let mut games: Vec<_> = known.values().map(|(_, game)| game.clone()).collect();
        games.sort_by_key(|game| Reverse(game.at));
        games
    }

    pub(super) fn finished(&self, token: &Token) -> Option<ListedGame> {
        self.read().into_iter().find(|game| game.token == *token && game.result.is_some())
    }
}

impl ListedGame {
    fn new(folder: RunFolder, note: PlayNote, manifest: &Manifest, plies: usize) -> ListedGame {
        let players = manifest.players().map(|&name| name.to_owned());
        let (token, title) = (note.token.clone(), manifest.settings.origin().to_string());
        ListedGame { token, players, title, plies, result: None, at: 0, note, folder }
    }

    fn unfinished(folder: RunFolder) -> Option<ListedGame> {
        let (note, manifest) = (PlayNote::read(&folder).ok()??, Manifest::read(&folder).ok()?);
        let plies = UnfinishedGame::read_plies(&folder, &manifest).ok()?.len();
        Some(ListedGame::new(folder, note, &manifest, plies))
    }

    fn finished(folder: RunFolder) -> Option<ListedGame> {
        let index = GameIndex::read(folder.clone()).ok()?;
        let record = only_record(&index).ok()?;
        // An earlier version wrote no note, so such a game gets a token that is always the same.
        let note = PlayNote::read(&folder).ok()?.unwrap_or_else(|| {
            let token = u128::from(derive_seed(record.seed, &[&name_of(folder.path())])).into();
            PlayNote { token, visitor: None, sides: BySeat::blank(record.rules.players()) }
        });
        let game = ListedGame::new(folder, note, &index.run.manifest, record.moves.len());
        Some(ListedGame { result: Some(record.result.any_ending()), ..game })
    }
}
