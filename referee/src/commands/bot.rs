//! `referee bot`.

use std::io::{self, ErrorKind};

use bots::{Builtin, ServeError};

use crate::console;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The built-in's name
    name: Option<String>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let list = || {
        let line = |bot: &Builtin| format!("{:<10} {}\n", bot.name(), bot.summary());
        Builtin::ALL.iter().map(line).collect::<String>()
    };
    let Some(name) = args.name else { return console::print(&list()) };
    let unknown = || {
        Error::input(format!("there is no built-in bot `{name}`"))
            .remedy(format!("choose one of:\n{}", list()))
    };
    let bot = Builtin::parse(&name).ok_or_else(unknown)?.map_err(Error::input)?;
    match bots::serve(bot, io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => Ok(()),
        Err(ServeError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(ServeError::Io(error)) => Err(Error::host(error)),
        Err(bad) => Err(Error::input(bad)
            .remedy(format!("to play against it, use `referee play human {}`", bot.name()))),
    }
}
