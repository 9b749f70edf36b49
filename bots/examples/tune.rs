//! Makes the weights of `reference` for free placement, which are in `src/reference/free/weights.txt`.
//!
//! `cargo run --release -p connectn-bots --features tools --example tune -- REFEREE FOLDER GENERATIONS [THREADS]`
//!
//! The result is `best.txt` in the folder. The same command goes on where an earlier one stopped.

#![expect(clippy::disallowed_methods, reason = "it is a program, so it may print")]

use std::error::Error;
use std::path::{self, Path};
use std::{env, io, thread};

use connectn_bots::tools::{Tuner, use_weights};
use connectn_bots::{Builtin, serve};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match &arguments[..] {
        [play, file] if play == "play" => {
            use_weights(Path::new(file))?;
            let reference = Builtin::parse("reference").expect("it is a built-in")?;
            Ok(serve(&reference, io::stdin().lock(), io::stdout().lock())?)
        }
        [referee, folder, generations, threads @ ..] => {
            let cores = thread::available_parallelism()?;
            let tuner = Tuner {
                referee: Path::new(referee),
                player: &env::current_exe()?,
                folder: &path::absolute(folder)?,
                threads: threads.first().map_or(Ok(cores), |threads| threads.parse())?.get(),
            };
            Ok(tuner.run(generations.parse()?, io::stdout())?)
        }
        _ => {
            Err("give the referee's path, a folder, a number of generations, and any threads"
                .into())
        }
    }
}
