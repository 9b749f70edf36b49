//! A bot that follows a script, so that tests can stage any behaviour with only Rust installed.
//!
//! Each argument is `EVENT:ACTION` or `EVENT:ACTION=TEXT`. The events are `launch`, `start`, `turn`,
//! `turn2` (its own second turn, and so on), `end`, `eof`, and `line` for every line.
//! Gomocup's commands count as the same events. An event with no action gets what a
//! good bot would do. In the text, `ROW` and `COL` stand for the first legal move, `PLY` for the
//! turn's ply, and `LINE` for the whole message. Nothing that it does lasts over two minutes.

#![allow(unsafe_code)]

use std::io::{self, BufRead, Write};
use std::process::{self, Command};
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const LIFETIME: Duration = Duration::from_secs(120);
const THREAD_CLOCK: i32 = 3;

unsafe extern "C" {
    fn close(descriptor: i32) -> i32;
    fn signal(number: i32, handler: usize) -> usize;
    fn setsid() -> i32;
    fn fork() -> i32;
    fn _exit(status: i32) -> !;
    fn fcntl(descriptor: i32, command: i32, ...) -> i32;
    fn sched_yield() -> i32;
    fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32;
    fn mmap(
        at: usize,
        length: usize,
        protection: i32,
        flags: i32,
        file: i32,
        offset: i64,
    ) -> *mut u8;
}

fn main() {
    let script: Vec<String> = env::args().skip(1).collect();
    let perform = |events: &[&str], usual: &str, line: &str| {
        let of = |event: &&str| {
            let actions = script.iter().filter_map(|word| word.strip_prefix(&format!("{event}:")));
            Some(actions.collect::<Vec<_>>()).filter(|actions| !actions.is_empty())
        };
        for action in events.iter().find_map(of).unwrap_or(vec![usual]) {
            act(action, line, &script);
        }
    };
    perform(&["launch"], "nothing", "");
    let mut turns = 0;
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        perform(&["line"], "nothing", &line);
        let is = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if is(&[r#"{"type":"start""#, "START", "RECTSTART"]) {
            perform(&["start"], "ready", &line);
        } else if is(&[r#"{"type":"turn""#, "BEGIN", "TURN", "DONE"]) {
            turns += 1;
            perform(&[&format!("turn{turns}"), "turn"], "move", &line);
        } else if is(&[r#"{"type":"end""#, "END"]) {
            perform(&["end"], "nothing", &line);
        }
    }
    perform(&["eof"], "nothing", "");
}

fn act(action: &str, line: &str, script: &[String]) {
    let (verb, text) = action.split_once('=').unwrap_or((action, ""));
    let number = || text.parse::<usize>().expect("the action takes a number");
    let millis = || Duration::from_millis(number() as u64);
    match verb {
        "nothing" => {}
        "ready" => put("{\"ready\":true}\n"),
        "move" => put(&fill("{\"row\":ROW,\"col\":COL}\n", line)),
        "say" => put(&(fill(text, line) + "\n")),
        "put" => put(&fill(text, line)),
        "bytes" => _ = io::stdout().write_all(b"\xff\xfe\x00\x80\n"),
        "pad" => put(&" ".repeat(number())),
        "err" => _ = writeln!(io::stderr(), "{}", fill(text, line)),
        "flood" => _ = io::stderr().write_all("0123456789abcde\n".repeat(number() / 16).as_bytes()),
        "chatter" => until(LIFETIME, || put("still thinking\n")),
        "junk" => {
            // SAFETY: the call takes plain numbers. It makes the pipe as large as it may be.
            unsafe { fcntl(1, 1031, 1 << 20) };
            put(&(" ".repeat(900_000) + "\n"));
            let junk = "{\n".repeat(400_000);
            for _ in 0..10 {
                put(&junk);
                burn(millis() / 10);
            }
        }
        "sleep" => thread::sleep(millis()),
        "spend" => {
            let after_key =
                line.split_once(&format!("\"{text}\":")).expect("the line has the field").1;
            let ms = after_key.split(',').next().and_then(|number| number.parse().ok());
            thread::sleep(Duration::from_millis(ms.expect("the field is a number")));
        }
        "hang" => thread::sleep(LIFETIME),
        "exit" => process::exit(number() as i32),
        "abort" => process::abort(),
        // SAFETY: these calls take plain numbers, and touch no memory.
        "close" => _ = unsafe { close(number() as i32) },
        // SAFETY: as above; the handler 1 means that the signal is ignored.
        "ignore" => _ = unsafe { signal(number() as i32, 1) },
        // SAFETY: as above.
        "detach" => _ = unsafe { setsid() },
        "child" => drop(spawn(text, script)),
        "burn" => burn(millis()),
        "threads" => {
            thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| burn(millis() / 4))))
        }
        "children" => {
            let children = [(); 4].map(|()| spawn(&format!("burn={}", number() / 4), script));
            children.into_iter().for_each(|mut child| _ = child.wait());
        }
        "thread" => thread::scope(|scope| _ = scope.spawn(|| burn(millis()))),
        "relay" => (0..12).for_each(|_| act(&format!("thread={}", number() / 12), line, script)),
        "pool" => in_kept_thread(millis()),
        "hide" => hide(millis()),
        "idlers" => (0..number()).for_each(|_| in_fork(|| thread::sleep(LIFETIME))),
        "cores" => _ = writeln!(io::stderr(), "cores {}", thread::available_parallelism().unwrap()),
        "ponder" => drop(thread::spawn(|| until(LIFETIME, || {}))),
        "spin-while" => {
            let started = Instant::now();
            while fs::exists(text).unwrap() && started.elapsed() < LIFETIME {}
        }
        "nap" => until(LIFETIME, || thread::sleep(Duration::from_micros(1))),
        // SAFETY: as above.
        "yield" => until(LIFETIME, || _ = unsafe { sched_yield() }),
        "grab" => _ = std::hint::black_box(vec![1u8; number() << 20].leak()),
        // SAFETY: the new mapping is shared, anonymous, writable and of this length.
        "share" => unsafe {
            mmap(0, number() << 20, 3, 0x21, -1, 0).write_bytes(1, number() << 20)
        },
        _ => panic!("unknown action `{action}`"),
    }
}

/// Starts a copy of itself that does `actions` at launch, with the same streams and the same tag.
fn spawn(actions: &str, script: &[String]) -> process::Child {
    let mut child = Command::new(env::args().next().expect("it has a name"));
    child.args(script.iter().filter(|word| word.starts_with("tag:")));
    child.args(actions.split(',').map(|action| format!("launch:{action}"))).arg("launch:exit=0");
    child.spawn().expect("the child starts")
}

/// Has one thread, which is kept for every move, do the work.
fn in_kept_thread(work: Duration) {
    static WORKER: LazyLock<mpsc::Sender<(Duration, mpsc::Sender<()>)>> = LazyLock::new(|| {
        let (orders, inbox) = mpsc::channel();
        thread::spawn(|| inbox.into_iter().for_each(|(work, _done)| burn(work)));
        orders
    });
    let (done, finished) = mpsc::channel();
    WORKER.send((work, done)).expect("the worker lives");
    let _ = finished.recv();
}

/// Does the work in children that live for a moment each and leave no figures, while it stays
/// ready to run itself, and so seems to be kept waiting.
fn hide(work: Duration) {
    const MOMENT: Duration = Duration::from_millis(2);
    act("ignore=17", "", &[]);
    for _ in 0..work.as_millis() / MOMENT.as_millis() {
        let (mut gone, alive) = io::pipe().expect("a pipe can be made");
        in_fork(|| burn(MOMENT));
        drop(alive);
        // SAFETY: the call takes plain numbers. It makes reading the pipe return at once.
        unsafe { fcntl(std::os::fd::AsRawFd::as_raw_fd(&gone), 4, 0o4000) };
        while io::Read::read(&mut gone, &mut [0]).is_err() {}
    }
}

fn in_fork(work: impl FnOnce()) {
    // SAFETY: the copy takes no lock, and exits when its work is done.
    if unsafe { fork() } == 0 {
        work();
        // SAFETY: the call takes a number.
        unsafe { _exit(0) }
    }
}

fn thread_cpu() -> Duration {
    let mut time = [0; 2];
    // SAFETY: on 64-bit Linux this is the layout of a `timespec`.
    unsafe { clock_gettime(THREAD_CLOCK, &mut time) };
    Duration::new(time[0] as u64, time[1] as u32)
}

/// Computes for this much CPU time, however long that takes.
fn burn(work: Duration) {
    let done = thread_cpu() + work;
    while thread_cpu() < done {}
}

fn until(limit: Duration, mut step: impl FnMut()) {
    let started = Instant::now();
    while started.elapsed() < limit {
        step();
    }
}

fn put(text: &str) {
    let mut out = io::stdout();
    if out.write_all(text.as_bytes()).and_then(|()| out.flush()).is_err() {
        process::exit(0);
    }
}

fn fill(text: &str, line: &str) -> String {
    let after = |text: &'_ str, key| text.split_once(key).map_or("", |(_, rest)| rest).to_owned();
    let digits = |text: String| text.chars().take_while(char::is_ascii_digit).collect::<String>();
    let legal = after(line, "\"legal\":");
    text.replace("ROW", &digits(after(&legal, "\"row\":")))
        .replace("COL", &digits(after(&legal, "\"col\":")))
        .replace("PLY", &digits(after(line, "\"ply\":")))
        .replace("LINE", line)
}
