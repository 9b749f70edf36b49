//! What an import makes of odd, oversized and newer downloads.

mod groups;
mod platforms;
mod tarballs;

use std::fs;
use std::io::{Cursor, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use clap::{Args, FromArgMatches};
use common::{Progress, Reporter, Silent, input};
use entrants::Harness;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Imported, Options, Status};
use crate::testing::says;

const BOT: &[u8] = b"#!/bin/sh\n";
/// The first bytes of each entry in a zip's central directory.
const ENTRY_MARK: &[u8] = b"PK\x01\x02";

fn zip<'a>(files: impl IntoIterator<Item = (impl AsRef<str>, &'a [u8])>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name.as_ref(), options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A zip with a bot at each of these paths.
fn bots(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    zip(paths.into_iter().map(|path| (path, BOT)))
}

/// A Gradescope export with one submission for each of these lists of submitters.
fn gradescope(teams: &[&str]) -> Vec<u8> {
    let entry = |(team, number)| format!("submission_{number}:\n  :submitters: [{team}]\n");
    let metadata: String = teams.iter().zip(1..).map(entry).collect();
    let bots = (1..=teams.len()).map(|number| (format!("submission_{number}/bot.sh"), BOT));
    zip(bots.chain([("submission_metadata.yml".into(), metadata.as_bytes())]))
}

fn import(download: Vec<u8>) -> (Class, Vec<Imported>) {
    let class = Class::new();
    let report = class.import(download);
    (class, report)
}

struct Class(tempfile::TempDir);

#[derive(Default)]
struct Warnings(Mutex<String>);

impl Reporter for Warnings {
    fn note(&self, _: &str) {}
    fn warn(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
    fn progress(&self, _: &str, _: &'static str, _: Range<usize>) -> Box<dyn Progress> {
        Box::new(Silent)
    }
    fn open_ended(&self, _: &'static str, _: usize) -> Box<dyn Progress> {
        Box::new(Silent)
    }
}

impl Class {
    fn new() -> Class {
        Class(tempfile::tempdir().unwrap())
    }

    fn import(&self, download: Vec<u8>) -> Vec<Imported> {
        self.import_with(download, "", "").unwrap().0
    }

    /// Imports with these flags, and with the roster unless it is empty. Returns the warnings too.
    fn import_with(
        &self,
        download: Vec<u8>,
        flags: &str,
        roster: &str,
    ) -> Result<(Vec<Imported>, String), String> {
        let (source, list) = (self.0.path().join("d.zip"), self.0.path().join("roster.csv"));
        fs::write(&source, download).unwrap();
        fs::write(&list, roster).unwrap();
        let words = shell_words::split(&format!("import {flags}")).unwrap();
        let given = Options::augment_args(clap::Command::new("import")).get_matches_from(words);
        let mut options = Options::from_arg_matches(&given).unwrap();
        options.roster = (!roster.is_empty()).then_some(list);
        let warnings = Warnings::default();
        let report =
            super::import(&source, &self.path(""), &options, &Harness::default(), &warnings);
        let report = report.map_err(|error| error.summary())?;
        Ok((report.lines, warnings.0.into_inner().unwrap()))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("class").join(name)
    }

    fn list(&self, entrant: &str) -> Vec<String> {
        let paths = input::entries(&self.path(entrant)).unwrap();
        paths.iter().map(|path| input::name_of(path)).collect()
    }

    fn add_author(&self, entrant: &str, keys: &str) {
        let path = self.path(entrant).join("submission.toml");
        fs::write(&path, fs::read_to_string(&path).unwrap() + "[[authors]]\n" + keys).unwrap();
    }
}

fn line<'a>(report: &'a [Imported], name: &str) -> &'a Imported {
    report.iter().find(|line| line.name == name).expect(name)
}

fn column<'a, T>(report: &'a [Imported], field: fn(&'a Imported) -> T) -> Vec<T> {
    report.iter().map(field).collect()
}

fn authors(line: &Imported) -> String {
    line.authors.iter().map(|author| &*author.name).collect::<Vec<_>>().join("+")
}

/// Each entrant, with all that is known of its authors and whether it is late.
fn summary(report: &[Imported]) -> String {
    let line = |line: &Imported| {
        let authors = line.authors.iter().map(|one| [&*one.name, &one.id, &one.email].join(" "));
        let authors = authors.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let late = if line.late { " late" } else { "" };
        format!("{}: {}{late}", line.name, authors.collect::<Vec<_>>().join(", "))
    };
    report.iter().map(line).collect::<Vec<_>>().join(" | ")
}

#[test]
fn canvas_names_are_read_whatever_digits_they_hold() {
    let (class, report) = import(zip([
        ("ada_12345_7000009_bot-1.sh", BOT),
        ("ada_12345_7000001_bot.sh", b"old"),
        ("team_2_23456_7000002_hw-2026.sh", BOT),
        ("bob_34567_7000003_2026_bot.sh", BOT),
        ("LATE_anon_xY7ab_7000004_bot.sh", BOT),
        ("eve_LATE_45678_text.html", b"see my email"),
        ("notes.txt", b""),
    ]));
    let names = column(&report, |line| &line.name);
    assert_eq!(names, ["ada", "anon_xY7ab", "bob", "eve", "team_2", "notes.txt"]);
    assert_eq!(column(&report, |line| line.late), [false, true, false, true, false, false]);
    assert_eq!(line(&report, "team_2").authors[0].id, "23456");
    assert_eq!(fs::read(class.path("ada/bot.sh")).unwrap(), BOT);
    assert_eq!(class.list("bob"), ["2026_bot.sh", "submission.toml"]);
    assert_eq!(class.list("team_2"), ["hw-2026.sh", "submission.toml"]);
    says(line(&report, "eve").problem.as_ref().unwrap(), "text.html");
}

#[test]
fn a_first_upload_that_ends_in_a_number_keeps_its_name() {
    let (class, _) = import(zip([
        ("ada_12345_7000001_connect-4.sh", BOT),
        ("ada_12345_7000002_bot.toml", b"run = 'sh connect-4.sh'"),
        ("ada_12345_7000003_book-1.txt", b"a"),
        ("ada_12345_7000004_book-2.txt", b"b"),
    ]));
    let files = "book-1.txt book-2.txt book.txt bot.toml connect-4.sh submission.toml";
    assert_eq!(class.list("ada").join(" "), files);
}

/// A zip whose one file claims to be of this size.
fn claiming(size: u32) -> Vec<u8> {
    let mut bytes = zip([("bot.sh", &[b'#'; 5000][..])]);
    let entry = memchr::memmem::find(&bytes, ENTRY_MARK).unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
    bytes
}

/// A zip that lists the contents of its first file under each of its hundred names.
fn overlapping() -> Vec<u8> {
    let noise: Vec<_> =
        (0..20_000).flat_map(|n| rules::derive_seed(n, &[]).to_le_bytes()).collect();
    let mut bytes = zip((100..200).map(|n| (n.to_string(), if n == 100 { &*noise } else { &[] })));
    let entries: Vec<_> = memchr::memmem::find_iter(&bytes, ENTRY_MARK).collect();
    for &entry in &entries {
        bytes.copy_within(entries[0]..entries[0] + 46, entry);
    }
    bytes
}

#[test]
fn a_submission_past_a_limit_is_listed_and_the_rest_go_on() {
    let deep = |levels| format!("{}bot.sh", "d/".repeat(levels));
    let nested = (0..5).fold(bots(["bot.sh"]), |inner, _| zip([("again.zip", &*inner)]));
    let cases = [
        (&*format!("deep/{}", deep(40)), BOT, "32 levels"),
        (&format!("deeper/{}", deep(300)), BOT, "32 levels"),
        ("deepest.zip", &bots([deep(30_000)]), "32 levels"),
        ("huge.zip", &claiming(1 << 30), "256 MiB"),
        ("liar.zip", &claiming(10), "cannot be read"),
        ("nested.zip", &nested, "4 zips"),
        ("crowded.zip", &ENTRY_MARK.repeat(200_001), "200000 entries"),
        ("shared.zip", &overlapping(), "overlap"),
        ("many/0", b"", "20000 files"),
    ];
    for wrapper in ["", "wrapper/"] {
        let mut files = vec![("fine/bot.sh".to_owned(), BOT)];
        files.extend(cases.map(|(path, bytes, _)| (path.into(), bytes)));
        files.extend((1..20_001).map(|number| (format!("many/{number}"), &[][..])));
        let files = files.into_iter().map(|(path, bytes)| (format!("{wrapper}{path}"), bytes));
        let (class, report) = import(zip(files));
        for (path, _, phrase) in cases {
            let name = path.split(['/', '.']).next().unwrap();
            says(line(&report, name).problem.as_ref().unwrap(), phrase);
            assert_eq!(class.list(name), ["submission.toml"]);
        }
        assert_eq!(line(&report, "fine").problem, None);
    }
}

#[test]
fn an_honest_zip_of_many_small_files_is_unpacked() {
    let small = (0..3000).map(|number| (number.to_string(), &b"a"[..]));
    let (class, report) = import(zip([("ada.zip", &*zip(small.chain([("bot.sh".into(), BOT)])))]));
    assert_eq!((&report[0].problem, class.list("ada").len()), (&None, 3002));
}

#[test]
fn an_import_writes_only_what_a_tournament_can_read() {
    let long = "x".repeat(9000);
    let download = gradescope(&[&format!("{{name: {long}, sid: {long}}}")]);
    let (class, first) = import(download.clone());
    for (report, status) in [(first, Status::New), (class.import(download), Status::Unchanged)] {
        assert_eq!((report[0].status, &report[0].problem), (status, &None));
        assert_eq!(authors(&report[0]), format!("{}…", &long[..254]));
    }

    let (_, report) = import(gradescope(&[&"{name: A},".repeat(101)]));
    says(&report[0].notes.concat(), "101 authors, and the first 100");
    assert_eq!(report[0].problem, None);

    let copy = |id| format!("Team 1-Al B_{id}_assignsubmission_file/bot.sh");
    let (_, report) = import(bots((0..101).map(copy)));
    assert_eq!(column(&report, |line| &line.problem), [&None, &None]);
    assert_eq!(report.iter().map(|line| line.authors.len()).sum::<usize>(), 101);
}

#[test]
fn no_student_is_lost_or_merged_for_the_look_of_a_name_or_a_folder() {
    let path = |(name, id)| format!("{name}_{id}_assignsubmission_file/bot.sh");
    let moodle = |names: [&'static str; 3]| bots(names.into_iter().zip(1..).map(path));
    let hyphens = moodle(["Jean-Luc P", "Jean-Paul S", "Al B"]);
    let groups = moodle(["Lab-A-Eve O", "Owls-Al B", "Owls-Jean-Luc P"]);
    let virtualenv = bots(["vera/pyvenv.cfg", "vera/bin/bot.sh", "vera/src/bot.sh", "al/bot.sh"]);
    for (download, expected) in [
        (hyphens, "Al B:Al B, Jean-Luc P:Jean-Luc P, Jean-Paul S:Jean-Paul S"),
        (groups, "Eve O:Eve O, Owls:Al B+Jean-Luc P"),
        (virtualenv, "al:, vera:"),
        (bots(["hw_2026_03_ada.sh", "hw_2026_03_bob.sh"]), "hw_2026_03_ada:, hw_2026_03_bob:"),
        (bots(["README.txt", "all/ada/bot.sh", "all/bob/bot.sh"]), "ada:, bob:"),
    ] {
        let (_, mut report) = import(download);
        report.retain(|line| line.problem.is_none() && line.status == Status::New);
        let shown = column(&report, |line| format!("{}:{}", line.name, authors(line)));
        assert_eq!(shown.join(", "), expected);
    }
}

#[test]
fn a_student_who_hands_in_only_litter_is_imported() {
    for paths in [
        ["ada_11111_7000001_bot.sh", "bob_22222_7000002_bot.pyc"],
        ["all/ada_1_assignsubmission_file_bot.sh", "all/bob_2_assignsubmission_file_bot.pyc"],
        ["ada.sh", "bob.pyc"],
    ] {
        let bob = &import(bots(paths)).1[1];
        assert!(bob.name.starts_with("bob"), "{paths:?}");
        assert!(bob.plays == Some(false) || bob.status == Status::Ignored, "{paths:?}");
    }
}

#[test]
fn a_second_import_keeps_partners_added_by_hand_and_drops_those_the_platform_has() {
    let bob = "{name: Bob, sid: 2}";
    let (class, _) = import(gradescope(&["{name: Ada, sid: N/A}, {name: Cy, sid: 3}", bob]));
    class.add_author("Ada + Cy", "name = 'Bob'\nid = 2\n");
    let report = class.import(gradescope(&["{name: Ada, sid: N/A}", bob]));
    assert_eq!(authors(line(&report, "Ada + Cy")), "Ada+Bob");
    says(&line(&report, "Ada + Cy").notes.concat(), "Cy is no longer");
    assert_eq!(line(&report, "Bob").status, Status::Unchanged);

    let (class, _) = import(bots(["Lee (Ann)/bot.sh", "al/bot.sh"]));
    class.add_author("al", "name = 'Al'\n");
    let report = class.import(bots(["Lee/bot.sh", "al/bot.sh"]));
    assert_eq!(column(&report, |line| line.status), [Status::Unchanged, Status::New, Status::Kept]);
}
