//! Where runs are kept, and how one is found or claimed.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use common::run_files::{GAMES, LOCK, MANIFEST, RUNS};
use common::{Error, Result, did_you_mean, files, input};

const PLAYED_IN_BROWSER: &str = "browser";

/// Where a command wants its run.
pub enum Destination {
    /// In this folder, resuming any run that it holds.
    Resume(PathBuf),
    /// In this folder if there is none yet, else in a numbered one beside it.
    Beside(PathBuf),
}

impl Destination {
    /// The usual folder of a run called `name`.
    pub fn usual(name: &str) -> PathBuf {
        Path::new(RUNS).join(name)
    }

    /// The usual folder of the first game from the play page.
    pub fn of_browser() -> PathBuf {
        Destination::usual(PLAYED_IN_BROWSER)
    }

    /// `out` if it was given, else a new folder called after the players.
    pub fn for_players(out: Option<PathBuf>, names: &[&str]) -> Destination {
        let name = names.iter().map(|name| slug(name)).collect::<Vec<_>>().join("-vs-");
        out.map_or_else(|| Destination::Beside(Destination::usual(&name)), Destination::Resume)
    }
}

/// The start of a name, as part of a file's name that needs no quoting.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|w| !w.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(24).collect();
    if slug.is_empty() { "bot".into() } else { slug }
}

/// The name, without an extension, of a file about one entrant. It ends in a hash, so that names
/// which differ only in letter case or punctuation get different files.
pub(crate) fn file_stem(name: &str) -> String {
    format!("{}-{:06x}", slug(name), rules::derive_seed(0, &[name]) >> 40)
}

#[derive(Clone, Debug)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// A folder that may not exist yet.
    pub(crate) fn at(path: &Path) -> RunFolder {
        RunFolder(path.to_owned())
    }

    /// The run at `path`, which may also be one of its files, or its name under `runs/`.
    pub fn find(path: &Path) -> Result<RunFolder> {
        let is_own_file = path.ends_with(GAMES) || path.ends_with(MANIFEST);
        let parent = path.parent().filter(|_| is_own_file).map(Path::to_owned);
        let by_name = (!path.is_file()).then(|| Path::new(RUNS).join(path));
        let mut places = [Some(path.to_owned()), parent, by_name].into_iter().flatten();
        places.find(|place| place.join(MANIFEST).exists()).map(RunFolder).ok_or_else(|| {
            let error = Error::input(format!("there is no run at {}", path.display()));
            let known = RunFolder::all().map(|run| run.0.display().to_string());
            let guess = did_you_mean(&path.to_string_lossy(), known);
            error.remedy(guess.unwrap_or(format!("name a folder that has a {MANIFEST}")))
        })
    }

    /// The run under `runs/` in which a game was recorded last.
    pub(crate) fn latest() -> Result<RunFolder> {
        RunFolder::latest_of(RunFolder::all())
    }

    pub(crate) fn is_from_browser(&self) -> bool {
        let is_numbering = |c: char| c.is_ascii_digit() || c == '-';
        input::name_of(&self.0).trim_end_matches(is_numbering) == PLAYED_IN_BROWSER
    }

    pub(crate) fn latest_of(runs: impl Iterator<Item = RunFolder>) -> Result<RunFolder> {
        let written = |run: &RunFolder| {
            run.games().metadata().ok().filter(|log| log.len() > 0)?.modified().ok()
        };
        let latest = runs.filter_map(|run| Some((written(&run)?, run)));
        latest.max_by_key(|(time, _)| *time).map(|(_, run)| run).ok_or_else(|| {
            Error::input(format!("there is no game under {RUNS}/ in this folder")).remedy(
                "name a run's folder or a saved game, or play one: referee play random reference",
            )
        })
    }

    pub(crate) fn all() -> impl Iterator<Item = RunFolder> {
        RunFolder::all_in(Path::new(RUNS))
    }

    pub(crate) fn all_in(folder: &Path) -> impl Iterator<Item = RunFolder> + use<> {
        let entries = input::entries(folder).unwrap_or_default();
        entries.into_iter().map(RunFolder).filter(|run| run.manifest().is_file())
    }

    /// Makes the folder if need be, and locks it. The lock lasts while the returned file is open.
    pub(crate) fn claim(destination: Destination) -> Result<(RunFolder, File)> {
        let folder = match destination {
            Destination::Resume(path) => {
                fs::create_dir_all(&path).map(|()| path.clone()).map_err(Error::unusable(&path))
            }
            Destination::Beside(path) => make_beside(&path).map_err(Error::unusable(&path)),
        }?;
        let path = folder.join(LOCK);
        let lock = File::create(input::ordinary(&path)?).map_err(Error::unusable(&path))?;
        match files::lock(&lock) {
            Ok(()) => Ok((RunFolder(folder), lock)),
            Err(TryLockError::WouldBlock) => {
                Err(Error::input(format!("another referee is playing {}", folder.display()))
                    .remedy("wait for it, stop it, or choose another folder with --out")
                    .remedy("`referee standings` and `referee replay` can read the run meanwhile"))
            }
            Err(TryLockError::Error(error)) => {
                Err(Error::host(format!("cannot lock {}: {error}", path.display()))
                    .remedy("choose a folder on another disk with --out"))
            }
        }
    }

    /// Whether a referee is writing to the run.
    pub fn is_claimed(&self) -> bool {
        let path = self.0.join(LOCK);
        let lock = input::ordinary(&path).ok().and_then(|path| File::open(path).ok());
        lock.is_some_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The path to `file` from this folder, which stays right if the two are moved together.
    pub(crate) fn path_to(&self, file: &Path) -> Option<PathBuf> {
        // The file itself may be a link, and its paths count from where the link is.
        let folder = Path::new(".").join(file.parent()?).canonicalize().ok()?;
        let path = input::relative(&folder.join(file.file_name()?), &self.0.canonicalize().ok()?);
        path.to_str().is_some().then_some(path)
    }

    /// The real path of the usual place for runs, if there is one.
    pub fn usual_place() -> Option<PathBuf> {
        Path::new(RUNS).canonicalize().ok()
    }

    /// The real paths of this run, and of the usual place for others.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        self.0.canonicalize().into_iter().chain(RunFolder::usual_place()).collect()
    }

    pub(crate) fn manifest(&self) -> PathBuf {
        self.0.join(MANIFEST)
    }

    pub fn games(&self) -> PathBuf {
        self.0.join(GAMES)
    }

    /// The folder of the batches that have been submitted to Slurm.
    pub fn slurm(&self) -> PathBuf {
        self.0.join("slurm")
    }

    pub(crate) fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }
}

fn make_beside(path: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let (mut next, mut number) = (path.to_owned(), 1);
    loop {
        match fs::create_dir(&next) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| next),
        }
        next = path.with_file_name(format!("{}-{number}", input::name_of(path)));
    }
}
