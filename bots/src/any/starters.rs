//! The starter bots of any game, and the template of a rules program.

use rules::any::Rules;

use crate::starters::{ALL, Sources, Starter};

/// The file of a rules program that the instructor edits.
pub const RULES: (&str, &str) = ("rules.py", include_str!("../../rules/python/rules.py"));
/// The file that speaks the protocol for it.
pub const RULES_SUPPORT: (&str, &str) =
    ("rules_support.py", include_str!("../../rules/python/rules_support.py"));

/// Text that only a bot for chess contains, and text that only one for a rules program does.
const CHESS_SIGNS: [&str; 3] = ["from board import", ".legal()", "new Move(\""];
const PROGRAM_SIGNS: [&str; 2] = ["run_any_game", "chooseMove(Turn "];

/// The text of a rules program's `README.md`, for the folder `dir`.
pub fn rules_readme(dir: &str) -> String {
    include_str!("../../rules/python/README.md").replace("{dir}", dir)
}

/// A starter's files for a game, if it has any.
pub fn sources(starter: &Starter, rules: &Rules) -> Option<Sources> {
    rules.built_in().map_or(starter.program, |rules| starter.sources(rules))
}

/// The text of a starter's `README.md` for a game. Its commands end in `flags`.
pub fn readme(starter: &Starter, rules: &Rules, file: &str, flags: &str) -> String {
    let template = match rules.built_in() {
        Some(_) => return starter.readme(file, flags),
        None => include_str!("../../starters/any/README.md"),
    };
    starter.fill_in(template, file, flags)
}

/// The built-in bot that a beginner's bot is first measured against.
pub fn first_opponent(rules: &Rules) -> &'static str {
    if super::has_reference(rules) { "tactical" } else { "random" }
}

/// The files of `starter` for the game that a main file with this text was begun for.
pub fn begun_as(starter: &Starter, text: &str) -> Sources {
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let for_program = starter.program.filter(|_| has(&PROGRAM_SIGNS));
    for_program.or(starter.chess.filter(|_| has(&CHESS_SIGNS))).unwrap_or(starter.connect)
}

/// Those of the files of [`begun_as`] that version 0.1.0 wrote differently, as it wrote them.
pub fn released_as(starter: &Starter, text: &str) -> Sources {
    match begun_as(starter, text) {
        files if files == starter.connect => starter.released_connect,
        files if Some(files) == starter.chess => starter.released_chess,
        _ => &[],
    }
}

/// The name and text of each file of each starter, today's or a released version's.
pub fn every_file() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    let today = ALL.iter().flat_map(|one| [Some(one.connect), one.chess, one.program]).flatten();
    today.chain(ALL.iter().flat_map(|one| [one.released_connect, one.released_chess])).flatten()
}
