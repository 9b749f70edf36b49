//! A game of the play page that is not over. Each move is written to the game's folder as it is
//! played, so the game outlives its page, its bots and the server.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use arena::Tier;
use common::{Error, Result, files, input};
use rules::any::{BySeat, Forfeit, Game, Ply, Unplayed};

use crate::browser_games::read_json;
use crate::{BrowserGames, Destination, FinishedGame, Manifest, PlayNote, RunFolder, RunWriter};

const MOVES: &str = "moves.jsonl";
const FORFEITS: &str = "out.json";
const PRINTED: &str = "printed.json";
const LIMIT_MIB: u64 = 64;

/// Only this referee can change the game, for as long as it holds this value.
pub struct UnfinishedGame {
    pub note: PlayNote,
    pub manifest: Manifest,
    plies: Vec<Ply>,
    /// Among three or four players, those who are out.
    forfeits: Vec<Forfeit>,
    folder: RunFolder,
    lock: File,
}

impl UnfinishedGame {
    /// Makes the folder of a new game, whose bots will be confined at `tier`.
    pub fn create(
        games: &BrowserGames,
        note: PlayNote,
        mut manifest: Manifest,
        plies: Vec<Ply>,
        tier: Tier,
    ) -> Result<UnfinishedGame> {
        let path = games.unfinished_folder(&note.token).path().to_owned();
        let (folder, lock) = RunFolder::claim(Destination::Resume(path))?;
        manifest.tier = tier;
        let game = UnfinishedGame { note, manifest, plies, forfeits: Vec::new(), folder, lock };
        game.write_manifest()?;
        game.write_moves()?;
        // The note comes last, because a folder without one holds no game.
        game.note.write(&game.folder).map(|()| game)
    }

    /// Takes up the game in `folder`, if there is one. Its bots will now be confined at `tier`.
    pub fn open(folder: &RunFolder, tier: Tier) -> Result<Option<UnfinishedGame>> {
        let Some(note) = PlayNote::read(folder)? else { return Ok(None) };
        let (folder, lock) = RunFolder::claim(Destination::Resume(folder.path().to_owned()))?;
        let mut manifest = Manifest::read(&folder)?;
        manifest.tier = manifest.tier.min(tier);
        let plies = UnfinishedGame::read_plies(&folder, &manifest)?;
        if note.sides.0.len() != manifest.settings.rules.players() {
            return Err(Error::input("the game is damaged: it has not one side for each player")
                .at(folder.path().display()));
        }
        let mut forfeits: Vec<Forfeit> =
            read_json(&folder.path().join(FORFEITS))?.unwrap_or_default();
        forfeits.retain(|forfeit| {
            forfeit.ply <= plies.len() && forfeit.seat.index() < note.sides.0.len()
        });
        let game = UnfinishedGame { note, manifest, plies, forfeits, folder, lock };
        if !game.manifest.settings.rules.lacks_program() {
            game.position()?;
        }
        // This removes a line that a kill has left half written.
        game.write_moves().map(|()| Some(game))
    }

    /// The game after the moves so far.
    pub fn position(&self) -> Result<Game> {
        let origin = self.manifest.settings.origin_of(&self.manifest.only_fixture());
        let game = Game::new(origin)?
            .with_forfeits(&self.forfeits)
            .after(self.plies.iter().map(|ply| &ply.played));
        game.map_err(|(number, why)| match why {
            Unplayed::Failed(failure) => failure.into(),
            Unplayed::Illegal(why) => {
                let place =
                    format!("{}:{number}", UnfinishedGame::moves_file(&self.folder).display());
                Error::input(format!("the move is illegal: {why}")).at(place)
            }
        })
    }

    pub fn moves_file(folder: &RunFolder) -> PathBuf {
        folder.path().join(MOVES)
    }

    /// The moves so far. It takes no lock, so the game may be in play.
    pub fn read_plies(folder: &RunFolder, manifest: &Manifest) -> Result<Vec<Ply>> {
        let bytes = input::read_bytes(&UnfinishedGame::moves_file(folder), LIMIT_MIB)?;
        let (origin, lines) = (manifest.settings.origin(), bytes.split(|&byte| byte == b'\n'));
        let lines = lines.filter(|line| !line.trim_ascii().is_empty()).enumerate();
        Ok(lines.map_while(|(index, line)| Ply::parse(line, &origin, index).ok()).collect())
    }

    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    pub fn push(&mut self, ply: Ply) -> Result<()> {
        let (path, text) = (UnfinishedGame::moves_file(&self.folder), line(&ply));
        self.plies.push(ply);
        let file = File::options().append(true).open(input::ordinary(&path)?);
        file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::writing(&path))
    }

    pub fn forfeits(&self) -> &[Forfeit] {
        &self.forfeits
    }

    pub fn set_forfeits(&mut self, forfeits: &[Forfeit]) -> Result<()> {
        if self.forfeits == forfeits {
            return Ok(());
        }
        self.forfeits = forfeits.into();
        files::replace(&self.folder.path().join(FORFEITS), &common::text::json(&self.forfeits))
    }

    pub fn truncate(&mut self, plies: usize) -> Result<()> {
        self.plies.truncate(plies);
        self.write_moves()
    }

    fn write_moves(&self) -> Result<()> {
        let text: String = self.plies.iter().map(line).collect();
        files::replace(&UnfinishedGame::moves_file(&self.folder), &text)
    }

    pub fn write_manifest(&self) -> Result<()> {
        self.manifest.write(&self.folder)
    }

    /// What the bots had printed when they were last ended.
    pub fn printed(&self) -> Result<BySeat<String>> {
        let mut printed: BySeat<String> =
            read_json(&self.folder.path().join(PRINTED))?.unwrap_or_default();
        printed.0.resize(self.note.sides.0.len(), String::new());
        Ok(printed)
    }

    pub fn keep_printed(&self, printed: &BySeat<String>) -> Result<()> {
        files::replace(&self.folder.path().join(PRINTED), &common::text::json(printed))
    }

    /// Records the game as a run of its own, in place of its folder.
    pub fn record(self, games: &BrowserGames, game: FinishedGame) -> Result<RunFolder> {
        let UnfinishedGame { note, manifest, folder, lock, .. } = self;
        let run = RunWriter::record_single_game(games.first.clone(), manifest, &note, game)?;
        remove(&folder, lock).map(|()| run)
    }

    /// Deletes the game in `folder`, unless another referee is playing it.
    pub fn discard(folder: &RunFolder) -> Result<()> {
        let (folder, lock) = RunFolder::claim(Destination::Resume(folder.path().to_owned()))?;
        remove(&folder, lock)
    }
}

fn remove(folder: &RunFolder, lock: File) -> Result<()> {
    // Windows does not remove a folder that holds an open file.
    drop(lock);
    fs::remove_dir_all(folder.path()).map_err(Error::writing(folder.path()))
}

fn line(ply: &Ply) -> String {
    serde_json::to_string(ply).expect("a move is plain data") + "\n"
}
