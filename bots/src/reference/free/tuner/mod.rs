//! Making the network's weights from nothing, by self-play.
//!
//! In each generation the best weights so far play against themselves, and new weights are fitted
//! to the latest games. They become the best if `referee match --sprt` finds them stronger.

mod fit;
mod games;

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use self::fit::Lessons;
use self::games::Game;
use super::network::{Row, WEIGHTS, Weights};

const HEADER: &str = "# Made by the example `tune`. `network.rs` says what each row is.\n";
/// For each generation, the positions that it plays and the effort of each move. Any further
/// generations are like the last.
const GENERATIONS: [(usize, u64); 9] = [
    (10_000, 300),
    (15_000, 400),
    (25_000, 500),
    (40_000, 600),
    (60_000, 800),
    (90_000, 1000),
    (130_000, 1200),
    (170_000, 1500),
    (200_000, 2000),
];
/// New weights are fitted to the games of this many generations, so many times over.
const REMEMBERED: usize = 3;
const EPOCHS: usize = 8;
const MATCH: &str = "--game gomoku --time 10ms --margin 1s --sprt 0,40 --games 600 --reuse \
                     --sandbox off --seed 1 --format json";

/// Where the tuner works, and with what.
pub struct Tuner<'a> {
    /// The `referee` program.
    pub referee: &'a Path,
    /// The program that calls [`use_weights`] and plays as `reference`, when it is given `play FILE`.
    pub player: &'a Path,
    /// It gets `best.txt`, and each generation's games and weights.
    pub folder: &'a Path,
    /// How many games are played at once.
    pub threads: usize,
}

/// Makes `reference` play with the weights in a file. It must come before the first move.
pub fn use_weights(file: &Path) -> io::Result<()> {
    WEIGHTS.set(read(file)?).map_err(|_| io::Error::other("the weights are already in use"))
}

impl Tuner<'_> {
    /// Goes on until the folder has so many `generations`, and reports each in a line.
    pub fn run(&self, generations: usize, mut report: impl Write) -> io::Result<()> {
        let best = self.folder.join("best.txt");
        if !best.exists() {
            fs::create_dir_all(self.folder)?;
            write(&best, &fit::random_weights(&mut ChaCha8Rng::seed_from_u64(0)))?;
        }
        let made = |generation: usize| self.folder.join(format!("weights-{generation}.txt"));
        for generation in (0..generations).filter(|&generation| !made(generation).exists()) {
            let games = self.latest_games(generation, &read(&best)?)?;
            let mut weights = read(&generation.checked_sub(1).map_or(best.clone(), made))?;
            let rng = &mut ChaCha8Rng::seed_from_u64(generation as u64);
            let mut lessons = Lessons::new(&games);
            let loss = lessons.fit(&mut weights, EPOCHS, rng);

            let new = self.folder.join("new.txt");
            write(&new, &weights)?;
            let result = self.compare([&new, &best], &games)?;
            let is_stronger = result["sprt"]["accepted"] == "elo1";
            if is_stronger {
                fs::copy(&new, &best)?;
            }
            fs::rename(new, made(generation))?;
            writeln!(
                report,
                "generation {generation}: {} positions, loss {:.3} in values and {:.3} in ranks; \
                 {} wins, {} draws and {} losses, {}",
                lessons.len(),
                loss.value,
                loss.ranks,
                result["wins"],
                result["draws"],
                result["losses"],
                if is_stronger { "the new best" } else { "not shown to be stronger" },
            )?;
        }
        Ok(())
    }

    /// Plays this generation's games unless the folder has them, and adds those just before it.
    fn latest_games(&self, generation: usize, weights: &Weights) -> io::Result<Vec<Game>> {
        let file = |generation: usize| self.folder.join(format!("games-{generation}.json"));
        if !file(generation).exists() {
            let (positions, nodes) = GENERATIONS[generation.min(GENERATIONS.len() - 1)];
            let play = |thread: usize| {
                let rng = &mut ChaCha8Rng::seed_from_u64((generation << 16 | thread) as u64);
                games::play(weights, positions / self.threads, nodes, rng)
            };
            let games: Vec<_> = thread::scope(|scope| {
                let threads: Vec<_> =
                    (0..self.threads).map(|n| scope.spawn(move || play(n))).collect();
                threads
                    .into_iter()
                    .flat_map(|thread| thread.join().expect("it does not panic"))
                    .collect()
            });
            fs::write(file(generation), serde_json::to_vec(&games)?)?;
        }
        let mut games = Vec::new();
        for generation in (0..=generation).rev().take(REMEMBERED) {
            games.extend(serde_json::from_slice::<Vec<Game>>(&fs::read(file(generation))?)?);
        }
        Ok(games)
    }

    /// The result of a match between two files of weights, from the level openings of `games`.
    fn compare(&self, files: [&Path; 2], games: &[Game]) -> io::Result<Value> {
        let (openings, run) = (self.folder.join("openings.txt"), self.folder.join("match"));
        fs::write(&openings, games.iter().filter_map(Game::level_opening).collect::<String>())?;
        if run.exists() {
            fs::remove_dir_all(&run)?;
        }
        let bots = files.map(|file| {
            let words = [self.player, Path::new("play"), file].map(Path::to_string_lossy);
            shell_words::join(words)
        });
        let mut command = Command::new(self.referee);
        command.arg("match").args(bots).args(MATCH.split_whitespace()).stderr(Stdio::piped());
        command.arg("--openings").arg(openings).arg("--out").arg(run);
        let output = command.args(["--jobs", &self.threads.to_string()]).output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

fn read(file: &Path) -> io::Result<Weights> {
    Weights::parse(&fs::read_to_string(file)?)
        .ok_or_else(|| io::Error::other(format!("{} is no file of weights", file.display())))
}

fn write(file: &Path, weights: &Weights) -> io::Result<()> {
    let line =
        |row: &Row| row.map(|number| ((number * 1000.0).round() as i32).to_string()).join(" ");
    let lines: String = weights.0.iter().map(|row| line(row) + "\n").collect();
    fs::write(file, format!("{HEADER}{lines}"))
}
