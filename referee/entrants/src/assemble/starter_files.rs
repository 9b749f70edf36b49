//! Supplying the files of a starter, or of a template, that were not handed in.

use std::path::{Path, PathBuf};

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
    let lacks_protocol = |files: &Sources| {
        files.iter().any(|(name, _)| stem(Path::new(name)) == "protocol" && !is_present(name))
    };
    let has_jar = contents.keys().any(|path| extension(path) == "jar");
    let mut missing = Contents::new();
    for (path, text) in &texts {
        let of_starter =
            starter_files(path, text).filter(|files| !has_jar && lacks_protocol(files));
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
fn starter_files(path: &Path, text: &str) -> Option<Sources> {
    starters::ALL.iter().find_map(|starter| {
        let (_, signs) = STARTER_SIGNS.iter().find(|(name, _)| *name == starter.names[0])?;
        let ((main, _), others) = bots::any::starters::begun_as(starter, text).split_first()?;
        let is_begun_from = Language::of(Path::new(main)) == Language::of(path)
            && signs.iter().all(|sign| text.contains(sign));
        // A bot that changes `sys.path` may keep the starter's files elsewhere.
        (is_begun_from && !text.contains("sys.path")).then_some(others)
    })
}

/// The support file of a harness's or a rules program's template, if this source uses it.
fn support_file(path: &Path, text: &str) -> Option<&'static (&'static str, &'static str)> {
    let of_harnesses = bots::harnesses::ALL.iter().map(|template| &template.support);
    of_harnesses.chain([&bots::any::starters::RULES_SUPPORT]).find(|(name, _)| {
        let is_used = name.split_once('.').is_some_and(|(stem, _)| text.contains(stem));
        is_used && Language::of(Path::new(name)) == Language::of(path)
    })
}
