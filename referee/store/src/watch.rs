//! Choosing the run that a server follows, while runs come and go.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use common::{Result, input};

use crate::{Manifest, RunFolder};

/// When a run's manifest and its log were last written.
type Written = [Option<SystemTime>; 2];

pub struct RunWatch {
    /// The run that the user named. Once it is found, this is its folder.
    named: Option<PathBuf>,
    current: Option<RunFolder>,
    /// The other runs as they were when the current one was chosen.
    seen: HashMap<PathBuf, Written>,
}

impl RunWatch {
    /// Starts with the run that is `named`, or else the latest. Neither need exist yet.
    pub fn new(named: Option<PathBuf>) -> RunWatch {
        let mut watch = RunWatch { named, current: None, seen: HashMap::new() };
        let latest = watch.named.is_none().then(RunFolder::latest_to_show).and_then(Result::ok);
        let first = watch.find_named().or(latest);
        watch.choose(first);
        watch
    }

    pub fn current(&self) -> Option<&RunFolder> {
        self.current.as_ref()
    }

    /// The latest of the runs that `--fresh` has started beside the named one, if that is later.
    pub fn fresher(&self) -> Option<RunFolder> {
        let latest = |run: &RunFolder| written(run).into_iter().max();
        let current = self.current.as_ref().filter(|_| self.named.is_some())?;
        self.others().into_iter().max_by_key(latest).filter(|run| latest(run) > latest(current))
    }

    /// Moves on to another run if there is reason to, and says whether it has. The reason is that
    /// a tournament has been started or resumed, and nobody is playing the current run.
    pub fn advance(&mut self) -> bool {
        let next = match &self.current {
            None if self.named.is_some() => self.find_named(),
            Some(current) if current.is_claimed() => None,
            _ => self.newly_written(),
        };
        next.map(|next| self.choose(Some(next))).is_some()
    }

    fn find_named(&mut self) -> Option<RunFolder> {
        let found = RunFolder::find(self.named.as_ref()?).ok()?;
        self.named = Some(found.path().into());
        Some(found)
    }

    fn choose(&mut self, run: Option<RunFolder>) {
        self.current = run;
        self.seen =
            self.others().into_iter().map(|run| (run.path().into(), written(&run))).collect();
    }

    fn newly_written(&mut self) -> Option<RunFolder> {
        let mut changed = self.others();
        changed.retain(|run| {
            let now = written(run);
            // A ruling also writes to a run, but it has let go of the run at once.
            let before = self.seen.insert(run.path().into(), now);
            before.is_none_or(|before| before != now && run.is_claimed())
        });
        // A game or a match must not take the projector from a tournament.
        changed.retain(|run| {
            let manifest = Manifest::read(run);
            let may_follow = |it: Manifest| {
                it.settings.qualifier().is_some() || (self.current.is_none() && it.has_standings())
            };
            manifest.is_ok_and(may_follow)
        });
        changed.into_iter().max_by_key(|run| written(run).into_iter().max())
    }

    /// The runs that could be followed next. For a named run, they are those that `--fresh` makes.
    fn others(&self) -> Vec<RunFolder> {
        let mut all: Vec<_> = match &self.named {
            Some(named) => {
                let beside = RunFolder::all_in(named.parent().unwrap_or(Path::new("")));
                beside.filter(|run| comes_after(run.path(), named)).collect()
            }
            None => RunFolder::all().filter(|run| !run.is_from_browser()).collect(),
        };
        all.retain(|run| self.current.as_ref().is_none_or(|current| current.path() != run.path()));
        all
    }
}

impl RunFolder {
    /// Like [`RunFolder::latest`], but a game from the play page is the last choice.
    pub fn latest_to_show() -> Result<RunFolder> {
        let latest = |or_from_browser: bool| {
            let is_shown = |run: &RunFolder| {
                (or_from_browser || !run.is_from_browser()) && run.has_standings()
            };
            RunFolder::latest_of(RunFolder::all().filter(is_shown))
        };
        latest(false).or_else(|_| latest(true))
    }

    /// False for a game of three or four players.
    fn has_standings(&self) -> bool {
        Manifest::read(self).map_or(true, |manifest| manifest.has_standings())
    }
}

fn written(run: &RunFolder) -> Written {
    [run.manifest(), run.games()].map(|path| path.metadata().and_then(|file| file.modified()).ok())
}

/// Whether `--fresh` could have made `path` after `first`, as `class-3` after `class` or `class-2`.
fn comes_after(path: &Path, first: &Path) -> bool {
    let numbered = |path: &Path| {
        let name = input::name_of(path);
        let (start, number) = name.rsplit_once('-')?;
        Some((start.to_owned(), number.parse::<u32>().ok()?))
    };
    numbered(path).is_some_and(|(start, number)| {
        start == input::name_of(first)
            || numbered(first).is_some_and(|(own, n)| own == start && n < number)
    })
}
