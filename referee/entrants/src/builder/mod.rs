//! Gathering a run's entrants, and giving each a name of its own.

mod ignored;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use common::input::{self, Strings, folded};
use common::{Error, Reporter, Result};

use self::ignored::submissions_among;
use crate::class_folder::ARRIVING;
use crate::language::{Language, imports, module_name};
use crate::limits::{NAME_LIMIT, REASON_LIMIT, clipped};
use crate::source::Source;
use crate::{
    Entrant, Entrants, Entry, Harness, Skipped, Submission, assemble, files, program, tidy,
};

const ENTRANT_LIMIT: usize = 2000;

struct Candidate {
    source: Result<Source>,
    given: String,
    harness: Harness,
    name: String,
    /// Whether the user chose the name, so that it may not be changed.
    is_named: bool,
    /// Whether it came from a folder of submissions, so that the others can play without it.
    is_submission: bool,
    is_staff: bool,
}

impl Candidate {
    fn new(source: Result<Source>, given: String, harness: Harness, name: String) -> Candidate {
        let (is_named, is_submission, is_staff) = (false, false, false);
        Candidate { source, given, harness, name, is_named, is_submission, is_staff }
    }

    fn submission(&self) -> Result<Option<Submission>> {
        let Ok(Source::Folder(folder)) = &self.source else { return Ok(None) };
        Submission::read(folder)
    }

    fn inspect(&self, submission: Option<Submission>, taken: &[PathBuf]) -> Result<Entrant> {
        let source = self.source.as_ref().map_err(Error::clone)?;
        let problem = submission.as_ref().and_then(|submission| submission.problem.as_ref());
        let bot = assemble::inspect(source, &self.harness, taken)
            .and_then(|bot| program::check_length(&bot.program).map(|()| bot))
            .map_err(|error| problem.map_or(error, Error::input))?;
        let submitters = submission.iter().flat_map(|s| &s.authors).map(|a| a.name.clone());
        let authors = if bot.authors.is_empty() { submitters.collect() } else { bot.authors };
        let (name, run, staff) = (self.name.clone(), self.given.clone(), self.is_staff);
        let (version, fingerprint) = (bot.version, bot.fingerprint);
        Ok(Entrant {
            entry: Entry { name, run, version, authors, staff, submission, fingerprint },
            notes: bot.notes,
            harness: self.harness.clone(),
            given_paths: source.paths(),
            may_run_referee: staff || matches!(source, Source::Command(_) | Source::Builtin(_)),
            is_assembled: bot.is_assembled,
            program: bot.program,
            stamp: bot.files.stamp(),
            files: bot.files,
            owned: bot.owned,
        })
    }
}

pub struct EntrantsBuilder {
    base: PathBuf,
    harness: Harness,
    candidates: Vec<Candidate>,
    /// The paths of bots that take no part, and that are no part of another bot either.
    set_aside: Vec<PathBuf>,
}

impl EntrantsBuilder {
    /// An empty list whose paths count from `base`, with a harness for its files and folders.
    pub fn new(base: &Path, harness: Harness) -> EntrantsBuilder {
        EntrantsBuilder {
            base: base.to_owned(),
            harness,
            candidates: Vec::new(),
            set_aside: Vec::new(),
        }
    }

    pub fn enter(&mut self, given: &Strings, takes_harness: bool) -> Result<()> {
        let (prefix, bot) = Harness::of_prefix(given);
        let (source, name) = Source::find(&bot, &self.base)?;
        let built_in = prefix.as_ref().and_then(|prefix| prefix.built_in);
        if let (Some(built_in), Source::Human | Source::Builtin(_)) = (built_in, &source) {
            return Err(Error::input(format!("`{name}` is not {}", built_in.noun))
                .remedy(format!("leave out `{}:`", built_in.name)));
        }
        let takes_harness = takes_harness && matches!(source, Source::File(_) | Source::Folder(_));
        let harness = prefix.or(takes_harness.then(|| self.harness.clone())).unwrap_or_default();
        let given = match given {
            Strings::One(text) => text.clone(),
            Strings::Many(words) => shell_words::join(words),
        };
        self.push(Candidate::new(Ok(source), given, harness, tidy(&name)))
    }

    /// Enters the staff's file or folder at `path`. A file comes without the sources beside it,
    /// which may be students' bots, and one of which could take the place of a module that it uses.
    pub(crate) fn enter_alone(&mut self, path: &Path) -> Result<()> {
        let (source, name) = Source::at(path)?;
        if let Source::File(file) = &source {
            let beside = input::entries(file.parent().unwrap_or(file))?.into_iter();
            self.set_aside.extend(beside.filter(|other| other.is_file() && other != file));
        }
        let found =
            Candidate::new(Ok(source), path.display().to_string(), Harness::default(), name);
        self.push(Candidate { is_staff: true, ..found })
    }

    /// Keeps the file or folder at this real path from entering, or being part of an entrant.
    pub fn set_aside(&mut self, path: &Path) {
        self.set_aside.push(path.to_owned());
    }

    /// Names the bot that was entered last.
    pub fn name_last(&mut self, name: &str) -> Result<()> {
        if name.trim().is_empty() || name.chars().count() > NAME_LIMIT {
            return Err(Error::input(format!("a name has 1 to {NAME_LIMIT} characters"))
                .remedy("change it, or leave `name` out"));
        }
        let name = tidy(name);
        let same = |other: &&Candidate| other.is_named && folded(&other.name) == folded(&name);
        if let Some(other) = self.candidates.iter().find(same) {
            return Err(Error::input(format!("two bots are named `{}`", other.name))
                .remedy("give each its own `name`"));
        }
        if let Some(last) = self.candidates.last_mut() {
            (last.name, last.is_named) = (name, true);
        }
        Ok(())
    }

    /// Makes the bot that was entered last a staff bot, which plays without taking a place.
    pub fn make_last_staff(&mut self) {
        if let Some(last) = self.candidates.last_mut() {
            last.is_staff = true;
        }
    }

    /// Enters each bot file and sub-folder of `folder` that has not been entered by itself.
    pub fn enter_folder(&mut self, folder: &str) -> Result<()> {
        let Some(found) = input::find(&self.base, folder).filter(|path| path.is_dir()) else {
            let cause = format!("there is no folder {}", self.base.join(folder).display());
            let remedy = "give its path from the tournament file's own folder";
            return Err(Error::input(cause).remedy(remedy));
        };
        if found.join(ARRIVING).exists() {
            let class = found.components().as_path().display();
            let cause =
                format!("an import into {class} has not finished, so entrants may be missing");
            let remedy = "wait for it, or repeat the `referee import` command";
            return Err(Error::input(cause).remedy(remedy));
        }
        let mut entered = self.paths();
        entered.extend(self.harness.path().map(PathBuf::from));
        let entries = input::entries(&found)?;
        let helpers = helpers(&entries);
        for path in submissions_among(&entries) {
            if path.canonicalize().is_ok_and(|real| entered.contains(&real)) {
                continue;
            }
            let (source, name) = match Source::at(&path) {
                _ if helpers.contains(&path) => {
                    (Err(Error::input("it is a helper that other files import")), String::new())
                }
                Ok((source, name)) => (Ok(source), tidy(&name)),
                Err(error) => (Err(error), String::new()),
            };
            let found = Candidate::new(source, input::name_of(&path), self.harness.clone(), name);
            self.push(Candidate { is_submission: true, ..found })?;
        }
        Ok(())
    }

    fn push(&mut self, candidate: Candidate) -> Result<()> {
        if self.candidates.len() == ENTRANT_LIMIT {
            return Err(Error::input(format!("there are more than {ENTRANT_LIMIT} entrants"))
                .remedy("split them over several tournaments"));
        }
        self.candidates.push(candidate);
        Ok(())
    }

    fn paths(&self) -> Vec<PathBuf> {
        let entered = self.candidates.iter().flat_map(|c| &c.source).flat_map(Source::paths);
        entered.chain(self.set_aside.iter().cloned()).collect()
    }

    /// Works out how each bot runs. An error comes with the index of the bot that it concerns.
    pub fn inspect(self) -> Result<Entrants, (usize, Error)> {
        let taken = self.paths();
        let mut entrants =
            Entrants { paths: taken.clone(), harness: self.harness, ..Entrants::default() };
        let mut is_named = Vec::new();
        // A reason may be passed on to a student, who has no use for the organiser's own paths.
        let base = Path::new(".").join(&self.base).canonicalize().unwrap_or_default();
        let base = base.parent().map_or(String::new(), |_| format!("{}/", base.display()));
        for (index, candidate) in self.candidates.iter().enumerate() {
            let submission = candidate.submission();
            match submission.clone().and_then(|submission| candidate.inspect(submission, &taken)) {
                Ok(entrant) => {
                    entrants.entered.push(entrant);
                    is_named.push(candidate.is_named);
                }
                Err(error) if candidate.is_submission && error.is_input() => {
                    let cause = clipped(&error.cause.replace(&base, ""), REASON_LIMIT);
                    let reason = Error { cause, ..error }.summary().replace(&base, "");
                    let (name, submission) = (tidy(&candidate.given), submission.ok().flatten());
                    entrants.skipped.push(Skipped { name, reason, submission });
                }
                Err(error) => {
                    let cause = format!("cannot enter `{}`: {}", candidate.given, error.cause);
                    return Err((index, Error { cause, ..error }));
                }
            }
        }
        number_namesakes(&mut entrants.entered, &is_named);
        Ok(entrants)
    }
}

/// The loose sources that others import, and that could not be bots themselves.
fn helpers(entries: &[PathBuf]) -> Vec<PathBuf> {
    let (mut imported, mut helpers) = (HashSet::new(), Vec::new());
    for path in entries.iter().filter(|path| path.is_file()) {
        let Some(language) = Language::of(path) else { continue };
        let (text, module) = (files::text_of(path), module_name(path));
        imported.extend(imports(&text).filter(|word| *word != module));
        if !language.has_main(&text) && !text.contains("ready") {
            helpers.push(path.clone());
        }
    }
    helpers.retain(|path| imported.contains(&module_name(path)));
    helpers
}

/// Adds a number to each name that is taken. A name that the user chose is always kept.
fn number_namesakes(entrants: &mut [Entrant], is_named: &[bool]) {
    let mut entries: Vec<_> = entrants.iter_mut().map(|e| &mut e.entry).zip(is_named).collect();
    entries.sort_by_key(|(_, is_named)| !**is_named);
    let mut used = HashSet::new();
    entries.retain(|(entry, _)| !used.insert(folded(&entry.name)));
    for (entry, _) in entries {
        let numbered = (2..).map(|number| format!("{}-{number}", entry.name));
        let mut free = numbered.filter(|name| used.insert(folded(name)));
        entry.name = free.next().expect("there are more numbers than entrants");
    }
}

impl Entrants {
    /// The bots that the command line names.
    pub fn named(bots: &[&str], harness: Harness, reporter: &dyn Reporter) -> Result<Entrants> {
        let mut builder = EntrantsBuilder::new(Path::new(""), harness);
        for &bot in bots {
            builder.enter(&Strings::One(bot.into()), true)?;
        }
        let entrants = builder.inspect().map_err(|(_, error)| error)?;
        entrants.report_notes(reporter);
        Ok(entrants)
    }

    /// One of these bots alone, as its files and its harness are now. The files of the other bots
    /// stay their own, and it does not matter whether those bots still work.
    pub fn inspect_again(&self, entrant: &Entrant) -> Result<Entrants> {
        let here = Path::new("");
        let harness = match self.harness.path() {
            Some(folder) => Harness::find(&folder.to_string_lossy(), here)?,
            None => self.harness.clone(),
        };
        let mut builder = EntrantsBuilder::new(here, harness);
        builder.set_aside = self.paths.iter().filter(|path| path.exists()).cloned().collect();
        builder.enter(&Strings::One(entrant.entry.run.clone()), true)?;
        builder.inspect().map_err(|(_, error)| error)
    }
}
