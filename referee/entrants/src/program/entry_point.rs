//! Which of a folder's files starts the bot.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use common::{Error, Result};

use super::recipe;
use crate::files::Files;
use crate::language::{Language, imports, is_source, is_test, module_name};
use crate::litter::is_part_of_a_virtualenv;

const REMEDY: &str = "call the main file bot.* or main.*, or add a bot.toml with `run`";

const RULES_HELPER: &str = "rules_support";

struct Candidate<'a> {
    path: &'a Path,
    /// In lower case.
    stem: String,
    has_main: bool,
    /// Whether the file contains "ready", which every bot must print.
    says_ready: bool,
    /// Whether it is a rules program in Python.
    is_rules: bool,
}

impl Candidate<'_> {
    /// How many folders deep the file lies, if it has one of the usual names of a main file.
    fn named_depth(&self) -> Option<usize> {
        matches!(self.stem.as_str(), "bot" | "main" | "__main__").then(|| self.path.iter().count())
    }
}

pub(crate) fn find(files: &Files) -> Result<&Path> {
    // After `python -m venv .`, pip's own main files lie among the bot's.
    let is_virtualenv = files.paths.iter().any(|path| path == Path::new("pyvenv.cfg"));
    let is_own = |path: &&Path| {
        let top = path.iter().next().unwrap_or_default().to_string_lossy();
        !(is_virtualenv && is_part_of_a_virtualenv(&top))
    };
    let all = || files.paths.iter().map(PathBuf::as_path).filter(is_own);
    let mut paths: Vec<_> = all().filter(|path| Language::of(path).is_some()).collect();
    if paths.is_empty() {
        paths.extend(all().filter(|path| recipe::is_runnable(&files.root.join(path))));
    }
    let mut imported = HashSet::new();
    let (mut candidates, mut has_protocol) = (Vec::new(), false);
    for path in paths {
        let (text, language) = (files.text(path), Language::of(path));
        imported.extend(imports(&text).filter(|_| !is_test(path)));
        has_protocol |= path.iter().count() == 1 && text.contains("\"ready\"");
        candidates.push(Candidate {
            path,
            stem: module_name(path),
            has_main: language.is_some_and(|language| language.has_main(&text)),
            says_ready: text.contains("ready"),
            is_rules: imports(&text).any(|module| module == RULES_HELPER),
        });
    }
    let top = candidates.iter().filter_map(Candidate::named_depth).min();
    // Each sign narrows the choice, unless no candidate shows it.
    let signs: [&dyn Fn(&Candidate<'_>) -> bool; 10] = [
        &|file| top.is_some() && file.named_depth() == top,
        &|file| !is_test(file.path),
        &|file| file.stem != RULES_HELPER,
        // Beside a bot's protocol, the rules are only a copy for its search.
        &|file| file.is_rules != has_protocol,
        &|file| file.has_main && file.says_ready,
        &|file| (file.has_main || file.says_ready) && !imported.contains(&file.stem),
        &|file| file.has_main,
        &|file| file.says_ready,
        &|file| file.stem == "bot",
        &|file| matches!(file.stem.as_str(), "submission" | "agent"),
    ];
    for sign in signs {
        if candidates.iter().any(sign) {
            candidates.retain(sign);
        }
    }
    match &candidates[..] {
        [entry] => Ok(entry.path),
        [] if files.paths.is_empty() => {
            Err(Error::input("its folder is empty").remedy("put the bot's source in it"))
        }
        [] if all().next().is_none() => {
            Err(Error::input("its folder holds nothing but a virtualenv")
                .remedy("put the bot's source beside pyvenv.cfg, or add a bot.toml with `run`"))
        }
        [] => Err(Error::input(format!("its folder holds no program, only {}", listed(all())))
            .remedy(format!("add {} source, or a bot.toml with `run`", Language::NAMES))),
        several => {
            let names = listed(several.iter().map(|file| file.path));
            Err(Error::input(format!("any of {names} could be its main file")).remedy(REMEDY))
        }
    }
}

/// Which of the staff's files starts a `joined` folder. Returns `None` if they are all helpers.
pub(crate) fn of_harness(joined: &Files, staffs: &[PathBuf]) -> Result<Option<PathBuf>> {
    let sources = || staffs.iter().filter(|path| is_source(path));
    if let Some(named) = sources().find(|path| module_name(path) == "harness") {
        return Ok(Some(named.clone()));
    }
    let texts = joined.paths.iter().filter(|path| is_source(path)).map(|path| joined.text(path));
    let imported: HashSet<_> = texts.flat_map(|text| imports(&text).collect::<Vec<_>>()).collect();
    let can_start = |path: &&PathBuf| {
        let (text, language, module) = (joined.text(path), Language::of(path), module_name(path));
        let is_script =
            matches!(language, Some(Language::Python | Language::JavaScript | Language::Racket));
        let starts = language.is_some_and(|language| language.has_main(&text))
            || is_script && text.contains("ready");
        matches!(module.as_str(), "bot" | "main") || starts && !imported.contains(&module)
    };
    let paths: Vec<_> = sources().filter(can_start).cloned().collect();
    if paths.is_empty() {
        return Ok(None);
    }
    let found = find(&Files { root: joined.root.clone(), paths }).map(PathBuf::from);
    found.map(Some).map_err(|error| {
        Error::input(format!("in the harness, {}", error.cause))
            .remedy("call its main file harness.*, or give `run` in its harness.toml")
    })
}

/// The first five of `paths`, for a message.
pub(crate) fn listed(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let mut names = paths.into_iter().map(|path| path.as_ref().display().to_string());
    let first: Vec<_> = names.by_ref().take(5).collect();
    first.join(", ") + if names.next().is_some() { ", …" } else { "" }
}
