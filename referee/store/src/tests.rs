//! Reading and resuming a run whose log or settings have changed.

use std::fs;

use common::{Result, Silent};
use rules::BySeat;
use tempfile::TempDir;

use crate::{Destination, FinishedGame, Manifest, Plan, Run, RunWriter, Update};

const MANIFEST: &str = include_str!("../../../tests/released/0.1.0/runs/swiss/run.json");
const LOG: &str = include_str!("../../../tests/released/0.1.0/runs/swiss/games.jsonl");

fn run_with(log: &str) -> TempDir {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("run.json"), MANIFEST).unwrap();
    fs::write(dir.path().join("games.jsonl"), log).unwrap();
    dir
}

fn resume(dir: &TempDir, manifest: &str) -> Result<RunWriter> {
    let manifest: Manifest = serde_json::from_str(manifest).unwrap();
    let (tier, entrants) = (manifest.tier, Default::default());
    let plan = Plan { manifest, entrants, is_seeded: true, update: Update::Refuse, file: None };
    RunWriter::start(Destination::Resume(dir.path().into()), &plan, tier, &Silent)
}

#[track_caller]
fn is_refused<T>(result: Result<T>, phrases: &[&str]) {
    let error = result.err().expect("it is refused");
    assert!(error.is_input());
    for phrase in phrases {
        assert!(error.summary().contains(phrase), "`{phrase}` is missing from {error:?}");
    }
}

#[test]
fn a_log_cut_at_any_byte_resumes_to_the_same_end() {
    // A draw and two games.
    let whole: String = LOG.split_inclusive('\n').take(3).collect();
    let dir = run_with("");
    let path = dir.path().join("games.jsonl");
    for cut in 0..=whole.len() {
        fs::write(&path, &whole[..cut]).unwrap();
        let kept = whole.match_indices('\n').filter(|&(end, _)| end <= cut).count();
        let mut writer = resume(&dir, MANIFEST).unwrap();
        assert_eq!(writer.run().results().len(), kept.saturating_sub(1), "cut at {cut}");
        for line in whole.lines().skip(kept) {
            match serde_json::from_str(line) {
                Ok(record) => {
                    _ = writer
                        .add_game(FinishedGame { record, logs: BySeat::default().into() })
                        .unwrap()
                }
                Err(_) => writer.note(serde_json::from_str(line).unwrap()).unwrap(),
            }
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), whole, "cut at {cut}");
    }
}

#[test]
fn changed_settings_and_entrants_are_refused_by_name() {
    let dir = run_with(LOG);
    let as_match = r#""match", "games": 2, "opening": 0, "reuse": false"#;
    for (before, now, phrases) in [
        ("750", "2000", ["time_ms was 750, and is now 2000", "--fresh"]),
        ("\"seed\": 3", "\"seed\": 5", ["seed was 3", "--fresh"]),
        ("\"tournament\"", as_match, ["referee tournament", "--out"]),
        ("8800297a", "00000000", ["of a have changed", "--update"]),
        ("\"b\"", "\"z\"", ["b is gone", "z is new"]),
        ("\"b\"", "\"b\", \"staff\": true", ["`staff` of b has changed", "--update"]),
    ] {
        is_refused(resume(&dir, &MANIFEST.replace(before, now)), &phrases);
    }
    assert_eq!(fs::read_to_string(dir.path().join("games.jsonl")).unwrap(), LOG);
}

#[test]
fn a_damaged_or_newer_line_is_named() {
    let third = LOG.lines().nth(2).unwrap();
    let read_with = |line: &str| Run::read(Some(run_with(&LOG.replace(third, line)).path()));
    is_refused(read_with(&third[..50]), &["games.jsonl:3", "damaged", "delete it"]);
    let newer = third.replace("\"format\":1", "\"format\":2");
    is_refused(read_with(&newer), &["games.jsonl:3", "format 2", "newer referee"]);
}
