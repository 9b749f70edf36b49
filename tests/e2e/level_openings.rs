//! `referee openings`.

use rustix::process::Signal;

use crate::support::{Outcome, TestDir, signal, status_field, wait_until};

#[test]
fn each_line_is_a_position_that_play_takes_and_a_seed_repeats_them() {
    let dir = TestDir::new();
    for game in ["--game connect4", "--game chess", "--size 7 --exact"] {
        let draw = |seed| dir.run(&format!("openings {game} --count 2 --opening 3 --seed {seed}"));
        let lines = draw(1).ok().out;
        assert_eq!(lines.lines().count(), 2);
        assert_eq!(lines, draw(1).ok().out);
        assert_ne!(lines, draw(2).ok().out);
        for line in lines.lines() {
            assert_eq!(
                dir.json(&format!("play first first {game} --moves '{line}'"))["opening"],
                3
            );
        }
    }
}

#[test]
fn it_says_when_it_cannot_give_the_openings() {
    let dir = TestDir::new();
    dir.heap("heap").run("openings --game ./heap").fails(2, &["`reference` does not play"]);
    dir.run("openings --size 5 --connect 3 --opening 2").fails(2, &["too few", "found 0"]);
    let few = dir.run("openings --game tictactoe");
    assert_eq!(few.out.lines().count(), 5);
    few.fails(2, &["too few", "--count 5"]);
}

#[test]
fn ctrl_c_stops_it() {
    let dir = TestDir::new();
    let process = dir.start("openings --game chess --count 100000");
    let caught = || status_field(&process.child.id().to_string(), "SigCgt:");
    wait_until("it listens for Ctrl-C", || u64::from_str_radix(&caught(), 16).unwrap() & 2 != 0);
    signal(&process, Signal::INT);
    Outcome::of(process).fails(130, &["Interrupted"]);
}
