//! A rules program that fails stops the run, and no bot loses by it.

use rustix::process::Signal;

use crate::own_game::{HEAP, with_heap};
use crate::support::{Outcome, column, says, signal};

const REQUEST: &str = r#"{"type":"play","state":{"played":1,"#;

#[test]
fn a_program_that_breaks_is_shown_with_its_request_and_nothing_is_recorded() {
    let dir = with_heap();
    for (fault, phrases) in [
        ("crash", &["exited with status 7", "Traceback: the heap fell over", REQUEST][..]),
        ("chatter", &["thinking", "standard error", REQUEST]),
        ("twice", &["each request with one line"]),
        ("flood", &["a line of over 1 MiB", REQUEST]),
        ("stuck", &["`legal` is empty", "The answer was:", REQUEST]),
        ("endless", &["did not end a game within 4096 moves"]),
    ] {
        let flags = format!("{HEAP} --option fault={fault}");
        let outcome = dir.run(&format!("match first first {flags} --opening 0 --out {fault}"));
        outcome.fails(3, &[phrases, &["the rules program heap", "no bot is blamed"]].concat());
        assert!(dir.games(fault).is_empty() && dir.is_tidy());
        says(&dir.run(&format!("check {flags}")).faulted(), phrases);
    }
}

#[test]
fn a_program_that_hangs_is_ended_at_its_limit_or_by_ctrl_c() {
    let dir = with_heap();
    let arguments = format!("play first first {HEAP} --option fault=hang --trace");
    let (patient, mut stopped) = (dir.start(&arguments), dir.start(&arguments));
    stopped.wait_for(1, &format!("rules <- {REQUEST}"));
    signal(&stopped, Signal::INT);
    Outcome::of(stopped).fails(130, &["Interrupted"]);
    Outcome::of(patient).fails(3, &["did not answer within 10 s", REQUEST]);
    assert!(dir.is_tidy());
}

#[test]
fn a_slow_programs_time_is_not_charged_even_to_a_bot_that_ponders() {
    let dir = with_heap();
    let bot = dir.puppet(&[
        r#"turn1:say={"take":2}"#,
        r#"turn2:say={"take":2}"#,
        "turn2:ponder",
        r#"turn:say={"take":1}"#,
    ]);
    let game = dir.json(&format!("play {bot} first --game heap --option fault=slow --time 1s"));
    assert_eq!(game["result"]["reason"], "rules", "{game}");
    assert_eq!(column(&game["moves"], "seat")[..3], [1, 1, 1]);
}

#[test]
fn the_rules_own_check_finds_answers_that_differ() {
    let dir = with_heap();
    let report = dir.json("check --game heap");
    assert_eq!(
        (&report["passed"], &report["games"], &report["draws"]),
        (&true.into(), &200.into(), &0.into())
    );
    assert!(report["extra_turns"].as_u64() > Some(0) && report["repeated"].as_u64() > Some(800));
    let said = dir.run("check --game heap --option fault=moody").faulted();
    says(&said, &["one request in two ways", "The first answer was", "The second answer was"]);
}

#[test]
fn a_program_that_cannot_be_built_or_found_is_bad_input() {
    let dir = with_heap();
    dir.write("broken.rs", "fn main() { oops }").write("empty/notes.txt", "");
    dir.run("play first first --game broken.rs").fails(2, &["broken.rs did not build", "oops"]);
    dir.run("play first first --game empty").fails(2, &["cannot run the rules program `empty`"]);
    dir.tournament("[game]\nrules = 'gone'", &[])
        .run("tournament t.toml")
        .fails(2, &["t.toml:2", "`gone`"]);
}
