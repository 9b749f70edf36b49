//! Making sure that a failure is the bot's own, before it is held against the bot.
//!
//! Only what a bot cannot bring about counts as the host's fault, or a bot could stop a run or
//! have a lost game played again.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use arena::any::{Audience, Played, Setup};
use arena::{Halt, Launch, Player, Tier, Worker};
use common::{Error, Result, files, input};
use rules::Reason;
use rules::any::{Forfeit, Seat};

use crate::cache::seal;
use crate::toolchain::Tool;
use crate::{Submission, cache};

/// The most times that a game or build is tried, if the host keeps changing meanwhile.
const TRIES: u32 = 3;
/// A faulty host is checked this many more times, `PAUSE` apart, before the referee gives up.
const LOOKS: u32 = 8;
const PAUSE: Duration = Duration::from_millis(250);
/// A file's times can be this far behind the clock.
const TICK: Duration = Duration::from_millis(10);
/// With less room than this, a disk is full.
const ROOM: u64 = 16 << 20;
/// The most that a bot may write. A disk with less room may have been full while the bot ran.
const SCRATCH_ROOM: u64 = 256 << 20;
const SELF_TEST_LIMIT: Duration = Duration::from_secs(120);
/// A frozen copy may link to these, and the bot still plays if they vanish.
const UNNEEDED: [&str; 4] = [Submission::FILE_NAME, ".git", "__pycache__", "__MACOSX"];

/// Like [`Worker::play_any`], but plays again or fails if the host may have caused the result.
pub fn play(
    worker: &mut Worker,
    setup: &Setup<'_>,
    audience: &mut impl Audience,
) -> Result<Option<Played>> {
    let mut is_again = false;
    retry_on_host_fault(worker, |worker| {
        if std::mem::replace(&mut is_again, true) {
            audience.restarted();
        }
        let outcome = worker.play_any(setup, audience);

        let execution = |seat: Seat| {
            let Player::Bot(launch) = setup.seats[seat].player else { return None };
            let failure = match &outcome {
                Err(Halt::Host(_)) => Some(Failure::default()),
                Ok(Some(played)) => {
                    played.game.forfeits().iter().find(|it| it.seat == seat).map(Failure::of)
                }
                _ => None,
            };
            // A process that is kept between games has read its files already.
            (failure.is_some() || !setup.reuse).then_some(Execution { launch, failure })
        };
        let executions = setup.seats.seats().filter_map(execution).collect();
        (outcome.map_err(Error::from), executions)
    })
}

/// Repeats `work` until the host was sound throughout. `work` also returns the programs it ran.
pub(crate) fn retry_on_host_fault<'a, T>(
    worker: &mut Worker,
    mut work: impl FnMut(&mut Worker) -> (Result<T>, Vec<Execution<'a>>),
) -> Result<T> {
    let mut tries = 1..=TRIES;
    loop {
        let began = SystemTime::now();
        let (result, executions) = work(worker);
        let is_last = tries.next() == Some(TRIES);
        let mut fault = host_fault(&executions, worker)?;
        // On the last try a change is ignored, since a shared folder may change all the time.
        let has_changed = || executions.iter().any(|execution| execution.has_changed_since(began));
        if fault.is_none() && (is_last || !has_changed()) {
            return result;
        }
        for _ in 0..if is_last { 0 } else { LOOKS } {
            if fault.is_some() {
                std::thread::sleep(PAUSE);
                fault = host_fault(&executions, worker)?;
            }
        }
        if let Some(fault) = fault {
            return Err(fault);
        }
    }
}

fn host_fault(executions: &[Execution<'_>], worker: &mut Worker) -> Result<Option<Error>> {
    executions.iter().find_map(|execution| execution.host_fault(worker).transpose()).transpose()
}

/// A program that has been run, and how it failed if it did.
pub(crate) struct Execution<'a> {
    pub(crate) launch: &'a Launch,
    pub(crate) failure: Option<Failure>,
}

#[derive(Default)]
pub(crate) struct Failure {
    pub(crate) detail: String,
    /// Whether a broken interpreter or compiler would fail in this way.
    pub(crate) may_be_toolchain: bool,
}

impl Failure {
    fn of(Forfeit { reason, detail, .. }: &Forfeit) -> Failure {
        Failure {
            detail: detail.clone(),
            may_be_toolchain: matches!(reason, Reason::Crash | Reason::NoStart),
        }
    }
}

impl Execution<'_> {
    /// The paths that the program may depend on, and that existed when it was prepared. A bot whose
    /// own files are missing may play badly without failing, so those files always count.
    fn needs(&self) -> Vec<PathBuf> {
        let Launch { argv, access, .. } = self.launch;
        let own = self.launch.own_folder().unwrap_or_default();
        let is_needed = |path: &&OsString| {
            Path::new(path).is_absolute() && !UNNEEDED.contains(&&*input::name_of(Path::new(path)))
        };
        let linked = own.links.iter().map(|(_, target)| target).filter(is_needed);
        let cached = [&own.frozen, &argv[0]].map(|path| cache::entry_holding(Path::new(path)));
        let mut needs: Vec<_> = linked.map(PathBuf::from).collect();
        needs.extend(cached.into_iter().flatten().map(Path::to_owned));
        if let Some(Failure { detail, .. }) = &self.failure {
            let is_used = |path: &&OsString| {
                !own.replaced.contains(path) || detail.contains(&*path.to_string_lossy())
            };
            needs.extend(access.read.iter().filter(is_used).map(PathBuf::from));
        }
        // A build's own folder is not sealed yet, and is the build's to change.
        needs.retain(|path| !access.write.iter().any(|folder| path.starts_with(folder)));
        needs.sort();
        needs.dedup();
        needs
    }

    /// What is wrong with the host now.
    fn host_fault(&self, worker: &mut Worker) -> Result<Option<Error>> {
        let stop = |cause: String, remedy: &str| {
            Ok(Some(Error::host(format!("{cause}, so no bot is blamed")).remedy(remedy)))
        };
        for path in self.needs() {
            if cache::entry_holding(&path).is_some_and(|entry| !seal::is_intact(entry)) {
                let cause = format!("a bot's files in {} are lost or damaged", path.display());
                return stop(cause, "the cache is repaired when the referee next starts");
            } else if path.symlink_metadata().is_err() {
                let cause = format!("a bot needs {}, which is gone", path.display());
                return stop(cause, "put it back");
            }
        }
        let Some(failure) = &self.failure else { return Ok(None) };
        if let Some(place) = self.full_disk(failure, worker.sandbox().tier()) {
            return stop(format!("the disk of {} is full", place.display()), "free some space");
        }
        for tool in self.suspect_tools().filter(|_| failure.may_be_toolchain) {
            if let Some(how) = try_toolchain(tool, self.launch, worker)? {
                return stop(how, "repair it; `referee doctor` lists the toolchains");
            }
        }
        Ok(None)
    }

    /// A folder that the program writes to, and whose disk has too little room.
    fn full_disk(&self, failure: &Failure, tier: Tier) -> Option<PathBuf> {
        let says_so = ["No space left", "ENOSPC"].iter().any(|sign| failure.detail.contains(sign));
        let is_build = !self.launch.access.write.is_empty();
        let least = match (says_so, is_build) {
            // In the full tier, a bot writes to a disk of its own.
            (true, false) if tier < Tier::Full => SCRATCH_ROOM,
            (false, false) => return None,
            _ => ROOM,
        };
        let copies = self.launch.own_folder().map(|own| own.copies);
        let written = self.launch.access.write.iter().chain(&copies).map(PathBuf::from);
        let mut places = written.chain([std::env::temp_dir()]);
        places.find(|place| fs4::available_space(place).is_ok_and(|room| room < least))
    }

    /// The program's own interpreter or compiler, and any other that it can read and that has
    /// changed since the referee found it. A script or `make` may have run one of those others.
    fn suspect_tools(&self) -> impl Iterator<Item = Tool> {
        let is_readable = |tool: &Tool| {
            tool.path()
                .is_ok_and(|path| self.launch.access.read.iter().any(|open| path.starts_with(open)))
        };
        let changed = Tool::ALL.into_iter().filter(|tool| tool.has_changed()).filter(is_readable);
        Tool::at(Path::new(&self.launch.argv[0])).into_iter().chain(changed)
    }

    /// Whether a path that the program needs has changed since `time`, so may have been missing.
    fn has_changed_since(&self, time: SystemTime) -> bool {
        let now = SystemTime::now();
        let changed = |path: &Path, slack: Duration| {
            files::changed_at(path).is_some_and(|at| at + slack > time && at <= now)
        };
        self.needs().iter().any(|path| match cache::entry_holding(path) {
            Some(entry) => changed(&seal::file_of(entry), Duration::ZERO),
            None if self.failure.is_none() => false,
            None => changed(path, TICK) || path.canonicalize().is_ok_and(|to| changed(&to, TICK)),
        })
    }
}

/// Gives `tool` a program that is known to be good, in the sandbox of `launch`, and says how that
/// failed.
fn try_toolchain(tool: Tool, launch: &Launch, worker: &mut Worker) -> Result<Option<String>> {
    let (Ok(program), Ok(folder)) = (tool.path(), tempfile::tempdir()) else { return Ok(None) };
    let (argument, source) = tool.self_test();
    if let Some(text) = source {
        let file = folder.path().join(argument);
        fs::write(&file, text).map_err(Error::writing(&file))?;
    }
    let mut test = Launch {
        argv: vec![program.clone().into(), argument.into()],
        dir: folder.path().into(),
        env: launch.variables().map(|(key, value)| (key.clone(), value.clone())).collect(),
        access: launch.access.clone(),
        ..Launch::default()
    };
    test.access.write = vec![test.dir.clone()];
    let Err(failure) = worker.run(&test, SELF_TEST_LIMIT)? else { return Ok(None) };
    let last = failure.output.lines().rfind(|line| !line.trim().is_empty());
    let said = last.map(|line| format!(" (`{}`)", rules::text::excerpt(line))).unwrap_or_default();
    let (program, how) = (program.display(), failure.how);
    Ok(Some(format!("{program} does not work: given a good program, it {how}{said}")))
}
