//! The harnesses that come with the referee. A prefix such as `once:` applies one to a single bot.

use std::path::Path;

use arena::{Dialect, Launch};
use common::input::Strings;
use common::{Error, Result};
use rules::any::{Rules, gomocup};

use super::Harness;
use crate::language::Language;
use crate::program::Program;

pub(crate) struct BuiltIn {
    pub(crate) name: &'static str,
    /// What messages call a bot under this harness, such as "a Kaggle agent".
    pub(crate) noun: &'static str,
    pub(super) dialect: Dialect,
    /// A Python script that runs in place of the bot's main file, and is given that file's name.
    script: Option<&'static str>,
    /// Returns advice on what to play instead, if this harness cannot play the given game.
    pub(crate) objection: fn(&Rules) -> Option<&'static str>,
}

impl BuiltIn {
    const ALL: &[BuiltIn] = &[
        BuiltIn {
            name: "kaggle",
            noun: "a Kaggle agent",
            dialect: Dialect::Native,
            script: Some(include_str!("kaggle.py")),
            objection: |rules| match rules.players() {
                2 => (!rules.has_gravity()).then_some("play with gravity, as with --game connect4"),
                _ => Some("give it one opponent"),
            },
        },
        BuiltIn {
            name: "once",
            noun: "a single-move program",
            dialect: Dialect::Once,
            script: None,
            objection: |_| None,
        },
        BuiltIn {
            name: "gomocup",
            noun: "a Gomocup engine",
            dialect: Dialect::Gomocup,
            script: None,
            objection: |rules| {
                let remedy = match rules.players() {
                    2 => "play five in a row with free placement, as with --game gomoku",
                    _ => "give it one opponent",
                };
                (!gomocup::can_play(rules)).then_some(remedy)
            },
        },
    ];

    pub(super) fn names() -> Vec<&'static str> {
        BuiltIn::ALL.iter().map(|built_in| built_in.name).collect()
    }

    pub(super) fn called(name: &str) -> Option<&'static BuiltIn> {
        BuiltIn::ALL.iter().find(|built_in| name.trim().eq_ignore_ascii_case(built_in.name))
    }

    /// Makes the harness's script start the bot, if the harness has a script.
    pub(crate) fn wrap(&self, program: &mut Program) -> Result<()> {
        let Some(script) = self.script else { return Ok(()) };
        let is_python = |word| Language::of(Path::new(word)) == Some(Language::Python);
        if let Program::InPlace(Launch { argv, .. }) = program
            && let Some(place) = argv.iter().position(is_python).filter(|&place| place > 0)
        {
            argv.splice(place..place, ["-c".into(), script.into()]);
            return Ok(());
        }
        Err(Error::input(format!("{} is a Python file", self.noun))
            .remedy(format!("name its .py file or notebook, or do without `{}`", self.name)))
    }
}

impl Harness {
    /// Splits a bot such as `once:bot.py` into the harness that its prefix names, and the rest.
    pub(crate) fn of_prefix(given: &Strings) -> (Option<Harness>, Strings) {
        let mut bot = given.clone();
        let first = match &mut bot {
            Strings::One(text) => Some(text),
            Strings::Many(words) => words.first_mut(),
        };
        let harness = first.and_then(|first| {
            let (name, rest) = first.split_once(':')?;
            let built_in = BuiltIn::called(name)?;
            *first = rest.trim_start().to_owned();
            Some(Harness { folder: None, built_in: Some(built_in) })
        });
        (harness, bot)
    }
}
