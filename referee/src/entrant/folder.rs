//! A bot given as a folder: its `bot.toml`, or else its entry point.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::build::Build;
use super::command::CommandLine;
use super::files::{Files, is_litter};
use super::language::Language;
use super::source::Inspected;
use super::{Program, recipe};
use crate::error::{Error, Result};
use crate::input::{self, Strings, TomlFile};

const FILE_NAME: &str = "bot.toml";
const NAME_THE_ENTRY: &str = "call the main file bot.* or main.*, or add a bot.toml with `run`";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BotFile {
    run: Option<Strings>,
    build: Option<Strings>,
    authors: Option<Strings>,
}

pub(super) fn inspect(folder: &Path) -> Result<Inspected> {
    let mut files = Files::under(&unwrapped(folder)?)?;
    let own = |path: &&PathBuf| path.as_os_str().eq_ignore_ascii_case(FILE_NAME);
    let Some(path) = files.paths.iter().filter(own).max() else {
        let program = discover(&files)?;
        return Ok(Inspected { program, version: files.hash(&[])?, authors: Vec::new() });
    };
    let (BotFile { run, build, authors }, source) = TomlFile::read(&files.root.join(path))?;
    let source = &source;
    let at = |key| move |error| source.blame(&[key], error);
    let read = |given, key| CommandLine::read(given, &files.root).map_err(at(key));
    let run = run.map(|run| read(run, "run")).transpose()?;
    let build = build.map(|build| read(build, "build")).transpose()?;
    let program = match (run, build) {
        (None, None) => discover(&files)?,
        (None, Some(_)) => {
            let error =
                Error::input("`build` needs a `run`").remedy("add the command that starts it");
            return Err(at("build")(error));
        }
        (Some(run), Some(build)) => {
            let build = build.in_copy().map_err(at("build"))?;
            Program::Built(Build::new(&files, vec![build], run.in_copy().map_err(at("run"))?))
        }
        (Some(run), None) => {
            // What it names is part of the bot even where it looks like litter.
            let named = run.paths().into_iter().filter(|path| path.is_file());
            let named = named.filter_map(|path| Some(path.strip_prefix(&files.root).ok()?.into()));
            let more: Vec<_> = named.filter(|path| !files.paths.contains(path)).collect();
            files.paths.extend(more);
            start(&run, &files).map_err(at("run"))?
        }
    };
    let authors = authors.map_or(Vec::new(), Strings::into_list);
    Ok(Inspected { program, version: files.hash(&[])?, authors })
}

/// The folder inside any wrappers that hold nothing else, as unpacked archives often have.
fn unwrapped(folder: &Path) -> Result<PathBuf> {
    let mut entries = input::entries(folder)?;
    entries.retain(|path| !is_litter(path));
    match &entries[..] {
        [only] if only.is_dir() && !only.is_symlink() => unwrapped(only),
        _ => Ok(folder.to_owned()),
    }
}

fn start(run: &CommandLine, files: &Files) -> Result<Program> {
    let own = run
        .own_program()
        .and_then(|program| files.paths.iter().find(|path| files.root.join(path) == program));
    match own {
        Some(entry) => recipe::for_entry(files, entry, &run.words()[1..]),
        None => run.launch().map(Program::InPlace),
    }
}

fn discover(files: &Files) -> Result<Program> {
    if files.paths.iter().any(|path| path.as_os_str() == "Cargo.toml") {
        return recipe::cargo(files);
    }
    recipe::for_entry(files, entry_point(files)?, &[])
}

fn entry_point(files: &Files) -> Result<&Path> {
    let all = || files.paths.iter().map(PathBuf::as_path);
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut candidates: Vec<_> = all().filter(|path| Language::of(path).is_some()).collect();
    if candidates.is_empty() {
        candidates.extend(all().filter(|path| recipe::is_runnable(&files.root.join(path))));
    }
    let is_named = |path: &Path| matches!(stem(path).as_str(), "bot" | "main");
    let named = candidates.iter().filter(|path| is_named(path));
    let top = named.map(|path| path.components().count()).min();
    let is_test = |path: &Path| {
        path.iter().any(|part| part.to_string_lossy().to_lowercase().starts_with("test"))
    };
    let has_main = |path: &Path| Language::of(path).is_some_and(|l| l.has_main(&files.text(path)));
    // Each sign narrows the choice, unless no candidate shows it.
    let signs: [&dyn Fn(&Path) -> bool; 4] = [
        &|path| is_named(path) && Some(path.components().count()) == top,
        &|path| !is_test(path),
        &has_main,
        &|path| is_named(path) && files.text(path).contains("ready"),
    ];
    for sign in signs {
        if candidates.len() > 1 && candidates.iter().any(|path| sign(path)) {
            candidates.retain(|path| sign(path));
        }
    }
    let listed = |paths: &[&Path]| {
        let names: Vec<_> = paths.iter().take(5).map(|path| path.display().to_string()).collect();
        names.join(", ") + if paths.len() > 5 { ", …" } else { "" }
    };
    match candidates[..] {
        [entry] => Ok(entry),
        [bot, main] if is_named(bot) && is_named(main) && stem(bot) != stem(main) => {
            Ok(if stem(bot) == "bot" { bot } else { main })
        }
        [] if files.paths.is_empty() => {
            Err(Error::input("its folder is empty").remedy("put the bot's source in it"))
        }
        [] => {
            let held = listed(&all().collect::<Vec<_>>());
            Err(Error::input(format!("its folder holds no program, only {held}"))
                .remedy(format!("add {} source, or a bot.toml with `run`", Language::NAMES)))
        }
        _ => Err(Error::input(format!("any of {} could be its main file", listed(&candidates)))
            .remedy(NAME_THE_ENTRY)),
    }
}
