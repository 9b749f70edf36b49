//! The zip with which Gradescope runs `referee check` on each submission.

mod container;
mod glibc;
mod opponent;
mod packed;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use common::{Error, Reporter, Result, input};
use entrants::Harness;
use runner::check::{CheckSuite, Opponents};
use settings::{CheckOptions, GameOptions, LimitOptions, MatchOptions};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::container::Budget;
use self::opponent::Opponent;
use self::packed::packed;

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Python,
    Javascript,
    Java,
    Racket,
    C,
    Rust,
}

impl Language {
    fn of(source: &Path) -> Option<Language> {
        use entrants::Language as Source;
        Some(match Source::of(source)? {
            Source::Python => Language::Python,
            Source::JavaScript => Language::Javascript,
            Source::Java => Language::Java,
            Source::Racket => Language::Racket,
            Source::C | Source::Cpp => Language::C,
            Source::Rust => Language::Rust,
        })
    }

    /// Each command that the language needs, with the Debian or Ubuntu package that has it.
    fn tools(self) -> &'static str {
        match self {
            Language::Python => "python3:python3",
            Language::Javascript => "node:nodejs",
            Language::Java => "javac:default-jdk-headless",
            Language::Racket => "racket:racket",
            Language::C => "c++:g++ make:make",
            Language::Rust => "cargo:cargo",
        }
    }
}

pub struct Autograder {
    pub out: PathBuf,
    /// The languages to install; all of them if this is empty.
    pub languages: Vec<Language>,
    pub seed: u64,
    pub positions: Option<PathBuf>,
    pub points: u32,
    pub matches: MatchOptions,
    pub harness: Harness,
    /// Any rules program has been loaded.
    pub game: GameOptions,
    pub limits: LimitOptions,
}

impl Autograder {
    pub fn write(&self, reporter: &dyn Reporter) -> Result<()> {
        let (opponents, budget) = self.check(reporter)?;
        let program = read(&common::files::own_program()?)?;
        let warnings = budget.warnings.iter().cloned().chain(glibc::warning(&program));
        warnings.for_each(|warning| reporter.warn(&warning));
        let files = self.files(program, &opponents, &budget)?;
        input::ordinary(&self.out)?;
        let write = || -> io::Result<()> {
            let mut zip = ZipWriter::new(File::create(&self.out)?);
            let options = SimpleFileOptions::default().compression_level(Some(1));
            for (name, bytes) in &files {
                zip.start_file(name, options.unix_permissions(0o755))?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish().map(drop)?)
        };
        write().map_err(Error::unusable(&self.out))?;
        reporter.note(&format!("A bot may use {} MiB of memory.", budget.memory_bytes >> 20));
        if !opponents.is_empty() {
            reporter.note(&format!(
                "It plays {} games against each opponent. Enable the leaderboard in the \
                 assignment's settings.",
                budget.games
            ));
        }
        Ok(())
    }

    /// Refuses what could not work on Gradescope, and shares out its time and memory.
    fn check(&self, reporter: &dyn Reporter) -> Result<(Vec<Opponent>, Budget)> {
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            let cause = "the zip holds this very program, and Gradescope runs Linux on x86-64";
            return Err(Error::input(cause).remedy("make it on such a machine"));
        } else if self.limits.is_unlimited() {
            let cause = "with --time none, a bot could run for ever";
            return Err(Error::input(cause).remedy("give a time"));
        }
        let options = CheckOptions {
            game: self.game.clone(),
            limits: self.limits.clone(),
            seed: self.seed,
            positions: self.positions.clone(),
            harness: None,
            is_for_students: true,
        };
        let suite = CheckSuite::new(&options)?;
        // An opponent that the check would refuse on Gradescope is refused now.
        Opponents::find(&self.matches, &options, &self.harness, reporter)?;
        let find = |given: &String| Opponent::find(given, &self.harness, &self.out);
        let opponents = self.matches.opponents()?.iter().map(find).collect::<Result<Vec<_>>>()?;
        let (rules, games) = (self.game.rules().ok(), self.matches.games());
        let budget = Budget::new(suite.longest(), rules, &self.limits, &opponents, games);
        Ok((opponents, budget))
    }

    /// The name and the contents of each file in the zip.
    fn files(
        &self,
        program: Vec<u8>,
        opponents: &[Opponent],
        budget: &Budget,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        self.harness.check_apart_from(self.positions.iter().chain([&self.out]))?;
        // The harness keeps its name, because the commands in a student's report repeat it.
        let harness = self.harness.path().map(|path| format!("harness/{}", input::name_of(path)));
        let (game, rules_files) = self.game_in_zip()?;
        let mut files = vec![
            ("setup.sh".into(), self.setup_script(harness.as_deref(), &rules_files).into()),
            (
                "run_autograder".into(),
                self.run_script(&game, harness.as_deref(), opponents, budget).into(),
            ),
            ("referee".into(), program),
            ("seed.txt".into(), format!("{}\n", self.seed).into()),
        ];
        if let Some(path) = &self.positions {
            files.push(("positions.txt".into(), read(path)?));
        }
        if let Some((root, folder)) = self.harness.path().zip(harness) {
            for inner in self.harness.files() {
                files.push((format!("{folder}/{}", inner.display()), read(&root.join(inner))?));
            }
        }
        for (name, path) in opponents.iter().flat_map(Opponent::files).chain(&rules_files) {
            files.push((name.clone(), read(path)?));
        }
        Ok(files)
    }

    /// The game as `run_autograder` names it, and the files of its rules program. The program keeps
    /// its name, which is the game's.
    fn game_in_zip(&self) -> Result<(GameOptions, Vec<(String, PathBuf)>)> {
        let Some(path) = self.game.program() else { return Ok((self.game.clone(), Vec::new())) };
        let (place, files) = packed(&settings::find_program(path)?, "rules", &self.out)?;
        Ok((self.game.clone().moved(|_| format!("../source/{place}").into()), files))
    }

    /// The rules program needs its language too, whichever the students may use.
    fn setup_script(
        &self,
        harness_folder: Option<&str>,
        rules_files: &[(String, PathBuf)],
    ) -> String {
        let all = Language::value_variants();
        let languages = if self.languages.is_empty() { all } else { &self.languages };
        let of_rules = rules_files.iter().filter_map(|(_, path)| Language::of(path));
        let mut tools: Vec<_> = languages.iter().map(|language| language.tools()).collect();
        for needed in of_rules.map(Language::tools) {
            if !tools.contains(&needed) {
                tools.push(needed);
            }
        }
        let harness = shell_words::quote(harness_folder.unwrap_or_default());
        include_str!("setup.sh")
            .replace("# tools", &format!("tools+=({})", tools.join(" ")))
            .replace("harness=''", &format!("harness={harness}"))
    }

    fn run_script(
        &self,
        game: &GameOptions,
        harness_folder: Option<&str>,
        opponents: &[Opponent],
        budget: &Budget,
    ) -> String {
        let mut flags = [game.flags(), self.limits.flags()].concat();
        flags.extend(self.limits.time_flag());
        flags.extend(budget.memory_flag.clone());
        flags.extend(opponents.iter().map(|bot| format!("--against={}", bot.argument())));
        flags.extend((!opponents.is_empty()).then(|| format!("--games={}", budget.games)));
        // The seed is secret, so it is in a file: any user can read a command line.
        flags.push("--seed-file=../source/seed.txt".into());
        flags.push(format!("--points={}", self.points));
        flags.extend(self.positions.as_ref().map(|_| "--positions=../source/positions.txt".into()));
        let folder = harness_folder.map(|folder| format!("../source/{folder}"));
        let harness = folder.or(self.harness.name_for_students());
        flags.extend(harness.map(|harness| format!("--harness={harness}")));
        let flags = format!("flags+=({})", shell_words::join(flags));
        include_str!("run_autograder").replace("# flags", &flags)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::reading(path))
}
