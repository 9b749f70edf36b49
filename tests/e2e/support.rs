//! A folder to work in, the referee to run there, and scripted bots.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub(crate) use crate::process::{Outcome, Process, TIMEOUT};

pub(crate) const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

/// What to do without, for the best tier of this host and for the basic one.
pub(crate) const TIERS: [&str; 2] = ["", "namespaces"];

/// The `PATH` of every command. The referee starts Python and Node.js to find them before each
/// build, which is slow, so they are hidden unless the ignored tests, which need them, are run.
static SEARCH_PATH: LazyLock<String> = LazyLock::new(|| {
    let usual = std::env::var("PATH").unwrap();
    if std::env::args().any(|word| word == "--ignored" || word == "--include-ignored") {
        return usual;
    }
    let hidden = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hidden");
    fs::create_dir_all(&hidden).unwrap();
    for name in ["python3", "python", "node", "nodejs"] {
        let _ = std::os::unix::fs::symlink("/bin/false", hidden.join(name));
    }
    format!("{}:{usual}", hidden.display())
});

/// A temporary folder, and the layers of the sandbox that its commands do without.
pub(crate) struct TestDir(tempfile::TempDir, &'static str);

impl TestDir {
    pub(crate) fn new() -> TestDir {
        TestDir::without("")
    }

    /// For tests that play many games and are not about bots: the basic tier launches them faster.
    pub(crate) fn basic() -> TestDir {
        TestDir::without("namespaces")
    }

    /// A folder on a host that lacks these layers of the sandbox.
    pub(crate) fn without(layers: &'static str) -> TestDir {
        let dir = TestDir(tempfile::tempdir().unwrap(), layers);
        fs::create_dir(dir.path(".tmp")).unwrap();
        dir
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &TestDir {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Makes `bin/NAME` a program, and returns a `PATH` on which it comes first.
    pub(crate) fn install(&self, name: &str, program: impl AsRef<[u8]>) -> String {
        let file = self.write(&format!("bin/{name}"), program).path("bin").join(name);
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        format!("{}:{}", self.path("bin").display(), *SEARCH_PATH)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    /// The names in a folder, in order.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.map(|e| e.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The files of this name in the cache.
    pub(crate) fn cached(&self, name: &str) -> Vec<PathBuf> {
        let files = walkdir::WalkDir::new(self.path(".cache")).into_iter().flatten();
        files.filter(|entry| entry.file_name() == name).map(|entry| entry.into_path()).collect()
    }

    /// Replaces the text of a file with what `change` makes of it.
    pub(crate) fn edit(&self, name: &str, change: impl FnOnce(String) -> String) -> &TestDir {
        self.write(name, change(self.read(name)))
    }

    /// Cuts a run's log down to its first lines.
    pub(crate) fn keep_lines(&self, run: &str, count: usize) {
        let path = format!("{run}/games.jsonl");
        self.edit(&path, |log| log.split_inclusive('\n').take(count).collect());
    }

    /// Any program, set up to work in this folder.
    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.env("REFEREE_CACHE", self.path(".cache")).env("TMPDIR", self.path(".tmp"));
        command.env("REFEREE_WITHOUT", self.1).env("PATH", &*SEARCH_PATH);
        command.env_remove("CLICOLOR_FORCE").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The referee with these arguments, which are split as a shell would split them.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(REFEREE);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    pub(crate) fn start(&self, arguments: &str) -> Process {
        Process::from(&mut self.command(arguments))
    }

    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.start(arguments))
    }

    pub(crate) fn run_typing(&self, arguments: &str, typed: &str) -> Outcome {
        let mut process = Process::from(self.command(arguments).stdin(Stdio::piped()));
        process.child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        Outcome::of(process)
    }

    /// Runs a line of `sh`, which must succeed. In it `$0` is the referee.
    #[track_caller]
    pub(crate) fn sh(&self, line: &str) -> Outcome {
        Outcome::of(self.program("sh").args(["-c", line, REFEREE])).ok()
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }

    /// Makes `folder` a bot that plays the first legal move.
    pub(crate) fn submit(&self, folder: &str) -> &TestDir {
        // With no run bit, so that it is run from a copy, and never from a file still being written.
        self.write(&format!("{folder}/player"), fs::read(puppet()).unwrap());
        self.write(&format!("{folder}/bot.toml"), "run = './player'")
    }

    /// Makes `folder` the rules program of `tests/bots/heap.rs`.
    pub(crate) fn heap(&self, folder: &str) -> &TestDir {
        self.write(&format!("{folder}/rules"), fs::read(compile("heap")).unwrap());
        self.write(&format!("{folder}/bot.toml"), "run = './rules'")
    }

    /// A field of the report of `doctor`, which is run once for each kind of host.
    fn doctor(&self, field: &str) -> String {
        static REPORTS: Mutex<BTreeMap<&str, Value>> = Mutex::new(BTreeMap::new());
        let mut reports = REPORTS.lock().unwrap();
        reports.entry(self.1).or_insert_with(|| self.json("doctor"))[field].as_str().unwrap().into()
    }

    /// The best tier of the sandbox here.
    pub(crate) fn tier(&self) -> String {
        self.doctor("tier")
    }

    /// The best clock here.
    pub(crate) fn clock(&self) -> String {
        self.doctor("clock")
    }

    pub(crate) fn can_start_programs(&self) -> bool {
        matches!(self.tier().as_str(), "full" | "none") || self.clock() == "cgroup"
    }

    /// What the bot in a seat, from 0, printed in one game of a run.
    pub(crate) fn log(&self, run: &str, game: &Value, seat: usize) -> String {
        let span = &game["logs"][seat];
        let file = self.read(&format!("{run}/logs/{}", span["file"].as_str().unwrap_or_default()));
        let [offset, bytes] =
            ["offset", "bytes"].map(|key| span[key].as_u64().unwrap_or(0) as usize);
        file[offset..][..bytes].to_owned()
    }

    /// The command line of a bot that follows `script`; see `tests/bots/puppet.rs`.
    pub(crate) fn puppet_command(&self, script: &[&str]) -> String {
        let start = [puppet().to_str().unwrap().to_owned(), self.tag()];
        shell_words::join(start.iter().map(String::as_str).chain(script.iter().copied()))
    }

    /// The same, as one argument of the referee or one value in a TOML file.
    pub(crate) fn puppet(&self, script: &[&str]) -> String {
        format!("\"{}\"", self.puppet_command(script).replace('\\', "\\\\").replace('"', "\\\""))
    }

    /// Writes `t.toml`, with `settings` and then a `[[bots]]` for each name and command.
    pub(crate) fn tournament(&self, settings: &str, bots: &[(&str, &str)]) -> &TestDir {
        let section = |&(name, run): &(&str, &str)| {
            let run = if run.starts_with('"') { run.into() } else { format!("{run:?}") };
            format!("[[bots]]\nname = {name:?}\nrun = {run}\n")
        };
        let sections: String = bots.iter().map(section).collect();
        self.write("t.toml", format!("{settings}\n{sections}"))
    }

    /// The whole lines of a run's log.
    pub(crate) fn games(&self, run: &str) -> Vec<Value> {
        let log = self.read(&format!("{run}/games.jsonl"));
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn tag(&self) -> String {
        format!("tag:x{}", self.0.path().file_name().unwrap().to_str().unwrap())
    }

    /// The ids of this test's puppets that are still running.
    pub(crate) fn puppets_running(&self) -> Vec<String> {
        let is_ours = |entry: &fs::DirEntry| {
            let line = fs::read_to_string(entry.path().join("cmdline")).unwrap_or_default();
            line.split('\0').any(|word| word == self.tag())
        };
        let ours = fs::read_dir("/proc").unwrap().flatten().filter(is_ours);
        ours.map(|entry| entry.file_name().into_string().unwrap()).collect()
    }

    /// The id of the running puppet whose script has `word`.
    pub(crate) fn puppet_with(&self, word: &str) -> String {
        self.puppets_running()
            .into_iter()
            .find(|id| proc_file(id, "cmdline").contains(word))
            .unwrap()
    }

    /// Whether no bot is running and no scratch folder is left.
    pub(crate) fn is_tidy(&self) -> bool {
        self.puppets_running().is_empty() && self.list(".tmp").is_empty()
    }
}

impl Outcome {
    #[track_caller]
    pub(crate) fn ok(self) -> Outcome {
        assert_eq!(self.status, Some(0), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok().out).unwrap()
    }

    /// Checks that it succeeded, and that standard output says each of `phrases`.
    #[track_caller]
    pub(crate) fn prints(self, phrases: &[&str]) {
        says(&self.ok().out, phrases);
    }

    /// What a check that failed has printed.
    #[track_caller]
    pub(crate) fn faulted(self) -> String {
        assert_eq!(self.status, Some(1), "{}{}", self.out, self.err);
        self.out
    }

    /// Checks the status, and that standard error says each of `phrases`.
    #[track_caller]
    pub(crate) fn fails(self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        says(&self.err, phrases);
    }
}

#[track_caller]
pub(crate) fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is missing from:\n{text}");
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < TIMEOUT, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2) + started.elapsed() / 50);
    }
}

pub(crate) fn signal(process: &Process, signal: Signal) {
    kill_process(Pid::from_child(&process.child), signal).unwrap();
}

/// A file of a process or a thread in `/proc`.
pub(crate) fn proc_file(id: &str, file: &str) -> String {
    fs::read_to_string(format!("/proc/{id}/{file}")).unwrap()
}

/// A field in the status of a process or a thread, such as `PPid:`.
pub(crate) fn status_field(id: &str, key: &str) -> String {
    proc_file(id, "status")
        .lines()
        .find_map(|line| line.strip_prefix(key))
        .unwrap()
        .trim()
        .to_owned()
}

/// The values of one field in each of a list's objects.
pub(crate) fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

/// A file of this project.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The command line of a bot that wins and blocks but for `flaw`, as one argument of the referee.
pub(crate) fn flawed(flaw: &str) -> String {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    format!("\"'{}' {flaw}\"", BUILT.get_or_init(|| compile("flawed")).display())
}

/// The Python that `.ci/run` gives numpy, jsonschema and kaggle-environments.
pub(crate) fn full_python() -> String {
    project("target/ci-tools/python/bin/python3").display().to_string()
}

pub(crate) fn puppet() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| compile("puppet"))
}

/// Compiles a bot of `tests/bots`, unless this or another test process has done so already.
pub(crate) fn compile(name: &str) -> PathBuf {
    let source = project(&format!("tests/bots/{name}.rs"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let lock = File::create(program.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let age = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
    if age(&program) < age(&source) {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "-O", "-Cstrip=symbols", "-o"]).args([&program, &source]);
        Outcome::of(&mut rustc).ok();
    }
    program
}
