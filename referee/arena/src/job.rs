//! Running a build step to its end.

use std::io;
use std::time::Duration;

use tokio::time::timeout;

use crate::capture::Capture;
use crate::os::{Budget, Keepers, Pipes};
use crate::{Launch, denial};

/// How a program failed, and what it printed.
#[derive(Debug)]
pub struct JobFailure {
    /// A clause such as "exited with status 1".
    pub how: String,
    /// Whether it ran out of time.
    pub timed_out: bool,
    /// The start and the end of its output.
    pub output: String,
    /// What to do, if confinement is the likely cause.
    pub denial: Option<String>,
}

pub(crate) async fn run(
    keepers: &Keepers,
    launch: &Launch,
    limit: Duration,
) -> io::Result<Result<(), JobFailure>> {
    let (mut process, Pipes { input, output, errors }) =
        match keepers.launch(launch, Budget::BUILD).await? {
            Ok(started) => started,
            Err(why) => {
                let how = format!("could not be launched: {why}");
                return Ok(Err(JobFailure {
                    how,
                    timed_out: false,
                    output: String::new(),
                    denial: None,
                }));
            }
        };
    drop(input);
    let log = Capture::default();
    let to_the_end = async {
        tokio::join!(process.exit(), log.clone().drain(errors), log.clone().drain(output))
    };
    let exit = timeout(limit, to_the_end).await.map(|(exit, (), ())| exit);
    keepers.retire(process).await;
    let how = match exit {
        Ok(exit) if exit.is_success() => return Ok(Ok(())),
        Ok(exit) => exit.to_string(),
        Err(_) => format!("did not finish within {} s", limit.as_secs()),
    };
    let output = String::from_utf8_lossy(&log.take()).into_owned();
    let denial = denial::explain(keepers.sandbox().tier(), launch, &output);
    Ok(Err(JobFailure { how, timed_out: exit.is_err(), output, denial }))
}
