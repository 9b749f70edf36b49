//! Turning Ctrl-C and SIGTERM into an orderly stop.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use arena::Stop;
use signal_hook::consts::SIGINT;

use crate::{Error, Result};

static WAS_CTRL_C: AtomicBool = AtomicBool::new(false);
static CLEANUP_GUARDS: AtomicUsize = AtomicUsize::new(0);
const CLEANUP_TIME: Duration = Duration::from_secs(5);

/// Hold one while something that would outlive the referee still needs cleaning up. A second signal
/// is then ignored if it comes within `CLEANUP_TIME` of the first.
pub struct CleanupGuard(());

impl CleanupGuard {
    pub fn hold() -> CleanupGuard {
        CLEANUP_GUARDS.fetch_add(1, SeqCst);
        CleanupGuard(())
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        CLEANUP_GUARDS.fetch_sub(1, SeqCst);
    }
}

/// Returns the one stop that the first signal raises. A second signal ends the referee at once. No
/// finished game is lost either way, because each is in the log already.
pub fn stop_on_interrupt() -> Result<Stop> {
    static STOP: OnceLock<Result<Stop>> = OnceLock::new();
    STOP.get_or_init(raise_on_interrupt).clone()
}

fn raise_on_interrupt() -> Result<Stop> {
    let (stop, mut signals) = (Stop::default(), listen().map_err(Error::host)?);
    let raised = stop.clone();
    std::thread::spawn(move || {
        WAS_CTRL_C.store(signals.next() == Some(SIGINT), SeqCst);
        raised.raise();
        let first = Instant::now();
        if signals.any(|_| CLEANUP_GUARDS.load(SeqCst) == 0 || first.elapsed() > CLEANUP_TIME) {
            signal_hook::low_level::exit(130);
        }
    });
    Ok(stop)
}

/// Whether a person asked for the stop, and not the system or `kill`.
pub fn was_ctrl_c() -> bool {
    WAS_CTRL_C.load(SeqCst)
}

#[cfg(unix)]
fn listen() -> std::io::Result<impl Iterator<Item = i32>> {
    use signal_hook::consts::{SIGTERM, SIGXFSZ};

    // Once caught, SIGXFSZ leaves a write past the file size limit to fail like any other.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    Ok(std::iter::from_fn(move || signals.forever().find(|&signal| signal != SIGXFSZ)))
}

#[cfg(windows)]
fn listen() -> std::io::Result<impl Iterator<Item = i32>> {
    let (came, signals) = std::sync::mpsc::channel();
    ctrlc::set_handler(move || _ = came.send(SIGINT)).map_err(std::io::Error::other)?;
    Ok(signals.into_iter())
}

/// Makes Ctrl-C exit at once, for a command that has nothing to save or clean up.
pub fn exit_on_interrupt() -> Result<()> {
    let mut signals = listen().map_err(Error::host)?;
    std::thread::spawn(move || signals.next().map(|_| signal_hook::low_level::exit(130)));
    Ok(())
}
