//! Turning Ctrl-C and its kin into an orderly stop.

use arena::Stop;
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::error::{Error, Result};

/// A stop that is raised at the first signal. The second ends the referee at once, which loses
/// nothing either: finished games are in the log, and the keepers end the bots.
pub(crate) fn stop_on_interrupt() -> Result<Stop> {
    let stop = Stop::default();
    // Once caught, SIGXFSZ leaves a write past the file size limit to fail like any other.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ]).map_err(Error::host)?;
    let raised = stop.clone();
    std::thread::spawn(move || {
        for _ in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            if raised.is_raised() {
                signal_hook::low_level::exit(130);
            }
            raised.raise();
        }
    });
    Ok(stop)
}

/// Has Ctrl-C end a command that has nothing to save or clear up.
pub(crate) fn exit_on_interrupt() -> Result<()> {
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_shutdown(SIGINT, 130, always)
        .map(drop)
        .map_err(Error::host)
}
