//! From a tournament file to checked settings and entrants.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use common::input::{self, Strings, TomlFile};
use common::{Error, Reporter, Result};
use entrants::{Entrants, EntrantsBuilder, Harness, RulesProgram, class_folder, digest};
use rules::any::{Origin, Rules};
use tournaments::{Format, Playoff, Qualifier};

use crate::check::CheckOptions;
use crate::game::Impossible;
use crate::sections::{Contents, Pairs};
use crate::time::TimeLimit;
use crate::{
    CheckSettings, GameOptions, GradeOptions, LimitOptions, Opening, OpeningOptions, Schedule,
    Scoring, Settings, StageSettings,
};

/// What a folder's own tournament file is called.
pub const FILE_NAME: &str = "tournament.toml";
const MOST_ROUNDS: u32 = 200;

/// A tournament file, or the defaults for a folder of bots that has no such file.
pub struct TournamentFile {
    contents: Contents,
    source: Option<TomlFile>,
    /// The folder that the file's paths are relative to.
    base: PathBuf,
}

impl TournamentFile {
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Contents)
    }

    pub fn read(path: &Path) -> Result<TournamentFile> {
        if path.is_dir() {
            if let Some(file) = input::find(path, FILE_NAME).filter(|file| !file.is_dir()) {
                return TournamentFile::read(&file);
            }
            let contents = Contents { folder: Some(".".into()), ..Contents::default() };
            return Ok(TournamentFile { contents, source: None, base: path.to_owned() });
        }
        let (mut contents, source): (Contents, _) = TomlFile::read(path)?;
        // A folder's own file need not say that the bots are beside it.
        if contents.bots.is_empty() && input::name_of(path).eq_ignore_ascii_case(FILE_NAME) {
            contents.folder.get_or_insert(".".into());
        }
        let base = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(TournamentFile { contents, source: Some(source), base })
    }

    pub fn demo() -> Result<TournamentFile> {
        let (contents, source) = TomlFile::parse(Path::new("demo.toml"), tournaments::DEMO)?;
        Ok(TournamentFile { contents, source: Some(source), base: PathBuf::new() })
    }

    pub fn name(&self) -> Option<String> {
        self.contents.name.clone()
    }

    pub fn seed(&self) -> Option<u64> {
        self.contents.seed
    }

    /// The file's own path, if there is a file.
    pub fn path(&self) -> Option<&Path> {
        self.source.as_ref().map(|source| &*source.path)
    }

    /// The `[grades]` section, if the file has one.
    pub fn grades(&self) -> Option<GradeOptions> {
        self.contents.grades.clone().map(|grades| grades.anchored(&self.base))
    }

    /// The real path of the folder of submissions, unless that path is not valid Unicode.
    pub fn folder(&self) -> Option<PathBuf> {
        let folder = input::find(&self.base, self.contents.folder.as_ref()?)?;
        folder.canonicalize().ok().filter(|real| real.to_str().is_some())
    }

    /// Places `error` at the first of `keys` that the file has.
    pub fn blame(&self, keys: &[&str], error: Error) -> Error {
        match &self.source {
            Some(source) => source.blame(keys, error),
            None => error,
        }
    }

    /// Merges the file with the flags, which win over it, and checks the result.
    pub fn resolve(
        &self,
        seed: Option<u64>,
        opening: &OpeningOptions,
        scoring: Option<Scoring>,
        game: GameOptions,
        limits: LimitOptions,
        reporter: &'static dyn Reporter,
    ) -> Result<(Settings, Option<CheckOptions>)> {
        let Contents { qualifier, playoff, .. } = &self.contents;
        let has_time_flag = limits.has_time();
        let own = self.contents.limits.clone().anchored(&self.base);
        let limits = limits.over(own.map_err(|error| self.blame(&["limits.allow_read"], error))?);
        limits.check_clock().map_err(|error| self.blame(&["limits.clock"], error))?;
        let merged = self.game(game)?.load(&limits, None, reporter)?;
        let origin = merged.origin()?;
        let by_flag = opening.read(&origin, reporter)?;
        let opening =
            |stage| by_flag.clone().map_or_else(|| self.opening(stage, &origin, reporter), Ok);
        let time_ms = |own: Option<TimeLimit>| own.filter(|_| !has_time_flag).map(|t| t.0);
        let pairs = |own: Option<Pairs>, usual| own.map_or(usual, |pairs| pairs.0.get().into());

        let scoring = scoring.or(qualifier.scoring).unwrap_or_default();
        let usual = Qualifier::default();
        let tiebreaks = qualifier.tiebreaks.as_ref().map(|all| all.iter().map(|t| t.0).collect());
        let qualifier = StageSettings {
            format: Qualifier {
                format: qualifier.format.map_or(usual.format, |format| format.0),
                pairs: pairs(qualifier.pairs, usual.pairs),
                tiebreaks: tiebreaks.unwrap_or(usual.tiebreaks),
                group_size: qualifier.group_size,
                rounds: qualifier.rounds,
                against: qualifier.against.clone().map(Strings::into_list).unwrap_or_default(),
            },
            opening: opening("qualifier")?,
            time_ms: time_ms(qualifier.time),
        };
        self.check_format(&qualifier.format)?;
        let usual = Playoff::default();
        let playoff = StageSettings {
            format: Playoff {
                size: playoff.size.unwrap_or(usual.size),
                pairs: pairs(playoff.pairs, usual.pairs),
                third_place: playoff.third_place.unwrap_or(usual.third_place),
            },
            opening: opening("playoff")?,
            time_ms: time_ms(playoff.time),
        };
        let game = merged.narrowed_to(&origin.rules.clone().into());
        let check = self.check(game, limits.clone().with_time(qualifier.time_ms, &origin.rules))?;
        let (check, check_options) = check.unzip();
        let schedule = Schedule::Tournament { qualifier, playoff, check, scoring };
        Ok((Settings::new(seed, origin, limits, schedule), check_options))
    }

    /// The name, the `opening` and the `openings` of each section that may have them, `[game]` last.
    fn opening_keys(&self) -> [(&str, Option<usize>, Option<&String>); 3] {
        let Contents { qualifier, playoff, game, .. } = &self.contents;
        [
            ("qualifier", qualifier.opening, qualifier.openings.as_ref()),
            ("playoff", playoff.opening, playoff.openings.as_ref()),
            ("game", game.opening, game.openings.as_ref()),
        ]
    }

    /// The opening that the section called `stage` asks for, or else that of `[game]`.
    fn opening(&self, stage: &str, origin: &Origin, reporter: &dyn Reporter) -> Result<Opening> {
        let sections =
            self.opening_keys().into_iter().filter(|(name, ..)| [stage, "game"].contains(name));
        for (section, opening, file) in sections {
            let openings =
                file.map(|text| self.find(text, &format!("{section}.openings"))).transpose()?;
            let read = OpeningOptions { opening, openings }.read(origin, reporter);
            let at_key = |error| match opening {
                Some(_) => self.blame(&[&format!("{section}.opening")], error),
                None => error,
            };
            if let Some(opening) = read.map_err(at_key)? {
                return Ok(opening);
            }
        }
        Ok(Opening::default())
    }

    /// The file that `key` names.
    fn find(&self, text: &str, key: &str) -> Result<PathBuf> {
        let missing = Error::input(format!("there is no file `{text}`"))
            .remedy("give its path from the tournament file's own folder");
        input::find(&self.base, text).ok_or_else(|| self.blame(&[key], missing))
    }

    /// The game that `flags` and `[game]` choose together.
    fn game(&self, flags: GameOptions) -> Result<GameOptions> {
        let own = self.contents.game.clone().moved(|path| self.base.join(path));
        let merged = flags.over(own.clone());
        let Err(Impossible { error, keys }) = merged.origin() else { return Ok(merged) };
        let keys: Vec<_> = keys.iter().map(|key| format!("game.{key}")).collect();
        let keys: Vec<_> = keys.iter().map(String::as_str).collect();
        Err(if own.origin().is_ok() { error } else { self.blame(&keys, error) })
    }

    fn check_format(&self, qualifier: &Qualifier) -> Result<()> {
        let Qualifier { format, group_size, rounds, against, .. } = qualifier;
        let refuse = |key, cause: &str, remedy: &str| {
            let error = Error::input(cause).remedy(remedy);
            Err(self.blame(&[&format!("qualifier.{key}"), "qualifier.format"], error))
        };
        for (key, is_set, needed) in [
            ("group_size", group_size.is_some(), Format::Groups),
            ("rounds", rounds.is_some(), Format::Swiss),
            ("against", !against.is_empty(), Format::Gauntlet),
        ] {
            if is_set && *format != needed {
                let cause = format!("`{key}` means nothing in a {format}");
                return refuse(key, &cause, &format!("set format = \"{needed}\", or remove it"));
            }
        }
        if *format == Format::Gauntlet && against.is_empty() {
            let remedy = "list the names of the bots that everyone meets";
            refuse("against", "a gauntlet needs `against`", remedy)
        } else if group_size.is_some_and(|size| size < 2) {
            refuse("group_size", "a group needs 2 entrants or more", "give 4 or more")
        } else if rounds.is_some_and(|rounds| !(1..=MOST_ROUNDS).contains(&rounds)) {
            let cause = format!("a Swiss has 1 to {MOST_ROUNDS} rounds");
            refuse("rounds", &cause, "change it, or leave it out")
        } else {
            Ok(())
        }
    }

    /// Reads `[check]` into what the run stores, and the options that the check is made from.
    fn check(
        &self,
        game: GameOptions,
        limits: LimitOptions,
    ) -> Result<Option<(CheckSettings, CheckOptions)>> {
        let Some(section) = &self.contents.check else { return Ok(None) };
        let find = |text: &String| self.find(text, "check.positions");
        let positions = section.positions.as_ref().map(find).transpose()?;
        let text = positions.as_ref().map(|path| input::read_text(path, 4)).transpose()?;
        let hash = text.map(|text| digest(text.split_whitespace()));
        let (seed, required) = (section.seed, section.required.unwrap_or(true));

        let options =
            CheckOptions { game, limits, seed, positions, harness: None, is_for_students: true };
        Ok(Some((CheckSettings { required, seed, positions: hash }, options)))
    }

    /// Finds the bots that a gauntlet is against, which then count as staff.
    pub fn resolve_gauntlet(&self, settings: &mut Settings, entrants: &mut Entrants) -> Result<()> {
        let Schedule::Tournament { qualifier, .. } = &mut settings.schedule else { return Ok(()) };
        for name in &mut qualifier.format.against {
            let names = entrants.entered.iter().map(|entrant| entrant.entry.name.as_str());
            let found = input::one_of(name, names);
            *name = found.map_err(|error| self.blame(&["qualifier.against"], error))?.into();
            for entrant in &mut entrants.entered {
                entrant.entry.staff |= entrant.entry.name == *name;
            }
        }
        Ok(())
    }

    /// The `pairs` of each staff bot that sets them, by the name that it has among `entrants`.
    pub fn staff_pairs(
        &self,
        settings: &Settings,
        entrants: &Entrants,
    ) -> Result<BTreeMap<String, u32>> {
        let usual = settings.qualifier().map_or(1, |qualifier| qualifier.format.pairs);
        let mut all = BTreeMap::new();
        // The entrants begin with the file's own bots, in order.
        for (index, (bot, entrant)) in self.contents.bots.iter().zip(&entrants.entered).enumerate()
        {
            let Some(pairs) = bot.pairs.map(|pairs| u32::from(pairs.0.get())) else { continue };
            let at = |error| self.blame(&[&format!("bots.{index}.pairs")], error);
            if !entrant.entry.staff {
                return Err(at(Error::input("only a staff bot can have its own number of pairs")
                    .remedy("add `staff = true`, or set `pairs` under [qualifier] for everyone")));
            } else if pairs < usual {
                return Err(at(Error::input(format!("every match already has {usual} pairs"))
                    .remedy("give a larger number, or leave it out")));
            }
            all.insert(entrant.entry.name.clone(), pairs);
        }
        Ok(all)
    }

    /// The harness that the file names, or else the empty default.
    pub fn harness(&self) -> Result<Harness> {
        let found = self.contents.harness.as_ref().map(|text| Harness::find(text, &self.base));
        found.unwrap_or(Ok(Harness::default())).map_err(|error| self.blame(&["harness"], error))
    }

    /// The entrants, and the submissions that cannot enter.
    pub fn entrants(&self, harness: Harness, rules: &Rules) -> Result<Entrants> {
        let at =
            |index: usize, key: &str, error| self.blame(&[&format!("bots.{index}.{key}")], error);
        let positions = self.contents.check.as_ref().and_then(|check| check.positions.as_ref());
        let openings = self.opening_keys().into_iter().filter_map(|(.., file)| file);
        let staff_files: Vec<_> = openings.chain(positions).cloned().collect();
        // Bots may not read the tournament file, because it holds the seed.
        let mut secrets: Vec<_> = self.source.iter().map(|source| source.path.clone()).collect();
        secrets.extend(staff_files.iter().filter_map(|name| input::find(&self.base, name)));
        harness.check_apart_from(self.folder().iter().chain(&secrets))?;
        let mut builder = EntrantsBuilder::new(&self.base, harness);
        RulesProgram::of(rules).inspect(|program| builder.set_aside(&program.path));
        for (index, bot) in self.contents.bots.iter().enumerate() {
            let takes_harness = bot.harness != Some(false);
            builder.enter(&bot.run, takes_harness).map_err(|error| at(index, "run", error))?;
            if bot.staff {
                builder.make_last_staff();
            }
            if let Some(name) = &bot.name {
                builder.name_last(name).map_err(|error| at(index, "name", error))?;
            }
        }
        if let Some(folder) = &self.contents.folder {
            builder.enter_folder(folder).map_err(|error| self.blame(&["folder"], error))?;
        }
        let mut entrants = builder.inspect().map_err(|(index, error)| at(index, "run", error))?;
        // The staff's own files may lie among the submissions.
        let mut own = staff_files;
        own.extend(self.grades().unwrap_or_default().paths().map(|path| input::name_of(path)));
        entrants
            .skipped
            .retain(|skipped| skipped.submission.is_some() || !own.contains(&skipped.name));
        // Nor may bots read the folders where an import keeps other versions of the submissions.
        if let Some(class) = self.folder() {
            secrets.extend(class_folder::ALL.map(|name| class.join(name)));
        }
        entrants.secrets.extend(secrets.iter().flat_map(|path| path.canonicalize()));
        Ok(entrants)
    }
}
