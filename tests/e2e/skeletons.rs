//! The templates of `new --staff`, the worked examples, and code as students write it.

use std::fs;

use serde_json::{Value, json};

use crate::course::{files, zip};
use crate::support::{Outcome, TIERS, TestDir, column, full_python, project, says};

const AMPLE: &str = "--game connect4 --time 60s --startup 60s";
const FIRST_COLUMN: &str = "next(c for c in range(7) if board[0][c] == 0)";

#[track_caller]
fn plays(dir: &TestDir, bot: &str) {
    let result = dir.json(&format!("play {bot} first {AMPLE}"))["result"].take();
    assert!(result["forfeited"].is_null(), "{bot}: {result}");
}

fn detail(dir: &TestDir, bot: &str) -> String {
    dir.json(&format!("play {bot} first {AMPLE}"))["result"]["detail"].as_str().unwrap().into()
}

fn python_bot(start: &str) -> String {
    format!("{start}\n{}", fs::read_to_string(project("tests/bots/languages/bot.py")).unwrap())
}

/// Makes a template print, under `exact`, `players`, `opponent` and the bank in hundreds of seconds.
fn telling(language: &str, template: &str) -> String {
    let (call, code) = match language {
        "python" => (
            "return choose_move(turn.board",
            r#"game.exact and print('knows', game.players, game.opponent,
                round((turn.total_time_left() - turn.time_left()) / 100)); "#,
        ),
        "java" => (
            "HarnessSupport.call(player, \"chooseMove",
            r#"game.exact && System.out.printf("knows %d %d %.0f%n", game.players, game.opponent,
                (turn.totalTimeLeft() - turn.timeLeft()) / 100) == null ? null : "#,
        ),
        "racket" => (
            "(choose-move (turn-board",
            r#"(when (game-exact? game) (printf "knows ~a ~a ~a\n" (game-players game)
                (game-opponent game) (round (/ (- (total-time-left turn) (time-left turn)) 100))))"#,
        ),
        _ => (
            "return choose_move(turn.board",
            r#"if (game.exact) std::printf("knows %d %d %.0f\n", game.players, game.opponent,
                (turn.total_time_left() - turn.time_left()) / 100); "#,
        ),
    };
    template.replace(call, &format!("{code}{call}"))
}

#[test]
#[ignore = "needs Python, Java, Racket and a C++ compiler"]
fn each_template_plays_the_submission_in_its_comment_and_leads_with_the_students_line() {
    for (language, main, file, indent, (right, wrong)) in [
        ("python", "harness.py", "player.py", "    ", ("return row, col", "return row // 0")),
        ("java", "Harness.java", "Player.java", " * ", ("{row, col}", "{row / 0, col}")),
        ("racket", "harness.rkt", "player.rkt", ";;   ", ("(list row col)", "(car row)")),
        ("c++", "harness.cpp", "player.cpp", "//     ", ("{row, col}", "{board.at(99)[0], col}")),
    ] {
        for (index, dir) in TIERS.map(TestDir::without).into_iter().enumerate() {
            dir.run(&format!("new staff --lang {language} --staff")).prints(&[main, file]);
            let template = dir.read(&format!("staff/{main}"));
            let comment =
                template.lines().skip_while(|line| !line.contains("As it stands")).skip(2);
            let comment = comment.skip_while(|line| line.contains("<pre>"));
            let is_in_sample = |line: &&str| {
                (line.starts_with(indent) || *line == "//") && !line.contains("</pre>")
            };
            let sample: Vec<_> = comment
                .take_while(is_in_sample)
                .map(|line| line.get(indent.len()..).unwrap_or_default())
                .collect();
            let (bot, sample) = (format!("{file} --harness staff"), sample.join("\n"));
            dir.write(file, &sample);
            if index == 0 {
                dir.write(&format!("staff/{main}"), telling(language, &template));
                let flags = "--rows 1 --cols 4 --connect 3 --exact --time 60s --bank 700s";
                let game =
                    dir.json(&format!("play first first {bot} {flags} --startup 60s --out r"));
                assert_eq!(game["result"]["reason"], "full-board", "{language}: {game}");
                says(&dir.log("r", &game, 2), &["knows 3 1 7"]);
            }
            plays(&dir, &bot);
            let detail = detail(dir.write(file, sample.replace(right, wrong)), &bot);
            says(&detail, &[&format!("Its last output:\n  {file}:")]);
        }
    }
}

#[test]
#[ignore = "needs Python, Java and Racket"]
fn the_worked_examples_play_whole_tournaments() {
    for example in ["python-class", "java-interface", "racket-function"] {
        for dir in TIERS.map(TestDir::without) {
            let folder = project(&format!("tournaments/examples/{example}"));
            let result =
                dir.json(&format!("tournament '{}' --margin 60s --startup 60s", folder.display()));
            assert_eq!(column(&result["standings"], "forfeits"), [0, 0], "{example}: {result}");
        }
    }
}

#[test]
#[ignore = "needs Java"]
fn a_java_student_cannot_replace_a_class_of_the_staffs_jar_and_needs_no_junit() {
    let dir = TestDir::new();
    let base = |column| {
        format!(
            "package course; public abstract class Base {{ public int pick() {{ return {column}; }} }}"
        )
    };
    dir.write("made/Base.java", base(3)).run("new staff --lang java --staff").ok();
    dir.sh("javac -d made/out made/Base.java && jar cf staff/course.jar -C made/out .");
    let harness = dir
        .read("staff/Harness.java")
        .replace(r#"HarnessSupport.load("Player")"#, "HarnessSupport.findClass(course.Base.class)");
    let contents = harness.replace(r#""chooseMove", turn.board, game.me"#, r#""pick""#);
    dir.write("staff/Harness.java", contents);
    dir.write("staff/harness.toml", "").write("ada/src/course/Base.java", base(5));
    dir.write("ada/src/Mine.java", "class Mine extends course.Base {}");
    dir.write("ada/src/MineSpec.java", "import org.junit.Test; class MineSpec {}");
    let game = dir.json(&format!("play ada first --harness staff {AMPLE}"));
    assert_eq!(game["moves"][0]["col"], 3, "{game}");
    dir.write("ada/src/Mine.java", "class Mine extends course.Base { int x = nonesuch; }");
    says(&detail(&dir, "ada --harness staff"), &["did not build", "Mine.java:1"]);
}

#[test]
#[ignore = "needs SBCL"]
fn a_class_in_common_lisp_plays_through_the_harnesss_run() {
    let harness = r#"
(load "player.lisp")
(loop for line = (read-line *standard-input* nil) while line
      do (cond ((search "\"start\"" line) (format t "{\"ready\":true}~%"))
               ((search "\"turn\"" line)
                (let ((columns (loop for at = (search "\"col\":" line :start2 (or at (search "\"legal\"" line)))
                                     while at collect (parse-integer line :start (incf at 6) :junk-allowed t))))
                  (format t "{\"col\":~a}~%" (choose columns)))))
         (finish-output))"#;
    for dir in TIERS.map(TestDir::without) {
        dir.write("staff/harness.lisp", harness);
        let contents = "needs = ['player.lisp']\nrun = 'sbcl --script harness.lisp'";
        dir.write("staff/harness.toml", contents);
        let uploads = [
            ("ada_12345_7000001_player.lisp", "(defun choose (columns) (first columns))"),
            ("bob_23456_7000002_my-bot.lsp", "(defun choose (columns) (first (last columns)))"),
        ];
        dir.write("d.zip", zip(&files(&uploads)));
        dir.run("import d.zip --out class --harness staff --game connect4 --time 60s").ok();
        assert_eq!(column(&dir.json("tournament class")["standings"], "forfeits"), [0, 0]);
        assert_eq!(column(&dir.json("grades runs/class")["grades"], "id"), ["12345", "23456"]);
    }
}

#[test]
#[ignore = "needs Python, and installs numpy, pygame and matplotlib"]
fn the_harnesss_packages_are_installed_once_and_open_no_window() {
    let dir = TestDir::new();
    dir.run("new staff --staff").ok();
    dir.write("staff/requirements.txt", "\u{feff}pygame\r\nmatplotlib\r\n");
    let player = format!(
        "import os, pygame, matplotlib.pyplot as plt\n\
         pygame.init()\npygame.display.set_mode((9, 9))\nplt.plot([1, 2])\nplt.savefig('plot.png')\nplt.show()\n\
         try:\n    open(pygame.__file__, 'a')\nexcept OSError:\n    def choose_move(board, me):\n        return {FIRST_COLUMN}\n"
    );
    dir.write("ada/player.py", player).write("ada/requirements.txt", "no-such-package==0");
    dir.run("autograder --harness staff --lang python --out a.zip").ok();
    let mut zip = zip::ZipArchive::new(fs::File::open(dir.path("a.zip")).unwrap()).unwrap();
    zip.extract(dir.path("source")).unwrap();
    let err = Outcome::of(dir.program("bash").arg("source/setup.sh")).ok().err;
    says(&err, &["Installing the packages"]);
    for without in TIERS {
        let mut command = dir.command(&format!(
            "play ada first --harness source/harness/staff {AMPLE} --format json"
        ));
        command.env("REFEREE_WITHOUT", without).env("REFEREE_CACHE", dir.path("cache"));
        let played = Outcome::of(&mut command);
        assert!(!played.err.contains("Installing"), "{}", played.err);
        let result = played.json()["result"].take();
        assert!(result["forfeited"].is_null(), "{result}");
    }
    dir.write("staff/requirements.txt", "not a requirement");
    dir.run("play ada first --harness staff")
        .fails(3, &["could not be installed", "requirements.txt"]);
}

fn notebook(cells: &[&str]) -> String {
    let cell = |source: &&str| json!({ "cell_type": "code", "source": source.split_inclusive('\n').collect::<Vec<_>>() });
    let prose = json!({ "cell_type": "markdown", "source": "Not Python." });
    json!({ "nbformat": 4, "cells": cells.iter().map(cell).chain([prose]).collect::<Value>() })
        .to_string()
}

#[test]
#[ignore = "needs Python"]
fn a_notebook_enters_as_its_cells_or_as_the_file_that_it_writes() {
    let dir = TestDir::new();
    dir.write(
        "cells.ipynb",
        notebook(&["!pip install x\n%matplotlib inline", "%%bash\nexit 1", &python_bot("")]),
    );
    plays(&dir, "cells.ipynb");
    let agent =
        "def act(obs, config):\n    return next(c for c in range(7) if obs.board[c] == EMPTY)";
    let written = [
        "raise SystemExit",
        "%%writefile submission.py\nold",
        "%%writefile /kaggle/working/submission.py\nEMPTY = 0",
        &format!("%%writefile -a submission.py\n{agent}"),
    ];
    plays(dir.write("ada/My work.IPYNB", notebook(&written)), "ada --harness kaggle");
    let experiments = [
        "from kaggle_environments import make\nEMPTY = 0\nenv = make('connectx')",
        agent,
        "a cell that is no Python",
        "def mean(rewards):\n    return input()\nmean(env.run([act, 'random']))",
    ];
    let reader = format!("EMPTY = int(open('/kaggle_simulations/agent/book').read())\n{agent}");
    plays(dir.write("dee/main.py", reader).write("dee/book", "0"), "kaggle:dee");
    says(
        &detail(dir.write("typo.ipynb", notebook(&["EMPTY = = 0", agent])), "kaggle:typo.ipynb"),
        &["NameError", "typo.py:2: invalid syntax"],
    );
    plays(dir.write("bob.ipynb", notebook(&experiments)), "kaggle:bob.ipynb");
    dir.run("new staff --staff").ok();
    let player = format!("def choose_move(board, me):\n    return {FIRST_COLUMN}");
    plays(dir.write("cy/hw.ipynb", notebook(&[&player])), "cy --harness staff");
    dir.write("bad.ipynb", "{")
        .run("play bad.ipynb first")
        .fails(2, &["bad.ipynb is not a notebook"]);
}

#[test]
#[ignore = "needs Python"]
fn a_notebook_plays_with_its_helpers_and_ipythons_syntax() {
    let dir = TestDir::new();
    dir.run("new staff --staff").ok();
    let helper = format!("def first(board):\n    return {FIRST_COLUMN}");
    let written = format!("%%writefile utils.py\n{helper}");
    let player = "import utils\ndef choose_move(board, me):\n    return utils.first(board)";
    let ipython = "!pip install a \\\n    b\nfiles = !ls\nlen?\n%time n = 7\nodd = (n\n  %n)\nassert odd == 0";
    let future = "from __future__ import annotations\ndef unused(board: Later): ...";
    let submission = format!("%%writefile player.py\n{player}");
    dir.write("writes/hw.ipynb", notebook(&[&written, ipython, future, player]));
    dir.write("first/hw.ipynb", notebook(&[&submission, &written, "raise SystemExit"]));
    dir.write("beside/hw.ipynb", notebook(&[player])).write("beside/utils.py", &helper);
    dir.write("notes/mine.py", helper.replace("first(board)", "choose_move(board, me)"));
    dir.write("notes/plots.ipynb", notebook(&["import mine\nraise SystemExit"]))
        .write("notes/bad.ipynb", "{");
    for bot in ["writes", "first", "beside", "notes"] {
        plays(&dir, &format!("{bot} --harness staff"));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_students_module_replaces_neither_the_staffs_nor_the_harnesss_own_imports() {
    let player = format!(
        "import board as b, token\nassert (b.OWNER, token.OWNER) == ('staff', 'ada')\n\
         def choose_move(board, me):\n    return {FIRST_COLUMN}"
    );
    for (need, copy) in [("player.py", "board/__init__.py"), ("students/player.py", "board.py")] {
        let dir = TestDir::new();
        dir.run("new staff --staff").ok();
        for file in ["staff/harness.toml", "staff/harness.py"] {
            dir.edit(file, |text| text.replace("player.py", need));
        }
        dir.write("staff/board.py", "OWNER = 'staff'").write("ada/player.py", &player);
        dir.write(&format!("ada/{copy}"), "OWNER = 'ada'").write("ada/token.py", "OWNER = 'ada'");
        plays(&dir, "ada --harness staff");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_spare_cpp_file_that_does_not_compile_does_no_harm() {
    let dir = TestDir::new();
    dir.run("new staff --lang c++ --staff").ok();
    let template = dir.read("staff/harness.cpp");
    let sample = template.lines().filter_map(|line| line.strip_prefix("//     "));
    let sample: Vec<_> = sample.take_while(|line| *line != "}").chain(["}"]).collect();
    dir.write("ada/player.cpp", sample.join("\n")).write("ada/old.cpp", "unfinished {");
    plays(&dir, "ada --harness staff");
}

#[test]
#[ignore = "needs Python and numpy"]
fn a_kaggle_agent_can_copy_what_it_is_given() {
    let agent = "import copy, pickle\ndef agent(obs, config):\n    assert config.runTimeout >= config.actTimeout\n    \
                 for twin in copy.deepcopy(obs), copy.copy(obs), pickle.loads(pickle.dumps(obs)):\n        \
                 twin.mark = 9\n        assert twin['mark'] == 9 != obs.mark and twin.board == obs['board']\n    \
                 return obs.board.index(0) % 7";
    plays(TestDir::new().write("a.py", agent), &format!("\"kaggle:{} a.py\"", full_python()));
}

#[test]
#[ignore = "needs Python and Node.js"]
fn a_missing_module_is_not_blamed_on_the_sandbox() {
    for (file, source, phrase) in [
        ("a.py", "import nonesuch", "If it is a package, it is not installed"),
        ("b.py", "import protocol", "protocol.py is missing"),
        ("c.js", "require('nonesuch')", "npm install"),
    ] {
        let detail = detail(TestDir::new().write(file, source), file);
        assert!(
            detail.contains(phrase) && !detail.contains("sandbox") && !detail.contains(".cache"),
            "{detail}"
        );
    }
}

#[test]
#[ignore = "needs every language"]
fn each_starters_main_file_plays_alone() {
    for starter in bots::starters::ALL {
        for (game, rules) in [
            ("connect4", rules::Rules::Connect(rules::connect::Rules::new(6, 7, 4, true).unwrap())),
            ("chess", rules::Rules::Chess),
        ] {
            let Some(&[(name, text), ..]) = starter.sources(rules) else { continue };
            let command = format!("play ada first --game {game} --time 60s --startup 60s");
            let result =
                TestDir::new().write(&format!("ada/{name}"), text).json(&command)["result"].take();
            assert!(result["forfeited"].is_null(), "{name}: {result}");
        }
    }
}
