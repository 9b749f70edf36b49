//! Supplying the files of a starter, or of a template, that were not handed in.

use std::path::{Path, PathBuf};

use bots::any::starters::{begun_as, released_as};
use bots::starters::{self, Sources};
use common::input::{folded, name_of, stem_of};

use crate::access::search_folders;
use crate::cache::{Content, Contents};
use crate::language::{Language, extension};

/// For each starter, how its main file imports the protocol, and the function that students write.
const STARTER_SIGNS: [(&str, [&str; 2]); 6] = [
    ("python", ["from protocol import", "choose_move"]),
    ("javascript", ["./protocol", "chooseMove"]),
    ("java", ["Protocol.run(", "chooseMove"]),
    ("racket", ["\"protocol.rkt\"", "choose-move"]),
    ("c", ["\"protocol.h\"", "choose_move"]),
    ("rust", ["mod protocol;", "choose_move"]),
];

/// How each language spells a name that the starters of version 0.1.0 did not have.
const NEWER_SIGNS: [&str; 2] = ["total_time_left", "totalTimeLeft"];

type Source = &'static (&'static str, &'static str);

/// The starter's or template's files that the sources in `contents` use, but that are not there.
pub(crate) fn missing(contents: &Contents) -> Contents {
    let sources = contents.iter().filter(|(path, _)| Language::of(path).is_some());
    let texts: Vec<_> = sources.map(|(path, content)| (path, content.text())).collect();
    let is_present = |name: &str| {
        // A Python package or a Rust module can be a folder.
        let is_file_or_folder = |path: &PathBuf| {
            folded(&name_of(path)) == folded(name)
                || path.ancestors().skip(1).any(|folder| stem(folder) == stem(Path::new(name)))
        };
        contents.keys().any(is_file_or_folder)
            || texts.iter().any(|(_, text)| declares_class(text, name))
            || search_folders().any(|folder| folder.join(name).exists())
    };
    let lacks_protocol = |files: &Vec<Source>| {
        files.iter().any(|(name, _)| stem(Path::new(name)) == "protocol" && !is_present(name))
    };
    let has_jar = contents.keys().any(|path| extension(path) == "jar");
    let mut missing = Contents::new();
    for (path, text) in &texts {
        let of_starter =
            starter_files(path, text, contents).filter(|files| !has_jar && lacks_protocol(files));
        let files = of_starter.into_iter().flatten().chain(support_file(path, text));
        for (name, text) in files.filter(|(name, _)| !is_present(name)) {
            missing.insert(path.with_file_name(name), Content::Text((*text).into()));
        }
    }
    missing
}

/// Whether `text` declares the class of the Java file `name`, which makes that file needless.
fn declares_class(text: &str, name: &str) -> bool {
    let Some(class) = name.strip_suffix(".java") else { return false };
    ["class", "record", "interface"].iter().any(|kind| text.contains(&format!("{kind} {class} ")))
}

fn stem(path: &Path) -> String {
    folded(&stem_of(path))
}

/// The other files of the starter that this source was begun from.
fn starter_files(path: &Path, text: &str, contents: &Contents) -> Option<Vec<Source>> {
    starters::ALL.iter().find_map(|starter| {
        let (_, signs) = STARTER_SIGNS.iter().find(|(name, _)| *name == starter.names[0])?;
        let ((main, _), others) = begun_as(starter, text).split_first()?;
        let is_begun_from = Language::of(Path::new(main)) == Language::of(path)
            && signs.iter().all(|sign| text.contains(sign));
        // A bot that changes `sys.path` may keep the starter's files elsewhere.
        (is_begun_from && !text.contains("sys.path"))
            .then(|| fitting(others, released_as(starter, text), contents))
    })
}

/// Today's files, unless `contents` has an older form of one, such as a `Board.java` with the
/// student's own methods. Today's `Protocol.java` would not compile beside that.
fn fitting(today: Sources, released: Sources, contents: &Contents) -> Vec<Source> {
    let is_newer = |text: &str| NEWER_SIGNS.iter().any(|sign| text.contains(sign));
    let sources =
        contents.iter().filter(|(path, _)| Language::of(path).is_some() || extension(path) == "h");
    let is_older = sources.map(|(path, content)| (path, content.text())).any(|(path, text)| {
        let stands_for =
            |name| folded(&name_of(path)) == folded(name) || declares_class(&text, name);
        !is_newer(&text) && today.iter().any(|(name, today)| is_newer(today) && stands_for(name))
    });
    let older = |file: Source| released.iter().find(|(name, _)| is_older && *name == file.0);
    today.iter().map(|file| older(file).unwrap_or(file)).collect()
}

/// The support file of a harness's or a rules program's template, if this source uses it.
fn support_file(path: &Path, text: &str) -> Option<Source> {
    let of_harnesses = bots::harnesses::ALL.iter().map(|template| &template.support);
    of_harnesses.chain([&bots::any::starters::RULES_SUPPORT]).find(|(name, _)| {
        let is_used = name.split_once('.').is_some_and(|(stem, _)| text.contains(stem));
        is_used && Language::of(Path::new(name)) == Language::of(path)
    })
}
