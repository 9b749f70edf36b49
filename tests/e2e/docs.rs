//! The manual agrees with the program.

use std::fs;
use std::path::Path;

use crate::course;
use crate::support::{TestDir, column, compile, project, says};

fn page(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

#[test]
fn the_demo_has_a_qualifier_a_playoff_and_a_third_place() {
    let demo = project("tournaments/examples/demo.toml");
    let out = TestDir::new().run(&format!("tournament '{}'", demo.display())).ok().out;
    says(&out, &["Demo cup", "Semi-final", "Third place", "Final", "Champion: "]);
    let headings = out.lines().find(|line| line.starts_with("Place")).unwrap();
    says(&page("README.md"), &[headings]);
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let (dir, manual) = (TestDir::new(), page("docs/reference/commands.md"));
    let help = dir.run("--help").ok().out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.take_while(|line| !line.is_empty()).filter(|l| !l.starts_with("   "));
    let commands: Vec<_> = commands.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 5);
    for command in commands.into_iter().filter(|&command| command != "help") {
        says(&manual, &[&format!("referee {command}")]);
        let help = dir.run(&format!("{command} --help")).ok().out;
        for flag in help.split([' ', '[', ']', '\n', ',']).filter(|word| word.starts_with("--")) {
            says(&manual, &[flag]);
        }
    }
}

#[test]
fn the_manuals_tournament_file_is_accepted() {
    let manual = page("docs/instructors/tournaments.md");
    let file = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let dir = TestDir::new();
    dir.write("t.toml", file).submit("submissions/ada");
    let result = dir.json("tournament t.toml --game tictactoe --time 20ms --margin 60s");
    assert_eq!((&result["name"], &result["finished"]), (&"Autumn final".into(), &true.into()));
}

/// The guide's shell commands are run in order, and its TOML is added to the tournament file.
#[test]
#[ignore = "needs Python"]
fn the_instructors_guide_runs_from_the_assignment_to_the_marks() {
    let dir = TestDir::basic();
    let bot = fs::read(compile("flawed")).unwrap();
    let mut files = course::files(&[("deecy_40125_7000005_essay.pdf", "%PDF")]);
    for start in
        ["lovelaceada_40123_7000001", "byrdbob_40124_7000002", "eddyeve_LATE_40126_7000003"]
    {
        files.push((format!("{start}_player"), bot.clone()));
    }
    dir.write("submissions.zip", course::zip(&files));
    let rows = ["Lovelace,40123", "Byrd,40124", "Dee,40125", "Eddy,40126"]
        .map(|row| format!("{row},A,\n"));
    dir.write("export.csv", format!("Student,ID,Section,Connect Four bot (7)\n{}", rows.concat()));
    for block in page("docs/instructors/class.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => run_block(&dir, lines),
            // A busy machine must not cause a timeout.
            ("toml", lines) => {
                _ = dir.edit("class/tournament.toml", |file| {
                    file.replace("[limits]", "[limits]\nmargin = '60s'") + lines
                })
            }
            _ => {}
        }
    }
    let gradebook = dir.read("runs/class/canvas.csv");
    says(&gradebook, &["Byrd,40124,A,0\n", "Dee,40125,A,55\n"]);
    assert!(!gradebook.contains(",\n") && dir.path("site/index.html").exists());
    assert_eq!(dir.list("feedback").len(), 4 + 2);
}

#[test]
#[ignore = "needs Python"]
fn the_page_on_adding_a_game_runs_from_the_template_to_a_tournament() {
    let dir = TestDir::basic();
    for block in page("docs/adding-a-game.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => run_block(&dir, lines),
            ("python", lines) => {
                assert!(lines.lines().count() < 60);
                dir.write("isolation/rules.py", lines);
            }
            (_, lines) => _ = dir.write("cup.toml", format!("{lines}[limits]\nmargin = '60s'\n")),
        }
    }
    let standings = dir.json("standings runs/cup");
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0, 0]);
    assert!(standings["champion"].is_string() && dir.path("site/index.html").exists());
    says(&dir.read("runs/cup/games.jsonl"), &["the other knight cannot move"]);
}

/// Runs a page's block of shell commands, each of which must succeed.
fn run_block(dir: &TestDir, lines: &str) {
    dir.sh(&format!("set -e\nreferee() {{ \"$0\" \"$@\"; }}\n{lines}"));
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let (mut paths, mut broken) = (vec![project("README.md"), project("docs")], Vec::new());
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            for rest in prose(&path).split("](").skip(1) {
                let link = rest.split(')').next().unwrap();
                if !link.contains("://") && !resolves(&path, link) {
                    broken.push(format!("{}: {link}", path.display()));
                }
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn resolves(from: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.into() } else { from.with_file_name(file) };
    let is_wanted = |line: &str| line.starts_with('#') && anchor(line) == wanted;
    target.exists() && (wanted.is_empty() || prose(&target).lines().any(is_wanted))
}

/// A page without its code blocks, in which a comment would look like a heading.
fn prose(path: &Path) -> String {
    fs::read_to_string(path).unwrap().split("```").step_by(2).collect()
}

/// The anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    title.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
}
