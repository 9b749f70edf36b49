//! Writing a starter bot, or the template of a harness or a rules program, into a folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use bots::any::starters as any;
use bots::harnesses::{self, Template};
use bots::starters;
use common::{Error, Result, input, text};
use entrants::Harness;
use rules::any::Rules;

/// Returns the name of the file to edit. The commands in its README are given `flags`.
pub fn write_bot(dir: &Path, lang: &str, rules: &Rules, flags: &str) -> Result<&'static str> {
    let starter = in_language(starters::ALL, |starter| starter.names, lang)?;
    let sources = any::sources(starter, rules).ok_or_else(|| {
        let others = starters::ALL.iter().filter(|other| any::sources(other, rules).is_some());
        let names: Vec<_> = others.map(|other| other.names[0]).collect();
        let names = names.join(" or ");
        Error::input(format!("there is no {} starter for {rules}", starter.names[0]))
            .remedy(format!("use --lang {names}; a bot of your own can be in any language"))
    })?;
    write(
        dir,
        &[sources, &[("README.md", &any::readme(starter, rules, sources[0].0, flags))]].concat(),
    )?;
    Ok(sources[0].0)
}

pub fn write_harness(dir: &Path, lang: &str, flags: &str) -> Result<&'static Template> {
    let template = in_language(harnesses::ALL, |template| template.names, lang)?;
    let harness = text::quoted(Harness::as_argument(dir));
    let readme = template.readme(&harness, flags);
    // The folder may hold the course's skeleton already, with a README of its own.
    let name = if input::find(dir, "README.md").is_some() { "HARNESS.md" } else { "README.md" };
    write(dir, &[&[template.main, template.support, (name, &readme)], template.others].concat())?;
    Ok(template)
}

/// Returns the name of the file to edit. The commands in its README name the game as `argument`.
pub fn write_rules(dir: &Path, lang: &str, argument: &str) -> Result<&'static str> {
    if in_language(starters::ALL, |starter| starter.names, lang)?.names[0] != "python" {
        return Err(Error::input("the template of a rules program is in Python")
            .remedy("leave out --lang; a program of your own can be in any language"));
    }
    write(dir, &[any::RULES, any::RULES_SUPPORT, ("README.md", &any::rules_readme(argument))])?;
    Ok(any::RULES.0)
}

fn in_language<'a, T>(all: &'a [T], names: fn(&T) -> &[&str], language: &str) -> Result<&'a T> {
    all.iter().find(|one| names(one).contains(&&*input::folded(language))).ok_or_else(|| {
        let known: Vec<_> = all.iter().map(|one| names(one)[0]).collect();
        Error::input(format!("there is nothing to write for --lang {language}"))
            .remedy(format!("give one of: {}", known.join(", ")))
    })
}

/// Writes all of `files`, or none if any is there already.
fn write(dir: &Path, files: &[(&str, &str)]) -> Result<()> {
    // Names that differ only in letter case would clash if the folder moved to macOS or Windows.
    let is_taken = |path: &PathBuf| {
        files.iter().any(|(name, _)| name.eq_ignore_ascii_case(&input::name_of(path)))
    };
    if let Some(taken) = input::entries(dir).unwrap_or_default().into_iter().find(is_taken) {
        let cause = format!("{} exists already, and nothing was written", taken.display());
        return Err(Error::input(cause).remedy("choose another folder"));
    }
    fs::create_dir_all(dir).map_err(|error| Error {
        remedy: Some("choose another folder".into()),
        ..Error::unusable(dir)(error)
    })?;
    files.iter().try_for_each(|(name, text)| {
        let path = dir.join(name);
        let file = File::create_new(&path);
        file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::writing(&path))
    })
}
