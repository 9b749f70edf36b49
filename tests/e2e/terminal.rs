//! What only a terminal shows, seen through a tmux server of the test's own.

use crate::support::{Outcome, REFEREE, TestDir, wait_until};

struct Terminal<'a>(&'a TestDir);

impl<'a> Terminal<'a> {
    fn open(dir: &'a TestDir, arguments: &str) -> Terminal<'a> {
        let command = format!("NO_COLOR= '{REFEREE}' {arguments}; echo status $?; sleep 100");
        let terminal = Terminal(dir);
        terminal.tmux(&["new-session", "-d", "-x", "100", "-y", "40", &command]);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = self.0.program("tmux");
        tmux.args(["-f", "/dev/null", "-S", "tmux.socket"]).args(arguments);
        Outcome::of(&mut tmux).out
    }

    #[track_caller]
    fn after(&self, keys: &[&str], text: &str) -> String {
        self.tmux(&[&["send-keys"], keys].concat());
        wait_until(text, || self.tmux(&["capture-pane", "-p"]).contains(text));
        self.tmux(&["capture-pane", "-p", "-e"])
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_keys_step_through_a_game_both_ways() {
    let dir = TestDir::new();
    dir.run("play first first --game tictactoe --time 60s").ok();
    let terminal = Terminal::open(&dir, "replay");
    let screen = terminal.after(&[], "X first wins");
    assert!(screen.contains("33m") && screen.contains("31m"), "yellow and red: {screen}");
    terminal.after(&["Left", "Left"], "Move 5 of 7");
    terminal.after(&["Home", "Right"], "1. X first plays 0,0");
    terminal.after(&["End"], "Move 7 of 7");
    terminal.after(&["m"], "move 2 turned a draw into a loss");
    terminal.after(&[], "The turning point (proven) was move");
    terminal.after(&["q"], "status 0");
}

#[test]
#[ignore = "needs tmux"]
fn a_progress_bar_shows_the_time_left_until_ctrl_c() {
    let dir = TestDir::new();
    let terminal = Terminal::open(&dir, "match random random --games 1000000 --time 60s");
    terminal.after(&[], " left");
    terminal.after(&["C-c"], "to resume");
}
