//! A course's rules program, which is found, built and confined as a staff bot is.

use std::any::Any;
use std::path::{Path, PathBuf};

use arena::{Launch, Player, Sandbox, Stop, Tracer};
use common::{Error, Reporter, Result, signals};
use rules::any::Rules;
use rules::any::program::{NoAnswer, Program};

use crate::sandbox::{self, Confinement, Mode};
use crate::source::Source;
use crate::{EntrantsBuilder, Harness, Workers, prepare, tidy};

const MISSING_MODULE: [&str; 2] = ["No module named", "Cannot find module"];

#[derive(Debug)]
pub struct RulesProgram {
    /// The real path of its file or folder.
    pub path: PathBuf,
    /// The hash of its files.
    pub version: String,
    running: arena::any::RulesProgram,
}

impl RulesProgram {
    /// What the game of the program at `path` is called.
    pub fn name_of(path: &Path) -> Result<String> {
        Source::at(path).map(|(_, name)| tidy(&name))
    }

    /// Builds and freezes the program at `path`. It is not started until it is asked.
    pub fn prepare(
        path: &Path,
        confinement: &Confinement,
        tracer: Option<Tracer>,
        reporter: &'static dyn Reporter,
    ) -> Result<RulesProgram> {
        let mut builder = EntrantsBuilder::new(Path::new(""), Harness::default());
        builder.enter_alone(path)?;
        let alone = builder.inspect().map_err(|(_, error)| Error {
            cause: error.cause.replacen("cannot enter", "cannot run the rules program", 1),
            ..error
        })?;
        let stop = signals::stop_on_interrupt()?;
        // What a weak sandbox leaves open is reported once, when the bots are confined.
        let sandbox =
            if confinement.sandbox == Mode::Off { Sandbox::off() } else { sandbox::best(&stop)? };
        let (place, memory) = ((sandbox, stop.clone()), arena::any::RulesProgram::MEMORY_BYTES);
        let workers = Workers::in_sandbox(place, Some(1), memory, confinement, reporter)?;
        let (version, launch) = match prepare(&alone, Vec::new(), &workers)?.into_values().next() {
            Some((version, Player::Bot(launch))) => (version, launch),
            Some((_, Player::Unbuilt(why))) => {
                let cause = format!("the rules program {} did not build: {why}", path.display());
                return Err(Error::input(cause));
            }
            _ => unreachable!("a file or a folder was entered"),
        };
        let running = arena::any::RulesProgram::new(launch, sandbox, stop, tracer);
        Ok(RulesProgram { path: alone.entered[0].given_paths[0].clone(), version, running })
    }

    /// The program that another referee has prepared, as on a node of a cluster.
    pub fn prepared(launch: Launch, sandbox: Sandbox, stop: Stop) -> impl Program {
        arena::any::RulesProgram::new(launch, sandbox, stop, None)
    }

    /// The program that `rules` ask, if [`RulesProgram::prepare`] made it.
    pub fn of(rules: &Rules) -> Option<&RulesProgram> {
        (&**rules.program()? as &dyn Any).downcast_ref()
    }

    pub fn launch(&self) -> &Launch {
        &self.running.launch
    }
}

impl Program for RulesProgram {
    fn ask(&self, request: &str, on_delay: &mut dyn FnMut()) -> Result<String, NoAnswer> {
        let lacks_module = |how: &str| MISSING_MODULE.iter().any(|sign| how.contains(sign));
        self.running.ask(request, on_delay).map_err(|why| match why {
            NoAnswer::Failed(how) if lacks_module(&how) && self.path.is_file() => NoAnswer::Failed(
                how + "\nA rules program of several files is named by its folder, and not by one file.",
            ),
            other => other,
        })
    }
}
