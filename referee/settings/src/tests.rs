//! Tournament files, read as `referee tournament` reads them.

use std::fs;
use std::path::Path;

use common::{Result, Silent};
use entrants::Entry;

use crate::{GameOptions, LimitOptions, Settings, TournamentFile};

const TWO: &str = "[[bots]]\nname = 'b0'\nrun = 'first'\n[[bots]]\nname = 'b1'\nrun = 'random'\n";

fn load(folder: &Path, text: &[u8]) -> Result<(Settings, Vec<Entry>)> {
    fs::write(folder.join("t.toml"), text).unwrap();
    let file = TournamentFile::read(&folder.join("t.toml"))?;
    let (game, limits) = (GameOptions::default(), LimitOptions::default());
    let (mut settings, _) =
        file.resolve(file.seed(), &Default::default(), None, game, limits, &Silent)?;
    let mut entrants = file.entrants(file.harness()?, &settings.rules)?;
    file.resolve_gauntlet(&mut settings, &mut entrants)?;
    Ok((settings, entrants.entered.into_iter().map(|entrant| entrant.entry).collect()))
}

#[track_caller]
fn assert_refused(text: &[u8], phrases: &[&str]) {
    let error = load(tempfile::tempdir().unwrap().path(), text).unwrap_err();
    let says = |phrase: &&str| error.summary().contains(phrase);
    assert!(error.is_input() && phrases.iter().all(says), "{phrases:?} in {error:?}");
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    let cases: &[(&str, &[&str])] = &[
        ("[limits]\ntme = 1", &["t.toml:2", "unknown key `tme`", "did you mean `time`"]),
        ("\n[limit]", &["t.toml:2", "did you mean `limits`"]),
        ("[limits]\ntime = 'soon'", &["t.toml:2", "not a time", "500ms"]),
        ("[limits]\ntime = 0", &["t.toml:2", "no time"]),
        ("[limits]\ntime = -1", &["t.toml:2", "not a time"]),
        ("[limits]\ntime = 500ms", &["t.toml:2", "not valid TOML", "quotes"]),
        ("[limits]\ntime = 1\nTime = 2", &["t.toml:3", "twice"]),
        ("[limits]\nstrict = 'yes'", &["t.toml:2", "true or false"]),
        ("[limits]\nmemory = 512", &["t.toml:2", "512MiB"]),
        ("[limits]\nsandbox = 'on'", &["t.toml:2", "`require`"]),
        ("[limits]\nallow_read = ['gone']", &["t.toml:2", "`gone`", "does not exist"]),
        ("[game]\nsize = 65", &["t.toml:2", "1 to 64"]),
        ("[game]\nsize = 4\nconnect = 5", &["t.toml:3", "impossible", "between 1 and 4"]),
        ("[game]\nsize = -3", &["t.toml:2", "whole number"]),
        ("[game]\npreset = 'gomuku'", &["t.toml:2", "did you mean `gomoku`"]),
        ("[qualifier]\npairs = 0", &["t.toml:2", "1 to"]),
        ("[qualifier]\ntiebreaks = ['luck']", &["t.toml:2", "`luck`", "head-to-head"]),
        ("[playoff]\nopening = 500", &["t.toml:2", "at most 64"]),
        ("name = “Cup”", &["t.toml:1", "curly"]),
        ("folder = 'nowhere'", &["t.toml:1", "no folder"]),
        ("[[bots]]\nrun = 'ghost.py'", &["t.toml:2", "ghost.py"]),
        ("[[bots]]\nname = 'x'", &["t.toml:1", "missing key `run`"]),
        (
            "[[bots]]\nname = 'é'\nrun = 'first'\n[[bots]]\nname = 'E\u{301}'\nrun = 'first'",
            &["t.toml:5", "two bots are named", "its own `name`"],
        ),
    ];
    for (text, phrases) in cases {
        assert_refused(format!("{text}\n{TWO}").as_bytes(), phrases);
    }
    assert_refused(b"seed = 3\nname = \"No\xebl\"\n", &["t.toml:2", "save it as UTF-8"]);
}

#[test]
fn keys_that_do_not_fit_the_format_are_refused() {
    for (keys, phrase) in [
        ("rounds = 3", "set format = \"swiss\""),
        ("format = 'gauntlet'", "needs `against`"),
        ("format = 'gauntlet'\nagainst = 'b11'", "did you mean `b1`"),
        ("format = 'swiss'\nrounds = 0", "1 to 200 rounds"),
        ("format = 'groups'\ngroup_size = 0", "2 entrants or more"),
    ] {
        assert_refused(format!("[qualifier]\n{keys}\n{TWO}").as_bytes(), &[phrase, "t.toml:"]);
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir_all(dir.path().join("Bots/Zoë")).unwrap();
    fs::write(dir.path().join("Bots/Zoë/bot.sh"), "#!/bin/sh").unwrap();
    let meaning = |text: &[u8]| {
        let (settings, entries) = load(dir.path(), text).unwrap();
        (settings, Vec::from_iter(entries.into_iter().map(|entry| (entry.name, entry.version))))
    };
    let clean = "seed = 3\n[game]\npreset = \"connect4\"\n[limits]\ntime = \"60s\"\n\
        [qualifier]\ntiebreaks = [\"fewest-moves\"]\n[playoff]\nthird_place = false\n\
        [[bots]]\nrun = 'Bots/Zoë'\n[[bots]]\nname = \"Noël\"\nrun = \"tactical\"\n";
    let shouted = "SEED = 3\n[Game]\nPreset = \"Connect 4\"\n[LIMITS]\nTime = \"60 S\"\n\
        [Qualifier]\nTiebreaks = [\"Fewest_Moves\"]\n[Playoff]\nThird-Place = false\n\
        [[Bots]]\nRun = 'bots\\zoë'\n[[Bots]]\nName = \" Noël \"\nRun = \"Tactical\"\n";
    let expected = meaning(clean.as_bytes());
    assert_eq!(Vec::from_iter(expected.1.iter().map(|(name, _)| name)), ["Zoë", "Noël"]);
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let spaced = format!("\n\n{}", clean.trim_end().replace('\n', "  \n\n"));
    for saved in [&windows, &spaced, &clean.replace('ë', "e\u{308}"), shouted] {
        assert_eq!(meaning(saved.as_bytes()), expected, "{saved}");
    }
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(meaning(&utf16), expected);
}
