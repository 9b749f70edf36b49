//! What a real Slurm cannot be made to do on cue, with scripts in the place of its commands.

use crate::formats::class;
use crate::support::{Outcome, REFEREE, TestDir, says};

const NO_PLAYOFF: &str = "[playoff]\nsize = 0\n";
/// Plays the latest batch as its only task.
const PLAY: &str = "\"$REFEREE\" task \"$(cat batch)\" >&2";

/// Runs `t.toml` on a Slurm whose `sbatch`, `squeue` and `scancel` are these lines of shell.
fn on_mock(dir: &TestDir, flags: &str, [sbatch, squeue, scancel]: [&str; 3]) -> Outcome {
    let note_batch =
        r#"for word; do case $word in --chdir=*) echo "${word#*=}" >batch; esac; done"#;
    let sbatch = format!("{note_batch}\n{sbatch}\necho 1");
    let [path, ..] = [("sbatch", &*sbatch), ("squeue", squeue), ("scancel", scancel)]
        .map(|(name, script)| dir.install(name, format!("#!/bin/sh\n{script}\n")));
    let mut command = dir.command(&format!("tournament t.toml --slurm {flags}"));
    Outcome::of(command.env("PATH", path).env("REFEREE", REFEREE))
}

#[test]
fn a_result_that_was_ordered_played_again_does_not_come_back_after_an_update() {
    let dir = TestDir::basic();
    class(&dir, NO_PLAYOFF, 2, &[("late", "first")]);
    dir.run("tournament t.toml").ok();
    let [of_late, other] = ["--bot late", "--bot b0 --bot b1"]
        .map(|filter| dir.json(&format!("replay runs/t {filter}"))[0]["id"].clone());
    let order = |id| dir.run(&format!("rule runs/t replay {id} --reason x")).ok();
    order(&of_late);
    order(&other);
    // A batch that cannot be cancelled is left in the run, with its results.
    on_mock(&dir, "", [PLAY, "", "exit 1"]).ok();
    let batch = dir.read("batch").trim().to_owned();
    let file = dir.list(&batch).into_iter().find(|name| name.ends_with(".jsonl")).unwrap();
    let file = format!("{batch}/{file}");
    dir.edit(&file, |text| text.replace(r#""host":""#, r#""host":"stale-"#));
    order(&other);

    class(&dir, NO_PLAYOFF, 2, &[("late", "threats")]);
    says(&on_mock(&dir, "--update", [PLAY, "", ""]).ok().err, &["Taking over"]);
    assert_eq!(dir.json("standings")["finished"], true);
    assert!(!dir.read("runs/t/games.jsonl").contains("stale-"));
}

#[test]
fn a_task_plays_a_rules_program_as_this_machine_does_and_reports_its_failure() {
    let dir = TestDir::basic();
    let bots = [("a", "first"), ("b", "random"), ("c", "random")];
    let settings =
        "seed = 1\n[game]\nrules = 'heap'\n[limits]\nmargin = '60s'\n[check]\nrequired = false";
    dir.heap("heap").tournament(settings, &bots);
    let here = dir.json("tournament t.toml --out here");
    on_mock(&dir, "", [PLAY, "", ""]).ok();
    assert_eq!(dir.json("standings runs/t")["standings"], here["standings"]);
    dir.run("replay runs/t --verify --game heap").ok();

    dir.tournament("[game]\nrules = 'heap'\noptions.fault = 'crash'", &bots);
    on_mock(&dir, "--out broken", [PLAY, "", ""]).fails(3, &["the heap fell over"]);
    assert!(dir.games("broken").is_empty());
}

#[test]
fn tasks_that_slurm_has_set_aside_are_submitted_again_until_the_run_gives_up() {
    for (line, phrase) in [
        ("REQUEUE_HOLD job requeued in held state", "REQUEUE_HOLD"),
        ("SPECIAL_EXIT JobHeldUser", "SPECIAL_EXIT"),
        ("RESV_DEL_HOLD ReservationDeleted", "RESV_DEL_HOLD"),
        ("PENDING launch failed requeued held", "launch failed"),
    ] {
        let dir = TestDir::basic();
        class(&dir, NO_PLAYOFF, 2, &[]);
        let (hold, cancel) = (format!("echo {line} >queue"), ": >queue");
        on_mock(&dir, "", [&hold, "cat queue", cancel]).fails(3, &["keep failing", phrase]);

        let once = format!("if [ -e held ]; then {PLAY}; else touch held; {hold}; fi");
        let said = on_mock(&dir, "", [&once, "cat queue", cancel]).ok().err;
        says(&said, &["submitted again", phrase]);
        assert_eq!(dir.json("standings")["finished"], true);
    }
}

#[test]
fn tasks_that_may_yet_go_on_are_waited_for_with_a_warning() {
    for (line, phrases) in [
        ("SUSPENDED None", ["SUSPENDED", "scancel --name=referee-"]),
        ("STOPPED None", ["STOPPED", "scancel --name=referee-"]),
        ("PENDING JobHeldAdmin", ["JobHeldAdmin", "scontrol release jobname=referee-"]),
    ] {
        let dir = TestDir::basic();
        class(&dir, NO_PLAYOFF, 2, &[]);
        let squeue = format!("if [ -e asked ]; then {PLAY}; else touch asked; echo {line}; fi");
        let said = on_mock(&dir, "", ["", &squeue, ""]).ok().err;
        says(&said, &phrases);
        assert_eq!(said.matches("Submitted").count(), 1, "{said}");
    }
}
