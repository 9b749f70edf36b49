//! `--exact`, in the check and the solver.

use crate::support::{TestDir, column};

#[test]
fn the_built_ins_that_win_and_block_pass_the_check() {
    let dir = TestDir::new();
    for bot_and_game in ["tactical", "reference:level=4 --game connect4"] {
        let report = dir.json(&format!("check {bot_and_game} --exact"));
        assert_eq!(report["score"], 1.0);
        assert!(column(&report["checks"], "name").contains(&"overlines".into()));
    }
}

#[test]
fn the_solver_does_not_take_a_line_that_is_too_long_for_a_win() {
    let dir = TestDir::new();
    let position = "solve --rows 1 --cols 10 --connect 4 --gravity --moves '0 9 1 8 3 6 4 5'";
    assert_eq!(dir.json(position)["outcome"], "win");
    assert_eq!(dir.json(&format!("{position} --exact"))["outcome"], "draw");
}
