//! Control groups (version 2), which count and pause all that a program has started.
//!
//! Each keeper has one, beneath the referee's own, for its programs one after another. No
//! controller is needed, and no other group is changed.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use super::{delegation, mounts, raw, tree};
use crate::clock::GroupUse;
use crate::os::does_without;

/// How many milliseconds killed processes have to leave a group that is being removed.
const REMOVAL_TRIES: u32 = 2000;

/// The referee's own group, if programs can be measured in groups beneath it.
static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let usable = || own_group().filter(|home| try_out(home).is_ok());
    let delegated = || own_group().filter(|own| shows_waiting(own) && delegation::ask());
    (!does_without("cgroup")).then(|| usable().or_else(|| delegated().and_then(|_| usable())))?
});

pub(super) fn is_available() -> bool {
    HOME.is_some()
}

fn own_group() -> Option<PathBuf> {
    let groups = tree::read("/proc/self/cgroup");
    let own = Path::new(groups.lines().find_map(|line| line.strip_prefix("0::"))?);
    let mut hierarchies = mounts::all().into_iter().filter(|mount| mount.kind == "cgroup2");
    hierarchies.find_map(|mount| Some(mount.point.join(own.strip_prefix(mount.root).ok()?)))
}

/// Linux before 5.13 does not, nor does one that was booted with pressure accounting off.
fn shows_waiting(group: &Path) -> bool {
    fs::read_to_string(group.join("cpu.pressure")).is_ok_and(|text| total(&text, "full").is_some())
}

/// Hosts advertise more than they allow, so a process is really started in a group.
fn try_out(home: &Path) -> io::Result<()> {
    let group = Group::beneath(home);
    let folder = group.make()?;
    group.controls()?.sample().ok_or(ErrorKind::Unsupported)?;
    group.path.join("cgroup.kill").metadata()?;
    raw::visit_group(folder.as_fd())
}

/// A group's place. Dropping this ends whatever is in the group, and removes it.
///
/// Both the keeper and the referee hold one, so the group goes when either of them is killed.
pub(super) struct Group {
    pub(super) path: PathBuf,
}

impl Group {
    /// A place that no other group has, if this host has groups.
    pub(super) fn fresh() -> Option<Group> {
        HOME.as_deref().map(Group::beneath)
    }

    fn beneath(home: &Path) -> Group {
        // Referees in different containers can have the same process id.
        let unique = RandomState::new().hash_one(());
        Group { path: home.join(format!("referee-{}-{unique:016x}", std::process::id())) }
    }

    /// Makes the group, and opens it.
    pub(super) fn make(&self) -> io::Result<File> {
        fs::create_dir(&self.path)?;
        File::open(&self.path)
    }

    pub(super) fn controls(&self) -> io::Result<Controls> {
        Ok(Controls {
            usage: File::open(self.path.join("cpu.stat"))?,
            pressure: File::open(self.path.join("cpu.pressure"))?,
            freeze: File::options().write(true).open(self.path.join("cgroup.freeze"))?,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        for _ in 0..REMOVAL_TRIES {
            if !fs::remove_dir(&self.path).is_err_and(|e| e.kind() == ErrorKind::ResourceBusy) {
                return;
            }
            let _ = fs::write(self.path.join("cgroup.kill"), "1");
            // An unconfined bot may be a referee itself, with groups of its own.
            let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
            let inner = entries.map(|entry| entry.path()).filter(|path| path.is_dir());
            inner.for_each(|path| drop(Group { path }));
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// A group's files, kept open because they are used at every slow move.
pub(super) struct Controls {
    usage: File,
    pressure: File,
    freeze: File,
}

impl Controls {
    pub(super) fn cpu(&self) -> Option<Duration> {
        let text = reread(&self.usage)?;
        micros(text.lines().find_map(|line| line.strip_prefix("usage_usec "))?)
    }

    pub(super) fn sample(&self) -> Option<GroupUse> {
        let (cpu, pressure) = (self.cpu()?, reread(&self.pressure)?);
        Some(GroupUse {
            cpu,
            stalled: total(&pressure, "full")?,
            crowded: total(&pressure, "some")?,
        })
    }

    pub(super) fn set_frozen(&self, is_frozen: bool) {
        // It fails only if the group is gone, and so empty.
        let _ = self.freeze.write_at(if is_frozen { b"1" } else { b"0" }, 0);
    }
}

/// The text of one of the kernel's small files, as it is now.
pub(super) fn reread(file: &File) -> Option<String> {
    let mut bytes = [0; 512];
    let length = file.read_at(&mut bytes, 0).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

fn total(pressure: &str, kind: &str) -> Option<Duration> {
    micros(pressure.lines().find(|line| line.starts_with(kind))?.split_once("total=")?.1)
}

fn micros(number: &str) -> Option<Duration> {
    number.parse().ok().map(Duration::from_micros)
}
